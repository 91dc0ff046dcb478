//! `untied-branch-targets`: swapping a branch's captured targets goes unseen if nothing uses either of them.

use super::captures::Capture;
use super::test::Test;
use super::{Findings, Rule};
use crate::filecheck::Kind;
use crate::text::{Diagnostic, Severity};

pub fn check(test: &Test, findings: &mut Findings) {
    let is_target = |capture: &Capture| {
        let before = capture.before(test.source);
        let is_header = before == "^";
        let follows_mark = before.trim_end_matches('%').ends_with("label ") || before.ends_with('^');
        follows_mark && !is_header && capture.outline.kind != Kind::Not
    };
    let unused: Vec<&Capture> = test.captures().iter().filter(|it| !it.is_used && is_target(it)).collect();
    let mut branches = unused.chunk_by(|left, right| left.outline == right.outline).filter(|it| it.len() > 1);
    let Some([first, ..]) = branches.next() else { return };
    let others = match branches.count() {
        0 => String::new(),
        1 => "; so it is with one more branch".into(),
        count => format!("; so it is with {count} more branches"),
    };
    let message = format!(
        "this branch's targets are captured and never tied to their blocks, so the test would pass with them swapped{others}"
    );
    findings.push(Diagnostic {
        severity: Severity::Note,
        ..Diagnostic::new(Rule::UntiedBranchTargets, first.piece, message)
    });
}
