//! What ties a FileCheck variable to its definition, its uses and its values in the output.

use super::Highlight;
use crate::analysis::{Analysis, Pane};
use crate::cfg::relations::Relation;
use crate::filecheck::{Mention, Variable};
use crate::text::{Span, counted};
use crate::viewer::graphs::Shown;

/// How much of a variable's value is quoted.
const MAX_VALUE_CHARS: usize = 60;

fn quoted(value: &[u8]) -> String {
    let value = String::from_utf8_lossy(value);
    let cut = value.char_indices().nth(MAX_VALUE_CHARS).map(|(at, _)| format!("{}…", &value[..at]));
    cut.unwrap_or_else(|| value.into_owned())
}

impl Shown<'_> {
    /// Lights the variable that is named at `offset` of the test, or whose text is at that of the output.
    pub(super) fn highlight_variable(&self, pane: Pane, offset: u32, highlight: &mut Highlight) -> bool {
        let analysis = self.analysis;
        let named = || analysis.binding_of_output(offset).map(|binding| binding.name.start);
        let Some(at) = (if pane == Pane::Test { Some(offset) } else { named() }) else { return false };
        let Some(variables) = analysis.variables_at(at) else { return false };
        // One `[[#...]]` may name several variables, so the name under the pointer comes first.
        let find = |span: fn(&Mention) -> Span| {
            let mut all = variables.iter();
            all.find_map(|it| Some((it, it.definition.iter().chain(&it.uses).find(|it| span(it).contains(at))?)))
        };
        let Some((variable, focus)) = find(|it| it.name).or_else(|| find(|it| it.piece)) else { return false };
        let others = variable.definition.iter().chain(&variable.uses).filter(|&mention| mention != focus);
        for mention in [focus].into_iter().chain(others) {
            let defines = variable.definition.as_ref() == Some(mention);
            let relation = match defines {
                _ if mention == focus => Relation::Focus,
                true => Relation::Definition,
                false => Relation::Related,
            };
            highlight.name(Pane::Test, mention.piece, relation);
            let Some(binding) = analysis.binding(mention) else { continue };
            binding.input.into_iter().for_each(|input| highlight.name(Pane::Output, input, relation));
            if defines {
                let (name, notes) = (analysis.test.source.slice(mention.name), &mut highlight.notes);
                notes.push((Pane::Test, mention.piece.start, format!("{name} = {}", quoted(&binding.value))));
                notes.extend(binding.input.map(|input| (Pane::Output, input.start, format!("{name} captured"))));
            }
        }
        highlight.say(|| caption(analysis, variable, focus));
        true
    }
}

fn caption(analysis: &Analysis, variable: &Variable, focus: &Mention) -> String {
    let (name, uses) = (analysis.test.source.slice(focus.name), counted(variable.uses.len(), "use"));
    let bound = analysis.binding(variable.definition.as_ref().unwrap_or(focus));
    let value = bound.map(|binding| format!(" = `{}`", quoted(&binding.value))).unwrap_or_default();
    let Some(definition) = variable.definition else {
        return format!("`{name}`{value}: no definition above, {uses}");
    };
    let line = |input: Span| format!(", captured on output line {}", analysis.output.line_number(input.start));
    let captured = bound.and_then(|binding| binding.input).map(line).unwrap_or_default();
    format!("`{name}`{value}: defined on line {}{captured}, {uses}", analysis.test.line_number(definition.name.start))
}
