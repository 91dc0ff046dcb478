//! What the numbers of MLIR's blocks say of a listing's branches.

use super::DraftBlock;
use crate::ir::input::Program;

/// Counts MLIR's terminators against its blocks. MLIR prints blocks as `^bb1`, `^bb2` and so on, so
/// where there is a terminator for each, the first ends `^bb0`, the next `^bb1`.
#[derive(Default)]
pub struct Numbering {
    terminators: usize,
    highest: usize,
    has_other_names: bool,
}

impl Numbering {
    pub fn of(fragments: &[DraftBlock], program: &Program) -> Numbering {
        let mut numbering = Numbering::default();
        fragments.iter().for_each(|fragment| numbering.add(fragment, program));
        numbering
    }

    pub fn add(&mut self, fragment: &DraftBlock, program: &Program) {
        self.terminators += usize::from(fragment.is_ended);
        for target in &fragment.targets {
            match program.name(target.to.span).text.strip_prefix("bb").and_then(|digits| digits.parse().ok()) {
                Some(number) => self.highest = self.highest.max(number),
                None => self.has_other_names = true,
            }
        }
    }

    /// The last block's return need not be shown.
    pub fn fits(&self) -> bool {
        !self.has_other_names && self.highest > 1 && matches!(self.terminators.checked_sub(self.highest), Some(0 | 1))
    }
}
