//! Gives each directive the line that it stands for, or none.
//!
//! The explanation has done that for every directive that matches, and has guessed for the others, looking only
//! ahead. A repair may also move a directive, so those others compete once more for all the free lines of their
//! section, the closest pair first. A line in order, the explanation's guess, and a value that is named as the
//! directive's variable is, all count in a pair's favour.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Scene;
use super::spelling::is_named_for;
use super::variables::{Variables, defined_by};
use crate::diagnose::MismatchKind;
use crate::diagnose::engine::{Difference, Filled, HOLE, Sketch, opcode, result, tokens};
use crate::filecheck::Kind;
use crate::filecheck::engine::Value;
use crate::text::Span;

/// How many free lines on each side of a directive's place are sketched, and how many of those are compared.
const REACH_LINES: usize = 256;
const MOST_COMPARED: usize = 6;

/// Costs are in hundredths of what a pattern spells out.
const OTHER_OPCODE: i32 = 30;
const OUT_OF_ORDER: i32 = 12;
const GUESSED: i32 = -10;
const NAMESAKE: i32 = -60;
const MOST_IN_ORDER: i32 = 85;
const MOST_MOVED: i32 = 50;

#[derive(Clone, Copy)]
pub struct Pairing {
    /// Of the folded input: the match, or the whole line.
    pub span: Span,
    pub is_exact: bool,
}

/// A directive that does not match where it stands.
struct Seeker<'p> {
    index: usize,
    filled: Filled<'p>,
    guess: Option<usize>,
    /// The variable in the place of its result or of its label.
    variable: Option<String>,
}

pub fn pair(scene: &Scene) -> Vec<Option<Pairing>> {
    let (output, explanation) = (scene.output, scene.explanation);
    let exact = |span: &Option<Span>| span.map(|span| Pairing { span: output.input.folded(span), is_exact: true });
    let mut pairings: Vec<Option<Pairing>> = explanation.places.iter().map(exact).collect();
    for mismatch in &explanation.mismatches {
        let is_doubted = matches!(mismatch.kind, MismatchKind::Changed | MismatchKind::Moved);
        if let Some(pairing) = mismatch.directive.filter(|_| is_doubted).and_then(|index| pairings[index].as_mut()) {
            pairing.is_exact = false;
        }
    }
    for (pairing, _) in pairings.iter_mut().zip(scene.directives()).filter(|(_, it)| it.kind == Kind::Not) {
        *pairing = None;
    }
    let mut variables = Variables::new(output, scene.plan, scene.options);
    for section in &scene.sections.all {
        if section.is_frozen {
            pairings[section.directives.clone()].fill(None);
            continue;
        }
        let seekers = seekers(scene, section.directives.clone(), &mut pairings, &mut variables);
        if !seekers.is_empty() {
            compete(scene, section.directives.clone(), &seekers, &mut pairings);
        }
    }
    for index in 1..pairings.len() {
        if scene.directives()[index].kind != Kind::Same {
            continue;
        }
        let head = (0..index).rfind(|&it| scene.directives()[it].kind != Kind::Not);
        if let Some(head) = head.and_then(|head| pairings[head])
            && pairings[index].is_none_or(|own| output.line_at(own.span) != output.lines.index_at(head.span.end))
        {
            let span = output.lines.span(output.lines.index_at(head.span.end));
            pairings[index] = Some(Pairing { span, is_exact: false });
        }
    }
    pairings
}

/// Takes the section's directives in turn, so that each is filled with the values that its variables have there.
fn seekers<'p>(
    scene: &'p Scene,
    directives: Range<usize>,
    pairings: &mut [Option<Pairing>],
    variables: &mut Variables<'p>,
) -> Vec<Seeker<'p>> {
    let (output, mut seekers) = (scene.output, Vec::new());
    for index in directives {
        let (kind, pattern) = (scene.directives()[index].kind, &scene.directives()[index].pattern);
        if matches!(kind, Kind::Not | Kind::Empty) {
            continue;
        }
        let exact = pairings[index].filter(|pairing| pairing.is_exact);
        let line = pairings[index].map(|pairing| output.line_at(pairing.span));
        let filled = variables.filled(pattern);
        let variable = subject(scene, index);
        let is_usurper = variable.as_ref().zip(line).is_some_and(|(variable, line)| {
            let name = subject_of_line(scene, line).filter(|name| !is_named_for(variable, name));
            name.is_some_and(|name| scene.sections.of(index).fails && scene.namesake(index, &name).is_some())
        });
        if let Some(exact) = exact.filter(|_| !is_usurper || kind == Kind::Same) {
            if variables.find_loosely(pattern, exact.span).is_some() {
                variables.keep(pattern);
            }
            continue;
        }
        pattern.parts().iter().filter_map(|part| defined_by(pattern, part)).for_each(|name| variables.unbind(&name));
        let result = line.filter(|&line| output.opcode(line) == opcode(&filled.text)).map(|it| output.results_of(it));
        if let (Some(variable), Some([result])) =
            (variable.clone().filter(|it| !variables.is_bound(it)), result.as_deref())
        {
            let value =
                Span { start: result.start + u32::from(pattern.text[pattern.span.range()][0] == b'%'), ..*result };
            variables.bind(variable, Value::Text(output.bytes(value), Some(value)));
        }
        if kind != Kind::Same {
            pairings[index] = None;
            seekers.push(Seeker { index, filled, guess: line, variable });
        }
    }
    seekers
}

