//! The one or two graphs on screen, laid out and compared.

mod catalog;
mod choosing;
mod numbering;
mod scene;

use std::rc::Rc;

use super::Viewer;
use super::action::GraphWindow;
use super::cached::Cached;
use super::document::Document;
use super::matching::{Inputs, SharedModule};
use crate::cfg::{self, Analysis, Comparison, FunctionView};
use crate::ir::{BlockId, Function};
use crate::layout::{Focus, Picture};
use crate::text::Span;
use crate::work::{GraphKey, Pane, Version};
pub use catalog::Address;
use catalog::{Catalog, Entry};

#[derive(Default)]
pub struct Graphs {
    pub windows: [Option<GraphWindow>; 2],
    /// Counts the works that have been loaded, so that a graph of one is never taken for another's.
    work: u32,
    catalog: Cached<Inputs, Catalog>,
    shown: [Cached<ShownKey, Shown>; 2],
    comparison: Cached<(Inputs, [Address; 2]), Comparison>,
}

/// The function, the collapsed loops and the block whose neighbourhood is shown.
type ShownKey = (Inputs, Address, Vec<String>, Option<String>);

impl Graphs {
    pub fn for_other_work(&self) -> Graphs {
        Graphs { work: self.work + 1, ..Graphs::default() }
    }
}

pub struct Shown {
    pub key: GraphKey,
    pub address: Address,
    pub document: Rc<Document>,
    module: SharedModule,
    pub analysis: Analysis,
    pub focus: Focus,
    pub picture: Result<Picture, String>,
}

impl Shown {
    pub fn view(&self) -> FunctionView<'_> {
        FunctionView { source: &self.document.source, module: &self.module, function: self.address.1 }
    }

    pub fn function(&self) -> &Function {
        &self.module.functions[self.address.1]
    }
}

/// What a block is saved and selected by: its name or, for want of one, its place.
pub fn block_name(function: &Function, block: BlockId) -> String {
    let name = &function.blocks[block].name;
    if name.is_empty() { format!("#{block}") } else { name.clone() }
}

pub fn block_named(function: &Function, name: &str) -> Option<BlockId> {
    let by_place = || function.blocks.indices().nth(name.strip_prefix('#')?.parse().ok()?);
    function.blocks.position(|block| !name.is_empty() && block.name == name).or_else(by_place)
}

impl Viewer {
    pub(super) fn catalog(&self) -> Rc<Catalog> {
        self.graphs
            .catalog
            .get(self.inputs(), || Catalog::new(&self.module(Pane::Test), self.output().module(), &self.scope()))
    }

    /// The graph that was chosen or, while an edit has made that vanish, the nearest thing to it.
    fn chosen<'a>(&self, catalog: &'a Catalog) -> Option<&'a Entry> {
        let nearest = |key: &GraphKey| catalog.version(key, &key.version).or(catalog.versions(key).first().copied());
        self.settings.graph.as_ref().and_then(nearest).or(catalog.first())
    }

    /// In the order of input, expected and actual.
    pub(super) fn shown(&self) -> Vec<Rc<Shown>> {
        let catalog = self.catalog();
        let Some(chosen) = self.chosen(&catalog) else { return Vec::new() };
        let beside = self.settings.beside.as_ref().filter(|&version| *version != chosen.key.version);
        let entries = match beside.and_then(|version| catalog.version(&chosen.key, version)) {
            Some(other) if other.key.version < chosen.key.version => vec![other, chosen],
            Some(other) => vec![chosen, other],
            None => vec![chosen],
        };
        entries.into_iter().zip(&self.graphs.shown).map(|(entry, cached)| self.lay_out(entry, cached)).collect()
    }

    fn lay_out(&self, entry: &Entry, cached: &Cached<ShownKey, Shown>) -> Rc<Shown> {
        let (document, folded, around) = (self.document(entry.address.0), &self.settings.folded, &self.settings.around);
        cached.get((self.inputs(), entry.address, folded.clone(), around.clone()), || {
            let module = self.module(entry.address.0);
            let view = FunctionView { source: &document.source, module: &module, function: entry.address.1 };
            let function = view.graph();
            let analysis = Analysis::new(function);
            let headers = analysis.loops().iter().map(|it| it.header);
            let focus = Focus {
                folded: headers.filter(|&header| folded.contains(&block_name(function, header))).collect(),
                around: around.as_ref().and_then(|name| block_named(function, name)),
            };
            let picture = Picture::new(view, &analysis, &focus);
            Shown {
                key: entry.key.clone(),
                address: entry.address,
                document: Rc::clone(document),
                module,
                analysis,
                focus,
                picture,
            }
        })
    }

    pub(super) fn comparison(&self) -> Option<Rc<Comparison>> {
        let [before, after] = &self.shown()[..] else { return None };
        Some(self.graphs.comparison.get((self.inputs(), [before.address, after.address]), || {
            let is_matched =
                matches!((&before.key.version, &after.key.version), (Version::Expected(_), Version::Actual));
            let matched = if is_matched { self.directive_matches(before.function().span) } else { Vec::new() };
            cfg::compare(before.view(), after.view(), &matched)
        }))
    }

    /// Each pattern in `span` of the test, with its place in the output.
    fn directive_matches(&self, span: Span) -> Vec<cfg::DirectiveMatch> {
        let Some(results) = self.results() else { return Vec::new() };
        let landing = |index, pattern| {
            Some(cfg::DirectiveMatch {
                pattern,
                found: results.landing(index)?,
                holds: results.mismatch(index).is_none(),
            })
        };
        results.directives_in(span).filter_map(|(index, it)| landing(index, it.pattern)).collect()
    }
}
