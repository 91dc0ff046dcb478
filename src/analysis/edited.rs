//! What an analysis takes over from the one before an edit: the outcome, and the edges that its captures decide.

use std::rc::Rc;

use super::matching::is_direct;
use super::{Analysis, Document, Revision, Verdicts};
use crate::filecheck::{self, Edited, Options, Outcome};
use crate::ir::{self, Module};
use crate::text::{Span, Splice};

/// It holds no document, so that the one that is edited can give up what was read of it.
pub struct Inheritance {
    /// Of the test and the output.
    revisions: [Revision; 2],
    options: Options,
    outcome: Outcome,
    followed: Option<Module>,
}

impl Inheritance {
    pub fn of(analysis: Analysis) -> Option<Inheritance> {
        let is_matched = analysis.is_matched_directly();
        let Analysis { test, output, check, known, .. } = analysis;
        let outcome = known.matching.into_inner().flatten().map(|matching| matching.outcome);
        Some(Inheritance {
            revisions: [test.revision, output.revision],
            options: check.options.ok().filter(|_| is_matched)?,
            outcome: outcome.or(known.outcome.take())?,
            followed: known.followed.into_inner().flatten().and_then(Rc::into_inner),
        })
    }

    /// `heir` is the analysis after `splice` made one document of another. Outside `reach`, those read alike.
    pub fn pass_to(
        self,
        heir: &Analysis,
        (old, new): (&Document, &Document),
        splice: Splice,
        reach: Splice,
    ) -> Option<()> {
        let (Analysis { test, output, .. }, options) = (heir, heir.check.options.as_ref().ok()?);
        let revisions = self.revisions.map(|it| if it == old.revision { new.revision } else { it });
        if revisions != [test.revision, output.revision] || *options != self.options || !heir.is_matched_directly() {
            return None;
        }
        let is_of_test = new.revision == test.revision;
        let edited = if is_of_test { Edited::Test(splice, old.bytes()) } else { Edited::Input(splice) };
        let (outcome, changed) = filecheck::recheck(test.bytes(), output.bytes(), options, self.outcome, edited)?;
        let reach = match is_of_test {
            true if changed.is_empty() => reach,
            true => reach.widened(changed),
            false => Splice::in_place(changed),
        };
        let bindings = |within: Span| outcome.directives_in(within).flat_map(|(_, checked)| &checked.bindings);
        let refollow =
            |it| ir::refollow_captures(&test.source, test.directives(), test.module(), (it, reach), bindings);
        if let Some(followed) = self.followed.and_then(refollow) {
            heir.known.followed.get_or_init(|| Some(Rc::new(followed)));
        }
        heir.known.outcome.set(Some(outcome));
        Some(())
    }
}

impl Analysis {
    fn is_matched_directly(&self) -> bool {
        matches!(self.verdicts, Verdicts::Matcher) && is_direct(&self.test, &self.check, &self.output)
    }
}
