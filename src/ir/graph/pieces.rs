//! Gives the pieces of a listing to their blocks.
//!
//! After a gap, a branch may end the block of the last label or one that the listing does not show.
//! It gets a block only where something confirms it: the predecessors that its targets name, the
//! numbering of MLIR's blocks, or that no block is missing. Otherwise it stays a nameless block.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draft, DraftBlock};
use crate::ir::input::{Name, Passage};
use crate::ir::{Evidence, Language};
use crate::text::Span;

/// A block with more predecessors than this is not searched for one that is hidden.
const MAX_CANDIDATES: usize = 64;

pub fn place<'a>(draft: &mut Draft<'a>, passage: &Passage<'a>) {
    let pieces = std::mem::take(&mut draft.blocks.raw);
    let is_counted = draft.language == Language::Mlir && Tally::of(&pieces, passage).fits();
    let mut facts = Facts::of(&pieces, passage);
    let blocks = &mut draft.blocks.raw;
    // The block of the last label while it has no terminator. The blocks after it have no branches.
    let mut open: Option<usize> = None;
    let mut ended = 0;
    for mut piece in pieces {
        let number = Name::plain(format!("bb{ended}"));
        ended += usize::from(piece.is_ended);
        let is_start = piece.block.evidence == Evidence::Stated;
        let has_branch = !piece.targets.is_empty() || piece.listed.is_some();
        if is_start {
            open = (!piece.is_ended).then_some(blocks.len());
        } else if has_branch || piece.is_ended {
            let last = open.take().filter(|&last| match &blocks[last].key {
                Some(key) if is_counted => *key == number,
                key => is_counted || facts.is_closed || key.as_ref().is_some_and(|key| facts.confirms(key, &piece)),
            });
            let owner = last.and_then(|last| blocks[last].key.clone());
            let hidden = if last.is_some() { None } else { facts.hidden_owner(&piece) };
            facts.mark_unstated(owner.or(hidden.clone()).as_ref(), &mut piece);
            if let Some(last) = last {
                let between = blocks.split_off(last + 1);
                between.into_iter().chain([piece]).for_each(|piece| blocks[last].absorb(piece));
                continue;
            }
            if let Some(name) = hidden.or(is_counted.then_some(number)) {
                piece.set_name(name, draft.language);
            }
        } else if let Some(last) = blocks.last_mut().filter(|last| facts.goes_on(last, &piece)) {
            last.absorb(piece);
            continue;
        }
        blocks.push(piece);
    }
}

/// What the labelled blocks say of their predecessors. Names are numbered by their loose spelling,
/// so that `[[FOR_END]]` is `for.end`.
struct Facts<'p, 'a> {
    passage: &'p Passage<'a>,
    numbers: FxHashMap<Name<'a>, usize>,
    blocks: Vec<Known>,
    edges: FxHashSet<(usize, usize)>,
    /// Every block that a branch names has its label shown.
    is_closed: bool,
}

#[derive(Clone, Default)]
struct Known {
    /// It is labelled, or a branch has been given to it.
    is_shown: bool,
    predecessors: Vec<(usize, Span)>,
    stated_successors: usize,
}

