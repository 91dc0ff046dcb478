//! Reads a text that has only some runs of its lines, as the input dump of a log has.
//!
//! A gap may hide the end of one function and the start of another, so a function goes on across a gap
//! only where the lines on both sides are known to be of one name.

use super::graph::Output;
use super::input::{Line, Program, Spacing, sections};
use super::{Module, finished, gather, read_section};
use crate::text::{Source, Span};

/// `unknown` has the first and last number of each run of lines that are left out. `names` has offsets,
/// each with the name of the function that lies there. Both are in order.
pub fn read_excerpt(source: &Source, unknown: &[(u32, u32)], names: &[(u32, &str)]) -> Module {
    let program = known_lines(source, unknown);
    let names_in = |Span { start, end }: Span| {
        &names[names.partition_point(|&(at, _)| at < start)..names.partition_point(|&(at, _)| at <= end)]
    };
    let names_of = |run: &[Line]| names_in(run[0].span.join(run[run.len() - 1].span));
    let mut module = gather(|sink| {
        let mut output = Output::new(false);
        for (language, mut lines) in sections(&program) {
            let runs: Vec<&[Line]> = lines.chunk_by(|_, next| next.spacing == Spacing::Next).collect();
            let is_one_function = |before: &&[Line], after: &&[Line]| {
                names_of(before).last().zip(names_of(after).first()).is_some_and(|(last, first)| last.1 == first.1)
            };
            for joined in runs.chunk_by(is_one_function) {
                let own = lines.split_off(..joined.iter().map(|run| run.len()).sum()).unwrap_or_default();
                read_section(&program, language, own, &mut output, sink);
            }
        }
        finished(output)
    });
    // What holds a named function is a module, and has no name to find.
    let mut holds_named = index_vec::index_vec![false; module.functions.len()];
    for function in module.functions.iter().filter(|function| !function.name.is_empty()) {
        function.parent.iter().for_each(|parent| holds_named[parent.function] = true);
    }
    for id in module.functions.indices() {
        let function = &module.functions[id];
        if function.name.is_empty() && !holds_named[id] {
            let outer = function.parent.map(|parent| module.functions[parent.function].name.as_str());
            let own = names_in(function.span).first().map(|&(_, name)| name);
            module.functions[id].name = outer.filter(|name| !name.is_empty()).or(own).unwrap_or_default().to_owned();
        }
    }
    module
}

/// The text as a listing of the lines that are known.
fn known_lines<'a>(source: &'a Source, unknown: &[(u32, u32)]) -> Program<'a> {
    let is_unknown = |number: u32| {
        unknown.get(unknown.partition_point(|&(_, last)| last < number)).is_some_and(|&(first, _)| first <= number)
    };
    let known = source.lines().iter().filter(|line| !is_unknown(line.number)).map(|line| Line {
        span: line.span,
        spacing: if is_unknown(line.number.saturating_sub(1)) { Spacing::Gap } else { Spacing::Next },
        is_own: true,
    });
    Program { is_listing: true, lines: known.collect(), ..Program::of_code(source) }
}
