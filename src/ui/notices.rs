//! Messages about what the user just did. A remark goes by itself; an error stays until it is closed or,
//! if it is a refusal, until something else is opened.

use std::time::Duration;

use leptos::prelude::*;

use super::page::Page;
use super::widgets::{Icon, all, button, group, live, nothing, prose};
use crate::storage::FileId;
use crate::viewer::action::Action;
use crate::viewer::client::Client;

const REMARK_TIME: Duration = Duration::from_secs(5);
const OFFER_TIME: Duration = Duration::from_secs(12);
const MAX_NOTICES: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notice {
    pub message: String,
    pub is_error: bool,
    pub is_refusal: bool,
    /// Whether it has figures to read at leisure, and so stays until it is closed.
    pub is_result: bool,
    pub offer: Option<Offer>,
    /// Text to copy by hand.
    pub text: Option<String>,
}

/// A notice's button.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    Retry,
    /// To what the last opening replaced.
    Back,
    /// What was just taken for an output (`true`) as a test, or the other way round.
    Reopen(bool),
    /// Gives a call the flags that it had.
    Flags(FileId, String),
}

impl Notice {
    pub fn error(message: impl Into<String>) -> Notice {
        Notice { is_error: true, ..Notice::remark(message) }
    }

    pub fn refusal(message: String) -> Notice {
        Notice { is_refusal: true, ..Notice::error(message) }
    }

    pub fn result(message: String) -> Notice {
        Notice { is_result: true, ..Notice::remark(message) }
    }

    pub fn remark(message: impl Into<String>) -> Notice {
        Notice { message: message.into(), ..Notice::default() }
    }

    pub fn offering(self, offer: Offer) -> Notice {
        Notice { offer: Some(offer), ..self }
    }
}

impl Page {
    pub fn notify(self, notice: Notice) {
        self.dismiss_all(|other| *other == notice);
        self.notices.update(|notices| {
            notices.drain(..notices.len().saturating_sub(MAX_NOTICES - 1));
            notices.push(notice.clone());
        });
        // A guess stays for as long as it can be changed.
        if !notice.is_error && !notice.is_result && !matches!(notice.offer, Some(Offer::Reopen(_))) {
            let time = if notice.offer.is_some() { OFFER_TIME } else { REMARK_TIME };
            set_timeout(move || self.dismiss_all(|other| *other == notice), time);
        }
    }

    pub fn dismiss_all(self, goes: impl Fn(&Notice) -> bool) {
        self.notices.try_maybe_update(|notices| (notices.extract_if(.., |notice| goes(notice)).count() > 0, ()));
    }

    pub fn dismiss_errors(self) {
        self.dismiss_all(|notice| notice.offer != Some(Offer::Retry));
    }

    fn take_offer(self, offer: &Offer) {
        self.dismiss_all(|notice| notice.offer.as_ref() == Some(offer));
        match offer {
            Offer::Retry => self.tell(Client::retry),
            Offer::Back => self.host().back(),
            Offer::Reopen(_) => self.send(Action::Reopen),
            Offer::Flags(output, flags) => self.send(Action::Flags(*output, Some(flags.clone()))),
        }
    }
}

pub fn notices(page: Page) -> AnyView {
    let list = live(move || all(page.notices.get().into_iter().map(|it| notice(page, it)).collect()));
    view! { <div class="notices" role="alert">{list}</div> }.into_any()
}

fn notice(page: Page, notice: Notice) -> AnyView {
    let by_hand =
        notice.text.clone().map(|text| view! { <textarea readonly aria-label="Text to copy" prop:value=text /> });
    let message = group("message", vec![prose(&notice.message), by_hand.into_any()]);
    let offer = notice.offer.clone().map_or_else(nothing, |offer| {
        let name = match offer {
            Offer::Retry => "Try again",
            Offer::Back | Offer::Flags(..) => "Undo",
            Offer::Reopen(true) => "Open it as a test",
            Offer::Reopen(false) => "Take it as the output",
        };
        button(name).class("chip").once(move || page.take_offer(&offer))
    });
    let class = if notice.is_error { "notice error" } else { "notice" };
    group(
        class,
        vec![message, offer, button("Close").icon(Icon::CLOSE).does(move || page.dismiss_all(|it| *it == notice))],
    )
}
