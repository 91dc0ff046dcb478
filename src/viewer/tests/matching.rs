//! Directives, their matches and the verdict.

use super::*;
use crate::viewer::action::Step;

fn matched(test: &str, output: &str) -> Screen {
    Screen::of([file("t.ll", test), file("t.out", output)])
}

#[test]
fn each_directive_has_its_status_and_other_prefixes_are_dimmed() {
    let test = "; RUN: t | FileCheck %s\n; RUN: t | FileCheck %s --check-prefix=B\n\
        ; B: b\n; CHECK-NOT: x\n; CHECK: a\n; CHECK: missing\n; CHECK: c\n";
    let mut screen = matched(test, "a\nc\n");
    assert_eq!(screen.gutter(), ["3 dimmed", "4 absent", "5 matched", "6 failed", "7 skipped"]);
    assert_eq!(screen.act(Action::StepFailure(Step::Next)).work.settings.selection.as_deref(), Some("test:6:3"));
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
    assert_eq!(screen.lights.caption, "`R` = `r4`: defined on line 1, captured on output line 1, 1 use");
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
    let judgement = matched("; RUN: t | not FileCheck %s\n; CHECK: a\n", "b\n").summary.verdict.unwrap();
    assert_eq!((judgement.verdict.as_str(), judgement.wanted), ("fail", true));
}

#[test]
fn edited_flags_change_the_verdict_and_bad_ones_are_named() {
    let mut screen = matched("; CHECK: a\n", "A\n");
    assert_eq!(screen.act(Action::Flags(Some("--ignore-case".into()))).verdict(), "pass");
    assert!(screen.act(Action::Flags(Some("--frob".into()))).problems.shown[0].title.contains("--frob"));
    assert_eq!(screen.act(Action::Flags(None)).verdict(), "fail");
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
        let mut viewer = Viewer::default();
        viewer.apply(Action::Open(vec![file("a.ll", &test), file("a.out", "ret void\n")], Role::Whole));
        let early = viewer.early_verdict();
        assert_eq!(matches!(&early[..], [Update::Summary(summary)] if summary.verdict.is_some()), is_early);
        assert!(viewer.refresh().iter().any(|it| matches!(it, Update::Summary(summary) if summary.kind == "LLVM IR")));
    }
}
