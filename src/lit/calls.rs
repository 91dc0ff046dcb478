//! A call: one invocation of FileCheck, with its flags and the commands that make its input.

use super::command_line;
use super::flags::{self, FlagGroup};
use crate::filecheck::{FlagError, Options, Prefixes};
use crate::text::Span;

index_vec::define_index_type! { pub struct CallId = u32; }

/// One invocation of FileCheck.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// Its RUN line, from the first keyword to the end of the last continuation.
    pub span: Span,
    /// Which of the RUN lines holds it, from 1.
    pub run: usize,
    /// In a rustc test, whose revisions stand for RUN lines.
    pub revision: Option<String>,
    /// All that FileCheck reads, in its order, but for the check file and `--input-file`.
    pub flags: Vec<String>,
    /// The same flags, by where they come from.
    pub flag_groups: Vec<FlagGroup>,
    /// The shell commands that print the input, one a line. Empty where nothing is piped in.
    pub producer: String,
    /// Whether `not` stands before it.
    pub negated: bool,
    pub check_file: CheckFile,
    /// The substitutions in `producer` and `flags` that only the suite's configuration knows.
    pub unknown: Vec<String>,
    /// The `-D` flags whose values only lit knows, since they hold a path, one of those substitutions or a shell's value.
    pub unknown_definitions: Vec<String>,
    /// What must hold for `%if` to leave this call in the command.
    pub condition: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CheckFile {
    Test,
    /// Made by `split-file`. With `leading_lines`, empty lines keep `body` on its line numbers.
    Part {
        name: String,
        body: Span,
        leading_lines: bool,
    },
    Other(String),
}

impl Call {
    /// The flags that are left when the user turns the suite's off.
    pub fn flags_without_suite(&self) -> Vec<String> {
        flags::all_flags(self.flag_groups.iter().filter(|group| !group.origin.is_suite()))
    }

    /// Reads this call's flags, or the user's edit of them. A value that only lit knows stands for
    /// anything, until the user changes it or defines its variable again.
    pub fn options(&self, flags: &[String]) -> Result<Options, FlagError> {
        let mut options = Options::parse(flags)?;
        for flag in &self.unknown_definitions {
            options.make_unknown(flag.trim_start_matches('-').strip_prefix('D').unwrap_or_default());
        }
        Ok(options)
    }

    pub fn prefixes(&self) -> Vec<String> {
        command_line::prefixes_of(&self.flags)
    }

    pub fn all_prefixes(&self) -> Prefixes {
        Prefixes { check: self.prefixes(), comment: command_line::comment_prefixes_of(&self.flags) }
    }
}
