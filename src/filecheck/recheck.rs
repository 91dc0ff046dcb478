//! The outcome after an edit, from the outcome before it. Only the label blocks that the edit bears on are run.
//!
//! It is the outcome that [`super::check`] would give, or else there is none: whatever changes the labels or
//! their matches, and whatever FileCheck refuses, is left to a whole run.

use super::blocks::{Blocks, each_mention};
use super::head::{Heads, Kind};
use super::options::Options;
use super::outcome::{BlockEnd, Checked, Outcome, Verdict};
use super::plan::Plan;
use super::run::{Earlier, run};
use crate::text::{Place, Span, Splice};

/// Which text was edited, and where.
#[derive(Clone, Copy)]
pub enum Edited<'a> {
    /// With the test as it was.
    Test(Splice, &'a [u8]),
    Input(Splice),
}

/// With the part of the test outside which every directive fares as it did. The options must be the same.
pub fn recheck(
    test: &[u8],
    input: &[u8],
    options: &Options,
    mut outcome: Outcome,
    edited: Edited,
) -> Option<(Outcome, Span)> {
    let labels = outcome.directives.iter().filter(|checked| checked.kind == Kind::Label).count();
    let is_whole = outcome.verdict != Verdict::Error && outcome.block_ends.len() == labels + 1;
    if !is_whole || input.is_empty() || !options.unknown_variables.is_empty() {
        return None;
    }
    let mut gone = Vec::new();
    let touched = match edited {
        Edited::Test(splice, old) => {
            Blocks::new(&old[splice.before().range()], &[])?;
            let block = splice_test(test, options, &mut outcome, splice, &mut |checked| {
                each_mention(old, checked, &mut |name, defines| gone.extend(defines.then_some(name)))
            })?;
            block..=block
        }
        Edited::Input(splice) => {
            let (ends, old) = (&outcome.block_ends[..labels], splice.before());
            let touched =
                ends.partition_point(|it| it.input < old.start)..=ends.partition_point(|it| it.input <= old.end);
            carry_input(&mut outcome, splice);
            touched
        }
    };
    let mut blocks = Blocks::new(test, &outcome.directives.raw)?;
    blocks.is_due[touched].fill(true);
    let changed = blocks.add_users(gone);
    blocks.add_definers();
    let (is_due, ends) = (blocks.is_due, outcome.block_ends.clone());
    let plan = Plan::read_due(test, options, &outcome.directives.raw, &is_due)?;
    let outcome = run(&plan, test.len(), input, options, Some(Earlier { outcome, is_due: &is_due }));
    // Two due blocks may share their input otherwise than before.
    let stands =
        |block: usize| is_due[block] && is_due[block + 1] || outcome.block_ends[block].input == ends[block].input;
    (outcome.block_ends.len() == ends.len() && (0..labels).all(stands)).then_some((outcome, changed))
}

/// Puts the directives of the new lines in place of those of the old, and gives the block that they are in.
fn splice_test(
    test: &[u8],
    options: &Options,
    outcome: &mut Outcome,
    splice: Splice,
    take_old: &mut dyn FnMut(&Checked),
) -> Option<usize> {
    let (prefixes, comments) = (options.prefixes(), options.comments());
    let heads = |part| Heads::new(test, part, &prefixes, &comments);
    let mut new = Vec::new();
    for head in heads(splice.after()) {
        new.push(Checked::skipped(head.span, head.rest, head.form.ok()?.0));
    }
    let directives = &mut outcome.directives.raw;
    let old = splice.replaced(directives, |checked| checked.head.start);
    let is_label = |checked: &&Checked| checked.kind == Kind::Label;
    if directives[old.clone()].iter().chain(&new).any(|it| is_label(&it)) {
        return None;
    }
    let mut unused: Vec<usize> = (0..prefixes.len()).collect();
    heads(Span::new(0, test.len())).find(|head| {
        unused.retain(|&index| index != head.prefix_index);
        unused.is_empty() || options.allow_unused_prefixes
    })?;
    for checked in &mut directives[old.end..] {
        splice.carry(&mut checked.head);
        splice.carry(&mut checked.pattern);
        checked.bindings.iter_mut().for_each(|binding| splice.carry(&mut binding.name));
    }
    let block = directives[..old.start].iter().filter(is_label).count();
    directives.splice(old, new).for_each(|checked| take_old(&checked));
    carry_places(outcome, &|place| {
        if let Place::Test(span) = place {
            splice.carry(span)
        }
    });
    Some(block)
}

fn carry_input(outcome: &mut Outcome, splice: Splice) {
    for checked in &mut outcome.directives {
        let values = checked.bindings.iter_mut().filter_map(|binding| binding.input.as_mut());
        checked.matches.iter_mut().chain(&mut checked.searched).chain(values).for_each(|span| splice.carry(span));
    }
    outcome.block_ends.iter_mut().for_each(|BlockEnd { input, .. }| *input = splice.offset(*input));
    carry_places(outcome, &|place| {
        if let Place::Input(span) = place {
            splice.carry(span)
        }
    });
}

fn carry_places(outcome: &mut Outcome, carry: &dyn Fn(&mut Place)) {
    for diagnostic in &mut outcome.diagnostics {
        diagnostic.notes.iter_mut().map(|(place, _)| place).chain([&mut diagnostic.place]).for_each(carry);
    }
}
