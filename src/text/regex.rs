//! Rust's regex syntax, with classes and case that are ASCII's, run by the `regex` crate's lazy DFA.
//!
//! That crate's own switch for ASCII would make `.` match a single byte. Its front end also brings all of Unicode's
//! tables and four more engines, 110 KB of the page's download. So the parsed regex is translated here.

use std::ops::Range;
use std::sync::Arc;

use regex_automata::hybrid::{dfa::DFA, regex as lazy};
use regex_automata::nfa::thompson::{self, NFA, WhichCaptures};
use regex_automata::util::pool::Pool;
use regex_automata::{Input, MatchKind};
use regex_syntax::ast::{self, AssertionKind, Ast, ClassAsciiKind, ClassPerl, ClassPerlKind, ClassSet, ClassSetItem};
use regex_syntax::hir::{self, Class, ClassUnicode, ClassUnicodeRange, Dot, Hir, Look};

const MAX_DEPTH: u32 = 100;
const MAX_PROGRAM_BYTES: usize = 32 << 20;
/// The room for the states of a regex's lazy DFA.
pub const MAX_STATE_BYTES: usize = 16 << 20;

/// The error is in words for the user.
pub fn parse(regex: &str, ignores_case: bool) -> Result<Hir, String> {
    let parsed = ast::parse::ParserBuilder::new().nest_limit(MAX_DEPTH).build().parse(regex);
    let hir = parsed.map_err(|error| error.kind().to_string()).and_then(|ast| Flags { ignores_case }.translate(&ast));
    hir.map_err(|fault| format!("this regex is malformed: {fault}"))
}

/// `None` if it is too large.
pub fn nfa(hir: &Hir, config: thompson::Config) -> Option<NFA> {
    thompson::Compiler::new().configure(config.nfa_size_limit(Some(MAX_PROGRAM_BYTES))).build_from_hir(hir).ok()
}

#[derive(Clone, Debug)]
pub struct Regex {
    automata: Arc<lazy::Regex>,
    /// One for each thread.
    caches: Arc<Pool<Option<lazy::Cache>>>,
    shortest: usize,
}

impl Regex {
    /// `None` if it is too large.
    pub fn new(hir: &Hir) -> Option<Regex> {
        let dfa = |is_reverse, kind| {
            let nfa = nfa(hir, NFA::config().which_captures(WhichCaptures::None).reverse(is_reverse))?;
            let config = DFA::config().match_kind(kind).cache_capacity(MAX_STATE_BYTES).skip_cache_capacity_check(true);
            DFA::builder().configure(config).build_from_nfa(nfa).ok()
        };
        let (forward, reverse) = (dfa(false, MatchKind::LeftmostFirst)?, dfa(true, MatchKind::All)?);
        Some(Regex {
            automata: lazy::Regex::builder().build_from_dfas(forward, reverse).into(),
            caches: Arc::new(Pool::new(|| None)),
            shortest: hir.properties().minimum_len().unwrap_or(usize::MAX),
        })
    }

    pub fn is_match(&self, text: &str) -> bool {
        text.len() >= self.shortest && self.with_cache(|cache| self.automata.is_match(cache, text))
    }

    pub fn find_all(&self, text: &str) -> Vec<Range<usize>> {
        let find = |cache: &mut _| self.automata.find_iter(cache, Input::new(text)).map(|it| it.range()).collect();
        if text.len() >= self.shortest { self.with_cache(find) } else { Vec::new() }
    }

    fn with_cache<T>(&self, search: impl FnOnce(&mut lazy::Cache) -> T) -> T {
        search(self.caches.get().get_or_insert_with(|| self.automata.create_cache()))
    }
}

/// What is searched is one line, so the flags about line ends change nothing.
#[derive(Clone, Copy)]
struct Flags {
    ignores_case: bool,
}

const NO_UNICODE_CLASSES: &str = "classes are ASCII's, so there is no `\\p`";

