//! Failure logs.

use super::assert_within;
use crate::filecheck::{Place, Verdict};
use crate::text::Source;
use crate::{diagnose, lit};

/// A long excerpt is mostly empty lines, which would slow the fuzzer and show nothing new.
const MAX_EXCERPT_BYTES: usize = 1 << 16;

pub fn logs(data: &[u8]) {
    let log = String::from_utf8_lossy(data);
    for failure in lit::read_log(&log).iter().filter(|it| it.test.text.len() + it.input.text.len() < MAX_EXCERPT_BYTES)
    {
        let input = &failure.input.text;
        for excerpt in [&failure.test, &failure.input] {
            let lines: Vec<&str> = excerpt.text.lines().collect();
            let mut unknown = excerpt.unknown.iter().flat_map(|&(first, last)| first..=last);
            assert!(unknown.all(|number| lines[number as usize - 1].is_empty()));
        }
        // The log itself stands for a test that is not the failure's.
        for test in [Source::new(failure.test.text.as_str()), Source::new(&*log)] {
            let outcome = failure.outcome(&test);
            assert!(outcome.verdict != Verdict::Pass && !outcome.diagnostics.is_empty());
            for directive in &outcome.directives {
                let captures = directive.bindings.iter().filter_map(|binding| binding.input);
                let spans = directive.matches.iter().copied().chain(directive.searched).chain(captures);
                spans.for_each(|span| assert_within(input, span));
            }
            for diagnostic in &outcome.diagnostics {
                for place in diagnostic.notes.iter().map(|(place, _)| *place).chain([diagnostic.place]) {
                    match place {
                        Place::Test(span) => assert_within(test.text(), span),
                        Place::Input(span) => assert_within(input, span),
                        Place::Flags => {}
                    }
                }
            }
            diagnose::explain_recorded(test.given().as_bytes(), input.as_bytes(), &outcome);
        }
    }
}

#[test]
fn mutated_logs_keep_the_invariants() {
    let bare = "t:2:9: error: A-NEXT: expected string not found in input\nA-NEXT: [[X]] [[Y:.]]\n        ^\n\
        <stdin>:1:2: note: scanning from here\naé\n<stdin>:3:1: note: possible intended match here\nb c\n^\n\
        Check file: t\n<<<<<<\n        1: aé \ncheck:1    ^\nnext:2'0    X~~ error: no match found\n\
        next:2'1        with \"X\" equal to \"\\303\" (escaped value)\n        3: b c \nnext:2'0   ~~~~\n\
        next:2'2     ^ captured var \"Y\"\nnot:imp1   !~ error: no match expected\n>>>>>>\n";
    let in_lit: String = bare.lines().map(|line| format!("12:00 \x1b[0m# | {line}\r\n")).collect();
    let in_lit = format!("12:00 FAIL: s :: t (1 of 1)\n12:00 # RUN: at line 1\n12:00 + FileCheck t -v\n{in_lit}");
    let empty = "FileCheck error: '<stdin>' is empty.\nFileCheck command line:  FileCheck t\n";
    super::try_mutations(logs, &[bare, &in_lit, empty], 500);
}
