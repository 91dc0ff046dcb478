//! The `check` request.

use serde::Serialize;

use super::Span;
use super::location::{Location, Locator, Note, TextRole};
use crate::filecheck::{self, Options, Status, Verdict};
use crate::text::foreign_pair;

/// What FileCheck makes of a test and an input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CheckReport {
    /// FileCheck's answer.
    pub verdict: Verdict,
    /// Each well-formed directive, in the test's order. `--implicit-check-not` patterns are not among them.
    pub directives: Vec<CheckedDirective>,
    /// Why the verdict is not a pass.
    pub errors: Vec<CheckError>,
}

/// What became of one directive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CheckedDirective {
    /// Its line in the test.
    pub line: u32,
    /// Whether it holds.
    pub status: Status,
    /// Spans of the input: one if it matched, N for `-COUNT-N`. A failed directive has its excluded or
    /// misplaced match, or the matches that a `-COUNT` did find.
    pub matches: Vec<Span>,
}

/// A directive that does not hold, or something that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CheckError {
    /// In words for the user; backticks mark code.
    pub message: String,
    /// `None` for an error of the flags, or of a text as a whole.
    pub location: Option<Location>,
    /// Where the search began, what the variables stood for, and the like.
    pub notes: Vec<Note>,
    /// Whether it is about no line of either text, so that no mismatch of an explanation stands for it.
    #[serde(skip)]
    pub is_about_no_line: bool,
}

/// FileCheck's command line, with the files told from the flags.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckArguments {
    /// The path of the test.
    pub check_file: String,
    /// The value of `--input-file`.
    pub input_file: Option<String>,
    /// The other words, as [`check`] takes them.
    pub flags: Vec<String>,
}

impl CheckArguments {
    /// Reads the words after `FileCheck`. An error has the verdict that FileCheck would give.
    pub fn parse(words: &[String]) -> Result<CheckArguments, CheckReport> {
        let parsed = Options::parse_with_operands(words);
        let (options, operands) = parsed.map_err(|error| CheckReport::refusal(Verdict::Fail, error.message))?;
        match operands[..] {
            [] => Err(CheckReport::refusal(Verdict::Error, "no check file is named".into())),
            [index] => {
                let mut flags = words.to_vec();
                Ok(CheckArguments { check_file: flags.remove(index), input_file: options.input_file, flags })
            }
            [_, second, ..] => {
                let message = format!("`{}` is a second check file; an input needs `--input-file`", words[second]);
                Err(CheckReport::refusal(Verdict::Fail, message))
            }
        }
    }
}

impl CheckReport {
    pub(super) fn new(outcome: filecheck::Outcome, test: &[u8], input: &[u8]) -> CheckReport {
        let locator = Locator::new(test, input);
        let directives = outcome.directives.into_iter().map(|checked| CheckedDirective {
            line: locator.span(TextRole::Test, checked.head).line,
            status: checked.status,
            matches: checked.matches.into_iter().map(|span| locator.span(TextRole::Input, span)).collect(),
        });
        let directives = directives.collect();
        let mut errors = errors(outcome.diagnostics, &locator);
        if let Some(last) = errors.last_mut()
            && let Some(message) = foreign_pair(test, input)
        {
            last.notes.push(Note { message, location: None });
        }
        CheckReport { verdict: outcome.verdict, directives, errors }
    }

    /// The report of a run that could not begin, as when a file cannot be read.
    pub fn refusal(verdict: Verdict, message: String) -> CheckReport {
        let errors = vec![CheckError { message, location: None, notes: Vec::new(), is_about_no_line: true }];
        CheckReport { verdict, directives: Vec::new(), errors }
    }
}

/// Matches `input` against the directives in `test`, exactly as FileCheck 22 does with these `flags`.
///
/// ```
/// use phiscope::api::{Verdict, check};
///
/// let report = check(b"; A: ret [[TYPE:i[0-9]+]]", b"  ret i32 0\n", &["--check-prefix=A".into()]);
/// assert_eq!(report.verdict, Verdict::Pass);
/// assert_eq!(report.directives[0].matches[0].start, 2);
/// ```
pub fn check(test: &[u8], input: &[u8], flags: &[String]) -> CheckReport {
    match Options::parse(flags) {
        Ok(options) => CheckReport::new(filecheck::check(test, input, &options), test, input),
        Err(error) => CheckReport::refusal(Verdict::Fail, error.message),
    }
}

pub(super) fn errors(diagnostics: Vec<filecheck::Diagnostic>, locator: &Locator) -> Vec<CheckError> {
    let error = |diagnostic: filecheck::Diagnostic| CheckError {
        is_about_no_line: diagnostic.is_about_no_line(),
        message: diagnostic.message,
        location: locator.place(diagnostic.place),
        notes: locator.notes(diagnostic.notes),
    };
    diagnostics.into_iter().map(error).collect()
}
