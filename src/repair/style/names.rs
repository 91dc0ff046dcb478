//! Names for new variables, made from those of their values as LLVM's scripts make them.

use rustc_hash::FxHashSet;

use crate::filecheck::engine::Directive;

/// Gives names that no other variable has.
#[derive(Clone, Debug, Default)]
pub struct FreshNames {
    taken: FxHashSet<String>,
    /// Those among them that it has given, in order.
    given: Vec<String>,
    is_lower_case: bool,
}

impl FreshNames {
    /// Avoids every variable that `directives` mention, and takes the case that most of them have.
    pub fn beside(directives: &[Directive]) -> FreshNames {
        let mut taken = FxHashSet::default();
        for pattern in directives.iter().map(|directive| &directive.pattern) {
            let names = pattern.definitions().chain(pattern.uses());
            taken.extend(names.map(|name| String::from_utf8_lossy(&pattern.text[name.span.range()]).into_owned()));
        }
        let lower = taken.iter().filter(|name| !name.contains(|c: char| c.is_ascii_uppercase())).count();
        FreshNames { is_lower_case: 2 * lower > taken.len(), taken, given: Vec::new() }
    }

    /// The same style of names, avoiding only these.
    pub fn avoiding_only(&self, taken: impl IntoIterator<Item = String>) -> FreshNames {
        FreshNames { taken: taken.into_iter().collect(), given: Vec::new(), ..*self }
    }

    /// How many names it has given.
    pub fn count(&self) -> usize {
        self.given.len()
    }

    /// Frees all but the first `count` of those.
    pub fn take_back(&mut self, count: usize) {
        self.given.drain(count..).for_each(|name| _ = self.taken.remove(&name));
    }

    /// As [`Self::fresh`], but where the name for a numbered value is taken, the next free number is used.
    pub fn numbered(&mut self, value: &str, stem: &str) -> String {
        let Ok(number) = value.parse::<u32>() else { return self.fresh(value, stem) };
        let stem = if self.is_lower_case { stem.to_ascii_lowercase() } else { stem.into() };
        let number = (u64::from(number)..).find(|number| !self.taken.contains(&format!("{stem}{number}")));
        self.fresh(&number.unwrap_or_default().to_string(), &stem)
    }

    /// `FOR_BODY` for `%for.body`. A value that is only numbered gets `stem` in front: `TMP5` for `%5`.
    pub fn fresh(&mut self, value: &str, stem: &str) -> String {
        let name = value.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("{stem}{name}") };
        let name = if self.is_lower_case { name.to_ascii_lowercase() } else { name.to_ascii_uppercase() };
        let joint = if name.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        let mut candidate = name.clone();
        for number in 1.. {
            if self.taken.insert(candidate.clone()) {
                break;
            }
            candidate = format!("{name}{joint}{number}");
        }
        self.given.push(candidate.clone());
        candidate
    }
}
