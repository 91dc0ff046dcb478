//! Which graph is shown once something is selected.

use super::Location;
use super::highlight::Highlight;
use crate::cfg::relations::{Element, Relation};
use crate::viewer::Viewer;
use crate::viewer::graphs::Address;

impl Viewer {
    /// Turns to the graph that holds `location`, unless it already shows in those on screen.
    pub(super) fn follow(&mut self, location: Location) {
        let (highlight, shown) = (self.highlight(location), self.shown());
        let home = self.home(&highlight);
        // A value that is used in a region may be lit where it is defined, outside it.
        let is_other_region = |home: Address| {
            let is_kin =
                |other: Address| other.0 == home.0 && self.function(other).origin == self.function(home).origin;
            shown.iter().any(|shown| is_kin(shown.address)) && shown.iter().all(|shown| shown.address != home)
        };
        if shown.iter().any(|shown| !highlight.parts_in(shown).is_empty()) && !home.is_some_and(is_other_region) {
            // What is lit may lie outside the neighbourhood that is shown.
            self.settings.around.take_if(|_| shown.iter().all(|shown| highlight.anchor_in(shown).is_none()));
        } else if let Some(home) = home {
            self.show_function(home);
        }
    }

    /// Of the functions that hold the location, the one to show. A module is never turned to.
    fn home(&self, highlight: &Highlight) -> Option<Address> {
        let (shown, catalog) = (self.shown(), self.catalog());
        let rank = |&home: &Address| {
            (
                // Someone who reads the output's graph stays with it when they pick a directive.
                shown.iter().all(|shown| shown.address.0 != home.0),
                highlight.elements.iter().all(|element| element.0 != home),
                catalog.at(home).is_some_and(|entry| entry.is_ignored),
            )
        };
        let (pane, id) = highlight.homes.iter().copied().min_by_key(rank)?;
        let functions = &self.document(pane).module().functions;
        let is_module = functions[id].blocks.len() == 1
            && functions
                .iter()
                .any(|it| it.parent.is_some_and(|it| it.function == id) && it.name != functions[id].name);
        (!is_module).then_some((pane, id))
    }

    /// Where the location is in a region below a graph on screen, lights the operation that holds it.
    pub(super) fn light_holder(&self, highlight: &mut Highlight) {
        let (Some(&(mut inner, ..)), shown) = (highlight.elements.first(), self.shown()) else { return };
        while let Some(parent) = self.function(inner).parent {
            inner.1 = parent.function;
            if shown.iter().any(|shown| shown.address == inner) {
                highlight.elements.push((
                    inner,
                    Element::Instruction(parent.block, parent.instruction),
                    Relation::Related,
                ));
            }
        }
    }
}
