use super::*;
use crate::filecheck::{self, Verdict};
use crate::repair::strength::tests::{CLAMP, file, options};
use crate::repair::tighten::tighten;
use crate::text::apply_edits;

fn applied(test: &str, draft: Draft) -> String {
    assert_eq!(draft.left, []);
    String::from_utf8(apply_edits(test.as_bytes(), &draft.edits).unwrap()).unwrap()
}

fn drafted(test: &str, output: &str, lines: &[RangeInclusive<u32>]) -> String {
    let choice = Choice { lines: lines.to_vec(), ..Choice::default() };
    applied(test, draft(&file(test), &options(""), &file(output), &choice).unwrap())
}

fn tightened(test: &str, output: &str, lines: &[RangeInclusive<u32>]) -> String {
    applied(test, tighten(&file(test), &options(""), &file(output), lines).unwrap())
}

fn passes(test: &str, output: &str) -> bool {
    filecheck::check(test.as_bytes(), output.as_bytes(), &options("")).verdict == Verdict::Pass
}

#[test]
fn checks_of_llvm_ir_outlast_renaming_and_notice_swapped_targets() {
    let test = drafted(CLAMP, CLAMP, &[]);
    assert!(passes(&test, &CLAMP.replace("%y", "%7").replace("high", "if.then")), "{test}");
    assert!(!passes(&test, &CLAMP.replace("%high, label %low", "%low, label %high")), "{test}");
    assert_eq!(drafted(&test, CLAMP, &[]), test);
}

#[test]
fn tightening_ties_targets_to_their_blocks() {
    let test = "; CHECK: br i1 %over, label [[A:%.*]], label [[B:%.*]]\n";
    let swapped = CLAMP.replace("%high, label %low", "%low, label %high");
    assert!(passes(test, &swapped) && !passes(&tightened(test, CLAMP, &[]), &swapped));
}
