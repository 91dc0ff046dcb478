//! Tests and regexes: reading, matching, explaining and repairing.

use super::assert_within;
use crate::diagnose::{Explanation, explain, explain_recorded};
use crate::filecheck::{self, Options, Place, Status, Verdict};
use crate::repair::fix::{Choice, Reader, Seen, fix};
use crate::test_file::TestFile;
use crate::text::{Source, Span};

/// The data is a line of flags, a test, a `~` and an input.
pub fn directives(data: &[u8]) {
    let (flags, rest) = split(data, b'\n');
    let (test, input) = split(rest, b'~');
    let flags: Vec<String> = String::from_utf8_lossy(flags).split_whitespace().map(String::from).collect();
    let options = Options::parse(&flags).unwrap_or_default();
    match_and_explain(test, input, &options);

    let source = Source::new(String::from_utf8_lossy(test));
    repair(source.given(), &String::from_utf8_lossy(input), options);
    let outlines = filecheck::outline(&source, &filecheck::guess_prefixes(&source));
    let pieces: Vec<_> = outlines.iter().flat_map(|outline| filecheck::pieces(source.text(), outline)).collect();
    pieces.iter().for_each(|piece| assert_within(source.text(), piece.span));
    for mention in filecheck::variables(&source, &pieces).iter().flat_map(|it| it.uses.iter().chain(&it.definition)) {
        assert!(mention.piece.covers(mention.name));
    }
}

/// The data is a line with a regex, and an input.
pub fn regexes(data: &[u8]) {
    let (regex, input) = split(data, b'\n');
    for [before, after] in [["CHECK: {{", "}}"], ["CHECK: [[X:", "]]{{.*}}[[X]]"]] {
        match_and_explain(&[before.as_bytes(), regex, after.as_bytes()].concat(), input, &Options::default());
    }
}

/// Whatever is not repaired has a reason.
fn repair(test: &str, output: &str, options: Options) {
    let (test, output) = (TestFile::new("", test), TestFile::new("", output));
    let readers = Reader::with_others(&test, options, Seen::Whole(&output), None);
    let repairs = fix(&test, &readers, 0);
    let accepted = repairs.accept(&test, &readers, &Choice::All).expect("all the repairs can be taken together");
    accepted.edits.iter().for_each(|edit| assert_within(test.source.given(), edit.span));
    assert!(accepted.passes || !repairs.left.is_empty());
}

fn split(data: &[u8], separator: u8) -> (&[u8], &[u8]) {
    memchr::memchr(separator, data).map_or((data, &[]), |at| (&data[..at], &data[at + 1..]))
}

/// FileCheck matches bytes, so these spans may end inside a character.
fn match_and_explain(test: &[u8], input: &[u8], options: &Options) {
    let in_test = |span: &Span| test.get(span.range()).is_some();
    let in_input = |span: &Span| input.get(span.range()).is_some();
    let is_valid = |place: &Place| match place {
        Place::Test(span) => in_test(span),
        Place::Input(span) => in_input(span),
        Place::Flags => true,
    };
    let outcome = filecheck::check(test, input, options);
    assert_eq!(outcome.verdict == Verdict::Pass, outcome.diagnostics.is_empty());
    for checked in &outcome.directives {
        assert!(in_test(&checked.head) && in_test(&checked.pattern));
        assert!(checked.matches.iter().chain(&checked.searched).all(in_input));
        assert!(checked.bindings.iter().all(|it| checked.pattern.covers(it.name) && it.input.iter().all(in_input)));
        assert!(outcome.verdict != Verdict::Pass || matches!(checked.status, Status::Matched | Status::Absent));
    }
    let faults = filecheck::malformed(test, options);
    for diagnostic in outcome.diagnostics.iter().chain(&faults) {
        assert!(is_valid(&diagnostic.place) && diagnostic.notes.iter().all(|(place, _)| is_valid(place)));
    }
    let explanation = explain(test, input, options, &outcome);
    assert!(!faults.is_empty() || explanation.mismatches.is_empty() == (outcome.verdict != Verdict::Fail));
    for Explanation { groups, mismatches, aligned, .. } in [explanation, explain_recorded(test, input, &outcome)] {
        assert!(aligned.is_sorted_by(|a, b| a.0 < b.0) && aligned.iter().all(|(_, span)| in_input(span)));
        for (index, it) in mismatches.iter().enumerate() {
            assert!(groups.iter().any(|group| group.mismatches.contains(&index)));
            assert!(it.directive.is_none_or(|directive| directive < outcome.directives.len()));
            assert!(it.expected.iter().chain(&it.expected_marks).all(in_test));
            assert!(it.found.iter().chain(&it.found_marks).chain([&it.near]).all(in_input));
            assert!(it.causes.iter().all(|(place, _)| is_valid(place)));
        }
    }
}

#[test]
fn mutated_tests_are_matched_and_explained() {
    let samples = [
        "\nCHECK-LABEL: @f(\nCHECK-NEXT: [[A:%.*]] = load i8, i8* [[P:%.*]]\nCHECK-SAME: , align [[#N:]]\nCHECK-NOT: [[A]]\n\
         CHECK: ret [[A]] [[#N+1]]\nCHECK-EMPTY:\nCHECK-LABEL: @g(\nCHECK-NEXT: ret\n~@f(\n  %a = load i8, ptr %p, align 4\n\
         call @g(\n\tret %a 5\r\n\n@g(\n ret\n",
        "--enable-var-scope --implicit-check-not=x -DV=a -D#%x,K=9\nCHECK-DAG: [[V]]\nCHECK-DAG: [[W:b+]]\nCHECK-NOT: c\n\
         CHECK-DAG: d[[W]]\nCHECK-LABEL: e\nCHECK-COUNT-2: {{f*}}\nCHECK{LITERAL}: [[g\n~bb a\nx dbb e\nff f [[g\n",
        "--match-full-lines --ignore-case\nCHECK: mov [[R:r.]], [[R]]\nCHECK-NEXT: a b\nCHECK-NEXT: c d\nCHECK-NEXT: {{.*}}\n\
         CHECK: [[#@LINE]]\n~MOV r1, r1\nc d\na  b\ne\n5\n",
    ];
    super::try_mutations(directives, &samples, 1000);
}

#[test]
fn mutated_regexes_are_matched_or_refused() {
    let samples =
        ["(a|ab)(c|bcd)*d{1,3}$\nabcd abcdd\n", "^[[:<:]][^]a-c[:digit:][.space.]]+(x?){0}(.)\\2\nzz yy zz\n"];
    super::try_mutations(regexes, &samples, 500);
}
