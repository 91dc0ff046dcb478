//! How a test is checked: the call, the flags in force, and so which of its directives count.

use super::Document;
use crate::filecheck::{Options, Prefixes};
use crate::ir::{Function, Origin};
use crate::lit::{self, Call, CheckFile};
use crate::text::Span;

pub struct Check {
    /// `None` in a test with no call, and for a log's verdicts.
    pub call: Option<Call>,
    /// As a shell would take them.
    pub flags: String,
    pub options: Result<Options, String>,
    /// Those of the flags or, while the flags cannot be read, those of the call.
    pub prefixes: Prefixes,
}

impl Check {
    /// `flags` stand in for those of the call. With neither, the test's first prefix is checked.
    pub fn new(test: &Document, call: Option<&Call>, flags: Option<&str>) -> Check {
        let written = || call.map_or_else(|| guessed_flags(test), |call| lit::join_words(&call.flags));
        let flags = flags.map_or_else(written, str::to_owned);
        let words = lit::split_words(&flags).map_err(|problem| problem.message);
        let parse = |words: Vec<String>| call.map_or_else(|| Options::parse(&words), |call| call.options(&words));
        let options = words.and_then(|words| parse(words).map_err(|error| error.message));
        let of_call = || Prefixes::checking(call.map(Call::prefixes).unwrap_or_default());
        let prefixes = options.as_ref().map_or_else(|_| of_call(), Prefixes::of);
        Check { call: call.cloned(), flags, options, prefixes }
    }

    pub fn check_file(&self) -> &CheckFile {
        self.call.as_ref().map_or(&CheckFile::Test, |call| &call.check_file)
    }

    pub fn is_negated(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.negated)
    }

    /// Whether a directive of this prefix at this offset is read.
    pub fn reads(&self, prefix: &str, offset: u32) -> bool {
        self.prefixes.check.iter().any(|it| it == prefix) && self.part().is_none_or(|part| part.contains(offset))
    }

    /// Whether a function of the test is spelled by directives that are not read.
    pub fn ignores(&self, function: &Function) -> bool {
        matches!(&function.origin, Origin::Checks { prefix } if !self.reads(prefix, function.span.start))
    }

    pub fn part_holds(&self, function: &Function) -> bool {
        self.part().is_some_and(|part| part.contains(function.span.start))
    }

    /// Whether a function of the test is spelled by the directives that are read, or is written in their part.
    pub fn singles_out(&self, function: &Function) -> bool {
        if function.origin == Origin::Code { self.part_holds(function) } else { !self.ignores(function) }
    }

    /// The `split-file` part that is the check file, if one is.
    pub fn part(&self) -> Option<Span> {
        if let CheckFile::Part { body, .. } = self.check_file() { Some(*body) } else { None }
    }
}

fn guessed_flags(test: &Document) -> String {
    let guessed = test.prefixes();
    let lacks_default = !guessed.contains(&Prefixes::default().check[0]);
    guessed.first().filter(|_| lacks_default).map(|first| format!("--check-prefix={first}")).unwrap_or_default()
}
