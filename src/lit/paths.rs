//! The substitutions that lit itself makes: `%s`, `%t`, `%S`, `%%` and their kin.
//!
//! A path is quoted for the place where it lands, so no file name can add to a command. Temporary
//! files go to the current directory.

use super::substitutions::braced_name;
use super::words::{Quoting, quote};

/// The shell variable that holds the directory in which a script started.
pub const START_VARIABLE: &str = "START";

/// How the substitutions of well-known suites begin. Any other `%tword` is `%t` and a suffix.
const SUITE_NAMES_IN_T: [&str; 7] = ["target", "tblgen", "test_", "timeout", "tool", "triple", "tsan"];

pub struct Paths {
    test: String,
    directory: String,
    name: String,
    temporary: String,
    /// Whether the script changes directory, after which a relative path needs [`START_VARIABLE`].
    pub changes_directory: bool,
}

/// A command for the shell.
pub struct Substituted {
    pub text: String,
    /// The substitutions that are left in `text`.
    pub unknown: Vec<String>,
}

impl Paths {
    pub fn new(file_name: &str, changes_directory: bool) -> Paths {
        let test = match file_name {
            "" => "test".to_owned(),
            _ if file_name.starts_with('-') => format!("./{file_name}"),
            _ => file_name.to_owned(),
        };
        let (directory, name) = test.rsplit_once('/').unwrap_or((".", &test));
        let temporary = format!("{}.tmp", name.trim_start_matches('-'));
        Paths { directory: directory.into(), name: name.into(), temporary, test, changes_directory }
    }

    /// Whether a word of a substituted command is the test itself.
    pub fn is_test(&self, word: &str) -> bool {
        self.without_start(word) == self.test
    }

    /// The temporary file that a word names, from `%t` on: the word may be `--output=%t.o`.
    pub fn temporary_in<'a>(&self, word: &'a str) -> Option<&'a str> {
        word.find(&self.temporary).map(|at| word[at..].trim_end_matches('/'))
    }

    fn without_start<'a>(&self, word: &'a str) -> &'a str {
        let relative = || word.strip_prefix('$')?.strip_prefix(START_VARIABLE)?.strip_prefix('/');
        relative().unwrap_or(word)
    }

    /// An upper bound on the length of what [`Self::substitute`] makes of `command`.
    pub fn substituted_length(&self, command: &str) -> usize {
        command
            .matches('%')
            .count()
            .saturating_mul(self.test.len() + self.temporary.len())
            .saturating_add(command.len())
    }

    pub fn substitute(&self, command: &str) -> Substituted {
        let mut result = Substituted { text: String::new(), unknown: Vec::new() };
        let mut quoting = Quoting::None;
        let mut rest = command.trim_ascii();
        while let Some(at) = rest.find('%') {
            let (before, marked) = rest.split_at(at);
            quoting = quoting.after(before);
            result.text.push_str(before);
            rest = &marked[self.substitute_one(marked, quoting, &mut result)..];
        }
        result.text.push_str(rest);
        result
    }

    /// Handles the `%` with which `marked` starts, and returns how many bytes that took.
    fn substitute_one(&self, marked: &str, quoting: Quoting, result: &mut Substituted) -> usize {
        if let Some((length, letter)) = builtin(marked) {
            self.push_path(letter, quoting, &mut result.text);
            return length;
        }
        // In quotes a `%word` is mostly IR or a format, and after `#` it is a numeric variable's format.
        let plain = quoting == Quoting::None && !result.text.ends_with('#');
        let name = braced_name(marked).or_else(|| bare_name(marked).filter(|_| plain));
        result.unknown.extend(name.map(String::from));
        result.text.push('%');
        if marked.starts_with("%%") { 2 } else { 1 }
    }

    fn push_path(&self, builtin: Builtin, quoting: Quoting, text: &mut String) {
        let (path, relative) = match builtin {
            Builtin::Test => (self.test.as_str(), !self.test.starts_with('/')),
            Builtin::Directory => (self.directory.as_str(), !self.test.starts_with('/')),
            Builtin::Temporary => (self.temporary.as_str(), true),
            Builtin::TemporaryDirectory => (".", true),
            Builtin::Name => (self.name.as_str(), false),
            Builtin::Fixed(text) => (text, false),
        };
        if self.changes_directory && relative {
            let (open, close) = match quoting {
                Quoting::None => ("\"", "\""),
                Quoting::Single => ("'\"", "\"'"),
                Quoting::Double => ("", ""),
            };
            text.extend([open, "$", START_VARIABLE, close, "/"]);
        }
        text.push_str(&quote(path, quoting));
    }
}

#[derive(Clone, Copy)]
enum Builtin {
    Test,
    Directory,
    Temporary,
    TemporaryDirectory,
    Name,
    Fixed(&'static str),
}

/// The substitution of lit's own with which `marked` starts, and its length.
fn builtin(marked: &str) -> Option<(usize, Builtin)> {
    if let Some(name) = braced_name(marked) {
        let builtin = match name["%{".len()..name.len() - 1].trim_start_matches('/') {
            "pathsep" => Builtin::Fixed(":"),
            "fs-sep" | "fs-src-root" | "fs-tmp-root" => Builtin::Fixed("/"),
            "s:basename" | "t:stem" => Builtin::Name,
            path => path_letter(path.strip_suffix(":real").or(path.strip_suffix(":regex_replacement"))?)?,
        };
        return Some((name.len(), builtin));
    }
    if marked.starts_with("%basename_t") {
        return Some(("%basename_t".len(), Builtin::Name));
    }
    let word = marked[1..].strip_prefix(['/', ':']).unwrap_or(&marked[1..]);
    let (letter, suffix) = word.split_at_checked(1)?;
    let is_longer_name = match letter {
        "t" => SUITE_NAMES_IN_T.iter().any(|name| word.starts_with(name)),
        _ => suffix.starts_with(|next: char| next.is_ascii_alphabetic() || next == '_'),
    };
    Some((marked.len() - suffix.len(), path_letter(letter).filter(|_| !is_longer_name)?))
}

fn path_letter(letter: &str) -> Option<Builtin> {
    match letter {
        "s" => Some(Builtin::Test),
        "S" | "p" => Some(Builtin::Directory),
        "t" => Some(Builtin::Temporary),
        "T" => Some(Builtin::TemporaryDirectory),
        _ => None,
    }
}

/// The `%name` with which `marked` starts.
fn bare_name(marked: &str) -> Option<&str> {
    let name = &marked[1..];
    let length = name.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-+".contains(byte)).count();
    name.starts_with(|first: char| first.is_ascii_alphabetic()).then(|| marked[..=length].trim_end_matches('-'))
}

/// Whatever in `text` is spelled like a substitution.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('%').filter_map(|(at, _)| braced_name(&text[at..]).or_else(|| bare_name(&text[at..])))
}
