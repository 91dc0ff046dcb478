//! What the user needs to know above an editor: whose the output is, where the flags come from, what a log
//! leaves unknown. Each offers the click that settles it.

use serde::{Deserialize, Serialize};

use super::calls::call_name;
use crate::analysis::{Analysis, LoggedRun, Pane};
use crate::filecheck::Verdict;
use crate::lit::{self, Call, CheckFile, Condition, FlagOrigin};
use crate::viewer::action::Action;
use crate::viewer::work::OpenWork;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub pane: Pane,
    pub tone: Tone,
    pub text: String,
    /// A command to copy.
    pub command: Option<String>,
    /// Buttons, by their names.
    pub offers: Vec<(String, Action)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    /// Only the person who brought the files can answer.
    Question,
    Warning,
    Error,
}

fn remark(tone: Tone, text: impl Into<String>) -> Remark {
    Remark { pane: Pane::Output, tone, text: text.into(), command: None, offers: Vec::new() }
}

impl Remark {
    fn offering(mut self, name: &str, action: Action) -> Remark {
        self.offers.insert(0, (name.to_owned(), action));
        self
    }

    fn on_test(self) -> Remark {
        Remark { pane: Pane::Test, ..self }
    }
}

pub fn remarks(analysis: &Analysis, work: &OpenWork) -> Vec<Remark> {
    if analysis.is_pair() {
        return Vec::new();
    }
    let mut remarks = conditions(analysis);
    match analysis.logged() {
        Some(logged) => remarks.extend(of_log(logged)),
        None => {
            remarks.extend(of_output(work));
            remarks.extend(of_flags(analysis, work));
            remarks.extend(analysis.check.call.iter().flat_map(of_call).map(|text| remark(Tone::Plain, text)));
        }
    }
    remarks
}

fn conditions(analysis: &Analysis) -> Vec<Remark> {
    let conditions = &analysis.test.script().conditions;
    let kinds = [
        (&conditions.xfail, "XFAIL: expected to fail on", " or "),
        (&conditions.requires, "REQUIRES: run only with", " and "),
        (&conditions.unsupported, "UNSUPPORTED: not run on", " or "),
    ];
    let quoted =
        |it: &Condition| if it.expression == "*" { "every target".into() } else { format!("`{}`", it.expression) };
    let sentences = kinds
        .into_iter()
        .filter(|(all, ..)| !all.is_empty())
        .map(|(all, start, joint)| format!("{start} {}.", all.iter().map(quoted).collect::<Vec<_>>().join(joint)));
    let text = sentences.collect::<Vec<_>>().join(" ");
    (!text.is_empty()).then(|| remark(Tone::Plain, text).on_test()).into_iter().collect()
}

fn of_log(logged: &LoggedRun) -> Vec<Remark> {
    let own = if logged.failure.input.is_whole {
        "These are the log's own verdicts."
    } else {
        "These are the log's own verdicts. It quotes only part of the output, and the rest is unknown."
    };
    let asking = "Open the test to check this output: the log quotes only some of the test's lines.";
    let mut remarks = vec![match logged.is_excerpt(Pane::Test) {
        true if logged.has_whole_output => remark(Tone::Warning, asking),
        true => remark(Tone::Plain, format!("{own} Open the test to see all of it.")),
        false => remark(Tone::Plain, own).offering("Close the log, keep the test", Action::CloseLog),
    }];
    let other = "Not the version that ran: its lines differ from those that the log quotes.";
    remarks.extend(logged.tie.is_other_version().then(|| remark(Tone::Warning, other).on_test()));
    remarks
}

