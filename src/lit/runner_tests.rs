//! What a test's runner adds to its RUN lines: conditions, values, rustc's revisions, and safe paths.

use super::*;
use crate::filecheck::{self, Verdict};
use crate::text::Source;

fn read(test: &str) -> Script {
    Script::read(&Source::new(test), "a.ll")
}

fn expressions(conditions: &[Condition]) -> Vec<&str> {
    conditions.iter().map(|condition| condition.expression.as_str()).collect()
}

#[test]
fn conditions_are_lists_that_continue_past_other_directives() {
    let script = read(
        "; REQUIRES: asserts, x86 || \\\n; RUN: a \\\n; UNSUPPORTED: windows\n; REQUIRES: arm\n; RUN: | FileCheck %s\n\
         ; END.\n; XFAIL: *",
    );
    assert_eq!(expressions(&script.conditions.requires), ["asserts", "x86 || arm"]);
    assert_eq!(expressions(&script.conditions.unsupported), ["windows"]);
    assert_eq!((script.calls.len(), script.conditions.expected_failure(), script.problems.len()), (1, None, 0));
}

#[test]
fn a_failure_is_expected_always_or_under_a_condition() {
    let expected = |test| read(test).conditions.expected_failure();
    assert_eq!(expected("; XFAIL: darwin\n; XFAIL: *\r\n"), Some(ExpectedFailure::Always));
    assert_eq!(expected("; XFAIL: darwin, a && b"), Some(ExpectedFailure::If("darwin || a && b".into())));
    assert_eq!(expected("; XFAIL:\n; RUN: echo XFAIL: *"), None);
}

