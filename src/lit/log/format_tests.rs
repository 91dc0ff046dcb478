//! One test for each writer of logs: FileCheck's versions, the harnesses, and the services that carry their output.

use super::FailureKind::*;
use super::tests::{MESSAGES, TEST, in_lit, log, only, with_margin};
use super::*;
use crate::filecheck::{Status, Verdict};
use crate::text::{Readings, Source};

fn results(log: &str) -> Vec<(String, FailureKind)> {
    read_log(log).into_iter().map(|failure| (failure.name, failure.kind)).collect()
}

fn failed(name: &str, kind: FailureKind) -> (String, FailureKind) {
    (format!("s :: {name}"), kind)
}

/// lit's report of one test.
fn in_banner(result: &str, output: &str) -> String {
    let stars = "*".repeat(20);
    format!("{result}: s :: a.ll (1 of 1)\n{stars} TEST 's :: a.ll' FAILED {stars}\n{output}\n{stars}\n")
}

#[test]
fn a_value_is_the_same_as_a_regex_escaped_or_plain() {
    let value = |printed: &str| {
        let log = MESSAGES.replace(r#""%p\303\251" (escaped value)"#, printed);
        let outcome = only(&log).outcome(&Source::new(TEST));
        String::from_utf8(outcome.directives[3].bindings[0].value.clone()).unwrap()
    };
    assert_eq!(value(r#""@\"a\\.b\"""#), r#"@"a.b""#);
    assert_eq!(value(r#""@\"a.b\"" (escaped value)"#), r#"@"a.b""#);
    assert_eq!(value(r#""%a.b""#), "%a.b");
    assert_eq!(value(r#""C:\temp""#), r"C:\temp");
}

#[test]
fn braces_mark_the_range_that_was_searched() {
    let dump = "\
Check file: odd.ll
<<<<<<
          4:  add 1\x20
next:5'0         {   search range start (exclusive)
next:5'1             error: no match found in search range
          5:  store %q\x20
next:5'2               } search range end (exclusive)
>>>>>>
";
    let failure = only(dump);
    let checked = &failure.outcome(&Source::new(TEST)).directives[3];
    assert_eq!(checked.status, Status::Failed);
    assert_eq!(failure.input.text[checked.searched.unwrap().range()].trim_end(), "1\n store %q");
}

#[test]
fn a_refused_directive_is_told_from_a_compilers_error() {
    let failure = only("a.ll:2:10: error: invalid regex: brackets ([ ]) not balanced\n; CHECK: {{[}}\n         ^\n");
    assert_eq!((failure.kind, failure.outcome(&Source::new(&*failure.test.text)).verdict), (Refusal, Verdict::Error));
    assert_eq!(only("a.ll:2:13: error: invalid variable name\n; CHECK: [[#9x:]]\n            ^\n").kind, Refusal);
    assert_eq!(read_log("a.s:2:5: error: invalid operand for instruction\nmov [[x]]\n    ^\n"), []);
}

#[test]
fn a_name_alone_is_a_failure() {
    let progress = "PASS: s :: p.ll (1 of 4)\nFAIL: s :: a.ll (2 of 4)\nXPASS: s :: b.ll (3 of 4)\n";
    let lists = "Timed Out Tests (1):\n  s :: c.ll\n\nFailed Tests (1):\n  s :: a.ll\n";
    let (a, b, c) = (failed("a.ll", Unknown), failed("b.ll", UnexpectedPass), failed("c.ll", Timeout));
    assert_eq!(results(&[progress, lists].concat()), [a.clone(), b, c.clone()]);
    assert_eq!(results(lists), [c, a]);
    assert_eq!(results("Expectedly Failed Tests (1):\n  s :: x.ll\n"), []);
}

#[test]
fn lits_own_verdicts_and_crashes_keep_their_reasons() {
    let reason = |result, output| {
        let failure = only(&in_banner(result, output));
        (failure.kind, failure.message)
    };
    assert_eq!(reason("UNRESOLVED", "Test has no 'RUN:' line"), (Unresolved, "Test has no 'RUN:' line".into()));
    assert_eq!(reason("TIMEOUT", "Exit Code: -9\nTimeout: Reached 3 s"), (Timeout, "Reached 3 s".into()));
    assert_eq!(reason("XPASS", "Exit Code: 0").0, UnexpectedPass);
    let crash = "Exit Code: 134\n+ opt\nwarning: old\nopt: a.cpp:9: Assertion `x' failed.\nStack dump:";
    assert_eq!(reason("FAIL", crash), (Crash, "opt: a.cpp:9: Assertion `x' failed.".into()));
    assert_eq!(reason("FAIL", "Exit Code: 1\n+ diff a b\n2c2\n< old\n---\n> new"), (ToolError, "> new".into()));
}

#[test]
fn reports_in_xml_json_and_markdown_read_as_the_log_does() {
    let output = format!("Exit Code: 1\n\nCommand Output (stderr):\n--\n{}", log());
    let escaped = output.replace('<', "&lt;").replace('>', "&gt;");
    let xml = |body: &str| {
        format!(
            "<testsuites><testcase classname='s.x' name='ok.ll'/><testcase classname='s.x' name='a.ll'>\
             <failure>{body}</failure></testcase></testsuites>"
        )
    };
    let tests = [("PASS", "s :: x/ok.ll"), ("FAIL", "s :: x/a.ll")]
        .map(|(code, name)| serde_json::json!({"code": code, "name": name, "output": output}));
    let reports = [
        xml(&format!("<![CDATA[{output}]]>")),
        xml(&escaped),
        xml(&format!("<![CDATA[{output}")),
        serde_json::json!({ "tests": tests }).to_string(),
        format!("<details>\n<summary>s.x/a.ll</summary>\n\n```\n{output}```\n</details>\n"),
    ];
    for report in reports {
        let failure = only(&report);
        assert_eq!((failure.name.as_str(), failure.input), ("s :: x/a.ll", only(&log()).input), "{report}");
    }
}

#[test]
fn the_margins_of_github_buildkite_and_jenkins_change_nothing() {
    let log = in_lit("FAIL", "a.ll", "FileCheck odd.ll");
    let margins: [fn(usize) -> String; 4] = [
        |index| format!("job {}\tTest (all)\t2031-01-02T03:04:{index:02}.1234567Z ", ["x", "why"][index / 9 % 2]),
        |index| format!("\x1b_bk;t=17000000{index:02}\x07"),
        |index| format!("[2031-01-02T03:04:{index:02}.123Z] "),
        |index| format!("\x1b[8mha:////4Aa+{index}==\x1b[0m03:04:{index:02}  "),
    ];
    for margin in margins {
        assert_eq!(only(&with_margin(margin, &log)), only(&log));
    }
}

#[test]
fn no_break_spaces_and_lone_returns_change_nothing() {
    assert_eq!(only(&log().replace(' ', "\u{a0}")), only(&log()));
    assert_eq!(only(&log().replace('\n', "\r")), only(&log()));
    // One in the input may be why the test fails.
    assert!(only(&log().replace("store %q", "store\u{a0}%q")).input.text.contains("store\u{a0}%q"));
}

#[test]
fn compiletest_gives_the_revision_and_the_flags() {
    let name = "[codegen] tests/codegen/odd.rs#ODD";
    let log = format!(
        "test {name} ... FAILED\n\nfailures:\n\n---- {name} stdout ----\nstatus: exit status: 1\n\
         command: \"FileCheck\" \"odd.ll\" \"--check-prefix\" \"ODD\"\nstdout: none\n--- stderr ---\n{}\n\
         failures:\n    {name}\n",
        log()
    );
    let failure = only(&log);
    assert_eq!((failure.name.as_str(), failure.file_name(), failure.kind), (name, "odd.rs", Mismatch));
    assert_eq!(failure.flags, ["--check-prefix", "ODD"]);
}

#[test]
fn pythons_filecheck_quotes_a_pattern_and_a_line() {
    let failure = only("t.mlir:2: error: Couldn't match \"load x\".\nCurrent position at <stdin>:1:1\nload y\n^\n");
    let test = Source::new("// CHECK: a\n// CHECK-NEXT: load x\n");
    assert_eq!((failure.tie("t.mlir", &test), failure.input.text.as_str()), (Tie::Named, "\nload y\n"));
    assert_eq!(failure.outcome(&test).directives[1].status, Status::Failed);
}

#[test]
fn a_test_is_read_as_often_for_many_failures_as_for_one() {
    let readings = |count: usize| {
        let runs = (0..count).map(|index| in_lit("FAIL", &format!("{index}/odd.ll"), "FileCheck odd.ll"));
        let (failures, source) = (read_log(&runs.collect::<String>()), Source::new(TEST));
        let test = [GivenTest::new("odd.ll", &source)];
        Readings::during(|| {
            assert_eq!(join_tests(&failures, &test), vec![Some((0, Tie::Named)); count]);
            failures.iter().for_each(|failure| _ = failure.outcome_in(&test[0]));
        })
    };
    assert_eq!(readings(20), readings(1));
}