/// Whatever is in doubt about the call that the output comes from.
fn of_output(work: &OpenWork) -> Option<Remark> {
    let (chosen, slot) = (work.calls().chosen, work.chosen());
    let others = work.call_slots().filter(|&other| other != chosen);
    let offers = others.map(|other| (call_name(work, other), Action::MoveOutput(other)));
    let asking = |text| Remark { offers: offers.collect(), ..remark(Tone::Question, text) };
    if !work.has_output(chosen) {
        None
    } else if !work.has_call(chosen) && slot.command.is_some() {
        Some(asking("The RUN line that made this output is gone. It is kept, and can be given to a call:".into()))
    } else if !work.has_call(chosen) {
        Some(asking("Which call made this output? It is not checked until you say:".into()))
    } else if work.is_stale(chosen) {
        let is_same_command = work.call(chosen).map(|it| &it.producer) == slot.made_by.as_ref().map(|it| &it.producer);
        let changed = if is_same_command { "the test's code" } else { "its command" };
        let stale = remark(Tone::Warning, format!("This output is stale: {changed} has changed. This makes it now:"));
        let command = work.call(chosen).map(|call| call.producer.clone()).filter(|it| !it.is_empty());
        Some(Remark { command, ..stale }.offering("Keep this output", Action::MoveOutput(chosen)))
    } else if slot.is_guess && !work.is_example() {
        let guess = format!("Guessed to be the output of {}. Is it, or another's?", call_name(work, chosen));
        Some(asking(guess).offering("It is", Action::MoveOutput(chosen)))
    } else {
        None
    }
}

fn of_flags(analysis: &Analysis, work: &OpenWork) -> Vec<Remark> {
    let (Analysis { test, check, .. }, slot) = (analysis, work.chosen());
    let mut remarks = match &check.options {
        Err(error) => vec![remark(Tone::Error, error)],
        Ok(options) => {
            let unknown =
                |name| format!("Only lit knows `{name}`, so it stands for anything. Type its value in the flags.");
            options.unknown_variables.iter().map(|name| remark(Tone::Warning, unknown(name))).collect()
        }
    };
    let groups = check.call.iter().flat_map(|call| &call.flag_groups).filter(|_| slot.flags.is_none());
    for group in groups.filter(|group| group.origin != FlagOrigin::RunLine) {
        let source = format!("`{}` from {}", lit::join_words(&group.flags), group.origin.describe(&test.source));
        remarks.push(match (group.origin.is_suite(), slot.ignores_suite) {
            (true, true) => {
                remark(Tone::Warning, format!("Without {source}.")).offering("Turn on", Action::UseSuite(true))
            }
            (true, false) => {
                remark(Tone::Plain, format!("With {source}.")).offering("Turn off", Action::UseSuite(false))
            }
            (false, _) => remark(Tone::Plain, format!("With {source}.")),
        });
    }
    let unread = |line| format!("{line} may add flags, but only running it would tell.");
    remarks.extend(test.suite().unread.iter().map(|line| remark(Tone::Warning, unread(line))));
    remarks.extend(analysis.under_mlir().map(|(flags, verdict)| {
        let fate = if *verdict == Verdict::Pass { "would pass" } else { "would fail" };
        let text = format!("In MLIR's own suite, which adds `{}`, this {fate}.", lit::MLIR_FLAGS.join(" "));
        remark(Tone::Warning, text).offering("Add those flags", Action::Flags(slot.output, Some(flags.clone())))
    }));
    remarks
}

fn of_call(call: &Call) -> Vec<String> {
    let mut remarks = match &call.check_file {
        CheckFile::Test => Vec::new(),
        CheckFile::Part { name, .. } => vec![format!("Only the `split-file` part `{name}` is checked.")],
        CheckFile::Other(name) => vec![format!("This call reads its directives from `{name}`: open that file.")],
    };
    if call.negated {
        remarks.push("`not FileCheck`: this call is expected to fail.".to_owned());
    }
    remarks.extend(call.condition.iter().map(|condition| format!("This call is made only if `{condition}`.")));
    if !call.unknown.is_empty() {
        remarks.push(format!("Only the suite's lit configuration knows `{}`.", call.unknown.join("`, `")));
    }
    remarks
}
