//! One side's instructions as lists of words, names and holes.

use index_vec::IndexVec;

use super::matches::Matches;
use super::pairing::key;
use crate::cfg::FunctionView;
use crate::filecheck::{Kind, Outline, PieceKind, pieces};
use crate::ir::{Block, BlockId, Instruction, Language, Origin, TokenKind, first_token, name_length};
use crate::text::Span;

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
    pub is_confirmed: bool,
    pub operation: Option<Atom<'a>>,
    /// A key for what its first result is called.
    pub result_name: Option<u64>,
}

impl<'a> Line<'a> {
    pub fn results(&self) -> impl Iterator<Item = Atom<'a>> {
        self.atoms[..self.results_end].iter().copied().filter(|atom| matches!(atom, Atom::Name(_) | Atom::Variable(_)))
    }
}

/// One side, read for comparing.
pub struct Version<'a> {
    pub view: FunctionView<'a>,
    /// For each block, for each instruction.
    pub lines: IndexVec<BlockId, Vec<Line<'a>>>,
    /// Whether what it leaves out may well be there.
    pub is_partial: bool,
}

impl<'a> Version<'a> {
    /// `own` is 0 for the side before and 1 for the one after.
    pub fn new(view: FunctionView<'a>, own: usize, matches: &Matches) -> Version<'a> {
        let mut version = Version { view, lines: IndexVec::new(), is_partial: false };
        version.lines = view.graph().blocks.iter().map(|block| version.read_block(block, own, matches)).collect();
        version
    }

    pub fn is_pattern(&self) -> bool {
        self.view.graph().origin != Origin::Code
    }

    pub fn size(&self) -> usize {
        self.lines.iter().map(Vec::len).sum()
    }

    /// Whether a branch leads to a block of which no line is shown. Only machine code has empty blocks.
    pub fn leaves_out_a_block(&self) -> bool {
        let function = self.view.graph();
        matches!(function.language, Language::Llvm | Language::Mlir)
            && function.edges.iter().any(|edge| self.lines[edge.to].is_empty())
    }

    pub fn may_skip_lines(&self) -> bool {
        self.is_pattern() && self.lines.iter().any(|lines| lines.is_empty() || lines.iter().any(|line| line.may_skip))
    }

    fn read_block(&self, block: &Block, own: usize, matches: &Matches) -> Vec<Line<'a>> {
        let source = self.view.source;
        let mut heads = vec![None; block.instructions.len()];
        for phi in &block.phis {
            phi.instruction.into_iter().for_each(|at| heads[at] = Some(self.view.phi_head(block, phi)));
        }
        let line = |(instruction, head): (&Instruction, Option<Span>)| {
            let mut atoms = self.atoms(head.unwrap_or(instruction.span));
            instruction.continued.iter().filter(|_| head.is_none()).for_each(|&span| atoms.extend(self.atoms(span)));
            let defines = matches!(atoms.first(), Some(Atom::Name(_) | Atom::Variable(_) | Atom::Hole));
            let equals = atoms.iter().position(|&atom| atom == Atom::Text("=")).filter(|_| defines);
            let start = instruction.span.start;
            let may_skip = self.is_pattern() && {
                let before = source.slice(Span { start: source.line_at(start).span.start.min(start), end: start });
                !before.contains("-NEXT") && !before.contains("-SAME")
            };
            let confirm = |&span: &Span| matches.confirm(own, span);
            let is_confirmed = confirm(&instruction.span) && (own == 1 || instruction.continued.iter().all(confirm));
            let results_end = equals.map_or(0, |at| at + 1);
            let operation =
                atoms[results_end..].iter().copied().find(|atom| !matches!(atom, Atom::Text("\"" | "tail")));
            let result_name = equals.and_then(|_| name_key(atoms[0]));
            Line { atoms, results_end, may_skip, is_confirmed, operation, result_name }
        };
        block.instructions.iter().zip(heads).map(line).collect()
    }

    pub fn atoms(&self, span: Span) -> Vec<Atom<'a>> {
        let text = self.view.source.text();
        let outline = Outline { prefix: span, head: span, kind: Kind::Plain, literal: false, pattern: span };
        let mut holes = if self.is_pattern() { pieces(text, &outline) } else { Vec::new() };
        holes.retain(|piece| piece.kind != PieceKind::Text);
        let (mut holes, mut atoms, mut at) = (holes.iter().peekable(), Vec::new(), span.start as usize);
        let line = &text.as_bytes()[..span.end as usize];
        while at < line.len() {
            let (start, mut last_hole) = (at, None);
            let is_hole = holes.peek().is_some_and(|hole| hole.span.start as usize == at);
            let (kind, length) = if is_hole { (TokenKind::Wild, 0) } else { first_token(&line[at..], None) };
            let is_name = !matches!(kind, TokenKind::Mark(_) | TokenKind::Arrow);
            at += length;
            while let Some(hole) = holes.next_if(|hole| is_name && hole.span.start as usize == at) {
                (at, last_hole) =
                    (hole.span.end as usize + name_length(&line[hole.span.end as usize..], true), Some(hole));
            }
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
        match self.view.graph().language {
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

/// The same for `%add.ptr` and `[[ADD_PTR]]`. A number is nobody's name.
fn name_key(result: Atom) -> Option<u64> {
    let (Atom::Name(name) | Atom::Variable(name)) = result else { return None };
    let letters = name.bytes().filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_uppercase());
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    (!["%", "TMP", "VAL"].contains(&stem)).then(|| letters.fold(0, |sum, letter| key(&(sum, letter))))
}
