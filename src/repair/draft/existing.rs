//! The directives that a test already has for one call, each with the lines of the output that it matches.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::filecheck::engine::{Directive, Part, Plan};
use crate::filecheck::{Binding, Checked, DirectiveId, Kind, Options};
use crate::repair::output::{LineId, Mention, Output};
use crate::repair::refusal::Refusal;
use crate::repair::strength::passing;
use crate::text::{SharedSort, Span};

pub struct Existing<'a> {
    pub test: &'a str,
    pub directives: IndexVec<DirectiveId, Directive<'a>>,
    pub checked: IndexVec<DirectiveId, Checked>,
    output: &'a Output<'a>,
    /// In the order of their matches.
    by_line: FxHashMap<LineId, Vec<DirectiveId>>,
    checked_functions: FxHashSet<usize>,
    /// Each directive but the `-NOT`s, with the first offset that it or a later one matches.
    positive: Vec<(DirectiveId, u32)>,
}

impl<'a> Existing<'a> {
    /// The flags without what may fail only because checks are missing.
    pub fn lenient(options: &Options) -> Options {
        Options { allow_unused_prefixes: true, implicit_check_not: Vec::new(), ..options.clone() }
    }

    pub fn read(test: &'a str, lenient: &'a Options, output: &'a Output) -> Result<Existing<'a>, Refusal> {
        let plan = Plan::read(test.as_bytes(), lenient);
        // The one fault that is no fault here is that of each prefix having no directive yet.
        let is_blank = plan.directives.is_empty() && plan.faults.len() == lenient.prefixes().len() && {
            let trial = format!("{test}\n{}: x", lenient.prefixes()[0]);
            Plan::read(trial.as_bytes(), lenient).faults.is_empty()
        };
        let checked = if is_blank { IndexVec::new() } else { passing(test, lenient, output)?.directives };
        let mut by_line: FxHashMap<LineId, Vec<DirectiveId>> = FxHashMap::default();
        let mut positive = Vec::new();
        for (id, directive) in checked.iter_enumerated() {
            positive.extend(directive.matches.first().map(|found| (id, found.start)));
            for found in &directive.matches {
                let lines = output.lines_from(output.line_at(found.start), output.line_at(found.end));
                lines.for_each(|line| by_line.entry(line).or_default().push(id));
            }
        }
        by_line.values_mut().for_each(|ids| ids.sort_stably_by(|&id| checked[id].matches[0].start));
        for index in (1..positive.len()).rev() {
            positive[index - 1].1 = positive[index - 1].1.min(positive[index].1);
        }
        let checked_functions = by_line.keys().filter_map(|&line| output.lines[line].function).collect();
        let directives = plan.directives.into_iter().collect();
        Ok(Existing { test, directives, checked, output, by_line, checked_functions, positive })
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.test[span.range()]
    }

    /// Whether `update_llc_test_checks.py` has left its note on the first line.
    pub fn is_generated_assembly(&self) -> bool {
        self.test.lines().next().is_some_and(|first| first.contains("update_llc_test_checks"))
    }

    /// The directives that match on a line, from left to right.
    pub fn on(&self, line: LineId) -> &[DirectiveId] {
        self.by_line.get(&line).map_or(&[], Vec::as_slice)
    }

    pub fn checks_function_of(&self, line: LineId) -> bool {
        self.output.lines[line].function.is_some_and(|function| self.checked_functions.contains(&function))
    }

    /// The line on which the directive's last match ends. A `-NOT` has none.
    pub fn line_of(&self, id: DirectiveId) -> Option<LineId> {
        self.checked[id].matches.last().map(|found| self.output.line_at(found.end))
    }

    /// The last directive that matches on or above a line.
    pub fn before(&self, line: LineId) -> Option<DirectiveId> {
        let end = self.output.lines[line].span.end;
        self.positive[..self.positive.partition_point(|&(_, start)| start <= end)].last().map(|&(id, _)| id)
    }

    /// The next directive that matches, or the first.
    pub fn after(&self, id: Option<DirectiveId>) -> Option<DirectiveId> {
        self.positive.get(self.positive.partition_point(|&(other, _)| Some(other) <= id)).map(|&(id, _)| id)
    }

    /// The `-NOT`s that directly follow a directive, or that open the test.
    pub fn exclusions_after(&self, id: Option<DirectiveId>) -> impl Iterator<Item = DirectiveId> {
        let later = self.directives.indices().skip(id.map_or(0, |id| id.index() + 1));
        later.take_while(|&id| self.directives[id].kind == Kind::Not)
    }

    /// Whether `id` is in a `-DAG` group that also matches below `line`.
    pub fn group_reaches_past(&self, id: DirectiveId, line: LineId) -> bool {
        let mut group = self.checked.raw[..=id.index()].iter().rev().take_while(|checked| checked.kind == Kind::Dag);
        group.any(|checked| checked.matches[0].start > self.output.lines[line].span.end)
    }

    /// Whether its pattern can be written anew, with variables, for one line.
    pub fn can_rewrite(&self, id: DirectiveId) -> bool {
        let directive = &self.directives[id];
        matches!(directive.kind, Kind::Plain | Kind::Next | Kind::Same | Kind::Dag)
            && !self.slice(directive.head).ends_with("}:")
            && self.line_of(id) == Some(self.output.line_at(self.checked[id].matches[0].start))
    }

    /// Each `[[...]]` of a directive that names a variable, with what it matched and the first such name.
    pub fn blocks(&self, id: DirectiveId) -> impl Iterator<Item = (&Part, Span, &Binding)> {
        self.directives[id].pattern.parts().iter().filter_map(move |part| {
            let binding = self.checked[id].bindings.iter().find(|binding| part.span.covers(binding.name))?;
            Some((part, binding.input?, binding))
        })
    }

    /// The name in the output that a block matched exactly, with or without its sigil.
    pub fn mention_at(&self, matched: Span) -> Option<&'a Mention> {
        let with_sigil = Span { start: matched.start.saturating_sub(1), ..matched };
        self.output.mentions_in(with_sigil).iter().find(|it| it.span == matched || it.bare == matched)
    }

    /// The names that a directive spells out.
    pub fn literal_mentions(&self, id: DirectiveId) -> impl Iterator<Item = &'a Mention> {
        let pattern = self.slice(self.directives[id].pattern.span);
        let mentions = self.checked[id].matches.iter().flat_map(|&found| self.output.mentions_in(found));
        mentions.filter(move |mention| {
            let name = self.output.slice(mention.span);
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
            let stands_alone = |(at, _): (usize, &str)| {
                !pattern[..at].ends_with(is_in_name) && !pattern[at + name.len()..].starts_with(is_in_name)
            };
            pattern.match_indices(name).any(stands_alone)
                && !self.blocks(id).any(|(_, matched, _)| matched.overlaps(mention.span))
        })
    }
}
