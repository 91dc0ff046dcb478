//! Messages about what the user just did. A remark goes by itself; an error stays until it is closed or,
//! if it is a refusal, until something else is opened.

use std::time::Duration;

use leptos::prelude::*;

use super::page::Page;
use super::widgets::{Icon, all, button, group, live, nothing, prose};

const REMARK_TIME: Duration = Duration::from_secs(5);
const MAX_NOTICES: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notice {
    pub message: String,
    pub is_error: bool,
    pub offers_retry: bool,
    pub is_refusal: bool,
    /// Text to copy by hand.
    pub text: Option<String>,
}

impl Notice {
    pub fn error(message: impl Into<String>) -> Notice {
        Notice { is_error: true, ..Notice::remark(message) }
    }

    pub fn refusal(message: String) -> Notice {
        Notice { is_refusal: true, ..Notice::error(message) }
    }

    pub fn remark(message: impl Into<String>) -> Notice {
        Notice { message: message.into(), ..Notice::default() }
    }
}

impl Page {
    pub fn notify(self, notice: Notice) {
        self.dismiss(&notice);
        self.notices.update(|notices| {
            notices.drain(..notices.len().saturating_sub(MAX_NOTICES - 1));
            notices.push(notice.clone());
        });
        if notice.is_refusal {
            self.has_just_refused.set_value(true);
            set_timeout(move || _ = self.has_just_refused.try_set_value(false), Duration::ZERO);
        } else if !notice.is_error {
            set_timeout(move || self.dismiss(&notice), REMARK_TIME);
        }
    }

    /// What opens in place of a bad link leaves the message about that link.
    pub fn dismiss_refusals(self) {
        if !self.has_just_refused.get_value() {
            self.notices.update(|notices| notices.retain(|notice| !notice.is_refusal));
        }
    }

    fn dismiss(self, notice: &Notice) {
        self.notices.try_update(|notices| notices.retain(|other| other != notice));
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
    let retry =
        if notice.offers_retry { button("Try again").class("chip").does(move || page.retry()) } else { nothing() };
    let class = if notice.is_error { "notice error" } else { "notice" };
    group(class, vec![message, retry, button("Close").icon(Icon::CLOSE).does(move || page.dismiss(&notice))])
}
