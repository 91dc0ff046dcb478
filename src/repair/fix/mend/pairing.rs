//! Gives each directive the line that it stands for, or none.
//!
//! The explanation has a place for every directive that matches, and a guess for most others. A repair must be
//! surer than that, since a wrong pair makes a test that passes and says something else. So each directive of a
//! failing section makes [`offers`](super::offers), and the heaviest run of offers that is in order is taken. What is
//! then still without a line may move to a free one, but only on strong evidence.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;
use super::chain::{Link, heaviest};
use super::hints::Hints;
use super::likeness::likeness;
use super::offers::{Offer, Offers, subject};
use super::variables::Variables;
use crate::diagnose::MismatchKind;
use crate::diagnose::engine::Filled;
use crate::filecheck::Kind;
use crate::text::{SharedSort, Span};

#[derive(Clone, Copy)]
pub struct Pairing {
    /// Of the folded input: the match, or the part of a line that is free.
    pub span: Span,
    pub is_exact: bool,
}

/// The second time, the offers are made between better anchors, and with better values.
pub fn pair(scene: &Scene) -> Vec<Option<Pairing>> {
    let explained = explained(scene);
    let first = improved(scene, &explained);
    let is_settled = first.iter().zip(&explained).all(|(one, other)| one.map(|it| it.span) == other.map(|it| it.span));
    if is_settled { first } else { improved(scene, &first) }
}

/// Only a directive that matches in its turn is exact, and not if a guess gave one of its variables a free hand.
/// A `-SAME` is no surer than the directive before it.
fn explained(scene: &Scene) -> Vec<Option<Pairing>> {
    let exact =
        |place: &Option<Span>| place.map(|span| Pairing { span: scene.output.input.folded(span), is_exact: true });
    let mut pairings: Vec<Option<Pairing>> = scene.explanation.places.iter().map(exact).collect();
    let doubts =
        scene.explanation.mismatches.iter().filter(|it| matches!(it.kind, MismatchKind::Changed | MismatchKind::Moved));
    for index in doubts.filter_map(|mismatch| mismatch.directive) {
        pairings[index].iter_mut().for_each(|pairing| pairing.is_exact = false);
    }
    let (mut has_head, mut unsure) = (true, FxHashSet::default());
    for (pairing, directive) in pairings.iter_mut().zip(scene.directives()) {
        let is_guessed = pairing.is_some_and(|pairing| !pairing.is_exact);
        if directive.kind != Kind::Same && directive.pattern.uses().any(|name| unsure.contains(&name.id)) {
            pairing.iter_mut().for_each(|pairing| pairing.is_exact = false);
        }
        for name in directive.pattern.definitions() {
            if is_guessed {
                unsure.insert(name.id)
            } else {
                unsure.remove(&name.id)
            };
        }
        match directive.kind {
            Kind::Not => *pairing = None,
            Kind::Same => pairing.iter_mut().for_each(|pairing| pairing.is_exact &= has_head),
            _ => has_head = pairing.is_some_and(|pairing| pairing.is_exact),
        }
    }
    pairings
}

fn improved(scene: &Scene, known: &[Option<Pairing>]) -> Vec<Option<Pairing>> {
    let (output, directives) = (scene.output, scene.directives());
    let mut pairings: Vec<Option<Pairing>> = vec![None; directives.len()];
    let mut variables = Variables::new(output, scene.plan, scene.options);
    for (index, section) in scene.sections.all.iter().enumerate().filter(|(_, section)| !section.is_frozen) {
        let offers = Offers::of(scene, index, known, &mut variables);
        let is_ordered =
            |offer: &&Offer| !matches!(directives[offer.directive].kind, Kind::Dag | Kind::Same | Kind::Empty);
        let (ordered, others): (Vec<&Offer>, Vec<&Offer>) =
            offers.iter().partition(|it| is_ordered(it) && section.fails);
        let links: Vec<Link> =
            ordered.iter().map(|it| Link { owner: it.directive, span: it.pairing.span, weight: it.weight }).collect();
        let settled = others.iter().copied().filter(|offer| offer.is_explained && offer.pairing.is_exact);
        let mut taken = FxHashSet::default();
        for offer in heaviest(&links).into_iter().map(|at| ordered[at]).chain(settled) {
            pairings[offer.directive] = Some(offer.pairing);
            taken.insert(output.line_at(offer.pairing.span));
        }
        let mut rest: Vec<&Offer> = offers.iter().filter(|offer| pairings[offer.directive].is_none()).collect();
        rest.retain(|offer| may_move(scene, offer, &pairings));
        rest.sort_stably_by(|offer| std::cmp::Reverse(offer.weight));
        for offer in rest {
            if pairings[offer.directive].is_none() && taken.insert(output.line_at(offer.pairing.span)) {
                let is_exact = offer.pairing.is_exact && directives[offer.directive].kind == Kind::Dag;
                pairings[offer.directive] = Some(Pairing { is_exact, ..offer.pairing });
            }
        }
    }
    join_continuations(scene, &mut pairings);
    pairings
}

