//! `phiscope strength`, `tighten` and `draft`.

mod support;

use support::{Run, phiscope};

const OUTPUT: &str = "define i8 @f(i8 %x) {\n  %y = add nsw i8 %x, 1\n  ret i8 %y\n}\n";
const LOOSE: &str = "; CHECK-LABEL: @f(\n; CHECK-NEXT: %y = add {{.*}} %x, 1\n; CHECK-NEXT: ret i8 %y\n";

fn run(subcommand: &str, test: &str, more: &[&str]) -> Run {
    let files = [("t.ll", test.as_bytes()), ("out", OUTPUT.as_bytes())];
    phiscope(&[&[subcommand, "t.ll", "--input-file=out"], more].concat(), &files)
}

#[test]
fn strength_marks_what_goes_unnoticed() {
    let expected = "\
out:2: in @f, unnoticed: `nsw` lost
  %y = add nsw i8 %x, 1
           ^^^
The test notices 7 of 8 changes.
";
    let weak = run("strength", LOOSE, &[]);
    assert_eq!((weak.status, weak.stdout.as_str()), (1, expected));
    assert_eq!(run("strength", LOOSE, &["--json"]).json()["unnoticed"][0]["message"], "`nsw` lost");
    assert_eq!(run("strength", &LOOSE.replace("{{.*}}", "nsw i8"), &[]).status, 0);
}

#[test]
fn strength_says_when_the_tool_could_do_nothing() {
    let run = run("strength", &[LOOSE, &OUTPUT.replace("nsw ", "")].concat(), &[]);
    assert!(run.stdout.contains("also passes on its own input, though the tool changed `@f`."), "{}", run.stdout);
}

#[test]
fn a_failing_test_and_a_wrong_choice_are_refused() {
    let refusals = [
        (run("strength", "; CHECK: mul\n", &[]), "the test fails on this output"),
        (run("tighten", LOOSE, &["--lines", "9"]), "the output has no line 9"),
        (run("tighten", LOOSE, &["--lines=3-2"]), "`--lines` takes"),
        (run("draft", LOOSE, &["--function", "g"]), "no function named `g`"),
    ];
    for (run, message) in refusals {
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn tighten_prints_a_diff() {
    let run = run("tighten", LOOSE, &["--lines", "2"]);
    assert!(run.status == 0 && run.stdout.starts_with("--- a/t.ll\n+++ b/t.ll\n"), "{}", run.stderr);
    assert!(run.stdout.contains("\n+; CHECK-NEXT: %y = add nsw i8 %x, 1\n"), "{}", run.stdout);
}

#[test]
fn drafted_checks_notice_every_change_and_name_the_other_calls() {
    let test = format!("; RUN: a | FileCheck %s\n; RUN: b | FileCheck %s\n{OUTPUT}");
    let drafted = run("draft", &test, &["--directives"]);
    assert_eq!(drafted.stderr, "t.ll:2: note: this RUN line reads the new checks too, and is unchecked\n");
    assert_eq!(run("strength", &drafted.stdout, &[]).stdout, "The test notices 8 of 8 changes.\n");
}