impl Flags {
    /// The parser has bounded the depth.
    fn translate(&mut self, ast: &Ast) -> Result<Hir, String> {
        let class = |class| Hir::class(Class::Unicode(class));
        let mut each = |asts: &[Ast]| asts.iter().map(|ast| self.translate(ast)).collect::<Result<Vec<_>, _>>();
        Ok(match ast {
            Ast::Concat(all) => Hir::concat(each(&all.asts)?),
            Ast::Alternation(all) => Hir::alternation(each(&all.asts)?),
            Ast::Empty(_) => Hir::empty(),
            Ast::Flags(set) => {
                self.set(&set.flags);
                Hir::empty()
            }
            Ast::Literal(literal) => class(self.folded(ranges(&[(literal.c, literal.c)]))),
            Ast::Dot(_) => Hir::dot(Dot::AnyCharExceptLF),
            Ast::Assertion(assertion) => Hir::look(look(&assertion.kind)),
            Ast::ClassUnicode(_) => return Err(NO_UNICODE_CLASSES.into()),
            Ast::ClassPerl(perl) => class(perl_class(perl)),
            Ast::ClassBracketed(brackets) => class(negated(self.class(&brackets.kind)?, brackets.negated)),
            Ast::Repetition(repetition) => {
                let (min, max) = counts(&repetition.op.kind);
                let sub = self.translate(&repetition.ast)?.into();
                Hir::repetition(hir::Repetition { min, max, greedy: repetition.greedy, sub })
            }
            Ast::Group(group) => {
                let mut inner = *self;
                group.flags().into_iter().for_each(|flags| inner.set(flags));
                let sub = inner.translate(&group.ast)?;
                match group.capture_index() {
                    Some(index) => Hir::capture(hir::Capture { index, name: None, sub: sub.into() }),
                    None => sub,
                }
            }
        })
    }

    fn set(&mut self, flags: &ast::Flags) {
        self.ignores_case = flags.flag_state(ast::Flag::CaseInsensitive).unwrap_or(self.ignores_case);
    }

    fn class(self, set: &ClassSet) -> Result<ClassUnicode, String> {
        let operation = match set {
            ClassSet::Item(item) => return self.item(item),
            ClassSet::BinaryOp(operation) => operation,
        };
        let (mut left, right) = (self.class(&operation.lhs)?, self.class(&operation.rhs)?);
        match operation.kind {
            ast::ClassSetBinaryOpKind::Intersection => left.intersect(&right),
            ast::ClassSetBinaryOpKind::Difference => left.difference(&right),
            ast::ClassSetBinaryOpKind::SymmetricDifference => left.symmetric_difference(&right),
        }
        Ok(left)
    }

    fn item(self, item: &ClassSetItem) -> Result<ClassUnicode, String> {
        Ok(match item {
            ClassSetItem::Empty(_) => ClassUnicode::empty(),
            ClassSetItem::Literal(literal) => self.folded(ranges(&[(literal.c, literal.c)])),
            ClassSetItem::Range(range) => self.folded(ranges(&[(range.start.c, range.end.c)])),
            ClassSetItem::Ascii(named) => negated(self.folded(ascii_class(&named.kind)), named.negated),
            ClassSetItem::Unicode(_) => return Err(NO_UNICODE_CLASSES.into()),
            ClassSetItem::Perl(perl) => perl_class(perl),
            ClassSetItem::Bracketed(brackets) => negated(self.class(&brackets.kind)?, brackets.negated),
            ClassSetItem::Union(all) => {
                let mut union = ClassUnicode::empty();
                all.items.iter().try_for_each(|item| self.item(item).map(|class| union.union(&class)))?;
                union
            }
        })
    }

    fn folded(self, mut class: ClassUnicode) -> ClassUnicode {
        let has = |letter: char| class.iter().any(|range| (range.start()..=range.end()).contains(&letter));
        let letters = ('a'..='z').filter(|&it| self.ignores_case && (has(it) || has(it.to_ascii_uppercase())));
        let both: Vec<_> = letters.flat_map(|it| [it, it.to_ascii_uppercase()]).map(|it| (it, it)).collect();
        class.union(&ranges(&both));
        class
    }
}

fn ranges(ends: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ends.iter().map(|&(start, end)| ClassUnicodeRange::new(start, end)))
}

fn negated(mut class: ClassUnicode, is_negated: bool) -> ClassUnicode {
    if is_negated {
        class.negate();
    }
    class
}

