//! `phiscope check` and `phiscope explain`: their arguments, exit statuses and what they print.

mod support;

use serde_json::json;
use support::{Run, phiscope};

const TEST: &[u8] = b"; A: [[V:%.*]] = load i8, i8* %p\n; A-NEXT: ret i8 [[V]]\n";
const PASSING: &[u8] = b"top:\n\t%v = load i8, i8* %p\n\tret i8 %v\n";
const FAILING: &[u8] = b"top:\n\t%v = load i8, ptr %p\n\tret i8 %v\n";

fn run(line: &str, input: &[u8]) -> Run {
    phiscope(&line.split(' ').collect::<Vec<_>>(), &[("t.ll", TEST), ("out", input)])
}

#[test]
fn flags_come_in_any_order_and_spelling() {
    for line in [
        "check t.ll --check-prefix=A --input-file out --json",
        "check -check-prefix A -input-file=out -vv --json t.ll",
        "check --json --dump-input never t.ll --check-prefixes A --input-file out",
    ] {
        let run = run(line, PASSING);
        let second = json!({"line": 2, "status": "matched", "matches": [{"line": 3, "start": 28, "end": 37}]});
        assert_eq!((run.status, &run.json()["directives"][1]), (0, &second), "{line}");
    }
}

#[test]
fn json_is_printed_whatever_the_status() {
    for (words, status, verdict) in [
        ("t.ll --check-prefix=A --input-file=out", 1, "fail"),
        ("t.ll --frobnicate", 1, "fail"),
        ("t.ll --input-file=out", 2, "error"),
        ("t.ll --check-prefix=A --input-file=nowhere", 2, "error"),
        ("--input-file=out", 2, "error"),
    ] {
        for subcommand in ["check", "explain"] {
            let run = run(&format!("{subcommand} {words} --json"), FAILING);
            assert_eq!((run.status, &run.json()["verdict"]), (status, &json!(verdict)), "{subcommand} {words}");
        }
    }
}

#[test]
fn errors_read_like_a_compilers() {
    let run = run("check t.ll --check-prefix=A --input-file=out", b"%v = load i8, i8* %p\x1b[0m\nret i8 %w\n");
    insta::assert_snapshot!(run.stderr, @r"
    t.ll:2:11: error: `A-NEXT`: no match in the input
    ; A-NEXT: ret i8 [[V]]
              ^^^^^^^^^^^^
    out:1:21: note: the search began here
    %v = load i8, i8* %p<U+001B>[0m
                        ^
    t.ll:2:20: note: `V` is `%v`
    ; A-NEXT: ret i8 [[V]]
                       ^
    ");
}

#[test]
fn an_explanation_marks_the_tokens_that_differ() {
    insta::assert_snapshot!(run("explain t.ll --check-prefix=A --input-file=out", FAILING).stdout, @r"
    t.ll fails with 1 mismatch; FileCheck reports 1 error.

    Typed pointers became `ptr`
      t.ll:1, at out:2
        expected  [[V:%.*]] = load i8, i8* %p
                                       ^^^
        found     %v = load i8, ptr %p
                                ^^^
    ");
}

#[test]
fn a_passing_test_has_no_mismatches() {
    let run = run("explain t.ll --check-prefix=A --input-file=out --json", PASSING);
    assert_eq!((run.status, &run.json()["mismatches"]), (0, &json!([])));
}

#[test]
fn bitcode_in_place_of_the_input_is_named() {
    for subcommand in ["check", "explain"] {
        let run = run(&format!("{subcommand} t.ll --check-prefix=A --input-file=out"), b"BC\xc0\xde5\x14\0\0");
        assert!(run.status == 1 && run.stderr.contains("The input: This is LLVM bitcode"), "{}", run.stderr);
    }
}

#[test]
fn help_may_follow_the_check_file_but_not_a_flag_that_takes_a_value() {
    let help = run("check t.ll --help", PASSING);
    assert!(help.status == 0 && help.stdout.contains("Usage:"));
    let value = run("check t.ll --check-prefix=A --input-file=out --implicit-check-not --help", PASSING);
    assert_eq!((value.status, value.stdout.as_str()), (0, ""));
}

#[test]
fn a_response_file_stands_for_its_words_only_if_it_exists() {
    let flags: &[u8] = b"--check-prefix=A\r\n--implicit-check-not 'no such'\\ line @nested";
    let files = [("t.ll", TEST), ("out", PASSING), ("flags", flags), ("nested", b"--input-file out"), ("own", b"@own")];
    let status = |words: &[&str]| phiscope(&[&["check", "t.ll", "@flags"], words].concat(), &files).status;
    assert_eq!(status(&["--implicit-check-not", "@absent"]), 0);
    assert_eq!([status(&["--implicit-check-not", "@"]), status(&["@own"])], [2, 2]);
}
