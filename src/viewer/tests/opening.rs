//! How opened files sort themselves.

use super::*;

#[test]
fn a_test_and_its_output_come_in_either_order_or_one_by_one() {
    let (test, output) = (example("fill.ll"), File { name: "what.txt".into(), ..example("fill.ll.out") });
    let mut one_by_one = Screen::of([test.clone()]);
    one_by_one.open([output.clone()]);
    for screen in [Screen::of([test.clone(), output.clone()]), Screen::of([output, test]), one_by_one] {
        assert_eq!((screen.names(), screen.verdict()), (["fill.ll", "what.txt"], "fail"));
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
    assert_eq!(screen.names(), ["fill.ll", "fill.ll.out"]);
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
    assert_eq!(screen.names()[0], "fill.ll");
}

#[test]
fn a_log_shows_its_own_failure_alone_and_with_its_test() {
    let mut screen = Screen::of([example("fill.log")]);
    assert_eq!((screen.gutter(), screen.problems.count), (vec!["7 failed".to_owned()], 1));
    assert_eq!(screen.marks[1].unknown[0], (1, 5));
    screen.open([example("fill.ll")]);
    let failed: Vec<String> = screen.gutter().into_iter().filter(|mark| !mark.ends_with("skipped")).collect();
    assert_eq!((failed, screen.is_excerpt()), (vec!["7 failed".to_owned()], false));
    screen.open([example("fill.ll.out")]);
    assert!(screen.calls.failures.is_empty() && screen.gutter().contains(&"9 differs".to_owned()));
}

#[test]
fn work_is_put_away_before_a_file_replaces_any_of_its_text() {
    let mut screen = Screen::of([example("fill.ll")]);
    screen.open([example("fill.ll.out")]);
    screen.open([example("fill.ll.out")]);
    assert_eq!(screen.recent.len(), 0);
    screen.open([file("other.ll", "define void @fill() {\n  ret void\n}\n")]);
    assert_eq!((screen.names(), screen.recent.len()), (["fill.ll", "other.ll"], 1));
    screen.replace("older", "old").open([example("fill.ll")]);
    assert_eq!((screen.names(), screen.recent.len()), (["fill.ll", "other.ll"], 2));
}

#[test]
fn a_guess_is_told_and_one_action_changes_it() {
    let mut screen = Screen::of([example("fill.ll")]);
    screen.open([file("other.ll", "define void @fill() {\n  ret void\n}\n")]);
    assert!(screen.guess.take().unwrap().is_output);
    assert_eq!(screen.act(Action::Reopen).names(), ["other.ll", ""]);
    assert!(screen.guess.is_none() && screen.keeps(&example("fill.ll").text));
}

#[test]
fn an_unrelated_text_over_all_of_a_test_takes_neither_its_name_nor_its_output() {
    let mut screen = Screen::of([example("fill.ll"), example("fill.ll.out")]);
    let edited = screen.replace("older", "old").text(Pane::Test).to_owned();
    screen.paste(Pane::Test, &format!("{edited}; more\n"), Replacing::All).settle();
    assert_eq!(screen.names(), ["fill.ll", "fill.ll.out"]);
    screen.paste(Pane::Test, "; CHECK: @fill\ndefine i1 @fill() {\n  ret i1 0\n}\n", Replacing::All).settle();
    assert_eq!((screen.names(), screen.verdict(), screen.keeps(&edited)), (["", ""], "none", true));
}

#[test]
fn a_cancelled_opening_is_kept_and_can_be_tried_again() {
    let mut screen = matched("; CHECK: a\n", "a\n");
    screen.client.send(Action::Open(vec![example("fill.ll"), example("fill.ll.out")], Aim::Nothing));
    screen.deliver(0).cancel();
    assert!(screen.client.currency() == Currency::Outdated && screen.keeps(&example("fill.ll.out").text));
    screen.client.retry();
    assert_eq!(screen.settle().verdict(), "fail");
}

#[test]
fn a_file_with_directives_is_never_taken_for_an_output() {
    let other = file("other.ll", "; CHECK: ret\ndefine void @fill() {\n  ret void\n}\n");
    let mut screen = Screen::of([example("fill.ll"), other.clone()]);
    assert_eq!((screen.names(), screen.refusals.len()), (["fill.ll", ""], 1));
    screen.open([other]);
    assert_eq!(screen.names(), ["other.ll", ""]);
}

#[test]
fn a_pasted_test_has_a_file_name_in_its_command() {
    let screen = Screen::of([file("", "; RUN: opt -S %s | FileCheck %s\n; CHECK: a\n")]);
    assert_eq!(screen.calls.producer, "opt -S pasted.ll");
}
