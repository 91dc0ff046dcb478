//! What a text takes over from the one that it was edited from.

use std::rc::Rc;

use super::{TestFile, digest};
use crate::ir;
use crate::text::Splice;

/// An edit that changes more definitions of variables has the text read whole.
const MAX_DEFINITIONS: usize = 64;

impl TestFile<'_> {
    /// Keeps the directives and functions of `old` that the splice does not bear on, and reads the others. Gives the
    /// lines outside which all reads as it did: those of the splice, and those that use a variable that it changed.
    pub fn take_over(&mut self, old: &mut TestFile, splice: Splice) -> Option<Splice> {
        let directives = Rc::into_inner(old.directives.take()?)?;
        if !(old.source.is_bare() && self.source.is_bare()) {
            return None;
        }
        let (source, (calls, guessed)) = (&self.source, self.script().check_prefixes(&self.source, None));
        let mut changed = directives.definitions(&old.source, splice.before());
        let code = digest::of_code(&old.source, &directives, splice.before());
        let directives = directives.edited(source, calls, guessed, splice)?;
        let directives = self.directives.get_or_init(|| Rc::new(directives));
        if code == digest::of_code(source, directives, splice.after()) {
            self.code_digest = old.code_digest.clone();
        }
        let defined = directives.definitions(source, splice.after());
        changed = if changed == defined { Vec::new() } else { [changed, defined].concat() };
        if changed.len() > MAX_DEFINITIONS {
            return None;
        }
        let reach = directives.last_use(source, changed, splice.after().end).map_or(splice, |it| splice.widened(it));
        if let Some(module) = old.module.take().and_then(|it| ir::reread(it, source, directives, reach, &|_| None)) {
            self.module = module.into();
        }
        Some(reach)
    }
}
