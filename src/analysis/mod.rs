//! All that is known of a test with one call's output, each thing computed on first use. Knows nothing of
//! the page: what is chosen, selected or in view is the viewer's.
//!
//! An [`Analysis`] never changes. An edit makes a new [`Document`] and a new analysis, which shares the
//! document that was not edited, and takes over what was known of the functions that the edit does not touch.

mod catalog;
mod check;
mod document;
mod edited;
mod links;
mod log;
mod matching;
mod mending;
pub mod placement;
mod problems;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::cfg::FunctionView;
use crate::filecheck::{Directives, Outcome, Verdict};
use crate::ir::{self, Function, FunctionId, Module};
use crate::lit::{self, ExpectedFailure};
use crate::review::Review;
use crate::text::{Place, Span};
pub use catalog::{Catalog, Entry, GraphKey, Version};
pub use check::Check;
pub use document::{Document, File, Revision};
pub use edited::Inheritance;
pub use log::{Log, LoggedRun, is_log};
pub use matching::Matching;
pub use mending::Mending;
pub use problems::{Problem, Site};

/// One of the two texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pane {
    #[default]
    Test,
    Output,
}

/// Which function of which text's module.
pub type Address = (Pane, FunctionId);

/// Where the verdict comes from.
pub enum Verdicts {
    Matcher,
    Log(LoggedRun),
    /// The output is not known to be that of any call.
    None,
    /// There is no output: the second text is a later version of the first.
    Versions,
}

pub struct Analysis {
    pub test: Rc<Document>,
    pub output: Rc<Document>,
    pub check: Check,
    pub verdicts: Verdicts,
    /// Tells it from every other analysis.
    pub revision: Revision,
    known: Known,
}

/// What has been asked for so far.
#[derive(Default)]
struct Known {
    directives: OnceCell<Rc<Directives>>,
    /// One that was taken over, until it is explained.
    outcome: Cell<Option<Outcome>>,
    matching: OnceCell<Option<Matching>>,
    catalog: OnceCell<Catalog>,
    problems: OnceCell<Vec<Problem>>,
    under_mlir: OnceCell<Option<(String, Verdict)>>,
    review: OnceCell<Review>,
    ties: links::LastTies,
    followed: OnceCell<Option<Rc<Module>>>,
}

impl Pane {
    pub const BOTH: [Pane; 2] = [Pane::Test, Pane::Output];

    pub fn of(place: Place) -> Option<(Pane, Span)> {
        match place {
            Place::Test(span) => Some((Pane::Test, span)),
            Place::Input(span) => Some((Pane::Output, span)),
            Place::Flags => None,
        }
    }
}

impl Analysis {
    pub fn new(test: Rc<Document>, output: Rc<Document>, check: Check, verdicts: Verdicts) -> Analysis {
        Analysis { test, output, check, verdicts, revision: Revision::next(), known: Known::default() }
    }

    pub fn document(&self, pane: Pane) -> &Rc<Document> {
        if pane == Pane::Test { &self.test } else { &self.output }
    }

    /// The ids of blocks and edges are those of this module, and not of the document's own.
    pub fn module(&self, pane: Pane) -> &Module {
        self.followed(pane).map_or_else(|| self.document(pane).module(), Rc::as_ref)
    }

    /// The test's functions with the edges of Expected following what the captures matched, where that changes any.
    pub fn followed(&self, pane: Pane) -> Option<&Rc<Module>> {
        let follow = || {
            let bindings = self.matching()?.outcome.directives.iter().flat_map(|directive| &directive.bindings);
            ir::follow_captures(&self.test.source, self.test.directives(), self.test.module(), bindings).map(Rc::new)
        };
        (pane == Pane::Test).then(|| self.known.followed.get_or_init(follow))?.as_ref()
    }

    pub fn function(&self, (pane, function): Address) -> &Function {
        &self.module(pane).functions[function]
    }

    pub fn view(&self, (pane, function): Address) -> FunctionView<'_> {
        FunctionView { source: &self.document(pane).source, module: self.module(pane), function }
    }

    pub fn logged(&self) -> Option<&LoggedRun> {
        if let Verdicts::Log(logged) = &self.verdicts { Some(logged) } else { None }
    }

    pub fn is_pair(&self) -> bool {
        matches!(self.verdicts, Verdicts::Versions)
    }

    /// One file: what differs between two versions or, between a test and its output, in the code.
    pub fn review(&self) -> &Review {
        self.known.review.get_or_init(|| Review::of_files([&self.test, &self.output], self.is_pair()))
    }

    /// Whether a text is only the lines that a log quotes.
    pub fn is_excerpt(&self, pane: Pane) -> bool {
        self.logged().is_some_and(|logged| logged.is_excerpt(pane))
    }

    /// Those of every prefix, checked or not.
    pub fn directives(&self) -> &Directives {
        self.known.directives.get_or_init(|| self.test.directives_beside(&self.check.prefixes))
    }

    /// `None` where there is nothing to match: no output, bad flags, or a call on another file.
    pub fn matching(&self) -> Option<&Matching> {
        let matching = self.known.matching.get_or_init(|| match &self.verdicts {
            Verdicts::Log(logged) => logged.matching(&self.test, &self.output),
            Verdicts::Matcher if self.output.exists() && self.has_checks() => {
                Matching::run(&self.test, &self.check, &self.output, self.known.outcome.take())
            }
            Verdicts::Matcher | Verdicts::None | Verdicts::Versions => None,
        });
        matching.as_ref()
    }

    /// What the test's `XFAIL` lines say. A log has lit's own word on that.
    pub fn expected_failure(&self) -> Option<ExpectedFailure> {
        self.test.script().conditions.expected_failure().filter(|_| self.logged().is_none())
    }

    /// The flags that MLIR's suite would give, with the verdict under them, if the test may be of that suite and
    /// they would change its verdict.
    pub fn under_mlir(&self) -> Option<&(String, Verdict)> {
        let other = || {
            let own = self.matching().filter(|_| self.logged().is_none())?.outcome.verdict;
            let (call, words) = (self.check.call.as_ref(), lit::split_words(&self.check.flags).ok()?);
            let flags = lit::join_words(&self.test.script().flags_in_mlir(call, &words)?);
            let verdict = matching::verdict(&self.test, &Check::new(&self.test, call, Some(&flags)), &self.output)?;
            (verdict != own).then_some((flags, verdict))
        };
        self.known.under_mlir.get_or_init(other).as_ref()
    }

    pub fn catalog(&self) -> &Catalog {
        self.known.catalog.get_or_init(|| {
            Catalog::new(self.module(Pane::Test), self.module(Pane::Output), &self.check, self.is_pair())
        })
    }

    /// Why the test fails, what it misses, and what was not understood, in that order.
    pub fn problems(&self) -> &[Problem] {
        self.known.problems.get_or_init(|| if self.is_pair() { Vec::new() } else { problems::gather(self) })
    }

    fn has_checks(&self) -> bool {
        self.check.call.is_some() || !self.directives().outlines.is_empty()
    }
}