#[test]
fn a_dollar_sign_may_be_escaped_in_double_quotes() {
    assert_eq!(read(r#"RUN: a | FileCheck %s -DA="\$rax" -DB='\$rbx'"#).calls[0].flags, ["-DA=$rax", r"-DB=\$rbx"]);
}

#[test]
fn the_variable_is_split_as_filecheck_splits_it() {
    let script = read("RUN: export FILECHECK_OPTS=\"-DA='b c' -DD='\\e'\"\nRUN: a | FileCheck %s");
    assert_eq!(script.calls[0].flags, ["-DA=b c", "-DD=e"]);
    assert!(matches!(script.calls[0].flag_groups[0].origin, FlagOrigin::Environment(span) if span.start == 0));
}

fn verdict(flags: &str, typed: &str, directives: &str, input: &str) -> Verdict {
    let call = &read(&format!("RUN: a | FileCheck %s {flags}")).calls[0];
    let options = call.options(&[call.flags.clone(), split_words(typed).unwrap()].concat()).unwrap();
    filecheck::check(directives.as_bytes(), input.as_bytes(), &options).verdict
}

#[test]
fn a_value_that_only_lit_knows_stands_for_anything() {
    let test = "CHECK: error: [[V]] here\nCHECK-NOT: [[V]]\nCHECK: done";
    for flags in ["-DV=%errc_ENOENT", "-DV=\"%errc_EACCES\"", "-DV=%{readfile:%t.txt}", "-DV=%t.o", "-DV=%S/in"] {
        assert_eq!(verdict(flags, "", test, "error: no such file here\ndone"), Verdict::Pass, "{flags}");
        assert_eq!(verdict(flags, "", test, "warning: no such file here\ndone"), Verdict::Fail, "{flags}");
        assert_eq!(verdict(flags, "", test, "error: no such file here\n"), Verdict::Fail, "{flags}");
        assert_eq!(verdict(flags, "-DV=denied", test, "error: no such file here\ndone"), Verdict::Fail, "{flags}");
    }
    assert_eq!(verdict("-DV='%add'", "", test, "error: %sub here\ndone"), Verdict::Fail);
    assert_eq!(verdict("-D#%x,N=%{readfile:%t} -D#M=N+1", "", "CHECK: [[#N]] [[#M]]", "ff 100"), Verdict::Pass);
}

#[test]
fn a_shells_value_is_unknown_and_a_register_is_not() {
    let unknown = |flag: &str| {
        let script = read(&format!("RUN: DIR=`tool --dir` && export N=1\nRUN: a | FileCheck %s {flag}"));
        script.calls[0].unknown_definitions.len()
    };
    for flag in [r#"-DV="$DIR/x""#, "-DV=${N}", "-DV=$PWD", r#"-DV="$(cat x)""#, "-DV=`pwd`", "-DV=%{fs-sep}"] {
        assert_eq!(unknown(flag), 1, "{flag}");
    }
    for flag in ["-DV=$rax", "-DV='$DIR'", r#"-DV="\$DIR""#, "-D$N=1", "-DV='`a`'", "-DV=$DIRT"] {
        assert_eq!(unknown(flag), 0, "{flag}");
    }
}

#[test]
fn a_failure_that_such_a_value_may_have_caused_is_no_verdict() {
    let verdict = |directives, input| verdict("-DV=%errc_ENOENT", "", directives, input);
    assert_eq!(verdict("CHECK: error: [[V]]\nCHECK-NEXT: b", "error: other\na\nerror: gone\nb"), Verdict::Error);
    assert_eq!(verdict("CHECK: a\nCHECK-NEXT: [[V]]", "a\ngone"), Verdict::Error);
    assert_eq!(verdict("CHECK: a\nCHECK-NEXT: b\nCHECK: [[V]]", "a\n\nb gone"), Verdict::Fail);
    assert_eq!(verdict("CHECK: [[V]]\nCHECK-LABEL: a\nCHECK-NEXT: b", "gone\na\n\nb"), Verdict::Fail);
}

#[test]
fn each_of_rustcs_revisions_is_a_call() {
    let script = read(
        "//@ revisions: Slow-1 FAST\n//@ filecheck-flags: -v\n//@ [FAST] filecheck-flags: --implicit-check-not 'a b'\n\
         //@[FAST] compile-flags: -O\n//@ only-x86_64\n// FAST-NOT: udiv",
    );
    let given = |name| format!("--check-prefix=CHECK --check-prefix={name} --allow-unused-prefixes -v");
    let flags: Vec<String> = script.calls.iter().map(|call| join_words(&call.flags)).collect();
    assert_eq!(flags, [given("Slow-1"), given("FAST") + " --implicit-check-not 'a b'"]);
    assert!(script.calls[0].producer.ends_with(" --cfg=slow_1 a.ll -o -"));
    assert!(script.calls[1].producer.ends_with(" --cfg=fast -O a.ll -o -"));
    assert_eq!(expressions(&script.conditions.requires), ["x86_64"]);
}

#[test]
fn a_rustc_test_has_a_call_only_if_it_has_directives() {
    let assembly = read("//@ assembly-output: emit-asm\n// CHECK: ret");
    assert!(assembly.calls.len() == 1 && assembly.calls[0].producer.contains("--emit=asm"));
    assert!(read("//@ revisions: a b\nfn main() {} //[a]~ ERROR: no").calls.is_empty());
    assert!(read("//@ requires x > 0;\n// CHECK: ret").calls.is_empty());
}

/// What a shell prints for the commands that are shown for `command`, in a folder that they must leave empty.
#[cfg(unix)]
fn printed(command: &str, name: &str) -> String {
    let script = Script::read(&Source::new(format!("RUN: {command} | FileCheck %s")), name);
    assert_eq!(script.calls[0].check_file, CheckFile::Test);
    let folder = tempfile::tempdir().unwrap();
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script.calls[0].producer]).current_dir(&folder).output().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{}", script.calls[0].producer);
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

#[test]
fn a_name_that_cannot_be_spelled_safely_is_still_the_check_file() {
    for (command, name) in [("t", "a\x07.ll"), ("eval t", "a b.ll")] {
        let script = Script::read(&Source::new(format!("RUN: {command} | FileCheck %s")), name);
        assert_eq!((&script.calls[0].check_file, script.calls[0].flags.len()), (&CheckFile::Test, 0), "{name}");
    }
}

#[test]
#[cfg(unix)]
fn a_file_name_stays_text_in_a_nested_shell() {
    for name in ["$(touch x).ll", "`touch x`.ll", "a';touch x;'.ll", "a\";touch x;\" b.ll"] {
        for command in [
            r#"sh -c "echo %s""#,
            r#"sh -ec 'true; echo "%s"'"#,
            r#"env sh -c "echo '%s'""#,
            r#"sh -c "sh -c 'echo %s'""#,
            r#"sh -c 'echo "$1"' _ %s"#,
        ] {
            assert_eq!(printed(command, name), name, "{command}");
        }
        for command in ["eval echo %s", r#"echo "$(echo %s)""#, "echo echo %s | sh", r"echo \%s", r#"echo "run %s""#] {
            assert!(printed(command, name).ends_with("%s"), "{command}");
        }
    }
}
