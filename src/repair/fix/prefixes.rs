//! Which calls read which prefix, and new prefixes for calls that have none to themselves.

use std::collections::BTreeSet;

use super::Reader;
use crate::filecheck::is_word_byte;
use crate::text::{Edit, Span};

pub struct Prefixes<'a> {
    test: &'a str,
    readers: &'a [Reader<'a>],
    /// Those of each call.
    given: Vec<Vec<String>>,
    /// Each new one, with its calls.
    made: Vec<(Vec<usize>, String)>,
}

impl<'a> Prefixes<'a> {
    pub fn new(test: &'a str, readers: &'a [Reader<'a>]) -> Prefixes<'a> {
        Prefixes { test, readers, given: readers.iter().map(|it| it.options.prefixes()).collect(), made: Vec::new() }
    }

    pub fn readers_of(&self, prefix: &str) -> impl Iterator<Item = usize> {
        (0..self.given.len()).filter(move |&call| self.given[call].iter().any(|own| own == prefix))
    }

    /// Prefixes of which each of `calls` reads one, and no other call any. A new one is named after `shared`, and is
    /// noted in `added` for each of its calls. `None` if a RUN line cannot be given it.
    pub fn cover(&mut self, calls: &[usize], shared: &str, added: &mut Vec<(usize, String)>) -> Option<Vec<String>> {
        let (mut rest, mut cover): (BTreeSet<usize>, _) = (calls.iter().copied().collect(), Vec::new());
        loop {
            let own = rest.iter().flat_map(|&call| self.given[call].iter().rev()).rev();
            let fitting = own.filter(|prefix| self.readers_of(prefix).all(|call| rest.contains(&call)));
            let Some(prefix) = fitting.max_by_key(|it| (self.readers_of(it).count(), *it == shared)).cloned() else {
                break;
            };
            self.readers_of(&prefix).for_each(|call| _ = rest.remove(&call));
            cover.push(prefix);
        }
        let rest: Vec<usize> = rest.into_iter().collect();
        if let Some(&first) = rest.first() {
            let is_made = |prefix: &str| self.made.iter().any(|(_, made)| made == prefix);
            let fresh = || {
                (first + 1..)
                    .map(|number| format!("{shared}{number}"))
                    .find(|it| !self.test.contains(it) && !is_made(it))
            };
            let prefix =
                self.made.iter().find(|(calls, _)| *calls == rest).map(|(_, prefix)| prefix.clone()).or_else(fresh)?;
            for &call in &rest {
                flag_edits(self.test, &self.readers[call], &[&prefix])?;
                added.push((call, prefix.clone()));
            }
            self.made.push((rest, prefix.clone()));
            cover.push(prefix);
        }
        Some(cover)
    }
}

/// The edits of a call's RUN line that give it more prefixes. `None` unless it plainly names FileCheck once.
pub fn flag_edits(test: &str, reader: &Reader, prefixes: &[&str]) -> Option<Vec<Edit>> {
    const FLAG: &str = "-check-prefix";
    let span = reader.run_line?;
    let (line, added) = (test.get(span.range())?, prefixes.join(","));
    let [(tool, _)] = line.match_indices("FileCheck").collect::<Vec<_>>()[..] else { return None };
    let start = span.start as usize + tool;
    let call = line[tool..].split(['|', '&', ')']).next()?.trim_end();
    let insert = |at: usize, text: String| Edit::new(Span::new(start + at, start + at), text);
    let Some(flag) = call.rfind(FLAG).map(|at| at + FLAG.len()) else {
        let at = call
            .find(" %s")
            .map_or("FileCheck".len(), |at| at + call[at + 1..].find(' ').map_or(call.len() - at, |end| end + 1));
        let flag = format!(" --check-prefixes=CHECK,{added}");
        return reader.options.check_prefixes.is_empty().then(|| vec![insert(at, flag)]);
    };
    let value = call[flag..].strip_prefix("es").unwrap_or(&call[flag..]);
    let list = value.strip_prefix(['=', ' '])?.trim_start_matches([' ', '"', '\'']);
    let length = list.bytes().take_while(|&byte| is_word_byte(byte) || byte == b',').count();
    let plural = (value.len() == call.len() - flag).then(|| insert(flag, "es".into()));
    (length > 0)
        .then(|| plural.into_iter().chain([insert(call.len() - list.len() + length, format!(",{added}"))]).collect())
}
