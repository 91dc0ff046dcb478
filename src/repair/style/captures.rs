//! How a test spells the capture of a value: `[[X:%.*]]`, `%[[X:.+]]` or `[[X:%[0-9]+]]`.

use crate::filecheck::Options;
use crate::filecheck::engine::{Budget, Directive, Input, Matcher, PartKind};
use crate::ir::Language;
use crate::text::SharedSort;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaptureStyle {
    /// Whether the variable holds the `%` too.
    pub holds_sigil: bool,
    /// What matches the name after the `%`.
    regex: String,
}

impl CaptureStyle {
    /// The commonest spelling among `directives`, else that of LLVM's script for the language.
    pub fn of(directives: &[Directive], language: Language) -> CaptureStyle {
        let mut spellings: Vec<(bool, &[u8])> = Vec::new();
        for pattern in directives.iter().map(|directive| &directive.pattern) {
            for part in pattern.parts() {
                let PartKind::Define { regex, .. } = part.kind else { continue };
                match pattern.text[regex.range()].strip_prefix(b"%") {
                    Some(rest) => spellings.push((true, rest)),
                    None if pattern.text[..part.span.start as usize].ends_with(b"%") => {
                        spellings.push((false, &pattern.text[regex.range()]));
                    }
                    None => {}
                }
            }
        }
        spellings.retain(|(_, regex)| regex.ends_with(b"*") || regex.ends_with(b"+"));
        spellings.sort_stably();
        let commonest = spellings.chunk_by(|one, other| one == other).max_by_key(|alike| alike.len());
        let (holds_sigil, regex) = commonest.map(|alike| alike[0]).unwrap_or(match language {
            Language::Mlir => (false, b".*"),
            Language::Mir => (true, b"[0-9]+"),
            Language::Llvm | Language::Assembly => (true, b".*"),
        });
        CaptureStyle { holds_sigil, regex: String::from_utf8_lossy(regex).into_owned() }
    }

    /// The same, with a regex that cannot run on into the next operand.
    pub fn narrowed(&self) -> CaptureStyle {
        CaptureStyle { regex: ANY_PLAIN_NAME.into(), ..*self }
    }

    /// The test's own regex if it matches `name`, which has no sigil; else the narrowest usual one that does.
    pub fn regex_for(&self, name: &str) -> &str {
        [&self.regex, ANY_PLAIN_NAME].into_iter().find(|regex| covers(regex, name)).unwrap_or(".*")
    }
}

const ANY_PLAIN_NAME: &str = "[-a-zA-Z0-9_.$]+";

fn covers(regex: &str, text: &str) -> bool {
    let options = Options::default();
    let input = Input::new(text.as_bytes(), &options);
    Matcher::new(&input, Default::default(), &options, Budget::for_bytes(0)).covers(regex.as_bytes(), input.whole())
}
