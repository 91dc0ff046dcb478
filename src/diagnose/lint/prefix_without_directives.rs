//! `prefix-without-directives`: a call names a prefix that no directive has.

use rustc_hash::FxHashSet;

use super::test::{Test, generator};
use super::{Findings, Rule};
use crate::filecheck::{Options, is_word_byte};
use crate::text::{Diagnostic, Edit, Span};

pub fn check(test: &Test, findings: &mut Findings) {
    let mut settled: FxHashSet<String> = test.used_prefixes().into_iter().map(String::from).collect();
    let finding = |prefix: &str, span| {
        let message = format!("no directive has the prefix `{prefix}`, so it checks nothing");
        Diagnostic::new(Rule::PrefixWithoutDirectives, span, message).with_subject(prefix)
    };
    if test.is_given {
        let first_line = test.source.line_at(0).span;
        findings.extend(
            test.prefixes.iter().filter(|&&prefix| !settled.contains(prefix)).map(|it| finding(it, first_line)),
        );
        return;
    }
    // A generated test lists every prefix that its script may need, which its suite then has to allow.
    if !test.directives.is_empty() && generator(test.source.text()).is_some() {
        return;
    }
    for call in test.own_calls().filter(|call| !call.negated) {
        let Ok(options) = Options::parse(&call.flags) else { continue };
        let is_wanted = options.check_prefixes.is_empty() && !options.implicit_check_not.is_empty();
        if is_wanted || options.allow_unused_prefixes {
            continue;
        }
        // FileCheck itself refuses the others.
        let is_valid = |prefix: &&String| !prefix.is_empty() && prefix.bytes().all(is_word_byte);
        for prefix in options.prefixes().iter().filter(is_valid).filter(|&it| settled.insert(it.clone())) {
            findings.push(match written(test.source.slice(call.span), prefix) {
                Some((name, with_comma)) => {
                    let span = |part| Span::of(part, test.source.text());
                    let finding = finding(prefix, span(name));
                    match with_comma {
                        Some(part) => finding.with_fix(format!("Remove `{prefix}`"), vec![Edit::new(span(part), "")]),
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
