use super::*;
use crate::text::Readings;

fn patterns<'a>(test: &'a TestFile, directives: &Directives) -> Vec<&'a str> {
    directives.outlines.iter().map(|outline| test.source.slice(outline.pattern)).collect()
}

#[test]
fn each_thing_is_read_on_first_use_and_once() {
    for text in ["; RUN: opt | FileCheck %s\n; CHECK: ret", "; CHECK: ret"] {
        let test = TestFile::new("a.ll", text);
        assert_eq!(Readings::during(|| _ = test.script()), Readings { run_lines: 1, directives: 0, ir: 0, matches: 0 });
        let ask = || _ = (test.module(), test.prefixes(), test.directives_beside(&Prefixes::default()));
        assert_eq!(Readings::during(ask), Readings { run_lines: 0, directives: 1, ir: 1, matches: 0 });
        assert_eq!(Readings::during(ask), Readings::default());
    }
}

#[test]
fn each_call_has_its_own_comment_prefixes() {
    let lines = "OFF: A: a\nCOM: A: b\nOFF: B: c\nCOM: B: d\nA: e\n";
    let runs = "RUN: FileCheck %s -check-prefix A -comment-prefixes OFF\nRUN: FileCheck %s -check-prefix B\n";
    let test = TestFile::new("", format!("{runs}{lines}"));
    assert_eq!(patterns(&test, test.directives()), ["b", "c", "e"]);
}

#[test]
fn given_prefixes_stand_beside_the_calls_or_in_their_place() {
    let test = TestFile::new("", "RUN: FileCheck %s\nCHECK: a\nMINE: b");
    let given = Prefixes::checking(vec!["MINE".into()]);
    assert_eq!(patterns(&test, &test.directives_instead(&given)), ["b"]);
    assert_eq!(patterns(&test, &test.directives_beside(&given)), ["a", "b"]);
    assert_eq!(Readings::during(|| _ = test.directives_beside(&given)), Readings::default());
    assert_eq!(patterns(&test, test.directives()), ["a"]);
}

#[test]
fn a_logged_function_without_its_first_line_has_the_tests_name() {
    let test = TestFile::new("a.ll", "; CHECK-LABEL: define i8 @half(\n; CHECK: exit:\n; CHECK-NEXT: ret i8 0\n");
    let log = "Check file: a.ll\n<<<<<<\n        .\n       20:  br label %exit \n       21: exit: \n\
               next:3          X error: no match found\n       22:  ret i8 1 \n       23: } \n>>>>>>\n";
    let failure = &crate::lit::read_log(log)[0];
    let input = TestFile::of_logged_input("", failure, &test, &failure.outcome(&test.source));
    assert_eq!(input.module().functions.iter().map(|function| &function.name).collect::<Vec<_>>(), ["half"]);
}
