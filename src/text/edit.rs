//! The one kind of change to a text, which fixes and repairs are made of.

use super::Span;
use crate::text::SharedSort;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What goes; it may be empty.
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }
}

/// The edits may come in any order; insertions at one place keep theirs. `None` if two overlap, or if one
/// lies outside the text. Bytes that no edit covers are kept, whether or not they are UTF-8.
pub fn apply_edits(text: &[u8], edits: &[Edit]) -> Option<Vec<u8>> {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_stably_by(|edit| edit.span);
    let (mut edited, mut copied) = (Vec::with_capacity(text.len()), 0);
    for edit in edits {
        edited.extend_from_slice(text.get(copied..edit.span.range().start)?);
        edited.extend_from_slice(edit.text.as_bytes());
        copied = edit.span.range().end;
    }
    edited.extend_from_slice(text.get(copied..)?);
    Some(edited)
}

#[test]
fn edits_apply_in_any_order_unless_they_overlap() {
    let edit = |start, end, text| Edit::new(Span::new(start, end), text);
    let edits = [edit(2, 4, "X"), edit(0, 1, ""), edit(2, 2, "1"), edit(2, 2, "2")];
    assert_eq!(apply_edits(b"abcd\xff", &edits).unwrap(), b"b12X\xff");
    assert_eq!(apply_edits(b"abcd", &[edit(0, 2, ""), edit(1, 3, "")]), None);
    assert_eq!(apply_edits(b"ab", &[edit(1, 3, "")]), None);
}
