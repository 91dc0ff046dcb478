//! The input that a log shows. Its dump seldom has a function's first line, so the test gives the name.

use super::TestFile;
use crate::filecheck::{Checked, Kind, Outcome, Place, Status};
use crate::ir::{self, Function, Module, Origin};
use crate::lit::Failure;
use crate::text::SharedSort;

/// How many of the functions that start before a directive are asked whether they hold it.
const FUNCTIONS_TRIED: usize = 64;

impl TestFile<'static> {
    /// `outcome` is the failure's own for `test`, which may be its excerpt.
    pub fn of_logged_input(name: &str, failure: &Failure, test: &TestFile, outcome: &Outcome) -> TestFile<'static> {
        let input = TestFile::new(name, failure.input.text.clone());
        if !failure.input.is_whole {
            let names = function_names(test.module(), outcome);
            input.module.get_or_init(|| ir::read_excerpt(&input.source, &failure.input.unknown, &names));
        }
        input
    }
}

/// Offsets of the input, in order, each with the function whose directive matched or searched there.
fn function_names<'a>(test: &'a Module, outcome: &Outcome) -> Vec<(u32, &'a str)> {
    let mut names = Vec::new();
    let mut is_after_label = false;
    let mut errors = outcome.diagnostics.iter().filter(|error| matches!(error.place, Place::Test(_))).peekable();
    for checked in outcome.directives.iter() {
        is_after_label |= checked.kind == Kind::Label;
        let error = errors.next_if(|error| checked.head.join(checked.pattern).covers(error.span()));
        // A label's search starts in the function before its own.
        let is_lost_label = checked.kind == Kind::Label && checked.status == Status::Failed;
        let has_place = checked.status != Status::Skipped && !is_lost_label;
        let Some(name) = has_place.then(|| function_of(test, checked)).flatten() else { continue };
        // Only labels keep a search within its function, and so the places that its notes speak of.
        let notes = error.filter(|_| is_after_label).into_iter().flat_map(|error| &error.notes);
        let noted = notes.filter_map(|(place, _)| if let Place::Input(span) = place { Some(*span) } else { None });
        let matches = checked.matches.iter().copied().filter(|_| is_after_label || checked.status != Status::Failed);
        let searched = checked.searched.filter(|_| checked.status == Status::Failed);
        names.extend(searched.into_iter().chain(matches).chain(noted).map(|span| (span.start, name)));
    }
    names.sort_stably();
    names
}

/// The function that a directive helps to spell out, or else the one in whose code it stands.
fn function_of<'a>(test: &'a Module, checked: &Checked) -> Option<&'a str> {
    let at = checked.pattern.start;
    let earlier = &test.functions.raw[..test.functions.raw.partition_point(|function| function.span.start <= at)];
    let holds = |function: &&Function| at <= function.span.end && !function.name.is_empty();
    let holding = earlier.iter().rev().take(FUNCTIONS_TRIED).filter(holds);
    holding.min_by_key(|function| function.origin == Origin::Code).map(|function| function.name.as_str())
}
