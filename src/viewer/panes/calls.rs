//! The picker of calls or of logged failures, and the chosen call's flags and command.

use serde::{Deserialize, Serialize};

use crate::analysis::Check;
use crate::lit::{Call, CheckFile};
use crate::storage::{FileId, SlotId};
use crate::viewer::work::OpenWork;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calls {
    /// Empty for a log, and for a test with no call and one output.
    pub listed: Vec<(SlotId, String)>,
    pub chosen: SlotId,
    /// The failed tests of the open log.
    pub failures: Vec<String>,
    pub chosen_failure: usize,
    pub has_output: bool,
    /// Whether the editors hold two versions of one text, so that there is no call.
    pub is_pair: bool,
    /// `None` where there is no call to have any.
    pub flags: Option<Flags>,
    /// The command that makes the output.
    pub producer: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    /// The output of the call that they belong to.
    pub output: FileId,
    pub text: String,
    pub is_edited: bool,
    pub is_valid: bool,
}

impl Calls {
    /// `check` is that of the chosen call.
    pub fn new(work: &OpenWork, check: &Check) -> Calls {
        let (chosen, slot) = (work.calls().chosen, work.chosen());
        let mut listed: Vec<_> = work.listed_slots().map(|slot| (slot, label(work, slot))).collect();
        if listed.len() == 1 && work.call(chosen).is_none() {
            listed.clear();
        }
        let (text, is_edited, is_valid) = (check.flags.clone(), slot.flags.is_some(), check.options.is_ok());
        Calls {
            listed,
            chosen,
            failures: work.log().iter().flat_map(|open| &open.log.failures).map(|it| it.name.clone()).collect(),
            chosen_failure: work.log().map_or(0, |open| open.chosen),
            has_output: work.has_output(chosen),
            is_pair: work.is_pair(),
            flags: (work.log().is_none() && !work.is_pair() && work.has_call(chosen)).then_some(Flags {
                output: slot.output,
                text,
                is_edited,
                is_valid,
            }),
            producer: check.call.as_ref().map(|call| call.producer.clone()).unwrap_or_default(),
        }
    }
}

/// Such as "RUN 2: CHECK, AVX". The prefixes are those in force, which the user may have changed.
pub(super) fn call_name(work: &OpenWork, slot: SlotId) -> String {
    let prefixes = || work.check(slot).prefixes.check.join(", ");
    let Some(Call { run, revision, negated, check_file, .. }) = work.call(slot) else { return prefixes() };
    let line = revision.as_ref().map_or_else(|| format!("RUN {run}"), |revision| format!("Revision {revision}"));
    let part = if let CheckFile::Part { name, .. } = check_file { format!(" in {name}") } else { String::new() };
    format!("{line}: {}{}{part}", if *negated { "not " } else { "" }, prefixes())
}

fn label(work: &OpenWork, slot: SlotId) -> String {
    let held = &work.calls().slots[slot];
    if !work.has_call(slot) {
        let name = &work.document(held.output).name;
        return format!("No RUN line: {}", if name.is_empty() { "an output" } else { name });
    }
    let states = [
        (!work.has_output(slot), " (no output)"),
        (work.is_stale(slot), " (stale output)"),
        (held.is_guess && !work.is_example(), " (guessed)"),
    ];
    call_name(work, slot) + states.into_iter().find(|state| state.0).unwrap_or_default().1
}