impl<'p, 'a> Facts<'p, 'a> {
    fn of(pieces: &[DraftBlock<'a>], passage: &'p Passage<'a>) -> Self {
        let (numbers, edges) = Default::default();
        let mut facts = Facts { passage, numbers, blocks: Vec::new(), edges, is_closed: false };
        for (piece, key) in pieces.iter().filter_map(|piece| Some((piece, piece.key.as_ref()?))) {
            let to = facts.number(key);
            facts.blocks[to].is_shown = true;
            for source in &piece.sources {
                let from = facts.named(source.span);
                if facts.edges.insert((from, to)) {
                    facts.blocks[to].predecessors.push((from, source.span));
                    facts.blocks[from].stated_successors += 1;
                }
            }
        }
        let labels = facts.blocks.iter().filter(|block| block.is_shown).count();
        let targets: Vec<_> = pieces.iter().flat_map(|piece| facts.targets(piece)).collect();
        let hidden = facts.blocks.iter().filter(|block| !block.is_shown).count();
        let ends = pieces.iter().filter(|piece| !piece.targets.is_empty()).count();
        facts.is_closed =
            labels > 2 && hidden <= 1 && ends <= labels + 1 && targets.iter().all(|&to| facts.blocks[to].is_shown);
        facts
    }

    fn number(&mut self, name: &Name<'a>) -> usize {
        let key = if self.passage.is_patterns() { Name::plain(name.loose()) } else { name.clone() };
        let number = *self.numbers.entry(key).or_insert(self.blocks.len());
        self.blocks.resize(self.numbers.len(), Known::default());
        number
    }

    fn named(&mut self, span: Span) -> usize {
        self.number(&self.passage.name(span))
    }

    fn targets(&mut self, piece: &DraftBlock) -> Vec<usize> {
        let spans = piece.targets.iter().map(|it| it.to.span).chain(piece.listed.iter().flatten().map(|it| it.span));
        spans.map(|span| self.named(span)).collect()
    }

    /// Whether some target names `from` as a predecessor, none denies it, and no other block does, unless
    /// the branch is cut short.
    fn fits(&self, from: usize, targets: &[usize], is_cut: bool) -> bool {
        let stating = || targets.iter().filter(|&&to| !self.blocks[to].predecessors.is_empty());
        let count = stating().count();
        count > 0
            && stating().all(|&to| self.edges.contains(&(from, to)))
            && (is_cut || self.blocks[from].stated_successors <= count)
    }

    fn confirms(&mut self, label: &Name<'a>, piece: &DraftBlock) -> bool {
        let (from, targets) = (self.number(label), self.targets(piece));
        self.fits(from, &targets, piece.has_gap)
    }

    /// The one predecessor of the piece's targets that is named but not shown.
    fn hidden_owner(&mut self, piece: &DraftBlock) -> Option<Name<'a>> {
        let targets = self.targets(piece);
        let lists = targets.iter().map(|&to| &self.blocks[to].predecessors);
        let shortest = lists.filter(|list| (1..=MAX_CANDIDATES).contains(&list.len())).min_by_key(|list| list.len())?;
        let mut hidden = shortest
            .iter()
            .filter(|&&(from, _)| !self.blocks[from].is_shown && self.fits(from, &targets, piece.has_gap));
        let (Some(&(from, span)), None) = (hidden.next(), hidden.next()) else { return None };
        self.blocks[from].is_shown = true;
        Some(self.passage.name(span))
    }

    /// An edge is inferred unless its target names the block that the branch was given to.
    fn mark_unstated(&mut self, owner: Option<&Name<'a>>, piece: &mut DraftBlock) {
        let from = owner.map(|owner| self.number(owner));
        for reference in piece.onward() {
            let to = self.named(reference.span);
            if !from.is_some_and(|from| self.edges.contains(&(from, to))) {
                reference.evidence = Evidence::Inferred;
            }
        }
    }

    /// Whether a piece with no branch joins the block before it. Phis join a label that has the same
    /// predecessors; other instructions only gather in a nameless block.
    fn goes_on(&mut self, last: &DraftBlock<'a>, piece: &DraftBlock) -> bool {
        let is_open = !last.is_ended && last.targets.is_empty();
        let Some(key) = &last.key else { return is_open && piece.sources.is_empty() };
        let to = self.number(key);
        let is_stated = |source: &super::Reference| {
            let from = self.named(source.span);
            self.edges.contains(&(from, to))
        };
        is_open && !piece.sources.is_empty() && piece.sources.iter().all(is_stated)
    }
}

/// Counts MLIR's terminators against its blocks. MLIR prints blocks as `^bb1`, `^bb2` and so on, so
/// where there is a terminator for each, the first ends `^bb0`, the next `^bb1`.
#[derive(Default)]
pub struct Tally {
    terminators: usize,
    highest: usize,
    has_other_names: bool,
}

impl Tally {
    pub fn of(pieces: &[DraftBlock], passage: &Passage) -> Tally {
        let mut tally = Tally::default();
        pieces.iter().for_each(|piece| tally.add(piece, passage));
        tally
    }

    pub fn add(&mut self, piece: &DraftBlock, passage: &Passage) {
        self.terminators += usize::from(piece.is_ended);
        for target in &piece.targets {
            match passage.name(target.to.span).text.strip_prefix("bb").and_then(|digits| digits.parse().ok()) {
                Some(number) => self.highest = self.highest.max(number),
                None => self.has_other_names = true,
            }
        }
    }

    /// The last block's return need not be shown.
    pub fn fits(&self) -> bool {
        !self.has_other_names && self.highest > 1 && matches!(self.terminators.checked_sub(self.highest), Some(0 | 1))
    }
}
