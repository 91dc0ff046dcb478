//! What a mismatch has in common with others, in words. Each topic has a narrow wording and a broad one,
//! and the grouping takes whichever says more.

use super::difference::Pair;
use super::operands::are_reordered;
use super::pointers::take_pointer_edits;
use super::tokens::{HOLE, is_number, is_operand, opcode};
use crate::filecheck::quoted;

pub const WHITE_SPACE: &str = "Only white space differs";
const TYPED_POINTERS: &str = "Typed pointers became `ptr`";

/// A line with more edits than this is told as one change, and so is a longer edit.
const MOST_EDITS: usize = 4;
const LONGEST_EDIT: usize = 60;

const LONGEST_TITLE: usize = 90;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Phrase {
    /// A whole statement, or else what kind of line is meant.
    words: String,
    /// What is said of one such line, and of several.
    predicate: Option<&'static [&'static str; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub narrow: Phrase,
    pub broad: Phrase,
    /// Whether the narrow wording needs most of the broad one's mismatches to be worth a group.
    pub is_often_chance: bool,
    /// Whether it names a cause, and so comes before what only describes.
    pub is_cause: bool,
    /// How many lines or places it counts for.
    pub count: usize,
}

impl Phrase {
    fn statement(words: &str) -> Phrase {
        Phrase { words: words.into(), predicate: None }
    }

    fn lines(opcode: Option<&[u8]>, predicate: &'static [&'static str; 2]) -> Phrase {
        Phrase { words: opcode.map_or(String::new(), |word| quoted(word) + " "), predicate: Some(predicate) }
    }

    /// Two statements as one, unless that would be long.
    pub fn and(&self, other: &Phrase) -> Option<Phrase> {
        let words = format!("{}; {}", self.words, other.words);
        let are_edits = self.words.starts_with('`') && other.words.starts_with('`');
        let fits = self.predicate.is_none() && other.predicate.is_none() && words.len() <= LONGEST_TITLE;
        (are_edits && fits).then_some(Phrase { words, predicate: None })
    }

    /// `is_rest` says that narrower groups hold the others of its kind.
    pub fn title(&self, count: usize, is_rest: bool) -> String {
        let (words, other) = (&self.words, if is_rest { "other " } else { "" });
        match (self.predicate, count) {
            (None, 1) => words.clone(),
            (None, _) => format!("{words} in {count} {other}places"),
            (Some([one, _]), 1) => format!("1 {other}{words}line {one}"),
            (Some([_, several]), _) => format!("{count} {other}{words}lines {several}"),
        }
    }
}

impl Topic {
    fn new(narrow: Phrase, broad: Phrase) -> Topic {
        Topic { narrow, broad, is_often_chance: false, is_cause: false, count: 1 }
    }

    fn of_lines(opcode: Option<&[u8]>, predicate: &'static [&'static str; 2]) -> Topic {
        Topic::new(Phrase::lines(opcode, predicate), Phrase::lines(None, predicate))
    }

    pub fn plain(words: &str) -> Topic {
        Topic::new(Phrase::statement(words), Phrase::statement(words))
    }

    pub fn cause(words: &str) -> Topic {
        Topic { is_cause: true, ..Topic::plain(words) }
    }

    pub fn missing(opcode: Option<&[u8]>) -> Topic {
        Topic::of_lines(opcode, &["is missing", "are missing"])
    }

    pub fn missing_label(pattern: &[u8]) -> Topic {
        let narrow = Phrase::statement(&format!("The label {} is not found", quoted(pattern)));
        Topic { narrow, ..Topic::cause("A label is not found") }
    }

    pub fn moved() -> Topic {
        Topic::of_lines(None, &["has moved", "have moved"])
    }

    pub fn extra<'t>(lines: impl Iterator<Item = &'t [u8]>) -> Topic {
        let opcodes: Vec<_> = lines.map(|line| if line.is_empty() { Some(line) } else { opcode(line) }).collect();
        let shared = opcodes[0].filter(|&first| opcodes.iter().all(|&other| other == Some(first)));
        let mut topic = Topic { count: opcodes.len(), ..Topic::of_lines(shared, &["is extra", "are extra"]) };
        if shared.is_some_and(<[u8]>::is_empty) {
            topic.narrow.words = "empty ".into();
        }
        topic
    }

    pub fn excluded(pattern: &str) -> Topic {
        let narrow = Phrase::statement(&format!("The excluded {pattern} appears"));
        Topic::new(narrow, Phrase::statement("Excluded text appears"))
    }

    pub fn refused(regex: &[u8]) -> Topic {
        let narrow = Phrase::statement(&format!("{} does not match what is there", quoted(regex)));
        Topic::new(narrow, Phrase::statement("A regex does not match what is there"))
    }
}

