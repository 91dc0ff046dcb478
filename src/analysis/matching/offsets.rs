//! Carries spans of the bytes that were matched over to the text that the editor shows, which has
//! lost its byte-order mark and its carriage returns.

use std::borrow::Cow;

use crate::analysis::Document;
use crate::text::{Place, Span};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Goes by line and column. That is exact for UTF-8, and lands on the right line for other encodings.
pub struct OffsetMap<'a> {
    document: &'a Document,
    /// Where each line starts in the bytes and in the text; empty where the two are the same.
    starts: Vec<(u32, u32)>,
    /// What turns an offset in the bytes that were matched into one in all the bytes.
    base: i32,
}

impl<'a> OffsetMap<'a> {
    pub fn new(document: &'a Document) -> OffsetMap<'a> {
        let (bytes, text) = (document.bytes(), document.text().as_bytes());
        let mut starts = Vec::new();
        if !std::ptr::eq(bytes, text) {
            let first = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !is_half_a_line_end(&bytes[at..]));
            starts.push((first as u32, 0));
            starts.extend(ends.zip(memchr::memchr_iter(b'\n', text)).map(|(a, b)| (a as u32 + 1, b as u32 + 1)));
        }
        OffsetMap { document, starts, base: 0 }
    }

    /// Narrows this to the whole lines in `part` of the text, and gives their bytes: if they
    /// `keep_numbers`, after an empty line for each that comes before them.
    pub fn narrow(&mut self, part: Span, keep_numbers: bool) -> Cow<'a, [u8]> {
        let bytes = self.document.bytes();
        let line_start = |offset: u32| match self.starts.binary_search_by_key(&offset, |&(_, text)| text) {
            _ if self.starts.is_empty() => offset as usize,
            Ok(line) => self.starts[line].0 as usize,
            Err(_) => bytes.len(),
        };
        let (start, end) = (line_start(part.start), line_start(part.end));
        let padding = if keep_numbers { memchr::memchr_iter(b'\n', &bytes[..start]).count() } else { 0 };
        self.base = (start - padding) as i32;
        Cow::Owned([&vec![b'\n'; padding], &bytes[start..end]].concat())
    }

    pub fn carry<'s>(&self, spans: impl IntoIterator<Item = &'s mut Span>) {
        for span in spans {
            *span = Span { start: self.offset(span.start), end: self.offset(span.end) };
        }
    }

    pub fn carry_place(test: &OffsetMap, output: &OffsetMap, place: &mut Place) {
        match place {
            Place::Test(span) => test.carry([span]),
            Place::Input(span) => output.carry([span]),
            Place::Flags => {}
        }
    }

    fn offset(&self, byte: u32) -> u32 {
        let byte = byte.saturating_add_signed(self.base);
        if self.starts.is_empty() {
            return byte;
        }
        let next = self.starts.partition_point(|&(start, _)| start <= byte).max(1);
        let (in_bytes, in_text) = self.starts[next - 1];
        let line_end = self.starts.get(next).map_or(self.document.text().len() as u32, |&(_, start)| start - 1);
        (in_text + byte.saturating_sub(in_bytes)).min(line_end)
    }
}

/// Whether `bytes` start with the carriage return of a CRLF, in UTF-8 or UTF-16.
fn is_half_a_line_end(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\r\n") || bytes.starts_with(b"\r\0\n")
}
