//! Writes a part of a line into a pattern. A name becomes the variable that holds it; else it is spelled out if the
//! test spells out its like; else it is captured, under the name of the variable whose place it takes if there is one.

use super::lines::{Named, Role};
use super::pass::Pass;
use crate::diagnose::engine::is_operand;
use crate::ir::Language;
use crate::repair::style::{escaped, push_block, push_literal};
use crate::text::Span;

/// What stood in the pattern where new text goes.
#[derive(Default)]
pub struct Displaced {
    /// The variables that were defined there, or that are used there and have lost their definitions.
    pub free: Vec<String>,
    /// Whether a variable with a value was used there, so that the operand was tied to its definition.
    pub was_tied: bool,
    /// The names that were spelled out there.
    pub literals: Vec<Box<[u8]>>,
}

/// Whether a variable has the name that LLVM's scripts would give to a value.
pub fn is_named_for(variable: &str, value: &str) -> bool {
    value.starts_with(|c: char| !c.is_ascii_digit()) && variable.eq_ignore_ascii_case(&script_name(value))
}

pub fn script_name(value: &str) -> String {
    value.replace(['.', '-'], "_").to_ascii_uppercase()
}

/// A regex for a word and for those that differ from it only in their numbers.
pub fn generalised(word: &str) -> String {
    let runs = word.as_bytes().chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit());
    let regex = runs.flat_map(|run| match run[0] {
        b'0'..=b'9' => b"[0-9]+".to_vec(),
        mark if br"\^$.|?*+()[]{}".contains(&mark) => vec![b'\\', mark],
        other => vec![other],
    });
    String::from_utf8_lossy(&regex.collect::<Vec<u8>>()).into_owned()
}

