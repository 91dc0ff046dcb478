//! The `passes` request.

use serde::Serialize;

use super::error::admit_test;
use super::{Error, LineChange, PassEffect};
use crate::review::{self, Dump, Timeline};
use crate::test_file::TestFile;
use crate::text::MAX_BYTES;

/// What to find in a dump beside the passes. The default is nothing, for every function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PassesRequest<'a> {
    /// Only this function.
    pub function: Option<&'a str>,
    /// Asks for the history of the instruction or the label whose line last holds this text.
    pub follow: Option<&'a str>,
    /// A test, whose failing directives are traced to their passes.
    pub test: Option<&'a str>,
}

/// The functions of a dump of passes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PassesReport {
    /// In the order in which they first appear.
    pub functions: Vec<FunctionPasses>,
}

/// One function's way through the passes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct FunctionPasses {
    /// Without `@` or quotes.
    pub name: String,
    /// Every pass that the dump shows for it, in order.
    pub passes: Vec<Pass>,
    /// Of what was asked to be followed.
    pub history: Vec<PassEvent>,
    /// The directives that its last state fails. `None` if no test was given, or none of its directives can be tried.
    pub failing: Option<Vec<FailingDirective>>,
}

/// One run of a pass on a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Pass {
    /// As its banner has it.
    pub name: String,
    /// Of that banner.
    pub line: u32,
    /// What it did.
    pub effect: PassEffect,
    /// How many instructions and labels it changed.
    pub changes: usize,
    /// Whether the dump shows only a loop.
    pub is_partial: bool,
    /// Whether the loop passes before it may have made some of these changes, outside their loops.
    pub is_unsure: bool,
}

/// What a pass did to an instruction or a label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PassEvent {
    /// An index into the passes.
    pub pass: usize,
    /// What became of it.
    pub kind: LineChange,
    /// Its line after the pass, unless it was removed.
    pub text: Option<String>,
}

/// A directive that a function's last state fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct FailingDirective {
    /// Of the test.
    pub line: u32,
    /// That line.
    pub text: String,
    /// The index of the pass after which it stopped matching. `None` if it is not known ever to have matched.
    pub pass: Option<usize>,
}

/// Follows functions through what `-print-after-all`, `-print-before-all`, `-print-changed` or
/// `--mlir-print-ir-after-all` printed.
///
/// ```
/// use phiscope::api::{PassEffect, PassesRequest, passes};
///
/// let after = |pass, value| format!("*** IR Dump After {pass} on f ***\ndefine i8 @f() {{\n  ret i8 {value}\n}}\n");
/// let report = passes(&[after("A", 1), after("B", 1), after("C", 2)].concat(), &PassesRequest::default())?;
/// let effects: Vec<_> = report.functions[0].passes.iter().map(|pass| pass.effect).collect();
/// assert_eq!(effects, [PassEffect::First, PassEffect::Unchanged, PassEffect::Code]);
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn passes(text: &str, request: &PassesRequest) -> Result<PassesReport, Error> {
    if text.len() > MAX_BYTES {
        return Err(Error::new(format!("the dump is larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let (dump, test) = (Dump::read(text), request.test.map(|test| admit_test("", test)).transpose()?);
    let wanted = request.function.map(|name| name.trim_start_matches('@').trim_matches('"'));
    let chosen = (0..dump.functions.len()).filter(|&at| wanted.is_none_or(|name| dump.functions[at].0 == name));
    let functions: Vec<_> =
        chosen.map(|at| FunctionPasses::new(&Timeline::new(text, &dump, at), request.follow, test.as_ref())).collect();
    match wanted {
        _ if !functions.is_empty() => Ok(PassesReport { functions }),
        Some(name) if !dump.functions.is_empty() => Err(Error::new(format!("the dump has no function `{name}`"))),
        _ => Err(Error::new("no function follows an `IR Dump` banner; the tools print their dumps to standard error")),
    }
}

impl FunctionPasses {
    fn new(timeline: &Timeline, follow: Option<&str>, test: Option<&TestFile>) -> FunctionPasses {
        let line =
            |file: &TestFile, offset| file.source.slice(file.source.line_at(offset).span).trim_ascii().to_owned();
        let mut steps =
            timeline.steps.iter().enumerate().rev().filter(|(_, step)| step.effect != PassEffect::Unchanged);
        let found =
            follow.and_then(|text| steps.find_map(|(at, step)| Some((at, find(step.file.source.text(), text)?))));
        let history = found.into_iter().flat_map(|(step, offset)| timeline.history(step, offset));
        let history = history.map(|it| PassEvent {
            pass: it.step,
            kind: it.kind,
            text: it.offset.map(|at| line(&timeline.steps[it.step].file, at)),
        });
        let failing = test.and_then(|test| {
            let directive = |it: review::Blame| FailingDirective {
                line: it.line.number,
                text: line(test, it.line.span.start),
                pass: it.step,
            };
            Some(review::blame(timeline, test)?.into_iter().map(directive).collect())
        });
        let pass = |&review::Step { ref pass, line, effect, changes, is_partial, is_unsure, .. }| Pass {
            name: pass.clone(),
            line,
            effect,
            changes,
            is_partial,
            is_unsure,
        };
        FunctionPasses {
            name: timeline.function.clone(),
            passes: timeline.steps.iter().map(pass).collect(),
            history: history.collect(),
            failing,
        }
    }
}

/// A name alone is found where it is defined.
fn find(function: &str, text: &str) -> Option<u32> {
    let is_name = text.starts_with(['%', '^']) && !text.contains(' ');
    let found = match is_name {
        true => [format!(" {text} = "), format!("\n{}:", &text[1..]), format!(" {text}:"), format!(" {text}(")]
            .iter()
            .find_map(|it| function.find(it))
            .map(|at| at + 1),
        false => function.find(text.trim_ascii()),
    };
    found.map(|at| at as u32)
}
