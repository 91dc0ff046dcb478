//! Finishes an outermost function, with the regions inside it, and adds it to the module.

use super::values::{Occurrence, Scopes};
use super::{Draft, Limit, excerpt, labels, link};
use crate::ir::input::Passage;
use crate::ir::{BlockId, FunctionId, Language, Module, Parent};
use crate::text::{Problem, Span};

const MAX_PROBLEMS: usize = 200;
const MAX_REGION_NAME: usize = 1024;

/// An outermost function and its regions, parents first.
#[derive(Default)]
pub struct Unit<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub occurrences: Vec<Occurrence>,
}

/// The module so far.
#[derive(Default)]
pub struct Output {
    pub module: Module,
    /// The caller has no use for values, nor for what else only highlighting needs.
    pub graphs_only: bool,
    counts: [usize; Limit::COUNT],
}

impl Output {
    pub fn new(graphs_only: bool) -> Output {
        Output { graphs_only, ..Output::default() }
    }
    pub fn problem(&mut self, span: Span, message: &str) {
        if self.module.problems.len() < MAX_PROBLEMS {
            self.module.problems.push(Problem::new(span, message));
        }
    }

    pub fn count(&mut self, limit: Limit, more: usize) {
        self.counts[limit as usize] += more;
        self.check(limit, self.counts[limit as usize]);
    }

    pub fn check(&mut self, limit: Limit, count: usize) {
        if count > limit.most() && self.module.refusal.is_none() {
            self.module.refusal = Some(limit.refusal());
        }
    }

    /// Leaves `unit` empty.
    pub(super) fn add<'a>(&mut self, unit: &mut Unit<'a>, passage: &Passage<'a>) {
        let mut drafts = std::mem::take(&mut unit.drafts);
        let mut occurrences = &unit.occurrences[..];
        let is_excerpt = |draft: &Draft| !passage.is_whole() || !draft.has_header;
        match drafts.pop_if(|draft| draft.parent.is_none() && is_excerpt(draft)) {
            Some(only) if drafts.is_empty() => {
                for draft in excerpt::functions(only, &unit.occurrences, passage).into_iter().rev() {
                    let first = occurrences.iter().rposition(|it| it.span.start < draft.span.start);
                    let (earlier, own) = occurrences.split_at(first.map_or(0, |last| last + 1));
                    self.add_tree(vec![draft], own, passage);
                    occurrences = earlier;
                }
            }
            last => {
                drafts.extend(last);
                self.add_tree(drafts, occurrences, passage);
            }
        }
        unit.occurrences.clear();
    }

    fn add_tree<'a>(&mut self, drafts: Vec<Draft<'a>>, occurrences: &[Occurrence], passage: &Passage<'a>) {
        let is_wanted = |draft: &Draft| is_graph(draft, passage) && passage.owns(draft.span);
        if self.module.refusal.is_some() || passage.is_patterns() && !drafts.iter().any(is_wanted) {
            return;
        }
        let scopes = Scopes::resolve(occurrences, passage, &mut self.module.values);
        // For each draft that became a function: which one, and where each of its blocks went.
        let mut placed: Vec<Option<(FunctionId, Vec<BlockId>)>> = Vec::new();
        for mut draft in drafts {
            let parent = draft.parent.and_then(|parent| {
                let (function, places) = placed[parent.function].as_ref()?;
                Some(Parent { function: *function, block: places[parent.block], ..parent })
            });
            if !is_graph(&draft, passage) {
                placed.push(None);
                continue;
            }
            if let (None, Some(parent)) = (&draft.name, parent) {
                draft.name = Some(shared_name(&self.module.functions[parent.function].name));
            }
            draft.parent = parent;
            let places = labels::resolve(&mut draft, passage, self);
            placed.push(Some((self.module.functions.len(), places)));
            self.module.functions.push(link::function(draft, passage, (!self.graphs_only).then_some(&scopes)));
        }
    }
}

/// Each region holds a copy of its symbol's name, so a very long one is cut short.
pub fn shared_name(symbol: &str) -> String {
    symbol[..symbol.floor_char_boundary(MAX_REGION_NAME)].into()
}

/// Lines outside any function make a graph only where they show some control flow, or in a listing.
fn is_graph(draft: &Draft, passage: &Passage) -> bool {
    let mut blocks = draft.blocks.iter();
    if draft.has_header {
        blocks.any(|it| !it.block.instructions.is_empty() || it.block.label.is_some())
    } else if passage.is_listing && draft.language != Language::Assembly {
        blocks.any(|it| !it.block.instructions.is_empty() || !it.sources.is_empty())
    } else {
        blocks.any(|it| !it.targets.is_empty() || !it.sources.is_empty() || it.listed.is_some())
    }
}
