//! Finds lit's directives, such as `RUN:`, and joins their continuation lines.
//!
//! lit knows no comment syntax: the first of its keywords on a line counts, whatever stands before it.

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::text::{Code, Diagnostic, SharedSort, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    Run,
    Define,
    Redefine,
    Xfail,
    Requires,
    Unsupported,
    End,
}

const KEYWORDS: [(&str, Keyword); 7] = [
    ("RUN:", Keyword::Run),
    ("DEFINE:", Keyword::Define),
    ("REDEFINE:", Keyword::Redefine),
    ("XFAIL:", Keyword::Xfail),
    ("REQUIRES:", Keyword::Requires),
    ("UNSUPPORTED:", Keyword::Unsupported),
    ("END.", Keyword::End),
];

impl Keyword {
    pub fn is_condition(self) -> bool {
        matches!(self, Keyword::Xfail | Keyword::Requires | Keyword::Unsupported)
    }
}

#[derive(Debug)]
pub struct Directive {
    pub keyword: Keyword,
    /// From the keyword to the end of the last continuation line.
    pub span: Span,
    /// What follows the keywords, joined, with `%(line)` replaced.
    pub text: String,
}

/// The directives that stand before `END.`, in order.
pub fn read(source: &Source, problems: &mut Vec<Diagnostic>) -> Vec<Directive> {
    let mut directives: Vec<Directive> = Vec::new();
    // The commands are one list to lit, and each kind of condition is another. A line continues the last of its list.
    let mut last_of_list: FxHashMap<Keyword, usize> = FxHashMap::default();
    for (keyword, span, rest) in keyword_lines(source) {
        if keyword == Keyword::End {
            if rest.is_empty() {
                break;
            }
            continue;
        }
        let text = with_line_numbers(rest, || source.line_at(span.start).number);
        let list = if keyword.is_condition() { keyword } else { Keyword::Run };
        match last_of_list.get(&list).map(|&last| &mut directives[last]) {
            Some(open) if open.keyword == keyword && open.text.ends_with('\\') => open.continue_with(span, &text),
            _ => {
                last_of_list.insert(list, directives.len());
                directives.push(Directive { keyword, span, text });
            }
        }
    }
    for open in directives.iter_mut().filter(|directive| directive.text.ends_with('\\')) {
        open.text.pop();
        problems.push(Diagnostic::new(
            Code::RunLine,
            open.span,
            "this line ends in `\\`, but no line of its kind continues it",
        ));
    }
    directives
}

impl Directive {
    fn continue_with(&mut self, span: Span, text: &str) {
        self.span = self.span.join(span);
        self.text.pop();
        if self.keyword == Keyword::Run {
            self.text.push_str(text);
        } else {
            self.text.truncate(self.text.trim_ascii_end().len());
            self.text.extend([" ", text.trim_ascii_start()]);
        }
    }
}

/// Each line's first keyword, the span from there to the line's end, and what follows the keyword.
fn keyword_lines<'a>(source: &'a Source) -> Vec<(Keyword, Span, &'a str)> {
    let text = source.text();
    let mut lines = Vec::new();
    for body in source.bodies().iter().map(|&body| source.slice(body)) {
        let mut found = Vec::new();
        for (spelling, keyword) in KEYWORDS {
            found.extend(memmem::find_iter(body.as_bytes(), spelling).map(|at| (at, spelling.len(), keyword)));
        }
        found.sort_stably_by(|&(at, ..)| at);
        let mut line_end = 0;
        for (at, length, keyword) in found {
            if at >= line_end {
                line_end = memchr::memchr(b'\n', &body.as_bytes()[at..]).map_or(body.len(), |end| at + end);
                let line = body[at..line_end].trim_ascii_end();
                lines.push((keyword, Span::of(line, text), &line[length..]));
            }
        }
    }
    lines
}

/// Replaces `%(line)`, `%(line+N)` and `%(line-N)`.
fn with_line_numbers(text: &str, line: impl Fn() -> u32) -> String {
    let mut parts = text.split("%(line");
    let mut replaced = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(')').and_then(|(offset, rest)| Some((line_offset(offset)?, rest))) {
            Some((offset, rest)) => replaced.extend([&(i64::from(line()) + i64::from(offset)).to_string(), rest]),
            None => replaced.extend(["%(line", part]),
        }
    }
    replaced
}

fn line_offset(written: &str) -> Option<i32> {
    match written.as_bytes() {
        [] => Some(0),
        _ if written.trim_ascii_start().starts_with(['+', '-']) => written.replace(' ', "").parse().ok(),
        _ => None,
    }
}
