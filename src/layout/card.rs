//! What is written in a node, and where, relative to its top left corner.
//!
//! A long instruction is wrapped and then cut, and a long block loses its middle. Phis, branches and
//! operations with regions are never left out. Debug records have no row, unless the picture is verbatim.

use std::borrow::Cow;

use super::annotations::is_debug_record;
use super::geometry::Rect;
use super::graph::Graph;
use super::markup::{COLUMN, SMALL_COLUMN, columns, fitted_text, shortened};
use super::part::Part;
use super::typeset::{HANGING_INDENT, LINE_HEIGHT, Row};
use crate::cfg::FunctionView;
use crate::ir::colour::Colour;
use crate::ir::{Block, BlockId, EdgeId, FunctionId, Incoming, Language, Phi, symbols};
use crate::text::Span;

pub const TITLE_HEIGHT: i32 = 24;
/// Left of the text, where a row's sign goes.
pub const GUTTER: i32 = 15;
pub const RIGHT_PADDING: i32 = 9;
const BODY_PADDING: i32 = 4;
const NAME_LENGTH: usize = 44;
/// A cut block keeps this many instructions at its start, and half as many at its end.
const KEPT: usize = 24;
/// The same for a function's only block, which is in nothing's way.
const KEPT_ALONE: usize = 120;
const MOST_LINES: i32 = 3;
const MOST_BRANCH_LINES: i32 = 8;
/// Of an instruction's further lines, such as a switch's cases.
const MOST_CONTINUED: usize = 16;

/// Something that can be pointed at or marked.
#[derive(Clone, Copy, Debug)]
pub struct PartBox {
    pub part: Part,
    pub area: Rect,
    /// The text that it stands for.
    pub span: Span,
    /// How many instructions a row stands for: more than one where the block is cut.
    pub count: usize,
    /// Whether some of a row's text is left out.
    pub is_cut: bool,
}

#[derive(Debug, Default)]
pub struct Card {
    pub size: (i32, i32),
    /// The `<text>` elements.
    pub text: String,
    /// Where each line below the title starts in `text`.
    lines: Vec<usize>,
    /// In painting order. A row's width is left at 0, as it is the node's.
    pub boxes: Vec<PartBox>,
    /// The node's roles, for the right of its title.
    pub note: String,
    /// Whether a verbatim picture would show more.
    pub is_abridged: bool,
}

/// A block's name as it is shown.
pub fn title(block: &Block, is_abridged: bool) -> Cow<'_, str> {
    match symbols::demangled(&block.name).filter(|_| is_abridged) {
        Some(plain) => shortened(&symbols::without_arguments(&plain, NAME_LENGTH), NAME_LENGTH).into_owned().into(),
        None if block.name.is_empty() => "(unnamed)".into(),
        None => shortened(&block.name, NAME_LENGTH),
    }
}

/// The regions that a block's operations hold, as (instruction, region), in order.
pub type Regions = Vec<(usize, FunctionId)>;

struct Writer<'a> {
    view: FunctionView<'a>,
    graph: &'a Graph,
    id: BlockId,
    block: &'a Block,
    card: Card,
    /// The language whose annotations are folded.
    abridged: Option<Language>,
    rows: usize,
}

impl Card {
    /// The elements of the lines whose tops lie in this range.
    pub fn text_between(&self, tops: std::ops::Range<i32>) -> &str {
        let start_of = |y: i32| match usize::try_from((y - TITLE_HEIGHT - BODY_PADDING).div_euclid(LINE_HEIGHT)) {
            Ok(line) => self.lines.get(line).copied().unwrap_or(self.text.len()),
            Err(_) => 0,
        };
        &self.text[start_of(tops.start)..start_of(tops.end + LINE_HEIGHT)]
    }

    pub fn of_block(view: FunctionView, graph: &Graph, id: BlockId, note: String, regions: &Regions) -> Card {
        let mut writer = Writer::titled(view, graph, id, note);
        for (index, phi) in writer.block.phis.iter().enumerate().filter(|(_, phi)| phi.instruction.is_none()) {
            writer.write(&writer.phi_row(index, phi), 0, i32::MAX);
        }
        writer.write_instructions(regions);
        writer.finish()
    }

    pub fn of_collapsed_loop(view: FunctionView, graph: &Graph, header: BlockId, note: String, blocks: usize) -> Card {
        let mut writer = Writer::titled(view, graph, header, note);
        let mut row = Row::default();
        row.words(&format!("+ show {blocks} block{}", if blocks == 1 { "" } else { "s" }), Some(Colour::Flow), None);
        row.chip(0, Part::Fold(header));
        writer.write(&row, 0, 1);
        writer.finish()
    }
}

