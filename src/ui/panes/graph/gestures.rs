//! Drags, pinches and the wheel, as moves of the camera.

use web_sys::{Element, MouseEvent, PointerEvent, WheelEvent};

use super::camera::Camera;

/// A press that moves less than this many pixels is a click.
const CLICK_SLACK: f64 = 5.0;
const LINE_PIXELS: f64 = 24.0;

#[derive(Default)]
pub struct Gestures {
    /// The pointers that are down, each with its last place.
    pointers: Vec<(i32, [f64; 2])>,
    travelled: f64,
}

/// Where an event is within `element`.
pub fn place(event: &MouseEvent, element: &Element) -> [f64; 2] {
    let bounds = element.get_bounding_client_rect();
    [f64::from(event.client_x()) - bounds.left(), f64::from(event.client_y()) - bounds.top()]
}

fn distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    ((from[0] - to[0]).powi(2) + (from[1] - to[1]).powi(2)).sqrt()
}

impl Gestures {
    pub fn press(&mut self, event: &PointerEvent, viewport: &Element) {
        if event.is_primary() {
            *self = Gestures::default();
        }
        if event.button() <= 1 {
            self.pointers.push((event.pointer_id(), place(event, viewport)));
        }
    }

    pub fn release(&mut self, event: &PointerEvent) {
        self.pointers.retain(|&(id, _)| id != event.pointer_id());
    }

    /// Whether the last press has turned out to be no click.
    pub fn has_moved(&self) -> bool {
        self.travelled > CLICK_SLACK
    }

    pub fn is_moving(&self) -> bool {
        !self.pointers.is_empty() && self.has_moved()
    }

    pub fn drag(&mut self, event: &PointerEvent, viewport: &Element, mut camera: Camera) -> Option<Camera> {
        let index =
            self.pointers.iter().position(|&(id, _)| id == event.pointer_id()).filter(|_| event.buttons() != 0)?;
        let to = place(event, viewport);
        let from = std::mem::replace(&mut self.pointers[index].1, to);
        self.travelled += distance(from, to);
        // Capturing any sooner would give the click to the viewport, and not to what is under it.
        if self.has_moved() {
            let _ = viewport.set_pointer_capture(event.pointer_id());
        }
        let share = 1.0 / self.pointers.len() as f64;
        camera.pan([0, 1].map(|axis| (to[axis] - from[axis]) * share));
        if let [(_, first), (_, second)] = self.pointers[..] {
            let other = if index == 0 { second } else { first };
            let middle = [0, 1].map(|axis| (to[axis] + other[axis]) / 2.0);
            camera.zoom(distance(to, other).max(1.0) / distance(from, other).max(1.0), middle);
        }
        Some(camera)
    }
}

/// The wheel zooms, as on a map. With Shift, or sideways on a touchpad, it pans.
pub fn wheel(event: &WheelEvent, viewport: &Element, camera: &mut Camera) {
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { LINE_PIXELS };
    let (across, down) = (event.delta_x() * unit, event.delta_y() * unit);
    if event.shift_key() {
        camera.pan([0.0, -across - down]);
    } else if across.abs() > down.abs() {
        camera.pan([-across, 0.0]);
    } else {
        // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
        let step = 1.0 + (down.abs() * if event.ctrl_key() { 0.01 } else { 0.002 }).min(0.25);
        camera.zoom(if down < 0.0 { step } else { 1.0 / step }, place(event, viewport));
    }
}
