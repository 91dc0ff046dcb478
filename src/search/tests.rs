//! Queries, from their text to the lines that they find.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::test_file::TestFile;
use crate::text::Source;

const TEST: &str = "\
define i32 @scan(i8* %high, i32 %n) {
entry:
  br label %scan.loop
scan.loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %scan.loop ]
  %i.next = add i32 %i, 1
  %exitcond = icmp eq i32 %i.next, %n
  br i1 %exitcond, label %scan.exit, label %scan.loop
scan.exit:
  ret i32 %i, !dbg !7
}
; CHECK: [[HIGH:%.*]] = load memref<?x4xf32>
; CHECK-NOT: call @f([[HIGH]], -1) École";

fn found_in(query: &str, text: &str) -> Vec<u32> {
    let test = TestFile::new("", text);
    let lines = search(&Query::parse(query).unwrap(), &test);
    lines.iter().map(|line| line.number).collect()
}

#[track_caller]
fn finds(query: &str, lines: &[u32]) {
    assert_eq!(found_in(query, TEST), lines, "{query}");
}

fn marked(query: &str, text: &str) -> Vec<String> {
    let (query, test) = (Query::parse(query).unwrap(), TestFile::new("", text));
    let lines = search(&query, &test);
    marks(&query, &test, &lines).iter().map(|span| text[span.range()].to_owned()).collect()
}

#[test]
fn words_are_whole_tokens_and_only_refs_keep_their_case() {
    finds("exit", &[8, 9]);
    finds("full:HIGH", &[1, 12, 13]);
    finds("refs:HIGH", &[12, 13]);
    finds("éCOLE", &[13]);
    finds("cole", &[]);
}

