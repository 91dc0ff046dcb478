//! The `calls` request.

use serde::Serialize;

use super::error::admit_test;
use super::{Error, Suite};
use crate::lit::{self, CheckFile, Condition};
use crate::text::Source;

/// How a test's suite would check it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CallsReport {
    /// In the order in which they run.
    pub calls: Vec<Call>,
    /// The test is expected to fail where any of these holds, and `*` holds everywhere.
    pub xfail: Vec<String>,
    /// It is run only where all of these hold.
    pub requires: Vec<String>,
    /// It is not run where any of these holds.
    pub unsupported: Vec<String>,
    /// The RUN lines and the lines of settings that could not be read, in words for the user.
    pub problems: Vec<String>,
}

/// One invocation of FileCheck.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Call {
    /// Where its RUN line starts, counted from 1.
    pub line: u32,
    /// Its name, in a rustc test.
    pub revision: Option<String>,
    /// What must hold for `%if` to leave it in the command.
    pub condition: Option<String>,
    /// The shell commands that print its input, one a line.
    pub command: String,
    /// The file or the `split-file` part that has its directives, unless that is the whole test.
    pub check_file: Option<String>,
    /// Whether `not` stands before it.
    pub negated: bool,
    /// All of its flags, in the order in which FileCheck reads them.
    pub flag_groups: Vec<FlagGroup>,
    /// The substitutions that are left in the command and the flags, since only lit knows them.
    pub unknown: Vec<String>,
    /// The `-D` flags whose values only lit knows.
    pub unknown_definitions: Vec<String>,
}

/// Flags that stand side by side and have one origin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct FlagGroup {
    /// One argument each.
    pub flags: Vec<String>,
    /// Where they come from, in words for the user.
    pub origin: String,
    /// Whether they were found around the test, and not in it.
    pub from_suite: bool,
}

/// Reads a test's RUN lines, or a rustc test's revisions, and runs nothing. `file` is what `%s` stands for.
///
/// ```
/// use phiscope::api::{Suite, calls};
///
/// let report = calls(&Suite::default(), "; XFAIL: *\n; RUN: opt -S %s | FileCheck %s -v", "a.ll")?;
/// assert_eq!((&*report.calls[0].command, &*report.calls[0].flag_groups[0].flags[0]), ("opt -S a.ll", "-v"));
/// assert_eq!(report.xfail, ["*"]);
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn calls(suite: &Suite, text: &str, file: &str) -> Result<CallsReport, Error> {
    let test = admit_test(file, text)?.in_suite(suite.read.clone());
    let (source, script) = (&test.source, test.script());
    let expressions = |conditions: &[Condition]| conditions.iter().map(|it| it.expression.clone()).collect();
    let unread = test.suite().unread.iter().map(|line| format!("{line} may add flags, but only running it would tell"));
    let problems =
        script.problems.iter().map(|it| format!("line {}: {}", source.line_at(it.span().start).number, it.message));
    Ok(CallsReport {
        calls: script.calls.iter().map(|call| Call::new(call, source)).collect(),
        xfail: expressions(&script.conditions.xfail),
        requires: expressions(&script.conditions.requires),
        unsupported: expressions(&script.conditions.unsupported),
        problems: unread.chain(problems).collect(),
    })
}

impl Call {
    fn new(call: &lit::Call, source: &Source) -> Call {
        let group = |lit::FlagGroup { origin, flags }: &lit::FlagGroup| FlagGroup {
            flags: flags.clone(),
            origin: origin.describe(source),
            from_suite: origin.is_suite(),
        };
        Call {
            line: source.line_at(call.span.start).number,
            revision: call.revision.clone(),
            condition: call.condition.clone(),
            command: call.producer.clone(),
            check_file: match &call.check_file {
                CheckFile::Test => None,
                CheckFile::Part { name, .. } | CheckFile::Other(name) => Some(name.clone()),
            },
            negated: call.negated,
            flag_groups: call.flag_groups.iter().map(group).collect(),
            unknown: call.unknown.clone(),
            unknown_definitions: call.unknown_definitions.clone(),
        }
    }
}

impl FlagGroup {
    /// The flags, quoted for a shell.
    pub fn quoted(&self) -> String {
        lit::join_words(&self.flags)
    }
}
