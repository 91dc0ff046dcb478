//! What the Problems pane offers to repair, and the preview of an offer that is taken up.

use serde::{Deserialize, Serialize};

use super::preview::Preview;
use crate::analysis::{Analysis, Mending};
use crate::repair::fix::{Choice, Grade};
use crate::text::counted;

/// How many repairs' titles a preview lists.
const MAX_TITLES: usize = 6;

/// A button that leads to a preview.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepairOffer {
    /// Indexes of repairs.
    pub repairs: Vec<usize>,
    pub is_cosmetic: bool,
}

/// What stands above the problems.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RepairSummary {
    /// Whether the texts are too large for repairs to be looked for unasked.
    pub is_on_request: bool,
    pub all: Option<RepairOffer>,
    /// Where they are not all there is.
    pub cosmetic: Option<RepairOffer>,
    pub notes: Vec<String>,
}

impl RepairOffer {
    fn new(mending: &Mending, repairs: Vec<usize>) -> Option<RepairOffer> {
        Some(RepairOffer { is_cosmetic: mending.repairs.grade_of(&repairs)? == Grade::Cosmetic, repairs })
    }

    pub(super) fn of_mismatches(mending: &Mending, mismatches: &[usize]) -> Option<RepairOffer> {
        RepairOffer::new(mending, mending.repairs.of_mismatches(mismatches))
    }
}

impl RepairSummary {
    pub(super) fn new(mending: Result<&Mending, &str>) -> RepairSummary {
        let mending = match mending {
            Ok(mending) => mending,
            Err(why) => {
                return RepairSummary { notes: vec![format!("No repair is offered: {why}.")], ..Self::default() };
            }
        };
        let repairs = &mending.repairs;
        let graded = |most| (0..repairs.repairs.len()).filter(|&at| repairs.repairs[at].grade <= most).collect();
        let [all, cosmetic] = [Grade::Substantive, Grade::Cosmetic].map(|it| RepairOffer::new(mending, graded(it)));
        let mut notes = Vec::new();
        for left in repairs.left.iter().filter(|left| left.mismatches.is_empty()) {
            let call = mending.line_of(left.call).filter(|_| left.call > 0);
            let note = format!(
                "Not repaired{}: {}.",
                call.map(|it| format!(" for the call on line {it}")).unwrap_or_default(),
                left.reason
            );
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        notes.extend(
            repairs
                .regenerate
                .iter()
                .map(|command| format!("A script wrote these checks. `{command}` writes them afresh.")),
        );
        RepairSummary { is_on_request: false, cosmetic: cosmetic.filter(|it| Some(it) != all.as_ref()), all, notes }
    }
}

/// Why a mismatch is left to a person, if it is.
pub(super) fn reason_left(mending: &Mending, mismatch: usize) -> Option<String> {
    let left = mending.repairs.left.iter().find(|left| left.mismatches.contains(&mismatch))?;
    Some(format!("Not repaired: {}", left.reason))
}

pub(super) fn preview(analysis: &Analysis, mending: &Mending, chosen: Vec<usize>) -> Result<Preview, String> {
    let accepted = mending.accept(&Choice::Only(chosen)).ok_or("This repair cannot be taken without the others.")?;
    let repairs: Vec<_> = accepted.repairs.iter().map(|&at| &mending.repairs.repairs[at]).collect();
    let mut notes: Vec<(String, bool)> = Vec::new();
    for repair in &repairs {
        let note = (format!("{}: {}", repair.title, repair.grade), repair.grade != Grade::Cosmetic);
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    let more = notes.drain(MAX_TITLES.min(notes.len())..).collect::<Vec<_>>();
    notes.extend((!more.is_empty()).then(|| (format!("And {} more", more.len()), more.iter().any(|note| note.1))));
    let outcome = match analysis.logged() {
        _ if accepted.passes => "With this, every call whose output is open passes.",
        Some(logged) if !logged.failure.input.is_whole => {
            "The log shows only part of the output, so run the test again."
        }
        _ => "Other mismatches remain.",
    };
    notes.push((outcome.into(), false));
    let unchecked = mending.repairs.unchecked_calls.iter().filter_map(|&call| mending.line_of(call));
    notes
        .extend(unchecked.map(|line| (format!("The call on line {line} has no output here, and is unchecked."), true)));
    Ok(Preview::new(counted(repairs.len(), "repair"), notes, &analysis.test, &accepted.edits))
}