#[test]
fn what_is_pasted_is_a_phrase() {
    finds("scan.loop", &[3, 4, 5, 8]);
    finds("scan.loop:", &[4]);
    finds("%i.next", &[5, 6, 7]);
    finds("[[HIGH]]", &[13]);
    finds("[[HIGH:%.*]]", &[12]);
    finds("memref<?x4xf32>", &[12]);
    finds("!dbg", &[10]);
    finds("CHECK-NOT:", &[13]);
    finds("@scan(i8* %high, i32 %n)", &[1]);
    finds("(@f([[HIGH]], OR ret)", &[10, 13]);
    assert_eq!(
        found_in(r#"// --flag -> /usr/bin/x "a"="b" line: 3"#, r#"// --flag -> /usr/bin/x "a"="b" line: 3"#),
        [1]
    );
}

#[test]
fn quotes_keep_order_and_hide_operators() {
    finds(r#""br   label""#, &[3]);
    finds(r#""label br""#, &[]);
    finds(r#""[0,%entry]""#, &[5]);
    finds(r#""-1" "NOT""#, &[13]);
    finds(r#""exit*""#, &[]);
    finds(r"i8\*", &[1]);
}

#[test]
fn wildcards_regexes_and_near_words_stay_within_a_token() {
    finds("exit*", &[7, 8, 9]);
    finds("*cond", &[7, 8]);
    finds("b? l*l", &[3, 8]);
    finds("scan*loop", &[]);
    finds("scan.*:", &[4, 9]);
    finds("/I[18]/", &[1, 8]);
    finds("refs:/I[18]/", &[]);
    finds("/add|re/", &[6]);
    finds("eixtcnod~", &[7, 8]);
    finds("eixtcnod~1", &[]);
    finds("%exitcon~1", &[7, 8]);
}

#[test]
fn line_sees_the_raw_line() {
    finds(r"line:/^\S+:$/", &[2, 4, 9]);
    finds("line:xitco", &[7, 8]);
    finds(r#"line:"i32 %i,""#, &[6, 10]);
}

#[test]
fn operators_apply_to_each_line() {
    finds("br exit", &[8]);
    finds("br AND NOT exit", &[3]);
    finds("ret OR br exit", &[8, 10]);
    finds("(ret || br) && i32", &[10]);
    finds("br OR ret -exit", &[3, 10]);
    finds("br OR ret +exit", &[8]);
    finds("+ret OR phi", &[5, 10]);
    finds("-i32 -scan -check", &[2, 11]);
    finds("refs:(high OR RET)", &[1]);
    finds("-refs:high high", &[12, 13]);
}

#[test]
fn defs_match_whole_names() {
    finds("defs:i", &[5]);
    finds("defs:%i.next", &[6]);
    finds("defs:(scan OR n)", &[1]);
    finds("defs:%scan", &[]);
    finds("defs:%scan.loop OR defs:entry:", &[2, 4]);
    finds("defs:scan.*", &[4, 9]);
    finds("defs:[[HIGH]]", &[12]);
    finds("defs:/e.*/", &[2, 7]);
}

#[test]
fn a_bad_query_says_what_and_where() {
    for (query, part, message) in [
        (" ", "", "the query is empty"),
        ("a (b", "(", "never closed"),
        ("a b)", ")", "closes nothing"),
        ("()", "(", "needs a term after"),
        ("a \"b", "\"", "never closed"),
        ("OR a", "OR", "needs a term before"),
        ("a AND OR b", "AND", "needs a term after"),
        ("refs:", "refs:", "needs a term after"),
        ("hist:a", "hist:", "not a field"),
        ("a /b", "/", "no closing"),
        ("a /[b/", "/[b/", "unclosed character class"),
        ("/a)(b/", "/a)(b/", "unopened group"),
        ("a~3", "a~3", "at most 2"),
        ("/((a{99}){99}){99}/", "/((a{99}){99}){99}/", "limit of 20000 characters"),
        (&"(".repeat(4000), "(", "limit of 100"),
        (&"a ".repeat(300), "a", "limit of 256"),
        (&".".repeat(257), &".".repeat(257), "limit of 256 tokens"),
        (&"a".repeat(4097), "a", "limit of 4096"),
    ] {
        let problem = Query::parse(query).unwrap_err();
        assert!(problem.message.contains(message), "{query}: {}", problem.message);
        assert_eq!(&query[problem.span().range()], part, "{query}");
    }
}

#[test]
fn a_regex_takes_whole_characters_but_its_classes_and_case_are_ascii() {
    let text = "é\nÉ\n\u{663}\n\u{212a}\nk\néa";
    for (query, lines) in [
        (r"line:/^.$/", &[1, 2, 3, 4, 5][..]),
        (r"line:/^[^\w]$/", &[1, 2, 3, 4]),
        (r"line:/^\w|\d/", &[5]),
        (r"line:/\ba/", &[6]),
        (r"line:/^[é]$/", &[1]),
        ("/é/", &[1]),
        ("/K/", &[5]),
    ] {
        assert_eq!(found_in(query, text), lines, "{query}");
    }
}

#[test]
fn a_large_regex_is_refused_only_where_its_states_do_not_fit() {
    let is_allowed = |query: &str, text: &str| Query::parse(query).unwrap().check_cost(&Source::new(text)).is_ok();
    // No stretch of these digits repeats, so each makes a new state.
    let digits: String = (0..2000_u32).map(|number| format!("{:b}", number.wrapping_mul(2_654_435_761))).collect();
    let costly = "line:/1(.{100}){20}z/ ".repeat(8);
    assert!(!is_allowed(&costly, &digits));
    assert!(is_allowed(&costly, &digits.replace("000", "\n")));
    assert!(is_allowed("line:/.{400}z/", &digits));
    assert!(Query::parse(&costly.repeat(2)).unwrap_err().message.contains("limit of 20000"));
}

#[test]
fn marks_cover_what_was_sought() {
    assert_eq!(marked("a.b b.c OR -d", "é a.b.c a . B d"), ["a.b.c", "a . B"]);
    assert_eq!(marked("line:/x./", "x日本"), ["x日"]);
}

#[test]
fn a_listing_is_the_same_however_the_text_was_saved() {
    let list = |text: &str| {
        let test = TestFile::new("", text);
        listing("q", &test.source, &search(&Query::parse("ret line:/^ret void$/").unwrap(), &test))
    };
    for text in ["ret void\nx", "\u{feff}ret\u{a0}void\r\nx", "ret void\rx", "Lines Matching ret\n1 ret void\n7 x"] {
        assert_eq!(list(text), "Lines Matching q\n\n1 ret void\n");
    }
    assert_eq!(found_in("ret", "ret in prose\n```\nret\n```\nret\n```\nret\n```"), [3, 7]);
    assert!(found_in("7", "7 a\n8 b").is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// A doubly negated query has no literals, and so is tried on every line.
    #[test]
    fn the_scan_for_literals_misses_no_line(
        query in r"(ab|B|a\*|\?b|a\.b|É|refs:A)( (OR |-)?(ab|B|b\*a|\.)){0,2}",
        text in "([abAB.é ]{0,7}\r?\n){1,9}",
        padding in 0..40_000_usize,
    ) {
        let text = [&text, &" ".repeat(padding), "\n", &text, "ab"].concat();
        let test = TestFile::new("", &text);
        let lines = |query: &str| search(&Query::parse(query).unwrap(), &test);
        prop_assert_eq!(lines(&query), lines(&format!("NOT NOT ({query})")));
    }
}

#[test]
fn a_pasted_negative_number_or_quoted_name_is_one_term() {
    finds("@f([[HIGH]], -1)", &[13]);
    assert_eq!(found_in("defs:@\"a b\"", "; a b\ndeclare void @\"a b\"()"), [2]);
}

#[test]
fn declarations_are_definitions_with_or_without_a_function() {
    let declarations = "%pair = type { i8 }\n@x = global i32 0\ndeclare i32 @printf(ptr, ...)\n";
    assert_eq!(found_in("defs:*", declarations), [1, 2, 3]);
    assert_eq!(found_in("defs:*", &format!("{declarations}define void @f() {{\n  ret void\n}}")), [1, 2, 3, 4]);
}
