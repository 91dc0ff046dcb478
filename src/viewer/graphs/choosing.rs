//! Which function, which of its versions and how much of it is shown.

use super::{Graphs, Shown};
use crate::analysis::{Address, Analysis, GraphKey, Pane, Version};
use crate::ir::BlockId;
use crate::layout::Part;
use crate::storage::GraphChoice;
use crate::viewer::action::Step;

/// The version that the chosen call's directives spell.
fn expected(analysis: &Analysis, key: &GraphKey) -> Option<Version> {
    let mut checked = analysis.check.prefixes.check.iter().rev().cloned().map(Version::Expected);
    checked.find(|version| analysis.catalog().version(key, version).is_some_and(|entry| !entry.is_ignored))
}

/// `Expected` with no prefix means that of the chosen call or, if that has none, of any.
fn resolved(analysis: &Analysis, key: &GraphKey, version: Version) -> Option<Version> {
    let mut versions = analysis.catalog().versions(key).into_iter().map(|it| it.key.version.clone());
    if version != Version::Expected(String::new()) {
        return versions.find(|it| *it == version);
    }
    expected(analysis, key).or(versions.find(|version| matches!(version, Version::Expected(_))))
}

fn is_ignored(analysis: &Analysis, key: &GraphKey, version: &Version) -> bool {
    analysis.catalog().version(key, version).is_some_and(|entry| entry.is_ignored)
}

impl Graphs {
    /// Makes the first graph the chosen one, so that typing elsewhere does not change what is shown.
    pub fn settle(&mut self, analysis: &Analysis) {
        if self.choice.graph.is_none() {
            self.choice.graph = self.chosen_key(analysis);
        }
    }

    fn chosen_key(&self, analysis: &Analysis) -> Option<GraphKey> {
        self.chosen(analysis.catalog()).map(|entry| entry.key.clone())
    }

    fn show(&mut self, analysis: &Analysis, key: GraphKey) {
        let Some(old) = self.chosen_key(analysis) else { return };
        if key != (GraphKey { version: key.version.clone(), ..old.clone() }) {
            (self.choice.folded, self.choice.around) = (Vec::new(), None);
        }
        if self.choice.beside.as_ref() == Some(&key.version) {
            self.choice.beside = Some(old.version);
        }
        self.choice.graph = Some(key);
    }

    pub fn show_function(&mut self, analysis: &Analysis, address: Address) {
        if let Some(entry) = analysis.catalog().at(address) {
            self.show(analysis, entry.key.clone());
        }
    }

    /// Keeps to the version that is shown, where the function has it. Gives the function's start in each editor.
    pub fn choose_function(&mut self, analysis: &Analysis, row: usize) -> [Option<u32>; 2] {
        let catalog = analysis.catalog();
        let (Some(entry), Some(old)) = (catalog.row(row), self.chosen_key(analysis)) else { return [None; 2] };
        let entry = catalog.version(&entry.key, &old.version).unwrap_or(entry);
        self.show(analysis, entry.key.clone());
        Pane::BOTH.map(|pane| {
            let version = [entry].into_iter().chain(catalog.versions(&entry.key)).find(|it| it.address.0 == pane)?;
            Some(analysis.document(pane).unit(analysis.function(version.address).span.start))
        })
    }

    /// Tells whether the function has that version.
    pub fn choose_version(&mut self, analysis: &Analysis, version: Version) -> bool {
        let with_version = |key| Some(GraphKey { version: resolved(analysis, &key, version)?, ..key });
        self.chosen_key(analysis).and_then(with_version).map(|key| self.show(analysis, key)).is_some()
    }

    pub fn compare_with(&mut self, analysis: &Analysis, version: Option<Version>) {
        self.choice.beside = self.chosen_key(analysis).and_then(|key| resolved(analysis, &key, version?));
    }

    /// Where the directives of another call are shown, turns to those of the chosen one if it has any.
    pub fn follow_prefixes(&mut self, analysis: &Analysis) {
        let Some(key) = self.choice.graph.clone() else { return };
        let Some(expected) = expected(analysis, &key) else { return };
        if is_ignored(analysis, &key, &key.version) {
            self.choose_version(analysis, expected);
        } else if self.choice.beside.as_ref().is_some_and(|beside| is_ignored(analysis, &key, beside)) {
            self.choice.beside = Some(expected);
        }
    }

