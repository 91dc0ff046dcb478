//! What lights what, in the IR.

use super::*;

const DIAMOND: &str = "\
define i32 @pick(i1 %c) { ; é 漢 🙂
entry:
  %one = add i32 0, 1
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %x = phi i32 [ %one, %left ], [ 0, %entry ]
  %y = phi i32 [ 7, %entry ], [ 8, %left ]
  ret i32 %x
}
";

fn diamond() -> Screen {
    Screen::of([file("a.ll", DIAMOND)])
}

#[test]
fn an_operand_lights_its_edge_its_branch_and_its_definition() {
    let mut screen = diamond();
    screen.point(Pane::Test, "[ |%one, %left");
    let expected = ["3 definition %one", "6 related br label %join", "6 related %join", "8 focus [ %one, %left ]"];
    assert_eq!(screen.lit(Pane::Test), expected);
    assert_eq!(screen.lit_named(0, "data-edge"), ["left -> join"]);
    assert_eq!(screen.highlights.caption, "`%x` is `%one` when control comes from `left`");
}

#[test]
fn an_edge_lights_the_operand_that_it_selects_in_each_phi() {
    let mut screen = diamond();
    screen.point(Pane::Test, "%left, label %jo|in");
    assert_eq!(screen.lit_named(0, "data-incoming"), ["%x entry", "%y entry"]);
    assert_eq!(screen.lit_named(0, "data-block"), ["join"]);
    assert_eq!(screen.highlights.caption, "`entry` → `join` (F) sets `%x = 0`, `%y = 7`");
}

#[test]
fn a_label_lights_its_predecessors_and_shows_dominance() {
    let mut screen = diamond();
    screen.point(Pane::Test, "\nle|ft:");
    assert_eq!(screen.lit_named(0, "data-block"), ["entry", "left"]);
    let relations: Vec<&str> = screen.highlights.dominance[0].iter().map(|(_, relation)| relation.name()).collect();
    assert_eq!(relations, ["dominator"]);
}

#[test]
fn block_arguments_behave_as_phis() {
    let mut screen = Screen::of([example("gcd.mlir.out")]);
    screen.point(Pane::Test, "cf.br ^bb1(%arg0, %ar|g1");
    assert_eq!(screen.lit_named(0, "data-edge"), ["^bb0 -> ^bb1"]);
    assert_eq!(screen.point(Pane::Test, "^bb1(%|0").lit_named(0, "data-edge").len(), 2);
}

#[test]
fn a_variable_lights_its_own_definition_and_uses_only() {
    let text = "; CHECK: [[V:a]]\n; CHECK: x [[V]]\n; CHECK: [[V:b]]\n; CHECK: y [[V]]\n; CHECK: z [[V]]\n";
    let mut screen = Screen::of([file("a.ll", text)]);
    screen.point(Pane::Test, "y [[|V");
    assert_eq!(screen.lit(Pane::Test), ["3 definition [[V:b]]", "4 focus [[V]]", "5 related [[V]]"]);
}

#[test]
fn what_is_pinned_outlasts_the_pointer_and_a_reload() {
    let mut screen = diamond();
    screen.click(Pane::Test, "[ |7, %entry").point(Pane::Test, "ret i32 |%x").act(Action::Point(None));
    let lit = screen.lit(Pane::Test);
    assert!(lit.contains(&"9 focus [ 7, %entry ]".to_owned()), "{lit:?}");
    assert_eq!(screen.shared().lit(Pane::Test), lit);
}

#[test]
fn the_keyboard_walks_along_edges() {
    let mut screen = diamond();
    let steps = [Direction::Down, Direction::Down, Direction::Sideways(Step::Next), Direction::Down, Direction::Up];
    let visited = steps.map(|step| screen.act(Action::Walk(step)).selected.clone().unwrap());
    assert_eq!(visited, ["entry", "entry -> left", "entry -> join", "join", "entry -> join"]);
}

#[test]
fn the_selection_crosses_a_comparison() {
    let mut screen = Screen::of([example("count-positive.ll"), example("count-positive.ll.out")]);
    screen.compare(Version::Actual).act(Action::Select("[[TOTAL]] KEEP".into()));
    assert_eq!(screen.lit_named(1, "data-incoming"), ["%count.1 keep"]);
    assert_eq!(screen.lit_named(1, "data-edge"), ["keep -> next"]);
}

#[test]
fn a_click_in_another_function_turns_to_its_graph() {
    let mut screen = Screen::of([file("a.ll", &format!("{DIAMOND}define void @other() {{\n  ret void\n}}\n"))]);
    assert_eq!(screen.point(Pane::Test, "ret v|oid").menu.chosen, 0);
    assert_eq!(screen.click(Pane::Test, "ret v|oid").menu.chosen, 1);
}

#[test]
fn a_nested_region_is_one_step_down_and_one_back() {
    let mut screen = Screen::of([example("gcd.mlir")]);
    screen.version(Version::Input).act(Action::Walk(Direction::Inward));
    assert_eq!(screen.menu.outer.as_deref(), Some("@gcd"));
    assert_eq!(screen.act(Action::Graph(GraphAction::LeaveRegion)).menu.outer, None);
}

#[test]
fn a_link_shows_the_function_that_was_chosen_after_pinning() {
    let mut screen = Screen::of([file("a.ll", &format!("{DIAMOND}{}", DIAMOND.replace("@pick", "@twin")))]);
    screen.act(Action::Select("join".into())).act(Action::Graph(GraphAction::Function(1)));
    let received = screen.shared();
    assert_eq!((received.menu.chosen, received.lit(Pane::Test)), (1, screen.lit(Pane::Test)));
    assert!(received.highlights.parts[0].is_empty());
}

#[test]
fn pointing_scrolls_the_other_editor_while_something_is_pinned() {
    let mut screen = matched("; CHECK: a\n; CHECK: b\n", "a\nb\n");
    screen.click(Pane::Test, "CHECK: |a").point(Pane::Test, "CHECK: |b");
    assert_eq!(screen.highlights.anchors.editors, [None, Some(2)]);
}
