//! The keys that work in a picture.

use web_sys::KeyboardEvent;

use super::camera::Camera;
use super::viewport::{View, ZOOM_STEP};
use crate::viewer::action::{Action, Direction, GraphAction, Step};

const PAN_STEP: f64 = 80.0;

pub fn press(view: View, event: &KeyboardEvent) {
    let page = view.page;
    let walk = |direction, pan: [f64; 2]| match event.shift_key() {
        true => view.steer(|camera| camera.pan(pan.map(|sign| sign * PAN_STEP))),
        false => page.send(Action::Walk(direction)),
    };
    match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
        "ArrowDown" => walk(Direction::Down, [0.0, -1.0]),
        "ArrowUp" => walk(Direction::Up, [0.0, 1.0]),
        "ArrowRight" => walk(Direction::Sideways(Step::Next), [-1.0, 0.0]),
        "ArrowLeft" => walk(Direction::Sideways(Step::Previous), [1.0, 0.0]),
        "Enter" => page.send(Action::Walk(Direction::Inward)),
        "Backspace" => page.send(Action::Graph(GraphAction::LeaveRegion)),
        "r" => page.send(Action::Walk(Direction::Region(Step::Next))),
        "R" => page.send(Action::Walk(Direction::Region(Step::Previous))),
        "+" | "=" => view.steer(|camera| camera.zoom_in_place(ZOOM_STEP)),
        "-" => view.steer(|camera| camera.zoom_in_place(1.0 / ZOOM_STEP)),
        "0" => view.steer(Camera::fit),
        "c" => view.visit_selection(),
        "n" => page.send(Action::Graph(GraphAction::ToggleNeighbourhood)),
        "l" => page.send(Action::Graph(GraphAction::ToggleLoops)),
        "v" => page.send(Action::Graph(GraphAction::ToggleVerbatim)),
        _ => return,
    }
    event.prevent_default();
}
