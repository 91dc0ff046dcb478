//! The substitutions that a test makes for itself with `DEFINE:` and `REDEFINE:`.
//!
//! A value is expanded where it is used, so a later `REDEFINE:` reaches into earlier definitions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, Exhausted};
use super::directives::{Directive, Keyword};
use crate::text::{Code, Diagnostic};

#[derive(Default)]
pub struct Substitutions {
    values: FxHashMap<String, String>,
}

impl Substitutions {
    /// A `REDEFINE:` with no `DEFINE:` before it is no fault: the suite may define the name.
    pub fn define(&mut self, directive: &Directive) -> Result<(), Diagnostic> {
        let fault = |message: String| Diagnostic::new(Code::RunLine, directive.span, message);
        let (name, value) = (directive.text.split_once('='))
            .map(|(name, value)| (name.trim_ascii(), value.trim_ascii()))
            .filter(|(name, _)| braced_name(name) == Some(name))
            .ok_or_else(|| fault("a substitution is defined as `%{name} = value`".into()))?;
        match self.values.insert(name.into(), value.into()) {
            Some(_) if directive.keyword == Keyword::Define => {
                Err(fault(format!("`{name}` is already defined; `REDEFINE:` changes it")))
            }
            _ => Ok(()),
        }
    }

    /// A name that is met inside its own value stays as it is written.
    pub fn expand(&self, text: &str, budget: &mut Budget) -> Result<String, Exhausted> {
        let mut expanded = String::new();
        let mut open_names = FxHashSet::default();
        let mut pending = vec![("", text)];
        while let Some((owner, text)) = pending.pop() {
            let Some(at) = text.find('%') else {
                expanded.push_str(text);
                open_names.remove(owner);
                continue;
            };
            let name = braced_name(&text[at..]).filter(|name| !open_names.contains(name));
            if let Some((name, value)) = name.and_then(|name| Some((name, self.values.get(name)?))) {
                budget.spend(value.len())?;
                expanded.push_str(&text[..at]);
                open_names.insert(name);
                pending.extend([(owner, &text[at + name.len()..]), (name, value.as_str())]);
            } else {
                let (kept, rest) = text.split_at(at + if text[at..].starts_with("%%") { 2 } else { 1 });
                expanded.push_str(kept);
                pending.push((owner, rest));
            }
        }
        Ok(expanded)
    }
}

/// The `%{name}` with which `text` starts.
pub fn braced_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("%{")?;
    let length = inside.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_:/".contains(byte)).count();
    (length > 0 && inside[length..].starts_with('}')).then(|| &text[..length + "%{}".len()])
}
