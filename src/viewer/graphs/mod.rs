//! The one or two graphs on screen, laid out and compared.

mod choosing;

use std::rc::Rc;

use super::action::GraphWindow;
use super::cached::Cached;
use crate::analysis::{Address, Analysis, Catalog, Document, Entry, GraphKey, Revision, Version};
use crate::cfg::{self, Comparison, FunctionView};
use crate::ir::{BlockId, Function, Module};
use crate::layout::{Focus, Picture};
use crate::storage::GraphChoice;
use crate::text::SharedSort;

#[derive(Default)]
pub struct Graphs {
    pub choice: GraphChoice,
    pub windows: [Option<GraphWindow>; 2],
    /// Counts the tests that have been opened, so that a graph of one is never taken for another's.
    pub test_number: u32,
    /// How often the picture has been laid out anew around a block, and how far that block moved the last time.
    pub shift: (u32, [i32; 2]),
    laid_out: Cached<LayoutKey, LaidOut>,
}

type LaidOut = (Vec<Rc<Graph>>, Option<Rc<Comparison>>);

type LayoutKey = (Vec<(Revision, Address, GraphKey)>, GraphChoice);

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
    /// Two like blocks go by the first one's name, so that they collapse together.
    pub fn shared_name(&self, side: usize, block: BlockId) -> String {
        let functions: Vec<_> = self.graphs.iter().map(|graph| graph.function()).collect();
        shared_name(&functions, self.comparison.as_deref(), side, block)
    }

    /// Whether the test's code stands beside the output's, or one version of a text beside another.
    pub fn compares_texts(&self) -> bool {
        let versions = self.graphs.iter().map(|graph| &graph.key.version);
        let is_alike = || self.graphs[0].function().language == self.graphs[1].function().language;
        // A log quotes only a part of the output, and a call on a `split-file` part prints only that.
        let is_whole = || self.analysis.logged().is_none() && self.analysis.check.part().is_none();
        self.analysis.is_pair() || versions.eq(&[Version::Input, Version::Actual]) && is_alike() && is_whole()
    }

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

    /// Lets go of the graphs that an edit of this document outdates, so that what was read of it can be taken over.
    pub fn release(&self, edited: Revision) {
        let holds = |graph: &Rc<Graph>| graph.document.revision == edited || graph.followed.is_some();
        self.laid_out.take_if(|_, (graphs, _)| graphs.iter().any(holds));
    }

    /// The graph that was chosen or, while an edit has made that vanish, the nearest thing to it.
    pub fn chosen<'a>(&self, catalog: &'a Catalog) -> Option<&'a Entry> {
        let nearest = |key: &GraphKey| catalog.version(key, &key.version).or(catalog.versions(key).first().copied());
        self.choice.graph.as_ref().and_then(nearest).or(catalog.first())
    }

    pub fn shown<'a>(&self, analysis: &'a Analysis) -> Shown<'a> {
        let chosen = self.chosen(analysis.catalog());
        let other = chosen.and_then(|entry| {
            let beside =
                if analysis.is_pair() { analysis.other_version(&entry.key) } else { self.choice.beside.clone() };
            analysis.beside(entry, &beside.filter(|beside| *beside != entry.key.version)?)
        });
        let mut entries: Vec<&Entry> = chosen.into_iter().chain(other).collect();
        entries.sort_stably_by(|entry| &entry.key.version);
        let key = |entry: &&Entry| {
            let is_alone = other.is_none() && analysis.followed(entry.address.0).is_none();
            (
                if is_alone { analysis.document(entry.address.0).revision } else { analysis.revision },
                entry.address,
                entry.key.clone(),
            )
        };
        let question =
            (entries.iter().map(key).collect(), GraphChoice { graph: None, beside: None, ..self.choice.clone() });
        let (graphs, comparison) = (*self.laid_out.get(question, || self.lay_out(analysis, &entries))).clone();
        Shown { analysis, graphs, comparison }
    }

    fn lay_out(&self, texts: &Analysis, entries: &[&Entry]) -> LaidOut {
        let comparison =
            if let [before, after] = entries { Some(texts.compare(before.address, after.address)) } else { None };
        let functions: Vec<_> = entries.iter().map(|entry| texts.function(entry.address)).collect();
        let analyses: Vec<_> = functions.iter().map(|function| cfg::Analysis::new(function)).collect();
        let focus = |(side, analysis): (usize, &cfg::Analysis)| {
            let name = |block| shared_name(&functions, comparison.as_ref(), side, block);
            let headers = analysis.loops().iter().map(|it| it.header);
            let around = |wanted: &String| {
                functions[side]
                    .blocks
                    .indices()
                    .find(|&block| name(block) == *wanted)
                    .or(block_named(functions[side], wanted))
            };
            Focus {
                folded: headers.filter(|&header| self.choice.folded.contains(&name(header))).collect(),
                around: self.choice.around.as_ref().and_then(around),
                // A change may be in what would be folded.
                is_verbatim: self.choice.is_verbatim || comparison.is_some(),
            }
        };
        let focuses: Vec<Focus> = analyses.iter().enumerate().map(focus).collect();
        let blocks = comparison.iter().flat_map(|it| it.sides[0].blocks.iter_enumerated());
        let pairs: Vec<_> = blocks.filter_map(|(id, block)| Some([id, block.other?])).collect();
        let sides: Vec<_> = (0..entries.len())
            .map(|side| (texts.view(entries[side].address), &analyses[side], &focuses[side]))
            .collect();
        let mut pictures = Picture::side_by_side(&sides, &pairs).map(Vec::into_iter);
        let graphs =
            entries.iter().zip(analyses).zip(focuses).map(|((&&Entry { ref key, address, .. }, analysis), focus)| {
                let picture =
                    pictures.as_mut().map(|all| all.next().expect("each side has one")).map_err(|why| why.clone());
                let (document, followed) = (Rc::clone(texts.document(address.0)), texts.followed(address.0).cloned());
                Rc::new(Graph { key: key.clone(), address, document, followed, analysis, focus, picture })
            });
        (graphs.collect(), comparison.map(Rc::new))
    }
}

fn shared_name(functions: &[&Function], comparison: Option<&Comparison>, side: usize, block: BlockId) -> String {
    let first = comparison.filter(|_| side == 1).and_then(|it| it.sides[1].blocks[block].other);
    first.map_or_else(|| block_name(functions[side], block), |first| block_name(functions[0], first))
}
