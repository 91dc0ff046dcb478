//! The query language, applied to lines.
