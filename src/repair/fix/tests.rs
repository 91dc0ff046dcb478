use super::*;
use crate::lit::read_log;
use crate::text::apply_edits;

/// The test after the chosen repairs for one output, and all the repairs.
pub fn repaired_with(test: &str, output: &str, flags: &[&str], choice: &Choice) -> (String, Repairs) {
    let (file, output) = (TestFile::new("t.ll", test), TestFile::new("", output));
    let options = Options::parse(&flags.iter().map(|&flag| flag.into()).collect::<Vec<_>>()).unwrap();
    taken(&file, &Reader::with_others(&file, options, Seen::Whole(&output), None), choice)
}

fn taken(test: &TestFile, readers: &[Reader], choice: &Choice) -> (String, Repairs) {
    let repairs = fix(test, readers, 0);
    let edits = repairs.accept(test, readers, choice).unwrap().edits;
    (String::from_utf8(apply_edits(test.source.given().as_bytes(), &edits).unwrap()).unwrap(), repairs)
}

fn function(body: &str) -> String {
    format!("define i8 @f(i8 %x, i8 %y) {{\n{}}}\n", body.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

/// `change` has the test's lines, with `-` before those that go and `+` before those that come.
#[track_caller]
fn assert_repair(change: &str, output: &str) -> Repairs {
    let side = |own: char, other: char| -> String {
        let lines = change.split_inclusive('\n').filter(|line| !line.starts_with(other));
        lines.map(|line| line.strip_prefix(own).unwrap_or(line)).collect()
    };
    let (test, repairs) = repaired_with(&side('-', '+'), output, &[], &Choice::All);
    assert_eq!(test, side('+', '-'));
    repairs
}

fn grades(repairs: &Repairs) -> Vec<Grade> {
    repairs.repairs.iter().map(|repair| repair.grade).collect()
}

fn reasons(repairs: &Repairs) -> Vec<LeftReason> {
    repairs.left.iter().map(|left| left.reason).collect()
}

#[test]
fn only_the_tokens_that_differ_change() {
    let change = "-; CHECK:   [[S:%.*]] = add   i8 %x, {{.*}}\n+; CHECK:   [[S:%.*]] = add nsw i8 %x, {{.*}}\n; CHECK: ret i8 [[S]]\n";
    let repairs = assert_repair(change, &function("%s = add nsw i8 %x, 1\nret i8 %s"));
    assert_eq!((grades(&repairs), &*repairs.repairs[0].title), (vec![Grade::Substantive], "`nsw` was added"));
}

#[test]
fn the_uses_of_a_folded_value_take_the_capture_that_holds_what_is_there_now() {
    let change = "; CHECK: [[A:%.*]] = mul i8\n-; CHECK-NEXT: [[B:%.*]] = or i8 [[A]], 0\n\
                  -; CHECK-NEXT: ret i8 [[B]]\n+; CHECK-NEXT: ret i8 [[A]]\n";
    assert_eq!(assert_repair(change, &function("%0 = mul i8 %x, %y\nret i8 %0")).repairs.len(), 1);
}

#[test]
fn a_new_value_gets_a_capture_in_the_style_and_the_columns_of_the_test() {
    let change = "  ; CHECK:      %[[a:.+]] = mul i8\n+  ; CHECK-NEXT: %[[xor:.+]] = xor i8 %[[a]], -1\n\
                  -  ; CHECK-NEXT: ret i8 %[[a]]\n+  ; CHECK-NEXT: ret i8 %[[xor]]\n";
    assert_repair(change, &function("%0 = mul i8 %x, %y\n%1 = xor i8 %0, -1\nret i8 %1"));
}

#[test]
fn an_operand_stays_tied_to_its_definition_even_where_lines_are_skipped() {
    let change = "-; CHECK: [[A:%.*]] = freeze i8 %x\n+; CHECK: [[A:%.*]] = sub i8 0, %x\n; CHECK: ret i8 [[A]]\n";
    assert_repair(change, &function("%0 = sub i8 0, %x\n%1 = mul i8 %y, %y\nret i8 %0"));
}

#[test]
fn a_head_is_repaired_without_swallowing_its_continuations() {
    let change = "-// CHECK: %[[P:.+]] = old.pack %a\n+// CHECK: %[[P:.+]] = new.pack %a\n\
                  // CHECK-SAME: tiles = [8]\n// CHECK: return %[[P]]\n";
    assert_repair(change, "func.func @f(%a: f32) {\n  %0 = new.pack %a tiles = [8] : f32\n  return %0 : f32\n}\n");
}

#[test]
fn a_lost_line_is_not_paired_with_a_like_one_in_another_block() {
    let change = "; CHECK: [[A:%.*]] = add i8 %x, 1\n-; CHECK-NEXT: [[B:%.*]] = add i8 [[A]], 0\n\
                  ; CHECK-NEXT: br label %next\n; CHECK: ret i8\n";
    assert_repair(change, &function("%a = add i8 %x, 1\nbr label %next\nnext:\n%c = add i8 %a, 7\nret i8 %c"));
}

#[test]
fn the_operands_of_a_phi_change_places_with_their_wildcards() {
    let change = "-; CHECK: phi i8 [ 0, %a ], [ 0, {{%.*}} ], [ 1, %b ]\n+; CHECK: phi i8 [ 0, {{%.*}} ], [ 1, %b ], [ 0, %a ]\n";
    let repairs = assert_repair(change, &function("%p = phi i8 [ 0, %c ], [ 1, %b ], [ 0, %a ]"));
    assert_eq!(grades(&repairs), [Grade::Cosmetic]);
}

#[test]
fn names_orders_and_syntax_are_cosmetic_and_come_last() {
    let test = "; CHECK: %a = load i8, i8* @g\n; CHECK-NEXT: %old = add i8 %a, 1\n; CHECK-NEXT: %m = mul i8 %old, %x\n\
                ; CHECK-NEXT: %c = icmp eq i8 %x, %y\n; CHECK-NEXT: %d = sub i8 %x, %y\n";
    let output = function(
        "%a = load i8, ptr @g\n%new = add i8 %a, 1\n%m = mul i8 %new, %x\n%c = icmp ne i8 %x, %y\n%d = sub i8 %y, %x",
    );
    let (cosmetic, repairs) = repaired_with(test, &output, &[], &Choice::Cosmetic);
    assert_eq!(cosmetic, test.replace("i8*", "ptr").replace("%old", "%new"));
    assert!(grades(&repairs).is_sorted_by(|one, next| one >= next) && grades(&repairs)[1] == Grade::Substantive);
}

#[test]
fn another_operand_a_swapped_edge_and_a_moved_store_are_never_cosmetic() {
    let cases = [
        ("; CHECK: %a = add i8 %x, 1\n; CHECK-NEXT: ret i8 %a\n", "%a = add i8 %x, 1\nret i8 %y"),
        ("; CHECK: br i1 %c, label %a, label %b\n", "br i1 %c, label %b, label %a"),
        ("; CHECK: store i8 1, ptr @g\n; CHECK-NEXT: store i8 2, ptr @h\n", "store i8 2, ptr @h\nstore i8 1, ptr @g"),
        ("; CHECK: phi i8 [ 0, %a ], [ 1, %b ]\n", "%p = phi i16 [ 1, %b ], [ 0, %a ]"),
    ];
    for (test, body) in cases {
        let (cosmetic, repairs) = repaired_with(test, &function(body), &[], &Choice::Cosmetic);
        assert_eq!((&*cosmetic, repairs.repairs.is_empty()), (test, false));
    }
}

#[test]
fn the_repairs_of_one_cause_leave_the_others_alone() {
    let test = "; CHECK: add i8 %x, 1\n; CHECK: add i8 %y, 2\n; CHECK: ret i8 0\n";
    let output = function("%a = add nuw i8 %x, 1\n%b = add nuw i8 %y, 2\nret i8 5");
    let (_, repairs) = repaired_with(test, &output, &[], &Choice::All);
    let chosen = Choice::Only(repairs.of_mismatches(&repairs.explanation.groups[0].mismatches));
    assert_eq!(repaired_with(test, &output, &[], &chosen).0, test.replace("add", "add nuw"));
}

#[test]
fn what_must_not_be_repaired_is_left_with_its_reason() {
    let cases = [
        ("; CHECK-NOT: mul\n; CHECK: ret\n", function("%a = mul i8 %x, 2\nret i8 %a"), LeftReason::Excluded),
        ("; CHECK: ret\n", " \n".into(), LeftReason::EmptyOutput),
        ("; CHECK: ret i8 0\n", "opt: t.ll:3:7: error: expected type\n  ret i9 0\n".into(), LeftReason::ToolError),
        ("; CHECK-LABEL: @gone(\n; CHECK: ret i8 0\n", "nothing like it\nret i8 1\n".into(), LeftReason::Label),
        ("; CHECK-LABEL: @f(\n; CHECK: fdiv fast\n", function("ret i8 0"), LeftReason::NothingLeft),
    ];
    for (test, output, reason) in cases {
        let (after, repairs) = repaired_with(test, &output, &[], &Choice::All);
        assert_eq!((&*after, reasons(&repairs)), (test, vec![reason]));
    }
}

#[test]
fn a_test_of_diagnostics_is_repaired_against_them() {
    assert_repair(
        "-; CHECK: error: expected a type\n+; CHECK: error: expected a value\n",
        "t.ll:1:1: error: expected a value\n",
    );
}

#[test]
fn code_line_ends_and_a_byte_order_mark_stay_as_they_are() {
    let test = "\u{feff}; CHECK: add i8 %x, 1\r\n  %b = or i8 %a, 0 ; CHECK-NEXT: or i8\r\n; CHECK-NEXT: ret i8 0";
    let (after, _) = repaired_with(test, &function("%a = add i8 %x, 2\nret i8 1"), &[], &Choice::All);
    assert_eq!(after, "\u{feff}; CHECK: add i8 %x, 2\r\n  %b = or i8 %a, 0\r\n; CHECK-NEXT: ret i8 1");
}

#[test]
fn new_text_cannot_become_a_variable_or_a_regex() {
    let (after, _) = repaired_with("CHECK: one\nCHECK-NEXT: two\n", "one\nx [[y]] {{z}}\ntwo\n", &[], &Choice::All);
    let passes =
        |output: &str| crate::filecheck::check(after.as_bytes(), output.as_bytes(), &Options::default()).verdict;
    assert_eq!(
        [passes("one\nx [[y]] {{z}}\ntwo\n"), passes("one\nx [[y]] z\ntwo\n")].map(|it| it.exit_status()),
        [0, 1]
    );
}

const GENERATED: &str = "; NOTE: Assertions have been autogenerated by utils/update_test_checks.py\n";

#[test]
fn a_generated_test_keeps_the_conventions_of_its_script() {
    let change = "; CHECK-LABEL: @f(\n-; CHECK-NEXT:    ret i8 [[X:%.*]]\n+; CHECK-NEXT:    [[TMP1:%.*]] = add i8 [[X:%.*]], 1\n\
                  +; CHECK-NEXT:    br label [[EXIT:%.*]]\n+; CHECK:       exit:\n+; CHECK-NEXT:    ret i8 [[TMP1]]\n";
    let output = "define i8 @f(i8 %x) {\n  %1 = add i8 %x, 1\n  br label %exit\n\nexit:\n  ret i8 %1\n}\n";
    let repairs = assert_repair(&format!("{GENERATED}{change}"), output);
    assert_eq!(repairs.regenerate.unwrap(), "utils/update_test_checks.py t.ll");
}

fn repaired_for_calls(test: &str, outputs: &[Option<&str>]) -> (String, Repairs) {
    let file = TestFile::new("t.ll", test);
    let outputs: Vec<Option<TestFile>> =
        outputs.iter().map(|it| it.map(|body| TestFile::new("", function(body)))).collect();
    let readers = Reader::all_of(&file, |id| outputs[id.index()].as_ref().map_or(Seen::Unknown, Seen::Whole));
    taken(&file, &readers.into_iter().map(|(_, reader)| reader).collect::<Vec<_>>(), &Choice::All)
}

const RUN_LINES: &str = "; RUN: a | FileCheck %s --check-prefixes=CHECK,A --allow-unused-prefixes\n\
                         ; RUN: b | FileCheck %s --check-prefixes=CHECK,B --allow-unused-prefixes\n";

#[test]
fn calls_that_agree_share_a_repair_and_one_without_an_output_is_unchecked() {
    let test = format!("{RUN_LINES}; CHECK: ret i8 0\n");
    for (second, unchecked) in [(Some("ret i8 1"), vec![]), (None, vec![1])] {
        let (after, repairs) = repaired_for_calls(&test, &[Some("ret i8 1"), second]);
        assert_eq!((after, repairs.unchecked_calls), (test.replace("i8 0", "i8 1"), unchecked));
    }
}

#[test]
fn calls_that_disagree_split_the_line_or_in_a_generated_test_the_function() {
    let checks = "; CHECK-LABEL: @f(\n; CHECK-NEXT:    ret i8 0\n";
    let (after, _) = repaired_for_calls(&format!("{RUN_LINES}{checks}"), &[Some("ret i8 1"), Some("ret i8 0")]);
    assert_eq!(after, format!("{RUN_LINES}; CHECK-LABEL: @f(\n; A-NEXT:    ret i8 1\n; B-NEXT:    ret i8 0\n"));
    let (after, _) =
        repaired_for_calls(&format!("{GENERATED}{RUN_LINES}{checks}"), &[Some("ret i8 1"), Some("ret i8 0")]);
    let split = "; A-LABEL: @f(\n; A-NEXT:    ret i8 1\n;\n; B-LABEL: @f(\n; B-NEXT:    ret i8 0\n";
    assert_eq!(after, format!("{GENERATED}{RUN_LINES}{split}"));
}

#[test]
fn a_call_with_no_prefix_of_its_own_is_given_one() {
    let test =
        "; RUN: a | FileCheck %s\n; RUN: b | FileCheck -check-prefix CHECK %s\n; CHECK: @f(\n; CHECK: ret i8 0\n";
    let (after, _) = repaired_for_calls(test, &[Some("ret i8 1"), Some("ret i8 0")]);
    let run_lines =
        "; RUN: a | FileCheck %s --check-prefixes=CHECK,CHECK1\n; RUN: b | FileCheck -check-prefixes CHECK,CHECK2 %s\n";
    assert_eq!(after, format!("{run_lines}; CHECK: @f(\n; CHECK1: ret i8 1\n; CHECK2: ret i8 0\n"));
}

#[test]
fn a_split_that_would_leave_a_prefix_unused_is_left() {
    let test = "; RUN: a | FileCheck %s\n; RUN: b | FileCheck %s\n; CHECK: ret i8 0\n";
    let (after, repairs) = repaired_for_calls(test, &[Some("ret i8 1"), Some("ret i8 0")]);
    assert_eq!((&*after, reasons(&repairs)), (test, vec![LeftReason::Disagreement]));
}

/// The third directive of `LOGGED` has failed, and the dump shows these lines from the tenth on.
fn repaired_from_log(shown: &[&str]) -> (String, Repairs) {
    const LOGGED: &str = "; CHECK: [[V:%.*]] = load\n; CHECK: [[A:%.*]] = mul i8\n; CHECK-NEXT: [[B:%.*]] = add i8 [[A]], 1\n\
                          ; CHECK-NEXT: store i8 [[B]]\n; CHECK: ret i8 [[B]]\n";
    let mut log = format!(
        "t.ll:3:15: error: CHECK-NEXT: expected string not found in input\n{}\n              ^\n\
         <stdin>:10:13: note: scanning from here\n{}\n            ^\n\nInput file: <stdin>\nCheck file: t.ll\n\n\
         Input was:\n<<<<<<\n          .\n          .\n          .\n",
        LOGGED.lines().nth(2).unwrap(),
        shown[0]
    );
    log.extend(shown.iter().zip(10..).map(|(line, number)| format!("         {number}: {line} \n")));
    let (failures, file) =
        (read_log(&(log + "          .\n          .\n          .\n>>>>>>\n")), TestFile::new("t.ll", LOGGED));
    let (after, repairs) =
        taken(&file, &Reader::with_others(&file, Options::default(), Seen::Logged(&failures[0]), None), &Choice::All);
    (after.lines().skip(2).take(2).collect::<Vec<_>>().join("\n"), repairs)
}

#[test]
fn a_log_repairs_what_it_shows_and_leaves_what_rests_on_other_lines() {
    let (after, repairs) = repaired_from_log(&[" %3 = mul i8 %1, 3", " %4 = add nsw i8 %3, 1", " store i8 %4, ptr @g"]);
    assert_eq!(after, "; CHECK-NEXT: [[B:%.*]] = add nsw i8 [[A]], 1\n; CHECK-NEXT: store i8 [[B]]");
    assert_eq!(reasons(&repairs), []);
    // `%1` may be what `V` holds; and `B` is used below the window.
    for shown in [
        &[" %3 = mul i8 %1, 3", " %4 = add i8 %1, 1", " store i8 %4, ptr @g"][..],
        &[" %3 = mul i8 %1, 3", " store i8 %3, ptr @g"],
    ] {
        let (_, repairs) = repaired_from_log(shown);
        assert_eq!((repairs.repairs.len(), reasons(&repairs).last()), (0, Some(&LeftReason::Unseen)), "{shown:?}");
    }
}
