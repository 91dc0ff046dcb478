//! RUN lines, from a test's text to its calls.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::text::Source;

fn read(test: &str) -> Script {
    Script::read(&Source::new(test), "a.ll")
}

/// Each call as `producer => flags`.
fn calls(test: &str) -> Vec<String> {
    let script = read(test);
    assert_eq!(script.problems, []);
    let describe = |call: &Call| format!("{} => {}", call.producer, join_words(&call.flags)).trim().to_owned();
    script.calls.iter().map(describe).collect()
}

fn problem(test: &str) -> String {
    read(test).problems.remove(0).message
}

#[test]
fn any_comment_syntax_and_line_end_will_do() {
    for test in
        ["; RUN: opt %s | FileCheck %s", "/* RUN: opt %s | FileCheck %s\r\n*/", "\u{feff}RUN:opt %s|FileCheck %s"]
    {
        assert_eq!(calls(test), ["opt a.ll =>"]);
    }
}

#[test]
fn continuations_skip_other_lines() {
    let test = "# RUN: llc < %s \\ \n# why\n# RUN: | FileCheck %s \\\n# RUN: -check-prefix X\n# RUN: true";
    assert_eq!(calls(test), ["llc < a.ll => -check-prefix X"]);
    assert_eq!(read(test).calls[0].span.range(), 2..test.find("\n# RUN: true").unwrap());
}