fn subject(scene: &Scene, index: usize) -> Option<String> {
    let pattern = &scene.directives()[index].pattern;
    let filled = Filled::new(pattern, None);
    let token = result(&filled.text).or_else(|| matches!(filled.text[..], [HOLE, b':']).then_some(0..1))?;
    let part = filled.origins[token].iter().find_map(|origin| origin.part)?;
    part.defines().or(part.uses().next()).map(|name| super::variables::text_of(pattern, name.span))
}

/// The name that a line assigns to, or its label, without a sigil.
fn subject_of_line(scene: &Scene, line: usize) -> Option<String> {
    let text = scene.output.bytes(scene.output.spelled(line));
    let name = result(text).map(|token| &text[token]).or_else(|| label(text))?;
    Some(String::from_utf8_lossy(name.strip_prefix(b"%").unwrap_or(name)).into_owned())
}

fn label(text: &[u8]) -> Option<&[u8]> {
    let text = &text[..text.len().min(200)];
    let words = tokens(text);
    let word = |at: usize| words.get(at).map(|token| &text[token.clone()]);
    word(0).filter(|_| word(1) == Some(b":") && word(2).is_none_or(|next| b";#/@".contains(&next[0])))
}

fn compete(scene: &Scene, directives: Range<usize>, seekers: &[Seeker], pairings: &mut [Option<Pairing>]) {
    let output = scene.output;
    let line_of = |index: usize| pairings[index].map(|pairing| output.line_at(pairing.span));
    let is_ordered = |index: &usize| scene.directives()[*index].kind != Kind::Dag;
    let label_line = |index: usize| scene.explanation.places.get(index).copied().flatten();
    let label_line = |index| label_line(index).map(|span| output.line_at(output.input.folded(span)));
    let first = label_line(directives.start).filter(|_| scene.directives()[directives.start].kind == Kind::Label);
    let later_labels = scene.sections.all[scene.sections.index_of(directives.start) + 1..].iter();
    let end = later_labels.filter_map(|it| label_line(it.directives.start)).find(|&line| Some(line) > first);
    let earlier = || (0..directives.start).rev().filter(is_ordered).find_map(line_of).map_or(0, |line| line + 1);
    let bounds = first.unwrap_or_else(earlier)..end.unwrap_or(output.lines.count());
    let mut taken: FxHashSet<usize> = directives.clone().filter_map(line_of).collect();
    let anchors: Vec<(usize, usize)> =
        directives.filter(is_ordered).filter_map(|it| Some((it, line_of(it)?))).collect();

    let mut pairs = Vec::new();
    for seeker in seekers {
        let after = anchors.partition_point(|&(index, _)| index < seeker.index);
        let from = after.checked_sub(1).map_or(bounds.start, |before| anchors[before].1);
        let in_order = from..anchors.get(after).map_or(bounds.end, |&(_, line)| line);
        let centre = seeker.guess.unwrap_or(from);
        let near = centre.saturating_sub(REACH_LINES).max(bounds.start)..bounds.end.min(centre + REACH_LINES);
        let sketch = Sketch::of(&seeker.filled.text);
        let is_namesake = |line| {
            let name = seeker.variable.as_ref().and_then(|_| subject_of_line(scene, line));
            name.zip(seeker.variable.as_ref()).is_some_and(|(name, variable)| is_named_for(variable, &name))
        };
        // A directive of a section with no label may belong to any function, but not to another than its neighbours.
        let is_near = |line: usize| in_order.contains(&line) || output.function(line) == output.function(centre);
        let free = near.filter(|line| !taken.contains(line) && !output.is_blank(*line) && is_near(*line));
        let mut likely: Vec<_> = free
            .map(|it| (!is_namesake(it), sketch.unlikeness(output.lines.sketch(it)), it.abs_diff(centre), it))
            .collect();
        likely.sort_unstable();
        for line in likely.into_iter().take(MOST_COMPARED).map(|(.., line)| line).chain(seeker.guess) {
            let (is_in_order, is_guess) = (in_order.contains(&line), seeker.guess == Some(line));
            let Some(cost) = cost(scene, seeker, line, is_guess) else { continue };
            let cost = cost + if is_namesake(line) { NAMESAKE } else { 0 };
            if is_guess || cost <= if is_in_order { MOST_IN_ORDER } else { MOST_MOVED } {
                let bias = if is_guess {
                    GUESSED
                } else if is_in_order {
                    0
                } else {
                    OUT_OF_ORDER
                };
                pairs.push((cost + bias, seeker.index, line.abs_diff(centre), line, is_guess));
            }
        }
    }
    pairs.sort_unstable();
    let shared = taken.clone();
    for (_, index, _, line, is_guess) in pairs {
        if pairings[index].is_none() && (taken.insert(line) || is_guess && shared.contains(&line)) {
            pairings[index] = Some(Pairing { span: output.lines.span(line), is_exact: false });
        }
    }
}

/// `None` for a label and an instruction, which never stand for each other.
fn cost(scene: &Scene, seeker: &Seeker, line: usize, is_guess: bool) -> Option<i32> {
    let text = scene.output.bytes(scene.output.lines.span(line));
    let (wanted, had) = (opcode(&seeker.filled.text), opcode(text));
    if label(&seeker.filled.text).is_some() && had.is_some() && label(text).is_none() && !text.contains(&b':')
        || wanted.is_some() && label(text).is_some()
        || !is_guess && !scene.effort.spend(seeker.filled.text.len() * text.len() / 16)
    {
        return None;
    }
    let difference = Difference::new(&seeker.filled, text);
    let share = (100 * difference.cost / difference.weight.max(1)).min(150) as i32;
    Some(share + if wanted.is_some() && wanted != had { OTHER_OPCODE } else { 0 })
}
