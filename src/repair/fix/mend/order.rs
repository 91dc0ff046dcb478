//! Puts the paired directives in the order of their lines, and adds what must stand between them.
//!
//! The heaviest run of directives that is in order already stays, and the others move. A gap that `-NEXT`s closed
//! stays closed: each new line in it gets a directive. So does each line that a test's script would have written.

use std::collections::{BTreeMap, BTreeSet};

use super::Scene;
use super::chain::{Link, heaviest};
use super::pairing::Pairing;
use crate::filecheck::Kind;
use crate::ir::Language;
use crate::repair::style::has_own_line;
use crate::text::{SharedSort, Span};

/// A hand-written test gets no longer run of new directives than this or, if that is more, than its section has.
/// The `-NEXT` after it loses its suffix instead.
const LONGEST_ADDITION: usize = 16;

/// A directive of the mended test.
#[derive(Clone, Copy)]
pub struct Entry {
    /// `None` for a new one.
    pub directive: Option<usize>,
    pub is_moved: bool,
    pub kind: Kind,
    pub pairing: Pairing,
    /// The first and the last line that it stands for.
    pub line: usize,
    pub last_line: usize,
}

impl Entry {
    pub fn staying(&self) -> Option<usize> {
        self.directive.filter(|_| !self.is_moved)
    }
}

/// `wanted` are lines that must get a directive, if they have none.
pub fn arrange(scene: &Scene, pairings: &[Option<Pairing>], wanted: &BTreeSet<usize>) -> Vec<Entry> {
    let lines = &scene.output.lines;
    let entry = |directive: Option<usize>, pairing: Pairing| Entry {
        directive,
        is_moved: false,
        kind: directive.map_or(Kind::Plain, |index| scene.directives()[index].kind),
        pairing,
        line: lines.index_at(pairing.span.start),
        last_line: lines.index_at(pairing.span.end),
    };
    let added = |line: usize| entry(None, Pairing { span: lines.span(line), is_exact: false });
    let mut paired: Vec<Entry> =
        pairings.iter().enumerate().filter_map(|(index, pairing)| Some(entry(Some(index), (*pairing)?))).collect();
    mark_moves(scene, &mut paired);
    let mut loose: BTreeMap<usize, Vec<Entry>> = wanted.iter().map(|&line| (line, vec![added(line)])).collect();
    paired.iter().for_each(|entry| _ = loose.remove(&entry.line));
    for moved in paired.extract_if(.., |entry| entry.is_moved) {
        loose.entry(moved.line).or_default().push(moved);
    }

    let mut arranged = Arranged { scene, entries: Vec::new(), reached: None, can_tie: false };
    let mut previous: Option<Entry> = None;
    for group in paired.chunk_by(|one, next| is_one_group(scene, one, next)) {
        let first_line = group.iter().map(|entry| entry.line).min().unwrap_or(0);
        let gap = arranged.reached.map_or(0, |line| line + 1)..first_line;
        let is_closed = is_closed(scene, previous, &group[0])
            && (scene.generator.is_some()
                || gap.len()
                    <= LONGEST_ADDITION.max(group[0].directive.map_or(0, |it| scene.sections.of(it).directives.len())));
        let filled = if is_closed { gap } else { previous.map_or(0..0, |it| tail(scene, &it, first_line)) };
        filled.clone().for_each(|line| _ = loose.entry(line).or_insert_with(|| vec![added(line)]));
        for (place, &staying) in group.iter().enumerate() {
            while let Some(before) = loose.first_entry().filter(|it| *it.key() < staying.line) {
                for entry in before.remove() {
                    let is_within = entry.line > first_line || entry.kind == Kind::Dag && staying.kind == Kind::Dag;
                    arranged.push(entry, filled.contains(&entry.line), is_within || place > 0);
                }
            }
            arranged.push(staying, is_closed, staying.kind == Kind::Dag);
        }
        previous = group.last().copied();
    }
    let filled = previous.map_or(0..0, |last| tail(scene, &last, lines.count()));
    filled.clone().for_each(|line| _ = loose.entry(line).or_insert_with(|| vec![added(line)]));
    loose.into_values().flatten().for_each(|entry| arranged.push(entry, filled.contains(&entry.line), false));
    arranged.entries
}

struct Arranged<'a> {
    scene: &'a Scene<'a>,
    entries: Vec<Entry>,
    /// The furthest line of any entry.
    reached: Option<usize>,
    /// Whether any entry fixes a line, as a `-DAG` does not.
    can_tie: bool,
}

