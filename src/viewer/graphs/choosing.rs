//! Which function, which of its versions and how much of it is shown.

use super::{Address, block_name};
use crate::ir::BlockId;
use crate::viewer::action::Step;
use crate::viewer::update::{Anchors, GraphMenu, Update};
use crate::viewer::{PANES, Viewer};
use crate::work::{GraphKey, Pane, Version};

impl Viewer {
    /// Makes the first graph the chosen one, so that typing elsewhere does not change what is shown.
    pub(in crate::viewer) fn settle_graph(&mut self) {
        if self.settings.graph.is_none() {
            self.settings.graph = self.catalog().first().map(|entry| entry.key.clone());
        }
    }

    fn chosen_key(&self) -> Option<GraphKey> {
        self.chosen(&self.catalog()).map(|entry| entry.key.clone())
    }

    fn show(&mut self, key: GraphKey) {
        let Some(old) = self.chosen_key() else { return };
        if key != (GraphKey { version: key.version.clone(), ..old.clone() }) {
            (self.settings.folded, self.settings.around) = (Vec::new(), None);
        }
        if self.settings.beside.as_ref() == Some(&key.version) {
            self.settings.beside = Some(old.version);
        }
        self.settings.graph = Some(key);
    }

    pub(in crate::viewer) fn show_function(&mut self, address: Address) {
        if let Some(entry) = self.catalog().at(address) {
            self.show(entry.key.clone());
        }
    }

    /// Keeps to the version that is shown, where the function has it, and scrolls the editors to it.
    pub(in crate::viewer) fn choose_graph(&mut self, row: usize) {
        let catalog = self.catalog();
        let (Some(entry), Some(old)) = (catalog.row(row), self.chosen_key()) else { return };
        let entry = catalog.version(&entry.key, &old.version).unwrap_or(entry);
        self.show(entry.key.clone());
        let start_in = |pane: Pane| {
            let mut versions = [entry].into_iter().chain(catalog.versions(&entry.key));
            let (document, function) = (self.document(pane), versions.find(|it| it.address.0 == pane)?.address.1);
            Some(document.unit(document.module().functions[function].span.start))
        };
        self.answers.push(Update::Reveal(Anchors { editors: PANES.map(start_in), ..Anchors::default() }));
    }

    /// The version that the chosen call's directives spell.
    fn expected(&self, key: &GraphKey) -> Option<Version> {
        let catalog = self.catalog();
        let mut active = self.active_prefixes().into_iter().rev().map(Version::Expected);
        active.find(|version| catalog.version(key, version).is_some_and(|entry| !entry.is_ignored))
    }

    /// `Expected` with no prefix means that of the chosen call or, if that has none, of any.
    fn resolved(&self, key: &GraphKey, version: Version) -> Option<Version> {
        let versions: Vec<Version> = self.catalog().versions(key).iter().map(|it| it.key.version.clone()).collect();
        if version != Version::Expected(String::new()) {
            return versions.contains(&version).then_some(version);
        }
        self.expected(key).or(versions.into_iter().find(|version| matches!(version, Version::Expected(_))))
    }

    /// Tells whether the function has that version.
    pub(in crate::viewer) fn choose_version(&mut self, version: Version) -> bool {
        let key = self.chosen_key().and_then(|key| Some(GraphKey { version: self.resolved(&key, version)?, ..key }));
        key.map(|key| self.show(key)).is_some()
    }

    pub(in crate::viewer) fn compare_with(&mut self, version: Option<Version>) {
        self.settings.beside = self.chosen_key().zip(version).and_then(|(key, version)| self.resolved(&key, version));
    }

    fn is_ignored(&self, key: &GraphKey, version: &Version) -> bool {
        self.catalog().version(key, version).is_some_and(|entry| entry.is_ignored)
    }

    /// Where the directives of another call are shown, turns to those of the chosen one if it has any.
    pub(in crate::viewer) fn follow_prefixes(&mut self) {
        let Some(key) = self.settings.graph.clone() else { return };
        let Some(expected) = self.expected(&key) else { return };
        if self.is_ignored(&key, &key.version) {
            self.choose_version(expected);
        } else if self.settings.beside.as_ref().is_some_and(|beside| self.is_ignored(&key, beside)) {
            self.settings.beside = Some(expected);
        }
    }

