//! Where a call's flags come from, and `FILECHECK_OPTS`, whose words FileCheck reads before its command line.

use std::fmt;

use crate::text::{Source, Span};

/// What MLIR's suite puts in `FILECHECK_OPTS`.
pub const MLIR_FLAGS: [&str; 2] = ["-enable-var-scope", "--allow-unused-prefixes=false"];

pub const VARIABLE: &str = "FILECHECK_OPTS";
/// Stands in a new value of the variable for its old one.
pub const OLD_VALUE: &str = "$FILECHECK_OPTS";

/// Flags that stand side by side and have one origin. Never empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FlagGroup {
    pub origin: FlagOrigin,
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FlagOrigin {
    /// The call's own arguments, or a rustc test's `filecheck-flags`.
    RunLine,
    /// `FILECHECK_OPTS`, as `export` or `env` sets it in the RUN line with this span.
    Environment(Span),
    /// A line of one of the suite's settings files.
    Settings(SettingsLine),
    /// The test lies under `mlir/test`, and its suite's own file is not at hand.
    MlirPath,
    /// What rustc's test runner gives to every call.
    Compiletest,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SettingsLine {
    pub path: String,
    /// Counted from 1.
    pub line: u32,
}

impl fmt::Display for SettingsLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "pasted settings" } else { &self.path };
        write!(formatter, "{path}:{}", self.line)
    }
}

impl FlagOrigin {
    /// The words that follow "from".
    pub fn describe(&self, test: &Source) -> String {
        match self {
            FlagOrigin::RunLine => "the test".into(),
            FlagOrigin::Environment(span) => format!("{VARIABLE} on line {}", test.line_at(span.start).number),
            FlagOrigin::Settings(line) => line.to_string(),
            FlagOrigin::MlirPath => "the path under mlir/test".into(),
            FlagOrigin::Compiletest => "compiletest".into(),
        }
    }

    /// Whether it was found around the test, and not in it.
    pub fn is_suite(&self) -> bool {
        matches!(self, FlagOrigin::Settings(_) | FlagOrigin::MlirPath)
    }
}

impl FlagGroup {
    pub fn new(origin: FlagOrigin, flags: Vec<String>) -> Option<FlagGroup> {
        (!flags.is_empty()).then_some(FlagGroup { origin, flags })
    }
}

pub fn all_flags<'a>(groups: impl IntoIterator<Item = &'a FlagGroup>) -> Vec<String> {
    groups.into_iter().flat_map(|group| group.flags.iter().cloned()).collect()
}

/// The bytes that a copy of them takes.
pub fn size(groups: &[FlagGroup]) -> usize {
    groups.iter().flat_map(|group| &group.flags).map(String::len).sum()
}

/// The value of `FILECHECK_OPTS` at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Environment {
    pub groups: Vec<FlagGroup>,
}

impl Environment {
    pub fn set(&mut self, value: &str, origin: &FlagOrigin) {
        let value = value.replace("${FILECHECK_OPTS}", OLD_VALUE);
        let mut old = std::mem::take(&mut self.groups);
        for (index, part) in value.split(OLD_VALUE).enumerate() {
            if index > 0 {
                self.groups.append(&mut old);
            }
            self.groups.extend(FlagGroup::new(origin.clone(), split_arguments(part)));
        }
    }

    /// Does what `words` do to the variable: those before a program, or an `export` or `unset` command.
    pub fn apply(&mut self, words: &[String], origin: &FlagOrigin) {
        for word in words {
            match word.split_once('=') {
                Some((VARIABLE, value)) => self.set(value, origin),
                // The bare name follows `unset` or `env -u`. LLVM defines its substitution as the latter.
                None if word == VARIABLE && words[0] != "export" => self.groups.clear(),
                None if word == "-i" || word == "%ProtectFileCheckOutput" => self.groups.clear(),
                _ => {}
            }
        }
    }
}

/// Splits text as LLVM's tools split `FILECHECK_OPTS` and response files.
///
/// Unlike a shell's, these words have no comments, and a backslash escapes in either kind of quotes.
pub fn split_arguments(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', _) => word.push(characters.next().unwrap_or('\\')),
            ('"' | '\'', None) => quote = Some(character),
            (_, Some(open)) if open == character => quote = None,
            (' ' | '\t' | '\r' | '\n', None) => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}
