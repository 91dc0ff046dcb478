//! Finishes an outermost function, with the regions inside it, and passes it on.

use index_vec::IndexVec;

use super::values::{Occurrence, Scopes};
use super::{Draft, Limit, excerpt, labels, link};
use crate::ir::input::{Extent, Program};
use crate::ir::{BlockId, FunctionId, Language, Module, Parent, Sink};
use crate::text::{Problem, Span};

pub const MAX_PROBLEMS: usize = 200;
const MAX_REGION_NAME: usize = 1024;

/// An outermost function and its regions, parents first.
#[derive(Default)]
pub struct Unit<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub occurrences: Vec<Occurrence>,
}

/// What the regions inside a function need to know of it.
struct Placed {
    function: FunctionId,
    name: String,
    /// Where each of the draft's blocks went.
    places: IndexVec<BlockId, BlockId>,
}

/// The module so far, but for its functions.
#[derive(Default)]
pub struct Output {
    pub module: Module,
    /// One for each function that has been passed on.
    pub extents: Vec<Extent>,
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
    pub(super) fn add<'a>(&mut self, unit: &mut Unit<'a>, program: &Program<'a>, sink: Sink) {
        let mut drafts = std::mem::take(&mut unit.drafts);
        let mut occurrences = &unit.occurrences[..];
        let is_excerpt = |draft: &Draft| !program.is_whole() || !draft.has_header;
        match drafts.pop_if(|draft| draft.parent.is_none() && is_excerpt(draft)) {
            Some(only) if drafts.is_empty() => {
                for draft in excerpt::functions(only, &unit.occurrences, program).into_iter().rev() {
                    let first = occurrences.iter().rposition(|it| it.span.start < draft.span.start);
                    let (earlier, own) = occurrences.split_at(first.map_or(0, |last| last + 1));
                    self.add_tree(vec![draft], own, program, sink);
                    occurrences = earlier;
                }
            }
            last => {
                drafts.extend(last);
                self.add_tree(drafts, occurrences, program, sink);
            }
        }
        unit.occurrences.clear();
    }

    fn add_tree<'a>(&mut self, drafts: Vec<Draft<'a>>, occurrences: &[Occurrence], program: &Program<'a>, sink: Sink) {
        let is_wanted = |draft: &Draft| is_graph(draft, program) && program.owns(draft.span);
        if self.module.refusal.is_some() || program.is_patterns() && !drafts.iter().any(is_wanted) {
            return;
        }
        let scopes = Scopes::resolve(occurrences, program, &mut self.module.values);
        let mut placed: IndexVec<FunctionId, Option<Placed>> = IndexVec::new();
        for mut draft in drafts {
            if !is_graph(&draft, program) {
                placed.push(None);
                continue;
            }
            draft.parent = draft.parent.and_then(|parent| {
                let holder = placed[parent.function].as_ref()?;
                draft.name.get_or_insert_with(|| holder.name.clone());
                Some(Parent { function: holder.function, block: holder.places[parent.block], ..parent })
            });
            let places = labels::resolve(&mut draft, program, self);
            let function = link::function(draft, program, (!self.graphs_only).then_some(&scopes));
            placed.push(Some(Placed {
                function: self.extents.len().into(),
                name: shared_name(&function.name),
                places,
            }));
            self.extents.push(Extent::of(&function));
            sink(function);
        }
    }
}

/// Each region holds a copy of its symbol's name, so a very long one is cut short.
pub fn shared_name(symbol: &str) -> String {
    symbol[..symbol.floor_char_boundary(MAX_REGION_NAME)].into()
}

/// Lines outside any function make a graph only where they show some control flow, or in a listing.
fn is_graph(draft: &Draft, program: &Program) -> bool {
    let mut blocks = draft.blocks.iter();
    if draft.has_header {
        blocks.any(|it| !it.block.instructions.is_empty() || it.block.label.is_some())
    } else if program.is_listing && draft.language != Language::Assembly {
        blocks.any(|it| !it.block.instructions.is_empty() || !it.sources.is_empty())
    } else {
        blocks.any(|it| !it.targets.is_empty() || !it.sources.is_empty() || it.listed.is_some())
    }
}
