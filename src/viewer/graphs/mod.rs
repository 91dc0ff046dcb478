//! The one or two graphs on screen, laid out and compared.

mod choosing;

use std::rc::Rc;

use super::action::GraphWindow;
use super::cached::Cached;
use crate::analysis::{Address, Analysis, Catalog, Document, Entry, GraphKey, Revision};
use crate::cfg::{self, Comparison, FunctionView};
use crate::ir::{BlockId, Function, Module};
use crate::layout::{Focus, Picture};
use crate::storage::GraphChoice;

#[derive(Default)]
pub struct Graphs {
    pub choice: GraphChoice,
    pub windows: [Option<GraphWindow>; 2],
    /// Counts the tests that have been opened, so that a graph of one is never taken for another's.
    pub test_number: u32,
    laid_out: [Cached<LayoutKey, Graph>; 2],
    comparison: Cached<(Revision, [Address; 2]), Comparison>,
}

/// The function, the collapsed loops and the block whose neighbourhood is shown.
type LayoutKey = (Revision, Address, GraphKey, Vec<String>, Option<String>);

pub struct Graph {
    pub key: GraphKey,
    pub address: Address,
    pub document: Rc<Document>,
    followed: Option<Rc<Module>>,
    pub analysis: cfg::Analysis,
    pub focus: Focus,
    pub picture: Result<Picture, String>,
}

/// The texts' analysis, with the graphs that are on screen.
pub struct Shown<'a> {
    pub analysis: &'a Analysis,
    /// In the order of input, expected and actual.
    pub graphs: Vec<Rc<Graph>>,
    /// Where there are two.
    pub comparison: Option<Rc<Comparison>>,
}

impl Graph {
    pub fn module(&self) -> &Module {
        self.followed.as_deref().unwrap_or_else(|| self.document.module())
    }

    pub fn view(&self) -> FunctionView<'_> {
        FunctionView { source: &self.document.source, module: self.module(), function: self.address.1 }
    }

    pub fn function(&self) -> &Function {
        &self.module().functions[self.address.1]
    }
}

impl Shown<'_> {
    pub fn side_of(&self, address: Address) -> Option<usize> {
        self.graphs.iter().position(|graph| graph.address == address)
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

impl Graphs {
    pub fn for_other_test(&self, choice: GraphChoice) -> Graphs {
        Graphs { choice, test_number: self.test_number + 1, ..Graphs::default() }
    }

    /// The graph that was chosen or, while an edit has made that vanish, the nearest thing to it.
    pub fn chosen<'a>(&self, catalog: &'a Catalog) -> Option<&'a Entry> {
        let nearest = |key: &GraphKey| catalog.version(key, &key.version).or(catalog.versions(key).first().copied());
        self.choice.graph.as_ref().and_then(nearest).or(catalog.first())
    }

    pub fn shown<'a>(&self, analysis: &'a Analysis) -> Shown<'a> {
        let (catalog, beside) = (analysis.catalog(), self.choice.beside.as_ref());
        let chosen = self.chosen(catalog);
        let other = chosen.and_then(|it| catalog.version(&it.key, beside.filter(|&other| *other != it.key.version)?));
        let mut entries: Vec<&Entry> = chosen.into_iter().chain(other).collect();
        entries.sort_unstable_by_key(|entry| &entry.key.version);
        let graphs: Vec<_> = (0..entries.len()).map(|side| self.lay_out(analysis, entries[side], side)).collect();
        let comparison = <[&Entry; 2]>::try_from(entries).ok().map(|entries| {
            let [before, after] = entries.map(|entry| entry.address);
            self.comparison.get((analysis.revision, [before, after]), || analysis.compare(before, after))
        });
        Shown { analysis, graphs, comparison }
    }

    fn lay_out(&self, texts: &Analysis, &Entry { ref key, address, .. }: &Entry, side: usize) -> Rc<Graph> {
        let (document, GraphChoice { folded, around, .. }) = (texts.document(address.0), &self.choice);
        let followed = texts.followed(address.0).cloned();
        let revision = if followed.is_some() { texts.revision } else { document.revision };
        let question = (revision, address, key.clone(), folded.clone(), around.clone());
        self.laid_out[side].get(question, || {
            let function = texts.function(address);
            let analysis = cfg::Analysis::new(function);
            let headers = analysis.loops().iter().map(|it| it.header);
            let focus = Focus {
                folded: headers.filter(|&header| folded.contains(&block_name(function, header))).collect(),
                around: around.as_ref().and_then(|name| block_named(function, name)),
            };
            let picture = Picture::new(texts.view(address), &analysis, &focus);
            Graph { key: key.clone(), address, document: Rc::clone(document), followed, analysis, focus, picture }
        })
    }
}
