//! Changes in words. Nothing reads these back.

use super::change::{Cause, Change, Fate};
use super::tokens::HOLE;
use crate::filecheck::quoted;

/// The title of a group of `count` lines or places. `is_rest` says that narrower groups hold the others of its kind.
pub fn title(changes: &[Change], count: usize, is_rest: bool) -> String {
    let other = if is_rest { "other " } else { "" };
    let (kind, fate) = match changes {
        [Change::Lines(fate, opcode)] => (opcode.as_ref().map_or(String::new(), |word| quoted(word) + " "), fate),
        [Change::ExtraEmptyLines] => ("empty ".into(), &Fate::Extra),
        _ => {
            let words = changes.iter().map(Change::to_string).collect::<Vec<_>>().join("; ");
            return if count == 1 { words } else { format!("{words} in {count} {other}places") };
        }
    };
    let [one, several] = match fate {
        Fate::Changed => ["has changed", "have changed"],
        Fate::Replaced => ["was replaced by another kind", "were replaced by other kinds"],
        Fate::Missing => ["is missing", "are missing"],
        Fate::Extra => ["is extra", "are extra"],
        Fate::Moved => ["has moved", "have moved"],
    };
    if count == 1 { format!("1 {other}{kind}line {one}") } else { format!("{count} {other}{kind}lines {several}") }
}

impl std::fmt::Display for Change {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shown = |text: &[u8]| quoted(&text.split(|&byte| byte == HOLE).collect::<Vec<_>>().join("…".as_bytes()));
        let words = match self {
            Change::Tokens { expected, found } if expected.is_empty() => &format!("{} was added", shown(found)),
            Change::Tokens { expected, found } if found.is_empty() => &format!("{} is gone", shown(expected)),
            Change::Tokens { expected, found } => &format!("{} became {}", shown(expected), shown(found)),
            Change::Numbers => "Numbers changed",
            Change::Operands => "Registers or values changed",
            Change::TypedPointers => "Typed pointers became `ptr`",
            Change::PhiOrder => "A phi's operands changed places",
            Change::SwappedOperands => "Two operands changed places",
            Change::Lines(..) | Change::ExtraEmptyLines => &title(std::slice::from_ref(self), 1, false),
            Change::MissingEmptyLine => "An empty line is missing",
            Change::ShortLine => "A line ends too soon",
            Change::TooFewMatches => "A `-COUNT` has too few matches",
            Change::Excluded(Some(pattern)) => &format!("The excluded {} appears", quoted(pattern)),
            Change::Excluded(None) => "Excluded text appears",
            Change::ExcludedByFlag(Some(pattern)) => {
                &format!("The excluded `--implicit-check-not` {} appears", quoted(pattern))
            }
            Change::ExcludedByFlag(None) => "An `--implicit-check-not` fails",
            Change::Regex(Some(regex)) => &format!("{} does not match what is there", quoted(regex)),
            Change::Regex(None) => "A regex does not match what is there",
            Change::Unclear => "A line is like its pattern, but does not match",
            Change::NotFound => "A pattern is not found",
            Change::WrongLine => "A match is on the wrong line",
            Change::Cause(cause) => return cause.fmt(out),
        };
        out.write_str(words)
    }
}

impl std::fmt::Display for Cause {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let words = match self {
            Cause::WhiteSpace => "Only white space differs",
            Cause::Case => "Only the case of letters differs",
            Cause::GreedyRegex => "A greedy regex took too much",
            Cause::BoundOnWrongLine => "A variable was bound on the wrong line",
            Cause::LabelMatchedCall => "A label matched a call",
            Cause::LabelTooEarly => "A label matched too early",
            Cause::DirectiveTooEarly => "A directive matched too early",
            Cause::MissingLabel(Some(pattern)) => &format!("The label {} is not found", quoted(pattern)),
            Cause::MissingLabel(None) => "A label is not found",
            Cause::LabelOrder => "Labels are out of order",
            Cause::UndefinedVariable => "A variable is not defined",
            Cause::NoValue => "An expression has no value",
            Cause::SameLineCapture(name) => &format!("{} is used on the line that captures it", quoted(name)),
            Cause::UnescapedText => "Plain text is read as a variable or a regex",
            Cause::ForeignEscape(letter) => &format!("FileCheck's regexes have no `\\{letter}`"),
            Cause::InvisibleInTest(name) => &format!("The test has {name}"),
            Cause::InvisibleInInput(name) => &format!("The input has {name}"),
            Cause::Utf16 => "The input is UTF-16",
        };
        out.write_str(words)
    }
}
