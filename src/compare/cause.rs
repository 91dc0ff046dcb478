//! A change without its surroundings, so that like changes in many functions and files are one cause.

use std::fmt;
use std::ops::Range;

use super::ChangeKind;
use super::changes::Paired;
use super::unit::{Statement, Word};
use crate::filecheck::quoted;
use crate::text::Span;

/// A longer edit is told only by its opcode.
const LONGEST_EDIT: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// A branch or a phi names another block.
    Retargeted,
    SwappedOperands,
    SwappedNames,
    /// Words of a line with this opcode became others. One side may be empty.
    Words(String, String, String),
    Opcode(String, String),
    Operand(String),
    Number(String),
    /// Whole lines with this opcode.
    Lines(ChangeKind, String),
    Blocks(ChangeKind),
    Function(ChangeKind),
    /// The directives of a call that only one side has.
    Call(ChangeKind),
}

impl Cause {
    pub fn of_line(kind: ChangeKind, statement: &Statement) -> Cause {
        if statement.is_label { Cause::Blocks(kind) } else { Cause::Lines(kind, opcode(statement)) }
    }

    pub fn of_edit(paired: &Paired, pair: [usize; 2], runs: &[[Range<usize>; 2]]) -> Cause {
        let statements = paired.statements(pair);
        let [old, new] = statements.map(opcode);
        let words = |own: usize| runs.iter().flat_map(move |run| &statements[own].words[run[own].clone()]);
        let names = |own: usize| words(own).filter_map(Word::name);
        let has_only =
            |is_such: &dyn Fn(&Word) -> bool| (0..2).all(|own| words(own).count() > 0 && words(own).all(is_such));
        let is_number =
            |word: &Word| word.text().trim_start_matches(['-', '$', '#']).starts_with(|it: char| it.is_ascii_digit());
        let is_value = |word: &Word| {
            word.name().is_some() || is_number(word) || word.text().starts_with(['%', '[']) && word.text().len() > 1
        };
        let resolved = |own: usize| names(own).map(move |name| paired.pairs.resolve(own, name)).collect::<Vec<_>>();
        let text = |own: usize, run: &[Range<usize>; 2]| {
            let span = statements[own].words[run[own].clone()].iter().map(|word| word.span).reduce(Span::join);
            let implied =
                || statements[own].words[run[own].clone()].iter().map(Word::text).collect::<Vec<_>>().join(" ");
            let written = span.map_or("", |span| paired.sources[own].slice(span));
            let is_implied =
                written.is_empty() || written.starts_with(['#', '!']) && written[1..].parse::<u32>().is_ok();
            let text = if is_implied { implied() } else { written.to_owned() };
            text.trim_matches([',', ' ', ':']).to_owned()
        };
        let edits: Vec<[String; 2]> = runs.iter().map(|run| [0, 1].map(|own| text(own, run))).collect();
        if old != new && !old.is_empty() && !new.is_empty() && !statements[0].is_label {
            Cause::Opcode(old, new)
        } else if (0..2).all(|own| names(own).any(|name| paired.units[own].is_block(name))) {
            Cause::Retargeted
        } else if has_only(&|word| word.name().is_some())
            && resolved(0).len() == 2
            && resolved(0).iter().rev().eq(&resolved(1))
        {
            Cause::SwappedOperands
        } else if has_only(&is_number) {
            Cause::Number(new)
        } else if has_only(&is_value) {
            Cause::Operand(new)
        } else if names(0).chain(names(1)).count() == 0
            && edits.iter().all(|it| *it == edits[0] && it[0].len().max(it[1].len()) <= LONGEST_EDIT)
        {
            let [before, after] = edits[0].clone();
            let is_suffix = |text: &String| text.starts_with('-') && text[1..].starts_with(char::is_uppercase);
            let goes_past_suffix = [&before, &after].into_iter().find(|it| is_suffix(it)).map(|it| it.contains(':'));
            match goes_past_suffix {
                Some(true) => Cause::Lines(ChangeKind::Changed, opcode(statements[0])),
                Some(false) => Cause::Words(String::new(), before, after),
                None => Cause::Words(new, before, after),
            }
        } else {
            Cause::Lines(ChangeKind::Changed, new)
        }
    }
}

fn opcode(statement: &Statement) -> String {
    statement.subject.as_deref().filter(|_| !statement.is_label).unwrap_or_default().trim_matches('"').to_owned()
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let code = |text: &str| quoted(text.as_bytes());
        let at = |word: &str, opcode: &str| {
            if opcode.is_empty() { String::new() } else { format!(" {word} {}", code(opcode)) }
        };
        match self {
            Cause::Retargeted => write!(out, "An edge leads to or from another block"),
            Cause::SwappedNames => write!(out, "Names changed places, and may be used where the diff does not show"),
            Cause::SwappedOperands => write!(out, "Two operands changed places"),
            Cause::Words(opcode, old, new) if old.is_empty() => {
                write!(out, "{} was added{}", code(new), at("to", opcode))
            }
            Cause::Words(opcode, old, new) if new.is_empty() => {
                write!(out, "{} is gone{}", code(old), at("from", opcode))
            }
            Cause::Words(opcode, old, new) => write!(out, "{} became {}{}", code(old), code(new), at("in", opcode)),
            Cause::Opcode(old, new) => write!(out, "{} became {}", code(old), code(new)),
            Cause::Operand(opcode) => write!(out, "An operand{} is another value", at("of", opcode)),
            Cause::Number(opcode) => write!(out, "A number changed{}", at("in", opcode)),
            Cause::Lines(kind, opcode) if opcode.is_empty() => write!(out, "Other lines were {}", kind.word()),
            Cause::Lines(kind, opcode) => write!(out, "{} lines were {}", code(opcode), kind.word()),
            Cause::Blocks(kind) => write!(out, "Blocks were {}", kind.word()),
            Cause::Function(kind) => write!(out, "Whole functions were {}", kind.word()),
            Cause::Call(kind) => write!(out, "The checks of a RUN line were {} with it", kind.word()),
        }
    }
}
