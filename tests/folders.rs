//! `phiscope search` and `phiscope lint` on folders.

mod support;

use std::process::Command;

use support::phiscope;

const TANGLE: &str = "; RUN: opt -passes='function(loop-mssa(licm))' %s | FileCheck %s\n; CHECK: ret\n\
    define void @f(i1 %c) {\n  br i1 %c, label %a, label %b\na:\n  br label %b\nb:\n  br label %a\n}\n";
const SLIP: &str = "; RUN: opt -passes=gvn %s | FileCheck %s\n; CHECK: ret\n; CHECK-NOT udiv\n";
const TREE: [(&str, &[u8]); 6] = [
    ("t/lit.cfg.py", b"config.suffixes = ['.ll']\n"),
    ("t/a/tangle.ll", TANGLE.as_bytes()),
    ("t/slip.ll", SLIP.as_bytes()),
    ("t/Inputs/slip.ll", SLIP.as_bytes()),
    ("t/slip.txt", SLIP.as_bytes()),
    ("t/blob.bc", b"ret\0\0"),
];

fn paths(query: &str) -> Vec<String> {
    let mut paths: Vec<_> = phiscope(&["search", query, "t", "-l"], &TREE).stdout.lines().map(String::from).collect();
    paths.sort();
    paths
}

#[test]
fn fields_choose_files_by_path_pass_and_structure() {
    for query in ["is:irreducible", "pass:licm", "ret path:tangle", "has:ret has:br", "blocks:>2 br"] {
        assert_eq!(paths(query), ["t/a/tangle.ll"], "{query}");
    }
    assert_eq!(paths("; CHECK-NOT udiv"), ["t/Inputs/slip.ll", "t/slip.ll", "t/slip.txt"]);
}

#[test]
fn ripgreps_forms_are_there_and_a_binary_file_is_counted() {
    let counted = phiscope(&["search", "br", "t", "-c"], &TREE);
    assert_eq!(counted.stdout, "t/a/tangle.ll:3\n");
    assert_eq!(
        phiscope(&["search", "-i", "refs:A", "t/a", "-n"], &TREE).stdout.lines().nth(1),
        Some("t/a/tangle.ll:5:a:")
    );
    assert!(phiscope(&["search", "ret", "t"], &TREE).stderr.contains("1 (binary)"));
}

#[test]
fn ignored_files_are_left_out() {
    let files = [(".git/HEAD", &b""[..]), (".gitignore", b"*.txt\n"), ("a.txt", b"ret\n"), ("b.ll", b"ret\n")];
    assert_eq!(phiscope(&["search", "ret", ".", "-l"], &files).stdout, "./b.ll\n");
}

#[test]
fn lint_takes_the_files_that_lit_would() {
    let report = phiscope(&["lint", "t", "--json", "--only", "missing-colon"], &TREE).json();
    let files: Vec<_> = report["findings"].as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap()).collect();
    assert_eq!(files, ["t/slip.ll"]);
    assert_eq!(phiscope(&["lint", "t", "--skip", "missing-colon"], &TREE).status, 0);
    assert!(phiscope(&["lint", "t", "--github"], &TREE).stdout.contains("::warning file=t/slip.ll,line=3,"));
    let sarif = phiscope(&["lint", "t", "--sarif"], &TREE).json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "missing-colon");
}

#[test]
fn a_comment_silences_one_finding() {
    let test = SLIP.replace("; CHECK-NOT", "; phiscope: allow(missing-colon)\n; CHECK-NOT") + "; CHECK-NOT sdiv\n";
    let report = phiscope(&["lint", "t.ll", "--json"], &[("t.ll", test.as_bytes())]).json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_baseline_survives_moved_lines_and_fix_mends_what_is_new() {
    let folder = tempfile::tempdir().unwrap();
    let (test, lint) = (folder.path().join("t.ll"), |flags: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_phiscope"));
        command.args(["lint", "."]).args(flags).current_dir(&folder).output().unwrap()
    });
    std::fs::write(&test, SLIP).unwrap();
    assert!(lint(&["--write-baseline", "known.json"]).status.success());
    std::fs::write(&test, format!("\n\n{SLIP}")).unwrap();
    assert!(lint(&["--baseline", "known.json"]).status.success());
    std::fs::write(&test, format!("\n\n{SLIP}; CHECK-NOT sdiv\n")).unwrap();
    let new = lint(&["--baseline", "known.json"]);
    assert!(new.status.code() == Some(1) && !String::from_utf8_lossy(&new.stdout).contains("udiv"));
    assert!(String::from_utf8_lossy(&lint(&["--fix"]).stderr).contains("may fail the test"));
    assert!(std::fs::read_to_string(&test).unwrap().ends_with("; CHECK-NOT: udiv\n; CHECK-NOT: sdiv\n"));
}
