//! Directives as units. They are IR with holes, whose names are their variables.

use rustc_hash::FxHashMap;

use super::unit::{NameId, Statement, Term, Unit, Word, results_end};
use crate::filecheck::{Kind, Outline, PieceKind, pieces};
use crate::ir;
use crate::text::{Source, Span};

/// The variables that LLVM's scripts number.
const COUNTED: [&str; 20] = [
    "TMP",
    "VAL",
    "ARG",
    "BB",
    "META",
    "LOOP",
    "ATTR",
    "DBG",
    "TBAA",
    "GLOB",
    "PROF",
    "RNG",
    "ACC_GRP",
    "MAP",
    "IRR_LOOP",
    "FPMATH",
    "TBAA_STRUCT",
    "DIASSIGNID",
    "INT_TBAA",
    "CHAR_TBAA",
];

/// `outlines` are in order.
pub fn unit<'a>(source: &'a Source, outlines: &[Outline], blanks_count: bool) -> Unit<'a> {
    let mut reader = Reader {
        source,
        blanks_count,
        unit: Unit::default(),
        variables: FxHashMap::default(),
        literals: FxHashMap::default(),
        labels: FxHashMap::default(),
    };
    outlines.iter().for_each(|outline| reader.note_definition(outline));
    for joined in outlines.chunk_by(|_, next| next.kind == Kind::Same) {
        reader.add(joined);
    }
    reader.unit
}

/// How a directive's kind stands among its words. A plain one has no such word.
pub fn suffix(kind: Kind) -> Option<String> {
    match kind {
        Kind::Plain => None,
        Kind::Count(count) => Some(format!("-COUNT-{count}")),
        kind => Some(format!("-{kind:?}").to_ascii_uppercase()),
    }
}

struct Reader<'a> {
    source: &'a Source<'a>,
    /// As under `--strict-whitespace`.
    blanks_count: bool,
    unit: Unit<'a>,
    /// The latest definition of each.
    variables: FxHashMap<&'a str, NameId>,
    /// The values and blocks that are spelled out, without their sigils.
    literals: FxHashMap<&'a str, NameId>,
    /// Those blocks, by the variable that a script would name after each: `for.end:` is `[[FOR_END]]`.
    labels: FxHashMap<String, NameId>,
}

impl<'a> Reader<'a> {
    fn note_definition(&mut self, outline: &Outline) {
        let pattern = self.source.slice(outline.pattern).trim_start_matches(['#', ';', '/', '@', ' ']);
        let tokens: Vec<&str> = ir::tokens(pattern.as_bytes()).take(3).map(|token| &pattern[token]).collect();
        let is_label = match tokens[..] {
            _ if matches!(outline.kind, Kind::Not | Kind::Same) => return,
            [result, "=", ..] if result.starts_with('%') => false,
            [label, ":" | "(", ..] if label.starts_with('^') => true,
            [_, ":"] | [_, ":", ";" | "#" | "/" | "@"] if outline.kind != Kind::Label => true,
            _ => return,
        };
        let bare = tokens[0].trim_start_matches(['%', '^']);
        let is_number = bare.parse::<u32>().is_ok();
        let name = *self
            .literals
            .entry(bare)
            .or_insert_with(|| self.unit.add_name(bare, is_number || bare.contains("BB") || bare.starts_with("bb")));
        if is_label {
            let start = if is_number {
                "TMP"
            } else if bare.starts_with('.') {
                "DOT"
            } else {
                ""
            };
            self.labels.insert(
                format!("{start}{}", bare.trim_start_matches('.').replace(['.', '-'], "_").to_ascii_uppercase()),
                name,
            );
        }
    }

