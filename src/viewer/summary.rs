//! What the header and the panes' titles say: the calls, the verdict, and what kind of text is open.

use super::matching::Results;
use super::update::{Judgement, RunSummary, Summary};
use super::{Viewer, counted};
use crate::filecheck::{Status, Verdict};
use crate::ir::{Language, Origin};
use crate::lit::{Call, CheckFile};
use crate::work::Pane;

impl Viewer {
    pub(super) fn summary(&self, kind: String) -> Summary {
        let script = self.script();
        let calls = if self.log.is_some() { &[][..] } else { &script.calls.raw };
        let failures = self.log.iter().flat_map(|open| &open.failures);
        Summary {
            kind,
            is_listing: self.test().source.is_listing(),
            is_excerpt: self.is_excerpt(Pane::Test),
            has_directives: !self.outlines().is_empty() && !self.test().source.is_listing(),
            runs: calls.iter().enumerate().map(|(index, call)| self.run_label(index, call)).collect(),
            run: self.run_summary(),
            verdict: self.judgement(),
            logged: failures.map(|failure| failure.name.clone()).collect(),
            chosen_logged: self.log.as_ref().map_or(0, |open| open.log.chosen),
        }
    }

    pub(super) fn kind(&self) -> &'static str {
        let test = self.test();
        let functions = test.module().functions.iter().filter(|function| function.origin == Origin::Code);
        match functions.map(|function| function.language).next_back() {
            _ if self.is_excerpt(Pane::Test) => "Lines from the log",
            _ if test.source.is_listing() => "Listing",
            Some(Language::Llvm) => "LLVM IR",
            Some(Language::Mlir) => "MLIR",
            Some(Language::Mir) => "MIR",
            Some(Language::Assembly) => "Assembly",
            None => "",
        }
    }

    fn run_label(&self, index: usize, call: &Call) -> String {
        let negation = if call.negated { "not " } else { "" };
        let part =
            if let CheckFile::Part { name, .. } = &call.check_file { format!(" in {name}") } else { String::new() };
        let filled = if self.file(self.settings.runs[index].output).exists() { "" } else { " (no output)" };
        format!("RUN {}: {negation}{}{part}{filled}", call.run, call.prefixes().join(", "))
    }

    fn run_summary(&self) -> RunSummary {
        let index = self.settings.run;
        let call = self.call(index);
        RunSummary {
            index,
            output: self.output_id(),
            has_output: self.output().exists(),
            flags: self.flags(index),
            flags_edited: self.log.is_none() && self.settings.runs.get(index).is_some_and(|run| run.flags.is_some()),
            flags_error: self.options().err().filter(|_| self.log.is_none()),
            remarks: call.as_ref().map(remarks).unwrap_or_default(),
            producer: call.map(|call| call.producer).unwrap_or_default(),
        }
    }

    fn judgement(&self) -> Option<Judgement> {
        let judged =
            |verdict: &str, wanted, label: &str| Judgement { verdict: verdict.into(), wanted, label: label.into() };
        let Some(results) = self.results() else {
            return (self.output().exists() && self.options().is_err()).then(|| judged("error", false, "Bad flags"));
        };
        let negated = self.call(self.settings.run).is_some_and(|call| call.negated);
        Some(match (results.outcome.verdict, negated) {
            (Verdict::Pass, false) => judged("pass", true, "Passes"),
            (Verdict::Pass, true) => judged("pass", false, "Passes, but is expected to fail"),
            (Verdict::Fail, false) => judged("fail", false, &failure_label(&results, self.log.is_some())),
            (Verdict::Fail, true) => judged("fail", true, "Fails, as expected"),
            (Verdict::Error, false) if self.log.is_some() => judged("error", false, &failure_label(&results, true)),
            (Verdict::Error, false) => judged("error", false, "Cannot be checked"),
            (Verdict::Error, true) => judged("error", true, "Is refused, as expected"),
        })
    }
}

fn failure_label(results: &Results, is_logged: bool) -> String {
    let failed = results.outcome.directives.iter().filter(|directive| directive.status == Status::Failed).count();
    let errors = counted(failed.max(results.outcome.diagnostics.len()), "error");
    if is_logged { format!("Failed: {errors} in the log") } else { format!("Fails: {errors}") }
}

fn remarks(call: &Call) -> Vec<String> {
    let mut remarks = Vec::new();
    match &call.check_file {
        CheckFile::Test => {}
        CheckFile::Part { name, .. } => remarks.push(format!("Only the `split-file` part `{name}` is checked.")),
        CheckFile::Other(name) => {
            remarks.push(format!("This call reads its directives from `{name}`: open that file."))
        }
    }
    if call.negated {
        remarks.push("`not FileCheck`: this call is expected to fail.".to_owned());
    }
    remarks.extend(call.condition.iter().map(|condition| format!("This call is made only if `{condition}`.")));
    if !call.unknown.is_empty() {
        remarks.push(format!("Only the suite's lit configuration knows `{}`.", call.unknown.join("`, `")));
    }
    remarks
}