impl Pass<'_> {
    pub fn spell(&mut self, pattern: &mut String, found: Span, displaced: &mut Displaced) {
        let output = self.scene.output;
        let line = output.lines.span(output.line_at(found));
        let scrubs = self.scene.generator.map(|generator| generator.scrubs(output.bytes(line))).unwrap_or_default();
        let mut at = found.start;
        for token in output.tokens(found) {
            if token.start < at {
                continue;
            }
            pattern.push_str(&output.text(Span { start: at, end: token.start }));
            let offset = (token.start - line.start) as usize;
            let is_here = |part: &std::ops::Range<usize>| {
                (offset..offset + token.len()).contains(&part.start) && line.start + part.end as u32 <= found.end
            };
            at = token.end;
            if let Some((part, spelling)) = scrubs.iter().find(|(part, _)| is_here(part)) {
                pattern.push_str(&output.text(Span { end: line.start + part.start as u32, ..token }));
                push_block(pattern, spelling);
                at = line.start + part.end as u32;
            } else if let Some(name) = output.name_at(token).filter(|name| name.span.end <= found.end) {
                let spelled = self.spell_name(name, displaced);
                push_block(pattern, &spelled);
                // MIR joins a subregister to its register.
                at = name.span.end.max(token.end);
                push_literal(pattern, &output.text(Span { start: name.span.end, end: at }));
            } else if let Some(variable) = self.word_holder(token).filter(|_| is_operand(output.bytes(token))) {
                push_block(pattern, &format!("[[{variable}]]"));
            } else if let Some(definition) = self.redefinition(token, displaced) {
                push_block(pattern, &definition);
            } else {
                push_literal(pattern, &output.text(token));
            }
        }
    }

    /// Defines a displaced variable again, if it is a narrow one that can take this word.
    fn redefinition(&mut self, word: Span, displaced: &mut Displaced) -> Option<String> {
        let (at, regex) = displaced.free.iter().enumerate().find_map(|(at, variable)| {
            let regex = self.scene.regex_of(self.directive, variable).filter(|it| !it.contains(['.', '^', '%']))?;
            let is_word = !self.scene.was_value(self.directive, variable) && self.variables.covers(&regex, word);
            is_word.then_some((at, regex))
        })?;
        let variable = displaced.free.remove(at);
        self.introduce(&variable, word);
        Some(format!("[[{variable}:{regex}]]"))
    }

    /// The variable of this section that took just this text.
    pub fn word_holder(&self, word: Span) -> Option<String> {
        let output = self.scene.output;
        let mut takers = self.variables.takers(output.bytes(word));
        let holder = takers.find(|&(_, it)| {
            output.bytes(it) == output.bytes(word)
                && it.start >= self.section_start
                && output.name_captured(it).is_none()
        });
        holder.filter(|_| !self.is_label).map(|(variable, _)| variable.into())
    }

    fn spell_name(&mut self, name: Named, displaced: &mut Displaced) -> String {
        let (output, is_generated) = (self.scene.output, self.scene.generator.is_some());
        let sigil = output.text(Span { end: name.bare.start, ..name.span });
        if let Some((variable, holds_sigil)) = self.variables.holder(name).filter(|_| !self.is_label) {
            displaced.free.retain(|free| *free != variable);
            return format!("{}[[{variable}]]", if holds_sigil { "" } else { &sigil });
        }
        let is_defined_here =
            name.span == name.bare || output.results_of(output.line_at(name.span)).contains(&name.span);
        self.has_loose_name |= !is_defined_here && !self.scene.habits.is_literal(self.section, output.bytes(name.span));
        let hinted = self.hints.names.get(&self.key(name)).cloned();
        if self.is_spelled_out(name, displaced, hinted.is_some()) {
            return escaped(&output.text(name.span));
        }
        let line = output.line_at(name.span);
        let defining = output.defining_line(name).filter(|_| name.role == Role::Result);
        let is_needed = is_generated || hinted.is_some() || !displaced.free.is_empty() || displaced.was_tied;
        if self.is_label || !is_needed && defining != Some(line) && !self.must_capture(name.span) {
            if self.is_new_line
                && self.passed_over.insert(self.key(name), name.span).is_some_and(|other| other != name.span)
            {
                self.hints.captured.insert(self.key(name));
            }
            let (regex, habits) = (self.regex_for(name, ""), self.scene.habits);
            return if habits.regexes_hold_sigil && sigil == "%" {
                format!("{{{{%{regex}}}}}")
            } else {
                format!("{sigil}{{{{{regex}}}}}")
            };
        }
        if (displaced.was_tied || !displaced.free.is_empty()) && !is_generated {
            self.want_definition(name);
        }
        let variable = self.variable_for(name, hinted, displaced);
        let regex = self.regex_for(name, &variable);
        let holds_sigil = match name.role {
            Role::Block => sigil == "%" && !self.scene.habits.captures_labels && self.scene.habits.captures.holds_sigil,
            Role::Numbered => sigil == "!",
            _ => self.scene.habits.captures.holds_sigil && sigil == "%",
        };
        self.introduce(&variable, if holds_sigil { name.span } else { name.bare });
        if holds_sigil { format!("[[{variable}:{sigil}{regex}]]") } else { format!("{sigil}[[{variable}:{regex}]]") }
    }

    fn is_spelled_out(&self, name: Named, displaced: &Displaced, is_hinted: bool) -> bool {
        let (output, habits) = (self.scene.output, self.scene.habits);
        if name.span == name.bare {
            return !habits.captures_labels || self.is_label;
        }
        if self.scene.generator.is_some_and(|generator| generator.spells_names()) {
            return true;
        }
        // A name that has gone from the output was most likely a result's too.
        let was_result = |old: &[u8]| {
            let is_gone = || !output.has_name(old);
            !habits.is_literal_block(old) && !old.starts_with(b"%arg") && (output.is_result(old) || is_gone())
        };
        let was_literal = displaced.literals.iter().any(|old| old[0] == output.sigil(name));
        let is_numbered = |text: &[u8]| text.get(1).is_some_and(u8::is_ascii_digit);
        let is_known = habits.is_literal(self.section, output.bytes(name.span));
        let is_stable =
            !is_numbered(output.bytes(name.span)) && output.language(output.line_at(name.span)) == Some(Language::Llvm);
        if (is_hinted || !displaced.free.is_empty()) && !was_literal {
            return is_known && is_stable && self.scene.generator.is_none();
        }
        is_known
            || match name.role {
                Role::Result => {
                    habits.spells_results
                        || displaced
                            .literals
                            .iter()
                            .any(|old| was_result(old) && (is_numbered(old) || !is_numbered(output.bytes(name.span))))
                }
                Role::Argument => {
                    self.scene.generator.is_none() && (was_literal || !habits.has_open_names || habits.spells_results)
                }
                Role::Block => was_literal || habits.spells_blocks,
                Role::Numbered => was_literal || habits.spells_numbered,
                Role::Alias => was_literal || output.sigil(name) != b'#',
            }
    }
}
