//! Why a part of a test or of a flag cannot be used.

use super::outcome::quoted;
use crate::text::{Code, Diagnostic, Place, Span};

#[derive(Clone, Debug)]
pub struct Malformed {
    pub span: Span,
    pub message: String,
    pub effect: Effect,
}

/// What a fault does to the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// FileCheck exits with 2 or, in an `--implicit-check-not`, goes on with what it has read.
    Rejects,
    /// FileCheck exits with 1 at once.
    Aborts,
    /// The limit is ours, so FileCheck's answer is unknown.
    PastLimit,
}

impl Malformed {
    pub fn new(span: Span, message: impl Into<String>) -> Malformed {
        Malformed { span, message: message.into(), effect: Effect::Rejects }
    }

    pub fn with_effect(self, effect: Effect) -> Malformed {
        Malformed { effect, ..self }
    }

    /// For a fault whose span is of `flag`'s value, and not of the test.
    pub fn of_flag(self, flag: &str) -> Diagnostic {
        let message = format!("{}: {}", quoted(flag.as_bytes()), self.message);
        Diagnostic { message, place: Place::Flags, ..self.into() }
    }
}

impl From<Malformed> for Diagnostic {
    fn from(fault: Malformed) -> Diagnostic {
        let code = if fault.effect == Effect::PastLimit { Code::Limit } else { Code::Refused };
        Diagnostic::new(code, fault.span, fault.message)
    }
}
