//! Writes the checks for functions or lines of an output, and says where in the test they go.
//!
//! `patterns` spells the lines, with `variables` for their names; `placement` puts new directives where an author
//! would; and `attempts` matches the result, so that nothing is offered that fails or lands on another line.

mod attempts;
mod existing;
mod patterns;
mod placement;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

pub(super) use attempts::{Written, write};
pub(super) use existing::Existing;

use super::output::{Line, LineId, Name, Outermost, Output};
use super::refusal::Refusal;
use crate::filecheck::{Options, Place};
use crate::lit::CheckFile;
use crate::test_file::TestFile;
use crate::text::{Edit, Span};

/// What to write checks for. With nothing chosen, it is each function whose code no directive matches or excludes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub functions: Vec<String>,
    /// Of the output, counted from 1.
    pub lines: Vec<RangeInclusive<u32>>,
}

/// Edits with which the test has been seen to pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft {
    /// Of the test as given, in order and apart.
    pub edits: Vec<Edit>,
    /// The lines of the output for which no directive could be written that matches there and leaves the others be.
    pub left: Vec<Span>,
    /// The other RUN lines that read a prefix that was written. Their outputs have not been matched.
    pub unchecked_calls: Vec<Span>,
    /// Both of those in words, with one note for each run of lines.
    pub notes: Vec<(Place, String)>,
}

impl Draft {
    pub(super) fn new(
        edits: Vec<Edit>,
        output: &Output,
        (left, why_left): (BTreeSet<LineId>, &str),
        unchecked_calls: Vec<Span>,
    ) -> Draft {
        let left: Vec<&Line> = left.into_iter().map(|line| &output.lines[line]).collect();
        let of_run = |run: &[&Line]| {
            let more = run[1..].last().map_or(String::new(), |last| format!(", up to line {}", last.number));
            (Place::Input(run[0].code), format!("{why_left}{more}"))
        };
        let of_call = |&call| (Place::Test(call), "this RUN line reads the new checks too, and is unchecked".into());
        let runs = left.chunk_by(|one, next| one.number + 1 == next.number);
        let notes = runs.map(of_run).chain(unchecked_calls.iter().map(of_call)).collect();
        Draft { edits, left: left.iter().map(|line| line.code).collect(), unchecked_calls, notes }
    }
}

/// The directives that the test already has for this call must pass.
pub fn draft(test: &TestFile, options: &Options, output: &TestFile, choice: &Choice) -> Result<Draft, Refusal> {
    let output = Output::of(output)?;
    let lenient = Existing::lenient(options);
    let existing = Existing::read(test.source.given(), &lenient, &output)?;
    let mut lines = chosen_lines(&output, &existing, choice)?;
    let anchors: Vec<LineId> = lines.iter().flat_map(|&line| anchors(&output, &existing, line)).collect();
    lines.extend(anchors);
    let written = write(test, options, &output, &existing, lines);
    let left = (written.left, "no directive could be written that matches just here");
    Ok(Draft::new(written.edits, &output, left, other_calls(test, options, &written.prefixes)))
}

pub(super) fn chosen_lines(output: &Output, existing: &Existing, choice: &Choice) -> Result<BTreeSet<LineId>, Refusal> {
    let code = |function: &Outermost| output.lines_from(function.first, function.last);
    let mut functions = Vec::new();
    if *choice == Choice::default() {
        if output.functions.is_empty() {
            return Err(Refusal::NoFunctions);
        }
        let is_unchecked = |it: &&Outermost| {
            let excludes = |&id| existing.exclusions_after(Some(id)).next().is_some();
            !existing.on(it.header).iter().any(excludes)
                && code(it).all(|line| line == it.header || existing.on(line).is_empty())
        };
        // A script of MLIR's transform dialect is printed with the code that it changed, and is not under test.
        let is_script = |it: &Outermost| output.slice(output.lines[it.header].code).starts_with("transform.");
        functions.extend(output.functions.iter().filter(is_unchecked).filter(|it| !is_script(it)));
    }
    for name in &choice.functions {
        let is_named = |it: &&Outermost| output.module.functions[it.id].name == name.trim_start_matches('@');
        let count = functions.len();
        functions.extend(output.functions.iter().filter(is_named));
        if functions.len() == count {
            return Err(Refusal::NoSuchFunction(name.clone()));
        }
    }
    let mut lines: BTreeSet<LineId> = functions.into_iter().flat_map(|it| code(it).chain([it.header])).collect();
    for range in &choice.lines {
        let line = |number: u32| output.line_numbered(number).ok_or(Refusal::NoSuchLine(number));
        lines.extend(output.lines_from(line(*range.start())?, line(*range.end())?));
    }
    lines.retain(|&line| !output.lines[line].code.is_empty());
    Ok(lines)
}

/// What gives a line its meaning: the header of a function that has no checks, and the aliases that it uses.
fn anchors(output: &Output, existing: &Existing, line: LineId) -> Vec<LineId> {
    let aliases = output.mentions_in(output.lines[line].code).iter().filter_map(|mention| match mention.name {
        Name::Alias(definition) => Some(output.line_at(definition.start)),
        _ => None,
    });
    let header =
        output.function_at(line).map(|function| function.header).filter(|_| !existing.checks_function_of(line));
    aliases.chain(header).filter(|&line| existing.on(line).is_empty()).collect()
}

/// The calls that read one of `prefixes`, but for the first that has the same prefixes as `options`.
pub(super) fn other_calls(test: &TestFile, options: &Options, prefixes: &[String]) -> Vec<Span> {
    let calls = &test.script().calls;
    let own = calls.iter().position(|call| call.prefixes() == options.prefixes());
    let others =
        calls.iter().enumerate().filter(|(index, call)| Some(*index) != own && call.check_file == CheckFile::Test);
    let readers = others.filter(|(_, call)| call.prefixes().iter().any(|prefix| prefixes.contains(prefix)));
    let mut spans: Vec<Span> = readers.map(|(_, call)| call.span).collect();
    spans.dedup();
    spans
}
