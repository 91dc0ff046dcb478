//! The element's attributes that choose what is shown. An empty value stands for the default. One that
//! names nothing in the texts gives the default too, and says so, since an author has made a slip.

use super::Viewer;
use super::update::Update;
use crate::work::Version;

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
        let lack = match attribute {
            "query" => return self.type_query(value.to_owned()),
            "run" => self.configure_run(value),
            "function" => self.configure_function(value),
            "graph" => self.configure_graph(value),
            "compare" => self.configure_comparison(value),
            "select" => {
                self.select(value);
                self.settings.selection.is_none().then_some("nothing that is shown")
            }
            _ => None,
        };
        if let Some(lack) = lack.filter(|_| !value.is_empty()) {
            self.answers.push(Update::Refused(format!("`{attribute}=\"{value}\"` names {lack}.")));
        }
    }

    /// The element has one output, which goes with whichever call is chosen. By default it chooses the call.
    fn configure_run(&mut self, value: &str) -> Option<&'static str> {
        let call = self.script().calls.iter().position(|call| value.parse() == Ok(call.run));
        let suited = || self.output().exists().then(|| self.run_for(self.output(), &[])).flatten();
        let (old, new) = (self.settings.run, call.or_else(suited).unwrap_or(0));
        if new < self.settings.runs.len() {
            self.settings.runs.swap(old, new);
            self.choose_run(new);
        }
        call.is_none().then_some("no RUN line that calls FileCheck")
    }

    fn configure_function(&mut self, value: &str) -> Option<&'static str> {
        let catalog = self.catalog();
        let named = catalog.row_named(value.trim_start_matches('@')).filter(|_| !value.is_empty());
        if let Some(row) = named.or_else(|| catalog.row_of(&catalog.first()?.key)) {
            self.choose_graph(row);
        }
        named.is_none().then_some("no function")
    }

    fn configure_graph(&mut self, value: &str) -> Option<&'static str> {
        if version(value).is_some_and(|version| self.choose_version(version)) {
            return None;
        }
        if let Some(first) = self.catalog().first() {
            self.choose_version(first.key.version.clone());
        }
        Some(NO_VERSION)
    }

    fn configure_comparison(&mut self, value: &str) -> Option<&'static str> {
        self.compare_with(version(value));
        self.settings.beside.is_none().then_some(NO_VERSION)
    }
}
