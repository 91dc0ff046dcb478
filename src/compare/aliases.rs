//! What stands outside functions under a number or an alias: attribute groups, metadata, MLIR's `#map`.
//!
//! A small one is written out wherever it is used, so that it makes no difference whether a text has it in line. Any
//! other is a *node*: a name that is compared outside the functions. Its uses also carry a digest of its content, so
//! that two nodes cannot change places unseen. A node whose content has changed is that one change, and no change of
//! its users.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::parts::Owner;
use crate::cfg::key;
use crate::ir::{Token, TokenKind};

/// Of a metadata tuple that is written out, with all that it refers to.
const MAX_TUPLE_TOKENS: usize = 48;
/// Of an attribute group or an MLIR alias.
const MAX_TOKENS: usize = 4096;
/// How deep aliases are written out, and how deep a digest looks.
const MAX_DEPTH: usize = 12;

#[derive(Default)]
pub struct Aliases<'a> {
    definitions: FxHashMap<&'a str, Vec<&'a str>>,
    expansions: FxHashMap<&'a str, Vec<&'a str>>,
    /// Those that something uses.
    used: FxHashSet<&'a str>,
    /// Of the nodes whose content the other side has too.
    digests: FxHashMap<&'a str, u64>,
    /// Whether the texts are whole modules, in which an attribute group that is not defined is empty.
    are_modules: bool,
}

impl<'a> Aliases<'a> {
    pub fn of_both(sides: [&Code<'a>; 2]) -> [Aliases<'a>; 2] {
        let mut both = sides.map(Aliases::read);
        let contents: [FxHashSet<u64>; 2] = both.each_ref().map(|it| it.digests.values().copied().collect());
        (0..2).for_each(|own| both[own].digests.retain(|_, digest| contents[1 - own].contains(digest)));
        let are_modules = sides.iter().any(|code| code.file.source.text().contains("\nsource_filename = "));
        both.iter_mut().for_each(|aliases| aliases.are_modules = are_modules && !sides[0].file.source.is_listing());
        both
    }

    fn read(code: &Code<'a>) -> Aliases<'a> {
        let mut aliases = Aliases::default();
        let outside = (0..code.parts.len()).filter(|&part| code.parts[part].owner == Owner::Outside);
        for (name, body) in outside.flat_map(|part| code.statements(part)).filter_map(|it| definition(code, it)) {
            aliases.definitions.insert(name, body.iter().map(|token| code.text(token.span)).collect());
        }
        if aliases.definitions.is_empty() {
            return aliases;
        }
        for tokens in (0..code.parts.len()).flat_map(|part| code.statements(part)) {
            let body = definition(code, tokens).map_or(tokens, |(_, body)| body);
            aliases.used.extend(body.iter().filter(|it| it.kind == TokenKind::Attribute).map(|it| code.text(it.span)));
        }
        aliases.write_out();
        aliases.digest();
        aliases
    }

    /// Each round writes out those that refer only to what is written out already, so a cycle never is.
    fn write_out(&mut self) {
        for _ in 0..MAX_DEPTH {
            let ready = self.definitions.iter().filter(|(name, _)| !self.expansions.contains_key(*name));
            let ready: Vec<_> = ready.filter_map(|(&name, body)| Some((name, self.written_out(name, body)?))).collect();
            if ready.is_empty() {
                break;
            }
            self.expansions.extend(ready);
        }
    }

    fn written_out(&self, name: &str, body: &[&'a str]) -> Option<Vec<&'a str>> {
        let is_metadata = is_numbered(name) && name.starts_with('!');
        if is_metadata && !body.starts_with(&["!", "{"]) {
            return None;
        }
        let mut tokens = Vec::new();
        for token in body {
            match (self.expansions.get(token), self.definitions.get(token)) {
                (Some(expansion), _) => tokens.extend(expansion),
                (None, Some(inner)) if inner.starts_with(&["!", "{"]) || !is_metadata => return None,
                _ => tokens.push(*token),
            }
            if tokens.len() > if is_metadata { MAX_TUPLE_TOKENS } else { MAX_TOKENS } {
                return None;
            }
        }
        Some(tokens)
    }

    fn digest(&mut self) {
        for _ in 0..MAX_DEPTH {
            let of =
                |token: &&str| if self.has(token) { self.digests.get(token).copied().unwrap_or(0) } else { key(token) };
            let digest = |body: &[&str]| body.iter().fold(0, |sum, token| key(&(sum, of(token))));
            self.digests = self.definitions.iter().map(|(&name, body)| (name, digest(body))).collect();
        }
    }

    pub fn has(&self, alias: &str) -> bool {
        self.definitions.contains_key(alias)
    }

    pub fn expansion(&self, alias: &str) -> Option<&[&'a str]> {
        let is_empty = self.are_modules && alias.starts_with('#') && is_numbered(alias) && !self.has(alias);
        if is_empty { Some(&[]) } else { self.expansions.get(alias).map(Vec::as_slice) }
    }

    /// A number that the text does not define is a node too: a dump of one function leaves the definitions out.
    pub fn is_node(&self, text: &str) -> bool {
        self.has(text) || is_numbered(text) && (text.starts_with('!') || self.definitions.is_empty())
    }

    pub fn content(&self, node: &str) -> Option<String> {
        self.has(node).then(|| self.digests.get(node).map_or_else(|| "changed".into(), |digest| format!("{digest:x}")))
    }

    /// Whether these tokens define what is written out in its users, and so is compared there.
    pub fn is_defined_by(&self, code: &Code<'a>, tokens: &[Token]) -> bool {
        definition(code, tokens).is_some_and(|(name, _)| self.expansions.contains_key(name) && self.used.contains(name))
    }
}

fn is_numbered(text: &str) -> bool {
    text.strip_prefix(['!', '#']).is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The alias that a statement defines, and what it stands for. LLVM's named metadata is no alias.
fn definition<'a, 'b>(code: &Code<'a>, tokens: &'b [Token]) -> Option<(&'a str, &'b [Token])> {
    match tokens {
        [first, name, equals, _, body @ .., _] if code.text(first.span) == "attributes" && equals.is(b'=') => {
            Some((code.text(name.span), body))
        }
        [name, equals, body @ ..] if name.kind == TokenKind::Attribute && equals.is(b'=') => {
            let name = code.text(name.span);
            let is_named_metadata = !is_numbered(name) && body.first().is_some_and(|it| code.text(it.span) == "!");
            (!is_named_metadata).then_some((name, body))
        }
        _ => None,
    }
}
