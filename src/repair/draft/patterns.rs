//! Spells out lines of the output. A line that directives already match has their patterns filled in, with
//! their variables kept; any other gets a new directive.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::existing::Existing;
use super::variables::Variables;
use crate::filecheck::engine::fold_blanks;
use crate::filecheck::{DirectiveId, Kind, Options};
use crate::ir::Language;
use crate::repair::output::{LineId, Output};
use crate::repair::style::{push_block, push_literal};
use crate::text::Span;

/// A new directive.
pub struct Added {
    /// The existing directive that it follows.
    pub after: Option<DirectiveId>,
    pub line: LineId,
    pub kind: Kind,
    pub pattern: String,
}

#[derive(Default)]
pub struct Patterns {
    pub rewritten: Vec<(DirectiveId, String)>,
    pub added: Vec<Added>,
}

/// Where a plain pattern matches what it should not.
#[derive(Default)]
pub struct Narrow {
    /// Their patterns are tied to the start of the line.
    pub lines: FxHashSet<LineId>,
    /// Their patterns are anchored, and their regexes cannot match more than a name.
    pub functions: FxHashSet<Option<usize>>,
}

pub fn spell(
    output: &Output,
    existing: &Existing,
    options: &Options,
    lines: &BTreeSet<LineId>,
    narrow: &Narrow,
) -> Patterns {
    let variables = Variables::new(output, existing, options);
    let mut speller = Speller { output, existing, options, narrow, variables, patterns: Patterns::default() };
    let rewritten: FxHashSet<DirectiveId> =
        lines.iter().flat_map(|&line| existing.on(line)).copied().filter(|&id| existing.can_rewrite(id)).collect();
    existing.directives.indices().filter(|id| rewritten.contains(id)).for_each(|id| speller.variables.expect(id));
    let mut unpassed = existing.directives.indices().peekable();
    let mut function = None;
    for &line in lines {
        let after = existing.before(line);
        if function.replace(output.lines[line].function) != Some(output.lines[line].function) {
            speller.variables.enter_function(after, existing.on(line).is_empty() && speller.is_label(line));
            speller.variables.is_narrow = narrow.functions.contains(&output.lines[line].function);
        }
        while let Some(id) = unpassed.next_if(|&id| Some(id) <= after) {
            if rewritten.contains(&id) { speller.rewrite(id) } else { speller.variables.pass(id) }
        }
        speller.add(line, after);
    }
    speller.patterns
}

struct Speller<'a> {
    output: &'a Output<'a>,
    existing: &'a Existing<'a>,
    options: &'a Options,
    narrow: &'a Narrow,
    variables: Variables<'a>,
    patterns: Patterns,
}