impl<'a> Writer<'a> {
    fn titled(view: FunctionView<'a>, graph: &'a Graph, id: BlockId, note: String) -> Writer<'a> {
        let block = &view.graph().blocks[id];
        let mut card = Card::default();
        let abridged = graph.is_abridged(view.graph()).then_some(view.graph().language);
        let name = title(block, abridged.is_some());
        card.is_abridged = name != title(block, false);
        fitted_text(&mut card.text, "g-name", (GUTTER, 16), COLUMN, &name);
        let mut right = GUTTER + columns(&name) * COLUMN;
        let area = Rect::between((GUTTER - 2, 3), (right + 2, TITLE_HEIGHT - 3));
        card.boxes.extend(block.label.map(|span| PartBox::new(Part::Token(id, 0, 0), area, span)));
        if let Some(origin) = block.source_name.as_ref().filter(|origin| !block.name.ends_with(*origin)) {
            let origin = shortened(origin, NAME_LENGTH / 2);
            fitted_text(&mut card.text, "g-note", (right + COLUMN, 16), SMALL_COLUMN, &origin);
            right += COLUMN + columns(&origin) * SMALL_COLUMN;
        }
        card.size =
            (right + if note.is_empty() { 0 } else { 14 + columns(&note) * SMALL_COLUMN }, TITLE_HEIGHT + BODY_PADDING);
        card.note = note;
        Writer { view, graph, id, block, card, abridged, rows: 0 }
    }

    fn finish(mut self) -> Card {
        let (width, height) = self.card.size;
        self.card.size = (width + RIGHT_PADDING, if self.rows == 0 { TITLE_HEIGHT } else { height + BODY_PADDING });
        self.card
    }

    fn write_instructions(&mut self, regions: &Regions) {
        let (function, block) = (self.view.graph(), self.block);
        let count = block.instructions.len();
        let mut phi_at = vec![None; count];
        let mut essential = vec![false; count];
        for (index, at) in block.phis.iter().enumerate().filter_map(|(index, phi)| Some((index, phi.instruction?))) {
            (phi_at[at], essential[at]) = (Some(index), true);
        }
        let branches = block.successors.iter().filter_map(|&edge| function.edges[edge].branch);
        branches.chain(regions.iter().map(|region| region.0)).for_each(|at| essential[at] = true);
        let kept = if function.blocks.len() == 1 { KEPT_ALONE } else { KEPT };
        let (source, is_abridged) = (self.view.source, self.abridged.is_some());
        let is_folded = |at: usize| is_abridged && is_debug_record(source.slice(block.instructions[at].span));
        let shown: Vec<usize> = (0..count).filter(|&at| !is_folded(at)).collect();
        let middle = if shown.len() > 2 * kept { shown[kept]..shown[shown.len() - kept / 2] } else { 0..0 };
        self.card.is_abridged |= shown.len() < count;

        let mut at = 0;
        while at < count {
            if is_folded(at) {
                at += 1;
                continue;
            }
            let (top, first_box) = (self.card.size.1, self.card.boxes.len());
            let hidden = (at..count).take_while(|&at| middle.contains(&at) && !essential[at]).count();
            let is_cut = match phi_at[at].filter(|&index| !block.phis[index].incoming.is_empty()) {
                Some(index) => self.write(&self.phi_row(index, &block.phis[index]), 0, i32::MAX),
                None if hidden > 1 => {
                    self.write_count((at..at + hidden).filter(|&at| !is_folded(at)).count(), "instructions")
                }
                None => self.write_instruction(at, if essential[at] { MOST_BRANCH_LINES } else { MOST_LINES }),
            };
            let held = &regions[regions.partition_point(|region| region.0 < at)..];
            self.write_buttons(&held[..held.partition_point(|region| region.0 == at)]);
            let last = &block.instructions[at + hidden.max(1) - 1];
            let span = block.instructions[at].span.join(*last.continued.last().unwrap_or(&last.span));
            let area = Rect::between((0, top), (0, self.card.size.1));
            let row = PartBox { part: Part::Row(self.id, at), area, span, count: hidden.max(1), is_cut };
            self.card.boxes.insert(first_box, row);
            at += row.count;
        }
    }

    /// Returns whether any of it is left out, as do the other methods that write.
    fn write_instruction(&mut self, at: usize, most_lines: i32) -> bool {
        let instruction = &self.block.instructions[at];
        let mut is_cut = self.write_code(instruction.span, 0, most_lines);
        let (shown, last) = match instruction.continued.split_last() {
            Some((last, before)) if before.len() > MOST_CONTINUED => (&before[..MOST_CONTINUED - 1], Some(*last)),
            _ => (instruction.continued.as_slice(), None),
        };
        shown.iter().for_each(|&line| is_cut |= self.write_code(line, HANGING_INDENT, most_lines));
        if let Some(last) = last {
            self.write_count(instruction.continued.len() - MOST_CONTINUED, "lines");
            is_cut |= self.write_code(last, HANGING_INDENT, most_lines);
        }
        is_cut
    }

    fn write_code(&mut self, span: Span, indent: i32, most_lines: i32) -> bool {
        let mut row = Row::default();
        let is_abridged = row.code(self.view.source, span, self.abridged);
        self.card.is_abridged |= is_abridged;
        self.write(&row, indent, most_lines) || is_abridged
    }

    fn write_count(&mut self, count: usize, things: &str) -> bool {
        let mut row = Row::default();
        row.words(&format!("… {count} more {things}"), Some(Colour::Comment), None);
        self.write(&row, HANGING_INDENT, 1)
    }

    fn write_buttons(&mut self, regions: &[(usize, FunctionId)]) {
        let mut row = Row::default();
        for (number, &(_, region)) in (1..).zip(regions) {
            let start = row.len();
            let text = if regions.len() == 1 { "open region ›".into() } else { format!("region {number} ›") };
            row.words(&text, Some(Colour::Directive), None);
            row.chip(start, Part::Region(region));
            row.gap();
        }
        self.write(&row, HANGING_INDENT, i32::MAX);
    }

    /// The same form in every language: what comes before the operands, then `value from block` for each.
    fn phi_row(&self, index: usize, phi: &Phi) -> Row {
        let mut row = Row::default();
        row.code(self.view.source, self.view.phi_head(self.block, phi), self.abridged);
        if phi.instruction.is_none() && !phi.incoming.is_empty() {
            row.words(" =", None, None);
        }
        for (operand, incoming) in phi.incoming.iter().enumerate() {
            row.gap();
            let start = row.len();
            row.code(self.view.source, incoming.written, self.abridged);
            row.limit(start, 26);
            self.add_origin(&mut row, incoming);
            row.chip(start, Part::Incoming(self.id, index, operand));
        }
        row
    }

    fn add_origin(&self, row: &mut Row, incoming: &Incoming) {
        let source = self.view.source;
        let after = &source.slice(Span { start: incoming.written.end.min(incoming.span.end), end: incoming.span.end });
        let written = after.trim_start_matches([',', ' ', '\t']);
        let bracketed = source.slice(incoming.span).starts_with('[');
        let written = written.strip_suffix(']').filter(|_| bracketed).unwrap_or(written).trim_end();
        let name = incoming
            .block
            .map_or(written.into(), |block| title(&self.view.graph().blocks[block], self.abridged.is_some()));
        row.words(" from ", Some(Colour::Comment), None);
        let token = (!written.is_empty()).then(|| Span::of(written, source.text()));
        row.words(&shortened(if name.is_empty() { "?" } else { &name }, 24), Some(Colour::Label), token);
        // Of several edges from one block, only the label tells which selects this operand.
        let is_shared =
            |&edge: &EdgeId| self.graph.wire_of[edge].is_some_and(|it| self.graph.wires[it].edges.len() > 1);
        let label = incoming.edge.filter(is_shared).map_or("", |edge| &self.view.graph().edges[edge].label);
        if !label.is_empty() {
            row.words(&format!(" ({})", shortened(label, 12)), Some(Colour::Comment), None);
        }
    }

    fn write(&mut self, row: &Row, indent: i32, most_lines: i32) -> bool {
        let card = &mut self.card;
        let setting = row.set(&mut card.text, (GUTTER + indent * COLUMN, card.size.1), most_lines);
        card.lines.extend(setting.starts);
        self.rows += usize::from(setting.lines > 0);
        card.size = (card.size.0.max(setting.right), card.size.1 + setting.lines * LINE_HEIGHT);
        let tokens = (0..).zip(setting.tokens);
        card.boxes.extend(
            tokens.map(|(place, (span, area))| PartBox::new(Part::Token(self.id, self.rows, place), area, span)),
        );
        for (part, area) in setting.chips {
            let span = match part {
                Part::Incoming(_, phi, operand) => self.block.phis[phi].incoming[operand].span,
                _ => Span::default(),
            };
            card.boxes.push(PartBox::new(part, area, span));
        }
        setting.is_cut
    }
}

impl PartBox {
    fn new(part: Part, area: Rect, span: Span) -> PartBox {
        PartBox { part, area, span, count: 1, is_cut: false }
    }
}
