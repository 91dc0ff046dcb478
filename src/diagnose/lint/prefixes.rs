//! `unused-prefix` and `prefix-without-directives`: where the RUN lines and the directives miss each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Finding;
use super::openings::{Opening, has_holes, is_prose};
use super::test::Test;
use crate::filecheck::{Options, is_remark, is_word_byte, without_suffix};
use crate::lit::Call;
use crate::text::Span;

/// Parts of a prefix that say that its lines were switched off on purpose.
const SWITCHED_OFF: [&str; 11] =
    ["TODO", "FIXME", "DISABLE", "XCHECK", "CHECKX", "XFAIL", "DONT", "DONOT", "NOCHECK", "HECK", "SKIP"];

/// The lines of one prefix that is not in force.
struct Stranger<'a> {
    prefix: &'a str,
    first: Span,
    lines: usize,
    is_directive: bool,
}

pub fn check(test: &Test, strangers: &[Opening], findings: &mut Vec<Finding>) {
    without_directives(test, findings);
    if !knows_all_prefixes(test) {
        return;
    }
    let mentioned = mentioned_with_flag(test);
    for Stranger { prefix, first, lines, is_directive } in gather(test, strangers) {
        if is_directive && !mentioned.contains(prefix) {
            let what = if lines == 1 { "this line checks".into() } else { format!("its {lines} lines check") };
            let message = format!("no RUN line uses the prefix `{prefix}`, so {what} nothing");
            findings.push(Finding::warning("unused-prefix", first, message));
        }
    }
    let has_no_calls = test.script.calls.is_empty() && test.given.is_none();
    if let Some(first) = test.directives.first().filter(|_| has_no_calls) {
        let message = "no RUN line runs FileCheck, so the directives check nothing".into();
        findings.push(Finding::warning("unused-prefix", first.outline.head, message));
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
    let is_plain = test.script.problems.is_empty()
        && !test.script.calls.iter().any(is_open)
        && !test.commands().flat_map(str::split_ascii_whitespace).any(may_check);
    test.given.is_some() || (is_plain && !test.script.directives.is_empty())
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

fn gather<'a>(test: &Test, openings: &[Opening<'a>]) -> Vec<Stranger<'a>> {
    let in_force: FxHashSet<&str> = test.prefixes.iter().map(String::as_str).collect();
    let mut strangers: Vec<Stranger> = Vec::new();
    let mut places: FxHashMap<&str, usize> = FxHashMap::default();
    for opening in openings {
        let prefix = without_suffix(opening.word);
        if in_force.contains(prefix) || is_remark(prefix) || is_switched_off(prefix) {
            continue;
        }
        let place = *places.entry(prefix).or_insert(strangers.len());
        if place == strangers.len() {
            strangers.push(Stranger { prefix, first: opening.span, lines: 0, is_directive: false });
        }
        strangers[place].lines += 1;
        strangers[place].is_directive |= is_directive(opening, prefix);
    }
    strangers
}

fn is_switched_off(prefix: &str) -> bool {
    let prefix = prefix.to_ascii_uppercase().replace(['-', '_'], "");
    SWITCHED_OFF.iter().any(|mark| if *mark == "HECK" { prefix.starts_with(mark) } else { prefix.contains(mark) })
}

fn is_directive(opening: &Opening, prefix: &str) -> bool {
    let pattern = opening.pattern().unwrap_or_default();
    let is_in_capitals = !prefix.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_placed = opening.is_beside_directive && prefix.len() > 1 && !pattern.is_empty() && !is_prose(pattern);
    let is_command = pattern.contains("%s") || pattern.contains("%t") || pattern.contains("FileCheck");
    let is_plain = is_in_capitals && (prefix.starts_with("CHECK") || has_holes(pattern) || is_placed);
    prefix != opening.word || (opening.is_in_comment && is_plain && !is_command)
}

fn without_directives(test: &Test, findings: &mut Vec<Finding>) {
    let mut settled: FxHashSet<String> = FxHashSet::default();
    for same in
        test.directives.chunk_by(|a, b| test.source.slice(a.outline.prefix) == test.source.slice(b.outline.prefix))
    {
        settled.insert(test.source.slice(same[0].outline.prefix).into());
    }
    let finding = |prefix: &str, span| {
        let message = format!("no directive has the prefix `{prefix}`, so it checks nothing");
        Finding::warning("prefix-without-directives", span, message)
    };
    if let Some(given) = test.given {
        let first_line = test.source.line_at(0).span;
        findings
            .extend(given.iter().filter(|&prefix| settled.insert(prefix.clone())).map(|it| finding(it, first_line)));
        return;
    }
    for call in test.own_calls().filter(|call| !call.negated) {
        let Ok(options) = Options::parse(&call.flags) else { continue };
        let is_wanted = options.check_prefixes.is_empty() && !options.implicit_check_not.is_empty();
        if is_wanted || options.allow_unused_prefixes {
            continue;
        }
        for prefix in options.prefixes().iter().filter(|&it| it.bytes().all(is_word_byte) && settled.insert(it.clone()))
        {
            findings.push(match written(test.source.slice(call.span), prefix) {
                Some((name, with_comma)) => {
                    let span = |part| Span::of(part, test.source.text());
                    let finding = finding(prefix, span(name));
                    match with_comma {
                        Some(part) => finding.with_edit(format!("Remove `{prefix}`"), span(part), String::new()),
                        None => finding,
                    }
                }
                None => finding(prefix, call.span),
            });
        }
    }
}

/// Where `command` names a prefix, and the same with a comma beside it where it is one of a list.
fn written<'a>(command: &'a str, prefix: &str) -> Option<(&'a str, Option<&'a str>)> {
    let flags = &command[command.find("-check-prefix")?..];
    let is_whole = |&(at, _): &(usize, &str)| {
        flags[..at].ends_with(['=', ',', ' ', '"', '\''])
            && !flags.as_bytes().get(at + prefix.len()).is_some_and(|&next| is_word_byte(next))
    };
    let (start, name) = flags.match_indices(prefix).find(is_whole)?;
    let end = start + name.len();
    let after = flags[end..].starts_with(',').then(|| &flags[start..=end]);
    Some((name, after.or(flags[..start].ends_with(',').then(|| &flags[start - 1..end]))))
}
