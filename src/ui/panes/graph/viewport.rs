//! One picture in its viewport, with its zoom buttons and its minimap.

use leptos::prelude::*;
use web_sys::{Element, Event, MouseEvent, PointerEvent, WheelEvent};

use super::camera::Camera;
use super::canvas::Canvas;
use super::gestures::{self, Gestures};
use crate::ui::layout::Within;
use crate::ui::page::Page;
use crate::ui::widgets::{Icon, all, button, group, live, nearest, nothing, prose, span, watch_size, when};
use crate::viewer::action::{Action, GraphWindow, Target, Window};
use crate::viewer::panes::Scene;

pub const ZOOM_STEP: f64 = 1.4;
/// How many viewports more are drawn on every side, so that panning seldom waits for the worker.
const SPARE_VIEWS: f64 = 0.5;
/// The least and the most that a minimap measures, across and down.
const MINIMAP: [(f64, f64); 2] = [(28.0, 110.0), (28.0, 170.0)];

#[derive(Clone, Copy)]
pub struct View {
    pub page: Page,
    side: usize,
    camera: RwSignal<Camera>,
    /// Until the user moves the picture, it is placed afresh whenever the viewport is resized.
    is_moved: StoredValue<bool>,
    /// The count of the last shift that the camera followed. Two pictures share both.
    shifts: StoredValue<u32>,
}

impl View {
    pub fn new(page: Page) -> View {
        View {
            page,
            side: 0,
            camera: RwSignal::new(Camera { scale: 1.0, ..Camera::default() }),
            is_moved: StoredValue::new(false),
            shifts: StoredValue::new(0),
        }
    }

    fn scene<T: Default>(self, read: impl FnOnce(&Scene) -> T) -> T {
        self.page.scenes[self.side].read().as_ref().map(read).unwrap_or_default()
    }

    pub fn steer(self, change: impl FnOnce(&mut Camera)) {
        self.is_moved.set_value(true);
        self.camera.update(change);
    }

    pub fn visit_selection(self) {
        let selected = self.page.highlights.read_untracked().areas[self.side];
        let area = selected.unwrap_or_else(|| untrack(|| self.scene(|scene| scene.start)));
        self.steer(|camera| camera.visit(area));
    }

    fn target(self, event: &Event) -> Option<Target> {
        Some(Target::Part(self.side, nearest(event, "[data-part]")?.get_attribute("data-part")?))
    }
}

pub fn picture(view: View, side: usize) -> AnyView {
    let view @ View { page, camera, .. } = View { side, ..view };
    let tool = |name, icon, change: fn(&mut Camera)| button(name).icon(icon).does(move || view.steer(change));
    let tools = vec![
        tool("Zoom in (+)", Icon::PLUS, |camera| camera.zoom_in_place(ZOOM_STEP)),
        tool("Zoom out (-)", Icon::MINUS, |camera| camera.zoom_in_place(1.0 / ZOOM_STEP)),
        tool("Fit (0)", Icon::FIT, Camera::fit),
        button("Centre on the selection (c)").icon(Icon::CENTRE).does(move || view.visit_selection()),
        super::toolbar::narrowing(page),
    ];
    let label = live(move || {
        let (title, subtitle) = view.scene(|scene| (scene.title.clone(), scene.subtitle.clone()));
        all(vec![span("heading", title), span("hint", subtitle)])
    });
    let refusal =
        live(move || view.scene(|it| it.refusal.clone()).map_or_else(nothing, |it| group("empty", vec![prose(&it)])));
    let minimap = when(move || page.is_page && !camera.read().shows_all(), move || minimap(view));
    group("picture", vec![group("picture-label", vec![label]), refusal, viewport(view), group("zoom", tools), minimap])
}

