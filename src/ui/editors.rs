//! The Test and Output panes: a title, an editor, and for the output its flags and its command.

use leptos::prelude::*;

use super::app::enlarger;
use super::header::file_button;
use super::layout::Region;
use super::page::Page;
use super::widgets::{Icon, all, button, group, live, nothing, prose, span, when};
use crate::viewer::action::Action;
use crate::work::Pane;

pub fn test(page: Page) -> AnyView {
    let kind = live(move || span("hint", page.summary.read().kind.clone()));
    all(vec![title(page, Pane::Test, vec![kind]), editor(page, Pane::Test)])
}

pub fn output(page: Page) -> AnyView {
    let is_logged = move || !page.summary.read().logged.is_empty();
    let lacks_output = move || page.is_page && !page.summary.read().run.has_output;
    let remarks = live(move || {
        let run = &page.summary.read().run;
        let error = run.flags_error.iter().map(|error| group("remark error", vec![prose(error)]));
        all(error.chain(run.remarks.iter().map(|remark| group("remark", vec![prose(remark)]))).collect())
    });
    let tools = if page.is_page { vec![file_button(page, "Open output", true)] } else { Vec::new() };
    all(vec![
        title(page, Pane::Output, tools),
        when(move || page.is_page && !is_logged(), move || flags(page)),
        when(is_logged, move || log_remark(page)),
        remarks,
        when(lacks_output, move || command(page)),
        editor(page, Pane::Output),
    ])
}

fn title(page: Page, pane: Pane, tools: Vec<AnyView>) -> AnyView {
    let region = if pane == Pane::Test { Region::Test } else { Region::Output };
    let name = live(move || span("file-name", page.names.read()[pane as usize].clone()));
    group("title", vec![span("heading", region.title()), name, all(tools), enlarger(page, region)])
}

fn editor(page: Page, pane: Pane) -> AnyView {
    let holder = NodeRef::<leptos::html::Div>::new();
    holder.on_load(move |holder| drop(holder.append_child(&page.editor(pane).dom())));
    // A listing brings its own line numbers.
    let is_numbered = move || pane == Pane::Test && page.summary.read().is_listing;
    view! { <div class="editor" class:numbered=is_numbered node_ref=holder /> }.into_any()
}

fn flags(page: Page) -> AnyView {
    let field = NodeRef::<leptos::html::Input>::new();
    Effect::new(move |shown_run: Option<usize>| {
        let run = &page.summary.read().run;
        // What comes back while the user types may be a keystroke behind.
        let is_typed_in = |field: &web_sys::HtmlInputElement| {
            run.flags_edited && shown_run == Some(run.index) && field.matches(":focus").unwrap_or_default()
        };
        field.get().filter(|field| !is_typed_in(field)).inspect(|field| field.set_value(&run.flags));
        run.index
    });
    let reset = move || button("Reset").class("chip").does(move || page.send(Action::Flags(None)));
    view! {
        <div class="flags">
            <span class="hint">"FileCheck"</span>
            <input
                node_ref=field
                aria-label="FileCheck's flags"
                aria-invalid=move || page.summary.read().run.flags_error.is_some().to_string()
                placeholder="no flags"
                spellcheck="false"
                autocapitalize="off"
                on:input=move |event| page.send(Action::Flags(Some(event_target_value(&event))))
            />
            {when(move || page.summary.read().run.flags_edited, reset)}
        </div>
    }
    .into_any()
}

fn log_remark(page: Page) -> AnyView {
    let words = "These are the log's own verdicts. It quotes only part of the output, and the rest is unknown.";
    let leave = move || button("Close the log, keep the test").class("chip").does(move || page.send(Action::LeaveLog));
    let next = live(move || match page.summary.read().is_excerpt {
        true => prose(" Open the test to see all of it."),
        false => leave(),
    });
    group("remark", vec![prose(words), next])
}

fn command(page: Page) -> AnyView {
    let command = live(move || {
        let producer = page.summary.read().run.producer.clone();
        if producer.is_empty() {
            return nothing();
        }
        let text = span("code", producer.clone());
        let copy = button("Copy the command")
            .icon(Icon::COPY)
            .does(move || page.host().copy(&producer, "The command is copied."));
        let is_pasted = page.names.read()[0].is_empty();
        let hint =
            if is_pasted { "Save the test under the name used here, and this makes it:" } else { "This makes it:" };
        all(vec![span("hint", hint), group("command", vec![text, copy])])
    });
    group("invitation", vec![span("heading", "Add the output to see whether the test passes"), command])
}
