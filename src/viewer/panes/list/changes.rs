//! A review's first screen, and the changes between the two texts in view.

use super::{Command, Folding, List, Row, RowKind, Rows};
use crate::analysis::{Analysis, Pane};
use crate::compare::{Cause, Change, Differences, HiddenKind};
use crate::review::{self, Review, extent};
use crate::text::{Line, Span, counted, path_end};
use crate::viewer::action::{Action, Export, Item, Step, Target};
use crate::viewer::panes::{DiffLine, Side, Tone, colouring};

/// With more changes than this, their groups start folded.
const FEW_CHANGES: usize = 12;

fn lines(texts: [&str; 2], lines: [Option<Line>; 2], marks: &[Vec<Span>; 2]) -> Vec<DiffLine> {
    let line = |own: usize| {
        let Line { number, span } = lines[own]?;
        let runs =
            colouring::plain_runs(texts[own], Span::of(texts[own][span.range()].trim_ascii(), texts[own]), &marks[own]);
        Some(DiffLine { side: [Side::Removed, Side::Added][own], number, runs })
    };
    (0..2).filter_map(line).collect()
}

fn go_to(file: Option<usize>, lines: [Option<Line>; 2]) -> Command {
    let target = Target::Lines(lines.map(|line| line.map(|line| line.number)));
    Command::Send(file.map(|at| Action::ChooseItem(Item::File(at))).into_iter().chain([Action::GoTo(target)]).collect())
}

pub fn of_versions(analysis: &Analysis, rows: Rows) -> List {
    let mut list = of_review(analysis.review(), false, rows);
    list.buttons.push(("Swap".into(), Action::ChooseItem(Item::Swapped).into()));
    list
}

pub fn of_diff(review: &Review, chosen: usize, rows: Rows) -> List {
    let folding = rows.folding;
    let (mut list, mut files) = (of_review(review, true, rows), Rows::new(folding));
    files.section("Files", review.files.len(), &mut |rows, at| {
        let file = &review.files[at];
        let detail = file
            .problem
            .as_ref()
            .map_or_else(|| counted(file.differences.changes.len(), "change"), |it| format!("not compared: {it}"));
        let kind = if file.differences.changes.is_empty() { RowKind::Faint } else { RowKind::Plain };
        let command = Action::ChooseItem(Item::File(at)).into();
        rows.push(Row { kind, is_chosen: at == chosen, command, ..Row::new(name(&file.name), detail) });
    });
    list.rows.append(&mut files.all);
    List { stays: true, ..list }
}

/// A file's name, as code.
fn name(path: &str) -> String {
    let last = path_end(path, 2);
    crate::filecheck::quoted(if last.is_empty() { "the diff" } else { last }.as_bytes())
}

fn of_review(review: &Review, has_files: bool, mut rows: Rows) -> List {
    let place = |file: usize, function: &Option<String>| {
        let file = (review.files.len() > 1).then(|| name(&review.files[file].name));
        function.iter().map(|it| review::symbol(it)).chain(file).collect::<Vec<_>>().join(" in ")
    };
    let texts = |file: usize| review.files[file].texts.each_ref().map(String::as_str);
    let weakenings = review
        .files
        .iter()
        .enumerate()
        .flat_map(|(at, file)| file.differences.weakenings.iter().map(move |it| (at, it)));
    let weakenings: Vec<_> = weakenings.collect();
    rows.section("Weaker", weakenings.len(), &mut |rows, at| {
        let (file, it) = weakenings[at];
        let both = [0, 1].map(|own| (own == it.side).then_some(it.line));
        rows.push(Row {
            kind: RowKind::Grave,
            command: go_to(has_files.then_some(file), both),
            ..Row::new(&*it.message, place(file, &it.function))
        });
    });
    let groups = review.groups();
    let count = groups.iter().map(|group| group.changes.len()).sum();
    for groups in groups.chunk_by(|one, next| one.subject == next.subject) {
        rows.section(groups[0].subject.title(), groups.len(), &mut |rows, at| {
            let group = &groups[at];
            let kind = if *group.cause == Cause::Retargeted { RowKind::Grave } else { RowKind::Plain };
            let row = Row { kind, ..Row::new(group.cause.to_string(), extent(&group.changes)) };
            let shown = if count <= FEW_CHANGES { count } else { 0 };
            rows.group(
                &format!("{:?} {}", group.subject, row.text),
                row,
                (group.changes.len(), shown),
                &mut |rows, at| {
                    let (file, change) = group.changes[at];
                    let is_elsewhere = at.checked_sub(1).is_none_or(|before| {
                        (group.changes[before].0, &group.changes[before].1.function) != (file, &change.function)
                    });
                    let text = if is_elsewhere && (group.changes.len() > 1 || review.files.len() > 1) {
                        place(file, &change.function)
                    } else {
                        String::new()
                    };
                    let command = go_to(has_files.then_some(file), change.lines);
                    rows.push(Row {
                        kind: RowKind::Faint,
                        lines: lines(texts(file), change.lines, &change.marks),
                        command,
                        ..Row::new(text, "")
                    });
                },
            );
        });
    }
    let notes = review.summary().into_iter().map(|sentence| (Tone::Plain, sentence)).collect();
    let buttons = vec![("Copy as Markdown".into(), Action::Export(Export::Summary).into())];
    List { title: "Review".into(), count: Some(count), notes, buttons, rows: rows.all, ..List::default() }
}

