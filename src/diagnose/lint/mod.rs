//! Warnings for tests that pass for the wrong reason. `docs/warnings.md` lists the rules.
//!
//! A warning that cries wolf is worse than none, so each rule stays silent where it is unsure.
//! No rule matches or compiles a regex: this runs on every keystroke, in time linear in the text.

mod escapes;
mod graphs;
mod openings;
mod prefixes;
mod spelling;
mod test;
mod variables;

use crate::filecheck::Prefixes;
use crate::test_file::TestFile;
use crate::text::Span;
use test::Test;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: &'static str,
    /// A note does not set the exit status.
    pub is_note: bool,
    pub span: Span,
    pub message: String,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// In order, and apart from each other.
    pub edits: Vec<(Span, String)>,
}

/// The findings in the text's order. `prefixes` stand in for those of the RUN lines.
pub fn lint(file: &TestFile, prefixes: Option<&[String]>) -> Vec<Finding> {
    let given = prefixes.map(|prefixes| file.directives_instead(&Prefixes::checking(prefixes.to_vec())));
    let test = Test::new(file, given.as_deref());
    let mut findings = Vec::new();
    let strangers = spelling::check(&test, &mut findings);
    escapes::check(&test, &mut findings);
    // The other rules reason from what is absent, and a listing leaves most lines out.
    if !file.source.is_listing() {
        prefixes::check(&test, &strangers, &mut findings);
        variables::check(&test, file.module(), &mut findings);
        graphs::check(&test, file.module(), &mut findings);
    }
    let mut order: Vec<(u32, u32)> = findings.iter().zip(0..).map(|(it, index)| (it.span.start, index)).collect();
    order.sort_unstable();
    let mut findings: Vec<_> = findings.into_iter().map(Some).collect();
    order.iter().filter_map(|&(_, index)| findings[index as usize].take()).collect()
}

impl Finding {
    fn warning(rule: &'static str, span: Span, message: String) -> Finding {
        Finding { rule, is_note: false, span, message, fix: None }
    }

    fn with_edit(self, title: String, span: Span, text: String) -> Finding {
        Finding { fix: Some(Fix { title, edits: vec![(span, text)] }), ..self }
    }
}

#[cfg(test)]
mod tests;
