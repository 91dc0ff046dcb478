//! Logs, from their text to the verdicts that they record. `tests/corpus/logs` tries real ones.

use super::*;
use crate::filecheck::{Place, Status, Verdict};
use crate::text::Source;

pub(super) const TEST: &str = "\
; RUN: tool | FileCheck %s --check-prefixes=ALL,ODD
; ALL:      load [[P:%.*]]
; ALL-NOT:  call
; ODD:      add
; ODD-NEXT: store [[P]]
; ALL:      ret
";

pub(super) const MESSAGES: &str = "\
odd.ll:5:13: error: ODD-NEXT: expected string not found in input
; ODD-NEXT: store [[P]]
            ^
<stdin>:4:5: note: scanning from here
 add 1
    ^
<stdin>:4:5: note: with \"P\" equal to \"%p\\303\\251\" (escaped value)
 add 1
    ^
<stdin>:6:2: note: possible intended match here
 store %q
 ^
";

const DUMP: &str = "
Input file: <stdin>
Check file: odd.ll

Input was:
<<<<<<
           .
           .
           3:  load %pé\x20
check:2'0      ^~~~~~~~~
check:2'1           ^~~~  captured var \"P\"
not:3                   X
           4:  add 1\x20
check:4        ^~~
not:3         ~
next:5'0          X~~ error: no match found
           .
           6:  store %q\x20
next:5'0      ~~~~~~~~~~
next:5'2       ?          possible intended match
           7:\x20\x20
next:5'0      ~
>>>>>>
";

pub(super) fn log() -> String {
    [MESSAGES, DUMP].concat()
}

pub(super) fn only(log: &str) -> Failure {
    let mut failures = read_log(log);
    assert_eq!(failures.len(), 1, "{log}");
    failures.remove(0)
}

pub(super) fn with_margin(margin: impl Fn(usize) -> String, log: &str) -> String {
    log.lines().enumerate().map(|(index, line)| format!("{}{line}\n", margin(index))).collect()
}

pub(super) fn in_lit(result: &str, name: &str, command: &str) -> String {
    let banner =
        if result == "FAIL" { format!("******************** TEST 's :: {name}' FAILED ***\n") } else { "".into() };
    let output = with_margin(|_| "# | ".into(), &log());
    format!("{result}: s :: {name} (1 of 9)\n{banner}# RUN: at line 1\n# executed command: {command}\n{output}# `---\n")
}

fn statuses(failure: &Failure, test: &str) -> Vec<Status> {
    failure.outcome(&Source::new(test)).directives.iter().map(|directive| directive.status).collect()
}

#[test]
fn excerpts_keep_their_line_numbers() {
    let failure = only(&log());
    assert_eq!(failure.input.text, "\n\n load %pé\n add 1\n\n store %q\n\n");
    assert_eq!(failure.input.unknown, [(1, 2), (5, 5)]);
    assert_eq!(failure.test.text, "\n\n\n\n; ODD-NEXT: store [[P]]\n");
    assert_eq!((failure.name.as_str(), &failure.flags[..]), ("odd.ll", &["--check-prefixes=ODD".to_owned()][..]));
    assert_eq!(statuses(&failure, &failure.test.text), [Status::Failed]);
}

#[test]
fn the_real_test_gets_every_verdict_of_the_dump() {
    use Status::*;
    let failure = only(&log());
    assert_eq!(statuses(&failure, TEST), [Matched, Absent, Matched, Failed, Skipped]);
    let outcome = failure.outcome(&Source::new(TEST));
    let input = |span: crate::text::Span| &failure.input.text[span.range()];
    assert_eq!(input(outcome.directives[0].matches[0]), "load %pé");
    assert_eq!(outcome.directives[0].bindings[0].value, "%pé".as_bytes());
    assert_eq!(outcome.directives[3].bindings[0].value, "%pé".as_bytes());
    assert_eq!(input(outcome.directives[3].searched.unwrap()), " 1\n\n store %q\n");
    let [(Place::Input(hint), _)] = outcome.diagnostics[0].notes[..] else { panic!("no single hint") };
    assert_eq!(input(hint), "store %q");
    assert_eq!(outcome.diagnostics[0].place, Place::Test(outcome.directives[3].pattern));
}

#[test]
fn margins_colours_and_line_ends_change_nothing() {
    let margins: [fn(usize) -> String; 5] = [
        |index| format!("2031-01-02T03:04:{}.5Z # | ", index * 7),
        |index| format!("build\tRun tests\t[{index:02}:59] "),
        |_| "> ".into(),
        |_| "\u{a0}\u{a0}".into(),
        |index| format!("\x1b_bk;t={index}\x07\x1b[0m# | \x1b[0;1;31m"),
    ];
    for log in [log(), MESSAGES.into()] {
        let clean = only(&log);
        for margin in margins {
            assert_eq!(only(&with_margin(margin, &log)), clean);
        }
        for escape in ["\x1b", "^[", "\u{fffd}", ""] {
            assert_eq!(only(&log.replace("error: ", &format!("{escape}[0;1;31merror: {escape}[0m"))), clean);
        }
        assert_eq!(only(&log.replace('\n', "\r\n")), clean);
        assert_eq!(only(&log.replace(" \n", "\n")), clean);
        assert_eq!(only(&format!("It broke:\n```\n{log}```\nWhy?")), clean);
    }
}

