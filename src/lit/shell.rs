//! Spells a path for its place in a command, so that no file's name can add to what is run.
//!
//! The script of `sh -c` is read twice, and is quoted twice. Where some other program may read a word
//! again, no spelling is known to be safe, and none is given.

use rustc_hash::FxHashSet;

use super::command_line::program_name;
use super::words::{self, Quoting, TokenKind, is_plain, quote};

const SHELLS: [&str; 6] = ["bash", "dash", "ksh", "sh", "zsh", "%bash"];
/// They run their arguments or their input as commands.
const EVALUATING_PROGRAMS: [&str; 4] = ["eval", "source", "ssh", "xargs"];
/// The command so far is read again for each path.
const MAX_COMMAND_BYTES: usize = 1024;

/// Whether `command` may run text that another word or another command made.
pub fn evaluates_text(command: &str) -> bool {
    let words: Vec<&str> =
        command.split([' ', '\t', ';', '&', '|', '(', '"', '\'']).filter(|it| !it.is_empty()).collect();
    let runs_file = |at: usize| is_shell(words[at]) && !words.get(at + 1).is_some_and(|next| is_script_flag(next));
    command.contains('`')
        || command.contains("$(")
        || (0..words.len()).any(|at| EVALUATING_PROGRAMS.contains(&words[at]) || runs_file(at))
}

/// How `path` is spelled after `before`, which is the command so far.
pub fn spelled(path: &str, before: &str) -> Option<String> {
    if before.len() > MAX_COMMAND_BYTES || before.ends_with(['\\', '$']) || path.contains(char::is_control) {
        return None;
    }
    let quoting = Quoting::None.after(before);
    let closed = match quoting {
        Quoting::None => format!("{before}''"),
        Quoting::Single => format!("{before}'"),
        Quoting::Double => format!("{before}\""),
    };
    let tokens = words::tokens(&closed).ok()?.into_iter().rev();
    let mut words = tokens.map_while(|token| if let TokenKind::Word(word) = token.kind { Some(word) } else { None });
    let (start_of_word, follows_script_flag) = (words.next()?, words.next().is_some_and(|it| is_script_flag(&it)));
    if follows_script_flag && words.any(|word| is_shell(&word)) {
        return Some(quote(&spelled(path, &start_of_word)?, quoting).into_owned());
    }
    let may_be_script =
        !start_of_word.chars().all(|it| is_plain(it) || it == '$') || (follows_script_flag && quoting != Quoting::None);
    (!may_be_script).then(|| quote(path, quoting).into_owned())
}

/// Whether a shell would put a command's output, or one of these `variables`, in the value of a `-D` flag as it is
/// written. lit's own shell expands nothing, so any other `$name` is text, such as a register.
pub fn expands(flag: &str, variables: &FxHashSet<String>) -> bool {
    let (mut quoting, mut read_to) = (Quoting::None, 0);
    let value = flag.find('=').unwrap_or(flag.len());
    flag.match_indices(['$', '`']).filter(|&(at, _)| at > value && !flag[..at].ends_with('\\')).any(|(at, sign)| {
        (quoting, read_to) = (quoting.after(&flag[read_to..at]), at);
        let rest = flag[at + 1..].trim_start_matches('{');
        let name = rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next().unwrap_or_default();
        quoting != Quoting::Single
            && (sign == "`" || rest.starts_with('(') || name == "PWD" || variables.contains(name))
    })
}

/// The variables that a command sets for the later ones.
pub fn assigned(words: &[String]) -> impl Iterator<Item = &str> {
    let words = words.iter().skip_while(|word| *word == "export");
    words.map_while(|word| Some(word.split_once('=')?.0))
}

fn is_shell(word: &str) -> bool {
    SHELLS.contains(&program_name(word).as_str())
}

/// `-c`, alone or after other letters.
fn is_script_flag(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|letters| letters.len() <= 4 && letters.ends_with('c'))
}
