//! The `fix` request.

use serde::Serialize;

use super::error::admit;
use super::strength::admit_role;
use super::{Edit, Error, Span, Suite};
use crate::filecheck::{self, Options, Verdict};
use crate::lit::{self, Failure, GivenTest};
use crate::repair::fix::{self as engine, Accepted, Choice, Grade, LeftReason, Reader, Seen};
use crate::test_file::TestFile;
use crate::text;

/// What a test is repaired against.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Evidence<'a> {
    /// A tool's output, and FileCheck's flags.
    Output(&'a [u8], &'a [String]),
    /// A log in which the test fails.
    Log(&'a str),
    /// The outputs of the test's own calls, in the order of [`calls`](super::calls), as far as they are at hand.
    Calls(&'a Suite, &'a [Option<&'a [u8]>]),
}

/// Which repairs to take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Accept {
    /// Those of both grades.
    All,
    /// Those that do not change what is tested.
    Cosmetic,
    /// Those for these indexes into [`FixReport::causes`].
    Causes(Vec<usize>),
}

/// The repairs of a test, and what is left to a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct FixReport {
    /// Those of the accepted repairs: of the test, in order and apart from each other.
    pub edits: Vec<Edit>,
    /// Whether the edited test has been seen to pass. Never so for a log that shows only parts of the output.
    pub passes: bool,
    /// Accepted or not. Those that change what is tested come first.
    pub repairs: Vec<Repair>,
    /// The titles of the groups that `explain` gives, for the first call that fails.
    pub causes: Vec<String>,
    /// What no repair mends.
    pub left: Vec<Unrepaired>,
    /// The RUN lines that read a repaired directive, and whose outputs are not at hand.
    pub unchecked_calls: Vec<Span>,
    /// For a test whose checks a script wrote, the command that writes them afresh.
    pub regenerate: Option<String>,
}

/// Edits that only make sense together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Repair {
    /// Whether it changes what is tested.
    pub grade: Grade,
    /// What earns it that grade, in words for the user; backticks mark code.
    pub title: String,
    /// Of the test: what it replaces.
    pub spans: Vec<Span>,
    /// Indexes into [`FixReport::causes`].
    pub causes: Vec<usize>,
    /// Whether it is among [`FixReport::edits`].
    pub accepted: bool,
}

/// A failure that is left to a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Unrepaired {
    /// Why.
    pub reason: LeftReason,
    /// The same in words for the user; backticks mark code.
    pub message: String,
    /// Of the test: the first directive that it is about or, where it is about none, the RUN line.
    pub span: Option<Span>,
}

/// Repairs a failing test with the fewest edits, in its own style, and grades each. `file` is the test's path.
///
/// ```
/// use phiscope::api::{Accept, Evidence, Grade, fix};
///
/// let test = b"; CHECK: [[X:%.*]] = load i8\n; CHECK-NEXT: ret i8 0\n";
/// let report = fix(test, "t.ll", Evidence::Output(b"%v = load i8, ptr @g\nret i8 %v\n", &[]), &Accept::All)?;
/// assert_eq!((report.edits[0].text.trim_end(), report.passes), ("[[X]]", true));
/// assert_eq!(report.repairs[0].grade, Grade::Substantive);
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn fix(test: &[u8], file: &str, evidence: Evidence, accept: &Accept) -> Result<FixReport, Error> {
    let test = admit_role("test", file, test)?;
    match evidence {
        Evidence::Output(output, flags) => {
            let options = Options::parse(flags).map_err(|error| Error::new(error.message))?;
            if let Some(fault) = filecheck::malformed(test.source.given().as_bytes(), &options).first() {
                return Err(Error::new(format!("FileCheck cannot use the test: {}", fault.message)));
            }
            let output = admit_role("output", "", output)?;
            report(&test, &Reader::with_others(&test, options, Seen::Whole(&output), None), 0, accept)
        }
        Evidence::Log(log) => {
            let failure = own_failure(&test, log)?;
            let readers = Reader::of_logged(&test, &failure).map_err(|error| Error::new(error.message))?;
            report(&test, &readers, 0, accept)
        }
        Evidence::Calls(suite, outputs) => {
            let test = test.in_suite(suite.read.clone());
            let outputs = outputs.iter().map(|output| output.map(|it| admit_role("output", "", it)).transpose());
            let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
            let seen =
                |id: lit::CallId| outputs.get(id.index()).and_then(Option::as_ref).map_or(Seen::Unknown, Seen::Whole);
            let (ids, readers): (Vec<_>, Vec<_>) = Reader::all_of(&test, seen).into_iter().unzip();
            if let Some(stray) = (0..outputs.len()).find(|&at| outputs[at].is_some() && !ids.iter().any(|id| *id == at))
            {
                return Err(Error::new(format!(
                    "the test has no call {} that must pass its own directives",
                    stray + 1
                )));
            }
            let fails = |reader: &Reader| {
                let Seen::Whole(output) = reader.output else { return false };
                let [test, output] = [&test, output].map(|file| file.source.given().as_bytes());
                filecheck::check(test, output, &reader.options).verdict != Verdict::Pass
            };
            report(&test, &readers, readers.iter().position(fails).unwrap_or(0), accept)
        }
    }
}

