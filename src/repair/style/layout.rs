//! What stands around a pattern: indentation, the comment marker, the prefix, padding and the line end.

use crate::filecheck::engine::Directive;
use crate::filecheck::{Kind, SUFFIXES, without_suffix};
use crate::ir::Language;
use crate::text::Span;

/// How many directives on each side of one are looked at to tell its alignment.
const NEIGHBOURS: usize = 4;

/// How a directive's line is written at one place in a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The blanks before the marker.
    pub indent: String,
    /// `;`, `//` or `#`. Empty in a file that holds only directives.
    pub marker: String,
    pub prefix: String,
    pub line_end: &'static str,
    /// Whether patterns are indented as their lines of the output are.
    pub keeps_indentation: bool,
    /// The blanks between the marker and the head.
    gap: String,
    alignment: Alignment,
    /// LLVM's scripts leave a `-SAME` out of the patterns' column.
    aligns_same: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Alignment {
    /// One space follows each colon.
    None,
    /// Patterns start this far from the start of their heads, or further where they keep the output's indentation.
    Patterns(usize),
    /// Heads are padded in front, so that they end this far from the marker.
    Colons(usize),
}

impl Layout {
    /// That of `directives[index]`. The directives are those of one call, as `Plan::read` gives them.
    pub fn near(directives: &[Directive], index: usize) -> Layout {
        let own = Row::of(&directives[index]);
        let around = &directives[index.saturating_sub(NEIGHBOURS)..directives.len().min(index + NEIGHBOURS + 1)];
        let rows: Vec<Row> = around.iter().filter(|it| it.kind != Kind::Empty).map(Row::of).collect();
        let shortest_gap = rows.iter().map(|row| row.gap).min_by_key(|gap| gap.len()).unwrap_or(own.gap);
        let is_padded_in_front = |row: &&Row| row.gap.len() > shortest_gap.len().max(1);
        let mut colons = rows.iter().filter(is_padded_in_front).map(Row::colon_column);
        let colons = colons.find(|&column| rows.iter().filter(|it| it.colon_column() == column).count() > 1);
        let aligns_same = rows.iter().all(|row| !row.is_same || row.padding > 1);
        let aligned = || rows.iter().filter(|row| aligns_same || !row.is_same);
        let is_padded = 2 * aligned().filter(|row| row.padding > 1).count() >= aligned().count();
        let alignment = match (colons, aligned().map(|row| row.head + row.padding).min()) {
            (Some(column), _) => Alignment::Colons(column),
            (None, Some(column)) if is_padded => Alignment::Patterns(column),
            _ => Alignment::None,
        };
        let is_ragged = rows.windows(2).any(|two| two[0].pattern_column() != two[1].pattern_column());
        Layout {
            keeps_indentation: alignment != Alignment::None && is_ragged,
            indent: text_of(own.indent),
            marker: text_of(own.marker),
            prefix: prefix_of(&directives[index]),
            line_end: line_end(directives[index].pattern.text),
            gap: text_of(if colons.is_some() { shortest_gap } else { own.gap }),
            alignment,
            aligns_same,
        }
    }

    /// What LLVM's scripts write, for a test that has no directive yet.
    pub fn of_scripts(test: &[u8], marker: &str, prefix: &str) -> Layout {
        Layout {
            indent: String::new(),
            marker: marker.into(),
            prefix: prefix.into(),
            line_end: line_end(test),
            keeps_indentation: true,
            gap: " ".into(),
            alignment: Alignment::Patterns(prefix.len() + "-LABEL: ".len()),
            aligns_same: false,
        }
    }

