//! Sets one row of a block, such as an instruction, as lines of coloured text.

use std::ops::Range;

use super::annotations;
use super::geometry::Rect;
use super::markup::{COLUMN, columns_of, escape, open_text, put, shortened};
use super::part::Part;
use crate::ir::colour::{Colour, colours};
use crate::ir::{Language, symbols};
use crate::text::{Source, Span};

/// The most columns in a line.
pub const LINE_COLUMNS: i32 = 62;
pub const LINE_HEIGHT: i32 = 18;
/// The columns by which a row's further lines are set in.
pub const HANGING_INDENT: i32 = 2;
/// More of a line than this many bytes is never shown, so it is not read.
const LONGEST_READ: usize = 2000;
const LONGEST_NAME: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Glyph {
    character: char,
    colour: Option<Colour>,
    /// The name that it is part of.
    token: Option<Span>,
    /// An index into [`Row::chips`].
    chip: Option<u32>,
}

/// Text with its blanks collapsed.
#[derive(Default)]
pub struct Row {
    glyphs: Vec<Glyph>,
    /// Stretches that stay on one line and are pointed at as a whole: phi operands and buttons.
    chips: Vec<Part>,
}

/// Where a row's pieces came to lie.
#[derive(Default)]
pub struct Setting {
    pub lines: i32,
    /// Where each line's element starts in the markup.
    pub starts: Vec<usize>,
    /// The x of the longest line's end.
    pub right: i32,
    pub tokens: Vec<(Span, Rect)>,
    pub chips: Vec<(Part, Rect)>,
    pub is_cut: bool,
}

impl Row {
    pub fn len(&self) -> usize {
        self.glyphs.len()
    }

    pub fn text(&self) -> String {
        self.glyphs.iter().map(|glyph| glyph.character).collect()
    }

    pub fn words(&mut self, text: &str, colour: Option<Colour>, token: Option<Span>) {
        for character in text.chars() {
            if !character.is_whitespace() {
                self.glyphs.push(Glyph { character, colour, token, chip: None });
            } else if self.glyphs.last().is_some_and(|last| last.character != ' ') {
                self.glyphs.push(Glyph { character: ' ', colour, token, chip: None });
            }
        }
    }

    /// Adds a stretch of the source, in its syntax colours. In the language `abridged`, annotations are left out and
    /// names are demangled; the result tells whether any was.
    pub fn code(&mut self, source: &Source, span: Span, abridged: Option<Language>) -> bool {
        let text = source.slice(span);
        let text = &text[..text.floor_char_boundary(LONGEST_READ)];
        let folded = abridged.map_or_else(Vec::new, |language| annotations::folded(text, language));
        let (mut done, mut is_abridged) = (0, !folded.is_empty());
        let mut add = |range: Range<usize>, colour: Option<Colour>| {
            let is_name = matches!(colour, Some(Colour::Value | Colour::Label | Colour::Variable));
            let token = is_name.then(|| Span::of(&text[range.clone()], source.text()));
            let mut start = range.start;
            let gaps = folded.iter().filter(|gap| gap.start < range.end && range.start < gap.end);
            for gap in gaps.chain([&(range.end..range.end)]) {
                let piece = &text[start..gap.start.max(start)];
                let readable = abridged.and_then(|_| readable(piece, is_name));
                is_abridged |= readable.is_some();
                self.words(readable.as_deref().unwrap_or(piece), colour, token);
                start = gap.end.min(range.end);
            }
        };
        for (range, colour) in colours(text) {
            add(done..range.start, None);
            done = range.end;
            add(range, Some(colour));
        }
        add(done..text.len(), None);
        is_abridged
    }

    /// Cuts what was added since `start` down to `most` glyphs.
    pub fn limit(&mut self, start: usize, most: usize) {
        if self.glyphs.len() > start + most {
            self.glyphs.truncate(start + most - 1);
            self.words("…", Some(Colour::Comment), None);
        }
    }

    /// Makes a chip of what was added since `start`.
    pub fn chip(&mut self, start: usize, part: Part) {
        let chip = Some(self.chips.len() as u32);
        self.glyphs[start..].iter_mut().for_each(|glyph| glyph.chip = chip);
        self.chips.push(part);
    }

    /// Room between chips, which their outlines need.
    pub fn gap(&mut self) {
        self.words(" ", None, None);
        self.glyphs.push(Glyph { character: '\u{a0}', colour: None, token: None, chip: None });
    }

