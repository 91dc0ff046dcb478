//! The statements of a settings file that change how FileCheck is called.
//!
//! Nothing is run, so a statement under a condition, or with a computed value, is reported and not
//! followed. The exception is an `if` and an `else` that both give the same flags.

use super::python::Token::{Name, Sign, Text};
use super::python::{self, COMPUTED, Statement, Token, Variables};
use crate::filecheck::Options;
use crate::lit::command_line::is_filecheck;
use crate::lit::flags::{OLD_VALUE, VARIABLE};
use crate::lit::words::split_words;

/// lit's `ToolSubst` makes a regex that takes a name only where it is no part of a path. This marks one.
const TOOL_REGEX: &str = "\u{1}";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    /// A new value of `FILECHECK_OPTS`.
    Environment(String),
    Substitution(Substitution),
    /// It may add flags that cannot be read.
    Unread,
}

/// One of the suite's substitutions for FileCheck's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Substitution {
    pub name: String,
    /// Whether it also replaces the end of a path.
    pub matches_paths: bool,
    /// Whether it is put before those that there are, and not after them.
    pub goes_first: bool,
    /// What replaces the name: this, and then the flags.
    pub program: String,
    pub flags: Vec<String>,
}

/// Each setting with its line, in order.
pub fn read(text: &str) -> Vec<(u32, Setting)> {
    let statements = python::statements(text);
    // A paste may be indented as a whole.
    let margin = statements.iter().map(|statement| statement.indentation).min().unwrap_or_default();
    let mut reader = Reader::default();
    let mut settings = Vec::new();
    for compound in statements.chunk_by(|_, next| next.indentation > margin || is_else(next)) {
        let is_plain = compound.len() == 1 && !matches!(compound[0].tokens[0], Name("if" | "for" | "while" | "def"));
        let branches = compound.chunk_by(|_, next| next.indentation > margin);
        let mut branches: Vec<Vec<_>> = branches.map(|branch| reader.read_all(branch, is_plain)).collect();
        let is_flat = compound.iter().skip(1).all(|it| !matches!(it.tokens[0], Name("if" | "elif" | "for" | "while")));
        let agree = matches!(&branches[..], [a, b] if a.iter().map(|it| &it.1).eq(b.iter().map(|it| &it.1)));
        if is_plain || (is_flat && agree) {
            settings.append(&mut branches[0]);
        } else {
            let changing = branches.into_iter().flatten().filter(|(_, setting)| setting.may_change_flags());
            settings.extend(changing.map(|(line, _)| (line, Setting::Unread)));
        }
    }
    settings
}

fn is_else(statement: &Statement) -> bool {
    matches!(statement.tokens[0], Name("else" | "elif"))
}

impl Setting {
    fn may_change_flags(&self) -> bool {
        !matches!(self, Setting::Substitution(substitution) if substitution.flags.is_empty())
    }

    fn environment(value: String) -> Setting {
        if value.contains(COMPUTED) { Setting::Unread } else { Setting::Environment(value) }
    }

    fn substitution(key: &str, value: &str, goes_first: bool) -> Option<Setting> {
        let name = key.replace(TOOL_REGEX, "").replace("\\b", "");
        if !is_filecheck(&name) {
            return None;
        }
        let words = split_words(value).unwrap_or_default();
        let (program, arguments) = words.split_first()?;
        let flags: Vec<String> = arguments.iter().filter(|word| *word != "%s").cloned().collect();
        if flags.iter().any(|flag| flag.contains(COMPUTED)) || Options::parse(&flags).is_err() {
            return Some(Setting::Unread);
        }
        let program = if program.contains(COMPUTED) { "/FileCheck".into() } else { program.clone() };
        let matches_paths = !key.starts_with(TOOL_REGEX);
        Some(Setting::Substitution(Substitution { name, matches_paths, goes_first, program, flags }))
    }
}

#[derive(Default)]
struct Reader {
    variables: Variables,
    /// The `ToolSubst`s that wait for `add_tool_substitutions`.
    tools: Vec<(u32, Setting)>,
}

impl Reader {
    fn read_all(&mut self, statements: &[Statement], is_plain: bool) -> Vec<(u32, Setting)> {
        let mut settings = Vec::new();
        for Statement { line, tokens, .. } in statements {
            // A compound statement on one line has its body after the colon.
            let is_header = matches!(tokens[0], Name("if" | "elif" | "else" | "for" | "while" | "def"));
            let body = tokens.iter().position(|token| *token == Sign(':')).filter(|_| is_header);
            let tokens = &tokens[body.map_or(0, |colon| colon + 1)..];
            self.note_tools(tokens, *line, is_plain);
            self.assign(tokens, is_plain);
            if matches!(tokens, [Name(name), ..] if name.ends_with("add_tool_substitutions")) {
                settings.append(&mut self.tools);
            }
            let found = self.environment(tokens).into_iter().chain(self.substitutions(tokens));
            settings.extend(found.map(|setting| (*line, setting)));
        }
        settings
    }

