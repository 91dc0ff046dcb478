//! Repairs, strength and drafted checks, as the page offers them.

use super::*;
use crate::viewer::panes::{PaneAction, RepairOffer, Side, StrengthAction};

impl Screen {
    fn take_up(&mut self, offer: Option<RepairOffer>) -> &mut Screen {
        self.act(Action::Pane(PaneAction::Repair(offer.unwrap().repairs)))
    }

    fn strengthen(&mut self, action: StrengthAction) -> &mut Screen {
        self.act(Action::Pane(PaneAction::Strength(action)))
    }

    fn accept(&mut self) -> &mut Screen {
        self.preview.take().unwrap().edits.into_iter().rev().for_each(|edit| _ = self.edit(Pane::Test, edit));
        self.settle()
    }

    fn previewed(&self, side: Side) -> Vec<String> {
        let lines = self.preview.iter().flat_map(|it| &it.lines).filter(|line| line.side == side);
        lines.map(|line| line.runs.iter().map(|run| run.text.as_str()).collect()).collect()
    }

    fn warns(&self, words: &str) -> bool {
        self.preview.iter().flat_map(|it| &it.notes).any(|(note, is_grave)| *is_grave && note.contains(words))
    }
}

const TEST: &str = "\
; RUN: t -a | FileCheck %s
; CHECK-LABEL: @f(
; CHECK-NEXT: %old = add i8 %x, 1
; CHECK-LABEL: @g(
; CHECK-NEXT: ret i8 1
";
const OUTPUT: &str =
    "define i8 @f(i8 %x) {\n  %new = add i8 %x, 1\n  ret i8 %new\n}\ndefine i8 @g() {\n  ret i8 2\n}\n";

#[test]
fn what_changes_the_test_comes_first_and_each_cause_is_accepted_alone() {
    let mut screen = matched(TEST, OUTPUT);
    let grades: Vec<_> = screen.problems.shown.iter().map(|it| it.repair.as_ref().map(|it| it.is_cosmetic)).collect();
    assert_eq!(grades, [Some(false), Some(true)]);
    screen.take_up(screen.problems.shown[0].repair.clone());
    assert_eq!(
        [Side::Removed, Side::Added].map(|it| screen.previewed(it)),
        [["; CHECK-NEXT: ret i8 1"], ["; CHECK-NEXT: ret i8 2"]]
    );
    assert!(screen.warns("changes what is tested") && screen.text(Pane::Test) == TEST);
    assert_eq!((screen.accept().verdict().to_owned(), screen.problems.count), ("fail".into(), 1));
    assert_eq!(screen.take_up(screen.problems.repairs.all.clone()).accept().verdict(), "pass");
}

#[test]
fn a_file_with_crlf_is_repaired_as_a_clean_one_is() {
    let mut screen = matched(&TEST.replace('\n', "\r\n"), &OUTPUT.replace('\n', "\r\n"));
    assert_eq!(screen.take_up(screen.problems.repairs.all.clone()).accept().verdict(), "pass");
}

#[test]
fn another_call_is_said_to_be_unchecked_or_else_keeps_passing() {
    let mut screen = matched(&TEST.replace("%s\n", "%s\n; RUN: t -b | FileCheck %s\n"), OUTPUT);
    assert!(screen.take_up(screen.problems.repairs.all.clone()).warns("The call on line 2 has no output here"));
    let old = OUTPUT.replace("%new", "%old").replace("i8 2", "i8 1");
    screen.choose(1).drop_on(Aim::Output, [file("b.out", &old)]).choose(0);
    screen.take_up(screen.problems.repairs.all.clone()).accept();
    assert_eq!([0, 1].map(|call| screen.choose(call).verdict().to_owned()), ["pass", "pass"]);
}

#[test]
fn what_is_not_repaired_says_why() {
    let mut screen = matched("; RUN: t | FileCheck %s\n; CHECK-NOT: x\n", "x\n");
    assert!(screen.problems.shown[0].places[0].notes.iter().any(|note| note.contains("a `-NOT` is never changed")));
    assert_eq!(screen.replace("t |", "u |").problems.repairs.notes, ["No repair is offered: the output is stale."]);
}

#[test]
fn a_log_is_repaired_as_far_as_it_shows() {
    let mut screen = Screen::of([example("fill.log"), example("fill.ll")]);
    screen.take_up(screen.problems.repairs.all.clone());
    assert!(screen.previewed(Side::Added)[0].contains("ptr"), "{:?}", screen.previewed(Side::Added));
}

#[test]
fn an_unnoticed_change_is_marked_until_its_line_is_tightened() {
    let mut screen = matched(
        "; RUN: t | FileCheck %s\n; CHECK-LABEL: @g(\n; CHECK-NEXT: ret i8\n",
        "define i8 @g() {\n  ret i8 2\n}\n",
    );
    screen.version(Version::Actual).strengthen(StrengthAction::Measure);
    assert!(screen.quote(Pane::Output, &screen.marks[1]).contains(&"2 unnoticed 2".into()));
    assert!(screen.items[0].concat().contains("g-unnoticed"));
    let lines = screen.strength.as_ref().unwrap().rows[0].1;
    assert_eq!(screen.strengthen(StrengthAction::Tighten(Some(lines))).accept().strength, None);
    assert_eq!(screen.strengthen(StrengthAction::Measure).strength.as_ref().map(|it| it.count), Some(0));
}

#[test]
fn checks_are_drafted_for_a_test_that_has_none() {
    let mut screen = matched(&format!("; RUN: t | FileCheck %s\n{OUTPUT}"), OUTPUT);
    assert!(screen.strengthen(StrengthAction::Measure).strength.as_ref().unwrap().is_editable);
    assert_eq!(screen.strengthen(StrengthAction::Draft(None)).accept().verdict(), "pass");
}
