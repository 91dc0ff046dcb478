//! Directives, their matches and the verdict.

use super::*;

#[test]
fn each_directive_has_its_status_and_other_prefixes_are_dimmed() {
    let test = "; RUN: t | FileCheck %s\n; RUN: t | FileCheck %s --check-prefix=B\n\
        ; B: b\n; CHECK-NOT: x\n; CHECK: a\n; CHECK: missing\n; CHECK: c\n";
    let mut screen = matched(test, "a\nc\n");
    assert_eq!(screen.gutter(), ["3 dimmed", "4 absent", "5 matched", "6 failed", "7 skipped"]);
    assert_eq!(screen.act(Action::StepFailure(Step::Next)).selected.as_deref(), Some("test:6:3"));
    assert_eq!(screen.lit_lines(Pane::Output).iter().filter(|line| line.ends_with("searched")).count(), 1);
}

#[test]
fn a_directive_and_its_match_light_each_other() {
    let mut screen = matched("; CHECK: add\n", "é\nx = add 1\n");
    assert_eq!(screen.point(Pane::Test, "CH|ECK").lit(Pane::Output), ["2 focus add"]);
    assert_eq!(screen.point(Pane::Output, "a|dd").lit(Pane::Test), ["1 focus CHECK: add"]);
    assert_eq!(screen.quote(Pane::Output, &screen.marks[1]), ["1 unchecked é\nx = ", "2 unchecked  1\n"]);
}

#[test]
fn a_not_shows_its_range_and_a_dag_group_its_order() {
    let mut screen = matched("; CHECK-DAG: b\n; CHECK-DAG: a\n; CHECK-NOT: x\n; CHECK: e\n", "a\nb\nc\nd\ne\n");
    assert_eq!(screen.point(Pane::Test, "-NO|T").lit_lines(Pane::Output), ["3 guarded", "4 guarded"]);
    assert_eq!(screen.point(Pane::Test, "-DA|G").lit_lines(Pane::Test), ["1 noted match 2", "2 noted match 1"]);
}

#[test]
fn a_variable_shows_its_value_and_uses_in_both_panes() {
    let mut screen = matched("; CHECK: [[R:r[0-9]]] = a\n; CHECK: use [[R]]\n", "r4 = a\nuse r4\n");
    screen.point(Pane::Output, "use r|4");
    assert_eq!(screen.lit(Pane::Output), ["1 definition r4", "2 focus r4"]);
    assert_eq!(screen.highlights.caption, "`R` = `r4`: defined on line 1, captured on output line 1, 1 use");
}

#[test]
fn spans_land_right_when_the_bytes_are_not_the_text() {
    let given = |name, text: &str| {
        File::new(name, text.to_owned(), Some(format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()))
    };
    let mut screen = Screen::of([given("t.ll", "; CHECK: a\n; CHECK: 漢\n"), given("t.out", "x\na\n🙂 漢\n")]);
    assert_eq!(screen.point(Pane::Test, "|CHECK: 漢").lit(Pane::Output), ["3 focus 漢"]);
}

#[test]
fn a_split_file_part_is_checked_as_its_own_file() {
    let test =
        "; RUN: split-file %s %t\n; RUN: t %t/b | FileCheck %t/b\n;--- a\n; CHECK: no\n;--- b\n; CHECK: [[#@LINE]]!\n";
    let screen = matched(test, "1!\n");
    assert_eq!((screen.verdict(), screen.gutter()), ("pass", vec!["4 dimmed".to_owned(), "6 matched".to_owned()]));
}

#[test]
fn a_failure_under_not_is_what_is_wanted() {
    let judgement = matched("; RUN: t | not FileCheck %s\n; CHECK: a\n", "b\n").verdict.unwrap();
    assert_eq!((judgement.name.as_str(), judgement.standing), ("fail", Standing::Wanted));
}

#[test]
fn edited_flags_change_the_verdict_and_bad_ones_are_named() {
    let mut screen = matched("; CHECK: a\n", "A\n");
    assert_eq!(screen.flags(Some("--ignore-case".into())).verdict(), "pass");
    assert!(screen.flags(Some("--frob".into())).problems.shown[0].title.contains("--frob"));
    assert_eq!(screen.flags(None).verdict(), "fail");
}

#[test]
fn every_malformed_directive_is_marked_and_the_graph_stays() {
    let screen = matched("; CHECK: {{(}}\n; CHECK: [[1x]]\ndefine void @f() {\n  ret void\n}\n", "x\n");
    let lines: Vec<u32> = screen.problems.shown.iter().map(|problem| problem.places[0].line).collect();
    assert_eq!((screen.verdict(), lines), ("error", vec![1, 2]));
    assert!(!screen.items[0].is_empty());
}

#[test]
fn a_large_test_gives_its_verdict_before_the_other_panes() {
    for (lines, is_early) in [(10, false), (30_000, true)] {
        let test = format!("; CHECK: ret\ndefine void @f() {{\n{}  ret void\n}}\n", "  fence seq_cst\n".repeat(lines));
        let mut screen = Screen::default();
        screen.client.send(Action::Open(vec![file("a.ll", &test), file("a.out", "ret void\n")], Aim::Whole));
        screen.deliver(2);
        assert_eq!((screen.client.currency() == Currency::Checked, screen.verdict()), (is_early, "pass"));
        assert_eq!(screen.settle().kind.name, "LLVM IR");
    }
}

#[test]
fn the_directive_that_misleads_another_has_no_tick() {
    let screen = matched("; CHECK: [[V:%[a-z]+]] = add\n; CHECK-NEXT: ret [[V]]\n", "%a = add 1\n%b = add 2\nret %b\n");
    assert_eq!(screen.gutter(), ["1 suspect", "2 failed"]);
}

#[test]
fn the_picker_has_the_prefixes_in_force() {
    let mut screen = matched("; RUN: t | FileCheck %s\n; CHECK: a\n; B: b\n", "a\n");
    assert_eq!(screen.flags(Some("--check-prefix=B".into())).labels(), ["RUN 1: B"]);
}
