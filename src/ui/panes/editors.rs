//! The Test and Output panes: a title, remarks and an editor, and for the output its flags and its command.

use leptos::prelude::*;

use super::{Description, Region};
use crate::analysis::Pane;
use crate::storage::FileId;
use crate::ui::app::enlarger;
use crate::ui::bringing::file_button;
use crate::ui::notices::{Notice, Offer};
use crate::ui::page::Page;
use crate::ui::widgets::{Icon, all, button, group, live, nothing, picker, prose, span, when};
use crate::viewer::action::{Action, Aim};
use crate::viewer::panes::{Flags, Remark, Tone};

/// More offers than this make a list.
const MAX_BUTTONS: usize = 5;

pub const TEST: Description =
    Description { name: "test", title: "Test", view: test, count: |_| None, is_of_use: |_| true };

pub const OUTPUT: Description = Description {
    name: "output",
    title: "Output",
    view: output,
    count: |_| None,
    // On the page, a text with no directives has no use for an output.
    is_of_use: |page| {
        let has_directives = page.kind.read().as_ref().is_some_and(|kind| kind.has_directives);
        !page.is_page
            || has_directives
            || page.calls.with(|calls| calls.has_output || calls.is_pair || !calls.listed.is_empty())
    },
};

fn test(page: Page) -> AnyView {
    let kind = live(move || span("hint", page.kind.get().unwrap_or_default().name));
    all(vec![title(page, Pane::Test, kind), remarks(page, Pane::Test), editor(page, Pane::Test)])
}

fn output(page: Page) -> AnyView {
    all(vec![
        title(
            page,
            Pane::Output,
            when(
                move || page.is_page && !page.calls.read().is_pair,
                move || file_button(page, "Open output", Aim::Output),
            ),
        ),
        when(move || page.is_page && page.calls.read().flags.is_some(), move || flags(page)),
        remarks(page, Pane::Output),
        when(move || page.is_page && page.calls.with(|it| !it.has_output && !it.is_pair), move || invitation(page)),
        editor(page, Pane::Output),
    ])
}

fn title(page: Page, pane: Pane, tool: AnyView) -> AnyView {
    let region = Region::from(pane);
    let name = live(move || span("file-name", page.names.read()[pane as usize].clone()));
    group("title", vec![live(move || span("heading", region.title(page))), name, tool, enlarger(page, region)])
}

impl From<Pane> for Region {
    fn from(pane: Pane) -> Region {
        if pane == Pane::Test { Region::Test } else { Region::Output }
    }
}

fn editor(page: Page, pane: Pane) -> AnyView {
    let holder = NodeRef::<leptos::html::Div>::new();
    holder.on_load(move |holder| drop(holder.append_child(&page.editor(pane).dom())));
    // A listing brings its own line numbers.
    let is_numbered =
        move || page.kind.read().as_ref().is_some_and(|kind| [kind.is_listing, kind.is_output_listing][pane as usize]);
    view! { <div class="editor" class:numbered=is_numbered node_ref=holder /> }.into_any()
}

fn flags(page: Page) -> AnyView {
    let (field, flags) = (NodeRef::<leptos::html::Input>::new(), Memo::new(move |_| page.calls.read().flags.clone()));
    Effect::new(move |shown: Option<Option<FileId>>| {
        let (Flags { output, text, .. }, field) = (flags.get()?, field.get()?);
        // What comes back while the user types may be a keystroke behind.
        let client = page.client.read_value();
        let typed = client
            .work()
            .settings
            .calls
            .slots
            .iter()
            .find(|slot| slot.output == output)
            .and_then(|it| it.flags.as_ref());
        if shown != Some(Some(output)) || typed != Some(&field.value()) {
            field.set_value(&text);
        }
        Some(output)
    });
    let set = move |typed| page.send_all(flags.get_untracked().map(|flags| Action::Flags(flags.output, typed)));
    let reset = move || {
        if let Some(Flags { output, text, .. }) = flags.get_untracked() {
            set(None);
            page.notify(Notice::remark("The flags are the RUN line's again.").offering(Offer::Flags(output, text)));
            let _ = field.get_untracked().map(|field| field.focus());
        }
    };
    view! {
        <div class="flags">
            <span class="hint">"FileCheck"</span>
            <input
                node_ref=field
                aria-label="FileCheck's flags"
                aria-invalid=move || flags.read().as_ref().is_some_and(|flags| !flags.is_valid).to_string()
                placeholder="no flags"
                spellcheck="false"
                autocapitalize="off"
                on:input=move |event| set(Some(event_target_value(&event)))
            />
            {when(move || flags.read().as_ref().is_some_and(|it| it.is_edited), move || button("Reset").class("chip").does(reset))}
        </div>
    }
    .into_any()
}

/// An embedded view's reader is asked nothing.
fn remarks(page: Page, pane: Pane) -> AnyView {
    let is_shown = move |it: &Remark| it.pane == pane && (page.is_page || it.tone != Tone::Question);
    let shown = Memo::new(move |_| page.remarks.get().into_iter().filter(is_shown).collect::<Vec<_>>());
    group("remarks", vec![live(move || all(shown.get().into_iter().map(|it| remark(page, it)).collect()))])
}

fn remark(page: Page, Remark { tone, text, command: to_run, mut offers, .. }: Remark) -> AnyView {
    offers.retain(|_| page.is_page);
    let send = move |action: &Action| page.send_if_current(action.clone());
    let offers = if offers.len() > MAX_BUTTONS {
        let names = ["Choose…".to_owned()].into_iter().chain(offers.iter().map(|offer| offer.0.clone())).collect();
        picker("The call that made this output", names, 0, move |at| {
            at.checked_sub(1).iter().for_each(|&at| send(&offers[at].1))
        })
    } else {
        all(offers.into_iter().map(|(name, action)| button(name).class("chip").once(move || send(&action))).collect())
    };
    let class = ["remark", "remark question", "remark warning", "remark error"][tone as usize];
    group(class, vec![prose(&text), to_run.map_or_else(nothing, |it| command(page, it)), offers])
}

fn command(page: Page, command: String) -> AnyView {
    let text = span("code", command.clone());
    let copy =
        button("Copy the command").icon(Icon::COPY).does(move || page.host().copy(&command, "The command is copied."));
    group("command", vec![text, copy])
}

fn invitation(page: Page) -> AnyView {
    let command = live(move || {
        let producer = page.calls.read().producer.clone();
        let hint = match page.names.read()[0].is_empty() {
            _ if producer.is_empty() => return nothing(),
            true => "Save the test under the name used here, and this makes it:",
            false => "This makes it:",
        };
        all(vec![span("hint", hint), command(page, producer)])
    });
    group("invitation", vec![span("heading", "Add the output to see whether the test passes"), command])
}
