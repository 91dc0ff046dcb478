//! One text as it stands between two edits, with what has been read from it.

use std::cell::Cell;
use std::ops::Deref;

use super::update::Range;
use crate::test_file::TestFile;
use crate::text::{Span, Units};
use crate::work::File;

/// Tells a document from every other, its own earlier and later states included.
pub type Revision = u64;

thread_local!(static LAST_REVISION: Cell<Revision> = const { Cell::new(0) });

pub struct Document {
    test_file: TestFile<'static>,
    pub revision: Revision,
    /// The file as it was given, where that is not the text.
    bytes: Option<Vec<u8>>,
    units: Units,
}

impl Deref for Document {
    type Target = TestFile<'static>;

    fn deref(&self) -> &TestFile<'static> {
        &self.test_file
    }
}

impl Default for Document {
    fn default() -> Document {
        Document::new(File::default())
    }
}

impl Document {
    pub fn new(file: File) -> Document {
        LAST_REVISION.set(LAST_REVISION.get() + 1);
        Document {
            units: Units::new(&file.text),
            test_file: TestFile::new(file.name, file.text),
            revision: LAST_REVISION.get(),
            bytes: file.bytes,
        }
    }

    pub fn file(&self) -> File {
        File { name: self.name.clone(), text: self.text().to_owned(), bytes: self.bytes.clone() }
    }

    /// An empty file that was opened counts: it is an output that FileCheck has a verdict on.
    pub fn exists(&self) -> bool {
        !(self.name.is_empty() && self.text().is_empty())
    }

    /// The editor's text.
    pub fn text(&self) -> &str {
        self.source.given()
    }

    /// What FileCheck would read.
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.text().as_bytes())
    }

    /// The byte at an editor's offset.
    pub fn offset(&self, unit: u32) -> u32 {
        self.text().floor_char_boundary(self.units.to_utf8(unit) as usize) as u32
    }

    pub fn span(&self, from: u32, to: u32) -> Span {
        Span { start: self.offset(from), end: self.offset(to.max(from)) }
    }

    /// The editor's offset of a byte.
    pub fn unit(&self, offset: u32) -> u32 {
        self.units.to_utf16(self.text().floor_char_boundary(offset as usize) as u32)
    }

    /// A span that ends inside a character takes in all of it.
    pub fn range(&self, span: Span, kind: &str) -> Range {
        let end = self.text().ceil_char_boundary(span.end as usize) as u32;
        Range { from: self.unit(span.start), to: self.unit(end), kind: kind.to_owned() }
    }

    /// The number that the user knows a line by: in a listing, the one that it quotes.
    pub fn line_number(&self, offset: u32) -> u32 {
        self.source.line_at(offset).number
    }

    /// The editor's line around `offset`, without its line feed.
    pub fn row(&self, offset: u32) -> Span {
        let (before, after) = self.text().as_bytes().split_at((offset as usize).min(self.text().len()));
        let start = memchr::memrchr(b'\n', before).map_or(0, |feed| feed + 1);
        Span::new(start, before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len()))
    }
}
