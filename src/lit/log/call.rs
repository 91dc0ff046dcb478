//! Which of a test's calls of FileCheck a failure is of.

use super::failure::Failure;
use super::given::GivenTest;
use crate::lit::command_line::prefixes_of;
use crate::lit::{Call, CallId, Script, without_repeats};
use crate::text::Source;

impl Failure {
    /// The call that failed: by its prefixes, and among those by its revision, its line and its flags.
    /// `None` if the log fits no call, or several that differ. `script` is that of `test`.
    pub fn call(&self, test: &Source, script: &Script) -> Option<CallId> {
        let fitting = self.fitting_calls(test, script);
        let (&first, others) = fitting.split_first()?;
        let asked = |id: CallId| (&script.calls[id].flags, &script.calls[id].producer);
        others.iter().all(|&other| asked(other) == asked(first)).then_some(first)
    }

    /// The calls that fit the log best.
    fn fitting_calls(&self, test: &Source, script: &Script) -> Vec<CallId> {
        let wanted = if self.has_command { prefixes_of(&self.flags) } else { self.report.prefixes.clone() };
        let revision = self.name.rsplit_once('#').map(|(_, revision)| revision);
        let rank = |call: &Call| {
            let own = call.prefixes();
            let has_prefixes = wanted.iter().all(|prefix| own.contains(prefix));
            let is_on_line = self.run_line == Some(test.line_at(call.span.start).number);
            let is_revision = revision.is_some() && call.revision.as_deref() == revision;
            // A suite adds flags to those of the RUN line, and the log may show those or not.
            let has_flags = self.has_command && call.flags_without_suite().iter().all(|flag| self.flags.contains(flag));
            let fit = (has_prefixes, is_revision, self.has_command && own == wanted, is_on_line, has_flags);
            (!call.negated && (has_prefixes || is_on_line || is_revision)).then_some(fit)
        };
        let ranks: Vec<_> = script.calls.iter_enumerated().filter_map(|(id, call)| Some((id, rank(call)?))).collect();
        let best = ranks.iter().map(|&(_, rank)| rank).max();
        ranks.into_iter().filter(|&(_, rank)| Some(rank) == best).map(|(id, _)| id).collect()
    }

    /// Those of the logged command, or else of the test's first call that could have given these messages.
    pub(super) fn prefixes(&self, test: &GivenTest) -> Vec<String> {
        let of_call = || {
            let script = test.script();
            self.fitting_calls(test.source, script).first().map(|&id| script.calls[id].prefixes())
        };
        let prefixes = if self.has_command { None } else { of_call() }.unwrap_or_else(|| prefixes_of(&self.flags));
        without_repeats([prefixes.as_slice(), &self.report.prefixes].concat())
    }
}
