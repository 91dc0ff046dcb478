//! What is wrong with a text: FileCheck's errors, mismatches, warnings, and what a reader did not understand.
//!
//! The message is for people. Code that must tell diagnostics apart reads `code` and `subject`.

use serde::{Deserialize, Serialize};

use super::{Edit, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// Backticks mark code.
    pub message: String,
    pub place: Place,
    /// Other places, each with its label.
    pub notes: Vec<(Place, String)>,
    /// The name that it is about, such as a prefix.
    pub subject: Option<Box<str>>,
    pub fix: Option<Box<Fix>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// A directive does not hold.
    Mismatch,
    /// FileCheck refuses a directive, a flag or an input.
    Refused,
    /// FileCheck refuses a prefix, the subject, that no directive has.
    NoDirective,
    /// The limit is ours, so the real answer is unknown.
    Limit,
    /// A RUN line, or a command line, that cannot be read.
    RunLine,
    Query,
    /// IR that was not understood.
    Ir,
    /// A warning, under its rule's name. Made only from a `diagnose::Rule`.
    Lint(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// In the test, or in the one text that a reader was given.
    Test(Span),
    Input(Span),
    /// In neither text.
    Flags,
}

/// A change that removes a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// Of the test: in order, and apart from each other.
    pub edits: Vec<Edit>,
}

impl Diagnostic {
    pub fn new(code: impl Into<Code>, place: impl Into<Place>, message: impl Into<String>) -> Diagnostic {
        let (code, place, message) = (code.into(), place.into(), message.into());
        let severity = match code {
            Code::RunLine | Code::Lint(_) => Severity::Warning,
            Code::Ir => Severity::Note,
            _ => Severity::Error,
        };
        Diagnostic { code, severity, message, place, notes: Vec::new(), subject: None, fix: None }
    }

    pub fn with_notes(self, notes: Vec<(Place, String)>) -> Diagnostic {
        Diagnostic { notes, ..self }
    }

    pub fn with_subject(self, subject: &str) -> Diagnostic {
        Diagnostic { subject: Some(subject.into()), ..self }
    }

    pub fn with_fix(self, title: impl Into<String>, edits: Vec<Edit>) -> Diagnostic {
        Diagnostic { fix: Some(Box::new(Fix { title: title.into(), edits })), ..self }
    }

    /// Empty where it is in neither text.
    pub fn span(&self) -> Span {
        match self.place {
            Place::Test(span) | Place::Input(span) => span,
            Place::Flags => Span::default(),
        }
    }

    /// As another command's error in a log is. No mismatch stands for such an error.
    pub fn is_about_no_line(&self) -> bool {
        self.place == Place::Flags && self.notes.is_empty()
    }
}

impl Code {
    pub fn rule(self) -> Option<&'static str> {
        if let Code::Lint(name) = self { Some(name) } else { None }
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Place {
        Place::Test(span)
    }
}
