//! FileCheck: directives, what matched where, and the verdict.

mod cursor;
mod head;
mod mentions;
mod numeric;
mod options;
mod outcome;
mod outline;
mod segment;

pub use head::Kind;
pub use mentions::{Mention, Piece, PieceKind, Variable, pieces, variables};
pub use options::{FlagError, Options};
pub use outcome::{Binding, Checked, Diagnostic, Outcome, Place, Status, Verdict};
pub use outline::{Outline, guess_prefixes, outline};
