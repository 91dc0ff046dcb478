//! Gives the fragments of a listing to their blocks.
//!
//! After a gap, a branch may end the block of the last label or one that the listing does not show.
//! It gets a block only where something confirms it: the predecessors that its targets name, the
//! numbering of MLIR's blocks, or that no block is missing. Otherwise it stays a nameless block,
//! unless it is one of several that are drawn anyway.

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbering::Numbering;
use super::{Draft, DraftBlock};
use crate::ir::input::{Name, Program};
use crate::ir::{Evidence, Language};
use crate::text::Span;

/// A block with more predecessors than this is not searched for one that is hidden.
const MAX_CANDIDATES: usize = 64;

/// Returns where each nameless block starts that is one of those which are only named, ascending.
pub fn place<'a>(draft: &mut Draft<'a>, program: &Program<'a>) -> Vec<u32> {
    let fragments = std::mem::take(&mut draft.blocks.raw);
    let is_counted = draft.language == Language::Mlir && Numbering::of(&fragments, program).fits();
    let mut stated = Predecessors::of(&fragments, program);
    let blocks = &mut draft.blocks.raw;
    // The block of the last label while it has no terminator. The blocks after it have no branches.
    let mut open: Option<usize> = None;
    let (mut ended, mut doubles) = (0, Vec::new());
    for mut fragment in fragments {
        let number = Name::plain(format!("bb{ended}"));
        ended += usize::from(fragment.is_ended);
        let is_start = fragment.block.evidence == Evidence::Stated;
        let has_branch = !fragment.targets.is_empty() || fragment.listed.is_some();
        if is_start {
            open = (!fragment.is_ended).then_some(blocks.len());
        } else if has_branch || fragment.is_ended {
            let last = open.take().filter(|&last| match &blocks[last].key {
                Some(key) if is_counted => *key == number,
                key => {
                    is_counted || stated.is_closed || key.as_ref().is_some_and(|key| stated.confirms(key, &fragment))
                }
            });
            let owner = last.and_then(|last| blocks[last].key.clone());
            let owners = if last.is_some() { Vec::new() } else { stated.hidden_owners(&fragment) };
            let hidden = if let [only] = owners[..] { Some(stated.show(only)) } else { None };
            stated.mark_unstated(owner.or(hidden.clone()).as_ref(), &mut fragment);
            if let Some(last) = last {
                let between = blocks.split_off(last + 1);
                between.into_iter().chain([fragment]).for_each(|fragment| blocks[last].absorb(fragment));
                continue;
            }
            if let Some(name) = hidden.or(is_counted.then_some(number)) {
                fragment.set_name(name, draft.language);
            } else if owners.len() > 1 && fragment.sources.is_empty() {
                doubles.push(fragment.block.span.start);
            }
        } else if let Some(last) = blocks.last_mut().filter(|last| stated.goes_on(last, &fragment)) {
            last.absorb(fragment);
            continue;
        }
        blocks.push(fragment);
    }
    doubles
}

/// What the labelled blocks say of their predecessors. Names are numbered by their loose spelling,
/// so that `[[FOR_END]]` is `for.end`.
struct Predecessors<'p, 'a> {
    program: &'p Program<'a>,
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

impl<'p, 'a> Predecessors<'p, 'a> {
    fn of(fragments: &[DraftBlock<'a>], program: &'p Program<'a>) -> Self {
        let (numbers, edges) = Default::default();
        let mut stated = Predecessors { program, numbers, blocks: Vec::new(), edges, is_closed: false };
        for (fragment, key) in fragments.iter().filter_map(|fragment| Some((fragment, fragment.key.as_ref()?))) {
            let to = stated.number(key);
            stated.blocks[to].is_shown = true;
            for source in &fragment.sources {
                let from = stated.named(source.span);
                if stated.edges.insert((from, to)) {
                    stated.blocks[to].predecessors.push((from, source.span));
                    stated.blocks[from].stated_successors += 1;
                }
            }
        }
        let labels = stated.blocks.iter().filter(|block| block.is_shown).count();
        let targets: Vec<_> = fragments.iter().flat_map(|fragment| stated.targets(fragment)).collect();
        let hidden = stated.blocks.iter().filter(|block| !block.is_shown).count();
        let ends = fragments.iter().filter(|fragment| !fragment.targets.is_empty()).count();
        stated.is_closed =
            labels > 2 && hidden <= 1 && ends <= labels + 1 && targets.iter().all(|&to| stated.blocks[to].is_shown);
        stated
    }

    fn number(&mut self, name: &Name<'a>) -> usize {
        let key = if self.program.is_patterns() { Name::plain(name.loose()) } else { name.clone() };
        let number = *self.numbers.entry(key).or_insert(self.blocks.len());
        self.blocks.resize(self.numbers.len(), Known::default());
        number
    }

    fn named(&mut self, span: Span) -> usize {
        self.number(&self.program.name(span))
    }

    fn targets(&mut self, fragment: &DraftBlock) -> Vec<usize> {
        let spans =
            fragment.targets.iter().map(|it| it.to.span).chain(fragment.listed.iter().flatten().map(|it| it.span));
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

    fn confirms(&mut self, label: &Name<'a>, fragment: &DraftBlock) -> bool {
        let (from, targets) = (self.number(label), self.targets(fragment));
        self.fits(from, &targets, fragment.has_gap)
    }

    /// The predecessors of the fragment's targets that are named but not shown.
    fn hidden_owners(&mut self, fragment: &DraftBlock) -> Vec<(usize, Span)> {
        let targets = self.targets(fragment);
        let lists = targets.iter().map(|&to| &self.blocks[to].predecessors);
        let shortest = lists.filter(|list| (1..=MAX_CANDIDATES).contains(&list.len())).min_by_key(|list| list.len());
        let all = shortest.into_iter().flatten().copied();
        all.filter(|&(from, _)| !self.blocks[from].is_shown && self.fits(from, &targets, fragment.has_gap)).collect()
    }

    fn show(&mut self, (block, name): (usize, Span)) -> Name<'a> {
        self.blocks[block].is_shown = true;
        self.program.name(name)
    }

    /// An edge is inferred unless its target names the block that the branch was given to.
    fn mark_unstated(&mut self, owner: Option<&Name<'a>>, fragment: &mut DraftBlock) {
        let from = owner.map(|owner| self.number(owner));
        for reference in fragment.onward() {
            let to = self.named(reference.span);
            if !from.is_some_and(|from| self.edges.contains(&(from, to))) {
                reference.evidence = Evidence::Inferred;
            }
        }
    }

    /// Whether a fragment with no branch joins the block before it. Phis join a label that has the same
    /// predecessors; other instructions only gather in a nameless block.
    fn goes_on(&mut self, last: &DraftBlock<'a>, fragment: &DraftBlock) -> bool {
        let is_open = !last.is_ended && last.targets.is_empty();
        let Some(key) = &last.key else { return is_open && fragment.sources.is_empty() };
        let to = self.number(key);
        let is_stated = |source: &super::Reference| {
            let from = self.named(source.span);
            self.edges.contains(&(from, to))
        };
        is_open && !fragment.sources.is_empty() && fragment.sources.iter().all(is_stated)
    }
}