fn own_failure(test: &TestFile, log: &str) -> Result<Failure, Error> {
    let failures = lit::read_log(admit(log)?.given());
    let joined = lit::join_tests(&failures, &[GivenTest::new(&test.name, &test.source)]);
    let own = failures.into_iter().zip(joined).rev().filter_map(|(failure, joined)| Some((failure, joined?.1)));
    own.max_by_key(|(_, tie)| *tie).map(|it| it.0).ok_or_else(|| Error::new("the log records no failure of this test"))
}

fn report(test: &TestFile, readers: &[Reader], in_view: usize, accept: &Accept) -> Result<FixReport, Error> {
    if readers.iter().all(|reader| matches!(reader.output, Seen::Unknown)) {
        return Err(Error::new("no call has an output"));
    }
    let repairs = engine::fix(test, readers, in_view);
    let groups = &repairs.explanation.groups;
    let by_cause: Vec<Vec<usize>> = groups.iter().map(|group| repairs.of_mismatches(&group.mismatches)).collect();
    let choice = match accept {
        Accept::All => Choice::All,
        Accept::Cosmetic => Choice::Cosmetic,
        Accept::Causes(causes) => {
            let own = causes.iter().map(|&cause| by_cause.get(cause).cloned()).collect::<Option<Vec<_>>>();
            Choice::Only(
                own.ok_or_else(|| Error::new(format!("there is no such cause among the {}", groups.len())))?.concat(),
            )
        }
    };
    let accepted = repairs.accept(test, readers, &choice);
    let accepted: Accepted = accepted.ok_or_else(|| Error::new("these repairs cannot be taken without the others"))?;
    let located = |span: text::Span| Span::on_line(test.source.line_at(span.start).number, span);
    let repair = |(at, repair): (usize, &engine::Repair)| Repair {
        grade: repair.grade,
        title: repair.title.clone(),
        spans: repair.edits.iter().map(|edit| located(edit.span)).collect(),
        causes: (0..by_cause.len()).filter(|&cause| by_cause[cause].binary_search(&at).is_ok()).collect(),
        accepted: accepted.repairs.binary_search(&at).is_ok(),
    };
    let unrepaired = |left: &engine::Left| Unrepaired {
        reason: left.reason,
        message: left.reason.to_string(),
        span: left.directive.or(readers[left.call].run_line).map(located),
    };
    let mut unchecked_calls: Vec<Span> =
        repairs.unchecked_calls.iter().filter_map(|&call| readers[call].run_line).map(located).collect();
    unchecked_calls.dedup();
    Ok(FixReport {
        repairs: repairs.repairs.iter().enumerate().map(repair).collect(),
        edits: accepted.edits.into_iter().map(|edit| Edit { span: located(edit.span), text: edit.text }).collect(),
        passes: accepted.passes,
        causes: groups.iter().map(|group| group.title.clone()).collect(),
        left: repairs.left.iter().map(unrepaired).collect(),
        unchecked_calls,
        regenerate: repairs.regenerate,
    })
}
