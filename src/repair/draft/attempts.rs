//! Matches what was drafted, and drafts again until each directive lands on the line that it was written for.
//!
//! A pattern may match too early, on a line that looks the same, or capture too much. The remedies, from the least
//! intrusive on, are to tie it to the start of its line, to spell out the line that got in the way, to write its
//! function's patterns narrowly, and to give up on that function's lines.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::existing::Existing;
use super::patterns::{Narrow, Patterns, spell};
use super::placement::place;
use crate::filecheck::{self, Kind, Options, Status, Verdict};
use crate::repair::output::{LineId, Output};
use crate::repair::style::prefix_of;
use crate::test_file::TestFile;
use crate::text::{Edit, SharedSort, Span, apply_edits};

/// Each attempt matches the whole test, and mends every function in which something went wrong.
const MAX_ATTEMPTS: usize = 40;

#[derive(Default)]
pub struct Written {
    /// In order and apart.
    pub edits: Vec<Edit>,
    /// Those of the directives that were added or changed.
    pub prefixes: Vec<String>,
    /// The lines that were given up.
    pub left: BTreeSet<LineId>,
}

/// A directive that failed, or matched on another line than its own.
struct Miss {
    wanted: LineId,
    found: Option<LineId>,
    /// Whether its match starts inside that line, as `ret` does in the comment `%common.ret`.
    is_mid_line: bool,
    kind: Kind,
}

/// Spells out `lines`, which all have code.
pub fn write(
    test: &TestFile,
    options: &Options,
    output: &Output,
    existing: &Existing,
    lines: BTreeSet<LineId>,
) -> Written {
    let function_of = |line: LineId| output.lines[line].function;
    let (chosen, mut lines, mut narrow) = (lines.clone(), lines, Narrow::default());
    // What `--implicit-check-not` finds is the draft's fault only if the test was free of it.
    let strict = Options { allow_unused_prefixes: true, ..options.clone() };
    let passes = filecheck::check(existing.test.as_bytes(), output.text.as_bytes(), &strict).verdict == Verdict::Pass;
    let judged_with = if passes { strict } else { Existing::lenient(options) };
    for _ in 0..MAX_ATTEMPTS {
        if lines.is_empty() {
            break;
        }
        let patterns = spell(output, existing, options, &lines, &narrow);
        let (mut edits, mut prefixes) = place(test, options, output, existing, &patterns.added);
        for (id, pattern) in &patterns.rewritten {
            edits.push(Edit::new(existing.directives[*id].pattern.span, pattern));
            prefixes.push(prefix_of(&existing.directives[*id]));
        }
        edits.sort_stably_by(|edit| edit.span);
        let Err(misses) = judge(output, existing, &judged_with, &patterns, &edits) else {
            return Written { edits, prefixes, left: &chosen - &lines };
        };
        if misses.is_empty() {
            break;
        }
        let mut mended = FxHashSet::default();
        for miss in misses {
            // A miss of an existing directive is due to what was written above it.
            let Some(&cause) = lines.range(..=miss.wanted).next_back().or(lines.first()) else { break };
            let function = function_of(cause);
            let is_in_the_way = |found: &LineId| *found < miss.wanted && !output.lines[*found].code.is_empty();
            let obstacle = miss.found.filter(is_in_the_way).filter(|_| miss.kind != Kind::Label);
            let is_mended = !mended.insert(function)
                || miss.is_mid_line
                    && cause == miss.wanted
                    && existing.on(cause).is_empty()
                    && narrow.lines.insert(cause)
                || obstacle.is_some_and(|line| function_of(line) == function && lines.insert(line))
                || narrow.functions.insert(function)
                || obstacle.is_some_and(|line| lines.insert(line));
            if !is_mended {
                lines.retain(|&line| function_of(line) != function);
            }
        }
    }
    Written { left: chosen, ..Written::default() }
}

/// The error has no misses where the fault cannot be placed.
fn judge(
    output: &Output,
    existing: &Existing,
    options: &Options,
    patterns: &Patterns,
    edits: &[Edit],
) -> Result<(), Vec<Miss>> {
    let edited = apply_edits(existing.test.as_bytes(), edits).ok_or(Vec::new())?;
    let outcome = filecheck::check(&edited, output.text.as_bytes(), options);
    let old = existing.directives.indices().filter_map(|id| Some((Some(id), false, existing.line_of(id)?)));
    let mut wanted: Vec<_> = old.chain(patterns.added.iter().map(|added| (added.after, true, added.line))).collect();
    wanted.sort_stably();
    let positive: Vec<_> = outcome.directives.iter().filter(|checked| checked.kind != Kind::Not).collect();
    if positive.len() != wanted.len() {
        return Err(Vec::new());
    }
    let miss = |(checked, &(_, _, wanted)): (&&filecheck::Checked, &(_, _, LineId))| {
        let found = checked.matches.last().map(|found| output.line_at(found.end));
        let is_miss = checked.status == Status::Failed || checked.status == Status::Matched && found != Some(wanted);
        let starts_inside = |span: &Span| span.start > output.lines[output.line_at(span.start)].code.start;
        let is_mid_line = checked.kind != Kind::Same && checked.matches.last().is_some_and(starts_inside);
        is_miss.then_some(Miss { wanted, found, is_mid_line, kind: checked.kind })
    };
    let mut misses: Vec<Miss> = positive.iter().zip(&wanted).filter_map(miss).collect();
    // A label that lands too early makes its neighbours miss, through no fault of theirs.
    if misses.iter().any(|miss| miss.kind == Kind::Label && miss.found.is_some()) {
        misses.retain(|miss| miss.kind == Kind::Label && miss.found.is_some());
    }
    let failed = outcome.directives.iter().filter(|it| it.kind == Kind::Not && it.status == Status::Failed);
    let excluded = failed.filter_map(|checked| checked.matches.first()).map(|found| output.line_at(found.start));
    if misses.is_empty() {
        misses.extend(excluded.map(|wanted| Miss { wanted, found: None, is_mid_line: false, kind: Kind::Not }));
    }
    if outcome.verdict == Verdict::Pass && misses.is_empty() { Ok(()) } else { Err(misses) }
}
