//! What the subcommands take from the settings above a test, and `phiscope calls`.

mod support;

use serde_json::json;
use support::phiscope;

const ROOT: (&str, &[u8]) =
    ("t/lit.cfg.py", b"config.name = 'Toy'\nconfig.environment['FILECHECK_OPTS'] = '--allow-unused-prefixes'\n");
const LOCAL: (&str, &[u8]) =
    ("t/x/lit.local.cfg", b"config.substitutions.insert(0, ('FileCheck', 'FileCheck --ignore-case'))\n");
const TEST: (&str, &[u8]) = ("t/x/a.ll", b"; RUN: opt %s | FileCheck %s --check-prefixes=A,B\n; A: RET\n");

#[test]
fn lint_takes_the_settings_above_a_test_unless_told_not_to() {
    assert_eq!(phiscope(&["lint", TEST.0], &[ROOT, TEST]).status, 0);
    assert_eq!(phiscope(&["lint", TEST.0, "--no-suite"], &[ROOT, TEST]).status, 1);
    assert_eq!(phiscope(&["lint", TEST.0], &[ROOT, ("t/x/lit.cfg", b""), TEST]).status, 1);
}

#[test]
fn lint_takes_rustcs_revisions_as_the_prefixes() {
    let test = b"//@ revisions: SMALL LARGE\n// SMALL: i32\n// LARGE: i64\n// HUGE-NOT: i8\n";
    let report = phiscope(&["lint", "a.rs", "--json"], &[("a.rs", test)]).json();
    let lines: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["line"]).collect();
    assert_eq!(lines, [4]);
}

#[test]
fn check_and_explain_take_no_settings() {
    for subcommand in ["check", "explain"] {
        let arguments = [subcommand, TEST.0, "--check-prefix=A", "--input-file=out"];
        assert_eq!(phiscope(&arguments, &[ROOT, LOCAL, TEST, ("out", b"ret")]).status, 1);
    }
}

#[test]
fn a_link_differs_only_where_the_suite_adds_flags() {
    let link = |more: &[&str], files| phiscope(&[&["view", TEST.0], more].concat(), files).stdout;
    assert_eq!(link(&["--no-suite"], &[ROOT, TEST]), link(&[], &[TEST]));
    assert_ne!(link(&[], &[ROOT, TEST]), link(&[], &[TEST]));
}

#[test]
fn calls_says_where_each_flag_comes_from() {
    let expected = "\
Line 1
  $ opt t/x/a.ll
  --allow-unused-prefixes  (from lit.cfg.py:2)
  --ignore-case  (from x/lit.local.cfg:1)
  --check-prefixes=A,B  (from the test)
";
    assert_eq!(phiscope(&["calls", TEST.0], &[ROOT, LOCAL, TEST]).stdout, expected);
}

#[test]
fn calls_names_conditions_and_what_only_lit_knows() {
    let settings = b"if config.loud:\n  config.environment['FILECHECK_OPTS'] = '-v'\n";
    let test = b"# XFAIL: *\n# REQUIRES: a, b\n# RUN: cat gone | FileCheck %s -DMSG=%errc_ENOENT\n";
    let report = phiscope(&["calls", "a.test", "--json"], &[("lit.cfg", settings), ("a.test", test)]).json();
    assert_eq!((&report["xfail"], &report["requires"]), (&json!(["*"]), &json!(["a", "b"])));
    assert_eq!(report["calls"][0]["unknown_definitions"], json!(["-DMSG=%errc_ENOENT"]));
    assert_eq!(report["problems"], json!(["lit.cfg:2 may add flags, but only running it would tell"]));
}

#[test]
fn the_variable_is_split_at_quotes_as_in_filecheck() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("test"), "CHECK: <[[V]]>").unwrap();
    std::fs::write(folder.path().join("out"), "<a b>").unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_phiscope"));
    command.args(["check", "test", "--input-file=out"]).env("FILECHECK_OPTS", "-DV='a b'").current_dir(&folder);
    assert!(command.status().unwrap().success());
}
