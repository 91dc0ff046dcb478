//! What is compared: a function, or all that lies outside functions, as statements of words.

use std::borrow::Cow;
use std::ops::Range;

use index_vec::IndexVec;

use crate::cfg::key;
use crate::text::{SharedSort, Span};

index_vec::define_index_type! { pub struct NameId = u32; }

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term<'a> {
    Text(Cow<'a, str>),
    /// A directive's regex.
    Hole(&'a str),
    /// A value, a block or a FileCheck variable, which could be spelled otherwise and mean the same.
    Name(NameId),
}

#[derive(Clone, Debug)]
pub struct Word<'a> {
    pub term: Term<'a>,
    /// A word that the text only implies has the span of what implies it.
    pub span: Span,
}

/// An instruction, a label, a header or a directive.
#[derive(Clone, Debug, Default)]
pub struct Statement<'a> {
    /// Empty for a label that the text only implies.
    pub span: Span,
    pub words: Vec<Word<'a>>,
    pub defines: Vec<NameId>,
    pub is_label: bool,
    /// Runs of `words` whose order means nothing: a phi's operands.
    pub operands: Vec<Range<usize>>,
    /// The opcode or, outside functions, the symbol.
    pub subject: Option<Cow<'a, str>>,
}

#[derive(Clone, Debug, Default)]
pub struct Name<'a> {
    pub spelling: &'a str,
    /// Whether a tool has numbered it, so that its spelling is no evidence.
    pub is_counted: bool,
    /// The statement that defines it. A name that has none is known by its uses.
    pub definer: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Unit<'a> {
    pub statements: Vec<Statement<'a>>,
    pub names: IndexVec<NameId, Name<'a>>,
    /// Whether the order of the statements means nothing, as that of LLVM's declarations.
    pub is_unordered: bool,
}

impl<'a> Word<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, span: Span) -> Word<'a> {
        Word { term: Term::Text(text.into()), span }
    }

    /// Empty for a name or a hole.
    pub fn text(&self) -> &str {
        if let Term::Text(text) = &self.term { text } else { "" }
    }

    pub fn name(&self) -> Option<NameId> {
        if let Term::Name(name) = self.term { Some(name) } else { None }
    }
}

impl<'a> Statement<'a> {
    /// Finds the opcode, and a phi's operands.
    pub fn new(span: Span, words: Vec<Word<'a>>, defines: Vec<NameId>) -> Statement<'a> {
        let start = results_end(&words);
        let is_opcode = |word: &&Word| {
            let text = word.text().trim_start_matches(['"', '.']);
            text.starts_with(|it: char| it.is_ascii_alphabetic()) && !matches!(text, "tail" | "musttail" | "notail")
        };
        let subject = words[start..].iter().take(4).find(is_opcode).and_then(|word| match &word.term {
            Term::Text(text) => Some(text.clone()),
            _ => None,
        });
        let operands = if subject.as_deref() == Some("phi") { phi_operands(&words) } else { Vec::new() };
        Statement { span, words, defines, is_label: false, operands, subject }
    }

    pub fn names(&self) -> impl Iterator<Item = NameId> {
        self.words.iter().filter_map(Word::name)
    }

    /// Its terms as `resolve` has them, with a phi's operands in an order of their own.
    pub fn terms(&self, resolve: impl Fn(NameId) -> NameId) -> Vec<Term<'_>> {
        let term = |word| resolved(word, &resolve);
        let (Some(first), Some(last)) = (self.operands.first(), self.operands.last()) else {
            return self.words.iter().map(term).collect();
        };
        let mut operands: Vec<Vec<Term>> =
            self.operands.iter().map(|it| self.words[it.clone()].iter().map(term).collect()).collect();
        operands.sort_stably();
        let (head, tail) = (self.words[..first.start].iter().map(term), self.words[last.end..].iter().map(term));
        head.chain(operands.into_iter().flatten()).chain(tail).collect()
    }

    /// The same for statements that differ only in their names.
    pub fn shape(&self) -> u64 {
        key(&(self.is_label, self.terms(|_| NameId::new(0))))
    }
}

impl<'a> Unit<'a> {
    pub fn add_name(&mut self, spelling: &'a str, is_counted: bool) -> NameId {
        self.names.push(Name { spelling, is_counted, definer: None })
    }

    pub fn push(&mut self, mut statement: Statement<'a>) {
        statement.defines.retain(|&name| {
            let definer = &mut self.names[name].definer;
            definer.is_none() && definer.replace(self.statements.len()).is_none()
        });
        self.statements.push(statement);
    }

    pub fn is_block(&self, name: NameId) -> bool {
        self.names[name].definer.is_some_and(|definer| self.statements[definer].is_label)
    }
}

pub fn resolved<'a>(word: &'a Word, resolve: impl Fn(NameId) -> NameId) -> Term<'a> {
    match &word.term {
        Term::Text(text) => Term::Text(Cow::Borrowed(text)),
        Term::Hole(regex) => Term::Hole(regex),
        Term::Name(name) => Term::Name(resolve(*name)),
    }
}

/// How many words the results and their `=` take.
pub fn results_end(words: &[Word]) -> usize {
    let is_result = words.first().is_some_and(|first| !first.text().starts_with(|it: char| it.is_ascii_alphabetic()));
    let equals = words.iter().take(64).take_while(|word| word.text() != "{").position(|word| word.text() == "=");
    equals.filter(|_| is_result).map_or(0, |at| at + 1)
}

/// The index of the bracket that closes the one at `open`.
pub fn closing(words: &[Word], open: usize) -> Option<usize> {
    let mut depth = 0;
    let length = words[open..].iter().position(|word| {
        depth += depth_change(word);
        depth <= 0
    });
    length.map(|length| open + length)
}

pub fn depth_change(word: &Word) -> i32 {
    match word.text() {
        "(" | "[" | "{" | "<" => 1,
        ")" | "]" | "}" | ">" => -1,
        _ => 0,
    }
}

/// The last run of `[...]`s with commas between. An array type is followed by no comma.
fn phi_operands(words: &[Word]) -> Vec<Range<usize>> {
    let (mut operands, mut at): (Vec<Range<usize>>, _) = (Vec::new(), 0);
    while at < words.len() {
        let end = if depth_change(&words[at]) > 0 { closing(words, at).unwrap_or(at) + 1 } else { at + 1 };
        if words[at].text() == "[" {
            if operands.last().is_some_and(|last| last.end + 1 != at || words[last.end].text() != ",") {
                operands.clear();
            }
            operands.push(at..end);
        }
        at = end;
    }
    operands
}
