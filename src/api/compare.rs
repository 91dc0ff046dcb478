//! The `compare` request, for two versions, for many files, and for a diff.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::error::admit;
use super::{Error, HiddenKind, LineChange, Subject};
use crate::review::{Review, ReviewedFile, extent};
use crate::text::{self, Line, MAX_BYTES, diff};

/// What differs in meaning between two versions of some files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CompareReport {
    /// Each line that differs in more than its names. Those of one function stand together.
    pub changes: Vec<ChangedLine>,
    /// By subject. Within one, edges that lead elsewhere come first, and then the largest.
    pub causes: Vec<ChangeCause>,
    /// Where a test checks less than it did.
    pub weakenings: Vec<Weakening>,
    /// The lines that are not the same, and are no change.
    pub hidden: Vec<HiddenLine>,
    /// In the order in which they were given.
    pub files: Vec<ComparedFile>,
    /// Sentences on how much has changed, what is hidden, and what is not known.
    pub summary: Vec<String>,
    /// The summary, the weakenings and the causes, to paste into a review.
    pub markdown: String,
}

/// A line of one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LinePair {
    /// An index into the report's files.
    pub file: usize,
    /// Its number in the old version. `None` for a line that was added.
    pub old: Option<u32>,
    /// Its number in the new version. `None` for a line that was removed.
    pub new: Option<u32>,
    /// Without the blanks around it.
    pub old_text: Option<String>,
    /// Without the blanks around it.
    pub new_text: Option<String>,
}

/// A line that differs in meaning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChangedLine {
    /// `None` outside a definition, and where a diff does not show which function it is in.
    pub function: Option<String>,
    /// Where it is.
    #[serde(flatten)]
    pub lines: LinePair,
    /// What became of it.
    pub kind: LineChange,
    /// What it is part of.
    pub subject: Subject,
    /// An index into the report's causes.
    pub cause: usize,
}

/// What several changed lines have in common.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChangeCause {
    /// In words for the user; backticks mark code.
    pub title: String,
    /// What its lines are part of.
    pub subject: Subject,
    /// Such as "12 lines in 3 functions".
    pub extent: String,
}

/// One way in which a test checks less than it did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Weakening {
    /// The function whose checks it concerns.
    pub function: Option<String>,
    /// One line, of the version that shows it.
    #[serde(flatten)]
    pub lines: LinePair,
    /// In words for the user; backticks mark code.
    pub message: String,
}

/// A line that is not the same, and is no change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HiddenLine {
    /// Where it is.
    #[serde(flatten)]
    pub lines: LinePair,
    /// Why it is no change.
    pub kind: HiddenKind,
}

/// One file of a comparison.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ComparedFile {
    /// Its path. It may be empty.
    pub name: String,
    /// Whether only a diff's lines of it are known.
    pub has_gaps: bool,
    /// Why it, or some of it, is not compared.
    pub problem: Option<String>,
}

/// Finds what differs in meaning between two versions of some code, or of a test.
///
/// ```
/// let old = "define i8 @f(i8 %a) {\n  %x = add i8 %a, 1\n  ret i8 %x\n}";
/// let report = phiscope::api::compare(old, &old.replace("%x", "%y").replace("add", "add nuw"))?;
/// assert_eq!((report.changes.len(), report.changes[0].lines.new), (1, Some(2)));
/// assert_eq!(report.causes[0].title, "`nuw` was added to `add`");
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn compare(old: &str, new: &str) -> Result<CompareReport, Error> {
    admit(old).and(admit(new))?;
    let file = ReviewedFile::new("", [old.into(), new.into()], false);
    file.problem.clone().map_or_else(|| Ok(CompareReport::new(&Review { files: vec![file] })), |it| Err(Error::new(it)))
}

/// As [`compare`], for many files, each given as its path, its old text and its new. One that is no test is only named.
pub fn compare_files(files: &[(&str, &str, &str)]) -> CompareReport {
    let file = |&(name, old, new): &(&str, &str, &str)| match text::refusal(old).or_else(|| text::refusal(new)) {
        Some(problem) => ReviewedFile { problem: Some(problem), ..ReviewedFile::new(name, Default::default(), true) },
        None => ReviewedFile::new(name, [old.into(), new.into()], true),
    };
    CompareReport::new(&Review { files: files.iter().map(file).collect() })
}

/// As [`compare_files`], for a unified diff. `versions` are paths and texts. Where one is the old or the new version of a
/// file in the diff, the other is rebuilt, and the whole of both is compared.
pub fn compare_diff(diff: &str, versions: &[(&str, &str)]) -> Result<CompareReport, Error> {
    if diff.len() > MAX_BYTES || versions.iter().any(|version| version.1.len() > MAX_BYTES) {
        return Err(Error::new(format!("a text is larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    diff_paths(diff)
        .ok_or_else(|| Error::new("this is no unified diff; give two versions, or what `git diff` prints"))?;
    Ok(CompareReport::new(&Review::of_diff(diff, versions)))
}

/// The paths that a unified diff names. `None` for a text that is no diff.
pub fn diff_paths(text: &str) -> Option<Vec<String>> {
    let is_read = text.len() <= MAX_BYTES && diff::is_diff(text);
    is_read.then(|| diff::read(&text::Source::new(text)).iter().map(|file| file.name().to_owned()).collect())
}

/// A diff that `git apply` takes. It is empty if the texts are the same.
pub fn write_diff(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    diff::unified(path, old, new)
}

impl CompareReport {
    fn new(review: &Review) -> CompareReport {
        let groups = review.groups();
        let places: FxHashMap<_, usize> = groups.iter().map(|it| (it.subject, it.cause)).zip(0..).collect();
        let (mut changes, mut weakenings, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        for (at, file) in review.files.iter().enumerate() {
            let pair = |lines: [Option<Line>; 2]| {
                let [old_text, new_text] = [0, 1].map(|own| lines[own].map(|line| file.line(own, line).to_owned()));
                let [old, new] = lines.map(|line| line.map(|line| line.number));
                LinePair { file: at, old, new, old_text, new_text }
            };
            for it in &file.differences.changes {
                let (function, cause) = (it.function.clone(), places[&(it.subject, &it.cause)]);
                changes.push(ChangedLine {
                    function,
                    lines: pair(it.lines),
                    kind: it.kind,
                    subject: it.subject,
                    cause,
                });
            }
            for it in &file.differences.weakenings {
                let lines = pair([0, 1].map(|own| (own == it.side).then_some(it.line)));
                weakenings.push(Weakening { function: it.function.clone(), lines, message: it.message.clone() });
            }
            hidden.extend(file.differences.hidden.iter().map(|it| HiddenLine { lines: pair(it.lines), kind: it.kind }));
        }
        let causes = groups.iter().map(|it| ChangeCause {
            title: it.cause.to_string(),
            subject: it.subject,
            extent: extent(&it.changes),
        });
        let files = review.files.iter().map(|it| ComparedFile {
            name: it.name.clone(),
            has_gaps: it.has_gaps,
            problem: it.problem.clone(),
        });
        let (summary, markdown) = (review.summary(), review.markdown());
        CompareReport {
            changes,
            causes: causes.collect(),
            weakenings,
            hidden,
            files: files.collect(),
            summary,
            markdown,
        }
    }
}
