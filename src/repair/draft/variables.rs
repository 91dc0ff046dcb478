//! Which variable holds each name of the output, as the directives are walked in order, and what a new
//! pattern should therefore write for it: a use, a definition, or the name itself.

use rustc_hash::{FxHashMap, FxHashSet};

use super::existing::Existing;
use crate::filecheck::engine::{Part, PartKind};
use crate::filecheck::{DirectiveId, Kind, Options};
use crate::ir::Language;
use crate::repair::output::{LineId, Mention, Name, Output};
use crate::repair::style::{CaptureStyle, FreshNames, push_block, push_literal};
use crate::text::Span;

#[derive(Clone, PartialEq, Eq)]
struct Holder {
    variable: String,
    holds_sigil: bool,
}

pub struct Variables<'a> {
    output: &'a Output<'a>,
    existing: &'a Existing<'a>,
    options: &'a Options,
    holders: FxHashMap<Name, Holder>,
    held_by: FxHashMap<String, Name>,
    /// The names that the test spells out, and that new patterns therefore spell out too.
    literal: FxHashSet<Name>,
    /// Whether that goes for every label of assembly.
    spells_labels: bool,
    /// The definitions in patterns that are yet to be rewritten. An earlier mention takes one over.
    promised: FxHashMap<Name, (Holder, &'a str)>,
    /// The variables that a flag defines, or that are used past a label.
    long_lived: Vec<String>,
    style: CaptureStyle,
    all_names: FreshNames,
    local_names: FreshNames,
    global_names: FreshNames,
    /// Whether to write regexes that cannot match more than they should.
    pub is_narrow: bool,
}

