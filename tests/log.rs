//! `phiscope log`.

mod support;

use serde_json::json;
use support::phiscope;

const LOG: &str = "\
09:00 FAIL: suite :: t.ll (1 of 1)
09:01 # RUN: at line 1
09:01 # | t.ll:2:10: error: CHECK: expected string not found in input
09:01 # | ; CHECK: ret i32 0
09:01 # |          ^
09:01 # | <stdin>:7:1: note: scanning from here
09:01 # | ret i32 1
09:01 # | ^
";
const FILES: [(&str, &[u8]); 2] = [("ci.txt", LOG.as_bytes()), ("t.ll", b"; CHECK: entry\n; CHECK: ret i32 0\n")];

#[test]
fn a_failure_is_named_and_explained() {
    let run = phiscope(&["log", "ci.txt"], &FILES);
    assert_eq!((run.status, run.stderr.as_str()), (1, ""));
    assert!(run.stdout.starts_with("FAILED: suite :: t.ll (RUN at line 1)\n"));
    assert!(run.stdout.contains("t.ll:2, at <input>:7"), "{}", run.stdout);
}

#[test]
fn the_test_adds_directives_and_no_verdicts() {
    let directives =
        &phiscope(&["log", "ci.txt", "t.ll", "--json"], &FILES).json()["failures"][0]["check"]["directives"];
    assert_eq!((&directives[0]["status"], &directives[1]["status"]), (&json!("skipped"), &json!("failed")));
}

#[test]
fn a_text_with_no_failures_says_so() {
    let run = phiscope(&["log", "t.ll"], &FILES);
    assert_eq!((run.status, run.stdout.as_str()), (0, "t.ll records no failure of FileCheck.\n"));
}

#[test]
fn a_tools_error_is_printed_and_the_test_goes_to_its_own_failure() {
    let crash = "09:00 FAIL: suite :: c.ll (1 of 2)\n09:00 + opt\n09:00 opt: no such pass\n\
                 09:00 FileCheck error: '<stdin>' is empty.\n09:00 FileCheck command line:  FileCheck c.ll\n";
    let log = [crash, LOG].concat();
    let files = [("ci.txt", log.as_bytes()), FILES[1]];
    assert!(phiscope(&["log", "ci.txt"], &files).stdout.contains("a command printed: `opt: no such pass`"));
    let failures = &phiscope(&["log", "ci.txt", "t.ll", "--json"], &files).json()["failures"];
    assert_eq!((&failures[0]["test"], &failures[1]["check"]["directives"][1]["line"]), (&json!(""), &json!(2)));
}

/// FileCheck's error for the `-NEXT` on line 3, in a dump that starts with these lines at line 20.
fn dump(lines: &[&str]) -> String {
    let rows = lines.iter().zip(20..).map(|(line, number)| {
        let error = if number == 20 { "next:3          X error: no match found\n" } else { "" };
        format!("       {number}: {line} \n{error}")
    });
    format!("Check file: t.ll\n<<<<<<\n        .\n{}        .\n>>>>>>\n", rows.collect::<String>())
}

#[test]
fn with_its_test_a_dump_gets_the_cause_that_the_whole_input_would() {
    let test = b"; CHECK-LABEL: @f(\n; CHECK: body:\n; CHECK-NEXT: call void @log()\n\
                 ; CHECK-NEXT: store i8 0, ptr %p\n; CHECK-NEXT: ret void\n";
    let kind = |lines: &[&str]| {
        let files = [("ci.txt", dump(lines).into_bytes()), ("t.ll", test.into())];
        let files = files.each_ref().map(|(name, bytes)| (*name, &bytes[..]));
        phiscope(&["log", "ci.txt", "t.ll", "--json"], &files).json()["failures"][0]["explain"]["mismatches"][0]["kind"]
            .take()
    };
    assert_eq!(kind(&["body:", " store i8 0, ptr %p", " ret void"]), "missing");
    assert_eq!(kind(&["body:", " call void @trace()", " store i8 0, ptr %p", " ret void"]), "changed");
}

#[test]
fn filechecks_hint_is_kept_where_no_line_is_like_the_pattern() {
    let hint = "09:01 # | <stdin>:9:1: note: possible intended match here\n09:01 # | unreachable\n09:01 # | ^\n";
    let log = [&LOG.replace("ret i32 1", "entry:"), hint].concat();
    let run = phiscope(&["log", "ci.txt"], &[("ci.txt", log.as_bytes())]);
    assert!(run.stdout.contains("<input>:9: FileCheck's possible intended match"), "{}", run.stdout);
}

#[test]
fn many_failures_begin_with_their_causes() {
    let log: String = (0..5).map(|index| LOG.replace("t.ll", &format!("{index}.ll"))).collect();
    let run = phiscope(&["log", "ci.txt", "--github"], &[("ci.txt", log.as_bytes())]);
    assert!(run.stdout.lines().nth(3).is_some_and(|row| row.starts_with("   1      5      5  ")), "{}", run.stdout);
    assert!(run.stderr.starts_with("::error file=0.ll,line=2,title=suite %3A%3A 0.ll::"), "{}", run.stderr);
}

#[test]
fn another_version_of_the_test_is_named_and_not_used() {
    let run = phiscope(&["log", "ci.txt", "t.ll"], &[FILES[0], ("t.ll", b"; CHECK: entry\n; CHECK: ret void\n")]);
    assert!(run.stdout.contains("not the version that ran") && !run.stdout.contains("ret void"), "{}", run.stdout);
}
