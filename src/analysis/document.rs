//! One text as it stands between two edits, with what has been read from it.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::diagnose;
use crate::lit::Suite;
use crate::test_file::TestFile;
use crate::text::{Diagnostic, Span, Splice, Units};

/// A text as it was brought, or as it was edited since.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
    /// The file as it was given, where that differs from `text` and it has not been edited since.
    #[serde(with = "serde_bytes")]
    pub bytes: Option<Vec<u8>>,
    /// Whether it is only what a log quotes, and has not been edited.
    pub is_excerpt: bool,
}

impl File {
    pub const NOTHING: File = File { name: String::new(), text: String::new(), bytes: None, is_excerpt: false };

    /// Gives `text` the line ends that an editor gives it, and keeps `bytes` only if they then differ.
    pub fn new(name: &str, text: String, bytes: Option<Vec<u8>>) -> File {
        let (text, bytes) = if text.contains('\r') {
            (text.replace("\r\n", "\n").replace('\r', "\n"), bytes.or(Some(text.into_bytes())))
        } else {
            (text, bytes)
        };
        let bytes = bytes.filter(|bytes| bytes != text.as_bytes());
        File { name: name.to_owned(), text, bytes, is_excerpt: false }
    }

    /// An empty file that was opened counts: it is an output that FileCheck has a verdict on.
    pub fn exists(&self) -> bool {
        !(self.name.is_empty() && self.text.is_empty())
    }
}

/// Tells a document or an analysis from every other, its own earlier and later states included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(u64);

impl Revision {
    pub(super) fn next() -> Revision {
        thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
        LAST.set(LAST.get() + 1);
        Revision(LAST.get())
    }
}

pub struct Document {
    test_file: TestFile<'static>,
    pub revision: Revision,
    /// The file as it was given, where that is not the text.
    bytes: Option<Vec<u8>>,
    is_excerpt: bool,
    units: Units,
    findings: OnceCell<Vec<Diagnostic>>,
}

impl Deref for Document {
    type Target = TestFile<'static>;

    fn deref(&self) -> &TestFile<'static> {
        &self.test_file
    }
}

impl Default for Document {
    fn default() -> Document {
        Document::new(File::NOTHING)
    }
}

impl Document {
    pub fn new(file: File) -> Document {
        Document::with(file, Suite::default())
    }

    /// A test, with the flags that these settings files add to its calls, or that its path implies.
    pub fn in_suite(file: File, settings: &[File]) -> Document {
        let suite = Suite::read(settings.iter().map(|it| (it.name.as_str(), it.text.as_str())), &file.name);
        Document::with(file, suite)
    }

    /// Another text in the same suite.
    pub fn revised(&self, file: File) -> Document {
        Document::with(file, self.suite().clone())
    }

    /// The document with `text` in place of `gone`. If `old` is not shared, what was read of it is taken over, and
    /// the splice then covers all that reads differently.
    pub fn edited(old: &mut Rc<Document>, gone: Span, text: &str) -> (Document, Option<Splice>) {
        let whole = [&old.text()[..gone.range().start], text, &old.text()[gone.range().end..]].concat();
        let mut new = old.revised(File { name: old.name.clone(), text: whole, ..File::NOTHING });
        let splice = Splice::new(old.text(), gone, text.len());
        let old = Rc::get_mut(old).filter(|old| !old.is_excerpt);
        let reach = old.and_then(|old| new.test_file.take_over(&mut old.test_file, splice));
        (new, reach)
    }

    /// Whether FileCheck reads the editor's text.
    pub(super) fn is_as_given(&self) -> bool {
        self.bytes.is_none()
    }

    fn with(file: File, suite: Suite) -> Document {
        Document::of(TestFile::new(file.name, file.text).in_suite(suite), file.bytes, file.is_excerpt)
    }

    pub(super) fn of(test_file: TestFile<'static>, bytes: Option<Vec<u8>>, is_excerpt: bool) -> Document {
        let (units, revision) = (Units::new(test_file.source.given()), Revision::next());
        Document { test_file, revision, bytes, is_excerpt, units, findings: OnceCell::new() }
    }

    pub fn file(&self) -> File {
        let (name, text) = (self.name.clone(), self.text().to_owned());
        File { name, text, bytes: self.bytes.clone(), is_excerpt: self.is_excerpt }
    }

    pub fn renamed(&self, name: &str) -> Document {
        self.revised(File { name: name.to_owned(), ..self.file() })
    }

    /// See [`File::exists`].
    pub fn exists(&self) -> bool {
        !(self.name.is_empty() && self.text().is_empty())
    }

    pub fn is_excerpt(&self) -> bool {
        self.is_excerpt
    }

    /// The editor's text.
    pub fn text(&self) -> &str {
        self.source.given()
    }

    /// What FileCheck would read.
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.text().as_bytes())
    }

    /// What lint finds.
    pub fn findings(&self) -> &[Diagnostic] {
        self.findings.get_or_init(|| diagnose::lint(self, None))
    }

    /// The byte at an editor's offset, which counts UTF-16 units.
    pub fn offset(&self, unit: u32) -> u32 {
        self.text().floor_char_boundary(self.units.to_utf8(unit) as usize) as u32
    }

    /// The editor's offset of a byte.
    pub fn unit(&self, offset: u32) -> u32 {
        self.units.to_utf16(self.text().floor_char_boundary(offset as usize) as u32)
    }

    /// The editor's offsets of a span. One that ends inside a character takes in all of it.
    pub fn units(&self, span: Span) -> (u32, u32) {
        (self.unit(span.start), self.unit(self.text().ceil_char_boundary(span.end as usize) as u32))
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
