//! `phiscope fix`, as a user runs it.

mod support;

use std::process::Command;

use support::{Run, phiscope};

const TEST: &str = "; RUN: a | FileCheck %s\n; RUN: b | FileCheck %s\n; CHECK: load i8, i8* @g\n; CHECK: ret i8 0\n";
const OUTPUT: &str = "%v = load i8, ptr @g\nret i8 1\n";

fn fix(arguments: &[&str]) -> Run {
    let log = "t.ll:4:10: error: CHECK: expected string not found in input\n; CHECK: ret i8 0\n         ^\n";
    let files =
        [("t.ll", TEST), ("new", OUTPUT), ("old", "%v = load i8, ptr @g\nret i8 0\n"), ("empty", ""), ("log", log)];
    phiscope(&[&["fix", "t.ll"], arguments].concat(), &files.map(|(name, text)| (name, text.as_bytes())))
}

#[test]
fn prints_a_diff_and_names_what_changes_the_test_first() {
    let run = fix(&["--input-file", "new"]);
    assert_eq!(run.status, 0);
    assert!(run.stdout.starts_with("--- a/t.ll\n+++ b/t.ll\n") && run.stdout.contains("\n+; CHECK: ret i8 1\n"));
    let notes = ["(changes what is tested)", "t.ll:4: `0` became `1`", "(cosmetic)", "t.ll:2: note: this RUN line"];
    assert!(notes.map(|note| run.stderr.find(note).expect(note)).is_sorted(), "{}", run.stderr);
}

#[test]
fn takes_only_the_cosmetic_repairs_or_those_of_a_cause() {
    let report = fix(&["--input-file=new", "--json"]).json();
    let cause = (report["repairs"][0]["causes"][0].as_u64().unwrap() + 1).to_string();
    for (choice, taken, other) in [(&["--cosmetic"][..], "ptr", "i8 1"), (&["--cause", &cause], "i8 1", "ptr")] {
        let run = fix(&[&["--input-file=new"], choice].concat());
        assert_eq!((run.status, run.stdout.contains(taken), run.stdout.contains(other)), (1, true, false));
    }
}

#[test]
fn splits_a_prefix_for_the_outputs_of_two_calls() {
    let run = fix(&["--output", "1=new", "--output=2=old"]);
    assert_eq!(run.status, 0);
    assert!(
        run.stdout.contains("+; CHECK: load i8, ptr @g\n+; CHECK1: ret i8 1\n+; CHECK2: ret i8 0\n"),
        "{}",
        run.stdout
    );
}

#[test]
fn says_what_is_left_and_refuses_what_it_cannot_use() {
    let cases = [
        (&["--input-file=empty"][..], 1, "the output is empty"),
        (&["--log", "log"], 1, "does not show enough"),
        (&["--log", "new"], 2, "no failure of this test"),
        (&["--input-file=new", "--check-prefix=NONE"], 2, "no directive has the prefix"),
        (&["--input-file=new", "--cause=9"], 2, "no such cause"),
        (&["--output=3=new"], 2, "no call 3"),
    ];
    for (arguments, status, words) in cases {
        let run = fix(arguments);
        assert_eq!((run.status, &*run.stdout), (status, ""), "{arguments:?}");
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
}

#[test]
fn writes_the_test_in_place_and_then_has_nothing_to_do() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("t.ll", TEST), ("new", OUTPUT)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for words in ["With these repairs", "passes as it is"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_phiscope"));
        let run = command.args(["fix", "t.ll", "--input-file=new", "--write"]).current_dir(&folder).output().unwrap();
        assert!(run.status.success() && run.stdout.is_empty() && String::from_utf8_lossy(&run.stderr).contains(words));
        let written = std::fs::read_to_string(folder.path().join("t.ll")).unwrap();
        assert_eq!(written, TEST.replace("i8*", "ptr").replace("i8 0", "i8 1"));
    }
}