    /// Once another call is chosen, leaves the graphs that it has nothing to do with.
    pub(in crate::viewer) fn follow_call(&mut self) {
        let Some(old) = self.settings.graph.clone() else { return };
        let (catalog, scope, test) = (self.catalog(), self.scope(), self.test().clone());
        let functions = &test.module().functions;
        let in_part = |(pane, id): Address| pane == Pane::Test && scope.part_holds(&functions[id]);
        if !catalog.versions(&old).iter().any(|entry| in_part(entry.address)) {
            let held = functions.indices().filter(|&id| in_part((Pane::Test, id)));
            let first = held.min_by_key(|&id| functions[id].blocks.len() == 1);
            first.into_iter().for_each(|id| self.show_function((Pane::Test, id)));
            self.choose_version(old.version);
        }
        self.follow_prefixes();
        let Some(key) = self.chosen_key() else { return };
        if self.settings.beside.as_ref().is_some_and(|beside| self.is_ignored(&key, beside)) {
            self.settings.beside = None;
        }
        if self.is_ignored(&key, &key.version) {
            let beside = self.settings.beside.take();
            let _ = self.choose_version(Version::Actual) || self.choose_version(Version::Input);
            self.settings.beside = beside;
        }
    }

    /// The region after or before the shown one in the text, the function's body included.
    pub(in crate::viewer) fn next_region(&self, step: Step) -> Option<Address> {
        let (catalog, key) = (self.catalog(), self.chosen_key()?);
        let regions = catalog.regions(&key);
        step.ring(Some(key.region as usize), regions.len()).map(|at| regions[at].address)
    }

    fn outer(&self) -> Option<Address> {
        let (pane, function) = self.chosen(&self.catalog())?.address;
        Some((pane, self.document(pane).module().functions[function].parent?.function))
    }

    pub(in crate::viewer) fn leave_region(&mut self) {
        if let Some(outer) = self.outer() {
            self.show_function(outer);
        }
    }

    pub(in crate::viewer) fn toggle_neighbourhood(&mut self) {
        if self.settings.around.take().is_none() {
            let (side, block) = self.selected_block().unwrap_or_default();
            self.settings.around = self.shown().get(side).map(|shown| block_name(shown.function(), block));
        }
        self.reveal_selection();
    }

    pub(in crate::viewer) fn toggle_loop(&mut self, side: usize, header: BlockId) {
        let name = block_name(self.shown()[side].function(), header);
        match self.settings.folded.iter().position(|folded| *folded == name) {
            Some(at) => drop(self.settings.folded.remove(at)),
            None => self.settings.folded.push(name),
        }
    }

    pub(in crate::viewer) fn toggle_loops(&mut self) {
        let shown = self.shown();
        let selected = self.selected_block().and_then(|(side, block)| {
            let analysis = &shown[side].analysis;
            Some((side, analysis.loops()[analysis.loop_of(block)?].header))
        });
        if shown.iter().any(|shown| !shown.focus.folded.is_empty()) {
            self.settings.folded.clear();
        } else if let Some((side, header)) = selected {
            self.toggle_loop(side, header);
        } else {
            for shown in &shown {
                let outermost = shown.analysis.loops().iter().filter(|it| it.parent.is_none());
                self.settings.folded.extend(outermost.map(|it| block_name(shown.function(), it.header)));
            }
        }
        self.reveal_selection();
    }

    pub(in crate::viewer) fn menu(&self) -> GraphMenu {
        let (catalog, shown) = (self.catalog(), self.shown());
        let Some(key) = self.chosen_key() else { return GraphMenu::default() };
        let mut versions: Vec<Version> = catalog.versions(&key).iter().map(|it| it.key.version.clone()).collect();
        versions.sort_unstable();
        GraphMenu {
            functions: catalog.labels(&key.version),
            chosen: catalog.row_of(&key).unwrap_or_default(),
            versions,
            beside: shown.iter().map(|shown| &shown.key.version).find(|&version| *version != key.version).cloned(),
            outer: self.outer().filter(|_| key.region > 0).and_then(|outer| catalog.at(outer)).map(|it| it.title()),
            version: Some(key.version),
            has_loops: shown.iter().any(|shown| !shown.analysis.loops().is_empty()),
            folded: shown.iter().any(|shown| !shown.focus.folded.is_empty()),
            around: self.settings.around.clone(),
        }
    }
}
