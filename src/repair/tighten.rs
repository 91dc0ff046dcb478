//! Makes a passing test notice more: spells out chosen lines of the output, with the lines that their operands
//! and targets must be tied to. The result is measured again, and is offered only if it lets less through.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::FxHashSet;

use super::draft::{Choice, Draft, Existing, Written, chosen_lines, other_calls, write};
use super::output::{LineId, Mention, Name, Output};
use super::refusal::Refusal;
use super::strength::{Change, ChangeKind, strength_within};
use crate::filecheck::Options;
use crate::filecheck::engine::PartKind;
use crate::test_file::TestFile;
use crate::text::{Edit, Span, apply_edits};

/// How many lines above each chosen one are spelled out with it, at each attempt. A line that looks like
/// another is told from it only by what comes before.
const LINES_ABOVE: [usize; 3] = [0, 1, 3];

/// `lines` are of the output, counted from 1. With none, it ties every branch that a directive matches, but whose
/// targets could change unnoticed. [`Draft::left`] has the chosen lines on which a change still goes unnoticed.
pub fn tighten(
    test: &TestFile,
    options: &Options,
    output: &TestFile,
    lines: &[RangeInclusive<u32>],
) -> Result<Draft, Refusal> {
    let (output, given, lenient) = (Output::of(output)?, test.source.given(), Existing::lenient(options));
    let existing = Existing::read(given, &lenient, &output)?;
    let is_asked = |change: &&Change| {
        !lines.is_empty()
            || change.is_line_matched && matches!(change.kind, ChangeKind::SwappedTargets | ChangeKind::Target)
    };
    let mut chosen = BTreeSet::new();
    if !lines.is_empty() {
        chosen = chosen_lines(&output, &existing, &Choice { lines: lines.to_vec(), ..Choice::default() })?;
    }
    let part = functions_around(&output, &chosen).unwrap_or(Span::new(0, output.text.len()));
    let before = strength_within(given, options, &output, part)?;
    let weak_lines = |changes: &[Change]| -> BTreeSet<LineId> {
        changes.iter().filter(is_asked).map(|change| output.line_at(change.span.start)).collect()
    };
    if lines.is_empty() {
        chosen = weak_lines(&before.unnoticed);
    }
    let known: FxHashSet<_> = before.unnoticed.iter().map(|change| (change.kind, change.span)).collect();
    let is_measured = |change: &&Change| before.stopped_at.is_none_or(|line| change.span.start < line.start);
    let why_left = "a change here still goes unnoticed";
    let mut best = Draft::new(Vec::new(), &output, (&weak_lines(&before.unnoticed) & &chosen, why_left), Vec::new());
    for above in LINES_ABOVE {
        let (tightened, written) = spell_out(test, options, &output, &existing, &chosen, above)?;
        let after = strength_within(&tightened, options, &output, part)?;
        let unnoticed: Vec<&Change> = after.unnoticed.iter().filter(is_measured).collect();
        let is_weaker = unnoticed.iter().any(|change| !known.contains(&(change.kind, change.span)));
        let left = &(&weak_lines(&after.unnoticed) | &written.left) & &chosen;
        let is_better = match best.edits.is_empty() {
            true => unnoticed.len() < before.unnoticed.len() || before.stopped_at.is_some(),
            false => left.len() < best.left.len(),
        };
        if is_better && !is_weaker && !written.edits.is_empty() {
            let unchecked_calls = other_calls(test, options, &written.prefixes);
            best = Draft::new(edits_between(given, &tightened), &output, (left, why_left), unchecked_calls);
        }
        if best.left.is_empty() {
            break;
        }
    }
    Ok(best)
}

/// The test with the `chosen` lines, what they need and so many lines `above` each spelled out.
fn spell_out(
    test: &TestFile,
    options: &Options,
    output: &Output,
    existing: &Existing,
    chosen: &BTreeSet<LineId>,
    above: usize,
) -> Result<(String, Written), Refusal> {
    let mut needed = chosen.clone();
    for &line in chosen {
        needed.extend(needed_by(output, existing, line));
        let first = output.function_at(line).map_or(LineId::new(0), |function| function.first);
        let earlier = (first.index()..line.index()).rev().map(LineId::new);
        needed.extend(earlier.filter(|&line| !output.lines[line].code.is_empty()).take(above));
    }
    let prepared = edited(existing.test, &sigils_moved_out(output, existing, &needed));
    let (prepared, lenient) = (TestFile::new(test.name.clone(), prepared), Existing::lenient(options));
    let existing = Existing::read(prepared.source.given(), &lenient, output)?;
    let written = write(&prepared, options, output, &existing, needed);
    Ok((edited(existing.test, &written.edits), written))
}

