//! The selection as each pane shows it. While one thing is pinned, another that is pointed at shows
//! faintly beside it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::marks::{LineKind, Marker, Marks, RangeKind, Windows};
use crate::analysis::{Analysis, Pane};
use crate::cfg::relations::{Element, Relation};
use crate::filecheck::Kind;
use crate::layout::{Part, Rect};
use crate::viewer::graphs::{Graph, Shown};
use crate::viewer::search::Search;
use crate::viewer::selection::{Highlight, Location, Origin, Selection};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Highlights {
    /// For the test, then for the output.
    pub editors: [Marks; 2],
    /// For each picture, by `data-part`.
    pub parts: [Vec<(String, Emphasis)>; 2],
    pub dominance: [Vec<(String, Dominance)>; 2],
    /// Where the selection is in each picture.
    pub areas: [Option<Rect>; 2],
    /// The same, with all that it lights.
    pub extents: [Option<Rect>; 2],
    /// The lit rows of the listing, of those in view.
    pub hits: Vec<usize>,
    /// What is lit within those rows.
    pub listed: Vec<((u32, u32), Emphasis)>,
    /// Where the lines start that hold the selection itself, for the problems that are on them.
    pub rows: Vec<(Pane, u32)>,
    /// Which hit Enter last stepped to.
    pub current_hit: Option<usize>,
    pub caption: String,
    pub pinned: bool,
    /// Where to scroll if the pointer lingers.
    pub anchors: Anchors,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchors {
    pub editors: [Option<u32>; 2],
    /// The editor whose caret goes along, because the user asked to go there.
    pub caret: Option<Pane>,
    pub pictures: [Option<Rect>; 2],
    pub hit: Option<usize>,
}

/// The strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Emphasis {
    Focus,
    Definition,
    Related,
    Preview,
}

/// How a block stands to the selected one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dominance {
    Dominator,
    Dominated,
}

impl Emphasis {
    fn of(relation: Relation) -> (Emphasis, RangeKind) {
        match relation {
            Relation::Focus => (Emphasis::Focus, RangeKind::Focus),
            Relation::Definition => (Emphasis::Definition, RangeKind::Definition),
            Relation::Related => (Emphasis::Related, RangeKind::Related),
        }
    }

    /// As `data-lit` has it.
    pub fn name(self) -> &'static str {
        ["focus", "definition", "related", "preview"][self as usize]
    }
}

impl Dominance {
    /// As `data-dominance` has it.
    pub fn name(self) -> &'static str {
        ["dominator", "dominated"][self as usize]
    }
}

impl Highlights {
    pub fn new(shown: &Shown, selection: &Selection, search: &Search, windows: &Windows) -> Highlights {
        let pointing = selection.pointed.filter(|&(location, _)| Some(location) != selection.pinned());
        let pointed = pointing.map(|(location, _)| shown.highlight(location)).unwrap_or_default();
        let mut anchors = pointing.map(|(_, origin)| anchors(&pointed, origin, shown)).unwrap_or_default();
        let (mut main, mut preview) = match selection.settled() {
            Some(settled) if selection.pinned().is_some() || pointed.is_empty() => {
                // What is pinned keeps its place in the pictures.
                anchors.pictures = [None; 2];
                (shown.highlight(settled), pointed)
            }
            _ if pointed.is_empty() => (Highlight::default(), pointed),
            _ => (pointed, Highlight::default()),
        };
        shown.highlight_holder(&mut main);
        shown.highlight_holder(&mut preview);
        let mut highlights = Highlights {
            editors: Pane::BOTH.map(|pane| in_text(windows.marker(shown.analysis, pane), &main, &preview)),
            caption: if preview.caption.is_empty() { &main.caption } else { &preview.caption }.clone(),
            pinned: selection.pinned().is_some(),
            current_hit: search.current,
            anchors,
            ..Highlights::default()
        };
        for (side, graph) in shown.graphs.iter().enumerate() {
            highlights.parts[side] = in_picture(graph, &main, &preview);
            highlights.areas[side] = main.anchor_in(graph);
            highlights.extents[side] = main.extent_in(graph);
            highlights.dominance[side] = dominance(graph, &main);
        }
        highlights.add_rows(&main, shown.analysis, search);
        highlights
    }

