//! Instructions as lists of words, names and holes, and when two such lists say the same.

use crate::cfg::Side;
use crate::filecheck::{Kind, Outline, PieceKind, pieces};
use crate::ir::{BlockId, Language, Origin};
use crate::text::Span;

/// Fitting goes back over a hole at most this many times.
const MOST_RETRIES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom<'a> {
    /// A word or a punctuation mark.
    Text(&'a str),
    /// A local value, with its sigil.
    Name(&'a str),
    /// A block. Where branches lead is left to the comparison of edges.
    Label,
    /// A word that is just a FileCheck variable, by the variable's name.
    Variable(&'a str),
    /// Any other word with a regex or a variable in it.
    Hole,
}

pub struct Line<'a> {
    /// For a phi, those before its operands.
    pub atoms: Vec<Atom<'a>>,
    /// How many atoms come before the operation's name: the results and the `=`.
    results_end: usize,
    /// Whether it is a directive that lets other lines come before it.
    pub may_skip: bool,
}

impl<'a> Line<'a> {
    pub fn results(&self) -> impl Iterator<Item = Atom<'a>> {
        self.atoms[..self.results_end].iter().copied().filter(|atom| matches!(atom, Atom::Name(_) | Atom::Variable(_)))
    }

    pub fn operation(&self) -> Option<Atom<'a>> {
        self.atoms[self.results_end..].iter().copied().find(|atom| !matches!(atom, Atom::Text("\"" | "tail")))
    }
}

/// One side, read for comparing.
pub struct Version<'a> {
    pub side: Side<'a>,
    /// For each block, for each instruction.
    pub lines: Vec<Vec<Line<'a>>>,
    /// Whether what it leaves out may well be there.
    pub is_sketch: bool,
}

impl<'a> Version<'a> {
    pub fn new(side: Side<'a>) -> Version<'a> {
        let mut version = Version { side, lines: Vec::new(), is_sketch: false };
        version.lines = (0..side.graph().blocks.len()).map(|block| version.read_block(block)).collect();
        version
    }

    pub fn is_pattern(&self) -> bool {
        self.side.graph().origin != Origin::Code
    }

    pub fn size(&self) -> usize {
        self.lines.iter().map(Vec::len).sum()
    }

    pub fn may_skip_lines(&self) -> bool {
        self.is_pattern() && self.lines.iter().any(|lines| lines.is_empty() || lines.iter().any(|line| line.may_skip))
    }

    fn read_block(&self, block: BlockId) -> Vec<Line<'a>> {
        let (source, block) = (self.side.source, &self.side.graph().blocks[block]);
        let mut heads = vec![None; block.instructions.len()];
        for phi in &block.phis {
            phi.instruction.into_iter().for_each(|at| heads[at] = Some(self.side.phi_head(block, phi)));
        }
        let line = |(instruction, head): (&crate::ir::Instruction, Option<Span>)| {
            let mut atoms = self.atoms(head.unwrap_or(instruction.span));
            instruction.continued.iter().filter(|_| head.is_none()).for_each(|&span| atoms.extend(self.atoms(span)));
            let defines = matches!(atoms.first(), Some(Atom::Name(_) | Atom::Variable(_) | Atom::Hole));
            let equals = atoms.iter().position(|&atom| atom == Atom::Text("=")).filter(|_| defines);
            let start = instruction.span.start;
            let may_skip = self.is_pattern() && {
                let before = source.slice(Span { start: source.line_at(start).span.start.min(start), end: start });
                !before.contains("-NEXT") && !before.contains("-SAME")
            };
            Line { atoms, results_end: equals.map_or(0, |at| at + 1), may_skip }
        };
        block.instructions.iter().zip(heads).map(line).collect()
    }

