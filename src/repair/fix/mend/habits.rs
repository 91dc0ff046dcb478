//! Which names a test spells out and which it leaves open, so that a new name is treated as its like are.

use rustc_hash::FxHashSet;

use super::BLANK_LINE;
use super::sections::Sections;
use crate::diagnose::engine::{Filled, HOLE, tokens};
use crate::filecheck::Kind;
use crate::filecheck::engine::{Directive, PartKind};
use crate::ir::Language;
use crate::repair::style::CaptureStyle;

pub struct Habits {
    pub captures: CaptureStyle,
    pub spells_results: bool,
    pub spells_blocks: bool,
    /// Whether a block's label is a variable, as in `[[LOOP]]:`.
    pub captures_labels: bool,
    pub spells_numbered: bool,
    /// Whether any name at all is left open.
    pub has_open_names: bool,
    /// Whether a value that is not captured is `{{%.*}}` rather than `%{{.*}}`.
    pub regexes_hold_sigil: bool,
    pub has_empty: bool,
    /// Whether a line of blanks has a directive, as in MIR.
    pub spells_blank_lines: bool,
    /// The names that are spelled out, each with its section.
    literals: FxHashSet<(usize, Box<[u8]>)>,
    literal_blocks: FxHashSet<Box<[u8]>>,
}

/// How often a kind of name is spelled out, and how often it is left open.
#[derive(Default)]
struct Tally([usize; 2]);

impl Tally {
    fn is_spelled(&self) -> bool {
        self.0[0] > self.0[1]
    }
}

impl Habits {
    pub fn of(directives: &[Directive], sections: &Sections, examples: &[Directive], language: Language) -> Habits {
        let [mut results, mut blocks, mut labels, mut numbered] = <[Tally; 4]>::default();
        let (mut literals, mut literal_blocks, mut has_open_names) =
            (FxHashSet::default(), FxHashSet::default(), false);
        for (index, directive) in directives.iter().enumerate().filter(|(_, it)| it.kind != Kind::Not) {
            let filled = Filled::new(&directive.pattern, None);
            let words: Vec<&[u8]> = tokens(&filled.text).into_iter().map(|token| &filled.text[token]).collect();
            let word = |at: usize| words.get(at).copied().unwrap_or_default();
            for (at, &text) in words.iter().enumerate() {
                let (is_open, before) = (text.contains(&HOLE), word(at.wrapping_sub(1)));
                let is_value = matches!(text, [b'%', _, ..] | [HOLE]);
                let is_block =
                    before == b"label" || before == b"," && word(at + 1) == b"]" && words.contains(&&b"phi"[..]);
                let tally = match text {
                    [b'!' | b'#', b'0'..=b'9' | HOLE, ..] => &mut numbered,
                    _ if at == 0 && words.len() == 2 && word(1) == b":" && directive.kind != Kind::Label => &mut labels,
                    _ if is_value && at == 0 && word(1) == b"=" => &mut results,
                    _ if is_value && is_block => &mut blocks,
                    _ => &mut Tally::default(),
                };
                tally.0[usize::from(is_open)] += 1;
                has_open_names |= is_value && is_open;
                if matches!(text, [b'%' | b'^' | b'#' | b'!', _, ..]) && !is_open {
                    literals.insert((sections.index_of(index), text.into()));
                    literal_blocks.extend(is_block.then(|| text.into()));
                }
            }
        }
        let opens_with_variable = |directive: &Directive| {
            let is_variable = |kind: &PartKind| matches!(kind, PartKind::Use { .. } | PartKind::Define { .. });
            matches!(directive.pattern.parts(), [name, colon] if is_variable(&name.kind) && colon.span.len() == 1)
        };
        let count = |text: &[u8]| -> usize {
            examples
                .iter()
                .map(|it| memchr::memmem::find_iter(&it.pattern.text[it.pattern.span.range()], text).count())
                .sum()
        };
        Habits {
            regexes_hold_sigil: count(b"{{%") > count(b"%{{"),
            captures: CaptureStyle::of(examples, language),
            spells_results: results.is_spelled(),
            spells_blocks: blocks.is_spelled() || blocks.0[1] == 0 && (labels.is_spelled() || !has_open_names),
            captures_labels: labels.0[1] > 0 && directives.iter().any(opens_with_variable),
            spells_numbered: numbered.is_spelled(),
            has_open_names,
            has_empty: directives.iter().any(|directive| directive.kind == Kind::Empty),
            spells_blank_lines: directives
                .iter()
                .any(|it| &it.pattern.text[it.pattern.span.range()] == BLANK_LINE.as_bytes()),
            literals,
            literal_blocks,
        }
    }

    pub fn is_literal(&self, section: usize, name: &[u8]) -> bool {
        self.literals.contains(&(section, name.into()))
    }

    pub fn is_literal_block(&self, name: &[u8]) -> bool {
        self.literal_blocks.contains(name)
    }
}
