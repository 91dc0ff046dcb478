//! Which panes are on screen, and how the room is shared between them.

use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use super::panes::Region;
use crate::storage;

/// The least share of the room that dragging leaves a pane, and how far an arrow key moves a divider.
const LEAST_SHARE: f64 = 0.12;
const KEY_STEP: f64 = 0.04;

const EMBEDDED_PANES: [Region; 3] = [Region::Test, Region::Graph, Region::List];

#[derive(Clone, Copy)]
pub struct Layout {
    offered: RwSignal<Vec<Region>>,
    /// The one that shows where there is room for only one.
    pub current: RwSignal<Region>,
    /// Whether the user has given the current pane all the room.
    pub alone: RwSignal<bool>,
    /// Which of the panes below the editors is in front.
    pub results: RwSignal<Region>,
    /// The share of the texts beside the graph, of the test beside the output, and of both above the results.
    pub texts_share: RwSignal<f64>,
    pub test_share: RwSignal<f64>,
    pub editors_share: RwSignal<f64>,
    /// Of the list beside all the rest.
    pub list_share: RwSignal<f64>,
}

impl Layout {
    pub fn new(is_page: bool) -> Layout {
        Layout {
            offered: RwSignal::new(if is_page { Region::ALL.to_vec() } else { EMBEDDED_PANES.to_vec() }),
            current: RwSignal::new(Region::Test),
            alone: RwSignal::new(false),
            results: RwSignal::new(Region::Problems),
            texts_share: RwSignal::new(if is_page { 0.62 } else { 0.54 }),
            test_share: RwSignal::new(0.54),
            list_share: RwSignal::new(if is_page { 0.23 } else { 0.3 }),
            editors_share: RwSignal::new(if is_page { 0.68 } else { 0.6 }),
        }
    }

    /// None stands for the default of an embedded view.
    pub fn offer(self, regions: Vec<Region>) {
        let regions = if regions.is_empty() { EMBEDDED_PANES.to_vec() } else { regions };
        self.current.set(regions[0]);
        self.offered.set(regions);
    }

    pub fn is_default(self) -> bool {
        *self.offered.read() == EMBEDDED_PANES
    }

    pub fn offers(self, region: Region) -> bool {
        self.offered.read().contains(&region)
    }

    /// `scrolled` is where the editors are.
    pub fn stored(self, scrolled: [u32; 2]) -> storage::Layout {
        let [current, results] = [self.current, self.results].map(|it| it.get_untracked().described().name.to_owned());
        storage::Layout { current, results, alone: self.alone.get_untracked(), scrolled }
    }

    pub fn restore(self, stored: &storage::Layout) {
        [&stored.results, &stored.current].into_iter().filter_map(|it| Region::named(it)).for_each(|it| self.show(it));
        self.alone.set(stored.alone);
    }

    pub fn show(self, region: Region) {
        if untrack(|| self.offers(region) || self.is_default() && region == Region::Output) {
            self.current.set(region);
        }
        if Region::RESULTS.contains(&region) {
            self.results.set(region);
        }
    }
}

/// The line between two panes, which sets the first one's `share` of their parent.
pub fn divider(label: &'static str, share: RwSignal<f64>, stacked: bool) -> AnyView {
    let resize = move |to: f64| share.set(to.within(LEAST_SHARE, 1.0 - LEAST_SHARE));
    let drag = move |event: PointerEvent| {
        let divider: Element = event_target(&event);
        let Some(parent) = divider.parent_element().filter(|_| divider.has_pointer_capture(event.pointer_id())) else {
            return;
        };
        let room = parent.get_bounding_client_rect();
        resize(match stacked {
            true => (f64::from(event.client_y()) - room.top()) / room.height(),
            false => (f64::from(event.client_x()) - room.left()) / room.width(),
        });
    };
    let grab = move |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target().map(|target| target.unchecked_into::<Element>().set_pointer_capture(event.pointer_id()));
    };
    let nudge = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => -KEY_STEP,
            "ArrowRight" | "ArrowDown" => KEY_STEP,
            _ => return,
        };
        event.prevent_default();
        resize(share.get_untracked() + step);
    };
    view! {
        <div
            class="divider"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if stacked { "horizontal" } else { "vertical" }
            aria-valuenow=move || percent(share.get())
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=nudge
        />
    }
    .into_any()
}

/// `f64::clamp` without its panic, whose message would bring float formatting into the module.
pub trait Within {
    fn within(self, least: f64, most: f64) -> f64;
}

impl Within for f64 {
    fn within(self, least: f64, most: f64) -> f64 {
        self.max(least).min(most)
    }
}

pub fn percent(share: f64) -> String {
    ((share * 100.0).round() as i32).to_string()
}

/// A `flex-grow` for a pane with this share.
pub fn growth(share: f64) -> String {
    ((share * 10_000.0) as i32).to_string()
}
