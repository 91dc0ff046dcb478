//! Coordinates for a graph, and its SVG and DOT.