    /// Once another call is chosen, leaves the graphs that it has nothing to do with.
    pub fn follow_call(&mut self, analysis: &Analysis) {
        self.settle(analysis);
        let Some(old) = self.choice.graph.clone().filter(|_| !analysis.is_pair()) else { return };
        let functions = &analysis.module(Pane::Test).functions;
        let in_part = |(pane, id): Address| pane == Pane::Test && analysis.check.part_holds(&functions[id]);
        if !analysis.catalog().versions(&old).iter().any(|entry| in_part(entry.address)) {
            let held = functions.indices().filter(|&id| in_part((Pane::Test, id)));
            let first = held.min_by_key(|&id| functions[id].blocks.len() == 1);
            first.into_iter().for_each(|id| self.show_function(analysis, (Pane::Test, id)));
            self.choose_version(analysis, old.version);
        }
        self.follow_prefixes(analysis);
        let Some(key) = self.chosen_key(analysis) else { return };
        let beside = self.choice.beside.take().filter(|beside| !is_ignored(analysis, &key, beside));
        if is_ignored(analysis, &key, &key.version) && !self.choose_version(analysis, Version::Actual) {
            self.choose_version(analysis, Version::Input);
        }
        self.choice.beside = beside;
    }

    /// The region after or before the shown one in the text, the function's body included.
    pub fn next_region(&self, analysis: &Analysis, step: Step) -> Option<Address> {
        let key = self.chosen_key(analysis)?;
        let regions = analysis.catalog().regions(&key);
        step.ring(Some(key.region as usize), regions.len()).map(|at| regions[at].address)
    }

    /// What holds the region that is shown.
    pub fn outer(&self, analysis: &Analysis) -> Option<Address> {
        let address = self.chosen(analysis.catalog())?.address;
        Some((address.0, analysis.function(address).parent?.function))
    }

    pub fn leave_region(&mut self, analysis: &Analysis) {
        self.outer(analysis).into_iter().for_each(|outer| self.show_function(analysis, outer));
    }

    /// `selected` is a picture and a block in it.
    pub fn toggle_neighbourhood(&mut self, analysis: &Analysis, selected: Option<(usize, BlockId)>) {
        let (side, block) = selected.unwrap_or_default();
        let shown = self.shown(analysis);
        let name = (side < shown.graphs.len()).then(|| shown.shared_name(side, block));
        self.choice.around = name.filter(|_| self.choice.around.is_none());
    }

    /// Makes a change after which `kept`, or else the block in the middle of the view, is to stay where it is on screen.
    fn keeping_place(
        &mut self,
        analysis: &Analysis,
        kept: Option<(usize, BlockId)>,
        change: impl FnOnce(&mut GraphChoice),
    ) {
        let before = self.shown(analysis);
        let middle = || Some((0, before.graphs.first()?.picture.as_ref().ok()?.block_near(self.windows[0]?.area)?));
        let kept = kept.or_else(middle);
        change(&mut self.choice);
        let place = |shown: &Shown| {
            let (side, block) = kept?;
            shown.graphs.get(side)?.picture.as_ref().ok()?.bounds(Part::Block(block))
        };
        if let (Some(old), Some(new)) = (place(&before), place(&self.shown(analysis))) {
            self.shift = (self.shift.0 + 1, [new.x + new.width / 2 - old.x - old.width / 2, new.y - old.y]);
        }
    }

    pub fn toggle_verbatim(&mut self, analysis: &Analysis) {
        self.keeping_place(analysis, None, |choice| choice.is_verbatim = !choice.is_verbatim);
    }

    pub fn toggle_loop(&mut self, analysis: &Analysis, side: usize, header: BlockId) {
        let name = self.shown(analysis).shared_name(side, header);
        self.keeping_place(analysis, Some((side, header)), |choice| {
            match choice.folded.iter().position(|it| *it == name) {
                Some(at) => drop(choice.folded.remove(at)),
                None => choice.folded.push(name),
            }
        });
    }

    pub fn toggle_loops(&mut self, analysis: &Analysis, selected: Option<(usize, BlockId)>) {
        let shown = self.shown(analysis);
        let graphs = &shown.graphs;
        let header = selected.and_then(|(side, block)| {
            let analysis = &graphs[side].analysis;
            Some((side, analysis.loops()[analysis.loop_of(block)?].header))
        });
        if graphs.iter().any(|graph| !graph.focus.folded.is_empty()) {
            self.keeping_place(analysis, None, |choice| choice.folded.clear());
        } else if let Some((side, header)) = header {
            self.toggle_loop(analysis, side, header);
        } else {
            let mut names = Vec::new();
            for (side, graph) in graphs.iter().enumerate() {
                let outermost = graph.analysis.loops().iter().filter(|it| it.parent.is_none());
                names.extend(outermost.map(|it| shown.shared_name(side, it.header)));
            }
            self.keeping_place(analysis, None, |choice| choice.folded = crate::lit::without_repeats(names));
        }
    }
}
