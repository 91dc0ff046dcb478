//! Which call an output goes to, and stays with.

use super::*;

const FIRST: &str = "; RUN: t -a | FileCheck %s --check-prefix=A\n";
const SECOND: &str = "; RUN: t -b | FileCheck %s --check-prefix=B\n";
const CHECKS: &str = "; A: fruit\n; A: apple\n; B: fruit\n; B: banana\n; B: cherry\n; B: date\n";

fn test() -> File {
    file("t.ll", &format!("{FIRST}{SECOND}{CHECKS}"))
}

fn outputs() -> [File; 2] {
    [file("one.txt", "fruit\napple\n"), file("two.txt", "fruit\nbanana\ncherry\nfig\n")]
}

fn with_both() -> Screen {
    let mut screen = Screen::of([test()]);
    for (call, output) in outputs().into_iter().enumerate() {
        screen.choose(call).drop_on(Aim::Output, [output]);
    }
    screen
}

fn held(screen: &mut Screen) -> [String; 2] {
    [0, 1].map(|call| screen.choose(call).names()[1].to_owned())
}

#[test]
fn whatever_is_aimed_at_the_output_is_the_chosen_calls() {
    for text in ["fruit\napple\n", "opt: error: unknown pass\n", "Printing analysis\n; CHECK: x\n"] {
        let mut screen = with_both();
        screen.drop_on(Aim::Output, [file("new.txt", text)]);
        assert_eq!((screen.names(), screen.verdict()), (["t.ll", "new.txt"], "fail"));
        assert_eq!(held(&mut screen), ["one.txt", "new.txt"]);
    }
}

#[test]
fn outputs_reach_their_calls_together_or_one_by_one_in_either_order() {
    let [one, two] = outputs();
    for order in [[one.clone(), two.clone()], [two, one]] {
        let mut together = Screen::of([&[test()], &order[..]].concat());
        let mut in_turn = Screen::of([test()]);
        order.into_iter().for_each(|output| _ = in_turn.open([output]));
        assert_eq!([held(&mut together), held(&mut in_turn)], [["one.txt", "two.txt"]; 2]);
        assert!(together.says("Guessed to be the output of RUN 2: B"));
        assert_eq!(held(together.answer("RUN 1: A")), ["two.txt", "one.txt"]);
    }
}

#[test]
fn a_call_is_not_preferred_because_it_passes() {
    let screen = Screen::of([test(), file("x.txt", "fruit\napple\nbanana\ncherry\n")]);
    assert!(screen.verdict() != "pass" || screen.says("Guessed"));
    let lenient = file("t.ll", &test().text.replace("; A: apple\n", ""));
    assert_eq!(Screen::of([lenient, outputs()[1].clone()]).verdict(), "fail");
}

#[test]
fn an_output_that_suits_no_call_has_no_verdict_until_its_call_is_named() {
    let mut screen = Screen::of([test(), file("x.out", "nothing of the kind\n")]);
    assert!(screen.verdict() == "none" && screen.says("Which call made this output?"));
    assert_eq!(screen.answer("RUN 2: B").labels(), ["RUN 1: A (no output)", "RUN 2: B"]);
}

#[test]
fn an_output_follows_its_command() {
    let mut screen = with_both();
    assert_eq!(held(screen.replace(&format!("{FIRST}{SECOND}"), &format!("{SECOND}{FIRST}"))), ["two.txt", "one.txt"]);
    assert_eq!(screen.replace(SECOND, "").labels(), ["RUN 1: A", "No RUN line: two.txt"]);
    assert_eq!(held(screen.replace(CHECKS, &format!("{SECOND}{CHECKS}"))), ["one.txt", "two.txt"]);
    screen.replace("FileCheck", "FileChec").replace("FileChec", "FileCheck");
    assert_eq!(held(&mut screen), ["one.txt", "two.txt"]);
}

#[test]
fn an_output_is_stale_while_its_command_differs() {
    let mut screen = with_both();
    screen.choose(0).replace("t -a", "t -c");
    assert_eq!(
        screen.verdict.as_ref().map(|it| (&*it.label, it.standing)),
        Some(("Passes, on a stale output", Standing::Doubtful))
    );
    assert_eq!(screen.remarks[0].command.as_deref(), Some("t -c"));
    assert!(screen.replace("t -c", "t -a").remarks.is_empty());
    assert!(screen.replace("t -a", "t -d").answer("Keep this output").remarks.is_empty());
}

#[test]
fn an_output_is_stale_while_the_code_differs() {
    let label = |screen: &Screen| screen.verdict.as_ref().unwrap().label.clone();
    let test = "; RUN: t %s | FileCheck %s\ndefine i8 @f() {\n; CHECK: ret i8 1\n  ret i8 1 ; one\n}\n";
    let mut screen = Screen::default();
    screen.client.send(Action::Open(vec![file("t.ll", test), file("t.out", "ret i8 1\n")], Aim::Whole));
    assert_eq!(label(screen.settle().replace("CHECK: ret i8 1", "CHECK: ret\n\n; A remark.")), "Passes");
    assert_eq!(label(screen.replace("i8 1 ;", "i8 2 ;")), "Passes, on a stale output");
    assert!(screen.remarks[0].text.contains("the test's code has changed"));
    screen.assert_same_as(&screen.shared());
    assert_eq!(label(screen.replace("i8 2 ;", "i8 1 ;")), "Passes");
    assert_eq!(label(screen.replace("i8 1 ;", "i8 3 ;").answer("Keep this output")), "Passes");
    assert_eq!(label(screen.replace("i8 3 ;", "i8 1 ;")), "Passes, on a stale output");
}
