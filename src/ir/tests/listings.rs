//! The graphs of "Lines Matching" listings.

use super::*;

pub const LOOPS: &str = "Lines Matching top

3   br label %top
5 top:
6   %i = phi i8 [ 0, %start ], [ %next, %top ]
9   br i1 %c, label %top, label %done
20   br label %top
22 top:
23   %i = phi i8 [ 0, %before ], [ %next, %top ]
27   br i1 %c, label %done, label %top
";

pub const BRANCHES: &str = "Lines Matching refs:cf

4   cf.cond_br %c, ^bb1, ^bb2
7   cf.br ^bb3(%a : i8)
10   cf.br ^bb3(%b : i8)
20   cf.br ^bb1
23   cf.cond_br %c, ^bb1, ^bb2
";

#[test]
fn a_label_that_comes_again_starts_a_function_and_takes_its_branch_along() {
    assert_eq!(graphs(LOOPS), ["@ start>top top>top:T,~done:F done", "@ before>top top>~done:T,top:F done"]);
}

#[test]
fn mlir_branches_are_counted_off_against_block_numbers() {
    let first = "@ ^bb0>~^bb1:T,~^bb2:F ^bb1>~^bb3 ^bb2>~^bb3 ^bb3";
    assert_eq!(graphs(BRANCHES), [first, "@ ^bb0>~^bb1 ^bb1>~^bb1:T,~^bb2:F ^bb2"]);
}

#[test]
fn a_branch_that_nothing_confirms_stays_nameless() {
    let text = "Lines Matching x\n\n5 x: ; preds = %entry\n9 br label %x.end\n12 x.end:\n";
    assert_eq!(graphs(text), ["@ entry>x x #2>~x.end x.end"]);
}

#[test]
fn a_variable_that_is_defined_again_starts_a_function() {
    let rows = |line| {
        format!("{line} ; CHECK-NEXT: [[C:%.*]] = icmp eq i8 [[N:%.*]], 0\n{} ; CHECK-NEXT: ret i8 [[N]]\n", line + 5)
    };
    let text = format!("Lines Matching N\n\n{}{}", rows(10), rows(30));
    assert_eq!(values(&text).iter().filter(|value| value.starts_with("[[N")).count(), 2);
    assert_eq!(graphs(&text).len(), 2);
}

#[test]
fn an_entry_keeps_the_edges_that_comments_give_it() {
    let cut_switch = "Lines Matching x\n\n1 define void @f(i8 %x) {\n3   switch i8 %x, label %b [\n7 a: ; preds = %entry\n9 b: ; preds = %entry\n";
    assert_eq!(graphs(cut_switch), ["@f entry>b:default,a a b"]);
    let unlabelled = "Lines Matching x\n\n4 define void @f(i1 %0) {\n5   %x = xor i1 %0, true\n8 a: ; preds = %1\n";
    assert_eq!(graphs(unlabelled), ["@f 1>a a"]);
}

#[test]
fn the_number_in_an_assembly_label_tells_functions_apart() {
    let text = "Lines Matching LBB\n\n5 .LBB0_1:\n8   jne .LBB0_1\n20 .LBB1_2:\n25   jb .LBB1_2\n";
    assert_eq!(graphs(text).len(), 2);
}

#[test]
fn a_branch_of_one_of_two_named_blocks_makes_no_third() {
    let text = "Lines Matching x\n\n5 x: ; preds = %entry\n9 br label %x.end\n12 x.end: ; preds = %a, %b\n";
    assert_eq!(graphs(text), ["@ entry>x x a>x.end b>x.end x.end"]);
}

#[test]
fn a_loop_counts_though_the_way_to_it_is_left_out() {
    let text = "Lines Matching x\n\n5 x: ; preds = %entry\n9 x1: ; preds = %x1, %a\n20 x2: ; preds = %x2\n";
    let function = read(&Source::new(text)).functions.pop().unwrap();
    let analysis = crate::cfg::Analysis::new(&function);
    let mut headers: Vec<_> = analysis.loops().iter().map(|it| &function.blocks[it.header].name).collect();
    headers.sort();
    assert_eq!(headers, ["x1", "x2"]);
    assert!(!function.blocks.indices().any(|block| analysis.is_unreachable(block)));
    assert_eq!(function.blocks.indices().filter_map(|block| analysis.idom(block)).count(), 1);
}
