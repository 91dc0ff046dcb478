//! What a test's suite, and its own conditions, do to its verdict.

use super::*;

const SCOPED: &str = "// RUN: t %s | FileCheck %s\n// CHECK: [[V:a]]\n// CHECK-LABEL: b\n// CHECK: [[V]]\n";

fn standing(screen: &Screen) -> (&str, Standing) {
    (screen.verdict(), screen.verdict.as_ref().unwrap().standing)
}

#[test]
fn settings_add_flags_that_are_named_can_be_turned_off_and_go_into_links() {
    let mut screen = matched(SCOPED, "a\nb\na\n");
    screen.open([file("lit.local.cfg", "config.environment['FILECHECK_OPTS'] = '-enable-var-scope'\n")]);
    assert!(screen.verdict() == "fail" && screen.says("With `-enable-var-scope` from lit.local.cfg:1"));
    screen.assert_same_as(&screen.shared());
    assert_eq!(screen.answer("Turn off").verdict(), "pass");
    assert_eq!(screen.answer("Turn on").verdict(), "fail");
}

#[test]
fn a_suffix_only_says_where_mlirs_flags_would_change_the_verdict() {
    let mut screen = Screen::of([file("t.mlir", SCOPED), file("t.out", "a\nb\na\n")]);
    assert!(screen.verdict() == "pass" && screen.says("In MLIR's own suite"));
    assert_eq!(screen.answer("Add those flags").verdict(), "fail");
    assert!(screen.flags(None).replace("[[V]]", "a").remarks.is_empty());
}

#[test]
fn an_expected_failure_is_not_red_and_an_unexpected_pass_is() {
    let test = |condition| format!("; RUN: t | FileCheck %s\n; XFAIL: {condition}\n; REQUIRES: asserts\n; CHECK: a\n");
    let failing = matched(&test("*"), "b\n");
    assert_eq!((standing(&failing), failing.problems.shown[0].severity), (("fail", Standing::Wanted), Severity::Note));
    assert!(failing.says("XFAIL: expected to fail on every target. REQUIRES: run only with `asserts`."));
    assert_eq!(standing(&matched(&test("*"), "a\n")), ("pass", Standing::Unwanted));
    assert_eq!(standing(&matched(&test("system-aix"), "b\n")), ("fail", Standing::Doubtful));
}

#[test]
fn a_value_that_only_lit_knows_is_asked_for_and_fails_nothing() {
    let mut screen = matched("; RUN: t | FileCheck %s -DMSG=%errc_ENOENT\n; CHECK: x: [[MSG]]\n", "x: No such file\n");
    assert!(standing(&screen) == ("pass", Standing::Doubtful) && screen.says("Only lit knows `MSG`"));
    assert_eq!(screen.flags(Some("-DMSG=other".into())).verdict(), "fail");
}
