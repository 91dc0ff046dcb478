//! Coordinates for a graph, and its SVG and DOT.
//!
//! The layout is layered and loop-aware. Its passes, in order:
//!
//! | Pass | Decides |
//! | --- | --- |
//! | [`graph`] | what is shown, and which edges run upward |
//! | [`layers`] | each block's layer, with a loop's exits below the whole loop |
//! | [`order`] | what stands left of what |
//! | [`card`] | each block's text, and so its size |
//! | [`columns`] | every x |
//! | [`routes`] | every y, and the edges' corners |
//!
//! The first three never see an instruction, so an edit inside a block cannot reorder the picture.

mod annotations;
mod card;
mod columns;
mod dot;
mod edges;
mod geometry;
mod graph;
mod idle;
mod layers;
mod level;
mod marks;
mod markup;
mod order;
mod paint;
mod part;
mod picture;
mod ports;
mod roles;
mod routes;
mod settle;
mod slot;
#[cfg(test)]
mod soundness;
mod standalone;
#[cfg(test)]
mod tests;
mod tracks;
mod typeset;

pub use dot::dot;
pub use geometry::Rect;
pub use graph::Focus;
pub use marks::Marks;
pub use part::Part;
pub use picture::Picture;

/// The refusal of a graph that has more of `what` than a drawing may.
fn too_large(what: &str) -> String {
    format!("this graph is too large to draw: it has {what}")
}

/// Sorts ids by a key, then by themselves.
fn sort_ids<Id: Copy + Ord>(ids: &mut [Id], key: &dyn Fn(Id) -> (i32, i32)) {
    ids.sort_unstable_by_key(|&id| (key(id), id));
}
