use super::*;

const TEST: &str = "\
; RUN: opt %s | FileCheck %s --check-prefix=ONE
; RUN: opt %s | FileCheck %s --check-prefix=TWO
; ONE: ret i32 1
; TWO: ret i32 2
define i32 @flat() {
  ret i32 2
}
define void @forked(i1 %c) {
entry:
  br i1 %c, label %left, label %left
left:
  ret void
}
";

fn embedded() -> Screen {
    let mut screen = Screen::default();
    screen.act(Action::Open(vec![file("", TEST), file("", "define i32 @flat() {\n  ret i32 2\n}\n")], Aim::Whole));
    screen
}

fn set<'a>(screen: &'a mut Screen, attribute: &str, value: &str) -> &'a mut Screen {
    screen.act(Action::Configure(attribute.into(), value.into()))
}

#[test]
fn the_output_goes_with_the_chosen_run_line() {
    let screen = &mut embedded();
    assert_eq!((screen.calls.chosen.index(), screen.verdict()), (1, "pass"));
    assert_eq!(set(screen, "run", "1").verdict(), "fail");
    assert_eq!(set(screen, "run", "").verdict(), "pass");
}

#[test]
fn an_emptied_attribute_gives_the_default_again() {
    let screen = &mut embedded();
    let shown =
        |screen: &mut Screen| screen.work().settings.graphs.graph.clone().map(|key| (key.name, key.version)).unwrap();
    set(screen, "function", "@flat");
    assert_eq!(shown(set(screen, "graph", "actual")), ("flat".into(), Version::Actual));
    assert_eq!(shown(set(screen, "graph", "")), ("flat".into(), Version::Input));
    assert_eq!(shown(set(screen, "function", "")), ("forked".into(), Version::Input));
    assert_eq!(screen.refusals, [""; 0]);
}

#[test]
fn a_value_that_names_nothing_is_reported() {
    for (attribute, value) in [("run", "3"), ("function", "f"), ("graph", "actual"), ("compare", "x"), ("select", "x")]
    {
        let refusals = set(&mut embedded(), attribute, value).refusals.join("\n");
        assert!(refusals.starts_with(&format!("`{attribute}=\"{value}\"` names no")), "{refusals}");
    }
}
