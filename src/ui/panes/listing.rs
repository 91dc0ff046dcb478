//! The "Lines Matching" pane. Only the rows in view exist.

use leptos::prelude::*;
use web_sys::{Event, KeyboardEvent};

use super::{Description, Region};
use crate::analysis::Pane;
use crate::ui::app::results_title;
use crate::ui::page::Page;
use crate::ui::widgets::{
    Icon, all, button, code_line, group, live, nearest, nothing, picker, prose, span, watch_size, when,
};
use crate::viewer::action::{Action, Export, Step, Target, Window};
use crate::viewer::panes::{Emphasis, Highlights, Listing, ListingRow};

pub const LISTING: Description = Description {
    name: "listing",
    title: "Lines Matching",
    view: listing,
    count: |page| page.listing.with(|listing| (!listing.query.is_empty()).then_some(listing.count)),
    is_of_use: |_| true,
};

/// The same as `.hit` has in the style sheet.
const ROW_HEIGHT: usize = 20;
const SPARE_ROWS: usize = 12;

/// Browsers cannot make an element much higher, so a longer list scrolls by more than a row per row.
const MAX_ROWS_HIGH: usize = 500_000;

const HELP: &str = "Type in the search box. `exit` finds a word, `refs:HIGH` an identifier, `defs:main` a definition, \
    `line:/regex/` any line, `is:irreducible` and `depth:>=2` blocks. Join them with `AND`, `OR` and `NOT`.";

/// The row at the top of the view, given that which is scrolled to; or the other way round.
fn scaled(row: usize, from: usize, to: usize, in_view: usize) -> usize {
    let (from, to) = (from.saturating_sub(in_view).max(1) as u64, to.saturating_sub(in_view).max(1) as u64);
    (row as u64 * to / from) as usize
}

fn listing(page: Page) -> AnyView {
    let scope = move || {
        let choose = move |at: usize| page.send(Action::Search([Pane::Test, Pane::Output][at]));
        let options = || vec!["In the test".to_owned(), "In the output".to_owned()];
        live(move || picker("What is searched", options(), page.listing.read().searched as usize, choose))
    };
    let copy = move || button("Copy as text").icon(Icon::COPY).does(move || page.send(Action::Export(Export::Listing)));
    let tools = vec![
        live(move || span("file-name code", page.listing.read().query.clone())),
        when(move || page.calls.read().has_output || page.listing.read().searched == Pane::Output, scope),
        when(move || page.listing.read().count > 0, copy),
    ];
    all(vec![results_title(page, Region::Listing, tools), live(move || remark(&page.listing.read())), rows(page)])
}

fn remark(listing: &Listing) -> AnyView {
    match &listing.error {
        Some(error) => {
            let [before, fault, after] = error.parts.clone();
            let query = group("code", vec![span("", before), span("fault", fault), span("", after)]);
            view! { <div class="empty error" role="alert">{query}{prose(&error.message)}</div> }.into_any()
        }
        None if listing.query.trim().is_empty() => group("empty", vec![prose(HELP)]),
        None if listing.count == 0 => group("empty", vec![prose("No line matches.")]),
        None => nothing(),
    }
}

fn press(page: Page, event: &KeyboardEvent) {
    let step = match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
        "Enter" if event.shift_key() => Step::Previous,
        "ArrowUp" => Step::Previous,
        "ArrowDown" | "Enter" => Step::Next,
        _ => return,
    };
    event.prevent_default();
    page.send(Action::StepHit(step));
}

