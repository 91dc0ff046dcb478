//! The Graph pane's choices, and each shown graph as the page draws it and as it is exported.

use serde::{Deserialize, Serialize};

use super::marks::Overlay;
use crate::analysis::{Pane, Version};
use crate::ir::{Block, Parent, symbols};
use crate::layout::{self, Marks, Part, Picture, Rect};
use crate::text::{SharedSort, counted};
use crate::viewer::action::GraphWindow;
use crate::viewer::graphs::{Graph, Graphs, Shown};

/// A graph of up to this many lines is sent whole; of a larger one, only what is in view.
const WHOLE_ROWS: usize = 600;

/// How far around its start a large picture is drawn before the page has said what is in view.
const FIRST_REACH: i32 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphMenu {
    pub functions: Vec<String>,
    pub chosen: usize,
    /// The versions that the chosen function has.
    pub versions: Vec<Version>,
    pub version: Option<Version>,
    pub beside: Option<Version>,
    /// Whether the texts are two versions of one, so that each graph has its own beside it.
    pub is_pair: bool,
    /// Why there is no function, if a reader says.
    pub problem: Option<String>,
    /// Where a way out of the shown region leads.
    pub outer: Option<String>,
    pub has_loops: bool,
    pub folded: bool,
    pub around: Option<String>,
    /// `None` where the picture would be the same either way.
    pub is_verbatim: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// Changes when this is another picture, and not when the same one is edited.
    pub identity: String,
    pub title: String,
    /// The size of the graph, or what differs from the other side.
    pub subtitle: String,
    pub size: (i32, i32),
    /// What a first look should show.
    pub start: Rect,
    /// When its count changes, the view moves this far, so that the user keeps their place.
    pub shift: (u32, [i32; 2]),
    pub minimap: String,
    /// Why there is no picture.
    pub refusal: Option<String>,
}

impl GraphMenu {
    pub fn new(Shown { analysis, graphs: shown, .. }: &Shown, graphs: &Graphs) -> GraphMenu {
        let catalog = analysis.catalog();
        let Some(key) = graphs.chosen(catalog).map(|entry| &entry.key) else {
            let problem = Pane::BOTH
                .into_iter()
                .flat_map(|pane| &analysis.module(pane).problems)
                .find(|it| it.span.is_empty() || analysis.module(Pane::Test).functions.is_empty());
            return GraphMenu { problem: problem.map(|it| it.message.clone()), ..GraphMenu::default() };
        };
        let mut versions: Vec<Version> = catalog.versions(key).iter().map(|it| it.key.version.clone()).collect();
        versions.sort_stably();
        let outer = graphs.outer(analysis).filter(|_| key.region > 0);
        GraphMenu {
            functions: catalog.labels(&key.version),
            chosen: catalog.row_of(key).unwrap_or_default(),
            versions,
            version: Some(key.version.clone()),
            beside: shown.iter().map(|graph| &graph.key.version).find(|&version| *version != key.version).cloned(),
            outer: outer.and_then(|outer| catalog.at(outer)).map(|it| it.title()),
            has_loops: shown.iter().any(|graph| !graph.analysis.loops().is_empty()),
            folded: shown.iter().any(|graph| !graph.focus.folded.is_empty()),
            is_pair: analysis.is_pair(),
            problem: None,
            around: graphs.choice.around.clone(),
            is_verbatim: match &shown[..] {
                [only] => (graphs.choice.is_verbatim || only.picture.as_ref().is_ok_and(Picture::is_abridged))
                    .then_some(graphs.choice.is_verbatim),
                _ => None,
            },
        }
    }
}

impl Scene {
    pub fn new(shown: &Shown, graphs: &Graphs, overlay: Overlay, side: usize) -> Option<Scene> {
        let graph = shown.graphs.get(side)?;
        let title = match &graph.key.version {
            Version::Input if shown.analysis.is_pair() => "Before".to_owned(),
            Version::Expected(prefix) if shown.analysis.is_pair() => format!("Before, by {prefix}"),
            Version::Actual if shown.analysis.is_pair() => "After".to_owned(),
            Version::Revised(prefix) => format!("After, by {prefix}"),
            Version::Input => "Input".to_owned(),
            Version::Expected(prefix) => format!("Expected by {prefix}"),
            Version::Actual => "Actual".to_owned(),
        };
        let comparison = shown.comparison.as_ref().filter(|_| side == 1);
        let mut subtitle = comparison.map_or_else(|| size(graph), |it| it.summary.clone());
        let entry = shown.analysis.catalog().at(graph.address)?;
        if let Some(parent) = graph.function().parent.filter(|_| entry.key.region > 0) {
            subtitle = format!("{}: {subtitle}", whereabouts(graph, parent));
        }
        if let Some(centre) = graph.focus.around.and_then(|block| graph.function().blocks.get(block)) {
            subtitle = format!("around {}, of {subtitle}", centre.name);
        }
        if shown.graphs.len() == 1
            && (shown.analysis.is_pair() || graphs.choice.beside.is_some())
            && shown.analysis.test.exists()
        {
            subtitle += "; the other side has none like it";
        }
        if entry.is_ignored && shown.analysis.check.call.is_some() {
            subtitle += "; not checked by this RUN line";
        }
        let (name, around) = (entry.title(), graphs.choice.around.as_deref().unwrap_or(""));
        let identity = format!("{} {name} {title} {around}", graphs.test_number);
        let scene = Scene { identity, title, subtitle, shift: graphs.shift, ..Scene::default() };
        Some(match &graph.picture {
            Ok(picture) => Scene {
                size: picture.size(),
                start: start(graph, picture),
                minimap: with_marks(shown, overlay, side, |marks| picture.minimap(marks)),
                ..scene
            },
            Err(refusal) => Scene { refusal: Some(refusal.clone()), ..scene },
        })
    }
}

