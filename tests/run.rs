//! `phiscope run`, `triage` and `fix --run`, with the real lit and FileCheck.
//!
//!     LIT=/usr/lib/llvm-22/bin/lit cargo test --test run -- --ignored
//!
//! FileCheck, `not` and `split-file` must lie beside lit, or in the folder that `LLVM_BIN` names.

#![cfg(unix)]

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

/// Tests that fail, and that a repair makes pass. In `later.test` only the first failure is lit's to see.
const STALE: [(&str, &str); 6] = [
    ("pipe.test", "# RUN: echo 'mul i8 %%x, 2' | FileCheck %s\n# CHECK: add i8 %x, 2\n"),
    ("file.test", "# RUN: echo 'mul i8 7, 2' > %t\n# RUN: FileCheck --input-file %t %s\n# CHECK: add i8 7, 2\n"),
    (
        "not.test",
        "# RUN: echo 'sub i8 1, 2' | not FileCheck %s --check-prefix=NO\n\
         # RUN: not sh -c 'echo store i8 1, ptr @g; exit 1' | FileCheck %s\n# NO: udiv\n# CHECK: store i8 0, ptr @g\n",
    ),
    (
        "parts.test",
        "# RUN: split-file %s %t\n# RUN: cat %t/out | FileCheck %t/checks\n#--- out\nret i8 5\n#--- checks\nCHECK: ret i8 4\n",
    ),
    (
        "later.test",
        "# RUN: echo 'ret i8 1' | FileCheck %s --check-prefix=A\n# RUN: echo 'ret i8 2' > %t\n\
         # RUN: FileCheck %s --check-prefix=B < %t\n# A: ret i8 8\n# B: ret i8 9\n",
    ),
    (
        "state.test",
        "# RUN: export FILECHECK_OPTS=--check-prefix=A\n# RUN: echo 'ret i8 1' | FileCheck %s\n\
         # RUN: echo 'ret i8 1' | env -u X FILECHECK_OPTS=--check-prefix=B FileCheck %s\n# A: ret i8 8\n# B: ret i8 9\n",
    ),
];
const OTHERS: [(&str, &str); 3] = [
    ("quoted.test", "# RUN: echo 'a | FileCheck b' | FileCheck %s\n# CHECK: a | FileCheck b\n"),
    ("xfail.test", "# XFAIL: *\n# RUN: echo a | FileCheck %s\n# CHECK: b\n"),
    ("tool.test", "# RUN: sh -c 'echo ret i8 1; echo error: no >&2; exit 1' | FileCheck %s\n# CHECK: ret i8 2\n"),
];

struct Suite(tempfile::TempDir);

