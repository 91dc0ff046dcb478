//! Which graph is shown once something is selected.

use super::{Highlight, Location};
use crate::analysis::{Address, Analysis};
use crate::viewer::graphs::{Graphs, Shown};

/// Turns to the graph that holds `location`, unless it already shows in those on screen.
pub fn follow(location: Location, analysis: &Analysis, graphs: &mut Graphs) {
    let shown = graphs.shown(analysis);
    let highlight = shown.highlight(location);
    let home = home(&shown, &highlight);
    // A value that is used in a region may be lit where it is defined, outside it.
    let is_other_region = |home: Address| {
        let is_kin = |it: Address| it.0 == home.0 && analysis.function(it).origin == analysis.function(home).origin;
        shown.graphs.iter().any(|graph| is_kin(graph.address)) && shown.side_of(home).is_none()
    };
    if shown.graphs.iter().any(|graph| !highlight.parts_in(graph).is_empty()) && !home.is_some_and(is_other_region) {
        // What is lit may lie outside the neighbourhood that is shown.
        graphs.choice.around.take_if(|_| shown.graphs.iter().all(|graph| highlight.anchor_in(graph).is_none()));
    } else if let Some(home) = home {
        graphs.show_function(analysis, home);
    }
}

/// Of the functions that hold the location, the one to show. A module is never turned to.
fn home(shown: &Shown, highlight: &Highlight) -> Option<Address> {
    let rank = |&home: &Address| {
        (
            // Someone who reads the output's graph stays with it when they pick a directive.
            shown.graphs.iter().all(|graph| graph.address.0 != home.0),
            highlight.elements.iter().all(|element| element.0 != home),
            shown.analysis.catalog().at(home).is_some_and(|entry| entry.is_ignored),
        )
    };
    let (pane, id) = highlight.homes.iter().copied().min_by_key(rank)?;
    let functions = &shown.analysis.module(pane).functions;
    let is_module = functions[id].blocks.len() == 1
        && functions.iter().any(|it| it.parent.is_some_and(|it| it.function == id) && it.name != functions[id].name);
    (!is_module).then_some((pane, id))
}
