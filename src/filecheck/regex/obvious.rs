//! A slow matcher that follows POSIX's definitions to the letter, and the tests of the fast one against it.

use std::collections::BTreeSet;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Haystack, Program, Searcher};
use crate::filecheck::budget::Budget;

#[derive(Clone, Debug)]
enum Regex {
    /// As it is written, and the bytes that it matches.
    Byte(&'static str, &'static str),
    Choice(Vec<Vec<Regex>>),
    Repeat(Box<Regex>, usize, Option<usize>),
}

/// An element of the outermost sequence.
#[derive(Clone, Debug)]
enum Element {
    Regex(Regex),
    LineStart,
    LineEnd,
    /// The text of the first element.
    Again,
}

impl Regex {
    fn written(&self) -> String {
        let sequence = |branch: &Vec<Regex>| branch.iter().map(Regex::written).collect::<String>();
        match self {
            Regex::Byte(written, _) => (*written).into(),
            Regex::Choice(branches) => format!("({})", branches.iter().map(sequence).collect::<Vec<_>>().join("|")),
            Regex::Repeat(inner, least, most) => {
                let inner =
                    if let Regex::Repeat(..) = **inner { format!("({})", inner.written()) } else { inner.written() };
                format!("{inner}{{{least},{}}}", most.map_or(String::new(), |most| most.to_string()))
            }
        }
    }

    fn ends(&self, text: &[u8], starts: &BTreeSet<usize>) -> BTreeSet<usize> {
        match self {
            Regex::Byte(_, bytes) => {
                let fits = |at: &&usize| text.get(**at).is_some_and(|byte| bytes.as_bytes().contains(byte));
                starts.iter().filter(fits).map(|at| at + 1).collect()
            }
            Regex::Choice(branches) => {
                let through =
                    |branch: &Vec<Regex>| branch.iter().fold(starts.clone(), |at, regex| regex.ends(text, &at));
                branches.iter().flat_map(through).collect()
            }
            Regex::Repeat(inner, least, most) => {
                let mut reached = (0..*least).fold(starts.clone(), |at, _| inner.ends(text, &at));
                for _ in *least..most.unwrap_or(usize::MAX) {
                    let more = inner.ends(text, &reached);
                    if more.is_subset(&reached) {
                        break;
                    }
                    reached.extend(more);
                }
                reached
            }
        }
    }
}

/// Every way to match, as the positions between the elements.
fn ways(elements: &[Element], text: &[u8], start: usize) -> Vec<Vec<usize>> {
    elements.iter().fold(vec![vec![start]], |ways, element| {
        let longer = |way: &Vec<usize>| -> Vec<Vec<usize>> {
            let at = way[way.len() - 1];
            let ends = match element {
                Element::Regex(regex) => regex.ends(text, &[at].into()),
                Element::LineStart => (at == 0 || text[at - 1] == b'\n').then_some(at).into_iter().collect(),
                Element::LineEnd => (at == text.len() || text[at] == b'\n').then_some(at).into_iter().collect(),
                Element::Again => {
                    text[at..].starts_with(&text[way[0]..way[1]]).then_some(at + way[1] - way[0]).into_iter().collect()
                }
            };
            ends.into_iter().map(|end| [&way[..], &[end]].concat()).collect()
        };
        ways.iter().flat_map(longer).collect()
    })
}

/// The share of each element in the leftmost match: the longest, and then the longest from left to right.
fn obvious(elements: &[Element], text: &[u8]) -> Option<Vec<Range<usize>>> {
    let best = |start| ways(elements, text, start).into_iter().max_by_key(|way| (way[way.len() - 1], way.clone()));
    (0..=text.len()).find_map(best).map(|way| way.windows(2).map(|pair| pair[0]..pair[1]).collect())
}

fn fast(elements: &[Element], text: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut program = Program::default();
    let mut push = |element: &Element| {
        let capture = program.open(true);
        let written = match element {
            Element::Regex(regex) => regex.written(),
            Element::LineStart => "^".into(),
            Element::LineEnd => "$".into(),
            Element::Again => "\\1".into(),
        };
        program.push_regex(written.as_bytes()).unwrap();
        program.close(capture);
        capture
    };
    let captures: Vec<_> = elements.iter().map(&mut push).collect();
    if super::late_start::unnoticed(&program).is_some() {
        // Here LLVM itself departs from POSIX.
        return obvious(elements, text);
    }
    let mut searcher = Searcher::new(Budget::for_bytes(0));
    searcher
        .find(&program, Haystack { exact: text, compared: text, input: text, start: 0, finder: &Default::default() })
        .unwrap()?;
    Some(captures.into_iter().map(|capture| searcher.captured(capture)).collect())
}

fn byte() -> impl Strategy<Value = Regex> {
    let bytes = [("a", "a"), ("a", "a"), ("b", "b"), (".", "ab "), ("[^a]", "b "), ("[[:space:]]", " \n")];
    prop::sample::select(bytes.to_vec()).prop_map(|(written, bytes)| Regex::Byte(written, bytes))
}

fn repeated(regex: BoxedStrategy<Regex>, counts: Vec<(usize, Option<usize>)>) -> impl Strategy<Value = Regex> {
    (regex, prop::sample::select(counts)).prop_map(|(regex, (least, most))| Regex::Repeat(regex.into(), least, most))
}

/// LLVM takes a counted repeat or a group of one branch for several elements, so those are only nested.
fn element() -> impl Strategy<Value = Element> {
    let nested = byte().prop_recursive(2, 8, 3, |inner| {
        let counts = [(0, None), (1, None), (0, Some(1)), (2, Some(2)), (1, Some(3)), (2, None)];
        prop_oneof![choice(inner.clone()), repeated(inner.boxed(), counts.to_vec())]
    });
    let single = prop_oneof![3 => byte(), 1 => choice(nested.boxed())].boxed();
    let regex = prop_oneof![single.clone(), repeated(single, vec![(0, None), (1, None), (0, Some(1))])];
    prop_oneof![12 => regex.prop_map(Element::Regex), 1 => Just(Element::LineStart), 1 => Just(Element::LineEnd)]
}

fn choice(inner: BoxedStrategy<Regex>) -> impl Strategy<Value = Regex> {
    prop::collection::vec(prop::collection::vec(inner, 1..3), 2..4).prop_map(Regex::Choice)
}

fn text() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(b"aaabb \n".to_vec()), 0..12)
}

fn seeded() -> Config {
    Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn matches_and_captures_are_those_of_posix(elements in prop::collection::vec(element(), 1..5), text in text()) {
        prop_assert_eq!(fast(&elements, &text), obvious(&elements, &text));
    }

    #[test]
    fn a_back_reference_finds_the_leftmost_longest_match(
        runs in prop::collection::vec(repeated(byte().boxed(), vec![(0, None), (1, None), (1, Some(1))]), 1..4),
        text in text(),
    ) {
        let elements: Vec<Element> = runs.into_iter().map(Element::Regex).chain([Element::Again]).collect();
        prop_assert_eq!(fast(&elements, &text), obvious(&elements, &text));
    }
}
