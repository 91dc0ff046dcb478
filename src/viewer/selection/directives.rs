//! What ties a directive to the output: its matches, and where it searched.

use super::Highlight;
use crate::analysis::{Matching, Pane};
use crate::cfg::relations::Relation;
use crate::filecheck::{Checked, DirectiveId, Kind, Status};
use crate::text::Span;
use crate::viewer::graphs::Shown;

impl Shown<'_> {
    /// Lights the directive on a line of the test, or those that match a line of the output.
    pub(super) fn highlight_matches(&self, pane: Pane, offset: u32, relation: Relation, highlight: &mut Highlight) {
        let (matching, row) = (self.analysis.matching(), self.analysis.document(pane).row(offset));
        let mut directives: Vec<DirectiveId> = match (pane, matching) {
            (_, None) => Vec::new(),
            (Pane::Test, Some(matching)) => matching.directives_in(row).map(|(id, _)| id).collect(),
            (Pane::Output, Some(matching)) => {
                let here = matching.matches_in(row).filter(|it| it.span.contains(offset));
                let on_line = || matching.matches_in(row).filter(|it| it.span.overlaps(row) || it.span == row);
                here.chain(on_line()).take(1).map(|it| it.directive).collect()
            }
        };
        match (matching, directives.pop()) {
            (Some(matching), Some(directive)) => {
                self.highlight_directive(matching, directive, pane, relation, highlight)
            }
            _ if pane == Pane::Test && relation == Relation::Focus => {
                highlight
                    .texts
                    .extend(self.analysis.directive_at(offset).map(|it| (pane, it.head.join(it.pattern), relation)));
            }
            (Some(_), None) if relation == Relation::Focus && !row.is_empty() && self.analysis.logged().is_none() => {
                highlight.say(|| "No directive checks this line".into());
            }
            _ => {}
        }
    }

    fn highlight_directive(
        &self,
        matching: &Matching,
        id: DirectiveId,
        from: Pane,
        relation: Relation,
        highlight: &mut Highlight,
    ) {
        let directive = &matching.outcome.directives[id];
        let found = matching.found(id).filter(|found| !directive.matches.contains(found));
        let mut spans = vec![(Pane::Test, directive.head.join(directive.pattern))];
        spans.extend(found.iter().chain(&directive.matches).map(|&span| (Pane::Output, span)));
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
        if let Some(missing) = matching.mismatch(id).filter(|mismatch| mismatch.found.is_none()) {
            highlight.texts.push((
                Pane::Output,
                Span { start: missing.near.start, end: missing.near.start },
                Relation::Related,
            ));
            highlight.notes.push((Pane::Output, missing.near.start, "expected about here".into()));
        }
        highlight.bands.extend(directive.searched.map(|span| (span, directive.kind)));
        if directive.kind == Kind::Dag {
            number_group(&matching.outcome.directives.raw, id.index(), highlight);
        }
        let caption = self.directive_caption(matching, id);
        highlight.caption =
            if highlight.caption.is_empty() { caption } else { format!("{caption}. {}", highlight.caption) };
    }

    fn directive_caption(&self, matching: &Matching, id: DirectiveId) -> String {
        let directive = &matching.outcome.directives[id];
        let line = |offset| self.analysis.output.line_number(offset);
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
            (Status::Skipped, _) if self.analysis.logged().is_some() => "has no verdict in the log".into(),
            (Status::Skipped, _) if matching.is_at_fault(id) => {
                "was skipped after an earlier error, and would fail too".into()
            }
            (Status::Skipped, _) => "was skipped after an earlier error".into(),
        };
        let head =
            self.analysis.test.source.text().get(directive.head.range()).unwrap_or_default().trim_end_matches(':');
        format!("`{head}` on line {} {outcome}", self.analysis.test.line_number(directive.head.start))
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
