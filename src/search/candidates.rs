//! Finds the lines that hold any of some literals, in any case, without cutting the text into lines.
//!
//! The text is taken in pieces that fit the processor's cache. Each is copied in lower case and
//! searched with `memmem`, which is as fast in wasm as it is natively.

use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter, memrchr};

use crate::text::{Line, Source, Span};

const PIECE_BYTES: usize = 16 << 10;

/// Calls `visit` in order. `literals` are in lower case and not empty; `source` is no listing.
pub fn scan(source: &Source, literals: &[String], visit: &mut dyn FnMut(Line)) {
    let text = source.text().as_bytes();
    let finders: Vec<Finder> = literals.iter().map(Finder::new).collect();
    let (mut lowered, mut spans) = (Vec::new(), Vec::new());
    let (mut number, mut counted) = (1, 0);
    let mut number_at = |offset: usize| {
        number += memchr_iter(b'\n', &text[counted..offset]).count() as u32;
        counted = offset;
        number
    };
    for body in source.bodies().iter().map(|body| body.range()) {
        let mut start = body.start;
        while start < body.end {
            let end = line_end(&text[..body.end], body.end.min(start + PIECE_BYTES));
            lowered.clear();
            lowered.extend(text[start..end].iter().map(u8::to_ascii_lowercase));
            for finder in &finders {
                push_lines_with(finder, &lowered, start, &mut spans);
            }
            if finders.len() > 1 {
                spans.sort_unstable();
                spans.dedup();
            }
            for span in spans.drain(..) {
                visit(Line { number: number_at(span.start as usize), span });
            }
            // Counts the rest of the piece while it is still in the cache.
            number_at(end);
            start = end + 1;
        }
    }
}

/// `piece` is whole lines, and starts at `offset` in the text.
fn push_lines_with(finder: &Finder, piece: &[u8], offset: usize, spans: &mut Vec<Span>) {
    let mut end = 0;
    while let Some(at) = finder.find(&piece[end..]).map(|at| end + at) {
        let start = memrchr(b'\n', &piece[..at]).map_or(0, |feed| feed + 1);
        end = line_end(piece, at);
        spans.push(Span::new(offset + start, offset + end - usize::from(piece[end - 1] == b'\r')));
    }
}

fn line_end(text: &[u8], from: usize) -> usize {
    memchr(b'\n', &text[from..]).map_or(text.len(), |feed| from + feed)
}
