//! What the instructions of each known target do to control flow. A target is one file here, and
//! one entry in [`ALL`]; `tests/corpus/assembly` holds it against llc.

mod aarch64;
mod amdgpu;
mod arm;
mod avr;
mod bpf;
mod loongarch;
mod mips;
mod powerpc;
mod riscv;
mod sparc;
mod systemz;
mod webassembly;
mod x86;

use crate::ir::graph::Draft;
use crate::ir::input::Program;

/// `arm64` must be tried before `arm`.
pub const ALL: &[Target] = &[
    x86::TARGET,
    aarch64::TARGET,
    arm::TARGET,
    riscv::TARGET,
    amdgpu::TARGET,
    avr::TARGET,
    bpf::TARGET,
    loongarch::TARGET,
    mips::TARGET,
    powerpc::TARGET,
    sparc::TARGET,
    systemz::TARGET,
    webassembly::TARGET,
];

pub struct Target {
    /// What its triples' architectures and its object formats have in their names.
    pub names: &'static [&'static str],
    /// How lines begin that only its compilers print, such as its own directives.
    pub signs: &'static [&'static str],
    /// Whether no other target, known or not, would have this instruction.
    pub is_typical: fn(&Instruction) -> bool,
    pub flow: fn(&Instruction) -> Flow,
    /// Whether the instruction after this branch still runs before it is taken.
    pub has_delay_slot: fn(&Instruction) -> bool,
    /// Gives a function its edges, where branches name no labels.
    pub add_edges: Option<fn(&mut Draft, &Program)>,
}

impl Target {
    /// For code with no branch in it, and the defaults of the others.
    pub const PLAIN: Target = Target {
        names: &[],
        signs: &[],
        is_typical: |_| false,
        flow: |_| Flow::Onward,
        has_delay_slot: |_| false,
        add_edges: None,
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    /// Goes on to the next instruction, and takes the address of any block that it names.
    #[default]
    Onward,
    /// Does nothing, but a branch may lead to it though it has no label.
    Join,
    /// Goes on if the callee returns.
    Call,
    /// Goes on, or to the block that it names.
    Branch,
    /// Goes to the block that it names; without one, it is a tail call.
    Jump,
    /// Goes on, or to an address in a register or in memory.
    IndirectBranch,
    /// Goes to such an address.
    IndirectJump,
    /// A return or a trap.
    Leave,
}

/// What may stand before a mnemonic.
const PREFIXES: [&str; 11] =
    ["rep", "repz", "notrack", "rex64", "rex.W", "bnd", "lock", "cs", "ds", "data16", "disp32"];

pub struct Instruction<'a> {
    pub mnemonic: &'a str,
    /// The words and registers after the mnemonic, without punctuation.
    pub operands: Vec<&'a str>,
    /// All that follows the mnemonic, as it is written.
    pub rest: &'a str,
}

impl<'a> Instruction<'a> {
    /// `words` are slices of `text`.
    pub fn new(text: &'a str, mut words: impl Iterator<Item = &'a str>) -> Option<Instruction<'a>> {
        let word = words.find(|word| !PREFIXES.contains(word))?;
        let rest = text[crate::text::Span::of(word, text).end as usize..].trim_ascii();
        // A test for both widths of x86 has `ret{{[l|q]}}`.
        let mnemonic = word.split_once("{{").filter(|(stem, _)| stem.len() > 2).map_or(word, |(stem, _)| stem);
        Some(Instruction { mnemonic, operands: words.collect(), rest })
    }

    fn first(&self) -> &'a str {
        self.operands.first().copied().unwrap_or_default()
    }

    /// Whether the mnemonic is one of these, which blanks part.
    fn is(&self, mnemonics: &str) -> bool {
        is_among(self.mnemonic, mnemonics)
    }

    fn starts_with(&self, starts: &str) -> bool {
        each(starts).any(|start| self.mnemonic.as_bytes().starts_with(start))
    }
}

fn is_among(word: &str, words: &str) -> bool {
    each(words).any(|each| each.first() == word.as_bytes().first() && each == word.as_bytes())
}

/// Every target is asked about each instruction, and splitting a `str` is several times slower.
fn each(words: &str) -> impl Iterator<Item = &[u8]> {
    words.as_bytes().split(|&byte| byte == b' ')
}

/// Whether the operand is one of these prefixes and a number, for which a pattern may have a hole.
fn is_register(operand: &str, prefixes: &str) -> bool {
    let is_number = |rest: &str| rest.parse::<u8>().is_ok() || rest.starts_with("{{") || rest.starts_with("[[");
    each(prefixes).any(|prefix| operand.as_bytes().starts_with(prefix) && is_number(&operand[prefix.len()..]))
}
