//! FileCheck's command line.
//!
//! Only what FileCheck's own argument parser refuses is refused here, since that exits with 1. A bad
//! prefix or definition exits with 2, and is found when the test is read.

use std::fmt;

/// Flags that shape only FileCheck's own messages, and take no value.
const IGNORED_SWITCHES: [&str; 4] = ["v", "vv", "color", "disable-symbolication"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub check_prefixes: Vec<String>,
    pub comment_prefixes: Vec<String>,
    pub input_file: Option<String>,
    /// What follows each `-D`.
    pub definitions: Vec<String>,
    /// The variables among those that stand for anything. No flag makes one: see [`Self::make_unknown`].
    pub unknown_variables: Vec<String>,
    pub implicit_check_not: Vec<String>,
    pub match_full_lines: bool,
    pub strict_whitespace: bool,
    pub ignore_case: bool,
    pub enable_var_scope: bool,
    pub allow_empty: bool,
    pub allow_unused_prefixes: bool,
    pub allow_deprecated_dag_overlap: bool,
}

/// The prefixes that are in force in one call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prefixes {
    pub check: Vec<String>,
    pub comment: Vec<String>,
}

impl Prefixes {
    pub fn of(options: &Options) -> Prefixes {
        Prefixes { check: options.prefixes(), comment: options.comments() }
    }

    /// With FileCheck's own comment prefixes.
    pub fn checking(check: Vec<String>) -> Prefixes {
        Prefixes { check, ..Prefixes::default() }
    }
}

impl Default for Prefixes {
    fn default() -> Prefixes {
        Prefixes::of(&Options::default())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagError {
    /// Of the word at fault.
    pub index: usize,
    pub message: String,
}

impl fmt::Display for FlagError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Options {
    /// Reads flags alone: a check file among them is an error.
    pub fn parse(flags: &[String]) -> Result<Options, FlagError> {
        let (options, operands) = Options::parse_with_operands(flags)?;
        match operands.first() {
            Some(&index) => Err(FlagError { index, message: format!("`{}` is not a flag", flags[index]) }),
            None => Ok(options),
        }
    }

    /// Also gives the indexes of the words that are neither flags nor their values.
    pub fn parse_with_operands(words: &[String]) -> Result<(Options, Vec<usize>), FlagError> {
        let mut options = Options::default();
        let mut operands = Vec::new();
        let mut words = words.iter().map(String::as_str).enumerate();
        while let Some((index, word)) = words.next() {
            if word == "--" {
                operands.extend(words.by_ref().map(|(index, _)| index));
            } else if let Some(flag) = word.strip_prefix('-').filter(|flag| !flag.is_empty()) {
                let flag = flag.strip_prefix('-').unwrap_or(flag);
                let applied = options.apply(flag, &mut || words.next().map(|(_, value)| value));
                applied.map_err(|fault| FlagError { index, message: format!("`{word}` {fault}") })?;
            } else {
                operands.push(index);
            }
        }
        Ok((options, operands))
    }

    /// Whether the word after this flag, which is without its dashes, is its value.
    pub fn takes_next_word(flag: &str) -> bool {
        let mut is_taken = false;
        _ = Options::default().apply(flag, &mut || {
            is_taken = true;
            None
        });
        is_taken
    }

    pub fn prefixes(&self) -> Vec<String> {
        if self.check_prefixes.is_empty() { vec!["CHECK".into()] } else { self.check_prefixes.clone() }
    }

    /// The comment prefixes in force.
    pub fn comments(&self) -> Vec<String> {
        if self.comment_prefixes.is_empty() { vec!["COM".into(), "RUN".into()] } else { self.comment_prefixes.clone() }
    }

    fn apply<'a>(&mut self, flag: &'a str, next: &mut dyn FnMut() -> Option<&'a str>) -> Result<(), &'static str> {
        // Flags of one letter may be run together, as in `-vvv`.
        let after_verbose = flag.trim_start_matches('v');
        if let Some(definition) = after_verbose.strip_prefix('D') {
            self.definitions.push(definition.into());
            return if definition.is_empty() { Err("needs its definition attached: `-DNAME=VALUE`") } else { Ok(()) };
        }
        let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        if let Some(switch) = self.switch(name) {
            *switch = truth(attached)?;
            return Ok(());
        }
        if after_verbose.is_empty() || IGNORED_SWITCHES.contains(&name) {
            return truth(attached).map(drop);
        }
        let mut value = || attached.or_else(&mut *next).ok_or("needs a value");
        let accept = |is_valid: bool, fault| if is_valid { Ok(()) } else { Err(fault) };
        match name {
            "check-prefix" => self.check_prefixes.push(value()?.into()),
            "check-prefixes" => self.check_prefixes.extend(value()?.split(',').map(String::from)),
            "comment-prefixes" => self.comment_prefixes.extend(value()?.split(',').map(String::from)),
            "implicit-check-not" => self.implicit_check_not.push(value()?.into()),
            "input-file" => self.input_file = Some(value()?.into()),
            "dump-input" => {
                accept(matches!(value()?, "help" | "always" | "fail" | "never"), "takes always, fail or never")?
            }
            "dump-input-filter" => accept(
                matches!(value()?, "all" | "annotation-full" | "annotation" | "error"),
                "takes all, annotation-full, annotation or error",
            )?,
            "dump-input-context" => accept(is_count(value()?), "takes a number")?,
            _ => return Err("is not one of FileCheck's flags"),
        }
        Ok(())
    }

    fn switch(&mut self, name: &str) -> Option<&mut bool> {
        Some(match name {
            "match-full-lines" => &mut self.match_full_lines,
            "strict-whitespace" => &mut self.strict_whitespace,
            "ignore-case" => &mut self.ignore_case,
            "enable-var-scope" => &mut self.enable_var_scope,
            "allow-empty" => &mut self.allow_empty,
            "allow-unused-prefixes" => &mut self.allow_unused_prefixes,
            "allow-deprecated-dag-overlap" => &mut self.allow_deprecated_dag_overlap,
            _ => return None,
        })
    }
}

fn truth(value: Option<&str>) -> Result<bool, &'static str> {
    match value {
        None | Some("" | "1" | "true" | "True" | "TRUE") => Ok(true),
        Some("0" | "false" | "False" | "FALSE") => Ok(false),
        Some(_) => Err("takes true or false"),
    }
}

fn is_count(value: &str) -> bool {
    let (digits, radix) = value.strip_prefix("0x").map_or((value, 10), |digits| (digits, 16));
    !digits.starts_with('+') && u32::from_str_radix(digits, radix).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options, FlagError> {
        Options::parse(&line.split(' ').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn flags_take_one_dash_or_two_and_a_value_attached_or_apart() {
        let options = parse("-check-prefix A --check-prefixes=B,C -DX=1 -vv --ignore-case --allow-empty=0").unwrap();
        assert_eq!(options.prefixes(), ["A", "B", "C"]);
        assert_eq!(options.definitions, ["X=1"]);
        assert!(options.ignore_case && !options.allow_empty);
    }

    #[test]
    fn an_error_names_the_word_at_fault() {
        for line in ["-v --frob", "-v -D X=1", "-v --check-prefix", "-v --dump-input=often", "-v file.ll"] {
            assert_eq!(parse(line).unwrap_err().index, 1, "{line}");
        }
    }
}
