//! `unknown-target`: a branch to a block that its function does not have.

use super::test::Test;
use super::{Findings, Rule, code};
use crate::ir::Evidence;
use crate::text::Diagnostic;

pub fn check(test: &Test, findings: &mut Findings) {
    let has_problem = code::has_problem(test);
    for function in code::functions(test) {
        let to_missing = function.edges.iter().filter(|edge| function.blocks[edge.to].evidence == Evidence::Inferred);
        // The reader has no problem with a target that lies outside a fragment.
        for target in to_missing.filter_map(|edge| edge.target).filter(|&target| has_problem(target)) {
            let message = format!("no block of this function is labelled `{}`", test.source.slice(target));
            findings.push(Diagnostic::new(Rule::UnknownTarget, target, message));
        }
    }
}
