//! The substitutions that lit itself makes: `%s`, `%t`, `%S`, `%%` and their kin.
//!
//! Temporary files go to the current directory, under names that need no quotes.

use rustc_hash::FxHashSet;

use super::directives::Directive;
use super::shell;
use super::substitutions::braced_name;
use super::words::{self, Quoting, Token, TokenKind, is_plain};
use crate::text::Span;

/// The shell variable that holds the directory in which a script started.
pub const START_VARIABLE: &str = "START";

const READFILE: &str = "%{readfile:";

/// How the substitutions of well-known suites begin. Any other `%tword` is `%t` and a suffix.
const SUITE_NAMES_IN_T: [&str; 7] = ["target", "tblgen", "test_", "timeout", "tool", "triple", "tsan"];

pub struct Paths {
    pub test: String,
    directory: String,
    name: String,
    temporary: String,
    /// Whether the script changes directory, after which a relative path needs [`START_VARIABLE`].
    pub changes_directory: bool,
    evaluates_text: bool,
}

/// A command for the shell.
#[derive(Default)]
pub struct Substituted {
    pub text: String,
    /// The substitutions that are left in `text`.
    pub unknown: Vec<String>,
    /// Where those start in it, and where the paths and separators start, which may be others when lit runs the test.
    unknown_values: Vec<u32>,
}

impl Paths {
    pub fn new(file_name: &str, directives: &[Directive]) -> Paths {
        let test = match file_name {
            "" => "test".to_owned(),
            _ if file_name.starts_with('-') => format!("./{file_name}"),
            _ => file_name.to_owned(),
        };
        let (directory, name) = test.rsplit_once('/').unwrap_or((".", &test));
        let temporary = format!("{}.tmp", name.trim_start_matches('-').replace(|it| !is_plain(it), "_"));
        let mut words = directives.iter().flat_map(|directive| directive.text.split([' ', '\t', ';', '&', '(']));
        let changes_directory = words.any(|word| word == "cd" || word == "pushd");
        let evaluates_text = !test.chars().all(is_plain) && directives.iter().any(|it| shell::evaluates_text(&it.text));
        Paths { directory: directory.into(), name: name.into(), temporary, test, changes_directory, evaluates_text }
    }

    /// Whether a word of a substituted command is the test itself.
    pub fn is_test(&self, word: &str) -> bool {
        self.without_start(word) == self.test || word == "%s"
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
        let mut result = Substituted::default();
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
        let start = result.text.len() as u32;
        if let Some((length, builtin)) = builtin(marked) {
            let path = self.path(builtin, quoting, &result.text);
            result.unknown.extend(path.is_none().then(|| marked[..length].to_owned()));
            result.unknown_values.push(start);
            result.text.push_str(path.as_deref().unwrap_or(&marked[..length]));
            return length;
        }
        // In quotes a `%word` is mostly IR or a format, and after `#` it is a numeric variable's format.
        let plain = (quoting == Quoting::None && !result.text.ends_with('#')) || marked.starts_with("%errc_");
        let name = long_name(marked).or_else(|| bare_name(marked).filter(|_| plain));
        result.unknown.extend(name.map(String::from));
        result.unknown_values.extend(name.map(|_| start));
        result.text.push('%');
        if marked.starts_with("%%") { 2 } else { 1 }
    }

    /// `None` where the path cannot be spelled safely after `before`.
    fn path(&self, builtin: Builtin, quoting: Quoting, before: &str) -> Option<String> {
        let (path, relative) = match builtin {
            Builtin::Test => (self.test.as_str(), !self.test.starts_with('/')),
            Builtin::Directory => (self.directory.as_str(), !self.test.starts_with('/')),
            Builtin::Temporary => (self.temporary.as_str(), true),
            Builtin::TemporaryDirectory => (".", true),
            Builtin::Name => (self.name.as_str(), false),
            Builtin::Fixed(text) => (text, false),
        };
        let spelled = match path.chars().all(is_plain) {
            true => path.to_owned(),
            false if self.evaluates_text => return None,
            false => shell::spelled(path, before)?,
        };
        Some(match quoting {
            _ if !(self.changes_directory && relative) => spelled,
            Quoting::None => format!("\"${START_VARIABLE}\"/{spelled}"),
            Quoting::Single => format!("'\"${START_VARIABLE}\"'/{spelled}"),
            Quoting::Double => format!("${START_VARIABLE}/{spelled}"),
        })
    }
}

impl Substituted {
    /// The `-D` flags within `span` whose values only lit knows. `variables` are those that the script has set.
    pub fn unknown_definitions(&self, span: Span, variables: &FxHashSet<String>) -> Vec<String> {
        let tokens = words::tokens(&self.text[span.range()]).unwrap_or_default();
        let unknown = |token: Token| {
            let TokenKind::Word(word) = token.kind else { return None };
            let next = self.unknown_values.partition_point(|&start| start < span.start + token.span.start);
            let holds_value = self.unknown_values.get(next).is_some_and(|&start| start < span.start + token.span.end);
            let holds_value = holds_value || shell::expands(&self.text[span.range()][token.span.range()], variables);
            (holds_value && (word.starts_with("-D") || word.starts_with("--D"))).then_some(word)
        };
        tokens.into_iter().filter_map(unknown).collect()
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

/// The `%{name}` with which `marked` starts. The file after `%{readfile:` is no part of its name.
fn long_name(marked: &str) -> Option<&str> {
    marked.starts_with(READFILE).then_some("%{readfile}").or_else(|| braced_name(marked))
}

/// The `%name` with which `marked` starts.
fn bare_name(marked: &str) -> Option<&str> {
    let name = &marked[1..];
    let length = name.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-+".contains(byte)).count();
    name.starts_with(|first: char| first.is_ascii_alphabetic()).then(|| marked[..=length].trim_end_matches('-'))
}

/// Whatever in `text` is spelled like a substitution.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('%').filter_map(|(at, _)| long_name(&text[at..]).or_else(|| bare_name(&text[at..])))
}
