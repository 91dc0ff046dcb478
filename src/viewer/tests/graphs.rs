//! Which graph is shown, and which versions belong together.

use super::*;

impl Screen {
    /// The picker's row, and the labels above the pictures.
    fn graph(&self) -> String {
        let scenes = self.scenes.iter().flatten();
        let labels: Vec<String> = scenes.map(|scene| format!("{}, {}", scene.title, scene.subtitle)).collect();
        format!("{} | {}", self.menu.functions[self.menu.chosen], labels.join(" | "))
    }

    fn give_output(&mut self, run: usize, text: &str) -> &mut Screen {
        self.choose(run).act(Action::Open(vec![file("out", text)], Aim::Output))
    }
}

fn expected() -> Version {
    Version::Expected("CHECK".into())
}

const STUB: &str = "--- |\n  define void @k() {\n    ret void\n  }\n...\n";
const MACHINE: &str = "---\nname: k\nbody: |\n  bb.0:\n    JMP_1 %bb.1\n  bb.1:\n    RET 0\n...\n";
const MACHINE_CHECKS: &str =
    "# CHECK-LABEL: name: k\n# CHECK: bb.0:\n# CHECK: JMP_1 %bb.1\n# CHECK: bb.1:\n# CHECK: RET 0\n";

#[test]
fn machine_functions_pair_with_each_other_and_not_with_embedded_ir() {
    for stub in [STUB, ""] {
        let mut screen = Screen::of([file("t.mir", &format!("{stub}{MACHINE}{MACHINE_CHECKS}"))]);
        screen.give_output(0, &format!("{STUB}{MACHINE}")).compare(Version::Actual);
        assert_eq!(screen.menu.versions, [Version::Input, expected(), Version::Actual]);
        assert_eq!(screen.graph(), "@k, MIR · 2 blocks | Input, 2 blocks | Actual, No differences");
        assert_eq!(screen.items[1].concat().matches("data-block=").count(), 2);
        assert!(screen.menu.functions.contains(&"@k, embedded IR · 1 block".into()), "{:?}", screen.menu.functions);
    }
}

#[test]
fn ir_pairs_with_the_machine_code_that_is_made_of_it() {
    let test = format!("define void @k() {{\n  ret void\n}}\n{}", MACHINE_CHECKS.replace('#', ";"));
    for output in [format!("{STUB}{MACHINE}"), "\t.type\tk,@function\nk:\n\tjmp\t.LBB0_1\n.LBB0_1:\n\tretq\n".into()] {
        let mut screen = Screen::of([file("t.ll", &test)]);
        screen.give_output(0, &output).version(Version::Actual);
        assert_eq!(screen.menu.versions, [Version::Input, expected(), Version::Actual]);
        assert!(screen.graph().ends_with("· 2 blocks | Actual, 2 blocks"), "{}", screen.graph());
    }
}

const ONE_BLOCK: &str = "define void @k() {\n  ret void\n}\n";
const TWO_BLOCKS: &str = "define void @k() {\n  br label %end\nend:\n  ret void\n}\n";

fn parts(first_call: &str, second_call: &str, prefixes: [&str; 2]) -> Screen {
    let [first, second] = prefixes.map(|it| format!("; {it}-LABEL: @k(\n; {it}: ret void\n"));
    let runs = format!("; RUN: t %t/p | FileCheck {first_call}\n; RUN: t %t/q | FileCheck {second_call}\n");
    let test = format!("; RUN: split-file %s %t\n{runs};--- p\n{first}{ONE_BLOCK};--- q\n{second}{TWO_BLOCKS}");
    let mut screen = Screen::of([file("t.ll", &test)]);
    screen.give_output(0, ONE_BLOCK).give_output(1, TWO_BLOCKS);
    screen
}

#[test]
fn a_call_on_a_part_shows_that_part_and_dims_the_others() {
    let mut screen = parts("%t/p", "%t/q", ["CHECK", "CHECK"]);
    screen.version(Version::Input).compare(Version::Actual);
    assert_eq!(screen.graph(), "@k (2) · 2 blocks | Input, 2 blocks | Actual, No differences");
    assert_eq!(screen.gutter(), ["5 dimmed", "6 dimmed", "11 matched", "12 matched"]);
    assert_eq!(screen.choose(0).graph(), "@k · 1 block | Input, 1 block | Actual, No differences");
}

#[test]
fn parts_that_are_told_apart_by_prefix_pair_too() {
    let screen = parts("%s --check-prefix=P", "%s --check-prefix=Q", ["P", "Q"]);
    assert_eq!(screen.menu.functions[screen.menu.chosen], "@k (2) · 2 blocks");
    assert_eq!(screen.menu.versions, [Version::Input, Version::Expected("Q".into()), Version::Actual]);
}

