//! The RUN lines of two versions of a test, and which call of one is which of the other.

use super::unit::{Statement, Unit, Word};
use crate::cfg::{Pairing, key};
use crate::lit::Call;
use crate::test_file::TestFile;
use crate::text::{SharedSort, Span};

/// A set of prefixes whose directives are read together.
pub struct Reading<'a> {
    pub prefixes: &'a [String],
    /// `None` for a prefix that no call names.
    pub call: Option<&'a Call>,
}

pub fn readings<'a>(file: &'a TestFile) -> Vec<Reading<'a>> {
    let directives = file.directives();
    let calls = directives
        .calls
        .iter()
        .zip(&file.script().calls)
        .map(|(it, call)| Reading { prefixes: &it.check, call: Some(call) });
    let is_called = |prefix: &String| directives.calls.iter().any(|call| call.check.contains(prefix));
    let others = directives.prefixes.chunks(1).filter(|prefix| !is_called(&prefix[0]));
    calls.chain(others.map(|prefixes| Reading { prefixes, call: None })).collect()
}

/// By their commands, then by their prefixes, then in order if as many are left on each side.
pub fn pair(readings: &[Vec<Reading>; 2]) -> Pairing {
    let mut pairing = <Pairing>::new(readings.each_ref().map(Vec::len));
    // A test's own name is in its commands, and two versions need not have the same.
    let command = |own: usize, at: usize| {
        let words = readings[own][at].call?.producer.split_ascii_whitespace();
        Some(key(&words.filter(|word| word.starts_with('-') || !word.contains(['.', '/'])).collect::<Vec<_>>()))
    };
    pairing.pair_in_order(&|own, at| Some(key(&(command(own, at), readings[own][at].prefixes))));
    pairing.pair_in_order(&command);
    pairing.pair_in_order(&|own, at| Some(key(&readings[own][at].prefixes)));
    let left = [0, 1].map(|own| (0..readings[own].len()).filter(|&at| pairing.other(own, at).is_none()).count());
    if left[0] == left[1] {
        pairing.pair_in_order(&|own, at| readings[own][at].call.map(|_| 0));
    }
    pairing
}

/// The RUN lines, and the lines that say where the test runs.
pub fn command_lines(file: &TestFile) -> Vec<Span> {
    let script = file.script();
    let mut lines: Vec<Span> =
        script.directives.iter().copied().chain(script.conditions.all().map(|it| it.span)).collect();
    lines.sort_stably();
    lines.dedup();
    lines
}

pub fn unit<'a>(file: &'a TestFile) -> Unit<'a> {
    let (source, mut unit) = (&file.source, Unit::default());
    for span in command_lines(file) {
        // A continuation's mark, its comment's and its keyword are no part of the command.
        let lines = source.slice(span).lines().enumerate();
        let lines = lines.map(|(at, line)| if at == 0 { line } else { line.split_once(':').map_or("", |it| it.1) });
        let words = lines.flat_map(str::split_ascii_whitespace).filter(|word| *word != "\\");
        unit.push(Statement::new(
            span,
            words.map(|word| Word::new(word, Span::of(word, source.text()))).collect(),
            Vec::new(),
        ));
    }
    unit
}
