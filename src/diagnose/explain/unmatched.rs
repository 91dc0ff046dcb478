//! What follows when a directive does not match: its report, and the loss of its variables.

use super::walk::Walk;
use crate::filecheck::Kind;
use crate::filecheck::engine::Unusable;
use crate::text::Span;

impl Walk<'_> {
    /// Reports a directive against the line that it stands for, and gives how far it reaches in that line.
    pub fn changed(&mut self, index: usize, line: Span) -> Result<u32, Unusable> {
        let directive = &self.plan.directives[index];
        let reach = self.reporter.compare(index, directive.shown(), &directive.pattern, line);
        self.aligned[index] = Some(self.reporter.lines.around(line));
        self.moves.doubt(self.reporter.lines.index_at(line.start));
        self.give_up(index).map(|()| reach)
    }

    pub fn missing(&mut self, index: usize) -> Result<(), Unusable> {
        let directive = &self.plan.directives[index];
        let is_tied = directive.kind.line_breaks_before().is_some();
        if self.at.lacks_label || (directive.kind == Kind::Same && self.at.is_adrift) {
            self.lose_definitions(index);
        } else {
            let line = self.next_line() - usize::from(directive.kind == Kind::Same);
            self.reporter.missing(index, directive, line);
            if !is_tied {
                let sketch = self.reporter.sketch(&directive.pattern);
                self.moves.add_orphan(self.reporter.mismatches.len() - 1, sketch, line);
            }
            self.give_up(index)?;
        }
        self.at.lacks_label |= directive.kind == Kind::Label;
        // A `-SAME` would have shared the line that is missing.
        self.at.is_adrift |= !is_tied
            || self
                .plan
                .directives
                .get(index + 1)
                .is_some_and(|next| next.kind == Kind::Same && directive.kind != Kind::Same);
        self.at.previous = None;
        Ok(())
    }

    /// What follows the report of a directive that does not match.
    fn give_up(&mut self, index: usize) -> Result<(), Unusable> {
        self.name_far_match(index);
        self.look_for_move(index)?;
        self.lose_definitions(index);
        Ok(())
    }
}