fn perl_class(class: &ClassPerl) -> ClassUnicode {
    let kind = match class.kind {
        ClassPerlKind::Digit => ClassAsciiKind::Digit,
        ClassPerlKind::Space => ClassAsciiKind::Space,
        ClassPerlKind::Word => ClassAsciiKind::Word,
    };
    negated(ascii_class(&kind), class.negated)
}

fn ascii_class(kind: &ClassAsciiKind) -> ClassUnicode {
    let has: fn(&char) -> bool = match kind {
        ClassAsciiKind::Alnum => char::is_ascii_alphanumeric,
        ClassAsciiKind::Alpha => char::is_ascii_alphabetic,
        ClassAsciiKind::Ascii => char::is_ascii,
        ClassAsciiKind::Blank => |it| " \t".contains(*it),
        ClassAsciiKind::Cntrl => char::is_ascii_control,
        ClassAsciiKind::Digit => char::is_ascii_digit,
        ClassAsciiKind::Graph => char::is_ascii_graphic,
        ClassAsciiKind::Lower => char::is_ascii_lowercase,
        ClassAsciiKind::Print => |it| *it == ' ' || it.is_ascii_graphic(),
        ClassAsciiKind::Punct => char::is_ascii_punctuation,
        ClassAsciiKind::Space => |it| it.is_whitespace(),
        ClassAsciiKind::Upper => char::is_ascii_uppercase,
        ClassAsciiKind::Word => |it| *it == '_' || it.is_ascii_alphanumeric(),
        ClassAsciiKind::Xdigit => char::is_ascii_hexdigit,
    };
    ranges(&('\0'..='\x7f').filter(has).map(|it| (it, it)).collect::<Vec<_>>())
}

fn look(kind: &AssertionKind) -> Look {
    match kind {
        AssertionKind::StartLine | AssertionKind::StartText => Look::Start,
        AssertionKind::EndLine | AssertionKind::EndText => Look::End,
        AssertionKind::WordBoundary => Look::WordAscii,
        AssertionKind::NotWordBoundary => Look::WordAsciiNegate,
        AssertionKind::WordBoundaryStart | AssertionKind::WordBoundaryStartAngle => Look::WordStartAscii,
        AssertionKind::WordBoundaryEnd | AssertionKind::WordBoundaryEndAngle => Look::WordEndAscii,
        AssertionKind::WordBoundaryStartHalf => Look::WordStartHalfAscii,
        AssertionKind::WordBoundaryEndHalf => Look::WordEndHalfAscii,
    }
}

fn counts(kind: &ast::RepetitionKind) -> (u32, Option<u32>) {
    match *kind {
        ast::RepetitionKind::ZeroOrOne => (0, Some(1)),
        ast::RepetitionKind::ZeroOrMore => (0, None),
        ast::RepetitionKind::OneOrMore => (1, None),
        ast::RepetitionKind::Range(ast::RepetitionRange::Exactly(count)) => (count, Some(count)),
        ast::RepetitionKind::Range(ast::RepetitionRange::AtLeast(least)) => (least, None),
        ast::RepetitionKind::Range(ast::RepetitionRange::Bounded(least, most)) => (least, Some(most)),
    }
}

#[test]
fn on_ascii_it_finds_what_the_regex_crate_finds() {
    let lines = ["  %Sum.1 = add nsw i32 %a_b, -12\t; KEEP", "", "br label %exit", "aaab{}"];
    for regex in [
        r"(?i)sum|(?-i:keep)",
        r"a(?i)DD|BR",
        r"[^\w\s]+?",
        r"[[:punct:]&&[^%]]",
        r"(?i)[^a-r ]{2,}",
        r"[\d--1]",
        r"^$",
        r"\bi\d{1,3}\b",
        r"\<(l.*?)\>",
        r"(?x) a {2} b # c",
        r"[[:^alpha:][A-C]]\B",
        r"\S+\z",
        r"[a-c~~b-d]?\{",
    ] {
        let (ours, theirs) = (Regex::new(&parse(regex, false).unwrap()).unwrap(), ::regex::Regex::new(regex).unwrap());
        for line in lines {
            assert_eq!(ours.find_all(line), theirs.find_iter(line).map(|it| it.range()).collect::<Vec<_>>(), "{regex}");
        }
    }
}