    fn assign(&mut self, tokens: &[Token], is_plain: bool) {
        let (name, value) = match tokens {
            [Name(name), Sign('='), Name("ToolSubst"), Sign('('), Text(key), ..] => {
                return self.variables.set(&format!("{name}.regex"), format!("{TOOL_REGEX}{key}"));
            }
            [Name(name), Sign('='), value @ ..] => (*name, self.variables.evaluate(value)),
            [Name(name), Sign('+'), Sign('='), value @ ..] => {
                (*name, self.variables.evaluate(&[&[Name(name)], value].concat()))
            }
            [Name(method), Sign('('), ..] => match method.rsplit_once('.') {
                Some((list, "append" | "extend")) => (list, COMPUTED.into()),
                _ => return,
            },
            _ => return,
        };
        self.variables.set(name, if is_plain { value } else { COMPUTED.into() });
    }

    fn environment(&self, tokens: &[Token]) -> Option<Setting> {
        let at = tokens.iter().position(|token| matches!(token, Text(name) if name == VARIABLE))?;
        let value = |tokens| self.variables.evaluate(tokens);
        let argument = |list, index: usize| python::items(list).0.get(index).copied().unwrap_or_default();
        Some(match (&tokens[..at], &tokens[at + 1..]) {
            ([Name("config.environment"), Sign('[')], [Sign(']'), Sign('='), new @ ..]) => {
                Setting::environment(value(new))
            }
            ([Name("config.environment"), Sign('[')], [Sign(']'), Sign('+'), Sign('='), more @ ..]) => {
                Setting::environment(format!("{OLD_VALUE}{}", value(more)))
            }
            ([Name("del"), Name("config.environment"), Sign('[')] | [Name("config.environment.pop"), Sign('(')], _) => {
                Setting::Environment(String::new())
            }
            ([Name(method), Sign('(')], _) if method.ends_with(".with_environment") => {
                Setting::environment(value(argument(&tokens[1..], 1)))
            }
            ([Name("config.environment.update"), Sign('('), ..], [Sign(':'), ..]) => {
                let entries = python::items(&tokens[2..]).0;
                let entry = entries.into_iter().find(|entry| entry.first() == Some(&tokens[at]));
                entry.and_then(|entry| entry.get(2..)).map_or(Setting::Unread, |new| Setting::environment(value(new)))
            }
            // lit hands on the user's own variable in any case.
            ([Name(method), ..], _) if method.ends_with(".with_system_environment") => return None,
            _ => Setting::Unread,
        })
    }

    fn substitutions(&self, tokens: &[Token]) -> Vec<Setting> {
        let (pairs, goes_first) = match tokens {
            [Name(method), ..] if method.ends_with(".use_default_substitutions") => {
                return Vec::from_iter(Setting::substitution(&format!("{TOOL_REGEX}FileCheck"), COMPUTED, false));
            }
            [Name("config.substitutions.append"), call @ ..] => (python::items(call).0, false),
            [Name("config.substitutions.insert"), call @ ..] => (python::items(call).0, true),
            [Name("config.substitutions.extend"), Sign('('), list @ ..]
            | [Name("config.substitutions"), Sign('+'), Sign('='), list @ ..] => (python::items(list).0, false),
            [Name("config.substitutions"), Sign('['), Name("0"), Sign(']'), Sign('='), pair @ ..] => (vec![pair], true),
            _ => return Vec::new(),
        };
        let read = |pair| match python::items(pair).0[..] {
            [key, value] => {
                Setting::substitution(&self.variables.evaluate(key), &self.variables.evaluate(value), goes_first)
            }
            _ => None,
        };
        pairs.into_iter().filter_map(read).collect()
    }

    fn note_tools(&mut self, mut tokens: &[Token], line: u32, is_plain: bool) {
        while let Some(at) = tokens.iter().position(|token| *token == Name("ToolSubst")) {
            let arguments;
            (arguments, tokens) = python::items(&tokens[at + 1..]);
            let Some([Text(key)]) = arguments.first() else { continue };
            let extra = arguments.iter().find_map(|argument| argument.strip_prefix(&[Name("extra_args"), Sign('=')]));
            let value = format!("{COMPUTED} {}", self.variables.evaluate(extra.unwrap_or_default()));
            let tool = Setting::substitution(&format!("{TOOL_REGEX}{key}"), &value, false);
            let tool = tool.map(|tool| if is_plain || !tool.may_change_flags() { tool } else { Setting::Unread });
            self.tools.extend(tool.map(|tool| (line, tool)));
        }
    }
}
