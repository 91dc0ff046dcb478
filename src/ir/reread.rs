//! The module after an edit, from the module before it. Only the functions around the edit are read.
//!
//! Functions that share a line, as code and the directives inside it do, are one *group*. The groups that the edit
//! touches are read again within a *margin*, which has the nearest function on each side that the code, and each
//! prefix concerned, spells. The readers keep no state from one function to the next, so if the margin reads as it
//! did, so does all beyond it. Otherwise the edit reaches further, and the margin is taken in.

use std::ops::Range;

use index_vec::IndexVec;

use super::graph::{Limit, MAX_PROBLEMS, Output};
use super::input::Captures;
use super::{Function, FunctionId, Module, Origin, Value, ValueId, gather, read_into};
use crate::filecheck::{Directives, MAX_PREFIXES};
use crate::text::{SharedSort, Source, Span, Splice};

/// How often the margin is taken in before the whole text is read instead.
const ATTEMPTS: usize = 3;

/// What [`super::read`] would give, but for the ids of values; `None` where it is better to ask that. `captures`
/// gives those of a part of the text, for a module that follows them.
pub fn reread(
    mut module: Module,
    source: &Source,
    directives: &Directives,
    splice: Splice,
    captures: &dyn Fn(Span) -> Option<Captures>,
) -> Option<Module> {
    let is_near_limit = |module: &Module| {
        let blocks: usize = module.functions.iter().map(|function| function.blocks.len()).sum();
        let is_large = blocks > Limit::Blocks.most() / 2 || source.lines().len() > Limit::Lines.most() / 4;
        is_large || module.problems.len() >= MAX_PROBLEMS || module.refusal.is_some()
    };
    if is_near_limit(&module) || directives.prefixes.len() > MAX_PREFIXES {
        return None;
    }
    module.carry(splice);
    let groups = Groups::of(&module, source);
    let mut touched = groups.touching(splice.after());
    for _ in 0..ATTEMPTS {
        let inner = groups.with_gaps(&touched);
        let margin = groups.touching(with_margin(&module, source, directives, inner));
        let outer = groups.with_gaps(&margin);
        let captures = captures(outer);
        let read = gather(|sink| read_into(source, directives, outer, captures.as_ref(), Output::new(false), sink));
        if read.refusal.is_some() {
            return None;
        }
        if margin_of(&module, inner, outer).eq(margin_of(&read, inner, outer)) {
            if module.values.iter().chain(&read.values).any(|value| value.crosses(inner)) {
                return None;
            }
            module.replace(inner, read);
            return Some(module).filter(|module| !is_near_limit(module));
        }
        touched = margin;
    }
    None
}

/// Runs of whole lines, in order.
struct Groups {
    spans: Vec<Span>,
    text_end: u32,
}

impl Groups {
    fn of(module: &Module, source: &Source) -> Groups {
        let (text, mut spans) = (source.text().as_bytes(), Vec::<Span>::new());
        for Function { span, .. } in &module.functions {
            let Range { start, end } = span.range();
            let start = memchr::memrchr(b'\n', &text[..start]).map_or(0, |feed| feed + 1);
            let lines = Span::new(start, memchr::memchr(b'\n', &text[end..]).map_or(text.len(), |feed| end + feed + 1));
            match spans.last_mut() {
                Some(last) if last.end > lines.start => *last = last.join(lines),
                _ => spans.push(lines),
            }
        }
        Groups { spans, text_end: text.len() as u32 }
    }

    /// Those that overlap `span`, or that start where it ends: a function that was deleted is left there.
    fn touching(&self, span: Span) -> Range<usize> {
        self.spans.partition_point(|it| it.end <= span.start)..self.spans.partition_point(|it| it.start <= span.end)
    }

    /// From the end of the group before these to the start of the one after them.
    fn with_gaps(&self, groups: &Range<usize>) -> Span {
        let start = groups.start.checked_sub(1).map_or(0, |before| self.spans[before].end);
        Span { start, end: self.spans.get(groups.end).map_or(self.text_end + 1, |after| after.start) }
    }
}

fn with_margin(module: &Module, source: &Source, directives: &Directives, inner: Span) -> Span {
    let functions = &module.functions.raw;
    let inside = starting_in(module, inner);
    let mut prefixes: Vec<Option<&str>> = vec![None];
    prefixes.extend(functions[inside.clone()].iter().map(prefix_of));
    prefixes.extend(directives.within(inner).map(|id| Some(source.slice(directives.outlines[id].prefix))));
    prefixes.sort_stably();
    prefixes.dedup();
    prefixes.into_iter().fold(inner, |span, prefix| {
        let is_like = |function: &&Function| prefix_of(function) == prefix;
        let start = functions[..inside.start].iter().rfind(is_like).map_or(0, |it| it.span.start);
        let end = functions[inside.end..].iter().find(is_like).map_or(u32::MAX, |it| it.span.start);
        span.join(Span { start, end })
    })
}

