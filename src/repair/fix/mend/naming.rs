//! The name and the regex of a new capture: the variable's whose place it takes, or else made from its value.

use super::lines::{Named, Role};
use super::pass::Pass;
use super::spelling::{Displaced, generalised};
use crate::ir::Language;
use crate::repair::fix::generated::mir_name;
use crate::text::Span;

impl Pass<'_> {
    pub fn regex_for(&self, name: Named, variable: &str) -> String {
        let (captures, bare) = (&self.scene.habits.captures, self.scene.output.text(name.bare));
        match name.role {
            Role::Numbered => "[0-9]+".into(),
            Role::Alias if self.scene.output.sigil(name) == b'#' => {
                format!("{}[0-9]*", generalised(bare.trim_end_matches(|c: char| c.is_ascii_digit())))
            }
            _ if self.narrowed.iter().any(|it| it == variable) => captures.narrowed().regex_for(&bare).into(),
            _ => captures.regex_for(&bare).into(),
        }
    }

    pub fn variable_for(&mut self, name: Named, hinted: Option<String>, displaced: &mut Displaced) -> String {
        let (scene, output) = (self.scene, self.scene.output);
        let bare = output.text(name.bare);
        let is_numbered = bare.starts_with(|c: char| c.is_ascii_digit());
        let namesake = scene.namesake(self.directive, &bare);
        let is_free = |variable: &String| !self.variables.is_bound(variable);
        // A script names a variable for its value, and a name that says otherwise would mislead.
        let is_scripted =
            scene.generator.is_some() && output.language(output.line_at(name.span)) == Some(Language::Llvm);
        let is_temporary = |variable: &str| variable.starts_with("TMP") || variable.starts_with("BB");
        let may_inherit = |variable: &String| {
            scene.suits(self.directive, variable, name)
                && (!is_scripted || name.role == Role::Numbered || is_numbered && is_temporary(variable))
        };
        let hinted = hinted.filter(|it| is_free(it) && may_inherit(it));
        let inherited = displaced.free.iter().position(may_inherit);
        if let Some(variable) = namesake.filter(is_free).or(hinted) {
            displaced.free.retain(|free| *free != variable);
            return variable;
        }
        if let Some(at) = inherited {
            return displaced.free.remove(at);
        }
        let line = output.defining_line(name).unwrap_or(output.line_at(name.span));
        let opcode = output.opcode(line).and_then(|word| word.rsplit(|&byte| byte == b'.').next());
        let opcode = opcode.filter(|_| is_numbered && name.role == Role::Result).map(String::from_utf8_lossy);
        match (name.role, output.language(line), opcode) {
            (Role::Numbered, ..) => self.fresh.numbered(&bare, &self.numbered_stem(name)),
            (_, _, Some(opcode)) if opcode == "getelementptr" && !is_scripted => self.fresh.fresh("gep", ""),
            (Role::Block, ..) => self.fresh.fresh(&bare, "BB"),
            (_, Some(Language::Mir), Some(opcode)) => self.fresh.fresh(mir_name(&opcode), "TMP"),
            (_, _, Some(opcode)) if scene.generator.is_none() => self.fresh.fresh(&opcode, "TMP"),
            (_, Some(Language::Mlir), _) => self.fresh.numbered(&bare, "VAL_"),
            _ => self.fresh.numbered(&bare, "TMP"),
        }
    }

    /// What the scripts call a numbered node, by what it is attached as.
    fn numbered_stem(&self, name: Named) -> String {
        let output = self.scene.output;
        let before = Span { end: name.span.start, ..output.lines.span(output.line_at(name.span)) };
        match (output.sigil(name), output.tokens(before).last().map(|&token| output.bytes(token))) {
            (b'#', _) => "ATTR",
            (_, Some(b"!dbg")) => "DBG",
            (_, Some(b"!llvm.loop")) => "LOOP",
            (_, Some(b"!tbaa")) => "TBAA",
            (_, Some(b"!prof")) => "PROF",
            (_, Some(b"!range")) => "RNG",
            _ => "META",
        }
        .into()
    }
}
