//! Each rule, with what it must find and what it must leave alone.

use super::*;
use crate::ir;

fn findings(test: &str) -> Vec<Finding> {
    let source = Source::new(test);
    lint(&source, &ir::read(&source), None)
}

/// Each finding as its rule and the text at fault.
fn found(test: &str) -> Vec<String> {
    findings(test).iter().map(|finding| format!("{} {}", finding.rule, &test[finding.span.range()])).collect()
}

#[track_caller]
fn is_clean(test: &str) {
    assert_eq!(found(test), [""; 0], "{test}");
}

/// The test after the fix of its one finding, which must leave it clean.
#[track_caller]
fn fixed(test: &str) -> String {
    let [Finding { fix: Some(fix), .. }] = &findings(test)[..] else { panic!("{test}: {:?}", findings(test)) };
    let mut fixed = test.to_owned();
    fix.edits.iter().rev().for_each(|(span, text)| fixed.replace_range(span.range(), text));
    is_clean(&fixed);
    fixed
}

fn with_run(flags: &str, lines: &str) -> String {
    format!("; RUN: tool | FileCheck %s {flags}\n{lines}")
}

#[test]
fn a_slip_in_a_head_is_mended() {
    for (wrong, right) in [
        ("; CHECK-NOT udiv", "; CHECK-NOT: udiv"),
        ("// CHECK : ret", "// CHECK: ret"),
        ("# CHECK-NEXT; ret", "# CHECK-NEXT: ret"),
        ("nop ; CHECK add %a", "nop ; CHECK: add %a"),
        ("; CHECK-EMPTY", "; CHECK-EMPTY:"),
        ("; CHEKC: ret", "; CHECK: ret"),
        ("; CHECK_NEXT: ret", "; CHECK-NEXT: ret"),
        ("; CHECK NEXT: ret", "; CHECK-NEXT: ret"),
        ("; CHECKNEXT: ret", "; CHECK-NEXT: ret"),
        ("; CHECk-next: ret", "; CHECK-NEXT: ret"),
        ("; CHECK-LABLE: f:", "; CHECK-LABEL: f:"),
        ("; CHECK-NEXT-ARM: ret", "; CHECK-ARM-NEXT: ret"),
        ("; CHECK-ARM-DGA: ret", "; CHECK-ARM-DAG: ret"),
        ("; CHECK-COUNT2: ret", "; CHECK-COUNT-2: ret"),
    ] {
        let test = |line| with_run("--check-prefixes=CHECK,CHECK-ARM", &format!("; CHECK-ARM: a\n; CHECK: b\n{line}"));
        assert_eq!(fixed(&test(wrong)), test(right));
    }
    assert_eq!(
        found("; CHECK-DAG-SAME: a\n; CHECK-COUNT: b"),
        ["misspelled-directive CHECK-DAG-SAME", "misspelled-directive CHECK-COUNT"]
    );
}

#[test]
fn remarks_are_no_directives() {
    for line in [
        "; CHECK that the loop is gone",
        "; CHECK-NEXT would be too strict here.",
        "; Check: the loop is gone.",
        "; COM: CHECK-NEXT ret",
        "; TODO: [[X]]",
        "; TODO-CHECK-NEXT: ret",
        "; XCHECK: ret",
        "; PR123: this used to crash",
        "check: br label %check",
    ] {
        is_clean(&with_run("", &format!("; CHECK: a\n{line}")));
    }
}

#[test]
fn a_prefix_that_is_never_run_is_reported_once() {
    let lines = "; FAST: shl\n; SLOW: mul\n; SLOW-NEXT: ret\n";
    assert_eq!(found(&with_run("-check-prefix FAST", lines)), ["unused-prefix SLOW"]);
    assert_eq!(found("; RUN: opt %s\n; CHECK: ret"), ["unused-prefix CHECK:"]);
    is_clean(lines);
    is_clean(&with_run("-check-prefix FAST %{more}", lines));
    is_clean(&with_run("-check-prefix FAST\n; XUN: FileCheck %s -check-prefix SLOW", lines));
    is_clean("; RUN: %run-and-check\n; CHECK: ret");
}

#[test]
fn a_prefix_without_directives_is_removed_unless_it_is_allowed() {
    assert_eq!(fixed(&with_run("--check-prefixes=AB,A", "; AB: x")), with_run("--check-prefixes=AB", "; AB: x"));
    is_clean(&with_run("--check-prefixes=AB,A --allow-unused-prefixes", "; AB: x"));
    is_clean(&with_run("--implicit-check-not=x", ""));
    is_clean("; RUN: tool | FileCheck %S/other.txt");
}

#[test]
fn escapes_of_other_regex_languages_are_rewritten() {
    assert_eq!(fixed(r"CHECK: {{r\d+\s[]\w.]}}"), "CHECK: {{r[0-9]+[[:space:]][][:alnum:]_.]}}");
    is_clean(r"CHECK: \d {{\\d\.[ \t][/\\]d[[:alpha:]\]}}");
}

#[test]
fn only_local_values_must_not_cross_functions() {
    let test = |first: &str, label: &str| {
        format!("; CHECK-LABEL: define void @f\n; CHECK: {first}\n; CHECK-LABEL: {label}\n; CHECK: [[X]] [[X]]")
    };
    for local in ["%[[X:.*]] =", "[[X:%.*]] =", "mov [[X:r[0-9]+]]"] {
        assert_eq!(found(&test(local, "@g(")), ["variable-crosses-label [[X]]"]);
        is_clean(&test(local, "for.body:"));
    }
    for global in ["#[[X:[0-9]+]]", "[[X:![0-9]+]]", "@[[X:.*]]"] {
        is_clean(&test(global, "@g("));
    }
    let other_run = "; RUN: b | FileCheck %s -check-prefix B\n; CHECK-LABEL: @f\n; CHECK: [[X:%.*]]\n; B-LABEL: @g\n";
    is_clean(&with_run("", &format!("{other_run}; CHECK: [[X]]")));
}

#[test]
fn untied_targets_get_one_note() {
    let branch = "; CHECK: br i1 %c, label [[A:%.*]], label %[[B:.*]]\n";
    let [note] = &findings(&branch.repeat(3))[..] else { panic!("no single note") };
    assert!(note.is_note && note.message.ends_with("2 more branches"));
    is_clean(&format!("{branch}; CHECK: [[B]]:"));
}

const DIAMOND: &str = "\
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side: ; preds = %entry
  br label %join
join: ; preds = %entry, %side
  %r = phi i32 [ 0, %entry ], [ 1, %side ]
  ret i32 %r
}";

#[test]
fn code_must_agree_with_its_branches() {
    is_clean(DIAMOND);
    assert_eq!(fixed(&DIAMOND.replace("%entry, %side", "%old")), DIAMOND);
    assert_eq!(found(&DIAMOND.replace(", [ 1, %side ]", "")), ["phi-predecessors %r"]);
    assert_eq!(found(&DIAMOND.replace("1, %side", "1, %join")), ["phi-predecessors [ 1, %join ]"]);
    let broken = DIAMOND.replace("br label %join", "br label %gone");
    assert_eq!(found(&broken), ["unknown-target %gone"]);
    is_clean(&format!("; RUN: not llvm-as %s\n{broken}"));
    is_clean("Lines Matching join\n4 br label %join\n9 join: ; preds = %a, %b");
}
