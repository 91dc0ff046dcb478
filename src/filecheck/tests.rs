//! FileCheck's corners, each with the answer that FileCheck 22 gives.

use super::*;

fn options(flags: &str) -> Options {
    Options::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>()).unwrap()
}

/// The verdict, then each directive's status or, if it matched, what it matched.
fn run(test: &str, input: &str, flags: &str) -> String {
    let outcome = check(test.as_bytes(), input.as_bytes(), &options(flags));
    let told = outcome.directives.iter().map(|checked| match checked.status {
        Status::Matched => checked.matches.iter().map(|span| format!("<{}>", &input[span.range()])).collect(),
        status => format!("{status:?}"),
    });
    std::iter::once(format!("{:?}", outcome.verdict)).chain(told).collect::<Vec<_>>().join(" ")
}

fn first_message(test: &str, input: &str) -> String {
    let outcome = check(test.as_bytes(), input.as_bytes(), &Options::default());
    format!("{:?}: {}", outcome.verdict, outcome.diagnostics[0].message)
}

#[test]
fn next_takes_the_first_match_and_only_then_checks_its_line() {
    assert_eq!(run("CHECK: a\nCHECK-NEXT: b", "a b\nb", ""), "Fail <a> Failed");
    assert_eq!(run("CHECK: a\nCHECK-SAME: b\nCHECK-EMPTY:\nCHECK-NEXT: c", "a\tb\r\n\r\nc", ""), "Pass <a> <b> <> <c>");
}

#[test]
fn a_failure_ends_its_block_and_a_lost_label_ends_the_run() {
    let test = "CHECK-LABEL: f:\nCHECK: x\nCHECK: y\nCHECK-LABEL: g:\nCHECK: z\nCHECK-LABEL: h:\nCHECK: z";
    assert_eq!(run(test, "f: y g: z h: z", ""), "Fail <f:> Failed Skipped <g:> <z> <h:> <z>");
    assert_eq!(run(test, "f: x y g: z", ""), "Fail <f:> <x> <y> <g:> Skipped Failed Skipped");
}

#[test]
fn dags_do_not_overlap_and_nots_part_their_groups() {
    assert_eq!(run("CHECK-DAG: ab\nCHECK-DAG: b", "ab", ""), "Fail <ab> Failed");
    assert_eq!(run("CHECK-DAG: ab\nCHECK-DAG: b", "ab", "-allow-deprecated-dag-overlap"), "Pass <ab> <b>");
    assert_eq!(run("CHECK-DAG: b\nCHECK-NOT: x\nCHECK-DAG: a", "a b", ""), "Fail <b> Skipped Failed");
    let outcome = check(b"CHECK-DAG: c\nCHECK-DAG: a\nCHECK-DAG: b", b"a b c", &Options::default());
    assert_eq!(outcome.directives.iter().map(|it| it.dag_order.unwrap()).collect::<Vec<_>>(), [3, 1, 2]);
}

#[test]
fn every_not_of_a_range_is_judged() {
    assert_eq!(run("CHECK-NOT: a\nCHECK-NOT: z\nCHECK-NOT: b\nCHECK: c", "abc", ""), "Fail Failed Absent Failed <c>");
    assert_eq!(run("CHECK: a\nCHECK: c", "abc", "--implicit-check-not=b"), "Fail <a> <c>");
}

