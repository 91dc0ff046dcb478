//! Small controls that every pane uses. They take boxed closures, so that each is compiled once.

use std::rc::Rc;

use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, MouseEvent};

use crate::viewer::panes::{Emphasis, TextRun};

/// The outline of an icon, on a grid of 16.
#[derive(Clone, Copy)]
pub struct Icon(&'static str);

impl Icon {
    pub const BACK: Icon = Icon("M7 3 2 8l5 5M2 8h12");
    pub const CENTRE: Icon = Icon("M8 1v3m0 8v3M1 8h3m8 0h3M8 3.5a4.5 4.5 0 1 0 .01 0");
    pub const CLOSE: Icon = Icon("m4 4 8 8m0-8-8 8");
    pub const COPY: Icon = Icon("M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3");
    pub const DOWN: Icon = Icon("m4 6 4 4 4-4");
    pub const ENLARGE: Icon = Icon("M9.5 2.5h4v4m0-4L9 7M6.5 13.5h-4v-4m0 4L7 9");
    pub const EXPORT: Icon = Icon("M8 2v8M5 7l3 3 3-3M3 13.5h10");
    pub const FIT: Icon = Icon("M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10");
    pub const LOOP: Icon = Icon("M13 8a5 5 0 1 1-1.5-3.6M12 1.5v3.3H8.7");
    pub const MINUS: Icon = Icon("M3 8h10");
    pub const MORE: Icon = Icon("M3 4h10M3 8h10M3 12h10");
    pub const NEIGHBOURS: Icon = Icon("M5 6h6v4H5zM8 1.5V6m-1.5 4L4 14.5M9.5 10l2.5 4.5");
    pub const PHI: Icon = Icon("M8 2.8v10.4M8 5a3.5 3 0 1 0 .01 0");
    pub const PLUS: Icon = Icon("M3 8h10M8 3v10");
    pub const SEARCH: Icon = Icon("M7 2.5a4.5 4.5 0 1 0 .01 0M10.5 10.5 14 14");
    pub const VERBATIM: Icon = Icon("M6.5 2.5l-2 11m7-11-2 11M3 6h11M2 10h11");
    pub const UP: Icon = Icon("m4 10 4-4 4 4");
}

pub fn icon(icon: Icon) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=icon.0 /></svg> }.into_any()
}

pub struct Button {
    text: String,
    class: &'static str,
    icon: Option<Icon>,
    pressed: Option<Signal<bool>>,
}

pub fn button(text: impl Into<String>) -> Button {
    Button { text: text.into(), class: "", icon: None, pressed: None }
}

impl Button {
    pub fn class(self, class: &'static str) -> Button {
        Button { class, ..self }
    }

    /// Shows an icon, and the text only as its name and tip.
    pub fn icon(self, icon: Icon) -> Button {
        Button { icon: Some(icon), class: "square", ..self }
    }

    pub fn pressed(self, pressed: impl Fn() -> bool + Send + Sync + 'static) -> Button {
        Button { pressed: Some(derived(Box::new(pressed))), ..self }
    }

    pub fn does(self, act: impl Fn() + 'static) -> AnyView {
        self.view(Rc::new(move |_| act()))
    }

    /// For a button that is gone once it has done its job. It leaves the focus with what holds it, and ignores the
    /// second click of a double click, which was meant for the button that stood there before.
    pub fn once(self, act: impl Fn() + 'static) -> AnyView {
        self.view(Rc::new(move |click| {
            if click.detail() <= 1 {
                nearest(&click, "[tabindex='-1']").iter().for_each(focus);
                act();
            }
        }))
    }

    fn view(self, act: Rc<dyn Fn(MouseEvent)>) -> AnyView {
        let name = self.icon.map(|_| self.text.clone());
        let pressed = move || self.pressed.map(|pressed| pressed.get().to_string());
        let content = self.icon.map_or_else(|| self.text.clone().into_any(), icon);
        view! {
            <button type="button" class=self.class title=name.clone() aria-label=name aria-pressed=pressed on:click=move |click| act(click)>
                {content}
            </button>
        }
        .into_any()
    }
}

fn derived(read: Box<dyn Fn() -> bool + Send + Sync>) -> Signal<bool> {
    Signal::derive(read)
}

/// Draws again whenever a signal that `draw` reads changes.
pub fn live(draw: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn erased(draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        (move || draw()).into_any()
    }
    erased(Box::new(draw))
}

