//! Tells whether a command's words run FileCheck, and sorts its arguments.

use super::flags::{Environment, FlagOrigin, all_flags};
use crate::filecheck::Options;

#[derive(Debug, Default)]
pub struct CommandLine {
    pub negated: bool,
    /// The words before the program.
    pub wrappers: Vec<String>,
    pub program: String,
    /// The flags after it.
    pub own_flags: Vec<String>,
    /// The same, after those that the wrappers put in `FILECHECK_OPTS`.
    pub flags: Vec<String>,
    pub check_file: Option<String>,
    pub input_file: Option<String>,
}

impl CommandLine {
    pub fn parse(words: &[String]) -> Option<CommandLine> {
        let leading =
            (0..words.len()).take_while(|&at| is_wrapper(&words[at], at > 0 && words[at - 1] == "-u")).count();
        let program = words.iter().take(leading + 1).rposition(|word| is_filecheck(word))?;
        let wrappers = &words[..program];
        let mut command_line = CommandLine {
            negated: wrappers.iter().filter(|word| is_negation(word)).count() % 2 == 1,
            wrappers: wrappers.to_vec(),
            program: words[program].clone(),
            ..CommandLine::default()
        };
        command_line.sort_arguments(&words[program + 1..]);
        let mut environment = Environment::default();
        environment.apply(wrappers, &FlagOrigin::RunLine);
        command_line.flags = [all_flags(&environment.groups), command_line.own_flags.clone()].concat();
        Some(command_line)
    }

    fn sort_arguments(&mut self, arguments: &[String]) {
        let mut arguments = arguments.iter().take_while(|word| !word.starts_with('#')).cloned();
        while let Some(word) = arguments.next() {
            let name = word.strip_prefix("--").or(word.strip_prefix('-')).unwrap_or_default();
            if name == "input-file" {
                self.input_file = arguments.next();
            } else if let Some(file) = name.strip_prefix("input-file=") {
                self.input_file = Some(file.into());
            } else if Options::takes_next_word(name) {
                self.own_flags.push(word);
                self.own_flags.extend(arguments.next());
            } else if name.is_empty() && self.check_file.is_none() && (word == "%s" || !may_be_flags(&word)) {
                self.check_file = Some(word);
            } else {
                self.own_flags.push(word);
            }
        }
        self.input_file.take_if(|file| file == "-");
    }
}

/// The check prefixes that `flags` name, whatever else is wrong with them.
pub fn prefixes_of(flags: &[String]) -> Vec<String> {
    options_named("check-prefix", flags).map(|options| options.prefixes()).unwrap_or_default()
}

pub fn comment_prefixes_of(flags: &[String]) -> Vec<String> {
    options_named("comment-prefixes", flags).unwrap_or_default().comments()
}

fn options_named(name: &str, flags: &[String]) -> Option<Options> {
    let mut named = Vec::new();
    for (index, flag) in flags.iter().enumerate() {
        if flag.starts_with('-') && flag.trim_start_matches('-').starts_with(name) {
            named.extend(flags[index..].iter().take(if flag.contains('=') { 1 } else { 2 }).cloned());
        }
    }
    Options::parse(&named).ok()
}

/// A substitution that is a whole word; one that starts a path is a file.
fn may_be_flags(word: &str) -> bool {
    word.starts_with('%') && !word.contains(['/', '.'])
}

/// The program's name without its folder, in lower case.
pub fn program_name(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word).to_ascii_lowercase();
    name.strip_suffix(".exe").map(String::from).unwrap_or(name)
}

fn is_negation(word: &str) -> bool {
    matches!(program_name(word).as_str(), "not" | "!" | "%not")
}

/// What may stand before a program: `not`, `env` and their arguments, or a suite's own wrapper.
fn is_wrapper(word: &str, follows_unset: bool) -> bool {
    let is_assignment = word.split_once('=').is_some_and(|(name, _)| !name.starts_with('-'));
    let is_of_env = matches!(word, "env" | "-i" | "-u") || follows_unset;
    is_negation(word) || is_assignment || is_of_env || word.starts_with('%') || word == "--crash"
}

pub fn is_filecheck(word: &str) -> bool {
    let name = program_name(word);
    if name.starts_with('%') {
        // LLVM's `%ProtectFileCheckOutput` only clears a variable.
        return name.contains("filecheck") && !name.contains("protect");
    }
    let version = name.strip_prefix("filecheck").filter(|_| !word.contains('='));
    version.is_some_and(|version| version.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte)))
}
