//! `unused-prefix`: directives whose prefix no call names, so that they check nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::meant_prefix::Chooser;
use super::misspelled_directive::Speller;
use super::openings::{Opening, has_holes, is_instruction, is_prose, is_switched_off};
use super::test::Test;
use super::{Findings, MAX_EDITS, Rule};
use crate::filecheck::{is_remark, is_word_byte, without_suffix};
use crate::lit::Call;
use crate::text::{Diagnostic, Edit, Span};

/// The lines of one prefix that is not in force.
struct Unused<'a> {
    prefix: &'a str,
    lines: Vec<&'a Opening<'a>>,
    is_directive: bool,
}

pub fn check(test: &Test, findings: &mut Findings) {
    if !knows_all_prefixes(test) {
        return;
    }
    let (mentioned, mut unused) = (mentioned_with_flag(test), gather(test));
    unused.retain(|it| it.is_directive && !mentioned.contains(it.prefix));
    let chooser = Chooser::new(test, unused.len());
    findings.extend(unused.iter().map(|Unused { prefix, lines, .. }| {
        let what =
            if lines.len() == 1 { "this line checks".into() } else { format!("its {} lines check", lines.len()) };
        let message = match test.is_given {
            true => format!("`{prefix}` is not among the prefixes given, so {what} nothing"),
            false => format!("no RUN line uses the prefix `{prefix}`, so {what} nothing"),
        };
        let finding = Diagnostic::new(Rule::UnusedPrefix, lines[0].span, message);
        let Some(meant) = chooser.meant(prefix, lines).filter(|_| lines.len() <= MAX_EDITS) else { return finding };
        let edit = |line: &&Opening| Edit::new(Span::of(&line.word[..prefix.len()], test.source.text()), meant);
        finding.with_fix(format!("Write `{meant}` for `{prefix}`"), lines.iter().map(edit).collect())
    }));
    let has_no_calls = test.file.script().calls.is_empty() && !test.is_given;
    if let Some(first) = test.directives.first().filter(|_| has_no_calls) {
        let message = "no RUN line runs FileCheck, so the directives check nothing";
        findings.push(Diagnostic::new(Rule::UnusedPrefix, first.outline.head, message));
    }
}

/// A substitution or a script may run FileCheck with prefixes that the test does not show.
fn knows_all_prefixes(test: &Test) -> bool {
    let is_open = |call: &Call| call.flags.iter().any(|flag| call.unknown.iter().any(|name| flag.contains(name)));
    let may_check = |word: &str| {
        let word = word.to_ascii_lowercase();
        let is_named = word.starts_with('%') && ["check", "test", "verify"].iter().any(|part| word.contains(part));
        is_named || word.ends_with(".py") || word.ends_with(".sh") || matches!(word.as_str(), "sh" | "bash" | "%python")
    };
    // Some suites spell their substitutions in capitals, with no `%`.
    let is_macro = |word: &str| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let runs_macro = |command: &str| {
        command
            .split([':', '|'])
            .filter_map(|it| it.split_ascii_whitespace().next())
            .skip(1)
            .any(|it| it != "RUN" && is_macro(it))
    };
    let is_plain = test.file.script().problems.is_empty()
        && !test.commands().any(runs_macro)
        && !test.file.script().calls.iter().any(is_open)
        && !test.commands().flat_map(str::split_ascii_whitespace).any(may_check);
    // rustc's revisions are often in capitals, and are no macros.
    let has_revisions = test.file.script().calls.iter().any(|call| call.revision.is_some());
    test.is_given || has_revisions || (is_plain && !test.file.script().directives.is_empty())
}

/// The words of the lines that name check prefixes. A RUN line that was switched off is one.
fn mentioned_with_flag<'a>(test: &'a Test) -> FxHashSet<&'a str> {
    let text = test.source.text();
    let mut words = FxHashSet::default();
    let mut read_to = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), "-prefix") {
        if at >= read_to {
            let line = text[at..].lines().next().unwrap_or_default();
            words.extend(line.split(|next: char| !u8::try_from(next).is_ok_and(is_word_byte)));
            read_to = at + line.len();
        }
    }
    words
}

fn gather<'a>(test: &'a Test) -> Vec<Unused<'a>> {
    let (in_force, speller) = (&test.in_force, Speller::new(test));
    let mut unused: Vec<Unused> = Vec::new();
    let mut places: FxHashMap<&str, usize> = FxHashMap::default();
    for opening in test.openings.iter().filter(|it| it.pattern().is_some() && speller.misspelled(it).is_none()) {
        let prefix = without_suffix(opening.word);
        let is_crossed_out = prefix.strip_prefix('X').is_some_and(|rest| in_force.contains(rest));
        if in_force.contains(prefix) || is_remark(prefix) || is_switched_off(prefix) || is_crossed_out {
            continue;
        }
        let place = *places.entry(prefix).or_insert(unused.len());
        if place == unused.len() {
            unused.push(Unused { prefix, lines: Vec::new(), is_directive: false });
        }
        unused[place].lines.push(opening);
        unused[place].is_directive |= is_directive(opening, prefix);
    }
    unused
}

fn is_directive(opening: &Opening, prefix: &str) -> bool {
    let pattern = opening.pattern().unwrap_or_default();
    let is_in_capitals = !prefix.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_output = pattern.contains(['%', '@', '$']) || is_instruction(pattern);
    let is_placed = opening.is_beside_directive && prefix.len() > 1 && is_output && !is_prose(pattern);
    let is_command = pattern.contains("%s") || pattern.contains("%t") || pattern.contains("FileCheck");
    let is_plain = is_in_capitals && (prefix.starts_with("CHECK") || has_holes(pattern) || is_placed);
    prefix != opening.word || (opening.is_in_comment && is_plain && !is_command)
}
