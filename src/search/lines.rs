//! Runs a query over a text's lines, and lists those that match.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::ControlFlow;

use super::candidates;
use super::definitions::{Definition, definitions};
use super::lexer::is_blank;
use super::query::{Expression, Query};
use super::scope::{Extent, Scope};
use super::term::Subject;
use crate::test_file::TestFile;
use crate::text::{Line, Source, Span};

/// A text of very short lines could have more hits than fit in memory.
const MAX_HITS: usize = 5_000_000;

/// The matching lines, in order, up to one more than [`MAX_HITS`].
pub fn search(query: &Query, test: &TestFile) -> Vec<Line> {
    let mut searched = Searched::new(query, test);
    for scope in &query.scopes {
        let whole = Span::new(0, test.source.text().len());
        searched.extents.push(match scope {
            Scope::Has(inner) => Extent::new(
                searched.lines(query, inner).first().map(|line| (whole, line.span.start)).into_iter().collect(),
            ),
            _ => scope.extent(test),
        });
    }
    searched.lines(query, &query.root)
}

/// The error names the limit, in words for the user.
pub fn search_within_limits(query: &Query, test: &TestFile) -> Result<Vec<Line>, String> {
    let module = if query.needs_module() {
        Some(test.module())
    } else {
        query.scopes.iter().any(Scope::needs_code).then(|| test.code())
    };
    module.and_then(|module| module.refusal.clone()).map_or(Ok(()), Err)?;
    query.check_cost(&test.source).map_err(|limit| limit.message)?;
    let lines = Some(search(query, test)).filter(|lines| lines.len() <= MAX_HITS);
    lines.ok_or_else(|| format!("the query matches more than the limit of {MAX_HITS} lines"))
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
    extents: Vec<Extent>,
}

impl<'a> Searched<'a> {
    fn new(query: &Query, test: &'a TestFile<'a>) -> Searched<'a> {
        Searched {
            source: &test.source,
            definitions: if query.needs_module() { definitions(test) } else { Vec::new() },
            extents: Vec::new(),
        }
    }

    /// A scope holds on many lines, so with one, a line must also have something that is sought, or be a scope's head.
    /// A path's head is a file's first line, for want of anything else.
    fn lines(&self, query: &Query, root: &Expression) -> Vec<Line> {
        let (source, mut lines) = (self.source, Vec::new());
        let mut sought: Vec<&Expression> =
            query.leaves(root).into_iter().filter(|leaf| leaf.1).map(|leaf| leaf.0).collect();
        let is_path = |leaf: &&Expression| matches!(leaf, Expression::Within(scope) if matches!(query.scopes[*scope], Scope::Path(_)));
        if !sought.iter().all(is_path) {
            sought.retain(|leaf| !is_path(leaf));
        }
        let is_listed = |line: Subject| {
            let shows = |leaf: &&Expression| {
                if let Expression::Within(scope) = leaf {
                    self.extents[*scope].has_head_on(line.span)
                } else {
                    leaf.holds(line)
                }
            };
            query.scopes.is_empty() || sought.is_empty() || sought.iter().any(shows)
        };
        let mut try_line = |line| {
            let shown = shown(source, line);
            let subject = self.subject(line, &shown);
            if lines.len() <= MAX_HITS && root.holds(subject) && is_listed(subject) {
                lines.push(line);
            }
        };
        match root.literals().filter(|_| !source.is_listing()) {
            _ if !root.is_possible(&self.extents) => {}
            Some(literals) => candidates::scan(source, &literals, &mut try_line),
            None => source.lines().iter().copied().for_each(try_line),
        }
        lines
    }

    fn subject<'b>(&'b self, line: Line, shown: &'b str) -> Subject<'b> {
        let before = |offset| self.definitions.partition_point(|definition| definition.start < offset);
        let definitions = &self.definitions[before(line.span.start)..before(line.span.end)];
        Subject { text: self.source.slice(line.span), shown, definitions, span: line.span, extents: &self.extents }
    }
}
