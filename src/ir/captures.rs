//! Ties the branches that directives spell to their blocks by what the variables matched.
//!
//! `label [[IF_THEN:%.*]]` matches any block, so after a change its name may be that of another.
//! Without an output that name is the only clue. With one, it is not needed.

use super::graph::Output;
use super::input::Captures;
use super::{Evidence, Function, Module, Origin};
use crate::filecheck::{Binding, Directives};
use crate::text::Source;

/// What [`super::read`] gave as `module`, read again with the values of a run's variables. Functions and
/// values keep their ids; blocks and edges may not. `None` where no variable could settle a guess.
pub fn follow_captures<'a>(
    source: &Source,
    directives: &Directives,
    module: &Module,
    bindings: impl Iterator<Item = &'a Binding>,
) -> Option<Module> {
    module.functions.iter().find(|function| has_guess(function))?;
    let value = |binding: &Binding| Some((binding.name.start, String::from_utf8(binding.value.clone()).ok()?));
    let captures: Captures = bindings.filter(|binding| binding.input.is_some()).filter_map(value).collect();
    let read = || super::gather(|sink| super::read_into(source, directives, &captures, Output::new(false), sink));
    (!captures.is_empty()).then(read).filter(|followed| followed.refusal.is_none())
}

fn has_guess(function: &Function) -> bool {
    let mut evidence = function.edges.iter().map(|it| it.evidence).chain(function.blocks.iter().map(|it| it.evidence));
    function.origin != Origin::Code && evidence.any(|evidence| evidence == Evidence::Inferred)
}