fn viewport(view: View) -> AnyView {
    let View { page, camera, .. } = view;
    let (node, gestures) = (NodeRef::<leptos::html::Div>::new(), StoredValue::new(Gestures::default()));
    node.on_load(move |element| {
        let size = RwSignal::new([0.0; 2]);
        watch_size(&element, move |width, height| size.set([width, height]));
        follow_scene(view, size);
        report_window(view);
        paint(view, Canvas::new(element.first_element_child().expect("the viewport holds the picture")));
    });
    let element = move || -> Element { node.get_untracked().expect("events come from the element").into() };
    let drag = move |event: PointerEvent| {
        let moved = gestures.write_value().drag(&event, &element(), camera.get_untracked());
        if let Some(moved) = moved {
            view.steer(|camera| *camera = moved);
        }
    };
    // In a document the wheel scrolls the document, unless Ctrl or Command is held.
    let wheel = move |event: WheelEvent| {
        if page.is_page || event.ctrl_key() || event.meta_key() {
            event.prevent_default();
            view.steer(|camera| gestures::wheel(&event, &element(), camera));
        }
    };
    // The browser scrolls to what it finds in the page. That becomes a move of the camera.
    let scrolled = move |_| {
        let element = element();
        view.steer(|camera| camera.pan([-element.scroll_left(), -element.scroll_top()].map(f64::from)));
        element.scroll_to_with_x_and_y(0.0, 0.0);
    };
    let zoom_in = move |event: MouseEvent| view.steer(|camera| camera.zoom(2.0, gestures::place(&event, &element())));
    let point = move |target| page.send_all((!gestures.read_value().is_moving()).then_some(Action::Point(target)));
    let click = move |event: MouseEvent| {
        page.send_all((!gestures.read_value().has_moved()).then(|| Action::Click(view.target(&event))))
    };
    let (scale, size) = (Memo::new(move |_| camera.read().css_scale()), move || view.scene(|scene| scene.size));
    view! {
        <div
            class="viewport"
            node_ref=node
            tabindex="0"
            role="application"
            aria-label=move || format!("{} graph. The arrow keys walk along its edges.", view.scene(|it| it.title.clone()))
            on:keydown=move |event| super::keys::press(view, &event)
            on:pointerdown=move |event| gestures.write_value().press(&event, &element())
            on:pointermove=drag
            on:pointerup=move |event| gestures.write_value().release(&event)
            on:pointercancel=move |event| gestures.write_value().release(&event)
            on:pointerover=move |event| point(view.target(&event))
            on:pointerleave=move |_| point(None)
            on:click=click
            on:dblclick=zoom_in
            on:wheel=wheel
            on:scroll=scrolled
        >
            <svg
                class="phiscope graph"
                width=move || size().0
                height=move || size().1
                style:transform=move || camera.read().transform()
                style=("--zoom", move || scale.get())
            />
        </div>
    }
    .into_any()
}

/// Another picture starts afresh; the same one, edited, stays where it is.
fn follow_scene(view: View, size: RwSignal<[f64; 2]>) {
    Effect::new(move |before: Option<(String, [f64; 2])>| {
        let (identity, (width, height), start) = view.scene(|scene| (scene.identity.clone(), scene.size, scene.start));
        let (wanted, viewport) = (view.page.wanted_areas[view.side], size.get());
        let (old_identity, old_viewport) = before.unwrap_or_default();
        // A pane behind another tab has no size, and catches up when it comes to the front.
        if viewport[0] == 0.0 {
            return (old_identity, old_viewport);
        }
        if identity != old_identity {
            view.is_moved.set_value(false);
        }
        view.camera.update(|camera| {
            (camera.viewport, camera.picture) = (viewport, [width, height].map(f64::from));
            let (count, by) = view.scene(|scene| scene.shift);
            if view.shifts.try_update_value(|it| std::mem::replace(it, count)) != Some(count)
                && identity == old_identity
            {
                view.is_moved.set_value(true);
                camera.pan(by.map(|length| -f64::from(length) * camera.scale));
            }
            let highlights = view.page.highlights.read_untracked();
            let reveal = |camera: &mut Camera, area| {
                camera.reveal(area);
                highlights.extents[view.side].into_iter().for_each(|extent| camera.take_in(extent.join(area)));
            };
            if identity != old_identity || (viewport != old_viewport && !view.is_moved.get_value()) {
                camera.begin(start);
                highlights.areas[view.side].into_iter().for_each(|area| reveal(camera, area));
            }
            if let Some(area) = wanted.get() {
                reveal(camera, area);
                wanted.update_untracked(|wanted| *wanted = None);
            }
            camera.pan([0.0; 2]);
        });
        (identity, viewport)
    });
}