    /// Writes `<text>` elements whose first line has its top left corner at `(x, y)`.
    pub fn set(&self, out: &mut String, (x, y): (i32, i32), most_lines: i32) -> Setting {
        let mut setting = Setting::default();
        let mut rest = trimmed(&self.glyphs);
        while !rest.is_empty() {
            let indent = if setting.lines == 0 { 0 } else { HANGING_INDENT };
            let corner = (x + indent * COLUMN, y + setting.lines * LINE_HEIGHT);
            setting.lines += 1;
            let fitting = fitting(rest, LINE_COLUMNS - indent);
            if setting.lines == most_lines && fitting < rest.len() {
                let ellipsis = Glyph { character: '…', colour: Some(Colour::Comment), token: None, chip: None };
                self.set_line(out, &[&rest[..fitting - 1], &[ellipsis]].concat(), corner, &mut setting);
                setting.is_cut = true;
                break;
            }
            // Chips that need several lines all start on a new one, and so line up.
            let first_chip = rest[..fitting].iter().position(|glyph| glyph.chip.is_some());
            let early_end = first_chip.filter(|&at| at > 0 && setting.lines == 1 && fitting < rest.len());
            let (line, after) = rest.split_at(early_end.unwrap_or_else(|| line_end(rest, fitting)));
            self.set_line(out, trimmed(line), corner, &mut setting);
            rest = trimmed(after);
        }
        setting
    }

    fn set_line(&self, out: &mut String, line: &[Glyph], (x, y): (i32, i32), setting: &mut Setting) {
        setting.starts.push(out.len());
        open_text(out, "g-code", (x, y + 13), width(line));
        for run in line.chunk_by(|a, b| a.colour == b.colour) {
            if let Some(colour) = run[0].colour {
                out.extend(["<tspan class=\"", colour.class(), "\">"]);
            }
            let _ = run.iter().try_for_each(|glyph| escape(out, glyph.character));
            if run[0].colour.is_some() {
                out.push_str("</tspan>");
            }
        }
        put!(out, "</text>");
        setting.right = setting.right.max(x + width(line));
        let area = |along: Range<i32>, margin: i32| Rect {
            x: x + along.start - margin,
            y: y + 1,
            width: along.end - along.start + 2 * margin,
            height: LINE_HEIGHT - 2,
        };
        for (glyph, along) in runs(line, |a, b| a.token == b.token) {
            setting.tokens.extend(glyph.token.map(|token| (token, area(along, 1))));
        }
        for (glyph, along) in runs(line, |a, b| a.chip == b.chip) {
            setting.chips.extend(glyph.chip.map(|chip| (self.chips[chip as usize], area(along, 3))));
        }
    }
}

/// A symbol demangled, or a long name without its middle.
fn readable(piece: &str, is_name: bool) -> Option<String> {
    let start = piece.len() - piece.trim_start_matches([' ', '\t', '@', '%']).len();
    let (sigil, name) = (&piece[..start], piece[start..].trim_end());
    let (name, rest) = name.split_at(name.find(['@', '(', ',', '+']).unwrap_or(name.len()));
    match symbols::demangled(name) {
        Some(plain) => {
            Some([sigil, &shortened(&symbols::without_arguments(&plain, LONGEST_NAME), LONGEST_NAME), rest].concat())
        }
        None => ((is_name || sigil.ends_with('@')) && piece.len() > LONGEST_NAME)
            .then(|| shortened(piece, LONGEST_NAME).into_owned()),
    }
}

fn width(glyphs: &[Glyph]) -> i32 {
    glyphs.iter().map(|glyph| columns_of(glyph.character)).sum::<i32>() * COLUMN
}

/// The first glyph of each run of like ones, and the pixels that the run takes along the line.
fn runs(line: &[Glyph], alike: fn(&Glyph, &Glyph) -> bool) -> impl Iterator<Item = (Glyph, Range<i32>)> {
    line.chunk_by(alike).scan(0, |x, run| {
        let start = std::mem::replace(x, *x + width(run));
        Some((run[0], start..*x))
    })
}

fn trimmed(glyphs: &[Glyph]) -> &[Glyph] {
    let is_ink = |glyph: &Glyph| !glyph.character.is_whitespace();
    let start = glyphs.iter().position(is_ink).unwrap_or(0);
    &glyphs[start..glyphs.iter().rposition(is_ink).map_or(0, |last| last + 1)]
}

/// How many glyphs fit in this many columns.
fn fitting(glyphs: &[Glyph], mut columns: i32) -> usize {
    let overflows = |glyph: &Glyph| {
        columns -= columns_of(glyph.character);
        columns < 0
    };
    glyphs.iter().position(overflows).unwrap_or(glyphs.len())
}

/// A line ends after a comma if that costs no further line, else at a blank, else anywhere but in a chip.
fn line_end(glyphs: &[Glyph], fitting: usize) -> usize {
    if fitting == glyphs.len() {
        return fitting;
    }
    let ends = |least: usize| (least.max(1)..=fitting).rev();
    let is_blank = |&end: &usize| glyphs[end].character == ' ' && glyphs[end].chip.is_none();
    let splits_chip = |end: usize| glyphs[end].chip.is_some() && glyphs[end].chip == glyphs[end - 1].chip;
    let last_line = glyphs.len().saturating_sub((LINE_COLUMNS - HANGING_INDENT) as usize);
    (ends(last_line.clamp(fitting / 4, fitting * 2 / 3)).filter(is_blank).find(|&end| glyphs[end - 1].character == ','))
        .or_else(|| ends(fitting / 8).find(is_blank))
        .or_else(|| ends(1).find(|&end| !splits_chip(end)))
        .unwrap_or(fitting)
}
