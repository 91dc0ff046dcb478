//! Ties the branches that directives spell to their blocks by what the variables matched.
//!
//! `label [[IF_THEN:%.*]]` matches any block, so after a change its name may be that of another.
//! Without an output that name is the only clue. With one, it is not needed.

use super::graph::Output;
use super::input::Captures;
use super::{Evidence, Function, Module, Origin, Sink};
use crate::filecheck::{Binding, Directives};
use crate::text::{Source, Span, Splice};

/// What [`super::read`] gave as `module`, read again with the values of a run's variables. Functions and
/// values keep their ids; blocks and edges may not. `None` where no variable could settle a guess.
pub fn follow_captures<'a>(
    source: &Source,
    directives: &Directives,
    module: &Module,
    bindings: impl Iterator<Item = &'a Binding>,
) -> Option<Module> {
    module.functions.iter().find(|function| has_guess(function))?;
    let captures = captures(bindings);
    let read = |sink: Sink| super::read_into(source, directives, Span::ALL, Some(&captures), Output::new(false), sink);
    (!captures.is_empty()).then(|| super::gather(read)).filter(|followed| followed.refusal.is_none())
}

/// The same after an edit, from what it gave before. `splice` takes in each directive whose values may have changed,
/// and `bindings` gives those of a part of the text.
pub fn refollow_captures<'a, Bindings: Iterator<Item = &'a Binding>>(
    source: &Source,
    directives: &Directives,
    module: &Module,
    (earlier, splice): (Module, Splice),
    bindings: impl Fn(Span) -> Bindings,
) -> Option<Module> {
    module.functions.iter().find(|function| has_guess(function))?;
    bindings(Span::ALL).find_map(capture)?;
    super::reread(earlier, source, directives, splice, &|within| Some(captures(bindings(within))))
}

fn captures<'a>(bindings: impl Iterator<Item = &'a Binding>) -> Captures {
    bindings.filter_map(capture).collect()
}

fn capture(binding: &Binding) -> Option<(u32, String)> {
    binding.input?;
    Some((binding.name.start, String::from_utf8(binding.value.clone()).ok()?))
}

fn has_guess(function: &Function) -> bool {
    let mut evidence = function.edges.iter().map(|it| it.evidence).chain(function.blocks.iter().map(|it| it.evidence));
    function.origin != Origin::Code && evidence.any(|evidence| evidence == Evidence::Inferred)
}