#[test]
fn lit_gives_names_and_flags_and_says_which_errors_were_wanted() {
    let log = [
        in_lit("FAIL", "a.ll", r"'c:\b\filecheck.exe' 'C:\t\odd.ll' -check-prefix ODD"),
        in_lit("XFAIL", "b.ll", "FileCheck odd.ll"),
        in_lit("FAIL", "c.ll", "not FileCheck odd.ll"),
        in_lit("FAIL", "d.ll", "FileCheck odd.ll"),
    ];
    let failures = read_log(&log.concat().repeat(2).replace("odd.ll:", r"C:\t\odd.ll:"));
    let listed: Vec<_> = failures.iter().map(|failure| (failure.name.as_str(), failure.kind)).collect();
    assert_eq!(
        listed,
        [
            ("s :: a.ll", FailureKind::Mismatch),
            ("s :: c.ll", FailureKind::Unknown),
            ("s :: d.ll", FailureKind::Mismatch)
        ]
    );
    assert_eq!((failures[0].run_line, failures[0].flags.join(" ")), (Some(1), "-check-prefix ODD".into()));
}

#[test]
fn a_log_cut_anywhere_records_no_other_failure() {
    let log = log();
    for (cut, _) in log.char_indices() {
        for failure in read_log(&log[..cut]).into_iter().chain(read_log(&log[cut..])) {
            assert_ne!(failure.tie("", &Source::new(TEST)), Tie::None, "{cut}");
            let failed = statuses(&failure, TEST).iter().position(|status| *status == Status::Failed);
            assert_eq!((failed, failure.report.errors.len()), (Some(3), 1), "{cut}");
        }
    }
    assert_eq!(only(&DUMP[DUMP.find("           3:").unwrap()..]).input, only(&log).input);
}

#[test]
fn a_test_fits_where_it_has_the_quoted_lines() {
    let failure = only(&log());
    let fits = |test: &str| failure.tie("", &Source::new(test)) == Tie::Quoted;
    assert!(fits(&TEST.replace(": store", ":\t store").replace('\n', "\r\n")));
    assert!(!fits(&format!("\n{TEST}")) && !fits(&TEST.replace("store", "load")));
    for wrapped in [format!("See:\n```\n{TEST}```"), format!("; RUN: split-file %s %t\n;--- odd.ll\n{TEST}")] {
        assert!(fits(&wrapped));
        assert_eq!(statuses(&failure, &wrapped), statuses(&failure, TEST));
    }
}

#[test]
fn an_empty_input_and_an_implicit_not_have_no_directive() {
    let empty = only("FileCheck error: '<stdin>' is empty.\nFileCheck command line:  FileCheck odd.ll -v\n");
    assert_eq!((empty.test_path.as_str(), empty.outcome(&Source::new(TEST)).verdict), ("odd.ll", Verdict::Error));
    let log = "command line:1:22: error: IMPLICIT-CHECK-NOT: excluded string found in input\n\
               -implicit-check-not='x'\n ^\n<stdin>:2:1: note: found here\nx y\n^\n";
    let outcome = only(log).outcome(&Source::new(TEST));
    assert_eq!((outcome.verdict, outcome.diagnostics[0].place), (Verdict::Fail, Place::Flags));
    assert!(outcome.directives.iter().all(|directive| directive.status == Status::Skipped));
}

#[test]
fn other_texts_are_no_logs() {
    assert_eq!(read_log(&with_margin(|_| "; CHECK-NEXT:".into(), &log())), []);
    assert_eq!(read_log(&with_margin(|_| "ERR: ".into(), MESSAGES)), []);
    assert_eq!(read_log("a.c:1:2: error: use of undeclared identifier 'x'\n x\n ^\n"), []);
    assert_eq!(read_log(TEST), []);
}

#[test]
fn huge_line_numbers_are_refused() {
    let outcome = only(&MESSAGES.replace("<stdin>:6:", "<stdin>:4000000000:")).outcome(&Source::new(""));
    assert!(outcome.diagnostics[0].message.contains("limit"));
}

/// The messages of each failure in lit's report of one test.
fn reported(output: &str) -> Vec<Vec<String>> {
    let stars = "*".repeat(20);
    let log =
        format!("FAIL: s :: a.ll (1 of 1)\n{stars} TEST 's :: a.ll' FAILED {stars}\n{output}\n--\n{stars}\n{stars}\n");
    let messages = |failure: Failure| failure.report.errors.into_iter().map(|error| error.message).collect();
    read_log(&with_margin(|index| format!("10:{index:02} "), &log)).into_iter().map(messages).collect()
}

#[test]
fn a_tools_own_error_comes_first() {
    let crash = "# RUN: at line 1\n# executed command: opt\n# .---command stderr---\n# | warning: old\n\
        # | LLVM ERROR: no\n# | Stack dump:\n# `---\n# error: command failed with exit status: 1\n";
    let (printed, empty) = ("`opt` crashed: `LLVM ERROR: no`", "FileCheck error: '<stdin>' is empty.");
    assert_eq!(reported(&format!("{crash}# | {empty}")), [[printed, "'<stdin>' is empty."]]);
    assert_eq!(
        reported(&format!("+ opt\n+ FileCheck a.ll\nLLVM ERROR: no\n{empty}"))[0][0],
        "a command printed: `LLVM ERROR: no`"
    );
    assert_eq!(reported(&format!("{crash}{MESSAGES}"))[0][0], printed);
    assert_eq!(reported(crash), [[printed]]);
    assert_eq!(reported(&format!("{crash}# RUN: at line 2\n+ opt\nwarning: old\n{MESSAGES}"))[0].len(), 1);
}

#[test]
fn a_test_that_fails_in_silence_is_listed() {
    assert_eq!(reported("Exit Code: 1\n+ not FileCheck a.ll"), [["FileCheck passed, where `not` wants it to fail"]]);
}
