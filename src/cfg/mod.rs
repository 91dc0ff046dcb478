//! What follows from a graph: dominators, loops, relations and differences.
