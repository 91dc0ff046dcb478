//! What the Problems panel says.

use super::*;

fn severities(screen: &Screen) -> Vec<Severity> {
    screen.problems.shown.iter().map(|problem| problem.severity).collect()
}

#[test]
fn a_text_with_nothing_to_read_says_so() {
    assert!(Screen::of([file("", "hello world")]).titles()[0].starts_with("No IR function and no directive"));
    assert_eq!(Screen::of([file("", "define void @f() {\n  ret void\n}\n")]).problems.count, 0);
}

#[test]
fn under_not_a_pass_is_the_error_and_a_failure_is_a_note() {
    let test = "; RUN: t | not FileCheck %s\n; CHECK: a\n";
    assert_eq!(severities(&matched(test, "b\n")), [Severity::Note]);
    let passing = matched(test, "a\n");
    assert_eq!((severities(&passing), passing.problems.shown[0].places[0].line), (vec![Severity::Error], 1));
}

#[test]
fn excluded_text_is_not_called_expected() {
    let screen = matched("; RUN: t | FileCheck %s\n; CHECK-NOT: x\n", "x\n");
    assert!(screen.problems.shown[0].places[0].is_excluded);
    assert!(screen.quote(Pane::Output, &screen.marks[1]).contains(&"1 excluded x".to_owned()));
}

#[test]
fn a_prefix_without_directives_is_reported_once_and_with_its_fix() {
    let test = "; RUN: t | FileCheck %s --check-prefixes=CHECK,GONE\n; CHECK: a\n";
    for screen in [matched(test, "a\n"), Screen::of([file("t.ll", test)])] {
        assert_eq!(severities(&screen), [Severity::Error], "{:?}", screen.titles());
        assert!(screen.problems.shown[0].fix.is_some());
    }
}