fn prefix_of(function: &Function) -> Option<&str> {
    if let Origin::Checks { prefix } = &function.origin { Some(prefix) } else { None }
}

fn starting_in(module: &Module, span: Span) -> Range<usize> {
    Splice::in_place(span).replaced(&module.functions.raw, |function| function.span.start)
}

/// Enough of each function in the margin, or that reaches into it, to tell that it was read alike.
fn margin_of(module: &Module, inner: Span, outer: Span) -> impl Iterator<Item = impl PartialEq> {
    let functions = module.functions.raw[starting_in(module, outer)].iter();
    functions
        .filter(move |it| !inner.covers(it.span))
        .map(|it| (it.span, it.name.as_str(), it.language, prefix_of(it), it.coverage, it.blocks.len(), it.edges.len()))
}

impl Value {
    /// Whether it is mentioned both inside `span` and outside, as one that MLIR defines outside all functions may be.
    fn crosses(&self, span: Span) -> bool {
        let Some(first) = self.mention().map(|at| span.contains(at)) else { return false };
        self.uses.last().is_some_and(|last| span.contains(last.start) != first)
    }

    fn mention(&self) -> Option<u32> {
        self.definition.or(self.uses.first().copied()).map(|span| span.start)
    }
}

impl Module {
    fn carry(&mut self, splice: Splice) {
        let carry = |span: &mut Span| splice.carry(span);
        for function in self.functions.iter_mut().filter(|function| function.span.end >= splice.before().start) {
            carry(&mut function.span);
            function.edges.iter_mut().for_each(|edge| edge.target.iter_mut().for_each(carry));
            for block in &mut function.blocks {
                block.label.iter_mut().chain([&mut block.span]).chain(&mut block.mentions).for_each(carry);
                for instruction in &mut block.instructions {
                    carry(&mut instruction.span);
                    instruction.continued.iter_mut().for_each(carry);
                }
                for phi in &mut block.phis {
                    carry(&mut phi.name);
                    for incoming in &mut phi.incoming {
                        carry(&mut incoming.span);
                        carry(&mut incoming.written);
                    }
                }
                if let Some(comment) = &mut block.predecessor_comment {
                    carry(&mut comment.span);
                    comment.names.iter_mut().for_each(|(name, _)| carry(name));
                }
            }
        }
        for value in &mut self.values {
            value.definition.iter_mut().for_each(carry);
            value.uses.iter_mut().for_each(carry);
        }
        self.symbols.iter_mut().chain(self.problems.iter_mut().map(|problem| &mut problem.span)).for_each(carry);
    }

    /// Takes all that lies in `inner` from `read`. The new values get the ids that are free, and one that is left
    /// over has no mention.
    fn replace(&mut self, inner: Span, mut read: Module) {
        let mut free = Vec::new();
        for (id, value) in self.values.iter_mut_enumerated() {
            if value.mention().is_none_or(|at| inner.contains(at)) {
                *value = Value::default();
                free.push(id);
            }
        }
        let mut free = free.into_iter();
        let mut ids = IndexVec::<ValueId, ValueId>::new();
        for value in std::mem::take(&mut read.values) {
            let is_inner = value.mention().is_some_and(|at| inner.contains(at));
            let id = is_inner.then(|| free.next().unwrap_or_else(|| self.values.push(Value::default())));
            id.into_iter().zip([value]).for_each(|(id, value)| self.values[id] = value);
            ids.push(id.unwrap_or(ValueId::new(0)));
        }

        let (old, new) = (starting_in(self, inner), starting_in(&read, inner));
        let move_parent = |function: &mut Function, from: usize, to: usize| {
            function.parent.iter_mut().for_each(|it| it.function = FunctionId::new(it.function.index() + to - from))
        };
        self.functions.raw[old.end..].iter_mut().for_each(|it| move_parent(it, old.len(), new.len()));
        for function in &mut read.functions.raw[new.clone()] {
            move_parent(function, new.start, old.start);
            for phi in function.blocks.iter_mut().flat_map(|block| &mut block.phis) {
                let values = phi.incoming.iter_mut().map(|incoming| &mut incoming.value).chain([&mut phi.value]);
                values.flatten().for_each(|value| *value = ids[*value]);
            }
        }
        self.functions.raw.splice(old, read.functions.raw.drain(new));

        let inner = Splice::in_place(inner);
        let [old, new] = [&self.symbols, &read.symbols].map(|all| inner.replaced(all, |symbol| symbol.start));
        self.symbols.splice(old, read.symbols.drain(new));
        let [old, new] = [&self.problems, &read.problems].map(|all| inner.replaced(all, |it| it.span.start));
        self.problems.splice(old, read.problems.drain(new));
    }
}
