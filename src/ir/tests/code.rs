//! LLVM IR and MLIR as they are written in a file.

use super::*;

pub const LLVM: &str = r#"%pair = type { i32, i32 }
define i32 @"a b"(i32, ptr %p) personality ptr @gxx {
  call i32 @count()
  %3 = load %pair, ptr %p
  switch i32 %0, label %"x y" [
    i32 1, label %4
    i32 -2, label %4
  ]
  %n = phi i32 [ 1, %1 ], [ 1, %1 ], [ %m, %"x y" ]
  ret i32 %n
"x y":                                  ; preds = %1
  %m = invoke i32 @g(i32 %0)
          to label %4 unwind label %pad
pad:
  landingpad { ptr, i32 }
          cleanup
  unreachable
}
"#;

pub const MLIR: &str = "func.func @f(%c: i1, %n: index) -> index attributes {a.b} {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%s = %n, %t = %n) -> (index, index) {
    scf.yield %i, %s : index, index
  } {note = 1}
  cf.cond_br %c, ^done(%r#1 : index), ^pick
^pick:  // pred: ^bb0
  cf.switch %c : i1, [
    default: ^done(%n : index),
    1: ^pick
  ]
^done(%i: index):
  return %i : index
}
";

pub const GENERIC: &str = r#""func.func"() ({
^bb0(%c: i1, %a: i8, %b: i8):
  "cf.cond_br"(%c, %a, %b)[^bb1, ^bb1] : (i1, i8, i8) -> ()
^bb1(%x: i8):
  "func.return"() : () -> ()
}) {sym_name = "late"} : () -> ()
"#;

#[test]
fn unnamed_blocks_count_unnamed_results() {
    assert_eq!(graphs(LLVM), ["@a b 1>x y:default,4:1,4:-2 4 x y>4,pad:unwind pad"]);
}

#[test]
fn repeated_phi_operands_take_repeated_edges() {
    let module = read(&Source::new(LLVM));
    let edges: Vec<_> = module.functions[0].blocks[1].phis[0].incoming.iter().map(|it| it.edge).collect();
    assert_eq!(edges, [Some(1.into()), Some(2.into()), Some(3.into())]);
    assert_eq!(phis(LLVM), ["%n=1@1 1@1 %m(12)@x y"]);
}

#[test]
fn types_and_labels_are_no_values() {
    assert_eq!(values(LLVM), ["%p 2 [4]", "%3 4 []", "%0 0 [5, 12]", "%n 9 [10]", "%m 12 [9]"]);
}

#[test]
fn a_line_may_hold_a_whole_function() {
    let text = "define {i8} @f(i8 %a) { e: %b = add i8 %a, 1 br label %x x: ret {i8} {i8 1} }";
    assert_eq!(graphs(text), ["@f e>x x"]);
    let text = "define void @f() {\n %a = add i8 1, 1\n %b = add i8 1, 1 ret void\n %c = add i8 1, 1\n ret void\n}";
    assert_eq!(graphs(text), ["@f 0 1"]);
}

#[test]
fn half_typed_llvm_keeps_its_graph() {
    let text =
        "define void @f() {\na:\n  %x = ad\n  call void @g(\n  br label %c\nb:\n  %y = add i8 1, 1\nd:\n  br label %a";
    assert_eq!(graphs(text), ["@f a>c b d>a c"]);
    assert_eq!(problem_lines(text), [1, 3, 4, 5, 7]);
}

#[test]
fn a_loop_pass_dumps_blocks_without_their_function() {
    let dump = "; *** IR Dump After LICM on loop %top in function f ***\n\ntop: ; preds = %top, %pre\n  br i1 %c, label %top, label %out\n";
    assert_eq!(graphs(&dump.repeat(2)), ["@f pre>top top>top:T,out:F out"; 2]);
}

#[test]
fn mlir_regions_are_graphs_of_their_own() {
    assert_eq!(graphs(MLIR), ["@f ^bb0>^done:T,^pick:F ^pick>^done:default,^pick:1 ^done", "@f ^bb0"]);
    assert_eq!(
        read(&Source::new(MLIR)).functions[1].parent,
        Some(Parent { function: 0.into(), block: 0.into(), instruction: 0 })
    );
    assert_eq!(phis(MLIR), ["%i=%r#1(2)@^bb0 %n(1)@^pick"]);
}

#[test]
fn a_region_has_its_own_values() {
    assert_eq!(values(MLIR)[2..], ["%r 2 [5]", "%i 2 [3]", "%s 2 [3]", "%t 2 []", "%i 11 [12]"]);
}

