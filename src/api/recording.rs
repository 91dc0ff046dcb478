//! Recordings of lit runs: their tests, the causes across those, and their repair.

use serde::Serialize;

use super::strength::admit_role;
use super::{Accept, Edit, Error, FailureKind, Grade, Span};
use crate::triage::{self, Wanted};
use crate::{lit, text};

/// What `phiscope run` has written.
///
/// ```
/// use phiscope::api::{RecordedTest, Recording, triage};
///
/// let lines = br#"{"phiscope_recording":1}
/// {"name":"Toy :: a.ll","result":"TIMEOUT","path":"test/a.ll"}
/// {"interrupted":false}"#;
/// let recording = Recording::read(lines)?;
/// let report = triage(recording.tests.iter().map(RecordedTest::diagnose).collect());
/// assert_eq!((report.causes[0].title.as_str(), &report.causes[0].tests), ("The test times out", &vec![0]));
/// # Ok::<(), phiscope::api::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recording<'a> {
    /// In the order of their names. Of two with one name, the later is kept.
    pub tests: Vec<RecordedTest<'a>>,
    /// What is lost of a recording that is cut off, damaged or interrupted, in words for the user.
    pub problems: Vec<String>,
}

/// One test of a [`Recording`]. Each can be diagnosed or repaired on a thread of its own.
#[derive(Clone, Debug)]
pub struct RecordedTest<'a>(lit::RecordedTest<'a>);

/// A test, and why it fails if it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DiagnosedTest {
    /// lit's name for it.
    pub name: String,
    /// lit's code, such as `PASS` or `FAIL`.
    pub result: String,
    /// From the folder in which lit was run, if the test lies under that.
    pub path: String,
    /// The first directive that is at odds with an output, or else the RUN line that failed.
    pub line: Option<u32>,
    #[serde(skip)]
    diagnosis: triage::Diagnosis,
}

/// The causes across the tests of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TriageReport {
    /// Every test that was diagnosed.
    pub tests: Vec<DiagnosedTest>,
    /// Edits, then broad changes, and then the failures that are no mismatch, each with the largest first.
    pub causes: Vec<Cause>,
}

/// One reason for which tests fail. A test may have several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Cause {
    /// In words for the user; backticks mark code.
    pub title: String,
    /// Only a mismatch can be repaired.
    pub kind: FailureKind,
    /// Whether it tells only of what kind a change is, as "Numbers changed" does, so that tests may share it by chance.
    pub broad: bool,
    /// Indexes into the report's tests or failures, in order.
    pub tests: Vec<usize>,
    /// How many of them have no other cause.
    pub only_cause_in: usize,
    #[serde(skip)]
    key: triage::Key,
}

/// The repair of a recorded test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RecordedFix {
    /// Of [`RecordedTest::text`], in order and apart from each other.
    pub edits: Vec<Edit>,
    /// The gravest among the repairs that were taken.
    pub grade: Option<Grade>,
    /// Why the edited test may still fail, in words for the user. Empty if each of its calls has been seen to pass.
    pub left: Vec<String>,
}

impl<'a> Recording<'a> {
    /// Reads one recording, or several end to end with a line end between. Nothing is run.
    pub fn read(bytes: &'a [u8]) -> Result<Recording<'a>, Error> {
        let lit::Recording { tests, problems } = lit::Recording::read(bytes).map_err(Error::new)?;
        Ok(Recording { tests: tests.into_iter().map(RecordedTest).collect(), problems })
    }
}

impl RecordedTest<'_> {
    /// lit's name for it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// As [`DiagnosedTest::path`]. It is the recording's own word, so take care before writing there.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// Whether lit's result is a failure of any kind.
    pub fn has_failed(&self) -> bool {
        self.0.has_failed()
    }

    /// The file as it ran. `None` if the test did not fail, or the recording is damaged there.
    pub fn text(&self) -> Option<Vec<u8>> {
        self.0.text.as_ref()?.unpack()
    }

    /// Explains each of its calls that fails.
    pub fn diagnose(&self) -> DiagnosedTest {
        let (test, diagnosis) = (&self.0, triage::Diagnosis::of_recorded(&self.0));
        let (name, result, path) = (test.name.clone(), test.result.clone(), test.path.clone());
        DiagnosedTest { name, result, path, line: diagnosis.line, diagnosis }
    }

    /// Repairs it against the inputs of all its calls. [`Accept::Causes`] has indexes into `causes`.
    pub fn fix(&self, accept: &Accept, causes: &[Cause]) -> Result<RecordedFix, Error> {
        let bytes = self.text().ok_or_else(|| Error::new("the recording does not have its text"))?;
        let test = admit_role("test", self.path(), &bytes)?;
        let keys: Vec<&triage::Key>;
        let wanted = match accept {
            Accept::All => Wanted::All,
            Accept::Cosmetic => Wanted::Cosmetic,
            Accept::Causes(chosen) => {
                let own: Option<_> = chosen.iter().map(|&at| Some(&causes.get(at)?.key)).collect();
                keys = own.ok_or_else(|| Error::new(format!("there is no such cause among the {}", causes.len())))?;
                Wanted::Causes(&keys)
            }
        };
        let triage::TestRepair { edits, grade, left } = triage::repair(&self.0, test.source.given(), wanted);
        let located = |text::Edit { span, text }| Edit {
            span: Span::on_line(test.source.line_at(span.start).number, span),
            text,
        };
        Ok(RecordedFix { edits: edits.into_iter().map(located).collect(), grade, left })
    }
}

/// Gathers tests by their causes.
pub fn triage(tests: Vec<DiagnosedTest>) -> TriageReport {
    TriageReport { causes: causes(tests.iter().map(|test| &test.diagnosis)), tests }
}

pub(super) fn causes<'a>(diagnoses: impl IntoIterator<Item = &'a triage::Diagnosis>) -> Vec<Cause> {
    let cause = |triage::Cause { title, kind, tests, only_cause_in, key }| Cause {
        title,
        kind,
        broad: key.is_broad(),
        tests,
        only_cause_in,
        key,
    };
    triage::causes(diagnoses).into_iter().map(cause).collect()
}