impl Speller<'_> {
    /// Widens a pattern to its share of the line: up to the next directive's match, or to the end of the code.
    fn rewrite(&mut self, id: DirectiveId) {
        let (existing, found) = (self.existing, self.existing.checked[id].matches[0]);
        let line = self.output.line_at(found.start);
        let (code, sharing) = (self.output.lines[line].code, existing.on(line));
        let place = sharing.iter().position(|&other| other == id).unwrap_or(0);
        let start = match sharing[..place].last() {
            Some(&left) if existing.can_rewrite(left) => found.start,
            Some(&left) => existing.checked[left].matches.last().map_or(found.start, |left| left.end),
            None => code.start,
        };
        let end = sharing.get(place + 1).map_or(code.end, |&right| existing.checked[right].matches[0].start);
        let share = Span { start: start.min(found.start), end: end.max(found.end) };
        let Some(share) = self.trimmed(share) else { return self.variables.pass(id) };
        let old = existing.slice(existing.directives[id].pattern.span);
        let mut pattern = self.pattern(line, share, Some(id));
        if old.starts_with("{{^}}") && share.start <= code.start {
            pattern.insert_str(0, if share.start > self.output.lines[line].span.start { "{{^}} " } else { "{{^}}" });
        }
        if old.ends_with("{{$}}") && share.end == self.output.lines[line].span.end {
            push_block(&mut pattern, "{{$}}");
        }
        if !pattern.split_ascii_whitespace().eq(old.split_ascii_whitespace()) {
            self.patterns.rewritten.push((id, pattern));
        }
    }

    /// Adds what the existing directives cannot say of a line.
    fn add(&mut self, line: LineId, after: Option<DirectiveId>) {
        let (existing, code) = (self.existing, self.checked_part(line));
        self.add_lines_between(line, after);
        let (kind, share) = match existing.on(line).last() {
            Some(&last) if existing.can_rewrite(last) || existing.directives[last].kind == Kind::Dag => return,
            Some(&last) => {
                let end = existing.checked[last].matches.last().map_or(code.end, |found| found.end);
                (Kind::Same, Span { start: end.min(code.end), ..code })
            }
            None if self.is_label(line) => (Kind::Same, self.add_label(line, after)),
            None if after.is_some_and(|id| existing.group_reaches_past(id, line)) => (Kind::Dag, code),
            None if self.previous_line(after).is_some_and(|previous| previous + 1 == line) => (Kind::Next, code),
            None => (Kind::Plain, code),
        };
        let Some(share) = self.trimmed(share) else { return };
        let pattern = self.pattern(line, share, None);
        let pattern = self.anchored(line, kind, share, pattern);
        self.patterns.added.push(Added { after, line, kind, pattern });
    }

    /// A line's code and, in a test that LLVM's script for assembly wrote, its comment.
    fn checked_part(&self, id: LineId) -> Span {
        let line = &self.output.lines[id];
        let has_comments = self.existing.is_generated_assembly() && line.function.is_some() && !self.is_label(id);
        self.trimmed(line.span).filter(|_| has_comments).unwrap_or(line.code)
    }

    /// Spells out the lines without code before `line` where LLVM's scripts do, so that a `-NEXT` can follow.
    fn add_lines_between(&mut self, line: LineId, after: Option<DirectiveId>) {
        let (output, is_new) = (self.output, self.existing.on(line).is_empty());
        let Some(previous) = self.previous_line(after).filter(|&previous| is_new && previous + 1 < line) else {
            return;
        };
        let spelled = |between: LineId| {
            let own = &output.lines[between];
            let is_inside = output.function_at(between).is_some_and(|function| function.first < between);
            // The pattern for a blank line would match a blank at the end of the line above.
            let is_blank =
                output.slice(own.span) == "  " && !output.slice(output.lines[between - 1].span).ends_with(' ');
            let mut pattern = String::new();
            match self.trimmed(self.checked_part(between)) {
                _ if !is_inside || !own.code.is_empty() => return None,
                Some(comment) => self.push_text(&mut pattern, comment),
                None if output.language_at(between)? == Language::Mir && is_blank => {
                    pattern += "{{  $}}";
                }
                None => return None,
            }
            Some(Added { after, line: between, kind: Kind::Next, pattern })
        };
        let added: Option<Vec<Added>> = output.lines_from(previous + 1, line - 1).map(spelled).collect();
        self.patterns.added.extend(added.into_iter().flatten());
    }

    /// The line of the directive just before a new one, if a `-NEXT` may follow that.
    fn previous_line(&self, after: Option<DirectiveId>) -> Option<LineId> {
        match self.patterns.added.last().filter(|added| added.after == after) {
            Some(added) => (added.kind != Kind::Dag).then_some(added.line),
            None => self.existing.line_of(after.filter(|&id| self.existing.directives[id].kind != Kind::Dag)?),
        }
    }

    /// Whether the line opens a function, and names it before it names anything that is captured.
    fn is_label(&self, line: LineId) -> bool {
        self.label_end(line).is_some()
    }

    fn label_end(&self, line: LineId) -> Option<u32> {
        let function = self.output.function_at(line).filter(|function| function.header == line)?;
        let (code, function) = (self.output.lines[line].code, &self.output.module.functions[function.id]);
        if matches!(function.language, Language::Assembly | Language::Mir) {
            return Some(code.end);
        }
        let is_symbol = |span: &Span| self.output.slice(*span).trim_matches(['@', '"']) == function.name;
        let mut tokens = self.output.lines[line].tokens.iter().map(|token| token.span);
        let symbol = tokens.rfind(is_symbol)?;
        let end = symbol.end + u32::from(self.output.text[symbol.end as usize..].starts_with('('));
        match self.output.mentions_in(code).first() {
            Some(first) => (first.span.start >= end).then_some(end),
            None => Some(code.end),
        }
    }

    /// Gives what is left of the line for a `-SAME`, since a label can define no variable.
    fn add_label(&mut self, line: LineId, after: Option<DirectiveId>) -> Span {
        let code = self.output.lines[line].code;
        let label = Span { end: self.label_end(line).unwrap_or(code.end), ..code };
        let mut pattern = String::new();
        self.push_text(&mut pattern, label);
        let pattern = self.anchored(line, Kind::Label, label, pattern);
        self.patterns.added.push(Added { after, line, kind: Kind::Label, pattern });
        self.variables.pass_label();
        Span { start: if self.options.match_full_lines { code.end } else { label.end }, ..code }
    }

    /// Adds what a flag needs around a pattern, or what keeps `f:` from matching in `elf:`.
    fn anchored(&self, line: LineId, kind: Kind, share: Span, mut pattern: String) -> String {
        let whole = self.output.lines[line].span;
        if self.options.match_full_lines {
            let indent =
                if self.options.strict_whitespace { Span { end: share.start, ..whole } } else { Span::default() };
            pattern.insert_str(0, self.output.slice(indent));
            if share.end < whole.end {
                push_block(&mut pattern, "{{.*}}");
            }
        } else if kind != Kind::Same {
            if self.variables.is_narrow && share.end == whole.end {
                push_block(&mut pattern, "{{$}}");
            }
            if self.narrow.lines.contains(&line) || self.variables.is_narrow && share.start == whole.start {
                let mut anchor = String::from("{{^}}");
                self.push_text(&mut anchor, Span { end: share.start, ..whole });
                pattern.insert_str(0, &anchor);
            }
        }
        pattern
    }

    /// The pattern for a share of a line, with the blocks that `old` has for parts of it.
    fn pattern(&mut self, line: LineId, share: Span, old: Option<DirectiveId>) -> String {
        let (output, existing) = (self.output, self.existing);
        let mut kept = old.into_iter().flat_map(|id| existing.blocks(id)).peekable();
        let mut mentions = output.mentions_in(share).iter().peekable();
        let (mut pattern, mut at) = (String::new(), share.start);
        loop {
            let limit = kept.peek().map_or(share.end, |(_, matched, _)| matched.start);
            if let Some(mention) = mentions.next_if(|mention| mention.span.end <= limit) {
                if mention.span.start >= at {
                    self.push_text(&mut pattern, Span { start: at, end: mention.span.start });
                    self.variables.push(&mut pattern, mention, line);
                    at = mention.span.end;
                }
            } else if let Some((part, matched, binding)) = kept.next() {
                self.push_text(&mut pattern, Span { start: at, end: matched.start.max(at) });
                self.variables.push_kept(&mut pattern, part, binding.name, matched);
                at = at.max(matched.end);
            } else {
                self.push_text(&mut pattern, Span { start: at.min(share.end), ..share });
                return pattern;
            }
        }
    }

    /// A regex may have matched half a character, which then stands as a replacement mark and fails to match.
    fn push_text(&self, pattern: &mut String, span: Span) {
        let bytes = &self.output.text.as_bytes()[span.range()];
        let bytes = if self.options.strict_whitespace { bytes.into() } else { fold_blanks(bytes) };
        push_literal(pattern, &String::from_utf8_lossy(&bytes));
    }

    /// Without the blanks at its ends. `None` if nothing else is left.
    fn trimmed(&self, span: Span) -> Option<Span> {
        let bytes = &self.output.text.as_bytes()[span.range()];
        let start = span.end - bytes.trim_ascii_start().len() as u32;
        let trimmed = Span { start, end: start + bytes.trim_ascii().len() as u32 };
        (!trimmed.is_empty()).then_some(trimmed)
    }
}
