use super::*;
use crate::filecheck::{self, Verdict};
use crate::repair::strength::tests::{CLAMP, file, options};
use crate::repair::tighten::tighten;
use crate::text::apply_edits;

fn applied(test: &str, draft: Draft) -> String {
    assert_eq!(draft.left, []);
    String::from_utf8(apply_edits(test.as_bytes(), &draft.edits).unwrap()).unwrap()
}

fn drafted(test: &str, output: &str, lines: &[RangeInclusive<u32>]) -> String {
    let choice = Choice { lines: lines.to_vec(), ..Choice::default() };
    applied(test, draft(&file(test), &options(""), &file(output), &choice).unwrap())
}

fn tightened(test: &str, output: &str, lines: &[RangeInclusive<u32>]) -> String {
    applied(test, tighten(&file(test), &options(""), &file(output), lines).unwrap())
}

fn passes(test: &str, output: &str) -> bool {
    filecheck::check(test.as_bytes(), output.as_bytes(), &options("")).verdict == Verdict::Pass
}

#[test]
fn checks_of_llvm_ir_outlast_renaming_and_notice_swapped_targets() {
    let test = drafted(CLAMP, CLAMP, &[]);
    assert!(passes(&test, &CLAMP.replace("%y", "%7").replace("high", "if.then")), "{test}");
    assert!(!passes(&test, &CLAMP.replace("%high, label %low", "%low, label %high")), "{test}");
    assert_eq!(drafted(&test, CLAMP, &[]), test);
}

#[test]
fn tightening_ties_targets_to_their_blocks() {
    let test = "; CHECK: br i1 %over, label [[A:%.*]], label [[B:%.*]]\n";
    let swapped = CLAMP.replace("%high, label %low", "%low, label %high");
    assert!(passes(test, &swapped) && !passes(&tightened(test, CLAMP, &[]), &swapped));
}

#[test]
fn tightening_a_line_keeps_the_tests_own_variables() {
    let test = "; CHECK: [[SUM:%.*]] = add\n; CHECK: ret i8 %top\n";
    let wanted =
        "; CHECK: [[SUM:%.*]] = add\n; CHECK-NEXT: [[OVER:%.*]] = icmp sgt i8 [[SUM]], %top\n; CHECK: ret i8 %top\n";
    assert!(tightened(test, CLAMP, &[4..=4]).ends_with(wanted), "{}", tightened(test, CLAMP, &[4..=4]));
}

const ID: &str = "define i8 @id(i8 %x) {\n  ret i8 %x\n}\n";

#[test]
fn a_new_function_of_a_generated_test_is_laid_out_as_the_script_does() {
    let checked = |name: &str| {
        format!(
            "define i8 @{name}(i8 %x) {{\n; CHECK-LABEL: define i8 @{name}(\n; CHECK-SAME: i8 [[X:%.*]]) {{\n\
             ; CHECK-NEXT:    ret i8 [[X]]\n;\n  ret i8 %x\n}}\n"
        )
    };
    assert_eq!(drafted(ID, ID, &[]), checked("id"));
    let first = CLAMP.replace("@clamp", "@first");
    let test = drafted(&first, &first, &[]);
    assert_eq!(drafted(&[&test, ID].concat(), &[&first, ID].concat(), &[]), test + &checked("id"));
}

#[test]
fn line_ends_are_the_tests() {
    assert_eq!(drafted(&ID.replace('\n', "\r\n"), ID, &[]), drafted(ID, ID, &[]).replace('\n', "\r\n"));
}

#[test]
fn a_function_with_only_an_exclusion_has_checks() {
    let test = format!("; CHECK-LABEL: @id(\n; CHECK-NOT: call\n{ID}");
    assert_eq!(drafted(&test, ID, &[]), test);
}

#[test]
fn checks_of_mlir_capture_aliases_values_and_blocks() {
    let code = "#map = affine_map<(d0) -> (d0 + 1)>\nfunc.func @f(%arg0: index) -> index {\n  \
                %0 = affine.apply #map(%arg0)\n  cf.br ^bb1\n^bb1:\n  return %0 : index\n}\n";
    let checks = "\
// CHECK:       #[[$MAP:.*]] = affine_map<(d0) -> (d0 + 1)>
// CHECK-LABEL: func.func @f(
// CHECK-SAME: %[[ARG0:.*]]: index) -> index {
// CHECK-NEXT:    %[[VAL_0:.*]] = affine.apply #[[$MAP]](%[[ARG0]])
// CHECK-NEXT:    cf.br ^[[BB1:bb[0-9]+]]
// CHECK-NEXT:  ^[[BB1]]:
// CHECK-NEXT:    return %[[VAL_0]] : index
// CHECK-NEXT:  }
";
    assert_eq!(drafted(code, code, &[]), code.replace("func.func", &format!("{checks}func.func")));
}

#[test]
fn checks_of_mir_name_registers_by_opcode_and_leave_no_gap() {
    let code = "---\nname: f\nbody: |\n  bb.0:\n    liveins: $w0\n  \n    %0:_(s32) = G_CONSTANT i32 1\n    \
                $w0 = COPY %0(s32)\n...\n";
    let checks = "  ; CHECK-LABEL: name: f
  ; CHECK:       bb.0:
  ; CHECK-NEXT:    liveins: $w0
  ; CHECK-NEXT:  {{  $}}
  ; CHECK-NEXT:    [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 1
  ; CHECK-NEXT:    $w0 = COPY [[C]](s32)
";
    assert_eq!(drafted(code, code, &[]), code.replace("  bb.0:", &format!("{checks}  bb.0:")));
}

const ASSEMBLY: &str = "\t.type\tid,@function\nid: // @id\n// %bb.0:\n\tcbz\tw0, .LBB0_2\n// %bb.1:\n\
                        \t// kill: def $w0\n\tmov\tw0, #1 // =0x1\n.LBB0_2: // %common.ret\n\tret\n.Lfunc_end0:\n";

#[test]
fn an_instruction_is_not_found_in_the_comment_above_it() {
    let test = drafted(ID, ASSEMBLY, &[]);
    assert!(test.contains("; CHECK-NEXT:  [[LBB0_2]]:\n; CHECK-NEXT:    {{^}} ret\n"), "{test}");
    assert!(passes(&test, &ASSEMBLY.replace("LBB0", "LBB7")));
}

#[test]
fn generated_checks_of_assembly_keep_labels_and_comments() {
    let test = drafted(&format!("; NOTE: by utils/update_llc_test_checks.py\n{ID}"), ASSEMBLY, &[]);
    let checks = "\
; CHECK-NEXT:    // kill: def $w0
; CHECK-NEXT:    mov w0, #1 // =0x1
; CHECK-NEXT:  .LBB0_2: // %common.ret
; CHECK-NEXT:    ret
";
    assert!(test.contains(checks), "{test}");
}

#[test]
fn a_label_whose_address_is_taken_is_captured() {
    let output = ASSEMBLY.replace("mov\tw0, #1", "adr\tx0, .LBB0_2");
    assert!(passes(&drafted(ID, &output, &[]), &output.replace("LBB0", "LBB7")));
}

#[test]
fn a_line_that_looks_like_a_later_one_is_tied_to_the_line_above() {
    let output =
        "define void @f() {\n  call void @a()\n  call void @b()\n  call void @c()\n  call void @b()\n  ret void\n}\n";
    let test = tightened("; CHECK-LABEL: @f(\n", output, &[3..=3]);
    assert!(test.ends_with("call void @a()\n; CHECK-NEXT: call void @b()\n"), "{test}");
}
