//! The directives from one `-LABEL` to the next. Variables are named, and failures are left, a section at a time.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::variables::text_of;
use crate::diagnose::{Cause, Change, Explanation, MismatchKind};
use crate::filecheck::Kind;
use crate::filecheck::engine::{Directive, PartKind, Pattern};

pub struct Sections {
    pub all: Vec<Section>,
    /// The variables that some section uses before it defines them.
    pub shared: FxHashSet<String>,
}

#[derive(Default)]
pub struct Section {
    pub directives: Range<usize>,
    /// Whether it has a mismatch. The others change only where a variable of theirs does.
    pub fails: bool,
    /// Whether it is beyond repair: its label is not found, or its explanation was cut short.
    pub is_frozen: bool,
    pub defined: FxHashSet<String>,
    /// The first definition of each variable that holds text.
    pub definitions: FxHashMap<String, Definition>,
    pub used: FxHashSet<String>,
    /// The variables that it uses before it defines them.
    pub inherited: FxHashSet<String>,
}

pub struct Definition {
    pub regex: String,
    /// What the name that it captures starts with.
    pub sigil: Option<u8>,
    /// What its line says that it is named for: `add` for `[[ADD1]]`, and `8` for `[[C8]]`.
    pub motto: Option<String>,
}

impl Sections {
    pub fn new(directives: &[Directive], explanation: &Explanation) -> Sections {
        let mut all: Vec<Section> = Vec::new();
        for (index, Directive { kind, pattern, .. }) in directives.iter().enumerate() {
            if *kind == Kind::Label || index == 0 {
                all.push(Section { directives: index..index, ..Section::default() });
            }
            let Some(section) = all.last_mut() else { continue };
            section.directives.end = index + 1;
            for variable in pattern.uses().map(|name| text_of(pattern, name.span)) {
                section.inherited.extend((!section.defined.contains(&variable)).then(|| variable.clone()));
                section.used.insert(variable);
            }
            section.defined.extend(pattern.definitions().map(|name| text_of(pattern, name.span)));
            for part in pattern.parts() {
                let PartKind::Define { name, regex } = part.kind else { continue };
                let around = [pattern.text[regex.range()].first(), pattern.text[..part.span.start as usize].last()];
                let sigil = around.into_iter().flatten().copied().find(|byte| b"%!#".contains(byte));
                let variable = text_of(pattern, name.span);
                let motto = pattern.text[part.span.end as usize..pattern.span.end as usize]
                    .windows(3)
                    .any(|it| it == b" = ")
                    .then(|| motto(&variable, pattern))
                    .flatten();
                section.definitions.entry(variable).or_insert(Definition {
                    regex: text_of(pattern, regex),
                    sigil,
                    motto,
                });
            }
        }
        let shared = all.iter().flat_map(|section| &section.inherited).cloned().collect();
        let mut sections = Sections { all, shared };
        for mismatch in explanation.mismatches.iter().filter(|it| it.kind != MismatchKind::Excluded) {
            let is_lost = matches!(mismatch.topics[0].broad, Change::Cause(Cause::MissingLabel(_) | Cause::LabelOrder));
            for index in [mismatch.directive, mismatch.culprit].into_iter().flatten() {
                let section = sections.index_of(index);
                sections.all[section].fails = true;
                sections.all[section].is_frozen |= is_lost;
            }
        }
        let first_unexplained = explanation.cut_short_at.map_or(usize::MAX, |index| sections.index_of(index));
        sections.all.iter_mut().skip(first_unexplained).for_each(|section| section.is_frozen = true);
        sections
    }

    pub fn index_of(&self, directive: usize) -> usize {
        self.all.partition_point(|section| section.directives.end <= directive)
    }

    pub fn of(&self, directive: usize) -> &Section {
        &self.all[self.index_of(directive)]
    }
}

fn motto(variable: &str, pattern: &Pattern) -> Option<String> {
    let variable = variable.to_ascii_lowercase();
    let number =
        variable.strip_prefix('c').map(|rest| rest.trim_start_matches('_')).filter(|it| it.parse::<u32>().is_ok());
    let words = variable.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 2).take(1);
    let texts = || {
        pattern.parts().iter().filter(|it| matches!(it.kind, PartKind::Text)).map(|it| &pattern.text[it.span.range()])
    };
    number.into_iter().chain(words).find(|word| texts().any(|text| has_motto(text, word))).map(String::from)
}

pub fn has_motto(text: &[u8], motto: &str) -> bool {
    if motto.starts_with(|c: char| c.is_ascii_digit()) {
        let value = &text[memchr::memchr(b'=', text).unwrap_or(0)..];
        value.split(|byte| !byte.is_ascii_alphanumeric()).any(|word| word == motto.as_bytes())
    } else {
        text.windows(motto.len()).any(|part| part.eq_ignore_ascii_case(motto.as_bytes()))
    }
}
