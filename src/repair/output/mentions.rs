//! The names in an output that a compiler is free to change, and that a test should therefore capture.

use rustc_hash::FxHashMap;

use super::Output;
use crate::ir::{BlockId, FunctionId, Language, Origin, TokenKind, ValueId};
use crate::text::{SharedSort, Span};

/// What is named. Equal names are one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Value(ValueId),
    Block(FunctionId, BlockId),
    /// MLIR's `#map` or `!type`, by where it is defined.
    Alias(Span),
    /// An attribute group or a metadata node, by where its function first mentions it.
    Numbered(Span),
    /// An MLIR value whose definition is in a syntax that is not known; likewise.
    Undefined(Span),
}

#[derive(Clone, Copy, Debug)]
pub struct Mention {
    /// With its sigil, if it has one.
    pub span: Span,
    /// Without it.
    pub bare: Span,
    pub name: Name,
    pub defines: bool,
}

pub fn find(output: &Output) -> Vec<Mention> {
    let mention = |span: Span, name, defines| {
        let sigil = u32::from(output.slice(span).starts_with(['%', '^', '#', '!']));
        Mention { span, bare: Span { start: span.start + sigil, ..span }, name, defines }
    };
    let mut mentions = Vec::new();
    for (id, value) in output.module.values.iter_enumerated() {
        mentions.extend(value.definition.map(|span| mention(span, Name::Value(id), true)));
        mentions.extend(value.uses.iter().map(|&span| mention(span, Name::Value(id), false)));
    }
    for (id, function) in output.module.functions.iter_enumerated().filter(|(_, it)| it.origin == Origin::Code) {
        for (block_id, block) in function.blocks.iter_enumerated() {
            let name = Name::Block(id, block_id);
            mentions.extend(block.label.map(|span| mention(span, name, true)));
            mentions.extend(block.mentions.iter().map(|&span| mention(span, name, false)));
        }
    }
    mentions.extend(label_addresses(output).into_iter().map(|(span, name)| mention(span, name, false)));
    mentions.extend(unmodelled(output).into_iter().map(|(span, name, defines)| mention(span, name, defines)));
    // The sort is stable, so what the model knows wins.
    mentions.sort_stably_by(|mention| mention.span.start);
    mentions.dedup_by(|next, kept| next.span.start < kept.span.end);
    mentions
}

/// Where assembly takes a block's address, as in `movq $.LBB0_9, %rax`. That is no edge, so the model leaves it out.
fn label_addresses(output: &Output) -> Vec<(Span, Name)> {
    let mut found = Vec::new();
    for outermost in &output.functions {
        let function = &output.module.functions[outermost.id];
        if function.language != Language::Assembly {
            continue;
        }
        let blocks = function.blocks.iter_enumerated();
        let labels: FxHashMap<&str, BlockId> =
            blocks.filter_map(|(id, it)| Some((output.slice(it.label?), id))).collect();
        for token in output.lines_from(outermost.first, outermost.last).flat_map(|line| &output.lines[line].tokens) {
            let name = output.slice(token.span).trim_start_matches('$');
            let block = labels.get(name).map(|&block| Name::Block(outermost.id, block));
            found.extend(block.map(|block| (Span::of(name, output.text), block)));
        }
    }
    found
}

/// The names that the model has no place for, each with whether it is defined there.
fn unmodelled(output: &Output) -> Vec<(Span, Name, bool)> {
    let mut found = Vec::new();
    let mut aliases = FxHashMap::default();
    let mut firsts = FxHashMap::default();
    for (id, line) in output.lines.iter_enumerated() {
        let language = output.language_at(id);
        for (index, token) in line.tokens.iter().enumerate() {
            let (span, text) = (token.span, output.slice(token.span));
            let mut first = || *firsts.entry((line.function, text)).or_insert(span);
            match (token.kind, language) {
                (TokenKind::Local, Some(Language::Mlir)) => found.push((span, Name::Undefined(first()), false)),
                (TokenKind::Attribute, Some(Language::Mlir)) => {
                    let defines = index == 0 && line.tokens.get(1).is_some_and(|next| next.is(b'='));
                    if defines {
                        aliases.insert(text, span);
                    }
                    found.extend(aliases.get(text).map(|&alias| (span, Name::Alias(alias), defines)));
                }
                (TokenKind::Attribute, Some(Language::Llvm | Language::Mir)) if text[1..].parse::<u32>().is_ok() => {
                    found.push((span, Name::Numbered(first()), false));
                }
                _ => {}
            }
        }
    }
    found
}