#[test]
fn regexes_are_posix() {
    assert_eq!(run("CHECK: {{a|ab|abc}}", "abcd", ""), "Pass <abc>");
    assert_eq!(run(r"CHECK: {{\d[\w]}}", r"7w d\", ""), r"Pass <d\>");
    assert_eq!(run("CHECK: a{{[[:space:]]}}b\nCHECK: c{{[^x]}}d", "a\nb c\nd", ""), "Fail <a\nb> Failed");
    assert_eq!(run("CHECK: a\nCHECK: {{^}}b", "ab", ""), "Pass <a> <b>");
    assert_eq!(run("CHECK: [[X:[a-z]+]]=[[X]];", "ab=b;", ""), "Pass <b=b;>");
}

#[test]
fn llvm_limits_the_anchors_at_one_position() {
    assert_eq!(run("CHECK: a{{$[[:>:]]}}", "a", ""), "Pass <a>");
    assert_eq!(run("CHECK: a{{[[:>:]]$}}", "a", ""), "Fail Failed");
    assert_eq!(run("CHECK: a[[X:$]][[X]]", "a", ""), "Fail Failed");
}

#[test]
fn a_brace_before_a_digit_spoils_the_whole_regex() {
    assert_eq!(run("CHECK: {{{}}1", "{1", ""), "Fail Failed");
    assert_eq!(run("CHECK: {{[{]}}1", "{1", ""), "Pass <{1>");
}

#[test]
fn numbers_have_formats_and_no_width() {
    let test = "CHECK: [[#%#x,A:]]\nCHECK: [[#%.3d,sub(1,A)]] [[#%u,mul(A,18446744073709551616)]] [[#@LINE]]";
    assert_eq!(run(test, "0xa -009 184467440737095516160 2", ""), "Pass <0xa> <-009 184467440737095516160 2>");
    assert_eq!(run("CHECK: [[#N-2]]", "-1", "-D#N=1"), "Fail Failed");
}

#[test]
fn var_scope_clears_all_but_globals() {
    let test = |name| format!("CHECK-LABEL: f\nCHECK: [[{name}]]");
    assert_eq!(run(&test("X"), "f a", "-DX=a --enable-var-scope"), "Fail <f> Failed");
    assert_eq!(run(&test("$X"), "f a", "-D$X=a --enable-var-scope"), "Pass <f> <a>");
}

#[test]
fn flags_change_what_a_line_is() {
    assert_eq!(run("CHECK: A b", "xa b\n a \t B ", "--match-full-lines --ignore-case"), "Pass < a \t B >");
    assert_eq!(run("CHECK: a b", "a  b", "--strict-whitespace"), "Fail Failed");
    assert_eq!(run("CHECK-NOT: a", "", ""), "Error Skipped");
    assert_eq!(run("CHECK-NOT: a", "", "--allow-empty"), "Pass Absent");
}

#[test]
fn bindings_say_what_each_mention_stood_for() {
    let (test, input) = ("CHECK: [[R:r.]] [[#N:]]\nCHECK: [[R]] [[#N+1]]", "r1   7\r\nr1 8");
    let outcome = check(test.as_bytes(), input.as_bytes(), &Options::default());
    let told = outcome.directives.iter().flat_map(|checked| &checked.bindings).map(|it| {
        let (name, matched) = (&test[it.name.range()], &input[it.input.unwrap().range()]);
        format!("{name}{}{} at {matched}", if it.defines { ":=" } else { "==" }, it.value.escape_ascii())
    });
    assert_eq!(told.collect::<Vec<_>>(), ["R:=r1 at r1", "N:=7 at 7", "R==r1 at r1", "N==7 at 8"]);
}

#[test]
fn every_fault_is_found_at_its_place() {
    let test = "A-NEXT: a\nA: {{a**}}\nA_NOT: b\nA-LABEL: [[X]]\nA: fine\nA: [[#%q,1]]";
    let places =
        malformed(test.as_bytes(), &options("--check-prefixes=A,B -D1=2")).into_iter().map(|it| match it.place {
            Place::Test(span) => &test[span.range()],
            _ => "flags",
        });
    assert_eq!(places.collect::<Vec<_>>(), ["flags", "A-NEXT:", "*", "A_NOT:", "[[X]]", "%q", "flags"]);
}

#[test]
fn hostile_patterns_are_refused_and_never_judged() {
    let many = "a".repeat(3001) + "b";
    let refusals = [
        ("CHECK: {{(((a{99}){99}){99}){99} }}".into(), "limit of 1000000"),
        (format!("CHECK: {{{{{}a}}}}", "(".repeat(100_000)), "limit of 200"),
        (format!("CHECK: [[#{}1]]", "(".repeat(100_000)), "limit of 200"),
        ("CHECK: [[A:a*]][[B:a*]][[C:a*]][[A]][[B]][[C]]b".into(), "budget"),
        ("CHECK-COUNT-2000000000: {{c*}}".into(), "budget"),
        (
            "CHECK: {{((a{99}){99}){60} }}{{((b{99}){99}){60} }}".into(),
            "together have more parts than the limit of 1000000",
        ),
        (format!("CHECK: [[#mul({0},{0})]]", "9".repeat(9000)), "more digits than the limit of 10000"),
    ];
    for (test, reason) in refusals {
        let message = first_message(&test, &many);
        assert!(message.starts_with("Error") && message.contains(reason), "{message}");
    }
}

#[test]
fn patterns_that_make_other_engines_backtrack_fit_the_budget() {
    for pattern in ["{{.*}}a{{.*}}a{{.*}}a{{.*}}{{[0-9]}}", "{{(a|aa|a*)*[0-9]}}"] {
        assert_eq!(run(&format!("CHECK: {pattern}"), &"a".repeat(20_000), ""), "Fail Failed");
    }
}

#[test]
fn thousands_of_literals_that_search_one_range_fit_the_budget() {
    let lines = |head: &str, of: fn(u32) -> String| (0..8000).map(|n| format!("{head}{}\n", of(n))).collect::<String>();
    let verdict = |test: &str, input: &str| check(test.as_bytes(), input.as_bytes(), &Options::default()).verdict;
    let input = lines("", |n| format!("a symbol of the number {n};"));
    assert_eq!(verdict(&lines("CHECK-DAG: ", |n| format!("number {};", 7999 - n)), &input), Verdict::Pass);
    assert_eq!(verdict(&lines("CHECK-NOT: ", |n| format!("number {};", 8000 + n)), &input), Verdict::Pass);
    assert_eq!(verdict(&lines("CHECK-NOT: ", |n| format!("number {};", 15998 - n)), &input), Verdict::Fail);
    let same = lines("CHECK-DAG: ", |_| "symbol".into());
    assert_eq!(verdict(&same, &input), Verdict::Pass);
    assert!(first_message(&(same + "CHECK-DAG: symbol"), &input).contains("every match overlaps"));
}

#[test]
fn a_test_in_utf16_is_named() {
    assert!(first_message("C\0H\0E\0C\0K\0:\0 \0a\0", "a").contains("UTF-16"));
}

#[test]
fn a_radix_prefix_with_no_digits_is_zero_unless_it_ends_the_expression() {
    assert_eq!(run("CHECK: [[#0x + 1]] [[#add(0b,2)]]", "1 2", ""), "Pass <1 2>");
    assert!(run("CHECK: [[#1+0x ]]", "1", "").starts_with("Error"));
}

#[test]
fn a_last_branch_after_one_that_can_be_empty_is_left_out_of_the_match() {
    assert_eq!(run("CHECK: {{(a*|b)c}}", "bc", ""), "Pass <c>");
    assert_eq!(run("CHECK: {{(a?|bd)c}}", "bdc", ""), "Pass <c>");
    assert_eq!(run("CHECK: {{(b|a*)c}}", "bc", ""), "Pass <bc>");
    assert_eq!(run("CHECK: {{(a*|b?)c}}", "bc", ""), "Pass <bc>");
    assert_eq!(run("CHECK: x{{(a*|b)c}}", "xbc", ""), "Pass <xbc>");
}