    /// What opens a comment among code in this language.
    pub fn marker_of(language: Language) -> &'static str {
        match language {
            Language::Llvm | Language::Mir => ";",
            Language::Mlir => "//",
            Language::Assembly => "#",
        }
    }

    /// Takes another prefix, and moves the columns with it.
    pub fn set_prefix(&mut self, prefix: String) {
        if let Alignment::Patterns(column) | Alignment::Colons(column) = &mut self.alignment {
            *column = (*column + prefix.len()).saturating_sub(self.prefix.len());
        }
        self.prefix = prefix;
    }

    /// `CHECK-NEXT:`.
    pub fn head(&self, kind: Kind) -> String {
        match (kind, SUFFIXES.iter().find(|(_, known)| *known == kind)) {
            (Kind::Count(count), _) => format!("{}-COUNT-{count}:", self.prefix),
            (_, Some((suffix, _))) => format!("{}-{suffix}:", self.prefix),
            (_, None) => format!("{}:", self.prefix),
        }
    }

    /// The line up to its colon. Where blanks are strict and lines must match in full, the pattern follows at once.
    pub fn opening(&self, kind: Kind) -> String {
        let column = if let Alignment::Colons(column) = self.alignment { column } else { 0 };
        let width = column.saturating_sub(self.gap.len());
        format!("{}{}{}{:>width$}", self.indent, self.marker, self.gap, self.head(kind))
    }

    /// The line up to its pattern, which is to start `shift` further right than that of `model`.
    pub fn lead(&self, kind: Kind, model: &Directive, shift: isize) -> String {
        let row = Row::of(model);
        let padding = match self.alignment {
            Alignment::Colons(_) => row.padding,
            Alignment::None if row.padding <= 1 => 1,
            _ => (row.head + row.padding).saturating_sub(self.head(kind).len()),
        };
        self.opening(kind) + &" ".repeat(padding.saturating_add_signed(shift).max(1))
    }

    /// A whole line, with its end.
    pub fn line(&self, kind: Kind, pattern: &str) -> String {
        let padding = match self.alignment {
            _ if pattern.is_empty() => 0,
            _ if kind == Kind::Same && !self.aligns_same => 1,
            Alignment::Patterns(column) => column.saturating_sub(self.head(kind).len()).max(1),
            _ => 1,
        };
        format!("{}{}{pattern}{}", self.opening(kind), " ".repeat(padding), self.line_end)
    }
}

/// The parts of one directive's line.
struct Row<'a> {
    indent: &'a [u8],
    marker: &'a [u8],
    gap: &'a [u8],
    /// The length of the head, and that of the blanks after it.
    head: usize,
    padding: usize,
    is_same: bool,
}

impl<'a> Row<'a> {
    /// Code before the comment is left out.
    fn of(directive: &Directive<'a>) -> Row<'a> {
        let (test, head) = (directive.pattern.text, directive.head);
        let before = &test[line_around(test, head.start).start as usize..head.start as usize];
        let (before, gap) = before.split_at(before.trim_ascii_end().len());
        let marker_length = before.iter().rev().take_while(|byte| b";/#*!@".contains(byte)).count();
        let indent = &before[..before.len() - before.trim_ascii_start().len()];
        let padding = test[head.end as usize..].iter().take_while(|byte| b" \t".contains(byte)).count();
        Row {
            indent,
            marker: &before[before.len() - marker_length..],
            gap,
            head: head.len(),
            padding,
            is_same: directive.kind == Kind::Same,
        }
    }

    fn colon_column(&self) -> usize {
        self.gap.len() + self.head
    }

    fn pattern_column(&self) -> usize {
        self.colon_column() + self.padding
    }
}

/// `CHECK` for `CHECK-NEXT{LITERAL}:`.
pub fn prefix_of(directive: &Directive) -> String {
    let head = text_of(&directive.pattern.text[directive.head.range()]);
    let word = head.split(['{', ':']).next().unwrap_or_default();
    if directive.kind == Kind::Plain { word } else { without_suffix(word) }.into()
}

/// From the comment marker before a directive to the end of its pattern.
pub fn comment_of(directive: &Directive) -> Span {
    let Row { marker, gap, .. } = Row::of(directive);
    Span { start: directive.head.start - (marker.len() + gap.len()) as u32, end: directive.shown().end }
}

/// Whether nothing but its comment marker shares a directive's line.
pub fn has_own_line(directive: &Directive) -> bool {
    let (test, comment) = (directive.pattern.text, comment_of(directive));
    let line = line_around(test, comment.end);
    let is_blank = |start: u32, end: u32| test[start.min(end) as usize..end as usize].trim_ascii().is_empty();
    is_blank(line.start, comment.start) && is_blank(comment.end, line.end)
}

/// The line that holds `offset`, with its end.
pub fn line_around(text: &[u8], offset: u32) -> Span {
    let (before, after) = text.split_at(offset as usize);
    let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    Span::new(start, memchr::memchr(b'\n', after).map_or(text.len(), |at| before.len() + at + 1))
}

/// That of the first line.
pub fn line_end(text: &[u8]) -> &'static str {
    if text[line_around(text, 0).range()].ends_with(b"\r\n") { "\r\n" } else { "\n" }
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
