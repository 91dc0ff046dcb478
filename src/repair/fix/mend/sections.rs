//! The directives from one `-LABEL` to the next. Variables are named, and failures are left, a section at a time.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::variables::text_of;
use crate::diagnose::{Cause, Change, Explanation, MismatchKind};
use crate::filecheck::Kind;
use crate::filecheck::engine::{Directive, PartKind};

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
    /// Whether it captures a name that starts with `%`.
    pub is_value: bool,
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
                let regex = text_of(pattern, regex);
                let is_value = regex.starts_with('%') || pattern.text[..part.span.start as usize].ends_with(b"%");
                section.definitions.entry(text_of(pattern, name.span)).or_insert(Definition { regex, is_value });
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
