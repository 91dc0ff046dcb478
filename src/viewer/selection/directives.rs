//! What ties the test to its output: directives to their matches, and variables to their values.

use std::rc::Rc;

use super::highlight::Highlight;
use crate::cfg::relations::Relation;
use crate::filecheck::{self, Binding, Checked, Kind, Mention, Outline, Status, Variable};
use crate::text::Span;
use crate::viewer::matching::Results;
use crate::viewer::{Viewer, counted};
use crate::work::Pane;

/// How much of a variable's value is quoted.
const MAX_VALUE_CHARS: usize = 60;

fn whole(directive: &Checked) -> Span {
    directive.head.join(directive.pattern)
}

fn binding<'a>(results: &'a Results, mention: &Mention) -> Option<&'a Binding> {
    results.directives_in(mention.name).flat_map(|(_, it)| &it.bindings).find(|it| it.name.overlaps(mention.name))
}

fn quoted(value: &[u8]) -> String {
    let value = String::from_utf8_lossy(value);
    let cut = value.char_indices().nth(MAX_VALUE_CHARS).map(|(at, _)| format!("{}…", &value[..at]));
    cut.unwrap_or_else(|| value.into_owned())
}

impl Viewer {
    fn outline_at(&self, offset: u32) -> Option<Outline> {
        let (outlines, row) = (self.outlines(), self.test().row(offset));
        let after = &outlines[outlines.partition_point(|outline| outline.head.start < row.start)..];
        after.first().copied().filter(|outline| outline.head.start < row.end)
    }

    /// The variables that a directive of this prefix sees: those of the prefixes that run with it.
    fn variables(&self, prefix: &str) -> Rc<Vec<Variable>> {
        let script = self.script();
        let mut groups = [self.active_prefixes()].into_iter().chain(script.calls.iter().map(|call| call.prefixes()));
        let prefixes = groups.find(|group| group.iter().any(|it| it == prefix)).unwrap_or_else(|| vec![prefix.into()]);
        let source = &self.test().source;
        self.selection.variables.get((self.test().revision, prefixes.clone()), || {
            let mut outlines = self.outlines().to_vec();
            outlines.retain(|outline| prefixes.iter().any(|it| it == source.slice(outline.prefix)));
            filecheck::variables(source, &outlines)
        })
    }

    /// Lights the variable that is named at `offset` of the test, or whose text is at that of the output.
    pub(super) fn highlight_variable(&self, pane: Pane, offset: u32, highlight: &mut Highlight) -> bool {
        let results = self.results();
        let captured_here = |results: &Results| {
            let claims = results.claims_in(Span { start: offset, end: offset });
            let mut bindings = claims.flat_map(|claim| &results.outcome.directives[claim.directive].bindings);
            Some(bindings.find(|binding| binding.input.is_some_and(|input| input.contains(offset)))?.name.start)
        };
        let Some(at) = (if pane == Pane::Test { Some(offset) } else { results.as_deref().and_then(captured_here) })
        else {
            return false;
        };
        let Some(outline) = self.outline_at(at) else { return false };
        let variables = self.variables(self.test().source.slice(outline.prefix));
        // One `[[#...]]` may name several variables, so the name under the pointer comes first.
        let find = |span: fn(&Mention) -> Span| {
            variables
                .iter()
                .find_map(|it| Some((it, it.definition.iter().chain(&it.uses).find(|it| span(it).contains(at))?)))
        };
        let Some((variable, focus)) = find(|mention| mention.name).or_else(|| find(|mention| mention.piece)) else {
            return false;
        };
        let others = variable.definition.iter().chain(&variable.uses).filter(|&mention| mention != focus);
        for mention in [focus].into_iter().chain(others) {
            let defines = variable.definition.as_ref() == Some(mention);
            let relation = if mention == focus {
                Relation::Focus
            } else if defines {
                Relation::Definition
            } else {
                Relation::Related
            };
            highlight.name(Pane::Test, mention.piece, relation);
            let Some(binding) = results.as_deref().and_then(|results| binding(results, mention)) else { continue };
            if let Some(input) = binding.input {
                highlight.name(Pane::Output, input, relation);
            }
            if defines {
                let name = self.test().source.slice(mention.name);
                highlight.notes.push((Pane::Test, mention.piece.start, format!("{name} = {}", quoted(&binding.value))));
                highlight
                    .notes
                    .extend(binding.input.map(|input| (Pane::Output, input.start, format!("{name} captured"))));
            }
        }
        highlight.say(|| self.variable_caption(variable, focus, results.as_deref()));
        true
    }

    fn variable_caption(&self, variable: &Variable, focus: &Mention, results: Option<&Results>) -> String {
        let (name, uses) = (self.test().source.slice(focus.name), counted(variable.uses.len(), "use"));
        let bound = results.and_then(|results| binding(results, variable.definition.as_ref().unwrap_or(focus)));
        let value = bound.map(|binding| format!(" = `{}`", quoted(&binding.value))).unwrap_or_default();
        let Some(definition) = variable.definition else {
            return format!("`{name}`{value}: no definition above, {uses}");
        };
        let line = |input: Span| format!(", captured on output line {}", self.output().line_number(input.start));
        let captured = bound.and_then(|binding| binding.input).map(line).unwrap_or_default();
        format!("`{name}`{value}: defined on line {}{captured}, {uses}", self.test().line_number(definition.name.start))
    }

