//! A test as rounds of repair have changed it, line by line, with where each line comes from.

use std::borrow::Cow;
use std::ops::Range;

use super::grade::Remark;
use crate::repair::style::line_end;
use crate::text::{SharedSort, Span};

/// An edit of a revision's text, within one line.
pub struct Alteration {
    pub target: Target,
    pub text: String,
    pub remarks: Vec<Remark>,
    /// Whether it brings in a name whose definition it has not seen.
    pub has_loose_name: bool,
}

pub enum Target {
    Span(Span),
    /// Both are offsets. The text has no line end.
    NewLine {
        before: u32,
        moved_from: Option<u32>,
    },
}

#[derive(Clone)]
pub struct Row<'t> {
    /// With its line end, even on the last line. Empty once it is deleted.
    pub text: Cow<'t, str>,
    pub origin: Origin,
    pub remarks: Vec<Remark>,
    pub has_loose_name: bool,
}

/// Lines are counted from 0, in the test as it was given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Line(usize),
    MovedFrom(usize),
    New,
}

#[derive(Clone)]
pub struct Revision<'t> {
    pub rows: Vec<Row<'t>>,
    line_end: &'static str,
}

impl<'t> Revision<'t> {
    pub fn of(test: &'t str) -> Revision<'t> {
        let line_end = line_end(test.as_bytes());
        let row = |(index, line): (usize, &'t str)| Row {
            text: if line.ends_with('\n') { line.into() } else { format!("{line}{line_end}").into() },
            origin: Origin::Line(index),
            remarks: Vec::new(),
            has_loose_name: false,
        };
        Revision { rows: test.split_inclusive('\n').enumerate().map(row).collect(), line_end }
    }

    pub fn part(&self, rows: Range<usize>) -> Revision<'t> {
        Revision { rows: self.rows[rows].to_vec(), line_end: self.line_end }
    }

    pub fn text(&self) -> String {
        self.rows.iter().map(|row| &*row.text).collect()
    }

    pub fn starts(&self) -> Starts {
        let starts = self.rows.iter().scan(0, |end, row| Some(std::mem::replace(end, *end + row.text.len() as u32)));
        Starts(starts.collect())
    }

    /// New lines at one place keep their order.
    pub fn alter(&mut self, alterations: Vec<Alteration>) {
        let starts = self.starts();
        let (mut added, mut within) = (Vec::new(), Vec::new());
        for Alteration { target, text, mut remarks, has_loose_name } in alterations {
            match target {
                Target::Span(span) => within.push((span, text, remarks, has_loose_name)),
                Target::NewLine { before, moved_from } => {
                    let source = moved_from.map(|offset| &self.rows[starts.row_at(offset)]);
                    let origin = match source.map(|row| row.origin) {
                        Some(Origin::Line(line) | Origin::MovedFrom(line)) => Origin::MovedFrom(line),
                        _ => Origin::New,
                    };
                    remarks.extend(source.into_iter().flat_map(|row| row.remarks.iter().cloned()));
                    let has_loose_name = has_loose_name || source.is_some_and(|row| row.has_loose_name);
                    let row = Row { text: (text + self.line_end).into(), origin, remarks, has_loose_name };
                    added.push((starts.0.partition_point(|&start| start < before), row));
                }
            }
        }
        within.sort_stably_by(|(span, ..)| std::cmp::Reverse(*span));
        for (span, text, remarks, has_loose_name) in within {
            let at = starts.row_at(span.start);
            let (row, start) = (&mut self.rows[at], starts.0[at] as usize);
            row.text.to_mut().replace_range(span.range().start - start..span.range().end - start, &text);
            row.remarks.extend(remarks);
            row.has_loose_name |= has_loose_name;
        }
        // The sort is stable, so new rows stay before the old one of their place.
        added.extend(self.rows.drain(..).enumerate());
        added.sort_stably_by(|(place, _)| *place);
        self.rows = added.into_iter().map(|(_, row)| row).collect();
    }
}

/// The offset of each row of a revision.
pub struct Starts(pub Vec<u32>);

impl Starts {
    pub fn row_at(&self, offset: u32) -> usize {
        self.0.partition_point(|&start| start <= offset).saturating_sub(1)
    }
}
