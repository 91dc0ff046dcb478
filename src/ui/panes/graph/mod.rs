//! The Graph pane: its toolbar, and one picture or two side by side.

mod camera;
mod canvas;
mod gestures;
mod keys;
mod toolbar;
mod viewport;

use leptos::prelude::*;

use super::Description;
use crate::ui::page::Page;
use crate::ui::widgets::{all, group, live, prose, when};

/// Two pictures need room: the texts keep at most this share of it.
const TEXTS_SHARE_BESIDE_TWO: f64 = 0.42;

pub const GRAPH: Description =
    Description { name: "graph", title: "Graph", view: graph, count: |_| None, is_of_use: |_| true };

fn graph(page: Page) -> AnyView {
    let has = move |side: usize| page.scenes[side].read().is_some();
    let (is_comparing, share) = (Memo::new(move |_| has(1)), page.layout.texts_share);
    Effect::new(move |before: Option<Option<f64>>| {
        let now = share.get_untracked();
        share.set(if is_comparing.get() { now.min(TEXTS_SHARE_BESIDE_TWO) } else { before.flatten().unwrap_or(now) });
        is_comparing.get().then_some(now)
    });
    let nothing_to_draw = move || {
        let words = "No function was found. A graph is drawn from LLVM IR, MLIR, MIR or assembly: as code, as \
            directives spell it, or as a listing quotes it.";
        live(move || group("empty", vec![prose(page.menu.read().problem.as_deref().unwrap_or(words))]))
    };
    // Two pictures have one size and their like blocks level, so one camera serves both.
    let view = viewport::View::new(page);
    let pictures = [0, 1].map(|side| when(move || has(side), move || viewport::picture(view, side)));
    let empty = when(move || !has(0) && page.kind.read().is_some() && !page.halted.get(), nothing_to_draw);
    all(vec![toolbar::toolbar(page), group("pictures", pictures.into_iter().chain([empty]).collect())])
}
