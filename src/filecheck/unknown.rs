//! Variables whose values only lit knows. They stand for anything, and never make a test fail.
//!
//! A pattern with such a variable may match elsewhere than it would with the real value. So a later failure
//! counts only if the place cannot have caused it; otherwise there is no verdict, and the value is asked for.

use super::head::Kind;
use super::matcher::Matcher;
use super::options::Options;
use super::outcome::{Outcome, Status, Verdict};
use super::pattern::Pattern;
use super::plan::Plan;
use super::values::{Value, Values};
use crate::text::{Code, Diagnostic, Place};

impl Options {
    /// Lets the variable of this definition stand for anything, unless another definition gives it a value.
    pub fn make_unknown(&mut self, definition: &str) {
        let Some(at) = self.definitions.iter().position(|given| given == definition) else { return };
        let Some((head, _)) = definition.split_once('=') else { return };
        let name = defined_name(definition);
        if self.definitions.iter().any(|other| other != definition && defined_name(other) == name) {
            self.definitions.remove(at);
        } else {
            self.definitions[at] = format!("{head}=0");
            self.unknown_variables.push(name.into());
        }
    }
}

/// The name in `NAME=TEXT`, `#NAME=1` or `#%x,NAME=1`.
pub fn defined_name(definition: &str) -> &str {
    let head = definition.split_once('=').map_or(definition, |(head, _)| head);
    head.rsplit(['#', ',']).next().unwrap_or(head).trim_ascii()
}

pub fn is_unknown(pattern: &Pattern, values: &Values) -> bool {
    pattern.uses().any(|name| matches!(values.get(name.id), Value::Lost))
}

/// Takes back the verdict of a test whose every failure may come from an unknown value.
pub fn doubt(outcome: &mut Outcome, plan: &Plan, options: &Options, matcher: &mut Matcher) {
    let (mut is_place_known, mut are_values_known) = (true, true);
    let mut is_in_doubt = false;
    for (directive, checked) in plan.directives.iter().zip(&outcome.directives) {
        let pattern = &directive.pattern;
        let are_values_sure =
            !is_unknown(pattern, &plan.definitions) && (are_values_known || pattern.uses().next().is_none());
        if checked.status == Status::Failed {
            let is_sought = matches!(checked.kind, Kind::Plain | Kind::Next | Kind::Same | Kind::Dag | Kind::Label);
            let has_no_value = pattern.uses().all(|name| matches!(plan.definitions.get(name.id), Value::Lost));
            let is_nowhere = is_sought && has_no_value && matcher.find(pattern, matcher.input.whole()) == Ok(None);
            if is_nowhere || (is_place_known && are_values_sure) {
                return;
            }
            is_in_doubt = true;
        } else if checked.kind == Kind::Label {
            is_place_known = true;
        } else if checked.status == Status::Matched {
            is_place_known &= are_values_sure;
            are_values_known &= is_place_known || pattern.definitions().next().is_none();
            is_in_doubt |= !is_place_known;
        }
    }
    if is_in_doubt {
        let flags: Vec<String> = options.unknown_variables.iter().map(|name| format!("`{name}`")).collect();
        let message =
            format!("the verdict depends on {}, which only lit knows; give the value with `-D`", flags.join(", "));
        outcome.diagnostics.push(Diagnostic::new(Code::Limit, Place::Flags, message));
        outcome.verdict = Verdict::Error;
    }
}