impl<'a> Variables<'a> {
    pub fn new(output: &'a Output, existing: &'a Existing, options: &'a Options) -> Variables<'a> {
        let literal: FxHashSet<Name> =
            existing.directives.indices().flat_map(|id| existing.literal_mentions(id)).map(|it| it.name).collect();
        let spells_labels =
            literal.iter().any(|name| matches!(name, Name::Block(..))) || existing.is_generated_assembly();
        let all_names = FreshNames::beside(&existing.directives.raw);
        let long_lived = long_lived(existing, options);
        let globals = mentioned(existing, existing.directives.indices()).chain(long_lived.clone());
        Variables {
            output,
            existing,
            options,
            holders: FxHashMap::default(),
            held_by: FxHashMap::default(),
            literal,
            spells_labels,
            promised: FxHashMap::default(),
            long_lived,
            style: CaptureStyle::of(
                &existing.directives.raw,
                output.language_at(LineId::new(0)).unwrap_or(Language::Llvm),
            ),
            global_names: all_names.avoiding_only(globals.filter_map(|name| Some(name.strip_prefix('$')?.into()))),
            local_names: all_names.clone(),
            all_names,
            is_narrow: false,
        }
    }

    /// Notes the definitions of a directive that is going to be rewritten.
    pub fn expect(&mut self, id: DirectiveId) {
        for (part, matched, binding) in self.existing.blocks(id) {
            if let (PartKind::Define { .. }, Some(mention)) = (&part.kind, self.existing.mention_at(matched)) {
                let definition = (self.holder(binding.name, matched, mention), self.existing.slice(part.span));
                self.promised.entry(mention.name).or_insert(definition);
            }
        }
    }

    /// Starts on another function, whose directives follow `after`. Names of other labels' blocks are free again.
    pub fn enter_function(&mut self, after: Option<DirectiveId>, has_new_label: bool) {
        let directives = &self.existing.directives;
        let split = after.map_or(0, |id| id.index() + 1);
        let is_inside = |index: &usize| directives[*index].kind != Kind::Label;
        let above = (0..split).rev().take_while(|index| !has_new_label && is_inside(index));
        let block = above.chain((split..directives.len()).take_while(is_inside)).map(DirectiveId::new);
        self.local_names = self.all_names.avoiding_only(mentioned(self.existing, block).chain(self.long_lived.clone()));
    }

    /// Passes a directive that stays as it is.
    pub fn pass(&mut self, id: DirectiveId) {
        if self.existing.directives[id].kind == Kind::Label {
            self.pass_label();
        }
        self.existing.blocks(id).for_each(|(part, matched, binding)| self.bind(part, binding.name, matched));
    }

    pub fn pass_label(&mut self) {
        if self.options.enable_var_scope {
            self.holders.retain(|_, holder| holder.variable.starts_with('$'));
        }
    }

    /// Writes a block of an existing pattern again. A definition is tied to what already stands for its name.
    pub fn push_kept(&mut self, pattern: &mut String, part: &Part, variable: Span, matched: Span) {
        let mention = self.existing.mention_at(matched).filter(|_| matches!(part.kind, PartKind::Define { .. }));
        let (name, text) = (self.existing.slice(variable), self.output.slice(matched));
        let block = match mention {
            Some(it) if self.holders.get(&it.name) == Some(&self.holder(variable, matched, it)) => {
                format!("[[{name}]]")
            }
            Some(it) if self.literal.contains(&it.name) => format!("[[{name}:{}]]", regex_of(text, false)),
            _ => self.existing.slice(part.span).into(),
        };
        push_block(pattern, &block);
        self.bind(part, variable, matched);
    }

    /// Writes what stands for a name.
    pub fn push(&mut self, pattern: &mut String, mention: &Mention, line: LineId) {
        let (whole, bare) = (self.output.slice(mention.span), self.output.slice(mention.bare));
        let sigil = &whole[..whole.len() - bare.len()];
        let fits = |holder: &Holder| !holder.holds_sigil || !sigil.is_empty();
        let held = self.holders.get(&mention.name).filter(|it| fits(it));
        let (holder, block) = match (held, self.promised.get(&mention.name).filter(|(it, _)| fits(it))) {
            (Some(holder), _) => (holder.clone(), format!("[[{}]]", holder.variable)),
            _ if self.is_literal(mention, line) => return push_literal(pattern, whole),
            (None, Some((holder, definition))) => (holder.clone(), (*definition).into()),
            (None, None) => self.define(mention, line),
        };
        push_literal(pattern, if holder.holds_sigil { "" } else { sigil });
        push_block(pattern, &block);
        self.hold(mention.name, holder);
    }

    /// Machine blocks are numbered in order, so their numbers say what their names would.
    pub fn is_literal(&self, mention: &Mention, line: LineId) -> bool {
        self.literal.contains(&mention.name)
            || match (mention.name, self.output.language_at(line)) {
                (Name::Block(..), Some(Language::Mir)) => true,
                (Name::Block(..), Some(Language::Assembly)) => self.spells_labels || mention.bare != mention.span,
                _ => false,
            }
    }

    fn define(&mut self, mention: &Mention, line: LineId) -> (Holder, String) {
        let (output, bare) = (self.output, self.output.slice(mention.bare));
        let language = output.language_at(line).unwrap_or(Language::Llvm);
        let narrowed = self.style.narrowed();
        let style = if self.is_narrow { &narrowed } else { &self.style };
        let is_value = matches!(mention.name, Name::Value(_) | Name::Undefined(_));
        let stem = match (mention.name, language) {
            (Name::Block(..), _) => "BB",
            (Name::Numbered(_), _) if output.slice(mention.span).starts_with('#') => "ATTR",
            (Name::Numbered(_), _) => "META",
            (_, Language::Mlir) => "VAL_",
            _ => "TMP",
        };
        let is_numbered_register = is_value && language == Language::Mir && bare.parse::<u32>().is_ok();
        let opcode = output.opcode(line).filter(|_| is_numbered_register && mention.defines);
        let variable = match (mention.name, opcode) {
            (Name::Alias(_), _) => format!("${}", self.global_names.fresh(bare, stem)),
            (_, Some(opcode)) => self.local_names.fresh(register_name(output.slice(opcode)), stem),
            (_, None) => self.local_names.fresh(bare, stem),
        };
        let regex = match (mention.name, language) {
            (Name::Numbered(_), _) | (Name::Block(..), Language::Assembly) => regex_of(bare, true),
            // A comment with a colon may follow the label.
            (Name::Block(..), Language::Mlir) if bare.starts_with("bb") => regex_of(bare, true),
            (Name::Block(..), Language::Mlir) => narrowed.regex_for(bare).into(),
            _ => style.regex_for(bare).into(),
        };
        let holds_sigil = is_value && style.holds_sigil && mention.bare != mention.span;
        let block = format!("[[{variable}:{}{regex}]]", if holds_sigil { "%" } else { "" });
        (Holder { variable, holds_sigil }, block)
    }

    fn holder(&self, variable: Span, matched: Span, mention: &Mention) -> Holder {
        Holder { variable: self.existing.slice(variable).into(), holds_sigil: matched != mention.bare }
    }

    fn bind(&mut self, part: &Part, variable: Span, matched: Span) {
        match self.existing.mention_at(matched).filter(|_| !matches!(part.kind, PartKind::Numeric(_))) {
            Some(mention) => self.hold(mention.name, self.holder(variable, matched, mention)),
            None if part.defines().is_some() => self.release(self.existing.slice(variable)),
            None => {}
        }
    }

    fn hold(&mut self, name: Name, holder: Holder) {
        self.release(&holder.variable);
        self.held_by.insert(holder.variable.clone(), name);
        self.holders.insert(name, holder);
    }

    fn release(&mut self, variable: &str) {
        let Some(name) = self.held_by.remove(variable) else { return };
        if self.holders.get(&name).is_some_and(|holder| holder.variable == variable) {
            self.holders.remove(&name);
        }
    }
}

/// A virtual register is named after the opcode that defines it, which LLVM's script for MIR shortens.
fn register_name(opcode: &str) -> &str {
    match opcode.trim_start_matches("G_") {
        "CONSTANT" | "FCONSTANT" => "C",
        "IMPLICIT_DEF" => "DEF",
        "GLOBAL_VALUE" => "GV",
        "MERGE_VALUES" => "MV",
        "UNMERGE_VALUES" => "UV",
        "INTRINSIC" | "INTRINSIC_W_SIDE_EFFECTS" => "INT",
        "INSERT_VECTOR_ELT" => "IVEC",
        "EXTRACT_VECTOR_ELT" => "EVEC",
        "SHUFFLE_VECTOR" => "SHUF",
        other => other,
    }
}

/// A regex for `name` alone, or for all names that differ from it only in their numbers.
fn regex_of(name: &str, opens_numbers: bool) -> String {
    let mut regex = String::new();
    for character in name.chars() {
        match character {
            '0'..='9' if opens_numbers => regex += if regex.ends_with("[0-9]+") { "" } else { "[0-9]+" },
            _ if r"\.^$*+?()[]{}|".contains(character) => regex.extend(['\\', character]),
            _ => regex.push(character),
        }
    }
    regex
}

fn mentioned(existing: &Existing, ids: impl Iterator<Item = DirectiveId>) -> impl Iterator<Item = String> {
    let names = ids.map(|id| &existing.directives[id].pattern).flat_map(|it| it.definitions().chain(it.uses()));
    names.map(|name| existing.slice(name.span).into())
}

fn long_lived(existing: &Existing, options: &Options) -> Vec<String> {
    let defined = options.definitions.iter().filter_map(|flag| flag.split('=').next()?.rsplit(['#', ',']).next());
    let mut names: FxHashSet<&str> = defined.collect();
    let mut local = FxHashSet::default();
    for directive in &existing.directives {
        if directive.kind == Kind::Label {
            local.clear();
        }
        let uses = directive.pattern.uses().filter(|name| !local.contains(&name.id));
        names.extend(uses.map(|name| existing.slice(name.span)));
        local.extend(directive.pattern.definitions().map(|name| name.id));
    }
    names.into_iter().map(String::from).collect()
}
