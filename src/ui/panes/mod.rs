//! The panes: the table of them, and what each was last told to show.

mod editors;
mod graph;
pub mod list;
mod listing;
mod problems;
mod strength;

use leptos::prelude::*;

use super::page::Page;
use crate::viewer::panes::list::List;
use crate::viewer::panes::{
    Calls, Content, GraphMenu, Highlights, Listing, Problems, Remark, Scene, Strength, TestKind, Verdict,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Test,
    Output,
    Graph,
    Listing,
    Problems,
    Strength,
    Changes,
    List,
}

pub struct Description {
    /// As the element's `panes` attribute, `data-pane` and links have it.
    pub name: &'static str,
    pub title: &'static str,
    pub view: fn(Page) -> AnyView,
    /// Shown on its tab.
    pub count: fn(Page) -> Option<usize>,
    /// Whether it has anything to show of what is open.
    pub is_of_use: fn(Page) -> bool,
}

impl Region {
    pub const ALL: &[Region] = &[
        Region::Test,
        Region::Output,
        Region::Graph,
        Region::Listing,
        Region::Problems,
        Region::Strength,
        Region::Changes,
        Region::List,
    ];
    /// Those that share the room below the editors, as tabs.
    pub const RESULTS: &[Region] = &[Region::Problems, Region::Changes, Region::Listing, Region::Strength];

    pub fn described(self) -> &'static Description {
        match self {
            Region::Test => &editors::TEST,
            Region::Output => &editors::OUTPUT,
            Region::Graph => &graph::GRAPH,
            Region::Listing => &listing::LISTING,
            Region::Problems => &problems::PROBLEMS,
            Region::Strength => &strength::STRENGTH,
            Region::Changes => &list::CHANGES,
            Region::List => &list::LIST,
        }
    }

    /// On its tab and above it, which for some depends on what is open.
    pub fn title(self, page: Page) -> String {
        match self {
            Region::Test if page.calls.read().is_pair => "Before".into(),
            Region::Output if page.calls.read().is_pair => "After".into(),
            Region::List => {
                list::source(page).read().as_ref().map_or(self.described().title.into(), |it| it.title.clone())
            }
            _ => self.described().title.into(),
        }
    }

    pub fn named(name: &str) -> Option<Region> {
        Region::ALL.iter().copied().find(|region| region.described().name == name)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Contents {
    pub calls: RwSignal<Calls>,
    pub verdict: RwSignal<Option<Verdict>>,
    pub remarks: RwSignal<Vec<Remark>>,
    /// `None` until the first text has been read.
    pub kind: RwSignal<Option<TestKind>>,
    pub listing: RwSignal<Listing>,
    pub problems: RwSignal<Problems>,
    pub strength: RwSignal<Option<Strength>>,
    pub list: RwSignal<Option<List>>,
    pub changes: RwSignal<Option<List>>,
    pub menu: RwSignal<GraphMenu>,
    pub scenes: [RwSignal<Option<Scene>>; 2],
    pub items: [RwSignal<Vec<String>>; 2],
    pub highlights: RwSignal<Highlights>,
}

impl Contents {
    pub fn store(&self, content: Content) {
        match content {
            Content::Calls(calls) => self.calls.set(calls),
            Content::Verdict(verdict) => self.verdict.set(verdict),
            Content::Remarks(remarks) => self.remarks.set(remarks),
            Content::Kind(kind) => self.kind.set(Some(kind)),
            Content::Listing(listing) => self.listing.set(listing),
            Content::Problems(problems) => self.problems.set(problems),
            Content::Strength(strength) => self.strength.set(strength),
            Content::List(list) => self.list.set(list),
            Content::Changes(changes) => self.changes.set(changes),
            Content::Menu(menu) => self.menu.set(menu),
            Content::Scene(side, scene) => self.scenes[side].set(scene),
            Content::Items(side, items) => self.items[side].set(items),
            Content::Marks(..) | Content::Highlights(_) | Content::Selected(_) => {}
        }
    }

    /// All but the calls and the verdict, which are known sooner than the rest.
    pub fn clear(&self) {
        self.remarks.set(Vec::new());
        self.listing.set(Default::default());
        self.problems.set(Default::default());
        self.strength.set(None);
        self.list.set(None);
        self.changes.set(None);
        self.menu.set(Default::default());
        self.scenes.iter().for_each(|scene| scene.set(None));
        self.items.iter().for_each(|items| items.set(Vec::new()));
        self.highlights.set(Default::default());
    }
}
