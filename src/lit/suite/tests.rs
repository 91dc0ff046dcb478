//! From settings files to the flags of a call.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::lit::{Call, Script, join_words};

const SCOPED: &str = "config.name = 'Toy'\nconfig.environment['FILECHECK_OPTS'] = '-enable-var-scope'\n";
const LENIENT: &str = "\
from lit.llvm.subst import ToolSubst
checker = ToolSubst('FileCheck', unresolved='fatal')
config.substitutions.insert(
    0,  # before the full path
    (checker.regex, 'FileCheck --allow-unused-prefixes'),
)";

fn call(files: &[(&str, &str)], test_path: &str, test: &str) -> Call {
    let suite = Suite::read(files.iter().copied(), test_path);
    Script::read_in(&suite, &Source::new(test), test_path).calls.pop().unwrap()
}

fn flags(files: &[(&str, &str)], test_path: &str) -> String {
    join_words(&call(files, test_path, "RUN: a | FileCheck %s").flags)
}

fn flags_of(settings: &str) -> String {
    flags(&[("lit.cfg.py", settings)], "a.ll")
}

fn unread(settings: &str) -> Vec<u32> {
    assert_eq!(flags_of(settings), "");
    Suite::read([("lit.cfg.py", settings)], "a.ll").unread.iter().map(|it| it.line).collect()
}

#[test]
fn flags_come_in_filechecks_order_with_their_origins() {
    let files = [("t/x/lit.local.cfg", LENIENT), ("t/lit.cfg.py", SCOPED)];
    let call = call(&files, "t/x/a.ll", "RUN: a | FileCheck -v %s");
    let line = |path: &str, line| FlagOrigin::Settings(SettingsLine { path: path.into(), line });
    let origins: Vec<FlagOrigin> = call.flag_groups.iter().map(|group| group.origin.clone()).collect();
    assert_eq!(origins, [line("t/lit.cfg.py", 2), line("t/x/lit.local.cfg", 3), FlagOrigin::RunLine]);
    assert_eq!(call.flags, ["-enable-var-scope", "--allow-unused-prefixes", "-v"]);
    assert_eq!(call.flags_without_suite(), ["-v"]);
}

#[test]
fn only_the_files_from_the_nearest_root_down_to_the_test_count() {
    let files = [("t/lit.cfg.py", SCOPED), ("t/x/lit.local.cfg", LENIENT), ("t/x/inner/lit.cfg", "")];
    assert_eq!(flags(&files, "t/xy/a.ll"), "-enable-var-scope");
    assert_eq!(flags(&files, "t/x/y/a.ll"), "-enable-var-scope --allow-unused-prefixes");
    assert_eq!(flags(&files, "t/x/inner/a.ll"), "");
    assert_eq!(flags(&[("", LENIENT), ("", SCOPED)], "t/a.ll"), "-enable-var-scope --allow-unused-prefixes");
}

#[test]
fn a_path_under_mlir_test_is_evidence_and_a_suffix_is_not() {
    assert_eq!(flags(&[], r"C:\src\mlir\test\IR\a.mlir"), MLIR_FLAGS.join(" "));
    assert_eq!(flags(&[], "a.mlir") + &flags(&[], "torch-mlir/test/a.mlir"), "");
    assert_eq!(flags(&[("mlir/test/lit.cfg.py", "")], "mlir/test/a.mlir"), "");
    assert!(flags(&[("lit.local.cfg", LENIENT)], "mlir/test/a.mlir").ends_with("=false --allow-unused-prefixes"));
}

#[test]
fn mlirs_flags_are_offered_only_for_a_mlir_file_of_no_known_suite() {
    let offered = |files: &[(&str, &str)], path, before: &str| {
        let test = Source::new(format!("RUN: {before} FileCheck %s -v"));
        let script = Script::read_in(&Suite::read(files.iter().copied(), path), &test, path);
        script.flags_in_mlir(script.calls.first(), &script.calls[0].flags).map(|flags| join_words(&flags))
    };
    assert_eq!(offered(&[], "a.mlir", ""), Some(MLIR_FLAGS.join(" ") + " -v"));
    assert_eq!(offered(&[], "a.ll", ""), None);
    assert_eq!(offered(&[], "mlir/test/a.mlir", ""), None);
    assert_eq!(offered(&[("lit.cfg.py", "")], "a.mlir", ""), None);
    assert_eq!(offered(&[], "a.mlir", "env FILECHECK_OPTS=--color"), None);
}