#[test]
fn marks_are_sent_again_with_another_output_even_if_they_are_the_same() {
    let mut screen = Screen::of([file("t.ll", "; RUN: a | FileCheck %s\n; RUN: b | FileCheck %s\n; CHECK: x\n")]);
    screen.give_output(0, "x\n").give_output(1, "x\n").marks = Default::default();
    screen.choose(0);
    assert_eq!(screen.lines(Pane::Output, &screen.marks[1]), ["1 matched"]);
}

fn three_calls() -> Screen {
    let runs = ["ALL,A", "ALL,B", "C"].map(|it| format!("; RUN: t | FileCheck %s --check-prefixes={it}\n")).concat();
    let checks = "; ALL-LABEL: @k(\n; A: fence acquire\n; B: fence release\n; ALL: ret void\n; C: x\n";
    let mut screen =
        Screen::of([file("t.ll", &format!("{runs}define void @other() {{\n  ret void\n}}\n{checks}{TWO_BLOCKS}"))]);
    screen.give_output(2, ONE_BLOCK).give_output(0, TWO_BLOCKS).version(Version::Input);
    screen
}

#[test]
fn a_directive_turns_to_its_own_prefix_and_a_shared_one_to_the_chosen_call() {
    let shown = |screen: &mut Screen| screen.menu.version.clone().unwrap();
    let [a, b] = ["A", "B"].map(|prefix| Version::Expected(prefix.into()));
    assert_eq!(shown(three_calls().act(Action::StepFailure(Step::Next))), a);
    assert_eq!(shown(three_calls().click(Pane::Test, "; |B: fence")), b);
    assert_ne!(shown(three_calls().click(Pane::Test, "ALL: r|et")), b);
}

#[test]
fn a_call_that_spells_no_graph_does_not_show_those_of_another() {
    let mut screen = three_calls();
    screen.version(Version::Expected("B".into()));
    assert_eq!(screen.graph(), "@k · 1 block | Expected by B, 1 block; not checked by this RUN line");
    assert_eq!(screen.choose(2).graph(), "@k · 1 block | Actual, 1 block");
    assert_eq!(screen.version(Version::Input).graph(), "@k · 2 blocks | Input, 2 blocks");
}

#[test]
fn a_block_that_directives_only_name_is_not_marked() {
    let test = "; CHECK-LABEL: @k(\n; CHECK: br i1 %c, label %a, label %b\n; CHECK: a:\n; CHECK: ret i8 1\n\
        define i8 @k(i1 %c) {\n  br i1 %c, label %a, label %b\na:\n  ret i8 1\nb:\n  br label %z\nz:\n  ret i8 2\n}\n";
    let mut screen = Screen::of([file("t.ll", test)]);
    assert!(screen.version(expected()).compare(Version::Input).graph().ends_with("The directives fit"));
}

const CASES: &str = "\
define i8 @k(i8 %n) {
top:
  switch i8 %n, label %other [
    i8 3, label %end
    i8 5, label %end
  ]
other:
  switch i8 %n, label %stop [ i8 9, label %end ]
stop:
  unreachable
end:
  %r = phi i8 [ 1, %top ], [ 1, %top ], [ 2, %other ]
  ret i8 %r
}
";

#[test]
fn repeated_edges_are_one_line_to_one_block() {
    let mut screen = Screen::of([file("t.ll", CASES)]);
    assert_eq!(screen.point(Pane::Test, "swi|tch").highlights.caption, "Branches to `other`, `end`");
    assert!(screen.point(Pane::Test, "\ne|nd:").highlights.caption.starts_with("`end`: reached from `top`, `other`;"));
    screen.act(Action::Point(None)).act(Action::Select("top -> end".into()));
    assert_eq!(screen.highlights.caption, "`top` → `end` (3, 5) sets `%r = 1`");
    assert_eq!(screen.lit_named(0, "data-incoming"), ["%r top", "%r top"]);
    screen.act(Action::Walk(Direction::Sideways(Step::Next)));
    assert_eq!(screen.selected.as_deref(), Some("top -> other"));
}

#[test]
fn a_case_selects_its_edge() {
    let mut screen = Screen::of([file("t.ll", CASES)]);
    assert_eq!(screen.point(Pane::Test, "i8 |5").highlights.caption, "`top` → `end` (5) sets `%r = 1`");
    assert_eq!(screen.lit_named(0, "data-incoming"), ["%r top"]);
    assert_eq!(screen.point(Pane::Test, "i8 |9").highlights.caption, "`other` → `end` (9) sets `%r = 2`");
}

