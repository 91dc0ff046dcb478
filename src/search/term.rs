//! A leaf of a query: what it means in its field, and where it matches on a line.

use std::ops::ControlFlow;

use super::definitions::{Definition, Name};
use super::lexer::{Field, Spelling, is_blank};
use super::pattern::Pattern;
use super::shape::{Case, Glyph, Shape};
use super::tokens::{Tokens, is_letter};
use crate::text::Span;

/// A phrase is tried at each token of a line.
const MAX_PHRASE_TOKENS: usize = 256;

#[derive(Clone, Debug)]
pub enum Term {
    /// Tokens in a row, whatever blanks are between them. Never empty.
    Phrase(Vec<Shape>, Case),
    Definition {
        sigil: Option<char>,
        name: Shape,
        case: Case,
    },
    Line(Pattern),
}

/// One line, as a term sees it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub text: &'a str,
    /// The line as it is shown. It differs from `text` only where that has no-break spaces or their kin.
    pub shown: &'a str,
    pub definitions: &'a [Definition<'a>],
    pub span: Span,
    /// Of the query's scopes.
    pub extents: &'a [super::scope::Extent],
}

impl Term {
    /// The terms of which any may match. `i8*` and `<?xf32>` are IR as well as wildcards, so both are tried.
    pub fn readings(field: Field, spelling: &Spelling, case: Case) -> Result<Vec<Term>, String> {
        let case = if field == Field::Full { Case::Ignored } else { case };
        let term = match (field, spelling) {
            (Field::Line, Spelling::Regex(regex)) => Term::Line(Pattern::anywhere(regex, case)?),
            (Field::Line, Spelling::Text(glyphs)) => Term::Line(Pattern::anywhere(&as_regex(glyphs), case)?),
            (Field::Line, Spelling::Near(..)) => return Err("`line:` takes a regex or text, with no `~`".into()),
            (Field::Defs, Spelling::Regex(regex)) => {
                Term::Definition { sigil: None, name: Shape::Regex(Pattern::whole(regex, case)?), case }
            }
            (Field::Defs, Spelling::Near(word, edits)) => {
                let Name { sigil, bare } = Name::of(word);
                Term::Definition { sigil, name: Shape::Near(bare.chars().collect(), *edits), case }
            }
            (Field::Defs, Spelling::Text(glyphs)) => definition(glyphs, case),
            (_, Spelling::Regex(regex)) => Term::Phrase(vec![Shape::Regex(Pattern::whole(regex, case)?)], case),
            (_, Spelling::Near(word, edits)) => Term::Phrase(near(word, *edits)?, case),
            (_, Spelling::Text(glyphs)) => {
                let mut readings = vec![Term::Phrase(phrase(glyphs)?, case)];
                if glyphs.iter().any(|glyph| glyph.is_wildcard()) {
                    let literal: Vec<Glyph> = glyphs.iter().map(|glyph| Glyph::Plain(glyph.typed())).collect();
                    readings.push(Term::Phrase(phrase(&literal)?, case));
                }
                return Ok(readings);
            }
        };
        Ok(vec![term])
    }

    /// A whole line as it was pasted, as far as a phrase may go.
    pub fn pasted(line: &str) -> Term {
        Term::Phrase(
            Tokens::new(line).take(MAX_PHRASE_TOKENS).map(|token| Shape::Exact(token.into())).collect(),
            Case::Ignored,
        )
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        let shape = match self {
            Term::Phrase(shapes, _) => &shapes[0],
            Term::Definition { name, .. } => name,
            Term::Line(pattern) => return Some(pattern),
        };
        if let Shape::Regex(pattern) = shape { Some(pattern) } else { None }
    }

    /// Lower-case ASCII that every line with a match holds. It may be empty.
    pub fn literal(&self) -> String {
        match self {
            Term::Phrase(shapes, _) => shapes.iter().map(Shape::literal).max_by_key(String::len).unwrap_or_default(),
            Term::Definition { name, .. } => name.literal(),
            Term::Line(_) => String::new(),
        }
    }

    /// Reports each match, as a slice of `line.text`, until `found` breaks.
    pub fn find(&self, line: Subject, found: &mut dyn FnMut(&str) -> ControlFlow<()>) -> ControlFlow<()> {
        match self {
            Term::Phrase(shapes, case) => find_phrase(shapes, *case, line.text, found),
            Term::Definition { sigil, name, case } => (line.definitions.iter())
                .filter(|definition| definition.name.has_sigil(*sigil) && name.fits(definition.name.bare, *case))
                .try_for_each(|definition| found(definition.written)),
            Term::Line(pattern) => pattern.regex.find_all(line.shown).into_iter().try_for_each(|matched| {
                let range = line.text.floor_char_boundary(matched.start)..line.text.ceil_char_boundary(matched.end);
                found(if line.shown.len() == line.text.len() { &line.text[range] } else { line.text })
            }),
        }
    }
}

fn find_phrase(
    shapes: &[Shape],
    case: Case,
    line: &str,
    found: &mut dyn FnMut(&str) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut tokens = Tokens::new(line);
    while let Some(first) = tokens.next() {
        if !shapes[0].fits(first, case) {
            continue;
        }
        let mut further = tokens.clone();
        let last = shapes[1..].iter().try_fold(first, |_, shape| further.next().filter(|next| shape.fits(next, case)));
        if let Some(last) = last {
            found(&line[Span::of(first, line).join(Span::of(last, line)).range()])?;
            tokens = further;
        }
    }
    ControlFlow::Continue(())
}

/// Cuts a term as a line is cut, with the wildcards counting as letters.
fn phrase(glyphs: &[Glyph]) -> Result<Vec<Shape>, String> {
    let is_word = |glyph: &Glyph| glyph.is_wildcard() || is_letter(glyph.typed());
    let tokens = glyphs.chunk_by(|left, right| is_word(left) && is_word(right));
    let shapes: Vec<Shape> = tokens.filter(|token| !is_blank(token[0].typed())).map(Shape::spelled).collect();
    match shapes.len() {
        0 => Err("this term is empty".into()),
        1..=MAX_PHRASE_TOKENS => Ok(shapes),
        _ => Err(format!("this phrase is longer than the limit of {MAX_PHRASE_TOKENS} tokens")),
    }
}

/// In `%for.iner~` it is the last word that may differ.
fn near(text: &str, edits: u8) -> Result<Vec<Shape>, String> {
    let (before, word) = text.split_at(text.trim_end_matches(is_letter).len());
    if word.is_empty() {
        return Err("`~` needs a word before it".into());
    }
    let exact = Tokens::new(before).map(|token| Shape::Exact(token.into()));
    Ok(exact.chain([Shape::Near(word.chars().collect(), edits)]).collect())
}

fn definition(glyphs: &[Glyph], case: Case) -> Term {
    let typed: String = glyphs.iter().map(|glyph| glyph.typed()).collect();
    let Name { sigil, bare } = Name::of(&typed);
    let first = typed[..Span::of(bare, &typed).range().start].chars().count();
    Term::Definition { sigil, name: Shape::spelled(&glyphs[first..][..bare.chars().count()]), case }
}

pub fn as_regex(glyphs: &[Glyph]) -> String {
    let part = |glyph: &Glyph| match glyph {
        Glyph::Plain(character) => regex::escape(character.encode_utf8(&mut [0; 4])),
        Glyph::AnyOne => ".".into(),
        Glyph::AnyRun => ".*".into(),
    };
    glyphs.iter().map(part).collect()
}
