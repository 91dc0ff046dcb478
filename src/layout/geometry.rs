//! Points and rectangles, in whole pixels. `y` grows downward.

use serde::{Deserialize, Serialize};

/// Blocks, lanes and ports stand on a grid of cells this wide.
pub const CELL: i32 = 12;

/// The number of cells that hold this many pixels.
pub fn cells(pixels: i32) -> i32 {
    (pixels + CELL - 1) / CELL
}

pub type Point = (i32, i32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn between(a: Point, b: Point) -> Rect {
        Rect { x: a.0.min(b.0), y: a.1.min(b.1), width: (a.0 - b.0).abs(), height: (a.1 - b.1).abs() }
    }

    pub fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    pub fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    /// The smallest rectangle that covers both.
    pub fn join(self, other: Rect) -> Rect {
        let corner = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Rect::between((self.x.min(other.x), self.y.min(other.y)), corner)
    }

    /// Rectangles that only touch do not overlap.
    pub fn overlaps(self, other: Rect) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    pub fn grown(self, margin: i32) -> Rect {
        Rect::between((self.x - margin, self.y - margin), (self.right() + margin, self.bottom() + margin))
    }
}
