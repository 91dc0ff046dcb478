//! `filecheck-after-or`: with `||` for a pipe, FileCheck never runs while the tool succeeds.

use super::test::Test;
use super::{Findings, Rule};
use crate::lit::is_filecheck;
use crate::text::{Diagnostic, Edit, Span};

const MESSAGE: &str = "after `||`, FileCheck runs only if the command before it fails, and gets none of its output";

pub fn check(test: &Test, findings: &mut Findings) {
    for command in test.commands() {
        let operators = command.match_indices("||").filter(|&(at, _)| lacks_input(&command[at + 2..]));
        findings.extend(operators.map(|(_, operator)| {
            let span = Span::of(operator, test.source.text());
            Diagnostic::new(Rule::FileCheckAfterOr, span, MESSAGE).with_fix("Write `|`", vec![Edit::new(span, "|")])
        }));
    }
}

/// Whether `rest` starts with a FileCheck that reads no file. One that does may be a second try.
fn lacks_input(rest: &str) -> bool {
    let command = rest.split(['|', '&']).next().unwrap_or_default();
    let lines = command.lines().map(|line| line.split_once("RUN:").map_or(line, |(_, continued)| continued));
    let mut words = lines.flat_map(str::split_ascii_whitespace).skip_while(|&word| matches!(word, "\\" | "not"));
    words.next().is_some_and(is_filecheck) && !words.any(|word| word.starts_with('<') || word.contains("-input-file"))
}
