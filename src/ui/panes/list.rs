//! The list beside the panes, and the Changes pane. Both draw the viewer's [`List`].

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::{Description, Region};
use crate::ui::app::{enlarger, results_title};
use crate::ui::page::Page;
use crate::ui::preview::diff_line;
use crate::ui::widgets::{Icon, all, button, elements, focus, group, live, nearest, nothing, picker, prose, span};
use crate::viewer::action::Action;
use crate::viewer::panes::Tone;
use crate::viewer::panes::list::{Command, List, Row, RowKind};

pub const LIST: Description = Description {
    name: "list",
    title: "List",
    view: |page| {
        let title = live(move || span("heading file-name", Region::List.title(page)));
        all(vec![group("title", vec![title, enlarger(page, Region::List)]), body(page, Region::List)])
    },
    count: |page| source(page).read().as_ref()?.count,
    is_of_use: |page| source(page).read().is_some(),
};

pub const CHANGES: Description = Description {
    name: "changes",
    title: "Changes",
    view: |page| {
        all(vec![
            results_title(page, Region::Changes, vec![span("file-name", ""), buttons(page, Region::Changes)]),
            body(page, Region::Changes),
        ])
    },
    count: |page| page.changes.read().as_ref()?.count,
    is_of_use: |page| page.changes.read().is_some(),
};

/// A folder's list gives way to that of what is open.
pub fn source(page: Page) -> RwSignal<Option<List>> {
    if page.list.read().is_some() { page.list } else { page.tree_list }
}

/// A part of the list, which wakes its reader only when it differs.
fn part<T: Default + PartialEq + Send + Sync + 'static>(
    page: Page,
    region: Region,
    read: impl Fn(&List) -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new(move |_| {
        if region == Region::List { source(page) } else { page.changes }.read().as_ref().map(&read).unwrap_or_default()
    })
}

impl Page {
    fn obey(self, region: Region, command: &Command) {
        match command.clone() {
            Command::Nothing => {}
            Command::Send(actions) => self.send_all(actions),
            Command::Unfold(key, count) if region == Region::List && self.list.read_untracked().is_none() => {
                self.unfold_tree(key, count)
            }
            Command::Unfold(key, count) => self.send(Action::Unfold(key, count)),
            Command::Tree(command) => self.command_tree(command),
        }
    }
}

fn buttons(page: Page, region: Region) -> AnyView {
    // A button outlives a change of what it does, so that it keeps the focus.
    let (buttons, names) = (
        part(page, region, |it| it.buttons.clone()),
        part(page, region, |it| it.buttons.iter().map(|it| it.0.clone()).collect::<Vec<_>>()),
    );
    let chip = move |(at, name): (usize, String)| {
        // The steps between changes share a title with its tabs.
        let button = button(name);
        if region == Region::Changes { button.icon([Icon::UP, Icon::DOWN][at % 2]) } else { button.class("chip") }
            .does(move || buttons.get_untracked().get(at).into_iter().for_each(|it| page.obey(region, &it.1)))
    };
    live(move || all(names.get().into_iter().enumerate().map(chip).collect()))
}

