//! The causes across the failed tests of a recording or of a log.

use super::{Command, Folding, List, Row, RowKind, Rows};
use crate::analysis::Log;
use crate::filecheck::quoted;
use crate::lit::FailureKind;
use crate::repair::fix::Grade;
use crate::text::{counted, path_end};
use crate::triage::{Cause, Run};
use crate::viewer::action::{Action, Export, Item};
use crate::viewer::panes::Tone;
use crate::viewer::work::collection::OpenCollection;

/// How many tests the largest cause shows at first.
const FIRST_TESTS: usize = 3;

/// `button` is asked for each cause, and `test` for each test in view.
fn table(
    causes: &[Cause],
    rows: &mut Rows,
    button: &dyn Fn(usize) -> Option<(String, Command)>,
    test: &dyn Fn(usize) -> Row,
) {
    let part = |cause: &Cause| match (cause.kind, cause.key.is_broad()) {
        (FailureKind::Mismatch, false) => "Causes",
        (FailureKind::Mismatch, true) => "Broad changes",
        _ => "Other failures",
    };
    let mut first = 0;
    for own in causes.chunk_by(|one, next| part(one) == part(next)) {
        rows.section(part(&own[0]), own.len(), &mut |rows, at| {
            let (number, Cause { title, tests, only_cause_in, .. }) = (first + at, &own[at]);
            let alone = if *only_cause_in > 0 && tests.len() > 1 {
                format!(", the only cause in {only_cause_in}")
            } else {
                String::new()
            };
            let row = Row { button: button(number), ..Row::new(title.as_str(), counted(tests.len(), "test") + &alone) };
            let shown = if number == 0 { FIRST_TESTS } else { 0 };
            rows.group(&format!("cause {number}"), row, (tests.len(), shown), &mut |rows, at| {
                rows.push(test(tests[at]))
            });
        });
        first += own.len();
    }
}

/// Without its suite's name.
fn test_name(name: &str) -> String {
    let path = name.rsplit(" :: ").next().unwrap_or(name);
    quoted(path_end(path, 3).as_bytes())
}

pub fn of_log(log: &Log, chosen: usize, mut rows: Rows) -> List {
    let test = |at: usize| Row {
        is_chosen: at == chosen,
        command: Action::ChooseFailure(at).into(),
        ..Row::new(test_name(&log.failures[at].name), "")
    };
    table(log.causes(), &mut rows, &|_| None, &test);
    let note = format!(
        "{} in the log. It shows only the first error of each; `phiscope run` records all.",
        counted(log.failures.len(), "failure")
    );
    List {
        title: "Causes".into(),
        count: Some(log.causes().len()),
        notes: vec![(Tone::Plain, note)],
        rows: rows.all,
        ..List::default()
    }
}

/// While the rest are diagnosed. Nothing in it can be chosen, since the causes have yet to get their numbers.
pub fn of_first_failures(run: &Run, causes: &[Cause], count: usize) -> List {
    let folding = Folding::default();
    let mut rows = Rows::new(&folding);
    table(causes, &mut rows, &|_| None, &|at| Row::new(test_name(&run.tests[at].name), ""));
    let rows = rows.all.into_iter().map(|row| Row { command: Command::Nothing, ..row }).collect();
    let note = format!("The first {count} of {} failed tests so far…", run.failed());
    List { title: "Causes".into(), notes: vec![(Tone::Warning, note)], rows, ..List::default() }
}

pub fn of_run(run: &Run, OpenCollection { stored, choice, .. }: &OpenCollection, mut rows: Rows) -> List {
    let can_accept = |&at: &usize| run.causes()[at].kind == FailureKind::Mismatch;
    let accepting = |causes: Vec<usize>, accept: &str, take_back: &str| {
        let is_accepted = causes.iter().all(|cause| choice.accepted.contains(cause));
        (if is_accepted { take_back } else { accept }.to_owned(), Action::Accept(causes, !is_accepted).into())
    };
    let test = |at: usize| {
        let is_edited = stored.edited.iter().any(|file| file.name == run.tests[at].name);
        let (kind, detail) = standing(run, at, &choice.accepted, is_edited);
        Row {
            kind,
            is_chosen: at == choice.item,
            command: Action::ChooseItem(Item::Test(at)).into(),
            ..Row::new(test_name(&run.tests[at].name), detail)
        }
    };
    table(run.causes(), &mut rows, &|at| can_accept(&at).then(|| accepting(vec![at], "Accept", "Take back")), &test);
    let failed = run.failed();
    let mut notes = vec![(Tone::Plain, format!("{failed} of {} failed.", counted(run.tests.len(), "test")))];
    notes.extend(run.problems.iter().map(|problem| (Tone::Warning, format!("Not all is here: {problem}."))));
    let all: Vec<usize> = (0..run.causes().len()).filter(can_accept).collect();
    let mut buttons: Vec<_> =
        (!all.is_empty()).then(|| accepting(all, "Accept all", "Take all back")).into_iter().collect();
    if !choice.accepted.is_empty() || !stored.edited.is_empty() {
        let (causes, edited) = (choice.accepted.len(), stored.edited.len());
        let repairs = format!("The patch repairs {}. The tests here stay as they ran.", counted(causes, "cause"));
        notes.extend((causes > 0).then_some((Tone::Plain, repairs)));
        notes.extend(
            (edited > 0).then(|| (Tone::Plain, format!("The patch has your edits of {}.", counted(edited, "test")))),
        );
        buttons.push(("Download the patch".into(), Action::Export(Export::Patch).into()));
    }
    List { title: "Causes".into(), count: Some(run.causes().len()), notes, buttons, rows: rows.all, ..List::default() }
}

/// What the patch will have of a test.
fn standing(run: &Run, test: usize, accepted: &[usize], is_edited: bool) -> (RowKind, String) {
    if is_edited {
        let is_its_cause = |&cause: &usize| run.causes().get(cause).is_some_and(|it| it.tests.contains(&test));
        let unrepaired = "edited, so the patch has your text and not the repair; accept that in Problems";
        let is_accepted = accepted.iter().any(is_its_cause);
        return if is_accepted { (RowKind::Grave, unrepaired.into()) } else { (RowKind::Plain, "edited".into()) };
    }
    let Some(repair) = run.repair(test, accepted) else { return Default::default() };
    let is_cosmetic = repair.grade == Some(Grade::Cosmetic);
    let grade = repair.grade.map(|_| if is_cosmetic { "cosmetic repair" } else { "repair changes what is tested" });
    let words: Vec<&str> = grade.into_iter().chain(repair.left.first().map(String::as_str)).collect();
    (if is_cosmetic && repair.left.is_empty() { RowKind::Plain } else { RowKind::Grave }, words.join("; "))
}
