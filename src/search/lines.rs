//! Runs a query over a text's lines, and lists those that match.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::ControlFlow;

use super::candidates;
use super::definitions::{Definition, definitions};
use super::lexer::is_blank;
use super::query::Query;
use super::term::Subject;
use crate::test_file::TestFile;
use crate::text::{Line, Source, Span};

/// A text of very short lines could have more hits than fit in memory.
pub const MAX_HITS: usize = 5_000_000;

/// The matching lines, in order, up to one more than [`MAX_HITS`].
pub fn search(query: &Query, test: &TestFile) -> Vec<Line> {
    let (source, searched) = (&test.source, Searched::new(query, test));
    let mut lines = Vec::new();
    let mut try_line = |line| {
        if lines.len() <= MAX_HITS && query.root.holds(searched.subject(line, &shown(source, line))) {
            lines.push(line);
        }
    };
    match query.root.literals().filter(|_| !source.is_listing()) {
        Some(literals) => candidates::scan(source, &literals, &mut try_line),
        None => source.lines().iter().copied().for_each(try_line),
    }
    lines
}

/// What the terms that are not excluded match on `lines`: sorted, apart from each other, and not empty.
pub fn marks(query: &Query, test: &TestFile, lines: &[Line]) -> Vec<Span> {
    let (source, searched) = (&test.source, Searched::new(query, test));
    let terms = query.terms();
    let mut marks: Vec<Span> = Vec::new();
    for &line in lines {
        let shown = shown(source, line);
        for (term, _) in terms.iter().filter(|(_, is_sought)| *is_sought) {
            let _ = term.find(searched.subject(line, &shown), &mut |found| {
                marks.extend(Some(Span::of(found, source.text())).filter(|span| !span.is_empty()));
                ControlFlow::Continue(())
            });
        }
    }
    marks.sort_unstable();
    marks.dedup_by(|next, kept| {
        let overlaps = kept.overlaps(*next);
        *kept = if overlaps { kept.join(*next) } else { *kept };
        overlaps
    });
    marks
}

/// The "Lines Matching" text, which can itself be opened and searched.
pub fn listing(query: &str, source: &Source, lines: &[Line]) -> String {
    let mut listing = format!("Lines Matching {}\n\n", query.replace(['\r', '\n'], " "));
    for &line in lines {
        let _ = write!(listing, "{} ", line.number);
        listing.push_str(&shown(source, line));
        listing.push('\n');
    }
    listing
}

/// A line as a clean file would have it: a no-break space is one space, and what has no width is gone.
pub fn shown<'a>(source: &'a Source, line: Line) -> Cow<'a, str> {
    let (given, cleaned) = (&source.given()[line.span.range()], source.slice(line.span));
    if std::ptr::eq(given, cleaned) || given == cleaned {
        return given.into();
    }
    given.replace('\u{a0}', " ").replace(|character: char| is_blank(character) && !character.is_ascii(), "").into()
}

struct Searched<'a> {
    source: &'a Source<'a>,
    definitions: Vec<Definition<'a>>,
}

impl<'a> Searched<'a> {
    fn new(query: &Query, test: &'a TestFile<'a>) -> Searched<'a> {
        Searched {
            source: &test.source,
            definitions: if query.needs_module() { definitions(test) } else { Vec::new() },
        }
    }

    fn subject<'b>(&'b self, line: Line, shown: &'b str) -> Subject<'b> {
        let before = |offset| self.definitions.partition_point(|definition| definition.start < offset);
        let definitions = &self.definitions[before(line.span.start)..before(line.span.end)];
        Subject { text: self.source.slice(line.span), shown, definitions }
    }
}
