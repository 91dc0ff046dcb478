//! A function's timeline, the history of what is selected, and the passes that broke a test's directives.

use super::{Command, List, Row, RowKind, Rows};
use crate::compare::ChangeKind;
use crate::review::{PassEffect, Step, Timeline};
use crate::storage::ListChoice;
use crate::test_file::TestFile;
use crate::text::{Line, Span, counted};
use crate::viewer::action::{Action, Item};
use crate::viewer::panes::{DiffLine, Side, State, Tone, colouring};
use crate::viewer::work::collection::Passes;

fn choose(item: Item) -> Command {
    Action::ChooseItem(item).into()
}

fn quote(file: &TestFile, Line { number, span }: Line) -> DiffLine {
    let text = file.source.text();
    DiffLine {
        side: Side::Kept,
        number,
        runs: colouring::plain_runs(text, Span::of(file.source.slice(span).trim_ascii(), text), &[]),
    }
}

pub fn list(passes: &Passes, choice: &ListChoice, state: &State, mut rows: Rows) -> List {
    let timeline = passes.timeline(choice.function);
    let steps = &timeline.steps;
    let blame = passes.blame(choice.function);
    if let Some((test, blamed)) = passes.test.as_ref().zip(blame.as_ref().as_ref()) {
        rows.section("Failing directives", blamed.len(), &mut |rows, at| {
            let (text, command) = match blamed[at].step {
                Some(step) => (format!("Stopped matching after {}", code(&steps[step].pass)), choose(Item::Step(step))),
                None => ("Not known to have matched".into(), Command::Nothing),
            };
            rows.push(Row {
                kind: RowKind::Grave,
                lines: vec![quote(test, blamed[at].line)],
                command,
                ..Row::new(text, "")
            });
        });
    }
    history(state, &mut rows);
    let runs: Vec<Vec<usize>> = {
        let all: Vec<usize> = (0..steps.len()).collect();
        all.chunk_by(|&one, &next| !steps[one].effect.is_change() && !steps[next].effect.is_change())
            .map(Vec::from)
            .collect()
    };
    rows.push(Row { kind: RowKind::Heading, ..Row::new("Passes", "") });
    let reach = runs.iter().position(|run| run.contains(&choice.item)).unwrap_or_default();
    rows.page("passes", runs.len(), reach.next_multiple_of(200) + 200, &mut |rows, at| match runs[at][..] {
        [only] if steps[only].effect.is_change() => rows.push(pass(&timeline, only, choice)),
        ref idle => {
            let row = Row {
                kind: RowKind::Faint,
                ..Row::new(
                    format!(
                        "{} changed nothing",
                        if idle.len() == 1 { "1 pass".into() } else { format!("{} passes", idle.len()) }
                    ),
                    "",
                )
            };
            let shown = if idle.contains(&choice.item) { idle.len() } else { 0 };
            rows.group(&format!("idle {} {at}", choice.function), row, (idle.len(), shown), &mut |rows, at| {
                rows.push(pass(&timeline, idle[at], choice))
            });
        }
    });
    let is_change = |at: &usize| steps[*at].effect.is_change();
    let (previous, next) =
        ((0..choice.item.min(steps.len())).rfind(is_change), (choice.item + 1..steps.len()).find(is_change));
    let step =
        |name: &str, at: Option<usize>| (name.to_owned(), at.map_or(Command::Nothing, |at| choose(Item::Step(at))));
    let functions =
        passes.dump.functions.iter().enumerate().map(|(at, it)| (format!("@{}", it.0), choose(Item::Function(at))));
    let count = steps.iter().filter(|step| step.effect.is_change() && step.effect != PassEffect::First).count();
    let mut notes = vec![(
        Tone::Plain,
        format!("{count} of {} passes changed {}.", steps.len(), crate::review::symbol(&timeline.function)),
    )];
    notes.extend(steps.get(choice.item).and_then(caveat).map(|it| (Tone::Warning, it.to_owned())));
    match &*blame {
        Some(blamed) if blamed.is_empty() => {
            notes.push((Tone::Plain, "The test's directives match its last state.".into()))
        }
        None if passes.test.is_some() => {
            notes.push((Tone::Plain, "The test has no directives that can be tried on its last state.".into()))
        }
        _ => {}
    }
    List {
        title: "Passes".into(),
        count: Some(count),
        notes,
        picker: (passes.dump.functions.len() > 1).then(|| (functions.collect(), choice.function)),
        buttons: vec![step("Previous pass", previous), step("Next pass", next)],
        rows: rows.all,
        stays: false,
    }
}

fn code(text: &str) -> String {
    crate::filecheck::quoted(text.as_bytes())
}

fn caveat(step: &Step) -> Option<&'static str> {
    let unsure = "The loop passes before this one may have made some of these changes. With `-print-loop-func-scope`, the dump tells.";
    step.is_partial
        .then_some("The dump shows only the loop. The rest of the function is as it was last seen.")
        .or(step.is_unsure.then_some(unsure))
}

fn pass(timeline: &Timeline, at: usize, choice: &ListChoice) -> Row {
    let step = &timeline.steps[at];
    let lines = counted(step.changes, "line") + if step.is_unsure { "?" } else { "" };
    let (kind, detail) = match step.effect {
        PassEffect::First => (RowKind::Plain, "first seen".into()),
        PassEffect::Unchanged => (RowKind::Faint, String::new()),
        PassEffect::Renamed => (RowKind::Faint, "only renamed".into()),
        PassEffect::Code => (RowKind::Plain, lines),
        PassEffect::Graph => (RowKind::Grave, format!("{lines}, the graph")),
        PassEffect::Lowered => (RowKind::Grave, "lowered".into()),
        PassEffect::Deleted => (RowKind::Grave, "deleted".into()),
    };
    let button = match choice.base {
        Some(base) if base == at => Some(("Release".into(), choose(Item::Base(None)))),
        _ => (at == choice.item).then(|| ("Compare others with this".into(), choose(Item::Base(Some(at))))),
    };
    Row {
        kind,
        is_chosen: at == choice.item,
        command: choose(Item::Step(at)),
        button,
        ..Row::new(step.pass.replace('`', "'"), detail)
    }
}

fn history(state: &State, rows: &mut Rows) -> Option<()> {
    let (pane, offset) = state.selection.pinned()?.position(state.analysis);
    let (timeline, step) = state.work.step_in(pane)?;
    let events = timeline.history(step, offset);
    rows.section("History of the selection", events.len(), &mut |rows, at| {
        let (event, step) = (events[at], &timeline.steps[events[at].step]);
        let verb = match event.kind {
            ChangeKind::Added if step.effect == PassEffect::First => "First seen at",
            ChangeKind::Added => "Made by",
            ChangeKind::Changed => "Changed by",
            ChangeKind::Moved => "Moved by",
            ChangeKind::Removed => "Removed by",
        };
        let lines =
            event.offset.map(|offset| quote(&step.file, step.file.source.line_at(offset))).into_iter().collect();
        rows.push(Row {
            lines,
            command: choose(Item::Step(event.step)),
            ..Row::new(format!("{verb} {}", code(&step.pass)), "")
        });
    });
    Some(())
}