    /// Lights the directive on a line of the test, or those that claim a line of the output.
    pub(super) fn highlight_matches(&self, pane: Pane, offset: u32, relation: Relation, highlight: &mut Highlight) {
        let (results, row) = (self.results(), self.document(pane).row(offset));
        let mut directives: Vec<usize> = match (pane, &results) {
            (_, None) => Vec::new(),
            (Pane::Test, Some(results)) => results.directives_in(row).map(|(index, _)| index).collect(),
            (Pane::Output, Some(results)) => {
                let here = results.claims_in(row).filter(|claim| claim.span.contains(offset));
                let on_line = || results.claims_in(row).filter(|claim| claim.span.overlaps(row) || claim.span == row);
                here.chain(on_line()).take(1).map(|claim| claim.directive).collect()
            }
        };
        match (results, directives.pop()) {
            (Some(results), Some(directive)) => {
                self.highlight_directive(&results, directive, pane, relation, highlight)
            }
            _ if pane == Pane::Test && relation == Relation::Focus => {
                highlight.texts.extend(self.outline_at(offset).map(|it| (pane, it.head.join(it.pattern), relation)));
            }
            (Some(_), None) if relation == Relation::Focus && !row.is_empty() && self.log.is_none() => {
                highlight.say(|| "No directive checks this line".into());
            }
            _ => {}
        }
    }

    fn highlight_directive(
        &self,
        results: &Results,
        index: usize,
        from: Pane,
        relation: Relation,
        highlight: &mut Highlight,
    ) {
        let directive = &results.outcome.directives[index];
        let landing = results.landing(index).filter(|landing| !directive.matches.contains(landing));
        let mut spans = vec![(Pane::Test, whole(directive))];
        spans.extend(landing.iter().chain(&directive.matches).map(|&span| (Pane::Output, span)));
        for (pane, span) in spans {
            // Beside something narrower on the same line, the whole line would only drown it.
            if pane != from || relation == Relation::Focus {
                highlight.texts.push((pane, span, relation));
                self.highlight_rows(pane, span, relation, highlight);
            }
        }
        if relation != Relation::Focus {
            return;
        }
        if let Some(missing) = results.mismatch(index).filter(|mismatch| mismatch.found.is_none()) {
            highlight.texts.push((
                Pane::Output,
                Span { start: missing.near.start, end: missing.near.start },
                Relation::Related,
            ));
            highlight.notes.push((Pane::Output, missing.near.start, "expected about here".into()));
        }
        highlight.bands.extend(directive.searched.map(|span| (span, directive.kind)));
        if directive.kind == Kind::Dag {
            number_group(&results.outcome.directives.raw, index, highlight);
        }
        let caption = self.directive_caption(results, index);
        highlight.caption =
            if highlight.caption.is_empty() { caption } else { format!("{caption}. {}", highlight.caption) };
    }

    fn directive_caption(&self, results: &Results, index: usize) -> String {
        let directive = &results.outcome.directives[index];
        let line = |offset| self.output().line_number(offset);
        let lines = |span: Span| match (line(span.start), line(span.end.saturating_sub(1).max(span.start))) {
            (first, last) if first == last => format!("output line {first}"),
            (first, last) => format!("output lines {first} to {last}"),
        };
        let searched = directive.searched.map(lines).unwrap_or_else(|| "the output".into());
        let matched = directive.matches.iter().copied().reduce(Span::join).map(lines);
        let outcome = match (directive.status, matched) {
            (Status::Matched, matched) => format!("matched {}", matched.unwrap_or(searched)),
            (Status::Absent, _) => format!("holds: nothing matches in {searched}"),
            (Status::Failed, Some(matched)) if directive.kind == Kind::Not => format!("failed: it matches {matched}"),
            (Status::Failed, Some(_)) if matches!(directive.kind, Kind::Count(_)) => "failed: too few matches".into(),
            (Status::Failed, Some(matched)) => format!("failed: it first matches {matched}, which is the wrong line"),
            (Status::Failed, None) => format!("failed: no match in {searched}"),
            (Status::Skipped, _) if self.log.is_some() => "has no verdict in the log".into(),
            (Status::Skipped, _) if results.is_at_fault(index) => {
                "was skipped after an earlier error, and would fail too".into()
            }
            (Status::Skipped, _) => "was skipped after an earlier error".into(),
        };
        let head = self.test().source.text().get(directive.head.range()).unwrap_or_default().trim_end_matches(':');
        format!("`{head}` on line {} {outcome}", self.test().line_number(directive.head.start))
    }
}

/// Numbers the members of a `-DAG` group, in both panes, by the order of their matches.
fn number_group(directives: &[Checked], member: usize, highlight: &mut Highlight) {
    let is_other = |directive: &Checked| directive.kind != Kind::Dag;
    let first = directives[..member].iter().rposition(is_other).map_or(0, |before| before + 1);
    for directive in directives[first..].iter().take_while(|directive| !is_other(directive)) {
        let (Some(order), Some(&span)) = (directive.dag_order, directive.matches.first()) else { continue };
        highlight.notes.push((Pane::Test, directive.head.start, format!("match {order}")));
        highlight.notes.push((Pane::Output, span.start, format!("match {order}")));
        highlight.texts.push((Pane::Output, span, Relation::Related));
    }
}