/// The markup of what is in view of a picture.
pub fn items(shown: &Shown, window: Option<GraphWindow>, overlay: Overlay, side: usize) -> Vec<String> {
    let Some(graph @ Graph { picture: Ok(picture), .. }) = shown.graphs.get(side).map(AsRef::as_ref) else {
        return Vec::new();
    };
    let window = window.unwrap_or_else(|| {
        let (Rect { x, y, width, .. }, reach) = (start(graph, picture), FIRST_REACH);
        let area = Rect { x: x - reach, y: y - reach, width: width + 2 * reach, height: 2 * reach };
        GraphWindow { area, labels_only: false }
    });
    let operands = |block: &Block| block.phis.iter().map(|phi| phi.incoming.len() / 2).sum::<usize>();
    let rows: usize = graph.function().blocks.iter().map(|block| block.instructions.len() + 1 + operands(block)).sum();
    let area = (rows > WHOLE_ROWS).then_some(window.area);
    with_marks(shown, overlay, side, |marks| picture.items(graph.view(), marks, area, window.labels_only))
}

/// A file's name without its ending, and the SVG in one theme or, given none, the DOT.
pub fn drawing(shown: &Shown, overlay: Overlay, side: usize, dark: Option<bool>) -> Result<(String, String), String> {
    let graph = shown.graphs.get(side).ok_or("There is no graph to export.")?;
    let text = match dark {
        Some(_) => {
            let picture = graph.picture.as_ref()?;
            with_marks(shown, overlay, side, |marks| picture.svg(graph.view(), marks, dark))
        }
        None => layout::dot(graph.view(), &graph.analysis, &graph.focus),
    };
    let plain = symbols::demangled(&graph.key.name).map(|it| symbols::without_arguments(&it, 0));
    let name = plain.as_deref().unwrap_or(&graph.key.name);
    Ok((if name.is_empty() { "graph" } else { name }.to_owned(), text))
}

fn start(graph: &Graph, picture: &Picture) -> Rect {
    picture.bounds(Part::Block(graph.focus.around.unwrap_or_default())).unwrap_or_default()
}

fn with_marks<T>(shown: &Shown, overlay: Overlay, side: usize, draw: impl FnOnce(Marks) -> T) -> T {
    let (graph, changes) = (&shown.graphs[side], shown.comparison.as_ref().map(|it| &it.sides[side]));
    // A comparison's own marks say more than the failures do, and both together are noise.
    let failed = if changes.is_some() { Vec::new() } else { shown.analysis.faults(graph.address) };
    let unnoticed = if changes.is_some() { &[] } else { overlay.unnoticed_in(graph.address.0) };
    draw(Marks {
        changes,
        hits: &overlay.search.marks(shown.analysis, graph.address.0, graph.function().span),
        failed: &failed,
        unnoticed,
    })
}

/// Such as "region 2 of scf.if on line 15".
fn whereabouts(graph: &Graph, parent: Parent) -> String {
    let (functions, document) = (&graph.module().functions, &graph.document);
    let span = functions[parent.function].blocks[parent.block].instructions[parent.instruction].span;
    let text = document.source.slice(span);
    let text = text.split_once(" = ").filter(|_| text.starts_with(['%', '[', '{'])).map_or(text, |(_, rest)| rest);
    let operation = text.split([' ', '(', '"']).find(|word| !word.is_empty()).unwrap_or_default();
    let number = functions[..=graph.address.1].iter().filter(|it| it.parent == Some(parent)).count();
    format!("region {number} of {operation} on line {}", document.line_number(span.start))
}

fn size(graph: &Graph) -> String {
    let blocks = counted(graph.function().blocks.len(), "block");
    match graph.analysis.loops().len() {
        0 => blocks,
        loops => format!("{blocks}, {}", counted(loops, "loop")),
    }
}