/// Gives a directive that has no line the one that defines the value which the uses of its result now stand for.
pub fn pair_by_uses(scene: &Scene, hints: &Hints, pairings: &mut [Option<Pairing>]) {
    const LEAST_LIKENESS: u32 = 25;
    let output = scene.output;
    let mut taken: FxHashSet<usize> = pairings.iter().flatten().map(|pairing| output.line_at(pairing.span)).collect();
    let mut wanted = FxHashMap::default();
    for ((section, _, line), variable) in &hints.names {
        let line = line.filter(|line| hints.lines.contains(line));
        wanted.extend(line.map(|line| ((*section, variable.clone()), line)));
    }
    for (index, pairing) in pairings.iter_mut().enumerate().filter(|(_, it)| it.is_none() && !wanted.is_empty()) {
        let is_open =
            !matches!(scene.directives()[index].kind, Kind::Not | Kind::Same) && !scene.sections.of(index).is_frozen;
        let variable = subject(scene, index).filter(|_| is_open);
        let Some(&line) = variable.and_then(|it| wanted.get(&(scene.sections.index_of(index), it))) else { continue };
        let (span, filled) = (output.lines.span(line), Filled::new(&scene.directives()[index].pattern, None));
        if likeness(&filled, output.bytes(span)) >= LEAST_LIKENESS && taken.insert(line) {
            *pairing = Some(Pairing { span, is_exact: false });
        }
    }
    join_continuations(scene, pairings);
}

/// A `-SAME` goes where the directive before it does.
fn join_continuations(scene: &Scene, pairings: &mut [Option<Pairing>]) {
    let (output, directives) = (scene.output, scene.directives());
    let mut head: Option<Pairing> = None;
    for (pairing, directive) in pairings.iter_mut().zip(directives).filter(|(_, it)| it.kind != Kind::Not) {
        if directive.kind == Kind::Same {
            let line = head.map(|head| output.lines.index_at(head.span.end));
            let own = pairing.filter(|own| Some(output.line_at(own.span)) == line);
            *pairing = own.or(line.map(|line| Pairing { span: output.lines.span(line), is_exact: false }));
        }
        head = *pairing;
    }
}

/// Whether a directive may take this line though it has no place in the run. A `-DAG` never has.
fn may_move(scene: &Scene, offer: &Offer, pairings: &[Option<Pairing>]) -> bool {
    const LEAST_WEIGHT: u64 = 70;
    const NEIGHBOURS: usize = 64;
    let (output, directives) = (scene.output, scene.directives());
    let (line, section) = (output.line_at(offer.pairing.span), &scene.sections.of(offer.directive).directives);
    let line_of = |index: usize| {
        pairings[index].filter(|_| directives[index].kind != Kind::Dag).map(|it| output.line_at(it.span))
    };
    let before = (section.start..offer.directive).rev().take(NEIGHBOURS).find_map(line_of);
    let after = (offer.directive + 1..section.end).take(NEIGHBOURS).find_map(line_of);
    let is_in_order = before.is_none_or(|it| it < line) && after.is_none_or(|it| line < it);
    let stays_near = |other: usize| {
        output.share_block(line, other)
            || output.function(line).is_none()
                && line.abs_diff(other) < if directives[offer.directive].kind == Kind::Next { 6 } else { 16 }
    };
    directives[offer.directive].kind == Kind::Dag && is_in_order
        || offer.is_sure
        || offer.weight >= LEAST_WEIGHT && before.into_iter().chain(after).any(stays_near)
}