#[test]
fn operands_from_one_block_say_which_edge_selects_them() {
    let test = "func.func @k(%c: i1, %a: i8, %b: i8) {\n  cf.cond_br %c, ^end(%a : i8), ^end(%b : i8)\n\
        ^end(%r: i8):\n  return\n}\n";
    let mut screen = Screen::of([file("t.mlir", test)]);
    let caption = &screen.point(Pane::Test, "^end(|%b").highlights.caption;
    assert_eq!(caption, "`%r` is `%b` when control comes from `^bb0` (F)");
    assert!(["(T)", "(F)"].iter().all(|label| screen.items[0].concat().contains(label)));
    screen.act(Action::Point(None)).act(Action::Select("^bb0 -> ^end".into()));
    assert_eq!(screen.highlights.caption, "`^bb0` → `^end` (T) sets `%r = %a`; `^bb0` → `^end` (F) sets `%r = %b`");
}

const NESTED: &str = "\
func.func @k(%c: i1, %a: i8) -> i8 {
  %r = scf.if %c -> i8 {
    scf.yield %a : i8
  } else {
    %b = arith.muli %a, %a : i8
    scf.yield %b : i8
  }
  return %r : i8
}
";

#[test]
fn the_selection_reaches_into_regions() {
    let mut screen = Screen::of([file("t.mlir", NESTED)]);
    assert_eq!(screen.point(Pane::Test, "yield |%b").highlights.parts[0].len(), 1, "the operation that holds it");
    screen.act(Action::Query("muli".into())).act(Action::StepHit(Step::Next));
    assert!(screen.graph().ends_with("Input, region 2 of scf.if on line 2: 1 block"), "{}", screen.graph());
    assert!(screen.click(Pane::Test, "yield |%a").graph().contains("region 1 of scf.if"));
    assert_eq!(screen.click(Pane::Test, "ret|urn").menu.outer, None);
}

#[test]
fn a_key_steps_through_every_region() {
    let mut screen = Screen::of([file("t.mlir", NESTED)]);
    let mut step =
        |step| screen.act(Action::Walk(Direction::Region(step))).work().settings.graphs.graph.clone().unwrap().region;
    assert_eq!([Step::Next, Step::Next, Step::Next, Step::Previous].map(&mut step), [1, 2, 0, 2]);
}

#[test]
fn with_an_output_expected_follows_what_its_captures_matched() {
    let test =
        "; CHECK-LABEL: @f(\n; CHECK-NEXT: a:\n; CHECK-NEXT: br label [[B:%.*]]\n; CHECK: b:\n; CHECK-NEXT: ret void
; CHECK: c:\n; CHECK-NEXT: br label [[C:%.*]]\n";
    let mut screen = Screen::of([file("t.ll", test)]);
    assert_eq!(screen.click(Pane::Test, "|b:").lit_named(0, "data-edge"), ["a -> b"]);
    screen.give_output(0, "define void @f() {\na:\n  br label %c\nb:\n  ret void\nc:\n  br label %b\n}\n");
    screen.version(expected()).act(Action::Click(None));
    assert_eq!(screen.click(Pane::Test, "|b:").lit_named(0, "data-edge"), ["c -> b"]);
}

#[test]
fn the_first_graph_is_the_one_that_says_most() {
    let sparse = format!("; CHECK-LABEL: @fill(\n; CHECK: br label %loop\n{}", example("fill.ll.out").text);
    assert_eq!(Screen::of([file("t.ll", &sparse)]).menu.version, Some(Version::Input));
    assert_eq!(Screen::of([example("fill.ll")]).menu.version, Some(expected()));
    let embedded = STUB.replace("ret void", "br label %a\n  a:\n    ret void");
    assert!(Screen::of([file("t.mir", &format!("{embedded}{MACHINE}"))]).graph().starts_with("@k, MIR"));
}

#[test]
fn a_values_neighbourhood_is_its_own_blocks_and_dot_shows_only_that() {
    let mut screen = Screen::of([example("rotate.ll")]);
    screen.click(Pane::Test, "%a|dd = add");
    screen.act(Action::Graph(GraphAction::ToggleNeighbourhood));
    assert_eq!(screen.menu.around.as_deref(), Some("body"));
    let dot = &screen.act(Action::Export(crate::viewer::action::Export::Dot { side: 0 })).exported.as_ref().unwrap().1;
    assert!(dot.contains("\"head:") && !dot.contains("\"exit:") && dot.matches(" -> ").count() == 2, "{dot}");
}
