//! Turns what a pass has decided into edits of the test, laid out as the directives around them are.

use super::Scene;
use super::grading::Grader;
use super::order::Entry;
use super::pass::Verdict;
use super::variables::text_of;
use crate::filecheck::Kind;
use crate::filecheck::engine::Directive;
use crate::ir::Language;
use crate::repair::fix::revision::{Alteration, Target};
use crate::repair::style::{Layout, comment_of, has_own_line, line_around, prefix_of};
use crate::text::Span;

/// How many entries on each side of a new one are looked at for one to copy its layout from.
const NEIGHBOURS: usize = 12;

pub fn alterations(scene: &Scene, entries: &[Entry], verdicts: &[Verdict]) -> Vec<Alteration> {
    let (directives, grader) = (scene.directives(), Grader::new(scene, entries, verdicts));
    let (mut alterations, mut stays) = (Vec::new(), vec![false; directives.len()]);
    let mut is_moved = stays.clone();
    let mut place = None;
    for (at, (entry, verdict)) in entries.iter().zip(verdicts).enumerate() {
        let rewritten = match verdict {
            Verdict::Rewritten(rewritten) => Some(rewritten),
            Verdict::Dropped => continue,
            Verdict::Stuck if entry.directive.is_none() => continue,
            Verdict::Kept | Verdict::Stuck => None,
        };
        let own = entry.directive.map(|index| text_of(&directives[index].pattern, directives[index].pattern.span));
        let pattern = rewritten.map(|it| it.pattern.clone()).or(own.clone()).unwrap_or_default();
        let (target, text) = if let Some(index) = entry.staying() {
            (stays[index], place) = (true, None);
            let directive = &directives[index];
            match (entry.kind == directive.kind, has_own_line(directive)) {
                (true, _) if own.as_ref() == Some(&pattern) => continue,
                (true, _) => (Target::Span(directive.pattern.span), pattern),
                (false, true) => {
                    let start = line_around(directive.pattern.text, directive.head.start).start;
                    (Target::Span(Span { start, ..directive.shown() }), lead(scene, entry, index, index, 0) + &pattern)
                }
                (false, false) => {
                    let head = Layout::near(directives, index).head(entry.kind);
                    let padding = text_of(
                        &directive.pattern,
                        Span { start: directive.head.end, end: directive.pattern.span.start },
                    );
                    (
                        Target::Span(directive.head.join(directive.shown())),
                        with_modifier(head, directive) + &padding + &pattern,
                    )
                }
            }
        } else {
            place = place.or_else(|| place_of(scene, entries, at));
            let Some(place @ Place { offset, prefixed, .. }) = place else { continue };
            let (model, shift) = entry.directive.map_or_else(|| model(scene, entries, at, place), |own| (own, 0));
            let line = lead(scene, entry, entry.directive.unwrap_or(prefixed), model, shift) + &pattern;
            entry.directive.into_iter().for_each(|index| is_moved[index] = true);
            let moved_from = entry.directive.map(|index| directives[index].head.start);
            (Target::NewLine { before: offset, moved_from }, line)
        };
        let has_loose_name = rewritten.is_some_and(|it| it.has_loose_name);
        alterations.push(Alteration { target, text, remarks: grader.of_entry(at), has_loose_name });
    }
    for (index, directive) in directives.iter().enumerate() {
        if !stays[index] && directive.kind != Kind::Not && !scene.sections.of(index).is_frozen {
            let remarks = if is_moved[index] { Vec::new() } else { vec![grader.of_loss(index)] };
            let target = Target::Span(removed(directive));
            alterations.push(Alteration { target, text: String::new(), remarks, has_loose_name: false });
        }
    }
    alterations
}

/// A directive's line or, after code, its comment with the blanks before it.
fn removed(directive: &Directive) -> Span {
    let (test, comment) = (directive.pattern.text, comment_of(directive));
    let line = line_around(test, directive.head.start);
    let code = test[line.start as usize..comment.start as usize].trim_ascii_end();
    if has_own_line(directive) { line } else { Span { start: line.start + code.len() as u32, ..comment } }
}

/// Where a run of new lines goes.
#[derive(Clone, Copy)]
struct Place {
    /// Its first entry.
    start: usize,
    /// The start of the line that follows it.
    offset: u32,
    /// The directive that it stands beside, and the one whose prefix it takes.
    beside: usize,
    prefixed: usize,
}