#[test]
fn operators_need_no_blanks_and_quotes_hide_them() {
    let test = r#"RUN: not opt '|' 2>&1|FileCheck --implicit-check-not="a \"|\" \d" %s;b|&FileCheck %s&&c"#;
    assert_eq!(calls(test), [r#"not opt '|' 2>&1 => --implicit-check-not='a "|" \d'"#, "b 2>&1 =>"]);
}

#[test]
fn a_group_is_piped_whole() {
    assert_eq!(calls("RUN: (a; b %s) | FileCheck %s"), ["(a; b a.ll) =>"]);
    assert_eq!(calls("RUN: { a; b; } 2>&1 | FileCheck %s"), ["{ a; b; } 2>&1 =>"]);
    assert_eq!(calls("RUN: (a | FileCheck %s -v)"), ["a => -v"]);
}

#[test]
fn filecheck_has_many_spellings() {
    for program in
        ["filecheck", "FileCheck-22", "/bin/FileCheck.exe", "%FileCheck", "%{raw-filecheck}", "env A=1 FileCheck"]
    {
        assert_eq!(calls(&format!("RUN: a | {program} %s")), ["a =>"], "{program}");
    }
    assert!(calls("RUN: echo FileCheck %s | %ProtectFileCheckOutput count 1 | %clang filecheck.c").is_empty());
    assert_eq!(calls("RUN: a | env FILECHECK_OPTS='-v --color' FileCheck %s"), ["a => -v --color"]);
}

#[test]
fn not_negates() {
    let script = read("RUN: not a | FileCheck %s\nRUN: true\nRUN: a | %Quiet not FileCheck %s");
    assert_eq!(script.calls.iter().map(|call| (call.run, call.negated)).collect::<Vec<_>>(), [(1, false), (3, true)]);
}

#[test]
fn lit_substitutes_paths_and_line_numbers() {
    let script =
        Script::read(&Source::new("\nRUN: a %S/x %t1 %/s %{s:basename} 5%%s %(line-1) | FileCheck %s"), "d/a.c");
    assert_eq!(script.calls[0].producer, "a d/x a.c.tmp1 d/a.c a.c 5%s 1");
    assert!(script.calls[0].unknown.is_empty());
}

#[test]
fn a_file_name_stays_one_word() {
    let name = "it's $(x); \"y\".ll";
    let call = Script::read(&Source::new(r#"RUN: a %s '%s' "%s" | FileCheck %s"#), name).calls.raw.remove(0);
    assert_eq!(split_words(&call.producer).unwrap(), ["a", name, name, name]);
    assert!(call.producer.ends_with(r#" ""'it'\''s $(x); "y".ll'"""#));
    assert_eq!(call.check_file, CheckFile::Test);
}

#[test]
fn the_suites_substitutions_are_named() {
    let test =
        "RUN: %unrelated\nRUN: %clang_cc1 %target_flags x%shlibext | grep '%add' | FileCheck %{more} -D#%X,N=1 %s";
    let call = read(test).calls.raw.remove(0);
    assert_eq!(call.unknown, ["%clang_cc1", "%target_flags", "%shlibext", "%{more}"]);
    assert_eq!((call.prefixes(), call.check_file), (vec!["CHECK".into()], CheckFile::Test));
}

#[test]
fn a_redefinition_reaches_into_earlier_definitions() {
    let test = "DEFINE: %{p} = A\nDEFINE: %{go} = opt | \\\nDEFINE: FileCheck %s -check-prefix=%{p}\n\
                RUN: %{go}\nREDEFINE: %{p} = B\nRUN: %{go}";
    assert_eq!(calls(test), ["opt => -check-prefix=A", "opt => -check-prefix=B"]);
}

#[test]
fn each_branch_of_an_if_is_a_call() {
    let test = "RUN: a | FileCheck %s %if x || y %{ -DA=1 %if z %{-v%} %} %else %{ -DA=2 %}\n\
                RUN: a | FileCheck %s %if x %{ && b | FileCheck %s %}";
    let conditions: Vec<_> = read(test).calls.into_iter().map(|call| call.condition.unwrap_or_default()).collect();
    assert_eq!(calls(test), ["a => -DA=1 -v", "a => -DA=2", "a => -DA=1", "a =>", "b =>"]);
    assert_eq!(conditions, ["(x || y) && z", "!(x || y)", "(x || y) && !z", "", "x"]);
}

#[test]
fn end_stops_the_script() {
    assert_eq!(calls("; THE END. or not\n; RUN: a | FileCheck %s\n; END.\n; RUN: b | FileCheck %s"), ["a =>"]);
}

#[test]
fn a_producer_includes_the_commands_that_wrote_its_files() {
    let test = "RUN: as %s -o %t.o\nRUN: other > %t.x\nRUN: dump %t.o | FileCheck %s\nRUN: strip %t.o\n\
                RUN: dump %t.o > %t.txt\nRUN: FileCheck --input-file %t.txt %s\n\
                RUN: fresh > %t.txt\nRUN: more >> %t.txt\nRUN: FileCheck %s < %t.txt";
    assert_eq!(
        calls(test),
        [
            "as a.ll -o a.ll.tmp.o\ndump a.ll.tmp.o =>",
            "as a.ll -o a.ll.tmp.o\nstrip a.ll.tmp.o\ndump a.ll.tmp.o > a.ll.tmp.txt\ncat a.ll.tmp.txt =>",
            "fresh > a.ll.tmp.txt\nmore >> a.ll.tmp.txt\ncat a.ll.tmp.txt =>",
        ]
    );
}

#[test]
fn a_checked_command_may_write_a_file_on_the_side() {
    let test = "RUN: opt --remarks=%t.yaml | FileCheck %s\nRUN: cat %t.yaml | FileCheck %s";
    assert_eq!(calls(test)[1], "opt --remarks=a.ll.tmp.yaml | cat > /dev/null\ncat a.ll.tmp.yaml =>");
}

#[test]
fn a_part_is_the_file_that_it_becomes() {
    let test = "RUN: split-file %s %t\nRUN: opt %t/b.ll | FileCheck %t/b.ll\nRUN: a | FileCheck %S/c\n\
                ;--- b.ll\n; CHECK: b\n//--- c\n";
    let script = read(test);
    let CheckFile::Part { name, body, leading_lines: false } = &script.calls[0].check_file else { panic!("no part") };
    assert_eq!((name.as_str(), &test[body.range()]), ("b.ll", "; CHECK: b\n"));
    assert_eq!(script.calls[0].producer, "split-file a.ll a.ll.tmp\nopt a.ll.tmp/b.ll");
    assert_eq!(script.calls[1].check_file, CheckFile::Other("./c".into()));
}

#[test]
fn paths_survive_a_change_of_directory() {
    let call = read("RUN: split-file %s %t && cd %t\nRUN: opt b %s | FileCheck b\n#--- b\nx").calls.raw.remove(0);
    let lines = r#"( START=$PWD split-file "$START"/a.ll "$START"/a.ll.tmp cd "$START"/a.ll.tmp opt b "$START"/a.ll )"#;
    assert_eq!(call.producer.replace('\n', " "), lines);
    assert!(matches!(call.check_file, CheckFile::Part { .. }));
}

#[test]
fn malformed_lines_say_what_is_wrong() {
    assert_eq!(problem("RUN: a 'b | FileCheck %s"), "a quote is never closed");
    assert_eq!(problem("RUN: a |"), "`|` needs a command after it");
    assert_eq!(problem("RUN: a > | b"), "`>` needs a file after it");
    assert_eq!(problem("RUN: a | FileCheck"), "FileCheck is given no check file; add `%s`");
    assert_eq!(problem("RUN: %if x %{ a"), "a `%{` of this `%if` has no `%}`");
    assert_eq!(problem("DEFINE: x = 1"), "a substitution is defined as `%{name} = value`");
    assert!(problem("RUN: a \\").contains("no line of its kind continues it"));
}

#[test]
fn growth_is_bounded() {
    let doubling: String = (1..64).map(|n| format!("DEFINE: %{{a{n}}} = %{{a{0}}}%{{a{0}}}\n", n - 1)).collect();
    assert!(problem(&format!("DEFINE: %{{a0}} =\n{doubling}RUN: %{{a63}}")).contains("limit of 8 MiB"));
    assert!(problem(&"RUN: edit %t\nRUN: FileCheck %s < %t\n".repeat(5000)).contains("limit of 8 MiB"));
    let many: String = (0..2000).map(|n| format!("RUN: FileCheck %s --check-prefix=P{n}\n")).collect();
    assert_eq!((read(&many).calls.len(), read(&many).is_past_limit), (1000, true));
    assert_eq!(calls("DEFINE: %{a} = x %{a}\nRUN: %{a} | FileCheck %s"), ["x %{a} =>"]);
}

#[test]
#[ignore = "needs lit; tests/corpus/run-lines runs it"]
fn calls_are_those_that_lit_finds() {
    let expected = std::fs::read_to_string(std::env::var("CALLS_OF_LIT").unwrap()).unwrap();
    let mut wrong = Vec::new();
    for line in expected.lines() {
        let (name, test, mut theirs): (String, String, Vec<Vec<String>>) = serde_json::from_str(line).unwrap();
        let calls = read(&test).calls;
        let is_conditional = calls.iter().any(|call| call.condition.is_some());
        let mut ours: Vec<Vec<String>> = calls.into_iter().map(|call| call.flags).collect();
        // A call that one command makes twice is listed once.
        ours.dedup();
        theirs.dedup();
        if ours != theirs && !(is_conditional && theirs.iter().all(|flags| ours.contains(flags))) {
            let same = ours.iter().zip(&theirs).take_while(|(ours, theirs)| ours == theirs).count();
            wrong.push(format!("{name}: {:?}, not {:?}", ours.get(same), theirs.get(same)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn joined_words_split_again(words in prop::collection::vec(r#"[-a= '"\\|é$]{0,6}"#, 0..4)) {
        prop_assert_eq!(split_words(&join_words(&words)).unwrap(), words);
    }

    #[test]
    fn every_call_lies_in_its_test(
        test in r#"(RUN: |DEFINE: |FileCheck |%if |%else|%\{a\}|%\{|%\}|%\(line|%s|%t|cd |[-%|&;<>(){}'"\\ é=\n2]){0,40}"#
    ) {
        for call in read(&test).calls {
            prop_assert!(test[call.span.range()].starts_with("RUN:"));
        }
    }
}
