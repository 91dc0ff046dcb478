//! The verdict's badge, and the line at the bottom that says what is selected and whether work is going on.

use leptos::prelude::*;

use super::page::Page;
use super::panes::Region;
use super::widgets::{all, button, live, nothing, prose, span, when};
use crate::viewer::action::{Action, Step};
use crate::viewer::client::Currency;
use crate::viewer::panes::{Standing, Verdict};

/// A verdict that is not about the texts as they stand has no `data-verdict`, and the style sheet greys it.
pub fn verdict(page: Page) -> AnyView {
    let step = move |_| {
        page.layout.show(Region::Problems);
        page.send(Action::StepFailure(Step::Next));
    };
    let badge = live(move || {
        let Some(Verdict { name, standing, label }) = page.verdict.get() else {
            return if page.halted.get() { span("verdict unchecked", "Not checked") } else { nothing() };
        };
        let (class, sign) = match standing {
            Standing::Wanted => ("verdict wanted", "✓"),
            Standing::Unwanted => ("verdict", "✗"),
            Standing::Doubtful => ("verdict doubtful", "?"),
        };
        let name = move || (page.currency.get() >= Currency::Checked).then(|| name.clone());
        view! {
            <button type="button" class=class data-verdict=name title="Go to the next problem (F8)" on:click=step>
                <span aria-hidden="true">{sign}</span>
                <span class="words">{label}</span>
            </button>
        }
        .into_any()
    });
    view! { <div role="status">{badge}</div> }.into_any()
}

pub fn status(page: Page) -> AnyView {
    let caption = Memo::new(move |_| page.highlights.read().caption.clone());
    let hint = || span("hint", "Point at a phi operand, a branch or a directive. Click to pin it.");
    let unpin = move || button("Unpin").class("chip").does(move || page.send(Action::Click(None)));
    view! {
        <div class="status" role=page.is_page.then_some("contentinfo")>
            <div class="caption" role="status">
                {live(move || caption.with(|caption| if caption.is_empty() { hint() } else { prose(caption) }))}
            </div>
            {when(move || page.highlights.read().pinned, unpin)}
            <div class="working">
                <progress aria-label="Working" />
                {button("Cancel").class("chip").does(move || page.host().cancel())}
            </div>
            {(!page.is_page).then(|| all(vec![verdict(page), page.full_page_link()]))}
        </div>
    }
    .into_any()
}
