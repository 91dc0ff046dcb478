//! What of the test the chosen call checks.

use crate::ir::{Function, Origin};
use crate::lit::CheckFile;
use crate::text::Span;
use crate::viewer::Viewer;

pub struct Scope {
    prefixes: Vec<String>,
    /// The `split-file` part that is the check file, if one is.
    part: Option<Span>,
}

impl Scope {
    /// Whether the call reads a directive of this prefix at this offset.
    pub fn checks(&self, prefix: &str, offset: u32) -> bool {
        self.prefixes.iter().any(|it| it == prefix) && self.part.is_none_or(|part| part.contains(offset))
    }

    /// Whether a function of the test is spelled by directives that the call does not read.
    pub fn ignores(&self, function: &Function) -> bool {
        matches!(&function.origin, Origin::Checks { prefix } if !self.checks(prefix, function.span.start))
    }

    pub fn part_holds(&self, function: &Function) -> bool {
        self.part.is_some_and(|part| part.contains(function.span.start))
    }

    /// Whether a function of the test is spelled by the call's directives, or is written in its part.
    pub fn singles_out(&self, function: &Function) -> bool {
        if function.origin == Origin::Code { self.part_holds(function) } else { !self.ignores(function) }
    }
}

impl Viewer {
    pub(in crate::viewer) fn scope(&self) -> Scope {
        let part = self.call(self.settings.run).and_then(|call| match call.check_file {
            CheckFile::Part { body, .. } => Some(body),
            _ => None,
        });
        Scope { prefixes: self.active_prefixes(), part }
    }
}
