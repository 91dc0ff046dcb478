//! The viewer, driven as the page drives it.