/// The topics of the edits that turn a filled pattern into a line. There is one at least, if there is an edit.
pub fn of_edits(pattern: &[u8], line: &[u8], edits: &[Pair]) -> Vec<Topic> {
    let texts = |edit: &Pair| {
        // A bare number would not say that it is an alignment.
        const ALIGN: &[u8] = b"align ";
        let is_alignment = pattern[..edit.expected.start].ends_with(ALIGN) && line[..edit.found.start].ends_with(ALIGN);
        let lead = if is_alignment { ALIGN.len() } else { 0 };
        (&pattern[edit.expected.start - lead..edit.expected.end], &line[edit.found.start - lead..edit.found.end])
    };
    let mut edits: Vec<(&[u8], &[u8])> = edits.iter().map(texts).collect();
    let unblank = |text: &[u8]| -> Vec<u8> { text.iter().copied().filter(|&byte| byte != b' ').collect() };
    if edits.iter().all(|(expected, found)| unblank(expected) == unblank(found)) {
        return vec![Topic::cause(WHITE_SPACE)];
    }
    if edits.iter().all(|(expected, found)| expected.eq_ignore_ascii_case(found)) {
        return vec![Topic::cause("Only the case of letters differs")];
    }
    let replaced = Phrase::lines(None, &["was replaced by another kind", "were replaced by other kinds"]);
    let (expected_opcode, found_opcode) = (opcode(pattern), opcode(line));
    let is_edited = |word: &[u8]| edits.iter().any(|(expected, _)| expected.as_ptr_range().contains(&word.as_ptr()));
    if let (Some(expected), Some(found)) = (expected_opcode.filter(|word| is_edited(word)), found_opcode)
        && expected != found
        && !(found == b"ptr" && pattern.contains(&b'*'))
    {
        return vec![Topic::new(became(expected, found), replaced)];
    }
    if expected_opcode == Some(b"phi") && are_reordered(pattern, line) {
        return vec![Topic::plain("A phi's operands changed places")];
    }
    if matches!(edits[..], [first, (expected, found)] if first == (found, expected) && !found.is_empty() && !expected.is_empty())
    {
        return vec![Topic::plain("Two operands changed places")];
    }
    let mut topics = Vec::new();
    if take_pointer_edits(&mut edits) {
        topics.push(Topic::plain(TYPED_POINTERS));
    }
    let changed = || Phrase::lines(expected_opcode, &["has changed", "have changed"]);
    let is_long = |(expected, found): &(&[u8], &[u8])| expected.len().max(found.len()) > LONGEST_EDIT;
    // Marks that came or went with something else are not worth a topic.
    let has_word = |text: &[u8]| text.iter().any(u8::is_ascii_alphanumeric);
    if edits.iter().any(|(expected, found)| has_word(expected) || has_word(found)) {
        edits.retain(|(expected, found)| has_word(expected) || has_word(found));
    }
    let mut distinct = edits.clone();
    distinct.dedup();
    if distinct.len() > MOST_EDITS || edits.iter().any(is_long) {
        topics.push(Topic::new(changed(), Phrase::lines(None, &["has changed", "have changed"])));
        return topics;
    }
    for (expected, found) in edits {
        let by_chance =
            |words| Topic { is_often_chance: true, ..Topic::new(became(expected, found), Phrase::statement(words)) };
        topics.push(match (expected, found) {
            _ if is_number(expected) && is_number(found) => by_chance("Numbers changed"),
            _ if is_operand(expected) && is_operand(found) => by_chance("Registers or values changed"),
            ([], _) => Topic::new(Phrase::statement(&format!("{} was added", shown(found))), changed()),
            (_, []) => Topic::new(Phrase::statement(&format!("{} is gone", shown(expected))), changed()),
            _ => Topic::new(became(expected, found), changed()),
        });
    }
    topics
}

fn became(expected: &[u8], found: &[u8]) -> Phrase {
    Phrase::statement(&format!("{} became {}", shown(expected), shown(found)))
}

fn shown(text: &[u8]) -> String {
    quoted(&text.split(|&byte| byte == HOLE).collect::<Vec<_>>().join("…".as_bytes()))
}
