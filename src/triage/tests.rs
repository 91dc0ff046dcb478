use base64::Engine;
use serde_json::{Value, json};

use super::*;
use crate::lit::Recording;
use crate::repair::fix::Grade;
use crate::text::apply_edits;

const MISMATCH: &str = "Exit Code: 1\nt.ll:1:8: error: CHECK: expected string not found in input\n";

fn packed(text: &str) -> String {
    base64::engine::general_purpose::STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 1))
}

fn failed(text: &str, input: &str) -> Value {
    let call = json!({"line": 1, "flags": [], "negated": false, "check_file": null, "input": packed(input)});
    json!({"result": "FAIL", "path": "t.ll", "text": packed(text), "log": packed(MISMATCH), "calls": [call]})
}

fn logged(result: &str, log: &str) -> Value {
    json!({"result": result, "path": "t.ll", "log": packed(log)})
}

/// The tests are named by their places.
fn recording(tests: &[Value]) -> String {
    let line = |(index, test): (usize, &Value)| {
        let mut test = test.clone();
        test["name"] = index.to_string().into();
        format!("{test}\n")
    };
    let lines: String = tests.iter().enumerate().map(line).collect();
    format!("{{\"phiscope_recording\":1}}\n{lines}{{\"interrupted\":false}}\n")
}

fn causes_of(tests: &[Value]) -> Vec<Cause> {
    let text = recording(tests);
    causes(&Recording::read(text.as_bytes()).unwrap().tests.iter().map(Diagnosis::of_recorded).collect::<Vec<_>>())
}

fn titles(tests: &[Value]) -> Vec<(String, Vec<usize>)> {
    causes_of(tests).into_iter().map(|cause| (cause.title, cause.tests)).collect()
}

fn repaired(test: Value, text: &str, wanted: Wanted) -> (String, TestRepair) {
    let lines = recording(&[test]);
    let repair = repair(&Recording::read(lines.as_bytes()).unwrap().tests[0], text, wanted);
    (String::from_utf8(apply_edits(text.as_bytes(), &repair.edits).unwrap()).unwrap(), repair)
}

const TWO_CAUSES: (&str, &str) = (
    "; CHECK: %c = icmp ult i8 %a, 3\n; CHECK-NEXT: %d = mul i8 %a, %b\n; CHECK-NEXT: ret void\n",
    "%c = icmp samesign ult i8 %a, 3\n%d = shl i8 %a, %b\nret void\n",
);

#[test]
fn a_cause_spans_tests_whatever_their_names_and_types() {
    let tests = [
        failed(TWO_CAUSES.0, TWO_CAUSES.1),
        json!({"result": "PASS", "path": "t.ll"}),
        failed("; CHECK: [[T:%.*]] = icmp eq i64 %n, 77\n", "%5 = icmp samesign eq i64 %n, 77\n"),
    ];
    let wanted = [("`samesign` was added to `icmp`".into(), vec![0, 2]), ("`mul` became `shl`".into(), vec![0])];
    assert_eq!(titles(&tests), wanted);
    assert_eq!(causes_of(&tests).iter().map(|cause| cause.only_cause_in).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn an_intrinsics_calls_are_one_cause_and_broad_changes_come_after() {
    let call = |name: &str, size: &str| format!("call void @llvm.mark.{name}.p0({size}ptr %p)\n");
    let sized = |name, size| failed(&format!("; CHECK: {}", call(name, size)), &call(name, ""));
    let number = || failed("; CHECK: add i8 %x, 1\n", "add i8 %x, 2\n");
    assert_eq!(
        titles(&[number(), number(), number(), sized("start", "i64 4, "), sized("end", "i64 16, ")]),
        [
            ("Calls of `llvm.mark` have changed or are gone: `i64 N` is gone".into(), vec![3, 4]),
            ("Numbers changed".into(), vec![0, 1, 2]),
        ]
    );
}

#[test]
fn other_failures_are_grouped_by_their_message_without_its_place() {
    let error = |place: &str| logged("FAIL", &format!("Exit Code: 1\nopt: {place}: error: bad size 8 in {place}\n"));
    assert_eq!(
        titles(&[error("/a/x.ll:3:1"), logged("XPASS", "Exit Code: 0"), error("/b/y.ll:90:2")]),
        [
            ("A command fails: `bad size N in …`".into(), vec![0, 2]),
            ("A test that is marked `XFAIL` passes".into(), vec![1]),
        ]
    );
}

#[test]
fn one_cause_can_be_repaired_alone() {
    let test = || failed(TWO_CAUSES.0, TWO_CAUSES.1);
    let cause = causes_of(&[test()]).into_iter().find(|cause| cause.title.contains("samesign")).unwrap();
    let (text, repair) = repaired(test(), TWO_CAUSES.0, Wanted::Causes(&[&cause.key]));
    assert_eq!((text, repair.left.len()), (TWO_CAUSES.0.replace("icmp", "icmp samesign"), 1));
    let (_, repair) = repaired(test(), TWO_CAUSES.0, Wanted::All);
    assert_eq!((repair.grade, repair.left), (Some(Grade::Substantive), Vec::new()));
}

#[test]
fn a_call_that_was_not_recorded_is_named_as_unchecked() {
    let text = format!("; RUN: a | FileCheck %s\n; RUN: b | FileCheck %s\n{}", TWO_CAUSES.0);
    let (_, repair) = repaired(failed(&text, TWO_CAUSES.1), &text, Wanted::All);
    assert!(!repair.edits.is_empty() && repair.left[0].ends_with("is unchecked"), "{repair:?}");
}

#[test]
fn nothing_is_repaired_against_what_a_dying_tool_printed() {
    let mut test = failed(TWO_CAUSES.0, TWO_CAUSES.1);
    test["log"] = packed(&format!("Exit Code: 2\n+ opt\nStack dump:\n{MISMATCH}")).into();
    assert_eq!(repaired(test, TWO_CAUSES.0, Wanted::All).0, TWO_CAUSES.0);
}

#[test]
fn a_recording_cut_anywhere_gives_its_whole_lines_and_says_so() {
    let text = recording(&[logged("FAIL", "a"), logged("FAIL", "b")]);
    for cut in text.find('\n').unwrap()..text.len() - 1 {
        let recording = Recording::read(&text.as_bytes()[..cut]).unwrap();
        assert_eq!(recording.tests.len(), text[..=cut].matches('\n').count() - 1, "{cut}");
        assert!(recording.problems[0].contains("cut off"));
    }
    assert_eq!(Recording::read(text.repeat(2).as_bytes()).map(|it| (it.tests.len(), it.problems)), Ok((2, Vec::new())));
    assert!(Recording::read(text.replacen(":1}", ":2}", 1).as_bytes()).unwrap_err().contains("version 2"));
}

#[test]
fn a_damaged_text_is_named_and_not_used() {
    let mut test = failed(TWO_CAUSES.0, TWO_CAUSES.1);
    test["calls"][0]["input"] = packed(TWO_CAUSES.1)[..20].into();
    assert!(titles(std::slice::from_ref(&test))[0].0.contains("damaged"));
    assert_eq!(repaired(test, TWO_CAUSES.0, Wanted::All).1.left, [DAMAGED]);
}
