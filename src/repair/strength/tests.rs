use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use ChangeKind::*;

pub(in crate::repair) const CLAMP: &str = "\
define i8 @clamp(i8 %x, i8 %top) {
entry:
  %y = add nsw i8 %x, 3
  %over = icmp sgt i8 %y, %top
  br i1 %over, label %high, label %low

high:                     ; preds = %entry
  ret i8 %top

low:                      ; preds = %entry
  ret i8 %y
}
";

pub(in crate::repair) fn file(text: &str) -> TestFile<'_> {
    TestFile::new(String::new(), text)
}

pub(in crate::repair) fn options(flags: &str) -> Options {
    Options::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>()).unwrap()
}

/// The unnoticed changes on the lines that the test matches, each with the text that it marks.
fn unnoticed<'a>(test: &str, output: &'a str) -> Vec<(ChangeKind, &'a str)> {
    let changes = strength(&file(test), &Options::default(), &file(output)).unwrap().unnoticed;
    changes.iter().filter(|it| it.is_line_matched).map(|it| (it.kind, &output[it.span.range()])).collect()
}

#[test]
fn each_word_that_a_pattern_leaves_open_is_found() {
    assert_eq!(unnoticed("CHECK: %y = add nsw i8 %x, 3", CLAMP), []);
    assert_eq!(unnoticed("CHECK: %y =", CLAMP), [(Opcode, "add"), (Flag, "nsw"), (Operand, "%x"), (Constant, "3")]);
    assert_eq!(unnoticed("CHECK: icmp {{.*}} %y, %top", CLAMP), [(Predicate, "sgt")]);
}

#[test]
fn a_line_may_be_lost_where_a_later_one_matches_too() {
    assert_eq!(unnoticed("CHECK: ret i8", CLAMP), [(LostLine, "ret i8 %top"), (Opcode, "ret"), (Operand, "%top")]);
}

#[test]
fn captured_targets_are_noticed_only_if_they_are_used() {
    let branch = "CHECK: br i1 %over, label %[[A:.*]], label %[[B:.*]]\n";
    assert_eq!(unnoticed(branch, CLAMP), [(SwappedTargets, "%high")]);
    assert_eq!(unnoticed(&format!("{branch}CHECK: [[A]]:\nCHECK-NEXT: ret i8 %top"), CLAMP), []);
}

#[test]
fn a_regex_for_any_register_lets_another_through() {
    let output = "\t.type\tf,@function\nf:\n\tmovl\t%edi, %eax\n\taddl\t$4, %eax\n\tretq\n";
    assert_eq!(unnoticed("CHECK: addl $4, {{%e..}}", output), [(Operand, "%eax")]);
}

#[test]
fn unmatched_lines_are_one_spot_up_to_the_next_match() {
    let clamp = file(CLAMP);
    let strength = strength(&file("CHECK: icmp {{.*}} %y, %top"), &Options::default(), &clamp).unwrap();
    assert_eq!(
        strength.weak_spots.iter().map(|spot| &spot.message).collect::<Vec<_>>(),
        [
            "no directive matches `%y = add nsw i8 %x, 3`",
            "unnoticed: `sle` for `sgt`",
            "no directive matches lines 5 to 11"
        ]
    );
    assert_eq!(strength.weak_spots[2].changes.end, strength.unnoticed.len());
}

#[test]
fn a_failing_test_and_an_empty_output_are_refused() {
    let refusal = |test, output| strength(&file(test), &Options::default(), &file(output)).unwrap_err();
    assert_eq!(refusal("CHECK: mul", CLAMP), Refusal::Fails);
    assert_eq!(refusal("CHECK: mul", ""), Refusal::Unusable("the output is empty".into()));
}

#[test]
fn passing_on_the_input_counts_only_if_the_tool_changed_it() {
    let count = |check: &str, output: &str| {
        let strength = strength(&file(&format!("; CHECK: {check}\n{CLAMP}")), &Options::default(), &file(output));
        strength.unwrap().passes_untransformed.len()
    };
    assert_eq!(count("ret i8", &CLAMP.replace("nsw", "nuw nsw")), 1);
    assert_eq!(count("add nuw", &CLAMP.replace("nsw", "nuw nsw")), 0);
    assert_eq!(count("ret i8", &CLAMP.replace("%y", "%sum").replace("  ", " ")), 0);
}

#[test]
fn a_spent_budget_is_reported_with_its_line() {
    let clamp = file(CLAMP);
    let (output, budget) = (Output::of(&clamp).unwrap(), Budget::for_bytes(0).share(u64::MAX));
    let strength = measure("CHECK: ret", &Options::default(), &output, Span::new(0, CLAMP.len()), budget).unwrap();
    assert_eq!(
        (strength.tried, strength.stopped_at.map(|line| output.slice(line))),
        (0, Some("  %y = add nsw i8 %x, 3"))
    );
}

/// Those of the directives that keep the test passing, added one by one.
fn passing_test(directives: &[(&str, &str)], output: &str, options: &Options) -> String {
    directives.iter().fold(String::from("CHECK: define\n"), |test, (suffix, pattern)| {
        let longer = format!("{test}CHECK{suffix}: {pattern}\n");
        let passes = filecheck::check(longer.as_bytes(), output.as_bytes(), options).verdict == Verdict::Pass;
        if passes { longer } else { test }
    })
}

const SUFFIXES: &[&str] = &["", "-NEXT", "-NEXT", "-SAME", "-DAG", "-DAG", "-NOT", "-LABEL", "-COUNT-2"];
const PATTERNS: &[&str] = &[
    "@other(",
    "entry:",
    "i8",
    "sub",
    "ret",
    "{{.*}}",
    "{{^}}",
    "3{{$}}",
    "[[V:%[a-z]+]]",
    "[[V]]",
    "ret i8 [[V]]",
    "label %[[B:[a-z]+]]",
    "[[B]]:",
    ", [[#N:]]",
    "[[#N]]",
    "{{[[:space:]]+}}%over",
];
const FLAGS: &[&str] = &["", "", "--enable-var-scope", "--strict-whitespace", "--implicit-check-not=undef"];

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn resuming_gives_the_verdict_of_a_whole_match(
        directives in prop::collection::vec((select(SUFFIXES), select(PATTERNS)), 1..30),
        flags in select(FLAGS),
        line_end in select(&["\n", "\n", "\r\n"][..]),
    ) {
        let text = format!("{CLAMP}{}", CLAMP.replace("@clamp", "@other")).replace('\n', line_end);
        let (options, file) = (options(flags), file(&text));
        let (test, output) = (passing_test(&directives, &text, &options), Output::of(&file).unwrap());
        let outcome = passing(&test, &options, &output).unwrap();
        let (plan, input) = (Plan::read(test.as_bytes(), &options), Input::new(text.as_bytes(), &options));
        let mut replay = Replay::new(&test, &options, &text, &plan, &input, &outcome, Budget::for_bytes(1 << 20));
        let changes = changes::Changes::new(&output, &outcome);
        for change in output.lines.indices().flat_map(|line| changes.of_line(line)) {
            prop_assert_eq!(replay.passes_with(&change.edit), replay.match_whole(&change.edit), "{}{:?}", test, change);
        }
    }
}