/// Draws `draw` afresh each time that `holds` becomes true.
pub fn when(holds: impl Fn() -> bool + Send + Sync + 'static, draw: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn erased(holds: Box<dyn Fn() -> bool + Send + Sync>, draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        let holds = Memo::new(move |_| holds());
        live(move || if holds.get() { untrack(&draw) } else { nothing() })
    }
    erased(Box::new(holds), Box::new(draw))
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn all(views: Vec<AnyView>) -> AnyView {
    views.into_any()
}

pub fn span(class: impl Into<String>, text: impl Into<String>) -> AnyView {
    fn erased(class: String, text: String) -> AnyView {
        view! { <span class=class>{text}</span> }.into_any()
    }
    erased(class.into(), text.into())
}

pub fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn picker(label: &'static str, options: Vec<String>, chosen: usize, choose: impl Fn(usize) + 'static) -> AnyView {
    fn erased(label: &'static str, options: Vec<String>, chosen: usize, choose: Box<dyn Fn(usize)>) -> AnyView {
        let option = |(index, text): (usize, String)| view! { <option prop:selected=index == chosen>{text}</option> };
        let changed =
            move |event: Event| choose(event_target::<web_sys::HtmlSelectElement>(&event).selected_index() as usize);
        view! {
            <select aria-label=label title=label on:change=changed>
                {options.into_iter().enumerate().map(option).collect_view()}
            </select>
        }
        .into_any()
    }
    erased(label, options, chosen, Box::new(choose))
}

/// A button that opens a list of buttons. [`close_menus`] closes it.
pub fn menu(name: &'static str, picture: Option<Icon>, items: AnyView) -> AnyView {
    let face = picture.map_or_else(|| all(vec![name.into_any(), icon(Icon::DOWN)]), icon);
    view! {
        <details class="menu">
            <summary class:square=picture.is_some() title=picture.map(|_| name) aria-label=name>{face}</summary>
            <div class="items" tabindex="-1">{items}</div>
        </details>
    }
    .into_any()
}

/// Closes every open menu under `root`, but for one that `kept` is part of. Tells whether any was.
pub fn close_menus(root: &Element, kept: Option<&Element>) -> bool {
    let open = elements(root, ".menu[open]").filter(|menu| !kept.is_some_and(|kept| menu.contains(Some(kept))));
    open.fold(false, |_, menu| {
        // The focus would go with the items.
        if menu.matches(":focus-within").unwrap_or_default() {
            elements(&menu, "summary").for_each(|summary| focus(&summary));
        }
        menu.remove_attribute("open").is_ok()
    })
}

pub fn focus(element: &Element) {
    let _ = element.unchecked_ref::<HtmlElement>().focus();
}

pub fn elements(root: &Element, selector: &str) -> impl Iterator<Item = Element> + use<> {
    let list = root.query_selector_all(selector).expect("the selector is valid");
    (0..list.length()).filter_map(move |index| list.item(index)).map(JsCast::unchecked_into)
}

/// The nearest element that `selector` matches among those that an event passed through. An editor that redraws a
/// line takes the event's target out of the document, so the way up from that may be gone.
pub fn nearest(event: &Event, selector: &str) -> Option<Element> {
    let mut path = event.composed_path().into_iter().filter_map(|target| target.dyn_into::<Element>().ok());
    path.find(|element| element.matches(selector).unwrap_or_default())
}

/// A message, with its `backticked` parts as code.
pub fn prose(message: &str) -> AnyView {
    let part = |(index, text): (usize, &str)| span(if index % 2 == 1 { "code" } else { "" }, text);
    all(message.split('`').enumerate().map(part).collect())
}

/// A line of code. `lit` tells how the run at an offset is lit.
pub fn code_line(runs: &[TextRun], lit: &[Option<Emphasis>]) -> AnyView {
    let run = |(index, run): (usize, &TextRun)| {
        let class = if run.marked { format!("{} marked", run.colour) } else { run.colour.clone() };
        view! { <span class=class data-run=index data-lit=lit.get(index).copied().flatten().map(Emphasis::name)>{run.text.clone()}</span> }
    };
    view! { <span class="line">{runs.iter().enumerate().map(run).collect_view()}</span> }.into_any()
}

/// Calls `resized` with an element's size, now and whenever that changes, until the view is gone.
pub fn watch_size(element: &Element, resized: impl Fn(f64, f64) + 'static) {
    let watched = element.clone();
    let notify: Box<dyn Fn()> =
        Box::new(move || resized(watched.client_width().into(), watched.client_height().into()));
    notify();
    let notify = leptos::wasm_bindgen::closure::Closure::wrap(notify);
    let observer = web_sys::ResizeObserver::new(notify.as_ref().unchecked_ref()).expect("the callback is a function");
    observer.observe(element);
    let held = StoredValue::new_local((observer, notify));
    on_cleanup(move || held.read_value().0.disconnect());
}
