//! FileCheck: directives, what matched where, and the verdict. Knows no IR.
//!
//! There are two ways in. [`check`] is exact: it works on the bytes as given, and refuses what FileCheck
//! refuses. [`outline`] serves editors and readers: it takes half-written text, and never fails.

mod blocks;
mod budget;
mod cursor;
mod dag;
mod definitions;
mod directives;
mod head;
mod input;
mod invisible;
mod malformed;
mod matcher;
mod mentions;
mod names;
mod numeric;
mod options;
mod outcome;
mod outline;
mod pattern;
mod plan;
mod reader;
mod recheck;
mod record;
mod regex;
mod run;
mod segment;
#[cfg(test)]
mod tests;
mod unknown;
mod values;

pub use crate::text::{Diagnostic, Place};
pub use directives::{Directives, MAX_PREFIXES, OutlineId};
pub use head::{Kind, SUFFIXES, is_word_byte};
pub use mentions::{Mention, Piece, PieceKind, Variable, pieces, variables};
pub use options::{FlagError, Options, Prefixes};
pub use outcome::{Binding, Checked, DirectiveId, Outcome, Status, Verdict, quoted};
pub use outline::{Outline, guess_prefixes, is_remark, outline, without_suffix};
pub use recheck::{Edited, recheck};
pub use run::{check, malformed};

/// The matcher's parts, for a pass that searches in another order than FileCheck's.
pub mod engine {
    pub use super::blocks::Blocks;
    pub use super::budget::{Budget, Exhausted};
    pub use super::dag::DagGroup;
    pub use super::input::{Input, fold_blanks, line_breaks};
    pub use super::invisible::{find_invisible, is_utf16};
    pub use super::matcher::Matcher;
    pub use super::pattern::{Part, PartKind, Pattern};
    pub use super::plan::{Directive, Plan};
    pub use super::values::{Unusable, Value, Values};
}