    /// A directive and its `-SAME`s.
    fn add(&mut self, joined: &[Outline]) {
        let (mut words, mut captured) = (Vec::new(), Vec::new());
        for piece in joined.iter().flat_map(|outline| pieces(self.source.text(), outline)) {
            let text = |span| self.source.slice(span);
            let (name, regex) = match piece.kind {
                PieceKind::Text => {
                    self.add_text(piece.span, &mut words);
                    continue;
                }
                PieceKind::Define { name, regex } => (*captured.push_mut(self.define(text(name))), Some(text(regex))),
                PieceKind::Use { name } if !self.is_unseen(text(name)) => (self.used(text(name)), None),
                PieceKind::Numeric { defines: Some(name), uses } if uses.is_empty() => {
                    (*captured.push_mut(self.define(text(name))), None)
                }
                PieceKind::Numeric { defines: None, uses }
                    if uses.len() == 1 && uses[0].len() + 5 == piece.span.len() =>
                {
                    (self.used(text(uses[0])), None)
                }
                PieceKind::Regex { .. } => {
                    words.push(Word { term: Term::Hole(text(piece.span)), span: piece.span });
                    continue;
                }
                _ => {
                    words.push(Word::new(text(piece.span), piece.span));
                    continue;
                }
            };
            let sigil =
                words.pop_if(|last| last.span.end == piece.span.start && matches!(last.text(), "%" | "#" | "!"));
            let span = sigil.map_or(piece.span, |sigil| sigil.span.join(piece.span));
            // Without a sigil, `.*` takes a constant too. At a line's start it can only be a result or a label.
            let is_bare = span == piece.span && regex.is_some_and(|it| it.starts_with('.'));
            let is_wide = is_bare && words.last().is_some_and(|last| last.text() != "^");
            words.push(Word { term: Term::Name(name), span });
            let body = regex.unwrap_or(".*").trim_start_matches(['%', '!', '#']).trim_end_matches(':');
            let takes_any_name = matches!(body, ".*" | ".+") || body == "[0-9]+" && self.unit.names[name].is_counted;
            words.extend((is_wide || !takes_any_name).then_some(Word { term: Term::Hole(body), span }));
            words.extend(regex.filter(|regex| regex.ends_with(':')).map(|_| Word::new(":", span)));
        }
        let (first, span) = (&joined[0], joined[0].head.join(joined[joined.len() - 1].pattern));
        let start = words.iter().take_while(|word| matches!(word.text(), "#" | ";" | "/" | "@" | "^")).count();
        let is_block = self.source.slice(first.pattern).starts_with('^')
            || words.get(start + 1).is_some_and(|it| it.text() == ":");
        let label = words.get(start).and_then(Word::name).filter(|_| is_block && results_end(&words) == 0);
        let defines = match first.kind {
            Kind::Not => Vec::new(),
            _ if label.is_some() || first.kind == Kind::Label => label.into_iter().chain(captured).collect(),
            _ => words[..results_end(&words)].iter().filter_map(Word::name).collect(),
        };
        let mut statement = Statement { is_label: label.is_some(), ..Statement::new(span, words, defines) };
        if self.blanks_count {
            let runs = joined.iter().flat_map(|it| self.source.slice(it.pattern).split(|it| it != ' ' && it != '\t'));
            let blanks: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
            statement.words.push(Word::new(blanks.join("·"), first.pattern));
        }
        let kind = Span { start: first.prefix.end, end: first.head.end };
        statement.words.extend(suffix(first.kind).map(|suffix| Word::new(suffix, kind)));
        statement.words.extend(first.literal.then(|| Word::new("{LITERAL}", kind)));
        self.unit.push(statement);
    }

    fn add_text(&self, span: Span, words: &mut Vec<Word<'a>>) {
        let text = self.source.slice(span);
        for token in ir::tokens(text.as_bytes()).map(|token| &text[token]) {
            let may_be_name = token.starts_with(['%', '^']) || token.contains("BB") || words.is_empty();
            let name = self.literals.get(token.trim_start_matches(['%', '^'])).filter(|_| may_be_name);
            let is_opcode = words.is_empty() && !token.starts_with(['%', '^']) && !text[token.len()..].starts_with(':');
            let term = name.filter(|_| !is_opcode).map_or(Term::Text(token.into()), |&name| Term::Name(name));
            words.push(Word { term, span: Span::of(token, self.source.text()) });
        }
    }

    fn define(&mut self, variable: &'a str) -> NameId {
        let name = self.labels.get(variable).copied().unwrap_or_else(|| self.new_variable(variable));
        self.variables.insert(variable, name);
        name
    }

    fn used(&mut self, variable: &'a str) -> NameId {
        self.variables.get(variable).copied().unwrap_or_else(|| self.define(variable))
    }

    /// A definition that a diff leaves out has not changed, so its variable is known by its spelling.
    fn is_unseen(&self, variable: &str) -> bool {
        self.source.is_listing() && !self.variables.contains_key(variable) && !self.labels.contains_key(variable)
    }

    fn new_variable(&mut self, variable: &'a str) -> NameId {
        let stem = variable.trim_start_matches('$').trim_end_matches(|it: char| it.is_ascii_digit());
        self.unit.add_name(variable, stem.len() < variable.len() && COUNTED.contains(&stem.trim_end_matches('_')))
    }
}
