//! The `draft` and `tighten` requests.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::location::{Locator, TextRole};
use super::strength::Request;
use super::{Edit, Error, Note, Span};
use crate::repair::draft::{self, Choice, Draft};
use crate::repair::tighten;

/// New and changed directives, with which the test has been seen to pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DraftReport {
    /// Of the test, in order and apart from each other. Empty if there is nothing to add.
    pub edits: Vec<Edit>,
    /// The lines of the output that are left to a person: from `draft`, those that got no directive; from
    /// `tighten`, those on which a change still goes unnoticed.
    pub left: Vec<Span>,
    /// The other RUN lines of the test that read these directives. Their outputs have not been matched.
    pub unchecked_calls: Vec<Span>,
    /// Both of those, in words for the user.
    pub notes: Vec<Note>,
}

/// Writes checks, with captures, for the `functions` of `output` that are named and for its `lines`, which count
/// from 1. With neither, it writes them for each function that has none. The test's other directives must pass.
///
/// ```
/// let code = "define i8 @f(i8 %x) {\n  ret i8 %x\n}\n";
/// let report = phiscope::api::draft(code.as_bytes(), code.as_bytes(), &[], &[], &[])?;
/// assert_eq!(report.edits[0].span.line, 2);
/// assert!(report.edits[0].text.contains("; CHECK-NEXT:    ret i8 [[X]]\n"));
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn draft(
    test: &[u8],
    output: &[u8],
    flags: &[String],
    functions: &[String],
    lines: &[RangeInclusive<u32>],
) -> Result<DraftReport, Error> {
    let choice = Choice { functions: functions.to_vec(), lines: lines.to_vec() };
    let request = Request::admit(test, output, flags)?;
    let draft = request.ask(|test, options, output| draft::draft(test, options, output, &choice))?;
    Ok(DraftReport::new(draft, test, output))
}

/// Adds what a passing test needs to notice changes on these `lines` of `output`, which count from 1.
/// With no lines, it ties the targets of the branches that the test matches to their blocks.
pub fn tighten(
    test: &[u8],
    output: &[u8],
    flags: &[String],
    lines: &[RangeInclusive<u32>],
) -> Result<DraftReport, Error> {
    let request = Request::admit(test, output, flags)?;
    let draft = request.ask(|test, options, output| tighten::tighten(test, options, output, lines))?;
    Ok(DraftReport::new(draft, test, output))
}

impl DraftReport {
    fn new(draft: Draft, test: &[u8], output: &[u8]) -> DraftReport {
        let locator = Locator::new(test, output);
        let in_test = |span| locator.span(TextRole::Test, span);
        DraftReport {
            edits: draft.edits.into_iter().map(|edit| Edit { span: in_test(edit.span), text: edit.text }).collect(),
            left: draft.left.into_iter().map(|span| locator.span(TextRole::Input, span)).collect(),
            unchecked_calls: draft.unchecked_calls.into_iter().map(in_test).collect(),
            notes: locator.notes(draft.notes),
        }
    }
}
