//! A phi whose operands have only changed places keeps each as it was written, wildcards and all.

use super::pass::Pass;
use super::rewrite::Rewritten;
use super::variables::text_of;
use crate::diagnose::Change;
use crate::filecheck::engine::Pattern;
use crate::text::{SharedSort, Span};

const JOINT: &str = " ], [ ";
const MOST_OPERANDS: usize = 32;

impl Pass<'_> {
    /// The pattern with its operands in the order of those in `share`, if each matches one of them.
    pub fn reordered(&mut self, pattern: &Pattern, share: Span) -> Option<Rewritten> {
        let (written, line) = (text_of(pattern, pattern.span), str::from_utf8(self.scene.output.bytes(share)).ok()?);
        let (old, new) = (operands(&written)?, operands(line)?);
        if old.len() != new.len() || old.len() > MOST_OPERANDS {
            return None;
        }
        let mut by_precision = old.clone();
        by_precision.sort_stably_by(|operand| operand.matches(['{', ':']).count());
        let mut placed: Vec<Option<&str>> = vec![None; new.len()];
        for operand in by_precision {
            let at = (0..new.len()).filter(|&at| placed[at].is_none()).find(|&at| {
                let own = Span::of(new[at], line);
                let own = Span { start: share.start + own.start, end: share.start + own.end };
                self.with_pattern(operand, false, |pass, alone| pass.variables.find(alone, own)) == Some(own)
            })?;
            placed[at] = Some(operand);
        }
        let list = Span::of(old[0], &written).join(Span::of(old[old.len() - 1], &written));
        let mut text = written.clone();
        text.replace_range(list.range(), &placed.into_iter().flatten().collect::<Vec<_>>().join(JOINT));
        let captures = self.with_pattern(&text, false, |pass, new| {
            pass.variables.find(new, share).map(|_| pass.variables.captures(new))
        })?;
        self.variables.pending.extend(captures);
        (text != written).then(|| Rewritten {
            pattern: text,
            topics: vec![Change::PhiOrder.into()],
            ..Rewritten::default()
        })
    }
}

/// What stands between each pair of brackets.
fn operands(phi: &str) -> Option<Vec<&str>> {
    let list = phi.split_once("phi ")?.1.split_once(" [ ")?.1.rsplit_once(" ]")?.0;
    Some(list.split(JOINT).collect())
}