/// From the start of the first line's function to the end of the last line's.
fn functions_around(output: &Output, lines: &BTreeSet<LineId>) -> Option<Span> {
    let (&first, &last) = lines.first().zip(lines.last())?;
    let first = output.function_at(first).map_or(first, |function| function.header);
    let last = output.function_at(last).map_or(last, |function| function.last);
    Some(output.lines[first].span.join(output.lines[last].span))
}

/// The lines that define what `line` uses, where the test does not hold that yet. A label says nothing of
/// its block, so the first instruction comes with it.
fn needed_by(output: &Output, existing: &Existing, line: LineId) -> Vec<LineId> {
    let mut needed = Vec::new();
    let mut branches = vec![line];
    // A block's targets may be spread over several lines.
    if let Some((function, block)) = output.lines[line].block {
        let function = &output.module.functions[function];
        let targets = function.blocks[block].successors.iter().filter_map(|&edge| function.edges[edge].target);
        let lines: Vec<LineId> = targets.map(|target| output.line_at(target.start)).collect();
        if lines.contains(&line) {
            branches = lines;
        }
    }
    for mention in
        branches.iter().flat_map(|&line| output.mentions_in(output.lines[line].code)).filter(|it| !it.defines)
    {
        let definition = match mention.name {
            Name::Value(value) => output.module.values[value].definition,
            Name::Alias(definition) => Some(definition),
            Name::Block(function, block) => {
                let block = &output.module.functions[function].blocks[block];
                let lines = || block.instructions.iter().map(|instruction| output.line_at(instruction.span.start));
                needed.extend(lines().next().filter(|_| lines().all(|line| existing.on(line).is_empty())));
                block.label
            }
            Name::Numbered(_) | Name::Undefined(_) => None,
        };
        let definition = definition.map(|span| output.line_at(span.start));
        needed.extend(definition.filter(|&definition| !is_held(existing, definition, mention)));
    }
    needed.extend(branches);
    needed.extend(
        output.function_at(line).map(|function| function.header).filter(|_| !existing.checks_function_of(line)),
    );
    needed
}

/// Whether a directive on `line` has a variable for what `mention` names, or spells it out.
fn is_held(existing: &Existing, line: LineId, mention: &Mention) -> bool {
    existing.on(line).iter().any(|&id| {
        let bound = existing.blocks(id).filter_map(|(_, matched, _)| existing.mention_at(matched));
        bound.chain(existing.literal_mentions(id)).any(|other| other.name == mention.name)
    })
}

/// A label has no `%`, so `[[A:%.*]]` cannot be used for it. Rewrites such a variable as `%[[A:.*]]`, with its uses.
fn sigils_moved_out(output: &Output, existing: &Existing, lines: &BTreeSet<LineId>) -> Vec<Edit> {
    let mentions = lines.iter().flat_map(|&line| output.mentions_in(output.lines[line].code));
    let labels: FxHashSet<Name> = mentions.filter(|it| it.defines && it.bare == it.span).map(|it| it.name).collect();
    let (mut edits, mut moved) = (Vec::new(), FxHashSet::default());
    for (id, directive) in existing.directives.iter_enumerated() {
        for part in directive.pattern.parts() {
            let sigil = Edit::new(Span { end: part.span.start, ..part.span }, "%");
            match part.kind {
                PartKind::Define { name, regex } => {
                    let matched = existing.blocks(id).find(|(other, ..)| other.span == part.span);
                    let mention = matched.and_then(|(_, matched, _)| existing.mention_at(matched));
                    moved.remove(&name.id);
                    if mention.is_some_and(|it| labels.contains(&it.name)) && existing.slice(regex).starts_with('%') {
                        moved.insert(name.id);
                        edits.extend([sigil, Edit::new(Span { end: regex.start + 1, ..regex }, "")]);
                    }
                }
                PartKind::Use { name } | PartKind::Reuse { name, .. } if moved.contains(&name.id) => edits.push(sigil),
                _ => {}
            }
        }
    }
    edits
}

fn edited(text: &str, edits: &[Edit]) -> String {
    apply_edits(text.as_bytes(), edits).and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| text.into())
}

/// One edit for each run of lines that differ.
fn edits_between(old: &str, new: &str) -> Vec<Edit> {
    let input = InternedInput::new(old, new);
    let mut starts = vec![0];
    starts.extend(old.split_inclusive('\n').map(|line| Span::of(line, old).end as usize));
    let edit = |hunk: imara_diff::Hunk| {
        let text: String = hunk.after.map(|line| input.interner[input.after[line as usize]]).collect();
        Edit::new(Span::new(starts[hunk.before.start as usize], starts[hunk.before.end as usize]), text)
    };
    Diff::compute(Algorithm::Histogram, &input).hunks().map(edit).collect()
}
