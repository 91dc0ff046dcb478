//! The commands of one test as its log traces them, with what they printed and how they ended.
//!
//! lit's own shell gives each command its output and its status. Bash's trace gives the commands, then
//! what they all printed, and one status for the test; so does compiletest, for its one command.

use super::exit::Exit;
use crate::lit::command_line::{CommandLine, prefixes_of};
use crate::lit::pipeline;

const RUN_MARK: &str = "RUN: at line ";
/// What stands before a command: in lit's own shell, in its older versions or at a prompt.
const COMMAND_MARKS: [&str; 2] = ["# executed command: ", "$ "];
const STDOUT_MARKS: [&str; 6] = [
    "Command Output (stdout):",
    "# .---command stdout",
    "# command output:",
    "# .---redirected output",
    "# redirected output",
    "--- stdout ---",
];
const STDERR_MARKS: [&str; 4] =
    ["Command Output (stderr):", "# .---command stderr", "# command stderr:", "--- stderr ---"];
/// How the lines start that are the harness's own, and say nothing.
const FRAMES: [&str; 8] = [
    "# `---",
    "# note: command had no output",
    "note: command had no output",
    "Script:",
    "stdout: none",
    "stderr: none",
    "```",
    "------------------------------------------",
];

/// A line that starts another command, and so ends whatever FileCheck was printing.
pub enum Step<'a> {
    /// With the command as lit expanded it, if that is on the line or on the next.
    RunLine(u32, Option<&'a str>),
    /// One whose output follows.
    Command(&'a str),
    /// One of bash's, which may run beside others.
    Traced(&'a str),
    Compiletest(&'a str),
}

#[derive(Debug, Default)]
pub struct Trace<'a> {
    pub run_line: Option<u32>,
    expanded: Option<&'a str>,
    /// Those of the current RUN line.
    commands: Vec<&'a str>,
    pub command_line: Option<CommandLine>,
    /// Whether the output is the last command's alone.
    is_one_command: bool,
    is_in_stdout: bool,
    stdout: Vec<&'a str>,
    stderr: Vec<&'a str>,
    /// The first command of the RUN line of which lit says that it failed.
    pub failed: Option<Ended<'a>>,
    /// The whole test's.
    pub exit: Option<Exit>,
    pub timeout: Option<&'a str>,
    /// Before version 18, lit lists all the RUN lines first.
    script: Vec<(u32, &'a str)>,
}

#[derive(Debug, Default)]
pub struct Ended<'a> {
    pub command: Option<&'a str>,
    pub exit: Option<Exit>,
    /// Its errors or, if it had none, its output.
    pub output: Vec<&'a str>,
}

impl<'a> Trace<'a> {
    /// The step that starts `lines`, and how many of them it takes.
    pub fn step(&self, lines: &[&'a str]) -> Option<(Step<'a>, usize)> {
        let line = lines[0].trim_ascii_end();
        if let Some((before, number, after)) = split_at_run_mark(line) {
            let next = lines.get(1).copied().filter(|next| after.is_empty() && !next.starts_with("# "));
            return match before {
                "# " => Some((Step::RunLine(number, next), 1 + usize::from(next.is_some()))),
                "" => Some((Step::RunLine(number, after.strip_prefix(": ")), 1)),
                "$ \":\" \"" | "+ : '" => Some((Step::RunLine(number, None), 1)),
                _ => Some((Step::RunLine(number, Some(before.strip_suffix(" # ")?)), 1)),
            };
        }
        let command = COMMAND_MARKS.iter().find_map(|mark| line.strip_prefix(mark)).map(Step::Command);
        let traced = || line.strip_prefix("+ ").filter(|_| !self.is_in_stdout).map(Step::Traced);
        let of_compiletest = || line.strip_prefix("command: ").filter(|it| it.contains('"')).map(Step::Compiletest);
        command.or_else(traced).or_else(of_compiletest).map(|step| (step, 1))
    }

    pub fn take_step(&mut self, step: Step<'a>) {
        match step {
            Step::RunLine(line, expanded) => {
                (self.run_line, self.expanded, self.command_line, self.failed) = (Some(line), expanded, None, None);
                self.commands.clear();
                self.stderr.clear();
            }
            Step::Command(command) => {
                (self.command_line, self.is_one_command) = (command_line(command), true);
                (self.stdout, self.stderr) = (Vec::new(), Vec::new());
                self.commands.push(command);
            }
            Step::Traced(command) => {
                self.command_line = command_line(command).or(self.command_line.take());
                self.commands.push(command);
            }
            Step::Compiletest(command) => {
                // What compiletest itself said is kept, in case the command says nothing.
                self.stdout = std::mem::take(&mut self.stderr);
                (self.command_line, self.commands) = (command_line(command), vec![command]);
            }
        }
    }

    /// Takes a line that is no step and not FileCheck's. `is_output` says that a command is known to have printed it.
    pub fn read(&mut self, line: &'a str, is_output: bool) {
        let is_taken = !is_output && self.read_harness_line(line.trim_ascii_end());
        if !is_taken && !line.trim_ascii().is_empty() {
            if self.is_in_stdout { &mut self.stdout } else { &mut self.stderr }.push(line);
        }
    }

    fn read_harness_line(&mut self, line: &'a str) -> bool {
        let starts = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
        let error = line.trim_start_matches("# ").strip_prefix("error: command ");
        if starts(&STDOUT_MARKS) || starts(&STDERR_MARKS) {
            self.is_in_stdout = starts(&STDOUT_MARKS);
        } else if let Some(error) = error {
            let exit = error.strip_prefix("failed with exit status: ").map(Exit::parse);
            if self.failed.is_none() && exit.is_some_and(|exit| exit != Exit::BROKEN_PIPE) {
                self.failed = Some(Ended { command: self.commands.last().copied(), exit, output: self.take_output() });
            }
        } else if let Some(status) = line.strip_prefix("Exit Code: ").or(line.strip_prefix("status: ")) {
            self.exit = Some(Exit::parse(status));
        } else if let Some(timeout) = line.strip_prefix("Timeout: ") {
            self.timeout = Some(timeout);
        } else if let Some((": '", number, command)) = split_at_run_mark(line) {
            self.script.push((number, command.trim_start_matches("';").trim_ascii_start()));
        } else {
            return line == "--" || starts(&FRAMES);
        }
        true
    }

    fn take_output(&mut self) -> Vec<&'a str> {
        let (stdout, stderr) = (std::mem::take(&mut self.stdout), std::mem::take(&mut self.stderr));
        if stderr.is_empty() { stdout } else { stderr }
    }

    /// The command that lit blames or, where it blames none, all that the RUN line printed.
    pub fn take_ended(&mut self) -> Ended<'a> {
        let command = self.commands.first().copied().filter(|_| self.commands.len() == 1);
        self.failed.take().unwrap_or_else(|| Ended { command, exit: None, output: self.take_output() })
    }

    /// Whether lit would have said so, had a command failed.
    pub fn gives_each_status(&self) -> bool {
        self.is_one_command && self.run_line.is_some()
    }

    /// The file that FileCheck reads, while nothing else can be printing.
    pub fn check_file(&self) -> Option<&str> {
        self.command_line.as_ref().filter(|_| self.gives_each_status())?.check_file.as_deref()
    }

    /// Without `-vv`, an older lit traces nothing of bash. The RUN line is then the only one that has these prefixes.
    pub fn infer_run_line(&mut self, prefixes: &[String]) {
        if self.run_line.is_some() {
            return;
        }
        let has_prefixes = |call: CommandLine| prefixes.iter().all(|prefix| prefixes_of(&call.flags).contains(prefix));
        let script = std::mem::take(&mut self.script);
        let mut fitting =
            script.iter().filter(|(_, it)| script.len() == 1 || command_line(it).is_some_and(has_prefixes));
        if let (Some(&(line, command)), None) = (fitting.next(), fitting.next()) {
            (self.run_line, self.expanded, self.command_line) = (Some(line), Some(command), command_line(command));
        }
    }

    /// The RUN line as lit expanded it or, where the log lacks that, each command that it traces.
    pub fn take_commands(&mut self) -> Vec<String> {
        let listed = self.script.iter().find(|(line, _)| Some(*line) == self.run_line).map(|(_, command)| *command);
        let traced = std::mem::take(&mut self.commands);
        // Outside a RUN line, the earlier commands are the CI job's own.
        let skipped = if self.run_line.is_some() { 0 } else { traced.len().saturating_sub(1) };
        let commands = self.expanded.take().or(listed).map_or(traced[skipped..].to_vec(), |command| vec![command]);
        commands.into_iter().map(|command| command.trim_ascii().to_owned()).collect()
    }
}

impl Step<'_> {
    /// Bash traces the commands of a pipeline in any order, and may do so while FileCheck prints.
    pub fn ends_run(&self) -> bool {
        !matches!(self, Step::Traced(command) if command_line(command).is_none())
    }
}

/// What is before `RUN: at line N`, the number, and what is after it.
fn split_at_run_mark(line: &str) -> Option<(&str, u32, &str)> {
    let (before, rest) = line.contains(RUN_MARK).then(|| line.split_once(RUN_MARK))??;
    let after = rest.trim_start_matches(|next: char| next.is_ascii_digit());
    Some((before, rest[..rest.len() - after.len()].parse().ok()?, after))
}

pub fn command_line(command: &str) -> Option<CommandLine> {
    let stages = pipeline::parse(command).ok()?.into_iter().flatten();
    stages.rev().find_map(|stage| CommandLine::parse(&stage.words))
}
