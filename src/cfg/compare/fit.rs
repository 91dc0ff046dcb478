//! Whether two lists of atoms say the same, where either may have holes.

use super::atoms::{Atom, Version};

/// Fitting goes back over a hole at most this many times.
const MOST_RETRIES: usize = 500;

/// How the atoms of a pattern and of a text relate.
pub trait Equivalence {
    /// Whether the pattern's atom stands for any run of atoms.
    fn is_open(&self, atom: Atom) -> bool;
    fn agree(&self, pattern: Atom, text: Atom) -> bool;
}

/// Whether `text` is what `pattern` says. A directive, as in FileCheck, need only be found within it.
fn fits(pattern: &[Atom], text: &[Atom], is_directive: bool, equivalence: &dyn Equivalence) -> bool {
    let (mut in_pattern, mut in_text, mut retries) = (0, 0, 0);
    let mut retry_from = is_directive.then_some((0, 0));
    // A directive may start or end within a word, as `return` does in `func.return`. Numbers must be whole.
    let is_part = |at: usize, own: Atom, other: Atom| match (own, other) {
        (Atom::Text(own), Atom::Text(other)) if is_directive && own.contains(|it: char| it.is_ascii_alphabetic()) => {
            at == 0 && other.ends_with(own) || at + 1 == pattern.len() && other.starts_with(own)
        }
        _ => false,
    };
    loop {
        match (pattern.get(in_pattern), text.get(in_text)) {
            (None, rest) if rest.is_none() || is_directive => return true,
            (Some(&atom), _) if equivalence.is_open(atom) => {
                in_pattern += 1;
                retry_from = Some((in_pattern, in_text));
            }
            (Some(&atom), Some(&other)) if equivalence.agree(atom, other) || is_part(in_pattern, atom, other) => {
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

/// Any name may be any other.
pub struct Shapes;

impl Equivalence for Shapes {
    fn is_open(&self, atom: Atom) -> bool {
        matches!(atom, Atom::Hole | Atom::Variable(_))
    }

    fn agree(&self, pattern: Atom, text: Atom) -> bool {
        pattern == text || matches!((pattern, text), (Atom::Name(_), Atom::Name(_)))
    }
}

/// Whether two lists of atoms agree, where those of a version that is a pattern are taken as one.
pub fn either_fits(versions: &[Version; 2], atoms: [&[Atom]; 2], equivalences: [&dyn Equivalence; 2]) -> bool {
    let fits_other = |own: usize| fits(atoms[own], atoms[1 - own], versions[own].is_pattern(), equivalences[own]);
    match versions.each_ref().map(Version::is_pattern) {
        [true, true] => fits_other(0) || fits_other(1),
        [_, second] => fits_other(usize::from(second)),
    }
}