fn report_window(view: View) {
    Effect::new(move |sent: Option<(String, GraphWindow)>| {
        let (camera, identity) = (view.camera.get(), view.scene(|scene| scene.identity.clone()));
        let wanted = GraphWindow { area: camera.area(SPARE_VIEWS), labels_only: camera.labels_only() };
        let still_serves = |(old, sent): &(String, GraphWindow)| {
            let covers =
                sent.area.join(camera.area(SPARE_VIEWS / 4.0)) == sent.area && sent.area.width < 2 * wanted.area.width;
            camera.viewport[0] == 0.0 || (*old == identity && sent.labels_only == wanted.labels_only && covers)
        };
        sent.filter(still_serves).unwrap_or_else(|| {
            view.page.send_all((camera.viewport[0] > 0.0).then_some(Action::Window(Window::Graph(view.side, wanted))));
            (identity.clone(), wanted)
        })
    });
}

fn paint(view: View, canvas: Canvas) {
    let (View { page, side, .. }, canvas) = (view, StoredValue::new_local(canvas));
    let light = move || {
        let highlights = page.highlights.read_untracked();
        let lit = highlights.parts[side].iter().map(|(part, it)| ("data-lit", part.clone(), it.name()));
        let dominance = highlights.dominance[side].iter().map(|(part, it)| ("data-dominance", part.clone(), it.name()));
        canvas.write_value().mark(lit.chain(dominance).collect());
    };
    Effect::new(move || {
        canvas.write_value().draw(&page.items[side].read());
        light();
    });
    Effect::new(move || {
        page.highlights.track();
        light();
    });
}

fn minimap(view: View) -> AnyView {
    let View { camera, .. } = view;
    let size = move || view.scene(|scene| [scene.size.0, scene.size.1]);
    let length = move |axis: usize| {
        let picture = size().map(f64::from);
        let scale = (MINIMAP[0].1 / picture[0]).min(MINIMAP[1].1 / picture[1]);
        (picture[axis] * scale).max(MINIMAP[axis].0) as i32
    };
    let go = move |event: PointerEvent| {
        let Some(map) = nearest(&event, ".minimap").filter(|_| event.buttons() == 1) else { return };
        let _ = map.set_pointer_capture(event.pointer_id());
        let (at, lengths) = (gestures::place(&event, &map), untrack(|| [0, 1].map(length)));
        view.steer(|it| {
            it.centre([0, 1].map(|axis| (at[axis] / f64::from(lengths[axis])).within(0.0, 1.0) * it.picture[axis]))
        });
    };
    let outline = |it: crate::layout::Rect| format!("M{} {}h{}v{}h{}z", it.x, it.y, it.width, it.height, -it.width);
    view! {
        <svg
            class="phiscope minimap"
            aria-hidden="true"
            preserveAspectRatio="none"
            viewBox=move || format!("0 0 {} {}", size()[0], size()[1])
            width=move || length(0)
            height=move || length(1)
            on:pointerdown=go
            on:pointermove=go
        >
            <g inner_html=move || view.scene(|scene| scene.minimap.clone()) />
            <path class="selected" d=move || view.page.highlights.read().areas[view.side].map(outline) />
            <path class="in-view" d=move || outline(camera.read().area(0.0)) />
        </svg>
    }
    .into_any()
}
