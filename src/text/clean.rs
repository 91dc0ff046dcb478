//! Undoes what saving and pasting do to a text, without moving any byte.

use memchr::{memchr_iter, memchr3, memchr3_iter};

use super::Span;

/// Characters that look like white space or like nothing, and that no compiler writes.
const BLANKS: [&str; 3] = ["\u{a0}", "\u{feff}", "\u{200b}"];

/// Few enough to stay in the processor's cache from one scan to the next.
const PIECE_BYTES: usize = 16 << 10;

/// Whether [`cleaned`] and [`bodies`] would find nothing to do. It takes one pass over memory, and they take two.
pub fn is_plain(text: &str) -> bool {
    let is_plain = |piece: &[u8]| piece.is_ascii() && memchr3(b'\r', b'`', b'~', piece).is_none();
    margin(text).is_none() && text.as_bytes().chunks(PIECE_BYTES).all(is_plain)
}

/// The mark that opens every line of a quotation, or of what a patch adds.
pub fn margin(text: &str) -> Option<char> {
    let lines = || text.trim_start_matches('\u{feff}').lines().map(str::trim_ascii).filter(|line| !line.is_empty());
    ['>', '+'].into_iter().find(|&mark| lines().all(|line| line.starts_with(mark)) && lines().nth(1).is_some())
}

/// A copy of `text` in which each byte of a [`BLANKS`] character or of a [`margin`] is a space and each
/// lone carriage return is a line feed, or `None` where that would change nothing.
pub fn cleaned(text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    let mut copy: Option<Vec<u8>> = None;
    let mut fill = |start: usize, length: usize, byte: u8| {
        copy.get_or_insert_with(|| bytes.to_vec())[start..start + length].fill(byte);
    };
    for (piece, start) in bytes.chunks(PIECE_BYTES).zip((0..).step_by(PIECE_BYTES)) {
        if !piece.is_ascii() {
            for at in memchr3_iter(0xc2, 0xef, 0xe2, piece).map(|at| start + at) {
                BLANKS
                    .iter()
                    .filter(|blank| text[at..].starts_with(**blank))
                    .for_each(|blank| fill(at, blank.len(), b' '));
            }
        }
        for at in memchr_iter(b'\r', piece).map(|at| start + at).filter(|at| bytes.get(at + 1) != Some(&b'\n')) {
            fill(at, 1, b'\n');
        }
    }
    if let Some(mark) = margin(text) {
        for line in text.trim_start_matches('\u{feff}').lines() {
            let length = line.len() - line.trim_start_matches([mark, ' ']).len();
            fill(Span::of(line, text).start as usize, length, b' ');
        }
    }
    copy.map(|copy| String::from_utf8(copy).expect("only whole characters were replaced"))
}

/// The parts of `text` that are the test: the insides of its Markdown fences, or else all of it.
///
/// A test may hold a fence of its own, in a block comment or a TableGen description. It is told
/// from prose by a RUN line or a function that stands outside every fence.
pub fn bodies(text: &str) -> Vec<Span> {
    let whole = Span::new(0, text.len());
    let mut fences = Vec::new();
    let mut outside = Vec::new();
    let mut from = 0;
    let mut open = false;
    for marker in fence_lines(text) {
        let part = Span::new(from, marker.start as usize);
        if open { &mut fences } else { &mut outside }.push(part);
        from = marker.end as usize;
        open = !open;
    }
    if open { &mut fences } else { &mut outside }.push(Span::new(from, text.len()));
    let holds_code = |part: &Span| text[part.range()].lines().any(is_code);
    if fences.iter().all(|fence| fence.is_empty()) || outside.iter().any(holds_code) {
        return vec![whole];
    }
    fences
}

/// The lines that open or close a fence, each with its line end.
fn fence_lines(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut lines = Vec::new();
    let mut from = 0;
    while let Some(found) = memchr::memchr2(b'`', b'~', &bytes[from..]) {
        let at = from + found;
        let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1);
        from = memchr::memchr(b'\n', &bytes[at..]).map_or(text.len(), |end| at + end + 1);
        let line = text[start..from].trim_ascii();
        let mark = bytes[at] as char;
        let info = line.trim_start_matches(mark);
        let marks = line.len() - info.len();
        // A longer run of tildes underlines something in a diagnostic.
        let fence = if mark == '`' { marks >= 3 } else { marks == 3 && !info.contains('^') };
        if fence && !info.contains(mark) {
            lines.push(Span::new(start, from));
        }
    }
    lines
}

fn is_code(line: &str) -> bool {
    let line = line.trim_ascii();
    let comment = line.trim_start_matches([';', '/', '#', '!']);
    (comment.len() < line.len() && comment.trim_ascii_start().starts_with("RUN:"))
        || (line.ends_with('{') && (line.starts_with("define ") || line.starts_with("func.func ")))
}