#[test]
fn generic_successors_share_out_the_last_operands() {
    assert_eq!(graphs(GENERIC), ["@late ^bb0>^bb1:T,^bb1:F ^bb1"]);
    assert_eq!(phis(GENERIC), ["%x=%a(2)@^bb0 %b(2)@^bb0"]);
}

#[test]
fn a_split_ends_a_region_that_was_left_open() {
    let text = "func.func @a() {\n  cf.br ^x\n// -----\nfunc.func @b() { return }";
    assert_eq!((graphs(text), problem_lines(text)), (vec!["@a ^bb0>^x ^x".into(), "@b ^bb0".into()], vec![1, 2]));
}

#[test]
fn block_comments_hide_what_they_hold() {
    let text = "/*\ndefine void @old() {\n  br label %x\n}\n*/\ndefine void @f(i1 %c) {\ntop: /* br label %z\n*/ %x = add i8 /* ret */ 1, 2\n  \
        br i1 %c, label %top, /* label %z */ label %end\nend:\n  ret void\n}";
    assert_eq!(graphs(text), ["@f top>top:T,end:F end"]);
    assert_eq!(graphs("cp /*.ll .\ndefine void @f() {\ntop:\n  ret void\n}"), ["@f top"]);
}

#[test]
fn generic_syntax_may_quote_a_key_and_spread_a_dictionary_over_lines() {
    let text = "\"func.func\"() ({\n  \"x.y\"() {\n    x.unit\n  } : () -> ()\n}) {\"sym_name\" = \"f\"} : () -> ()";
    assert_eq!(graphs(text), ["@f ^bb0"]);
}

#[test]
fn a_quoted_name_may_be_spelled_with_escapes() {
    let text = r#"define void @"\66\01"(i8 %x) {
  switch i8 %x, label %"\C3\a9" [ i8 0, label %"a\5Cb" i8 1, label %"1" i8 2, label %1 ]
1:
  br label %"\31"
"1":
  br label %"a\b"
"a\\b":
  br label %"\ff"
"é":
  ret void
"\FF":
  ret void
}"#;
    assert_eq!(graphs(text), [r"@f\01 0>é:default,a\b:0,1:1,1:2 1>1 1>a\b a\b>\FF é \FF"]);
    assert_eq!(problem_lines(text), [0; 0]);
}

#[test]
fn attributes_may_go_on_to_the_next_line() {
    let text =
        "define void @f(ptr %p) {\n  call fastcc\n noundef i8 @g()\n strictfp memory(none)\n  load atomic i8, ptr %p
 seq_cst, align 1\n  invoke void @h()\n cold\n strictfp to label %3\n unwind label %3\n3:\n  ret void\n}";
    assert_eq!((graphs(text), problem_lines(text)), (vec!["@f 0>3,3:unwind 3".into()], vec![]));
    assert_eq!(problem_lines("define void @f() {\n  call void @g()\n  stor i8 0, ptr null\n  ret void\n}"), [3]);
}

#[test]
fn a_rule_of_dashes_splits_only_where_a_run_line_says_so() {
    let module = "module {\n  func.func @f() {\n    return\n  }\n// -----\n  func.func @g() {\n    return\n  }\n}\n";
    assert_eq!(problem_lines(module), [0; 0]);
    assert_eq!(problem_lines(&format!("// RUN: mlir-opt %s --split-input-file=\"// ===\"\n{module}")), [0; 0]);
    assert_eq!(problem_lines(&format!("// RUN: mlir-opt %s -split-input-file\n{module}")), [2]);
}

#[test]
fn a_pass_s_diff_gives_the_function_after_it() {
    let diff = "*** IR Dump After A on f ***\n \n a:\n-  br label %b\n+  br label %c\n \n-b:\n-  br label %c\n \n c:\n   ret void
*** IR Dump After B on loop %c in function g ***\n \n a:\n   br label %d\n\x1b[31m-c:\x1b[0m\n\x1b[32m+d:\x1b[0m\n   ret void\n";
    let mut found = graphs(diff);
    found.sort();
    assert_eq!(found, ["@f a>c c", "@g a>d d"]);
}

#[test]
fn a_numeric_label_of_old_versions_is_a_name() {
    assert_eq!(graphs("define void @f() {\na:\n  br label %\"6\"\n6:\n  ret void\n}"), ["@f a>6 6"]);
}

#[test]
fn braces_around_successors_hold_no_region() {
    let text = "func.func @f(%i: i8) {\n  x.table %i {\n default: ^a,\n 0: ^b\n }\n^a:\n  return\n^b:\n  return\n}";
    assert_eq!((graphs(text).len(), problem_lines(text)), (1, vec![]));
}