fn body(page: Page, region: Region) -> AnyView {
    let (notes, choices) = (part(page, region, |it| it.notes.clone()), part(page, region, |it| it.picker.clone()));
    let note = |(tone, text): (Tone, String)| {
        group(["note", "note", "note grave", "note error"][tone as usize], vec![prose(&text)])
    };
    let choices = live(move || {
        let Some((options, chosen)) = choices.get() else { return nothing() };
        let (names, commands): (_, Vec<_>) = options.into_iter().unzip();
        picker("Function to follow", names, chosen, move |at| page.obey(region, &commands[at]))
    });
    let tools =
        if region == Region::List { group("list-tools", vec![choices, buttons(page, region)]) } else { nothing() };
    let count = part(page, region, |it| it.rows.len().next_multiple_of(64));
    let rows = live(move || all((0..count.get()).map(|at| row(page, region, at)).collect()));
    let scroller = NodeRef::<leptos::html::Div>::new();
    let chosen = part(page, region, |it| it.rows.iter().position(|row| row.is_chosen && !it.stays));
    Effect::new(move || {
        let (Some(scroller), Some(_)) = (scroller.get(), chosen.get()) else { return };
        request_animation_frame(move || {
            let Some(row) = elements(&scroller, "[aria-current]").next() else { return };
            let (row, room) = (row.get_bounding_client_rect(), scroller.get_bounding_client_rect());
            let hidden = (row.bottom() - room.bottom()).max(0.0) + (row.top() - room.top()).min(0.0);
            scroller.scroll_by_with_x_and_y(
                0.0,
                hidden + hidden.signum() * f64::from(u8::from(hidden != 0.0)) * room.height() / 4.0,
            );
        });
    });
    view! {
        <div class="list-notes" role="status">{live(move || all(notes.get().into_iter().map(note).collect()))}</div>
        {tools}
        <div class="list" node_ref=scroller on:keydown=|event| { step(&event); }>{rows}</div>
    }
    .into_any()
}

/// The arrow keys go from row to row, and choose each that holds no others.
fn step(event: &KeyboardEvent) -> Option<()> {
    let offset = [("ArrowUp", -1), ("ArrowDown", 1)].into_iter().find(|it| it.0 == event.key())?.1;
    let (rows, here): (Vec<_>, _) =
        (elements(&nearest(event, ".list")?, "button.entry").collect(), nearest(event, ".entry")?);
    let next = rows.get(rows.iter().position(|row| *row == here)?.checked_add_signed(offset)?)?;
    event.prevent_default();
    focus(next);
    next.has_attribute("data-chooses")
        .then(|| leptos::wasm_bindgen::JsCast::unchecked_ref::<web_sys::HtmlElement>(next).click())
}

/// The row at this place. Its button stays while what it shows changes, so that it keeps the focus.
fn row(page: Page, region: Region, at: usize) -> AnyView {
    let row = part(page, region, move |it| it.rows.get(at).cloned());
    let is_button = Memo::new(move |_| row.read().as_ref().map(|it| it.kind != RowKind::Heading));
    let read = move || row.get().unwrap_or_default();
    let obey = move |_| {
        let command = untrack(read).command;
        page.obey(region, &command);
        if matches!(command, Command::Send(_)) && region == Region::List && !untrack(read).lines.is_empty() {
            page.layout.show(Region::Output);
        }
    };
    let content = move || {
        let Row { text, detail, lines, .. } = read();
        let words = (!text.is_empty() || !detail.is_empty())
            .then(|| group("words", vec![group("message", vec![prose(&text)]), group("detail", vec![prose(&detail)])]));
        all(words.into_iter().chain(lines.iter().map(diff_line)).collect())
    };
    let extra = Memo::new(move |_| read().button);
    let extra = move || {
        extra.get().map_or_else(nothing, |(name, command)| {
            button(name).class("chip accept").does(move || page.obey(region, &command))
        })
    };
    live(move || {
        match is_button.get() {
        None => nothing(),
        Some(false) => live(move || group("list-heading", vec![prose(&read().text)])),
        Some(true) => view! {
            <div class=move || format!("list-row depth-{} {}", read().depth, ["", "", "grave", "faint"][read().kind as usize])>
                <button
                    type="button"
                    class="entry"
                    aria-current=move || read().is_chosen.then_some("true")
                    aria-expanded=move || read().is_open.map(|it| it.to_string())
                    data-chooses=move || matches!(read().command, Command::Send(_) | Command::Tree(_)).then_some("")
                    on:click=obey
                >
                    {live(content)}
                </button>
                {live(extra)}
            </div>
        }
        .into_any(),
    }
    })
}