/// By function. `here` is the selected line.
pub fn changes_in_view(analysis: &Analysis, here: Option<(Pane, u32)>, folding: &Folding) -> List {
    let file = &analysis.review().files[0];
    let (mut rows, Differences { changes, hidden, .. }) = (Rows::new(folding), &file.differences);
    let texts = file.texts.each_ref().map(String::as_str);
    let is_here = |lines: &[Option<Line>; 2]| {
        here.is_some_and(|(pane, number)| lines[pane as usize].is_some_and(|it| it.number == number))
    };
    let functions: Vec<&[Change]> =
        changes.chunk_by(|one, next| (one.subject, &one.function) == (next.subject, &next.function)).collect();
    rows.page("functions in view", functions.len(), 200, &mut |rows, at| {
        let (own, first) = (functions[at], &functions[at][0]);
        let subject = first.subject.title().to_lowercase();
        let text = first
            .function
            .as_deref()
            .map_or_else(|| first.subject.title().to_owned(), |name| format!("{}, {subject}", review::symbol(name)));
        let detail = if let Cause::Function(kind) = first.cause {
            format!("{} whole", kind.word())
        } else {
            counted(own.len(), "line")
        };
        let reach = own.iter().position(|it| is_here(&it.lines)).map_or(0, |at| at + 1);
        let shown = if reach > 0 || changes.len() <= FEW_CHANGES || functions.len() == 1 {
            reach.next_multiple_of(40).max(40)
        } else {
            0
        };
        rows.group(&format!("in view {at} {text}"), Row::new(text, detail), (own.len(), shown), &mut |rows, at| {
            let Change { lines: both, marks, kind, .. } = &own[at];
            let detail = if *kind == crate::compare::ChangeKind::Moved { "moved" } else { "" };
            rows.push(Row {
                lines: lines(texts, *both, marks),
                is_chosen: is_here(both),
                command: go_to(None, *both),
                ..Row::new("", detail)
            });
        });
    });
    for (kind, text) in [
        (HiddenKind::Renamed, "Only renamed or renumbered"),
        (HiddenKind::Reprinted, "Only reprinted"),
        (HiddenKind::Comment, "Comments"),
    ] {
        let own: Vec<_> = hidden.iter().filter(|it| it.kind == kind).collect();
        if !own.is_empty() {
            rows.group(
                text,
                Row { kind: RowKind::Faint, ..Row::new(text, counted(own.len(), "line")) },
                (own.len(), 0),
                &mut |rows, at| {
                    rows.push(Row {
                        lines: lines(texts, own[at].lines, &Default::default()),
                        command: go_to(None, own[at].lines),
                        ..Row::default()
                    });
                },
            );
        }
    }
    let note = file.problem.as_ref().map(|why| (Tone::Warning, format!("These are not compared: {why}.")));
    let note = note.or_else(|| changes.is_empty().then(|| (Tone::Plain, analysis.review().summary().remove(0))));
    let steps =
        [("Previous change", Step::Previous), ("Next change", Step::Next)].into_iter().filter(|_| !changes.is_empty());
    let buttons = steps.map(|(name, step)| (name.into(), Action::StepChange(step).into())).collect();
    List {
        title: "Changes".into(),
        count: Some(changes.len()),
        notes: note.into_iter().collect(),
        buttons,
        rows: rows.all,
        ..List::default()
    }
}
