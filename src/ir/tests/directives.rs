//! The graphs that directives spell.

use super::*;

pub const GENERATED: &str = "; RUN: opt -S %s | FileCheck %s
; CHECK-LABEL: define i8 @f(
; CHECK-SAME: i8 [[A:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[TOP:.*]]
; CHECK:       [[TOP]]:
; CHECK-NEXT:    [[I:%.*]] = phi i8 [ [[A]], %[[ENTRY]] ], [ [[NEXT:%.*]], %[[TOP]] ]
; CHECK-NEXT:    [[NEXT]] = add i8 [[I]], 1
; CHECK-NOT:     br label %wrong
; CHECK-NEXT:    br i1 {{.*}}, label %[[TOP]], label %[[END:.*]], !llvm.loop [[LOOP0:![0-9]+]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret i8 [[NEXT]]
; CHECK: [[LOOP0]] = distinct !{[[LOOP0]]}
";

pub const CLANG: &str = "// RUN: %clang_cc1 -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,O0
// RUN: %clang_cc1 -O1 -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,O1
// CHECK-LABEL: define {{[^@]+}}@pick
// CHECK-SAME: (i32 noundef [[C:%.*]]) #[[ATTR0:[0-9]+]] {
// O0-NEXT:    br i1 [[C]], label [[IF_THEN:%.*]], label [[TMP3:%.*]]
// O0:       if.then:
// O0-NEXT:    br label [[TMP3]]
// O0:       3:
// O0-NEXT:    [[R:%.*]] = phi i32 [ 1, [[IF_THEN]] ], [ 0, [[TMP0:%.*]] ]
// O0-NEXT:    ret i32 [[R]]
// O1-NEXT:    ret i32 0
int pick(int c) {
  if (c) { return 1; }
  return 0;
}
";

pub const MLIR: &str = r"// CHECK-LABEL: func @f(
// CHECK-SAME: %[[N:.*]]: index
// CHECK: linalg.generic
// CHECK-NEXT: ^bb0(%[[E:.*]]: f32):
// CHECK-NEXT: linalg.yield %[[E]]
// CHECK: memref.load %{{.*}}{{\[}}%[[N]]]
// CHECK: cf.br ^[[TOP:.*]](%[[N]] : index)
// CHECK: ^[[TOP]](%[[I:.*]]: index):
// CHECK: cf.cond_br %{{.*}}, ^[[TOP]](%[[I]] : index), ^bb2
// CHECK: ^bb{{.*}}:
// CHECK: return
";

fn checks(patterns: &[&str]) -> Vec<String> {
    graphs(&patterns.iter().map(|pattern| format!("; CHECK{pattern}\n")).collect::<String>())
}

#[test]
fn variables_tie_branches_to_blocks() {
    assert_eq!(graphs(GENERATED), ["CHECK @f ENTRY>TOP TOP>TOP:T,END:F END"]);
    assert_eq!(phis(GENERATED), ["[[I:%.*]]=[[A]](3)@ENTRY [[NEXT:%.*]](8)@TOP"]);
    assert_eq!(values(GENERATED), ["[[A:%.*]] 3 [7]", "[[I:%.*]] 7 [8]", "[[NEXT]] 8 [7, 12]"]);
}

#[test]
fn prefixes_share_a_label_and_old_names_are_inferred() {
    assert_eq!(graphs(CLANG), ["O0 @pick #0>~if.then:T,~3:F if.then>~3 3", "O1 @pick #0"]);
    assert_eq!(phis(CLANG), ["[[R:%.*]]=1@if.then 0@"]);
}

#[test]
fn mlir_patterns_need_no_braces() {
    assert_eq!(graphs(MLIR), ["CHECK @f ^bb0>^TOP ^TOP>^TOP:T,~^bb{{.*}}:F ^bb{{.*}}", "CHECK @f ^bb0"]);
    assert_eq!(phis(MLIR), ["%[[I:.*]]=%[[N]](2)@^bb0 %[[I]](8)@^TOP"]);
}

#[test]
fn a_use_is_of_the_latest_definition() {
    let patterns = ["-LABEL: @f(", "-NEXT: br label %[[B:.*]]", ": [[B]]:", "-NEXT: br label %[[B:.*]]", ": [[B]]:"];
    let module = read(&Source::new(patterns.map(|pattern| format!("; CHECK{pattern}\n")).concat()));
    assert_eq!(module.functions[0].edges.iter().map(|edge| edge.to).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn blocks_whose_labels_were_left_out_pair_off_by_number() {
    let branch = "-NEXT: br i1 %c, label [[TMP7:%.*]], label [[TMP3:%.*]]";
    let patterns = ["-LABEL: @f(", branch, ": br label [[TMP7]]", ": ret void"];
    assert_eq!(checks(&patterns), ["CHECK @f #0>~#2:T,~#1:F #1>~#2 #2"]);
}

#[test]
fn sparse_patterns_give_what_they_state() {
    let patterns =
        ["-LABEL: @f(", "-LABEL: join:", "-NEXT: phi i8 [ 0, %entry ],", "-SAME: [ 1, %side ]", ": br{{.*}}label %far"];
    assert_eq!(checks(&patterns), ["CHECK @f entry>join side>join join>~far far"]);
}

#[test]
fn directives_without_a_label_belong_to_the_function_around_them() {
    let function = |name| format!("define void @{name}() {{\n; CHECK: ret void\n  ret void\n}}\n");
    assert_eq!(graphs(&(function("a") + &function("b"))), ["@a 0", "CHECK @a #0", "@b 0", "CHECK @b #0"]);
}

#[test]
fn generated_assembly_stops_before_its_jump_table() {
    let start = ["-LABEL: f:", ": # %bb.0:", "-NEXT: ja .LBB0_3", "-NEXT: # %bb.1:", "-NEXT: jmpq *.LJTI0_0(,%rax,8)"];
    let end = ["-NEXT: .LBB0_2: # %one", "-NEXT: incl %eax", "-NEXT: .LBB0_3:", "-NEXT: ret{{[l|q]}}"];
    assert_eq!(
        checks(&[&start[..], &end].concat()),
        ["CHECK @f bb.0>.LBB0_3:T,bb.1:F bb.1>~.LBB0_2 .LBB0_2>.LBB0_3 .LBB0_3"]
    );
}

#[test]
fn generated_mir_has_variables_for_registers() {
    let text = "# CHECK-LABEL: name: f\n# CHECK: bb.0.entry:\n# CHECK-NEXT: successors: %bb.1(0x80000000)\n# CHECK-NEXT: {{  $}}
# CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = COPY $w0\n# CHECK-NEXT: bb.1:\n# CHECK-NEXT: [[P:%[0-9]+]]:_(s32) = G_PHI [[C]](s32), %bb.0
# CHECK-NEXT: RET_ReallyLR";
    assert_eq!(graphs(text), ["CHECK @f bb.0.entry>bb.1 bb.1"]);
    assert_eq!(phis(text), ["[[P:%[0-9]+]]=[[C]](s32)(5)@bb.0.entry"]);
}

#[test]
fn a_label_may_leave_its_marks_open() {
    let patterns = ["-LABEL: @f(", "-NEXT: br label {{%?}}[[A:.+]]", ": [[A]]{{:|$}}", "-NEXT: ret void"];
    assert_eq!(checks(&patterns), ["CHECK @f #0>A A"]);
}

#[test]
fn a_label_may_have_its_colon_in_a_regex() {
    let text = "; CHECK-LABEL: define void @f(\n; CHECK-NEXT: a:\n; CHECK-NEXT: br label %[[E:.+]]\n; CHECK: [[E]]{{:}}\n; CHECK-NEXT: ret void";
    assert_eq!(graphs(text), ["CHECK @f a>E E"]);
}

fn followed(test: &str, output: &str) -> Option<Vec<String>> {
    let source = Source::new(test);
    let outcome = crate::filecheck::check(test.as_bytes(), output.as_bytes(), &Default::default());
    let bindings = outcome.directives.iter().flat_map(|directive| &directive.bindings);
    let module = follow_captures(&source, &directives_of(&source), &read(&source), bindings)?;
    Some(module.functions.iter().map(describe).collect())
}

#[test]
fn with_an_output_an_edge_follows_what_its_capture_matched() {
    let test = "; CHECK-LABEL: @f(\n; CHECK-NEXT: entry:\n; CHECK-NEXT: br i1 %c, label [[YES:%.*]], label [[NO:%.*]]
; CHECK: yes:\n; CHECK-NEXT: br label [[NO]]\n; CHECK: no:\n; CHECK-NEXT: br label [[YES2:%.*]]\n";
    let output = "define void @f() {\nentry:\n  br i1 %c, label %no, label %yes\nyes:\n  br label %yes
no:\n  br label %\"far off\", !llvm.loop !0\n";
    assert_eq!(graphs(test), ["CHECK @f entry>~yes:T,~no:F yes>~no no>YES2 YES2"]);
    assert_eq!(followed(test, output).unwrap(), ["CHECK @f entry>no:T,yes:F yes>yes no>far off far off"]);
    // What a failed run never reached keeps its guess.
    let failing = output.replace("no:", "other:");
    assert_eq!(followed(test, &failing).unwrap(), ["CHECK @f entry>no:T,yes:F yes>yes no>YES2 YES2"]);
    assert_eq!(followed(GENERATED, output), None);
}
