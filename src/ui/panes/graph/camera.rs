//! Where a picture is in its viewport. A point `p` of the picture is drawn at `p * scale + offset`.

use crate::layout::Rect;
use crate::ui::layout::Within;

const MAX_SCALE: f64 = 3.0;
/// A first look shows the whole picture if that is at least this large.
const WHOLE_SCALE: f64 = 0.5;
/// A look at a part of the picture is at least this large.
const READABLE_SCALE: f64 = 0.72;
/// Below this, instructions cannot be read, and blocks show their names alone.
const LABELS_SCALE: f64 = 0.35;
/// How much of the picture stays in view however far it is dragged.
const KEPT_IN_VIEW: f64 = 60.0;
const MARGIN: f64 = 12.0;

type Pair = [f64; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    pub offset: Pair,
    pub scale: f64,
    pub viewport: Pair,
    pub picture: Pair,
}

fn corners(rect: Rect) -> (Pair, Pair) {
    ([rect.x, rect.y].map(f64::from), [rect.width, rect.height].map(f64::from))
}

impl Camera {
    fn fitting_scale(&self, axis: usize) -> f64 {
        ((self.viewport[axis] - 2.0 * MARGIN) / self.picture[axis]).within(1e-6, 1.0)
    }

    pub fn fit(&mut self) {
        self.scale = self.fitting_scale(0).min(self.fitting_scale(1));
        self.centre(self.picture.map(|length| length / 2.0));
    }

    /// Shows the whole picture if it can then be read, and otherwise the part around `start`.
    pub fn begin(&mut self, start: Rect) {
        self.fit();
        if self.scale < WHOLE_SCALE {
            self.scale = self.fitting_scale(0).within(READABLE_SCALE, 0.9);
            self.centre_on(start);
        }
    }

    pub fn centre(&mut self, point: Pair) {
        self.offset = [0, 1].map(|axis| self.viewport[axis] / 2.0 - point[axis] * self.scale);
    }

    /// Centres as far as that shows no empty room, and shows the start of what is too large to show whole.
    pub fn centre_on(&mut self, rect: Rect) {
        let (corner, size) = corners(rect);
        for axis in 0..2 {
            let (room, spare) = (self.viewport[axis], self.viewport[axis] - self.picture[axis] * self.scale);
            let wanted = ((room - size[axis] * self.scale) / 2.0).max(MARGIN) - corner[axis] * self.scale;
            self.offset[axis] = if spare >= 0.0 { spare / 2.0 } else { wanted.within(spare - MARGIN, MARGIN) };
        }
    }

    /// Moves only if the start of `rect` is out of view.
    pub fn reveal(&mut self, rect: Rect) {
        let (corner, size) = corners(rect);
        let shows = |axis: usize| {
            let start = corner[axis] * self.scale + self.offset[axis];
            start >= 0.0 && start + (size[axis] * self.scale).min(self.viewport[axis] / 2.0) <= self.viewport[axis]
        };
        if !(shows(0) && shows(1)) {
            self.centre_on(rect);
        }
    }

    /// Along each axis on which `rect` fits, moves as little as shows all of it.
    pub fn take_in(&mut self, rect: Rect) {
        let (corner, size) = corners(rect);
        for axis in 0..2 {
            let (start, spare) = (corner[axis] * self.scale, self.viewport[axis] - size[axis] * self.scale);
            if spare >= 2.0 * MARGIN && !(0.0..=spare).contains(&(start + self.offset[axis])) {
                self.offset[axis] = self.offset[axis].within(MARGIN - start, spare - MARGIN - start);
            }
        }
    }

    /// Centres on `rect` at a size at which it can be read.
    pub fn visit(&mut self, rect: Rect) {
        self.scale = self.scale.max(READABLE_SCALE);
        self.centre_on(rect);
    }

    pub fn pan(&mut self, by: Pair) {
        for (axis, by) in by.into_iter().enumerate() {
            let (least, most) = (KEPT_IN_VIEW - self.picture[axis] * self.scale, self.viewport[axis] - KEPT_IN_VIEW);
            self.offset[axis] = (self.offset[axis] + by).within(least, most);
        }
    }

    /// The point `at` of the viewport stays where it is.
    pub fn zoom(&mut self, factor: f64, at: Pair) {
        let least = self.fitting_scale(0).min(self.fitting_scale(1)) / 2.0;
        let scale = (self.scale * factor).within(least, MAX_SCALE);
        self.offset = [0, 1].map(|axis| at[axis] - (at[axis] - self.offset[axis]) * scale / self.scale);
        self.scale = scale;
        self.pan([0.0; 2]);
    }

    pub fn zoom_in_place(&mut self, factor: f64) {
        self.zoom(factor, self.viewport.map(|length| length / 2.0));
    }

    /// What is in view, with `spare` viewports more on every side.
    pub fn area(&self, spare: f64) -> Rect {
        let [x, y] = [0, 1].map(|axis| ((-self.offset[axis] - spare * self.viewport[axis]) / self.scale) as i32);
        let [width, height] = self.viewport.map(|length| (length * (1.0 + 2.0 * spare) / self.scale) as i32);
        Rect { x, y, width, height }
    }

    pub fn shows_all(&self) -> bool {
        (0..2).all(|axis| {
            self.offset[axis] >= -MARGIN
                && self.offset[axis] + self.picture[axis] * self.scale <= self.viewport[axis] + MARGIN
        })
    }

    pub fn labels_only(&self) -> bool {
        self.scale < LABELS_SCALE
    }

    /// The scale as CSS reads it. Whole numbers keep float formatting out of the module.
    pub fn css_scale(&self) -> String {
        format!("{}e-7", (self.scale * 1e7) as u32)
    }

    pub fn transform(&self) -> String {
        let [x, y] = self.offset.map(|length| length.round() as i32);
        format!("translate({x}px,{y}px) scale({})", self.css_scale())
    }
}
