//! Which test a logged failure is shown with, and what edits do to its verdicts.

use super::*;

const CRASH: &str = "; RUN: opt -nosuch %s | FileCheck %s\n; CHECK: define\n";

/// A failure that quotes no line, and then that of `fill.ll`.
fn two_failures() -> File {
    let crash = "FAIL: s :: a/crash.ll (1 of 2)\nFileCheck error: '<stdin>' is empty.\n";
    file("", &format!("{crash}FAIL: s :: fill.ll (2 of 2)\n{}", example("fill.log").text))
}

fn shown(screen: &Screen) -> (usize, bool) {
    (screen.calls.chosen_failure, screen.is_excerpt())
}

fn failed(screen: &Screen) -> Vec<String> {
    screen.gutter().into_iter().filter(|mark| mark.ends_with("failed")).collect()
}

#[test]
fn a_failure_that_quotes_nothing_takes_only_the_test_with_its_name() {
    for name in ["fill.ll", ""] {
        let mut screen = Screen::of([example("rotate.ll")]);
        screen.open([two_failures()]);
        assert_eq!(shown(&screen), (0, true));
        screen.open([File { name: name.into(), ..example("fill.ll") }]);
        assert_eq!(shown(&screen), (1, false));
        assert_eq!(shown(screen.act(Action::ChooseFailure(0))), (0, true));
        screen.open([file(if name.is_empty() { "" } else { "crash.ll" }, CRASH)]);
        assert_eq!(shown(&screen), (0, false));
    }
    let mut screen = Screen::of([example("rotate.ll")]);
    screen.open([file("", "FileCheck error: '<stdin>' is empty.\n")]);
    assert_eq!(shown(&screen), (0, true));
}

#[test]
fn a_logged_verdict_follows_its_directive_until_that_changes() {
    let mut screen = Screen::of([example("fill.log"), example("fill.ll")]);
    let title = screen.titles()[0].to_owned();
    screen.replace("; CHECK-LABEL", "; new\n; CHECK-LABEL").replace("  ret void", "  ret");
    assert_eq!((failed(&screen), screen.titles()[0]), (vec!["8 failed".to_owned()], title.as_str()));
    screen.replace("i32* %out", "ptr %out");
    assert!(failed(&screen).is_empty() && screen.titles()[0].ends_with("(on line 7, before the test was edited)"));
}

#[test]
fn an_edited_output_has_no_logged_verdicts_and_is_put_away() {
    let mut screen = Screen::of([two_failures(), example("fill.ll")]);
    screen.edit(Pane::Output, Edit { from: 0, to: 90, insert: "é".into() }).settle();
    assert!(failed(&screen).is_empty() && screen.titles()[0].ends_with("(before the output was edited)"));
    assert_eq!(screen.act(Action::ChooseFailure(0)).recent.len(), 1);
    assert_eq!(screen.act(Action::ChooseFailure(1)).recent.len(), 1);
}

#[test]
fn the_closest_searched_line_is_blamed_rather_than_filechecks_guess() {
    let log = "\
t.ll:1:10: error: CHECK: expected string not found in input
; CHECK: invoke i32 @may(i32 [[X]])
         ^
<<<<<<
           1: entry:\x20
check:1'0          X~ error: no match found
check:1'1             with \"X\" equal to \"%x\"
           2: \x20
check:1'0     ~
           3:  call i32 @may(i32 %x)\x20
check:1'0     ~~~~~~~~~~~~~~~~~~~~~~~
           4:  call i32 @may(i32 2)\x20
check:1'0     ~~~~~~~~~~~~~~~~~~~~~~
check:1'2      ?                     possible intended match
>>>>>>
";
    let screen = Screen::of([file("", log)]);
    let found: String = screen.problems.shown[0].places[0].found.iter().map(|run| run.text.as_str()).collect();
    assert_eq!(found, "call i32 @may(i32 %x)");
}

const TWO_CALLS: &str = "\
; RUN: t -a | FileCheck %s --check-prefix=A
; RUN: t -b | FileCheck %s --check-prefix=B
; A: apple
; B: apple
; B-NEXT: banana
";

fn second_call_failed() -> File {
    file(
        "",
        "FAIL: s :: t.ll (1 of 1)\nt.ll:5:11: error: B-NEXT: expected string not found in input\n; B-NEXT: banana\n          ^\n",
    )
}

#[test]
fn the_whole_output_goes_to_the_call_that_the_log_names_though_another_passes() {
    for aim in [Aim::Output, Aim::Nothing] {
        let mut screen = Screen::of([second_call_failed(), file("t.ll", TWO_CALLS)]);
        screen.drop_on(aim, [file("x.out", "apple\ncherry\n")]);
        assert_eq!((screen.calls.chosen.index(), screen.verdict()), (1, "fail"));
    }
    let mut screen = Screen::of([second_call_failed(), file("t.ll", TWO_CALLS)]);
    assert_eq!(screen.answer("Close the log, keep the test").calls.chosen.index(), 1);
}

#[test]
fn an_output_waits_for_the_test_that_a_log_only_quotes() {
    let mut screen = Screen::of([second_call_failed()]);
    screen.paste(Pane::Output, "apple\nbanana\n", Replacing::Nothing).settle();
    assert!(screen.verdict() == "none" && screen.says("Open the test to check this output"));
    screen.paste(Pane::Test, TWO_CALLS, Replacing::Nothing).settle();
    assert_eq!((screen.names()[0], screen.calls.chosen.index(), screen.verdict()), ("t.ll", 1, "pass"));
}

#[test]
fn a_test_with_a_line_added_is_not_the_version_that_ran() {
    let mut screen = Screen::of([two_failures(), example("fill.ll")]);
    screen.paste(Pane::Test, &format!("; new\n{}", example("fill.ll").text), Replacing::All).settle();
    assert_eq!((screen.names()[0], shown(&screen)), ("fill.ll", (1, false)));
    assert!(screen.says("Not the version that ran"));
}

#[test]
fn two_tests_of_a_log_both_join_it() {
    let mut screen = Screen::of([two_failures()]);
    screen.open([file("crash.ll", CRASH), example("fill.ll")]);
    assert_eq!([0, 1].map(|at| shown(screen.act(Action::ChooseFailure(at)))), [(0, false), (1, false)]);
}
