//! `\d` and its kin, which POSIX regexes read as plain letters.

use crate::text::{Edit, Span, apply_edits};

/// Each letter, what other regex languages mean by it, and how that is written inside brackets here.
const ESCAPES: [(u8, &str, Option<&str>); 9] = [
    (b'd', "a digit", Some("0-9")),
    (b'D', "any but a digit", Some("^0-9")),
    (b'w', "a word's character", Some("[:alnum:]_")),
    (b'W', "any but a word's character", Some("^[:alnum:]_")),
    (b's', "white space", Some("[:space:]")),
    (b'S', "any but white space", Some("^[:space:]")),
    (b't', "a tab", Some("[:blank:]")),
    (b'n', "a line end", None),
    (b'b', "a word's edge", None),
];
/// `[ \t]` and `[\r\n]` do no harm, and `[\b]` may be meant as it is.
const MISTAKEN_IN_BRACKETS: &[u8] = b"dws";

pub struct Escape {
    /// Of its backslash, in the regex.
    pub at: usize,
    /// What to write in place of its two bytes.
    pub replacement: Option<String>,
    letter: char,
    meaning: &'static str,
    is_in_brackets: bool,
}

impl Escape {
    /// `offset` is that of its regex.
    pub fn span(&self, offset: usize) -> Span {
        Span::new(offset + self.at, offset + self.at + 2)
    }

    pub fn edit(self, offset: usize) -> Option<Edit> {
        Some(Edit::new(self.span(offset), self.replacement?))
    }

    pub fn message(&self) -> String {
        let Escape { letter, meaning, .. } = self;
        let backslash = if self.is_in_brackets { "a backslash or " } else { "" };
        format!("`\\{letter}` matches {backslash}the letter {letter} in FileCheck, not {meaning}")
    }
}

pub fn foreign_escapes(regex: &[u8]) -> impl Iterator<Item = Escape> {
    let (mut at, mut is_in_brackets) = (0, false);
    let steps = std::iter::from_fn(move || {
        let mut escape = None;
        at += match regex[at..] {
            [] => return None,
            [b'\\', letter, ..] if !is_in_brackets || letter != b']' => {
                let known = ESCAPES.iter().find(|escape| escape.0 == letter);
                if let Some(&(_, meaning, members)) =
                    known.filter(|_| !is_in_brackets || MISTAKEN_IN_BRACKETS.contains(&letter))
                {
                    let replacement = members.map(|it| if is_in_brackets { it.into() } else { format!("[{it}]") });
                    escape = Some(Escape { at, replacement, letter: letter.into(), meaning, is_in_brackets });
                }
                2
            }
            [b'[', b':', ref class @ ..] if is_in_brackets => {
                4 + class.iter().take_while(|it| it.is_ascii_lowercase()).count()
            }
            // A `]` that comes first is a member.
            [b'[', ref members @ ..] if !is_in_brackets => {
                is_in_brackets = true;
                1 + [&b"]"[..], b"^]"].iter().find(|start| members.starts_with(start)).map_or(0, |start| start.len())
            }
            _ => {
                is_in_brackets &= regex[at] != b']';
                1
            }
        };
        Some(escape)
    });
    steps.flatten()
}

/// The regex as it was meant, if it has such escapes.
pub fn without_foreign_escapes(regex: &[u8]) -> Option<Vec<u8>> {
    let edits: Option<Vec<Edit>> = foreign_escapes(regex).map(|escape| escape.edit(0)).collect();
    apply_edits(regex, &edits.filter(|edits| !edits.is_empty())?)
}