fn rows(page: Page) -> AnyView {
    let scroller = NodeRef::<leptos::html::Div>::new();
    let (scrolled, in_view) = (RwSignal::new(0), RwSignal::new(0));
    let count = Memo::new(move |_| page.listing.read().count);
    let high = move || count.get().min(MAX_ROWS_HIGH);
    let top = move || scaled(scrolled.get(), high(), count.get(), in_view.get());
    scroller.on_load(move |it| watch_size(&it, move |_, height| in_view.set(height as usize / ROW_HEIGHT)));
    Effect::new(move || {
        page.send(Action::Window(Window::Listing(top().saturating_sub(SPARE_ROWS), in_view.get() + 2 * SPARE_ROWS)))
    });
    let question =
        Memo::new(move |_| page.listing.with(|listing| format!("{} {}", listing.searched as u8, listing.query)));
    Effect::new(move || {
        question.track();
        scroller.get().inspect(|scroller| scroller.set_scroll_top(0));
    });
    Effect::new(move || {
        let (Some(hit), Some(scroller)) = (page.wanted_hit.get(), scroller.get()) else { return };
        untrack(|| {
            if !(top()..top() + in_view.get()).contains(&hit) {
                let row = scaled(hit.saturating_sub(in_view.get() / 2), count.get(), high(), in_view.get());
                scroller.set_scroll_top((row * ROW_HEIGHT) as i32);
            }
        });
    });

    let target = move |event: &Event| {
        let number = |name: &str| nearest(event, &format!("[{name}]"))?.get_attribute(name)?.parse::<usize>().ok();
        let (listing, index) = (page.listing.read_untracked(), number("data-index")?);
        let token =
            number("data-run").and_then(|run| listing.rows.iter().find(|it| it.index == index)?.runs.get(run)?.at);
        Some(token.map_or(Target::Hit(index), |at| Target::Quoted(listing.searched, at)))
    };
    let first = move || page.listing.read().rows.first().map_or(0, |row| row.index);
    let offset = move || format!("{}px", (first() + scrolled.get()).saturating_sub(top()) * ROW_HEIGHT);
    let places = Memo::new(move |_| page.listing.read().rows.len());
    let rows = live(move || all((0..places.get()).map(|place| row(page, place)).collect()));
    view! {
        <div
            class="hits"
            node_ref=scroller
            tabindex="0"
            role="group"
            aria-label="Matching lines"
            data-hit-count=move || page.listing.with(|it| (it.error.is_none() && !it.query.is_empty()).then_some(it.count))
            on:scroll=move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top() as usize / ROW_HEIGHT)
            on:keydown=move |event| press(page, &event)
            on:pointerover=move |event| page.send(Action::Point(target(&event)))
            on:pointerleave=move |_| page.send(Action::Point(None))
            on:click=move |event| page.send_all(target(&event).map(Action::GoTo))
        >
            <div class="rows" style:height=move || format!("{}px", high() * ROW_HEIGHT) style:padding-top=offset>{rows}</div>
        </div>
    }
    .into_any()
}

/// All that a row draws. It holds no offset, so an edit or a highlight redraws only the rows that look different.
#[derive(PartialEq)]
struct Look {
    row: ListingRow,
    lit: Vec<Option<Emphasis>>,
    is_related: bool,
    is_current: bool,
}

impl Look {
    fn new(row: &ListingRow, highlights: &Highlights) -> Look {
        let lit = |at| highlights.listed.iter().find(|((from, to), _)| (*from..*to).contains(&at)).map(|it| it.1);
        let mut row = row.clone();
        Look {
            lit: row.runs.iter_mut().map(|run| run.at.take().and_then(lit)).collect(),
            is_related: highlights.hits.contains(&row.index),
            is_current: highlights.current_hit == Some(row.index),
            row,
        }
    }

    fn draw(&self) -> AnyView {
        view! {
            <div
                class="hit"
                data-hit=self.row.number
                data-index=self.row.index
                data-lit=self.is_related.then_some("related")
                aria-current=self.is_current.then_some("true")
            >
                {span("number", self.row.number.to_string())}
                {code_line(&self.row.runs, &self.lit)}
            </div>
        }
        .into_any()
    }
}

/// The row at this place among those in view.
fn row(page: Page, place: usize) -> AnyView {
    let look =
        Memo::new(move |_| page.listing.read().rows.get(place).map(|row| Look::new(row, &page.highlights.read())));
    live(move || look.read().as_ref().map_or_else(nothing, Look::draw))
}
