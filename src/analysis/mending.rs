//! The repairs for a failing analysis, held against the outputs of the test's other calls.

use std::rc::Rc;

use super::{Analysis, Check, Document, Pane, Verdicts};
use crate::filecheck::{Options, Verdict};
use crate::lit::{CheckFile, ExpectedFailure};
use crate::repair::fix::{self, Accepted, Choice, Reader, Repairs, Seen};

/// Another call of the test, with its output if that is known to be its own.
pub type OtherCall = (Check, Option<Rc<Document>>);

pub struct Mending {
    analysis: Rc<Analysis>,
    others: Vec<OtherCall>,
    /// Its mismatches are those of the analysis.
    pub repairs: Repairs,
}

impl Check {
    /// The options of a call whose directives can be edited to suit its output, or why they cannot.
    pub fn editable_options(&self) -> Result<&Options, &'static str> {
        match &self.options {
            _ if self.is_negated() => Err("this call is meant to fail"),
            _ if *self.check_file() != CheckFile::Test => Err("this call does not read the test's own file"),
            Ok(options) if options.unknown_variables.is_empty() => Ok(options),
            Ok(_) => Err("only lit knows one of this call's values"),
            Err(_) => Err("the flags cannot be read"),
        }
    }

    fn reader<'a>(&self, output: Seen<'a>) -> Option<Reader<'a>> {
        let run_line = self.call.as_ref().map(|call| call.span);
        Some(Reader { options: self.editable_options().ok()?.clone(), output, run_line })
    }
}

impl Analysis {
    /// Whether there are mismatches that the test does not ask for.
    pub fn wants_repair(&self) -> bool {
        let is_wanted = self.check.is_negated() || self.expected_failure() == Some(ExpectedFailure::Always);
        !is_wanted
            && self
                .matching()
                .is_some_and(|it| it.outcome.verdict == Verdict::Fail && !it.explanation.groups.is_empty())
    }

    /// The analysed call comes first.
    fn readers<'a>(&'a self, others: &'a [OtherCall]) -> Result<Vec<Reader<'a>>, &'static str> {
        if let Verdicts::Log(logged) = &self.verdicts {
            return match logged.is_excerpt(Pane::Test) {
                true => Err("the whole test is not open"),
                false => Reader::of_logged(&self.test, &logged.failure).or(Err("the log's flags cannot be read")),
            };
        }
        self.check.editable_options()?;
        let other =
            |(check, output): &'a OtherCall| check.reader(output.as_ref().map_or(Seen::Unknown, |it| Seen::Whole(it)));
        Ok(self.check.reader(Seen::Whole(&self.output)).into_iter().chain(others.iter().filter_map(other)).collect())
    }
}

impl Mending {
    /// The error says why nothing can be repaired.
    pub fn new(analysis: Rc<Analysis>, others: Vec<OtherCall>) -> Result<Mending, &'static str> {
        let repairs = fix::fix(&analysis.test, &analysis.readers(&others)?, 0);
        // The verdict is on the bytes as given, and the repairs are of the editor's text.
        let own = analysis
            .matching()
            .iter()
            .flat_map(|it| &it.explanation.mismatches)
            .map(|it| it.directive)
            .collect::<Vec<_>>();
        let is_same = repairs.explanation.mismatches.iter().map(|it| it.directive).eq(own);
        match analysis.logged() {
            _ if is_same => Ok(Mending { analysis, others, repairs }),
            Some(_) => Err("the test is no longer the version that ran"),
            None => Err("the files' encoding changes what matches"),
        }
    }

    pub fn accept(&self, choice: &Choice) -> Option<Accepted> {
        self.repairs.accept(&self.analysis.test, &self.analysis.readers(&self.others).ok()?, choice)
    }

    /// The test's line that makes one of the calls that [`Repairs`] counts.
    pub fn line_of(&self, call: usize) -> Option<u32> {
        let run_line = self.analysis.readers(&self.others).ok()?.get(call)?.run_line?;
        Some(self.analysis.test.line_number(run_line.start))
    }
}
