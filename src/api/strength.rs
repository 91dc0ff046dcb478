//! The `strength` request.

use serde::Serialize;

use super::error::admit_test;
use super::location::{Locator, TextRole};
use super::{Edit, Error, Span};
use crate::filecheck::Options;
use crate::ir::EdgeId;
use crate::repair::refusal::Refusal;
use crate::repair::strength::{self, Change, ChangeKind};
use crate::test_file::TestFile;
use crate::text::foreign_pair;

/// The changes of an output with which its test would still pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StrengthReport {
    /// How many changes were made and matched, one at a time.
    pub tried: u32,
    /// Those that the test lets through, in the order of the output's lines.
    pub unnoticed: Vec<UnnoticedChange>,
    /// The same changes, gathered by line or by stretch.
    pub weak_spots: Vec<WeakSpot>,
    /// Whether every line was tried.
    pub complete: bool,
    /// If not, the line of the output at which the budget ran out.
    pub stopped_at: Option<Span>,
    /// Whether the test also passes on its own code, as if the tool had done nothing, though the output differs.
    pub passes_untransformed: bool,
    /// If so, the functions in which it differs.
    pub transformed_functions: Vec<String>,
    /// The sentences that sum it up; backticks mark code.
    pub summary: Vec<String>,
}

/// A line that the test matches loosely, or a stretch of one function in which it matches nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct WeakSpot {
    /// Of the output.
    pub span: Span,
    /// Indexes into [`StrengthReport::unnoticed`].
    pub changes: Vec<usize>,
    /// In words for the user; backticks mark code.
    pub message: String,
}

/// One change of the output that no directive notices.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct UnnoticedChange {
    /// What was changed.
    pub kind: ChangeKind,
    /// In words for the user; backticks mark code.
    pub message: String,
    /// Of the output: the word, the lost line's code, or the first of the swapped targets.
    pub span: Span,
    /// The change itself, as an edit of the output.
    pub edit: Edit,
    /// Whether any directive matches on that line.
    pub line_matched: bool,
    /// The name of the line's function, as `cfg` gives it for the output.
    pub function: Option<String>,
    /// The name of its block.
    pub block: Option<String>,
    /// For a change of targets, the blocks to which the changed edges led.
    pub targets: Vec<String>,
}

/// Changes `output` in small ways, and finds the changes with which `test` still passes.
/// It is an error if the test does not pass on the output as it is, or if a text is not UTF-8.
///
/// ```
/// use phiscope::api::{ChangeKind, strength};
///
/// let output = "define i8 @f(i8 %x) {\n  %y = add nsw i8 %x, 1\n  ret i8 %y\n}\n";
/// let report = strength(b"; CHECK: %y = add {{.*}} %x, 1\n; CHECK-NEXT: ret i8 %y", output.as_bytes(), &[])?;
/// let change = &report.unnoticed[0];
/// assert_eq!((report.unnoticed.len(), change.kind, &output[change.span.range()]), (1, ChangeKind::Flag, "nsw"));
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn strength(test: &[u8], output: &[u8], flags: &[String]) -> Result<StrengthReport, Error> {
    let request = Request::admit(test, output, flags)?;
    let strength = request.ask(strength::strength)?;
    let (locator, functions) = (Locator::new(test, output), &request.output.module().functions);
    let text = request.output.source.given();
    let located = |span| locator.span(TextRole::Input, span);
    let unnoticed = |change: Change| {
        let function = change.block.map(|(function, _)| &functions[function]);
        let target = |&edge: &EdgeId| function.map(|function| function.blocks[function.edges[edge].to].name.clone());
        UnnoticedChange {
            kind: change.kind,
            message: change.words(text),
            span: located(change.span),
            edit: Edit { span: located(change.edit.span), text: change.edit.text },
            line_matched: change.is_line_matched,
            function: function.map(|function| function.name.clone()),
            block: change.block.map(|(function, block)| functions[function].blocks[block].name.clone()),
            targets: change.edges.iter().filter_map(target).collect(),
        }
    };
    let weak_spot = |spot: strength::WeakSpot| WeakSpot {
        span: located(spot.span),
        changes: spot.changes.collect(),
        message: spot.message,
    };
    Ok(StrengthReport {
        summary: strength.summary(text, request.output.module()),
        weak_spots: strength.weak_spots.into_iter().map(weak_spot).collect(),
        tried: strength.tried as u32,
        unnoticed: strength.unnoticed.into_iter().map(unnoticed).collect(),
        complete: strength.stopped_at.is_none(),
        stopped_at: strength.stopped_at.map(located),
        passes_untransformed: !strength.passes_untransformed.is_empty(),
        transformed_functions: strength.passes_untransformed.iter().map(|&id| functions[id].name.clone()).collect(),
    })
}

/// What `check` takes, read as text.
pub(super) struct Request<'a> {
    test: TestFile<'a>,
    options: Options,
    output: TestFile<'a>,
}

impl<'a> Request<'a> {
    pub fn admit(test: &'a [u8], output: &'a [u8], flags: &[String]) -> Result<Request<'a>, Error> {
        let options = Options::parse(flags).map_err(|error| Error::new(error.message))?;
        Ok(Request { test: admit_role("test", "", test)?, options, output: admit_role("output", "", output)? })
    }

    pub fn ask<T>(&self, ask: impl FnOnce(&TestFile, &Options, &TestFile) -> Result<T, Refusal>) -> Result<T, Error> {
        ask(&self.test, &self.options, &self.output).map_err(|refusal| {
            let hint = foreign_pair(self.test.source.given().as_bytes(), self.output.source.given().as_bytes());
            Error::new(hint.map_or(refusal.to_string(), |hint| format!("{refusal} ({hint})")))
        })
    }
}

/// `role` says in an error which text is meant.
pub(super) fn admit_role<'a>(role: &str, name: &str, bytes: &'a [u8]) -> Result<TestFile<'a>, Error> {
    let text = str::from_utf8(bytes).map_err(|error| Error::new(format!("the {role} is not UTF-8: {error}")))?;
    admit_test(name, text).map_err(|error| Error::new(format!("the {role}: {error}")))
}
