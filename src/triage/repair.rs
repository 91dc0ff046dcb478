//! Repairs a recorded test against the inputs of all its calls.

use super::DAMAGED;
use super::symptom::{Key, Symptom};
use crate::filecheck::Options;
use crate::lit::{FailureKind, RecordedCall, RecordedTest};
use crate::repair::fix::{Choice, Grade, Reader, Repairs, Seen, fix};
use crate::test_file::TestFile;
use crate::text::{Edit, SharedSort, Span, apply_edits};

const NO_MISMATCH: &str = "its failure is no mismatch";
const NO_CALL: &str = "no call of FileCheck that fails was recorded";
const STOPPED: &str = "a later RUN line fails too, and any calls after it are unchecked";
const UNCHECKED: &str = "a call that was not recorded reads the repaired checks too, and is unchecked";
const OTHER_FILE: &str = "the directives that fail are in another file";
const ENTANGLED: &str = "these repairs cannot be taken without the others";
const NOT_CHOSEN: &str = "it needs repairs that were not chosen";

/// Which repairs to take.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    All,
    Cosmetic,
    Causes(&'a [&'a Key]),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestRepair {
    /// Of the recorded text, in order and apart.
    pub edits: Vec<Edit>,
    /// The gravest among the repairs that were taken.
    pub grade: Option<Grade>,
    /// Why the edited test may still fail, in words for the user. Empty if each of its calls has been seen to pass.
    pub left: Vec<String>,
}

/// `text` is the recorded test's own.
pub fn repair(test: &RecordedTest, text: &str, wanted: Wanted) -> TestRepair {
    let left = |why: &str| TestRepair { left: vec![why.into()], ..TestRepair::default() };
    if test.failure().is_none_or(|failure| failure.kind != FailureKind::Mismatch) {
        return left(NO_MISMATCH);
    }
    let Some(files) = check_files(test, text) else { return left(DAMAGED) };
    let mut repair = TestRepair::default();
    for file in &files {
        repair.add(file, text, wanted);
    }
    repair.edits.sort_stably_by(|edit| edit.span);
    if apply_edits(text.as_bytes(), &repair.edits).is_none() {
        return left(ENTANGLED);
    }
    if repair.edits.is_empty() && repair.left.is_empty() {
        return left(NO_CALL);
    }
    repair.left.extend(test.stopped.then(|| STOPPED.into()));
    TestRepair { left: crate::lit::without_repeats(repair.left), ..repair }
}

/// A text with directives, and the calls that must pass it, each with its input.
struct CheckFile<'a> {
    file: TestFile<'a>,
    calls: Vec<(&'a RecordedCall<'a>, TestFile<'a>)>,
}

fn check_files<'a>(test: &'a RecordedTest, text: &str) -> Option<Vec<CheckFile<'a>>> {
    let mut files: Vec<CheckFile> = Vec::new();
    for call in test.calls.iter().filter(|call| !call.negated) {
        let checks = call.check_file.as_ref().map_or(Some(text.into()), |it| String::from_utf8(it.unpack()?).ok())?;
        let at = files.iter().position(|known| known.file.source.given() == checks).unwrap_or(files.len());
        if at == files.len() {
            files.push(CheckFile { file: TestFile::new(test.path.clone(), checks), calls: Vec::new() });
        }
        files[at].calls.push((call, TestFile::new("", String::from_utf8(call.input.unpack()?).ok()?)));
    }
    Some(files)
}

impl TestRepair {
    fn add(&mut self, CheckFile { file, calls }: &CheckFile, test: &str, wanted: Wanted) {
        let readers = readers(file, calls);
        let repairs = fix(file, &readers, 0);
        let choice = match wanted {
            Wanted::All => Choice::All,
            Wanted::Cosmetic => Choice::Cosmetic,
            Wanted::Causes(keys) => Choice::Only(of_causes(file, &readers, &repairs, keys)),
        };
        let Some(accepted) = repairs.accept(file, &readers, &choice) else { return self.left.push(ENTANGLED.into()) };
        let Some(edits) = moved_into(test, file.source.given(), accepted.edits) else {
            return self.left.push(OTHER_FILE.into());
        };
        self.left.extend((!edits.is_empty() && !repairs.unchecked_calls.is_empty()).then(|| UNCHECKED.into()));
        self.edits.extend(edits);
        self.grade = self.grade.max(accepted.grade);
        if !accepted.passes {
            self.left.extend(repairs.left.iter().map(|left| left.reason.to_string()));
            let is_all_taken = accepted.repairs.len() == repairs.repairs.len();
            self.left.extend((!is_all_taken).then(|| NOT_CHOSEN.into()));
            self.left.extend((is_all_taken && repairs.left.is_empty()).then(|| "a call still fails".into()));
        }
    }
}

/// The recorded calls, and then those of the RUN lines that were not run, as under a `%if`.
fn readers<'a>(file: &TestFile, calls: &'a [(&RecordedCall, TestFile<'a>)]) -> Vec<Reader<'a>> {
    let mut unrun: Vec<Reader> = Reader::all_of(file, |_| Seen::Unknown).into_iter().map(|(_, it)| it).collect();
    let mut readers = Vec::new();
    for (call, input) in calls {
        let Ok(options) = Options::parse(&call.flags) else { continue };
        let is_own = |reader: &Reader| {
            let line = reader.run_line.map(|span| file.source.line_at(span.start).number);
            line == call.line && reader.options.prefixes() == options.prefixes()
        };
        let run_line = unrun.iter().position(is_own).and_then(|at| unrun.remove(at).run_line);
        readers.push(Reader { options, output: Seen::Whole(input), run_line });
    }
    readers.append(&mut unrun);
    readers
}

/// The indexes of the repairs that mend a mismatch with one of these causes, in any call.
fn of_causes(file: &TestFile, readers: &[Reader], repairs: &Repairs, keys: &[&Key]) -> Vec<usize> {
    let mut chosen = Vec::new();
    for (call, reader) in readers.iter().enumerate() {
        let Seen::Whole(input) = reader.output else { continue };
        if !repairs.repairs.iter().any(|repair| repair.calls.contains(&call)) {
            continue;
        }
        // Repairs are tied to the mismatches of one call at a time.
        let tied = (call > 0).then(|| fix(file, readers, call));
        let tied = tied.as_ref().unwrap_or(repairs);
        let mismatches = &tied.explanation.mismatches;
        let has_cause = |&at: &usize| {
            let [checks, input] = [file, input].map(|file| file.source.given().as_bytes());
            Symptom::of(&mismatches[at], checks, input).iter().any(|symptom| keys.contains(&&symptom.key))
        };
        let own = tied.of_mismatches(&(0..mismatches.len()).filter(has_cause).collect::<Vec<_>>());
        chosen.extend(
            own.into_iter().filter_map(|at| repairs.repairs.iter().position(|it| it.edits == tied.repairs[at].edits)),
        );
    }
    chosen
}

/// Edits of `checks` as edits of `test`, which is that text or holds it once. `split-file` may have put empty lines
/// before a part.
fn moved_into(test: &str, checks: &str, edits: Vec<Edit>) -> Option<Vec<Edit>> {
    if edits.is_empty() || checks == test {
        return Some(edits);
    }
    let part = checks.trim_start_matches(['\r', '\n']);
    let start = test.find(part).filter(|&start| test.rfind(part) == Some(start))?;
    let moved = |offset: u32| Some((offset as usize).checked_sub(checks.len() - part.len())? + start);
    edits
        .into_iter()
        .map(|edit| Some(Edit::new(Span::new(moved(edit.span.start)?, moved(edit.span.end)?), edit.text)))
        .collect()
}