impl Suite {
    fn new(is_external: bool, tests: &[(&str, &str)]) -> Suite {
        let suite = Suite(tempfile::tempdir().unwrap());
        let lit = PathBuf::from(std::env::var_os("LIT").unwrap());
        let tools = std::env::var_os("LLVM_BIN").map_or(lit.parent().unwrap().into(), PathBuf::from);
        let settings = format!(
            "import lit.formats, os\nconfig.name = 'Toy'\nconfig.suffixes = ['.test']\n\
             config.test_format = lit.formats.ShTest(bool({}))\nconfig.test_source_root = os.path.dirname(__file__)\n\
             config.test_exec_root = config.test_source_root + '/../build'\n\
             config.environment['PATH'] = {tools:?} + ':' + config.environment['PATH']\n",
            u8::from(is_external)
        );
        fs::create_dir(suite.path("t")).unwrap();
        for (name, text) in [("lit.cfg.py", settings.as_str())].iter().chain(tests) {
            fs::write(suite.path("t").join(name), text).unwrap();
        }
        suite
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_phiscope"));
        command.args(words.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    /// The file names of the tests that have this result.
    fn with_result(&self, words: &str, result: &str) -> Vec<String> {
        let report: Value = serde_json::from_slice(&self.run(&format!("{words} --json")).stdout).unwrap();
        let tests = report["tests"].as_array().unwrap().iter().filter(|test| test["result"] == json!(result));
        tests.map(|test| test["path"].as_str().unwrap().replace("t/", "")).collect()
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
#[ignore = "needs lit"]
fn a_red_suite_turns_green_in_both_of_lits_shells() {
    for is_external in [false, true] {
        let suite = Suite::new(is_external, &[&STALE[..], &OTHERS].concat());
        let run = suite.run("run t --out a.run -- -v");
        assert_eq!((run.status.code(), text(&run.stdout).lines().next()), (Some(1), Some("7 of 9 tests failed.")));
        assert!(!text(&run.stderr).contains("record-call"), "{}", text(&run.stderr));
        let fix = suite.run("fix --run a.run --write");
        assert!(text(&fix.stderr).contains("6 of 7 tests pass"), "{}", text(&fix.stderr));
        assert_eq!(suite.with_result("run --failed-in a.run --out b.run", "FAIL"), ["tool.test"]);
        assert_eq!(suite.with_result("triage a.run b.run", "PASS").len(), 7);
        for (name, text) in OTHERS {
            assert_eq!(fs::read_to_string(suite.path("t").join(name)).unwrap(), text);
        }
        assert_eq!(fs::read_dir(suite.path("t")).unwrap().count(), 10);
    }
}

#[test]
#[ignore = "needs lit"]
fn fix_keeps_to_its_cause_its_folder_and_the_recorded_texts() {
    let suite = Suite::new(false, &STALE[..3]);
    assert!(text(&suite.run("run t --out a.run").stdout).contains("   1      2      2  `add` became `mul`\n"));
    assert_eq!(text(&suite.run("triage a.run --cause 1").stdout), "t/file.test:3\nt/pipe.test:2\n");
    let diff = suite.run("fix --run a.run --cause 1").stdout;
    assert_eq!(
        text(&diff).lines().filter(|line| line.starts_with("+++")).collect::<Vec<_>>(),
        ["+++ b/t/file.test", "+++ b/t/pipe.test"]
    );

    fs::create_dir(suite.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink(suite.path("t"), suite.path("elsewhere/t")).unwrap();
    assert!(text(&suite.run("fix --run a.run --write elsewhere").stderr).contains("t/pipe.test: it is not under"));
    fs::write(suite.path("t/pipe.test"), [STALE[0].1, "# edited\n"].concat()).unwrap();
    assert!(text(&suite.run("fix --run a.run --write").stderr).contains("t/pipe.test: it has changed since"));
    assert_eq!(suite.with_result("run t --out b.run", "FAIL"), ["pipe.test"]);
    assert_eq!(suite.with_result("triage a.run --since b.run", "FAIL"), ["file.test", "not.test"]);
}

#[test]
#[ignore = "needs lit"]
fn the_manuals_workflow_annotates_and_sums_up() {
    let page = include_str!("../docs/running.md");
    let step = page.lines().find_map(|line| line.trim().strip_prefix("run: phiscope ")).unwrap();
    let suite = Suite::new(false, &STALE[..1]);
    let run = suite.run(&step.replace("llvm/test", "t").replace("\"$GITHUB_STEP_SUMMARY\"", "summary.md"));
    assert!(
        text(&run.stderr)
            .ends_with("\n::error file=t/pipe.test,line=2,title=Toy %3A%3A pipe.test::`add` became `mul`\n")
    );
    let summary = fs::read_to_string(suite.path("summary.md")).unwrap();
    assert!(summary.ends_with("| 1 | 1 | 1 | `add` became `mul` | `Toy :: pipe.test` |\n"), "{summary}");
}

#[test]
#[ignore = "needs lit"]
fn an_interrupted_run_keeps_what_it_has() {
    let suite = Suite::new(false, &[("a.test", STALE[0].1), ("b.test", "# RUN: touch started\n# RUN: sleep 60\n")]);
    let mut command = suite.command("run t --out a.run -- -j1");
    let mut run = command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !suite.path("build/started").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    Command::new("sh").args(["-c", &format!("kill -INT -{}", run.id())]).status().unwrap();
    run.wait().unwrap();
    // lit's workers leave their commands running.
    Command::new("sh").args(["-c", &format!("kill -TERM -{} 2>/dev/null", run.id())]).status().unwrap();
    assert_eq!(suite.with_result("triage a.run", "FAIL"), ["a.test"]);
    assert!(text(&suite.run("triage a.run").stderr).contains("the run was interrupted"));
}

#[test]
#[ignore = "needs lit"]
fn a_test_whose_last_command_fails_too_is_not_said_to_pass() {
    let suite = Suite::new(false, &[("a.test", &[STALE[0].1, "# RUN: false\n"].concat())]);
    assert!(text(&suite.run("run t --out a.run").stdout).contains("a later RUN line"));
    assert_eq!(suite.run("fix --run a.run").status.code(), Some(1));
}
