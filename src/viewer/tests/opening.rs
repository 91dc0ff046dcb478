//! How opened files sort themselves.

use super::*;

const TWO_CALLS: &str =
    "; RUN: t | FileCheck %s --check-prefix=A\n; RUN: t | FileCheck %s --check-prefix=B\n; A: a\n; B: b\n";

fn names(screen: &Screen) -> [&str; 2] {
    [Pane::Test, Pane::Output].map(|pane| screen.viewer.document(pane).name.as_str())
}

#[test]
fn a_test_and_its_output_come_in_either_order_or_one_by_one() {
    let (test, output) = (example("fill.ll"), File { name: "what.txt".into(), ..example("fill.ll.out") });
    let mut one_by_one = Screen::of([test.clone()]);
    one_by_one.open([output.clone()]);
    for screen in [Screen::of([test.clone(), output.clone()]), Screen::of([output, test]), one_by_one] {
        assert_eq!((names(&screen), screen.verdict()), (["fill.ll", "what.txt"], "fail"));
    }
}

#[test]
fn unrelated_code_takes_the_place_of_the_test() {
    let mut screen = Screen::of([example("fill.ll")]);
    screen.open([file("", "define void @other() {\n  ret void\n}\n")]);
    assert_eq!(screen.menu.functions, ["@other · 1 block"]);
}

#[test]
fn a_revision_of_the_test_keeps_its_output() {
    let mut screen = Screen::of([example("fill.ll"), example("fill.ll.out")]);
    screen.open([example("fill.ll")]);
    assert_eq!(names(&screen), ["fill.ll", "fill.ll.out"]);
}

#[test]
fn each_output_goes_to_the_call_that_it_suits() {
    let mut screen = Screen::of([file("b.out", "b\n"), file("t.ll", TWO_CALLS), file("a.out", "a\n")]);
    assert_eq!((screen.summary.run.index, screen.verdict()), (1, "pass"));
    assert_eq!(names(screen.act(Action::ChooseRun(0))), ["t.ll", "a.out"]);
}

#[test]
fn calls_keep_their_outputs_while_a_run_line_is_retyped() {
    let mut screen = Screen::of([file("t.ll", TWO_CALLS), file("b.out", "b\n"), file("a.out", "a\n")]);
    assert_eq!(names(screen.replace("FileCheck", "FileChec")), ["t.ll", "b.out"]);
    assert_eq!(names(screen.replace("FileChec", "FileCheck").act(Action::ChooseRun(0))), ["t.ll", "a.out"]);
}

#[test]
fn a_listing_brings_its_query_unless_one_was_typed() {
    let mut screen = Screen::of([example("preds.txt")]);
    assert_eq!((screen.listing.query.as_str(), screen.listing.rows[0].number), ("full:scan", 14));
    screen.act(Action::Query("phi".into())).open([example("preds.txt")]);
    assert_eq!((screen.listing.query.as_str(), screen.listing.count), ("phi", 2));
}

#[test]
fn a_file_that_is_not_text_is_named_and_changes_nothing() {
    let mut screen = Screen::of([example("fill.ll")]);
    screen.open([file("a.bc", "BC\u{fffd}\u{fffd}\0")]);
    assert!(screen.refusals[0].contains("llvm-dis"));
    assert_eq!(names(&screen)[0], "fill.ll");
}

#[test]
fn a_log_shows_its_own_failure_alone_and_with_its_test() {
    let mut screen = Screen::of([example("fill.log")]);
    assert_eq!((screen.gutter(), screen.problems.count), (vec!["7 failed".to_owned()], 1));
    assert_eq!(screen.marks[1].unknown[0], (1, 5));
    screen.open([example("fill.ll")]);
    let failed: Vec<String> = screen.gutter().into_iter().filter(|mark| !mark.ends_with("skipped")).collect();
    assert_eq!((failed, screen.summary.is_excerpt), (vec!["7 failed".to_owned()], false));
    screen.open([example("fill.ll.out")]);
    assert!(screen.summary.logged.is_empty() && screen.gutter().contains(&"9 differs".to_owned()));
}

#[test]
fn work_is_put_away_before_a_file_replaces_any_of_its_text() {
    let mut screen = Screen::of([example("fill.ll")]);
    screen.open([example("fill.ll.out")]);
    screen.open([example("fill.ll.out")]);
    assert_eq!(screen.put_away, 1);
    screen.open([file("other.ll", "define void @fill() {\n  ret void\n}\n")]);
    assert_eq!((names(&screen), screen.put_away), (["fill.ll", "other.ll"], 2));
    screen.replace("older", "old").open([example("fill.ll")]);
    assert_eq!((names(&screen), screen.put_away), (["fill.ll", "other.ll"], 3));
}

#[test]
fn a_file_with_directives_is_never_taken_for_an_output() {
    let other = file("other.ll", "; CHECK: ret\ndefine void @fill() {\n  ret void\n}\n");
    let mut screen = Screen::of([example("fill.ll"), other.clone()]);
    assert_eq!((names(&screen), screen.refusals.len()), (["fill.ll", ""], 1));
    screen.open([other]);
    assert_eq!(names(&screen), ["other.ll", ""]);
}

#[test]
fn a_pasted_test_has_a_file_name_in_its_command() {
    let screen = Screen::of([file("", "; RUN: opt -S %s | FileCheck %s\n; CHECK: a\n")]);
    assert_eq!(screen.summary.run.producer, "opt -S pasted.ll");
}