    /// Those of the listing and of the problems.
    fn add_rows(&mut self, highlight: &Highlight, analysis: &Analysis, search: &Search) {
        let hits = search.hits(analysis);
        let rows = search.rows_in_view(&hits);
        let lines = &hits.lines[rows.clone()];
        for &(pane, span, relation) in &highlight.texts {
            let document = analysis.document(pane);
            if relation == Relation::Focus {
                self.rows.push((pane, document.unit(document.row(span.start).start)));
            }
            let at = lines.partition_point(|line| line.span.end <= span.start);
            if pane == search.searched() && lines.get(at).is_some_and(|line| line.span.overlaps(span)) {
                self.hits.push(rows.start + at);
                self.listed.push((document.units(span), Emphasis::of(relation).0));
            }
        }
    }
}

/// Where to scroll so that a location shows in every pane but the one that the user is acting in.
pub fn anchors_of(location: Location, origin: Origin, shown: &Shown, search: &Search) -> Anchors {
    let mut anchors = anchors(&shown.highlight(location), origin, shown);
    let (pane, offset) = location.position(shown.analysis);
    if let (Location::Text(..), Origin::Elsewhere) = (location, origin) {
        anchors.editors[pane as usize] = Some(shown.analysis.document(pane).unit(offset));
        anchors.caret = Some(pane);
    }
    Anchors { hit: search.hit_at(shown.analysis, pane, offset), ..anchors }
}

fn anchors(highlight: &Highlight, origin: Origin, shown: &Shown) -> Anchors {
    let editor = |pane: Pane| {
        let band = highlight.bands.first().filter(|_| pane == Pane::Output).map(|band| band.0);
        let first = highlight.texts.iter().find(|text| text.0 == pane).map(|text| text.1).or(band);
        first.filter(|_| origin != Origin::Editor(pane)).map(|span| shown.analysis.document(pane).unit(span.start))
    };
    let picture = |side| highlight.anchor_in(shown.graphs.get(side).filter(|_| origin != Origin::Picture(side))?);
    Anchors { editors: Pane::BOTH.map(editor), pictures: [0, 1].map(picture), ..Anchors::default() }
}

fn in_text(mut marker: Marker, main: &Highlight, preview: &Highlight) -> Marks {
    let pane = marker.pane;
    for &(_, span, relation) in main.texts.iter().filter(|text| text.0 == pane) {
        marker.range(span, Emphasis::of(relation).1);
        if span.is_empty() {
            marker.line(span.start, LineKind::Lit, "");
        }
    }
    preview.texts.iter().filter(|text| text.0 == pane).for_each(|text| marker.range(text.1, RangeKind::Preview));
    for &(span, kind) in main.bands.iter().filter(|_| pane == Pane::Output) {
        marker.lines(span, if kind == Kind::Not { LineKind::Guarded } else { LineKind::Searched });
    }
    for (_, at, note) in main.notes.iter().filter(|note| note.0 == pane) {
        marker.line(*at, LineKind::Noted, note);
    }
    marker.marks
}

/// Each part once, with its strongest emphasis.
fn in_picture(graph: &Graph, main: &Highlight, preview: &Highlight) -> Vec<(String, Emphasis)> {
    let mut parts: FxHashMap<Part, Emphasis> =
        preview.parts_in(graph).into_iter().map(|(part, _)| (part, Emphasis::Preview)).collect();
    for (part, relation) in main.parts_in(graph) {
        let known = parts.entry(part).or_insert(Emphasis::Preview);
        *known = Emphasis::of(relation).0.min(*known);
    }
    parts.into_iter().map(|(part, emphasis)| (part.to_string(), emphasis)).collect()
}

fn dominance(graph: &Graph, highlight: &Highlight) -> Vec<(String, Dominance)> {
    let first = highlight.elements.iter().find(|(address, ..)| *address == graph.address);
    let Some(&(_, Element::Block(block), Relation::Focus)) = first else { return Vec::new() };
    let relation = |other| match other {
        _ if other == block => None,
        _ if graph.analysis.dominates(other, block) => Some(Dominance::Dominator),
        _ => graph.analysis.dominates(block, other).then_some(Dominance::Dominated),
    };
    let blocks = graph.function().blocks.indices();
    blocks.filter_map(|other| relation(other).map(|it| (Part::Block(other).to_string(), it))).collect()
}
