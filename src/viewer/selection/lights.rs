//! The selection as each pane shows it. While one thing is pinned, another that is pointed at shows
//! faintly beside it.

use rustc_hash::FxHashMap;

use super::highlight::Highlight;
use super::{Location, Origin};
use crate::cfg::relations::{Element, Relation};
use crate::filecheck::Kind;
use crate::layout::Part;
use crate::text::Span;
use crate::viewer::graphs::Shown;
use crate::viewer::update::{Anchors, EditorMarks, Lights};
use crate::viewer::{PANES, Viewer};
use crate::work::Pane;

const PREVIEW: &str = "preview";

fn strength(relation: Relation) -> &'static str {
    match relation {
        Relation::Focus => "focus",
        Relation::Definition => "definition",
        Relation::Related => "related",
    }
}

impl Viewer {
    pub(in crate::viewer) fn lights(&self) -> Lights {
        let selection = &self.selection;
        let highlight_of =
            |location: Option<Location>| location.map(|location| self.highlight(location)).unwrap_or_default();
        let pointed = highlight_of(
            selection.pointed.map(|(location, _)| location).filter(|&location| Some(location) != selection.pinned),
        );
        let mut anchors = Anchors::default();
        let (mut main, mut preview) = match selection.pointed {
            Some((_, origin)) if selection.pinned.is_none() && !pointed.is_empty() => {
                anchors = self.anchors(&pointed, origin);
                (pointed, Highlight::default())
            }
            _ => (highlight_of(selection.settled()), pointed),
        };
        self.light_holder(&mut main);
        self.light_holder(&mut preview);
        let mut lights = Lights {
            editors: PANES.map(|pane| self.lit_text(pane, &main, &preview)),
            caption: if preview.caption.is_empty() { &main.caption } else { &preview.caption }.clone(),
            pinned: selection.pinned.is_some(),
            current_hit: self.search.current,
            anchors,
            ..Lights::default()
        };
        for (side, shown) in self.shown().iter().enumerate() {
            lights.parts[side] = lit_parts(shown, &main, &preview);
            lights.areas[side] = main.anchor_in(shown);
            lights.extents[side] = main.extent_in(shown);
            lights.dominance[side] = dominance(shown, &main);
        }
        self.light_rows(&main, &mut lights);
        lights
    }

    fn lit_text(&self, pane: Pane, main: &Highlight, preview: &Highlight) -> EditorMarks {
        let mut marker = self.marker(pane);
        for &(_, span, relation) in main.texts.iter().filter(|text| text.0 == pane) {
            marker.range(span, strength(relation));
            if span.is_empty() {
                marker.line(span.start, "lit", "");
            }
        }
        preview.texts.iter().filter(|text| text.0 == pane).for_each(|text| marker.range(text.1, PREVIEW));
        for &(span, kind) in main.bands.iter().filter(|_| pane == Pane::Output) {
            marker.lines(span, if kind == Kind::Not { "guarded" } else { "searched" });
        }
        main.notes.iter().filter(|note| note.0 == pane).for_each(|(_, at, note)| marker.line(*at, "noted", note));
        marker.marks
    }

    /// Lights the rows of the listing and of the problems.
    fn light_rows(&self, highlight: &Highlight, lights: &mut Lights) {
        let (hits, searched) = (self.hits(), self.settings.searched);
        let rows = self.rows_in_view(&hits);
        let lines = &hits.lines[rows.clone()];
        for &(pane, span, relation) in &highlight.texts {
            let document = self.document(pane);
            if relation == Relation::Focus {
                lights.rows.push((pane, document.unit(document.row(span.start).start)));
            }
            let at = lines.partition_point(|line| line.span.end <= span.start);
            if pane == searched && lines.get(at).is_some_and(|line| line.span.overlaps(span)) {
                lights.hits.push(rows.start + at);
                lights.listed.push(document.range(span, strength(relation)));
            }
        }
    }

    fn anchors(&self, highlight: &Highlight, origin: Origin) -> Anchors {
        let first = |pane: Pane| -> Option<Span> {
            let band = highlight.bands.first().filter(|_| pane == Pane::Output).map(|band| band.0);
            highlight.texts.iter().find(|text| text.0 == pane).map(|text| text.1).or(band)
        };
        let editor =
            |pane| first(pane).filter(|_| origin != Origin::Editor(pane)).map(|it| self.document(pane).unit(it.start));
        let mut anchors = Anchors { editors: PANES.map(editor), ..Anchors::default() };
        for (side, shown) in self.shown().iter().enumerate().filter(|&(side, _)| origin != Origin::Picture(side)) {
            anchors.pictures[side] = highlight.anchor_in(shown);
        }
        anchors
    }

    /// Where to scroll, once after each change of what is pinned.
    pub(in crate::viewer) fn revelation(&mut self) -> Option<Anchors> {
        let (origin, location) = (self.selection.unrevealed.take()?, self.selection.settled()?);
        let mut anchors = self.anchors(&self.highlight(location), origin);
        if let (Location::Text(pane, offset), Origin::Elsewhere) = (location, origin) {
            anchors.editors[pane as usize] = Some(self.document(pane).unit(offset));
        }
        let (pane, offset) = self.position(location);
        let hits = self.hits();
        let row = hits.lines.partition_point(|line| line.span.end < offset);
        let is_listed = pane == self.settings.searched && hits.lines.get(row).is_some_and(|it| it.span.start <= offset);
        Some(Anchors { hit: is_listed.then_some(row), ..anchors })
    }
}

/// Each part once, with its strongest relation.
fn lit_parts(shown: &Shown, main: &Highlight, preview: &Highlight) -> Vec<(String, String)> {
    let mut relations: FxHashMap<Part, Option<Relation>> =
        preview.parts_in(shown).into_iter().map(|(part, _)| (part, None)).collect();
    for (part, relation) in main.parts_in(shown) {
        let known = relations.entry(part).or_default();
        *known = Some(known.map_or(relation, |known| known.min(relation)));
    }
    relations
        .into_iter()
        .map(|(part, relation)| (part.to_string(), relation.map_or(PREVIEW, strength).to_owned()))
        .collect()
}

fn dominance(shown: &Shown, highlight: &Highlight) -> Vec<(String, String)> {
    let first = highlight.elements.iter().find(|(address, ..)| *address == shown.address);
    let Some(&(_, Element::Block(block), Relation::Focus)) = first else { return Vec::new() };
    let relation = |other| match other {
        _ if other == block => None,
        _ if shown.analysis.dominates(other, block) => Some("dominator"),
        _ => shown.analysis.dominates(block, other).then_some("dominated"),
    };
    let blocks = shown.function().blocks.indices();
    blocks
        .filter_map(|other| Some((relation(other)?, other)))
        .map(|(it, other)| (Part::Block(other).to_string(), it.into()))
        .collect()
}