impl Arranged<'_> {
    /// Gives the entry the suffix that is true where it now stands.
    fn push(&mut self, mut entry: Entry, is_closed: bool, is_unordered: bool) {
        let (scene, output) = (self.scene, self.scene.output);
        let breaks = self.reached.filter(|_| self.can_tie).and_then(|reached| entry.line.checked_sub(reached));
        let is_mlir_script = scene.generator.is_some() && output.language(entry.line) == Some(Language::Mlir);
        let is_llvm_script = scene.generator.is_some() && output.language(entry.line) == Some(Language::Llvm);
        let is_tied = entry.kind.line_breaks_before().is_some() || is_closed && !is_mlir_script;
        if entry.directive.is_none() && output.is_blank(entry.line) {
            let is_empty = output.lines.span(entry.line).is_empty();
            let is_spelled =
                if is_empty { scene.habits.has_empty && !is_llvm_script } else { scene.habits.spells_blank_lines };
            if !is_spelled || breaks != Some(1) {
                return;
            }
            entry.kind = if is_empty { Kind::Empty } else { Kind::Next };
        } else {
            entry.kind = match (entry.kind, breaks) {
                _ if is_unordered => Kind::Dag,
                (Kind::Label | Kind::Count(_), _) | (Kind::Empty, Some(1)) => entry.kind,
                (Kind::Empty, _) => return,
                (Kind::Dag, _) if self.entries.last().is_some_and(|last| last.kind == Kind::Dag) => Kind::Dag,
                (Kind::Same | Kind::Next, Some(0)) => Kind::Same,
                (Kind::Same, Some(1)) if !is_closed => Kind::Plain,
                (_, Some(1)) if is_tied => Kind::Next,
                _ => Kind::Plain,
            };
        }
        self.reached = self.reached.max(Some(entry.last_line));
        self.can_tie |= entry.kind != Kind::Dag;
        self.entries.push(entry);
    }
}

/// Whether two `-DAG`s have only others of their kind between them.
fn is_one_group(scene: &Scene, one: &Entry, next: &Entry) -> bool {
    let between = one.directive.zip(next.directive).map(|(one, next)| &scene.directives()[one..=next]);
    between.is_some_and(|between| between.iter().all(|directive| directive.kind == Kind::Dag))
}

/// Whether the test allowed no unchecked line between two directives that stay.
fn is_closed(scene: &Scene, previous: Option<Entry>, entry: &Entry) -> bool {
    let (Some(previous), Some(index)) = (previous, entry.directive) else { return false };
    let between = &scene.directives()[previous.directive.map_or(index, |it| it + 1)..=index];
    let is_tied = |kind: Kind| kind == Kind::Not || kind.line_breaks_before().is_some();
    let is_written_whole = is_in_script(scene, &previous)
        && scene.output.function(previous.line) == scene.output.function(entry.line)
        && matches!(scene.output.language(entry.line), Some(Language::Llvm | Language::Mlir))
        && !matches!(entry.kind, Kind::Label | Kind::Dag);
    !matches!(previous.kind, Kind::Count(_)) && (between.iter().all(|it| is_tied(it.kind)) || is_written_whole)
}

/// The rest of a function after its last directive, which a script would have written too.
fn tail(scene: &Scene, last: &Entry, next_line: usize) -> std::ops::Range<usize> {
    let end = scene.output.function_end(last.line).filter(|&end| end < next_line && last.kind != Kind::Label);
    end.filter(|_| is_in_script(scene, last)).map_or(0..0, |end| last.last_line + 1..end + 1)
}

fn is_in_script(scene: &Scene, entry: &Entry) -> bool {
    scene.generator.is_some_and(|generator| !generator.filters)
        && entry.directive.is_some_and(|index| scene.sections.of(index).fails)
        && scene.output.function(entry.line).is_some()
}

/// Finds the heaviest subsequence whose lines never fall. Within a `-DAG` group any order will do.
fn mark_moves(scene: &Scene, paired: &mut [Entry]) {
    let mut order: Vec<usize> = (0..paired.len()).collect();
    for group in order.chunk_by_mut(|&one, &next| is_one_group(scene, &paired[one], &paired[next])) {
        group.sort_stably_by(|&at| paired[at].line);
    }
    let link = |&at: &usize| {
        let Entry { line, kind, directive, pairing, .. } = paired[at];
        let is_fixed = kind == Kind::Label || directive.is_some_and(|index| !has_own_line(&scene.directives()[index]));
        Link {
            owner: at,
            span: Span::new(line, line),
            weight: if is_fixed { 1 << 20 } else { 2 + u64::from(pairing.is_exact) },
        }
    };
    let links: Vec<Link> = order.iter().map(link).collect();
    paired.iter_mut().for_each(|entry| entry.is_moved = true);
    heaviest(&links).into_iter().for_each(|at| paired[links[at].owner].is_moved = false);
}

impl Pairing {
    /// Where the search for a `-DAG` must start to find the match that was meant.
    pub fn start_within(&self, line: Span) -> u32 {
        if self.is_exact { self.span.start } else { line.start }
    }
}
