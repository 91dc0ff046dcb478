use super::*;
use crate::compare::ChangeKind;

const CHECKS: &str = "\
; RUN: opt %s | FileCheck %s
define i8 @f(i8 %x) {
; CHECK-LABEL: @f(
; CHECK-NEXT:    [[TMP1:%.*]] = add i8 [[X:%.*]], 1
; CHECK-NEXT:    [[TMP2:%.*]] = mul i8 [[TMP1]], 3
; CHECK-NEXT:    call void @a()
; CHECK-NEXT:    call void @b()
; CHECK-NEXT:    call void @c()
; CHECK-NEXT:    call void @d()
; CHECK-NEXT:    call void @e()
; CHECK-NEXT:    call void @f()
; CHECK-NEXT:    call void @g()
; CHECK-NEXT:    call void @h()
; CHECK-NEXT:    ret i8 [[TMP2]]
  ret i8 %x
}
";

fn diff_to(new: &str) -> String {
    let diff = String::from_utf8(diff::unified("t.ll", CHECKS.as_bytes(), new.as_bytes())).unwrap();
    diff.replace(" @@\n", " @@ define i8 @f(i8 %x) {\n")
}

fn causes(review: &Review) -> Vec<String> {
    review.groups().iter().map(|group| format!("{}: {}", group.cause, extent(&group.changes))).collect()
}

#[test]
fn renumbering_is_followed_across_a_diffs_hunks() {
    let new = CHECKS
        .replace("TMP2", "TMP3")
        .replace("; CHECK-NEXT:    [[TMP3:", "; CHECK-NEXT:    [[TMP2:%.*]] = freeze i8 0\n; CHECK-NEXT:    [[TMP3:");
    let review = Review::of_diff(&diff_to(&new), &[]);
    assert_eq!(causes(&review), ["`freeze` lines were added: 1 line in `@f`"]);
    assert!(review.files[0].has_gaps && review.summary()[1].starts_with("Hidden: 2 lines only renamed"));
    for version in [CHECKS, &new] {
        let whole = Review::of_diff(&diff_to(&new), &[("other.ll", "x\n"), ("", version)]);
        assert_eq!((whole.files[0].texts.clone(), causes(&whole)), ([CHECKS.into(), new.clone()], causes(&review)));
    }
}

#[test]
fn a_diff_claims_nothing_of_what_it_leaves_out() {
    // The definitions are out of sight and unchanged, so this is another operand and no renumbering.
    let review = Review::of_diff(&diff_to(&CHECKS.replace("ret i8 [[TMP2]]", "ret i8 [[TMP1]]")), &[]);
    assert_eq!(causes(&review), ["An operand of `ret` is another value: 1 line in `@f`"]);
    let renamed = Review::of_diff(&diff_to(&CHECKS.replace("TMP2", "TMP9")), &[]);
    assert!(
        renamed.summary()[0].starts_with("Nothing that was compared")
            && renamed.files[0].differences.weakenings.is_empty()
    );
}

#[test]
fn a_file_that_is_no_test_is_named_and_never_taken_for_unchanged() {
    let review = Review::of_diff("--- a/x.cpp\n+++ b/x.cpp\n@@ -1 +1 @@\n-int a;\n+int b;\n", &[]);
    assert!(review.markdown().contains("- `x.cpp`: it is no test") && !review.markdown().contains("No differences"));
}

#[test]
fn markdown_keeps_the_users_text_in_code() {
    let new = CHECKS.replace("@a()", "@a(``` <img src=x>)");
    let markdown = Review { files: vec![ReviewedFile::new("a`<b>.ll", [CHECKS.into(), new], false)] }.markdown();
    assert!(
        markdown.contains("`a'<b>.ll:6`") && markdown.contains("\n  + ; CHECK-NEXT:    call void @a(``` <img"),
        "{markdown}"
    );
}

fn function(body: &str) -> String {
    format!("define i8 @f(i8 %x) {{\nentry:\n{}\n}}\n", body.replace("; ", "\n"))
}

fn timeline(dump: &str) -> Timeline {
    assert!(is_dump(dump));
    Timeline::new(dump, &Dump::read(dump), 0)
}

fn effects(dump: &str) -> Vec<String> {
    timeline(dump)
        .steps
        .iter()
        .map(|it| format!("{} {:?}{}", it.pass, it.effect, if it.is_unsure { "?" } else { "" }))
        .collect()
}

const STATES: [&str; 4] = [
    "  %a = mul i8 %x, 2;   ret i8 %a",
    "  %b = mul i8 %x, 2;   ret i8 %b",
    "  %b = shl i8 %x, 1;   ret i8 %b",
    "  br label %end; end:;   ret i8 %x",
];

fn dump(when: &str) -> String {
    STATES
        .iter()
        .zip("ABCD".chars())
        .map(|(body, pass)| format!("; *** IR Dump {when} {pass} on f ***\n{}", function(body)))
        .collect()
}

#[test]
fn a_change_belongs_to_the_pass_before_its_dump() {
    assert_eq!(effects(&dump("After")), ["A First", "B Renamed", "C Code", "D Graph"]);
    assert_eq!(effects(&dump("Before").replace('\n', "\r\n")), ["Start First", "A Renamed", "B Code", "C Graph"]);
    let gone = dump("After")
        + "*** IR Dump After E on [module] omitted because no change ***\n*** IR Dump After F on [module] ***\n; ModuleID = 'a'\n";
    assert_eq!(effects(&gone)[4..], ["E Unchanged", "F Deleted"]);
}

#[test]
fn a_diff_of_a_pass_is_read_with_or_without_its_colours_and_its_functions_name() {
    let start = format!("*** IR Dump At Start ***\n{}", function(STATES[0]));
    let body = " entry:\n\x1b[31m-  %a = mul i8 %x, 2\x1b[0m\n+  %a = shl i8 %x, 1\n   ret i8 %a\n";
    for banner in ["A on f ***\n", "A on [module] ***\n\n*** IR for function [module] ***\n"] {
        let found = timeline(&format!("{start}*** IR Dump After {banner}{body}"));
        assert_eq!(
            (found.steps[1].changes, found.steps[1].file.source.given()),
            (1, &*function("  %a = shl i8 %x, 1;   ret i8 %a"))
        );
    }
}

#[test]
fn what_a_loop_pass_may_have_done_outside_its_loop_is_marked() {
    let whole = |pass: &str, step: u8, result: u8| {
        format!(
            "*** IR Dump {pass} on f ***\n{}",
            function(&format!(
                "  br label %l; l:;   %i = add i8 %x, {step};   br i1 true, label %l, label %e; e:;   br label %z; z:;   ret i8 {result}"
            ))
        )
    };
    let in_loop = "*** IR Dump After L on loop %l in function f ***\n\n; Loop:\nl:\n  %i = add i8 %x, 2\n  br i1 true, label %l, label %e\n";
    let start = whole("After A", 1, 0) + in_loop;
    assert_eq!(effects(&(start.clone() + &whole("After B", 2, 5))), ["A First", "L Code", "B Code?"]);
    assert_eq!(
        effects(&(start + &whole("Before B", 2, 5) + &whole("After B", 2, 5))),
        ["A First", "L Code", "B Unchanged"]
    );
}

#[test]
fn mlir_functions_are_followed_in_and_out_of_their_module() {
    let dump = "// -----// IR Dump After CSE (cse) //----- //\nfunc.func @f() {\n  t.a\n  return\n}\n\n\
        // -----// IR Dump After B (b) ('builtin.module' operation) //----- //\nmodule {\n  func.func @f() {\n    t.a\n    return\n  }\n}\n\n\
        // -----// IR Dump After C (c) //----- //\nfunc.func @f() {\n  return\n}\n";
    assert_eq!(effects(dump), ["CSE (cse) First", "B (b) Unchanged", "C (c) Code"]);
}

#[test]
fn an_instruction_has_a_history_and_a_directive_its_pass() {
    let timeline = timeline(&dump("After"));
    let offset = timeline.steps[1].file.source.text().find("%b =").unwrap() as u32;
    let history: Vec<_> = timeline.history(1, offset).iter().map(|it| (it.step, it.kind)).collect();
    assert_eq!(history, [(0, ChangeKind::Added), (2, ChangeKind::Changed), (3, ChangeKind::Removed)]);
    let test = TestFile::new(
        "",
        "; CHECK-LABEL: @f(\n; CHECK: mul i8\n; CHECK: udiv exact\n; CHECK: ret i8\n; CHECK-LABEL: @g(\n",
    );
    let blamed: Vec<_> = blame(&timeline, &test).unwrap().iter().map(|it| (it.line.number, it.step)).collect();
    assert_eq!(blamed, [(2, Some(2)), (3, None)]);
}

#[test]
fn a_diff_is_never_called_empty_for_what_surrounds_its_hunks() {
    let hunk = "diff --git a/t.ll b/t.ll\n--- a/t.ll\n+++ b/t.ll\n@@ -1,2 +1,2 @@\n\
        -define i8 @f(i8 %x, i8 %y) {\n+define i8 @f(i8 %y, i8 %x) {\n entry:\n";
    let review = Review::of_diff(&format!("From 1\nSubject: t\n\n```llvm\nret void\n```\n---\n{hunk}"), &[]);
    assert_eq!(*review.groups()[0].cause, Cause::SwappedNames);
    let renamed = "diff --git a/t.ll b/t.off\nsimilarity index 100%\nrename from t.ll\nrename to t.off\n";
    assert!(diff::is_diff(renamed) && Review::of_diff(renamed, &[]).files[0].problem.is_some());
}