    pub fn atoms(&self, span: Span) -> Vec<Atom<'a>> {
        let text = self.side.source.text();
        let outline = Outline { prefix: span, head: span, kind: Kind::Plain, literal: false, pattern: span };
        let mut holes = if self.is_pattern() { pieces(text, &outline) } else { Vec::new() };
        holes.retain(|piece| piece.kind != PieceKind::Text);
        let (mut holes, mut atoms, mut at) = (holes.iter().peekable(), Vec::new(), span.start as usize);
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_.$-%@^!".contains(&byte) || !byte.is_ascii();
        while at < span.end as usize {
            let (start, mut last_hole) = (at, None);
            while at < span.end as usize {
                match holes.next_if(|hole| hole.span.start as usize == at) {
                    Some(hole) => (at, last_hole) = (hole.span.end as usize, Some(hole)),
                    None if is_word(text.as_bytes()[at]) => at += 1,
                    None => break,
                }
            }
            at = at.max(start + 1);
            let word = &text[start..at];
            atoms.push(
                match last_hole.map(|hole| (&hole.kind, word.trim_start_matches('%').len() == hole.span.len())) {
                    Some((PieceKind::Define { name, .. } | PieceKind::Use { name }, true)) => {
                        Atom::Variable(&text[name.range()])
                    }
                    Some(_) => Atom::Hole,
                    None if word.trim_ascii().is_empty() => continue,
                    None => self.classify(word, atoms.last()),
                },
            );
        }
        atoms
    }

    fn classify(&self, word: &'a str, previous: Option<&Atom>) -> Atom<'a> {
        match self.side.graph().language {
            Language::Assembly if word.contains("LBB") => Atom::Label,
            Language::Assembly => Atom::Text(word),
            _ if word.starts_with('^')
                || word.starts_with("%bb.") && word.as_bytes().get(4).is_some_and(u8::is_ascii_digit) =>
            {
                Atom::Label
            }
            _ if word.starts_with('%') && previous == Some(&Atom::Text("label")) => Atom::Label,
            _ if word.starts_with('%') => Atom::Name(word),
            // Metadata is renumbered as freely as values are.
            _ if word.strip_prefix('!').is_some_and(|number| number.parse::<u32>().is_ok()) => Atom::Text("!0"),
            _ => Atom::Text(word),
        }
    }
}

/// How the atoms of a pattern and of a text relate.
pub trait Reading {
    /// Whether the pattern's atom stands for any run of atoms.
    fn is_open(&self, atom: Atom) -> bool;
    fn agree(&self, pattern: Atom, text: Atom) -> bool;
}

/// Whether `text` is what `pattern` says. A directive, as in FileCheck, need only be found within it.
pub fn fits(pattern: &[Atom], text: &[Atom], is_directive: bool, reading: &dyn Reading) -> bool {
    let (mut in_pattern, mut in_text, mut retries) = (0, 0, 0);
    let mut retry_from = is_directive.then_some((0, 0));
    loop {
        match (pattern.get(in_pattern), text.get(in_text)) {
            (None, rest) if rest.is_none() || is_directive => return true,
            (Some(&atom), _) if reading.is_open(atom) => {
                in_pattern += 1;
                retry_from = Some((in_pattern, in_text));
            }
            (Some(&atom), Some(&other)) if reading.agree(atom, other) => {
                (in_pattern, in_text) = (in_pattern + 1, in_text + 1)
            }
            _ => match &mut retry_from {
                Some(from) if from.1 < text.len() && retries < MOST_RETRIES => {
                    (from.1, retries) = (from.1 + 1, retries + 1);
                    (in_pattern, in_text) = *from;
                }
                _ => return false,
            },
        }
    }
}

/// The reading in which any name may be any other.
pub struct Shapes;

impl Reading for Shapes {
    fn is_open(&self, atom: Atom) -> bool {
        matches!(atom, Atom::Hole | Atom::Variable(_))
    }

    fn agree(&self, pattern: Atom, text: Atom) -> bool {
        pattern == text || matches!((pattern, text), (Atom::Name(_), Atom::Name(_)))
    }
}

/// Whether two lists of atoms agree, where those of a version that is a pattern are taken as one.
pub fn either_fits(versions: &[Version; 2], atoms: [&[Atom]; 2], readings: [&dyn Reading; 2]) -> bool {
    let fits_other = |own: usize| fits(atoms[own], atoms[1 - own], versions[own].is_pattern(), readings[own]);
    match versions.each_ref().map(Version::is_pattern) {
        [true, true] => fits_other(0) || fits_other(1),
        [_, second] => fits_other(usize::from(second)),
    }
}
