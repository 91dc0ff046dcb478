//! What the other commands of a RUN line printed, which is often why FileCheck had nothing to match.

use super::report::LoggedError;

/// What comes before a command's errors: in lit's own shell, in its older versions, in bash's trace.
const OPENINGS: [&str; 3] = ["# .---command stderr", "# command stderr:", "+ "];
const CLOSINGS: [&str; 3] = ["# `---", "--", "$ "];
/// The first line with one of these says more than the warnings before it and the stack after it.
const TELLING: [&str; 4] = ["error", "Error", "ERROR", "Assertion"];
const MAX_QUOTED_BYTES: usize = 400;

#[derive(Debug, Default)]
pub struct Complaint {
    line: String,
    is_telling: bool,
    is_printing: bool,
    /// Whether lit says that a command failed. Bash's trace does not tell.
    pub has_failed: bool,
}

impl Complaint {
    /// Takes a line of the log that is not FileCheck's.
    pub fn read(&mut self, line: &str) {
        let starts = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
        if line.trim_start_matches("# ").starts_with("error: command failed with") {
            (self.has_failed, self.is_printing) = (true, false);
        } else if starts(&OPENINGS) || starts(&CLOSINGS) {
            self.is_printing = starts(&OPENINGS);
        } else if self.is_printing && !self.is_telling {
            self.is_telling = TELLING.iter().any(|word| line.contains(word));
            if self.is_telling || self.line.is_empty() {
                self.line = line[..line.floor_char_boundary(MAX_QUOTED_BYTES)].trim_ascii().replace('`', "'");
            }
        }
    }

    pub fn error(&self) -> Option<LoggedError> {
        (!self.line.is_empty()).then(|| LoggedError::unplaced(format!("a command printed `{}`", self.line)))
    }
}