#[test]
fn the_variable_is_set_in_many_plain_ways() {
    for settings in [
        "config.environment[\"FILECHECK_OPTS\"] = (\n  \"-v \"\n  '''--color'''\n)",
        "llvm_config.with_environment('FILECHECK_OPTS', '-v --color')",
        "config.environment.update({'A': 'b', 'FILECHECK_OPTS': '-v' + ' --color'})",
        "opts = ['-v', '--color']\nconfig.environment['FILECHECK_OPTS'] = ' '.join(opts)",
        "config.environment['FILECHECK_OPTS'] = '-v'\nconfig.environment['FILECHECK_OPTS'] += \\\n  ' --color'",
        "config.environment['FILECHECK_OPTS'] = os.environ.get('FILECHECK_OPTS', '') + ' -v --color'",
        "\u{feff}config.environment['FILECHECK_OPTS'] = '-v --color'\r\nconfig.name = 'A'\r\n",
        "Mine is:\n```python\n\tconfig.name = 'A'\n\tconfig.environment['FILECHECK_OPTS'] = '-v --color'\n```",
    ] {
        assert_eq!(flags_of(settings), "-v --color", "{settings}");
    }
    assert_eq!(flags_of(&format!("{SCOPED}del config.environment['FILECHECK_OPTS']")), "");
    assert_eq!(flags_of(&format!("'''\n{SCOPED}'''\n# {}", SCOPED.replace('\n', " "))), "");
}

#[test]
fn a_tool_substitution_misses_a_name_that_has_become_a_path() {
    let (default, strict) = ("llvm_config.use_default_substitutions()\n", "--strict-whitespace");
    let tool = "llvm_config.add_tool_substitutions([ToolSubst('FileCheck', extra_args=['--strict-whitespace'])])\n";
    let plain = "config.substitutions.append(('FileCheck', 'FileCheck --strict-whitespace'))\n";
    assert_eq!(flags_of(&[tool, default].concat()), strict);
    assert_eq!(flags_of(&[default, tool].concat()), "");
    assert_eq!(flags_of(&[default, plain].concat()), strict);
    assert_eq!(flags_of(&[default, plain, LENIENT].concat()), format!("{strict} --allow-unused-prefixes"));
}

#[test]
fn a_suites_own_name_for_filecheck_has_its_own_flags() {
    for value in ["f'{config.checker} -v'", "'%s -v' % path", "os.path.join(tools, 'FileCheck') + ' -v %s'"] {
        let settings = format!("config.substitutions.extend([('%opt', 'opt -S'), ('%check-FileCheck', {value})])");
        assert_eq!(call(&[("lit.cfg", &settings)], "a.ll", "RUN: a | %check-FileCheck").flags, ["-v"], "{value}");
        assert_eq!(flags_of(&settings), "");
    }
}

#[test]
fn what_only_running_would_tell_is_reported() {
    let set = |value: &str| format!("config.environment['FILECHECK_OPTS'] = {value}\n");
    assert_eq!(unread(&format!("if fast:\n  {}", set("'-v'"))), [2]);
    assert_eq!(unread(&format!("if fast: {}", set("'-v'"))), [1]);
    assert_eq!(unread(&format!("if fast:\n  {}else:\n  {}", set("'-v'"), set("'-vv'"))), [2, 4]);
    assert_eq!(unread(&format!("opts = '-v'\nif fast:\n  opts = ''\n{}", set("opts"))), [4]);
    assert_eq!(unread(&(set("f'-D{name}=1'") + &set("'-v' if loud else ''"))), [1, 2]);
    assert_eq!(flags_of(&format!("if fast:\n  {0}else:\n  {0}", set("'-v'"))), "-v");
}

#[test]
fn a_test_may_replace_its_suites_variable() {
    let flags = |test| join_words(&call(&[("lit.cfg.py", SCOPED)], "a.ll", test).flags);
    assert_eq!(flags("RUN: export FILECHECK_OPTS='-v'\nRUN: a | FileCheck %s"), "-v");
    assert_eq!(flags("RUN: export FILECHECK_OPTS=\"$FILECHECK_OPTS -v\" && a | FileCheck %s"), "-enable-var-scope -v");
    assert_eq!(flags("RUN: env FILECHECK_OPTS=-v a | FileCheck %s"), "-enable-var-scope");
    assert_eq!(flags("RUN: env FILECHECK_OPTS=-v FileCheck %s\nRUN: a | FileCheck %s"), "-enable-var-scope");
    for cleared in ["env -u FILECHECK_OPTS", "env FILECHECK_OPTS=", "env -i", "unset FILECHECK_OPTS;"] {
        assert_eq!(join_words(&call(&[("", SCOPED)], "a.ll", &format!("RUN: {cleared} FileCheck %s")).flags), "");
    }
}

