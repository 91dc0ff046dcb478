//! The element's attributes that choose what is shown. An empty value stands for the default. One that
//! names nothing in the texts gives the default too, and says so, since an author has made a slip.

use super::Viewer;
use super::action::GraphAction;
use super::update::Report;
use crate::analysis::Version;
use crate::storage::SlotId;

const NO_VERSION: &str = "no graph that this function has, of `input`, `expected`, `expected:PREFIX` and `actual`";

fn version(name: &str) -> Option<Version> {
    match name.split_once(':').unwrap_or((name, "")) {
        ("input", "") => Some(Version::Input),
        ("expected", prefix) => Some(Version::Expected(prefix.to_owned())),
        ("actual", "") => Some(Version::Actual),
        _ => None,
    }
}

impl Viewer {
    pub(super) fn configure(&mut self, attribute: &str, value: &str) {
        let analysis = &self.work.analysis();
        let lack = match attribute {
            "query" => return self.search.type_query(value.to_owned()),
            "function" => {
                let catalog = analysis.catalog();
                let named = catalog.row_named(value.trim_start_matches('@')).filter(|_| !value.is_empty());
                let row = named.or_else(|| catalog.row_of(&catalog.first()?.key));
                row.into_iter().for_each(|row| self.choose_graph(GraphAction::Function(row)));
                named.is_none().then_some("no function")
            }
            "graph" if version(value).is_some_and(|version| self.graphs.choose_version(analysis, version)) => None,
            "graph" => {
                analysis.catalog().first().map(|first| self.graphs.choose_version(analysis, first.key.version.clone()));
                Some(NO_VERSION)
            }
            "compare" => {
                self.graphs.compare_with(analysis, version(value));
                self.graphs.choice.beside.is_none().then_some(NO_VERSION)
            }
            "select" => {
                self.selection.select(value, analysis, &mut self.graphs);
                self.selection.pinned().is_none().then_some("nothing that is shown")
            }
            _ => None,
        };
        self.complain(attribute, value, lack);
    }

    /// The element has one output, which goes with whichever call is chosen. By default it chooses the call.
    pub(super) fn configure_call(&mut self, value: &str) {
        let named = self.work.test().script().calls.raw.iter().position(|call| value.parse() == Ok(call.run));
        self.work.move_output(named.map_or_else(|| self.work.best_call(), SlotId::new));
        self.complain("run", value, named.is_none().then_some("no RUN line that calls FileCheck"));
    }

    fn complain(&mut self, attribute: &str, value: &str, lack: Option<&str>) {
        if let Some(lack) = lack.filter(|_| !value.is_empty()) {
            self.report(Report::Refused(format!("`{attribute}=\"{value}\"` names {lack}.")));
        }
    }
}
