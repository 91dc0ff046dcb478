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