#[test]
fn settings_are_known_by_name_or_by_content() {
    assert!(is_settings("t/lit.local.cfg", "") && is_settings("", SCOPED) && is_settings("lit (1).cfg", LENIENT));
    assert!(!is_settings("a.py", &format!("# RUN: %python %s | FileCheck %s\n{SCOPED}")));
    assert!(!is_settings("", "; config.environment\nconfig.exit:\n  ret void"));
}

/// lit runs each test with a `FileCheck` that writes down its variable and its arguments.
#[test]
#[cfg(unix)]
#[ignore = "needs lit, whose path LIT gives"]
fn flags_are_those_that_lit_gives() {
    use std::os::unix::fs::PermissionsExt;

    let start = "import lit.formats, lit.llvm, os\nfrom lit.llvm.subst import ToolSubst\n\
        config.name = 'Toy'\nconfig.suffixes = ['.ll']\nconfig.test_format = lit.formats.ShTest()\n\
        config.llvm_tools_dir = os.path.dirname(__file__)\nconfig.environment['PATH'] += ':' + config.llvm_tools_dir\n\
        config.target_triple = 'x'\nlit.llvm.initialize(lit_config, config)\nllvm_config = lit.llvm.llvm_config\n";
    let default = "llvm_config.use_default_substitutions()\n";
    let tool = "tools = [ToolSubst('FileCheck', extra_args=['-v', '-vv'])]\n";
    let add = "llvm_config.add_tool_substitutions(tools, [config.llvm_tools_dir])\n";
    let plain = "config.substitutions.insert(0, ('FileCheck', 'FileCheck --color'))\n";
    let more = "config.environment['FILECHECK_OPTS'] += r' -DA=\\b'\n";
    let roots = [
        [default, SCOPED, "", ""],
        [tool, add, default, SCOPED],
        [tool, default, add, SCOPED],
        [SCOPED, plain, default, more],
    ];
    let tests = [
        r#"RUN: FileCheck -DA="\$rax \d" %s -DB=\$b"#,
        "RUN: export FILECHECK_OPTS='-v --color'\nRUN: true | FileCheck %s",
        "RUN: env -u FILECHECK_OPTS FileCheck %s",
        "RUN: env FILECHECK_OPTS=-v true | FileCheck %s",
        "RUN: env A=1 FILECHECK_OPTS=-v FileCheck %s",
    ];
    for (root, local) in roots.iter().flat_map(|root| ["", LENIENT, more].map(|local| (root, local))) {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        for tool in ["FileCheck", "count", "not"] {
            write(
                tool,
                "#!/bin/sh\nfor a; do case $a in *.ll) t=$a;; esac; done\nprintf '%s\\n' \"$FILECHECK_OPTS\" \"$@\" > $t.out",
            );
            std::fs::set_permissions(folder.path().join(tool), PermissionsExt::from_mode(0o755)).unwrap();
        }
        let root = [start, &root.concat()].concat();
        let files = [("lit.cfg.py", root.as_str()), ("lit.local.cfg", local)];
        files.iter().for_each(|(name, text)| write(name, text));
        tests.iter().enumerate().for_each(|(index, test)| write(&format!("{index}.ll"), test));
        let run =
            std::process::Command::new(std::env::var("LIT").unwrap()).arg("-v").arg(folder.path()).output().unwrap();
        assert!(run.status.success(), "{run:?}");
        for (index, test) in tests.iter().enumerate() {
            let given = std::fs::read_to_string(folder.path().join(format!("{index}.ll.out"))).unwrap();
            let (variable, arguments) = given.split_once('\n').unwrap();
            let mut theirs = crate::lit::split_arguments(variable);
            theirs.extend(arguments.lines().filter(|word| !word.ends_with(".ll")).map(String::from));
            assert_eq!(call(&files, "a.ll", test).flags, theirs, "{root}\n{local}\n{test}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_unread_line_is_a_line_of_the_file(
        text in r#"(config\.(environment|substitutions)(\.update|\.insert|\.extend)?|ToolSubst|'FILECHECK_OPTS'|'FileCheck'|if |else|[]\[(){},:=+%'"\\ é\nf#]){0,24}"#
    ) {
        for unread in Suite::read([("lit.cfg", text.as_str())], "a.ll").unread {
            prop_assert!(unread.line as usize <= text.lines().count());
        }
    }
}