/// It takes the place of a directive that goes, if there is one. Of two neighbours' prefixes it takes the later in the
/// call's list, which by custom fewer calls share.
fn place_of(scene: &Scene, entries: &[Entry], at: usize) -> Option<Place> {
    let directives = scene.directives();
    let previous = entries[..at].iter().rev().find_map(Entry::staying);
    let following = entries[at..].iter().find_map(Entry::staying);
    let next = following.filter(|&next| directives[next].kind != Kind::Label || previous.is_none());
    let mut between = previous.map_or(0, |it| it + 1)..following.unwrap_or(directives.len());
    let gone = between
        .find(|&it| directives[it].kind != Kind::Not)
        .filter(|&it| !scene.sections.of(it).is_frozen && has_own_line(&directives[it]));
    let line = |index: usize| line_around(directives[index].pattern.text, directives[index].head.start);
    let is_tied = entries[at].kind.line_breaks_before().is_some() || scene.generator.is_some();
    let (beside, offset) = match (previous, next, gone) {
        (.., Some(gone)) => (gone, line(gone).start),
        (Some(previous), ..) if is_tied || next.is_none() => (previous, line(previous).end),
        _ => (next?, line(next?).start),
    };
    let rank = |&index: &usize| scene.options.check_prefixes.iter().position(|it| *it == prefix_of(&directives[index]));
    Some(Place { start: at, offset, beside, prefixed: gone.or(next.into_iter().chain(previous).max_by_key(rank))? })
}

/// The nearby directive that is most like a new one, and how much further right the new one's pattern starts.
fn model(scene: &Scene, entries: &[Entry], at: usize, Place { beside: neighbour, start, .. }: Place) -> (usize, isize) {
    let (output, entry) = (scene.output, &entries[at]);
    let follows_output = scene.generator.is_some() || Layout::near(scene.directives(), neighbour).keeps_indentation;
    if !follows_output && !matches!(scene.directives()[neighbour].kind, Kind::Label | Kind::Same | Kind::Empty) {
        return (neighbour, 0);
    }
    let indentation = |line: usize| match output.language(line) {
        // The script for assembly writes two spaces for any indentation.
        Some(Language::Assembly) => 2 * output.indentation(line).min(1) as isize,
        _ => output.indentation(line) as isize,
    };
    let is_model = |other: &&Entry| other.directive.is_some() && !matches!(other.kind, Kind::Same | Kind::Empty);
    let near = entries[..at].iter().rev().take(NEIGHBOURS).filter(is_model).enumerate();
    let near = near.chain(entries[at..].iter().take(NEIGHBOURS).filter(is_model).enumerate());
    let margin = |index: usize| Layout::near(scene.directives(), index).indent;
    let own_margin = margin(neighbour);
    let near = near.filter(|(_, other)| other.directive.is_some_and(|index| margin(index) == own_margin));
    let unlikeness = |&(distance, other): &(usize, &Entry)| {
        (
            other.kind == Kind::Label,
            indentation(other.line) != indentation(entry.line),
            distance / 3,
            other.kind != entry.kind,
        )
    };
    let far = || entries.get(start.wrapping_sub(1)).filter(is_model);
    let Some(&Entry { directive: Some(model), line, .. }) = near.min_by_key(unlikeness).map(|it| it.1).or_else(far)
    else {
        return (neighbour, 0);
    };
    (model, if follows_output { indentation(entry.line) - indentation(line) } else { 0 })
}

/// An entry's line up to its pattern, with the prefix of one directive and the layout of another.
fn lead(scene: &Scene, entry: &Entry, prefixed: usize, model: usize, shift: isize) -> String {
    let directives = scene.directives();
    let mut layout = Layout::near(directives, model);
    let (own, prefix) = (layout.head(entry.kind), prefix_of(&directives[prefixed]));
    let is_bare = entry.kind == Kind::Empty || scene.options.match_full_lines && scene.options.strict_whitespace;
    let lead = if is_bare { layout.opening(entry.kind) } else { layout.lead(entry.kind, &directives[model], shift) };
    layout.set_prefix(prefix);
    let head = layout.head(entry.kind);
    lead.replacen(&own, &entry.directive.map_or(head.clone(), |index| with_modifier(head, &directives[index])), 1)
}

fn with_modifier(head: String, directive: &Directive) -> String {
    let old = text_of(&directive.pattern, directive.head);
    old.find('{').map_or(head.clone(), |at| head.replace(':', &old[at..]))
}
