//! Reads a test and its flags into directives, in FileCheck's order. Goes on past a fault, to find them all.

use super::blocks::is_literal;
use super::budget::Budget;
use super::cursor::{is_blank, trimmed};
use super::definitions::define;
use super::head::{Head, Heads, Kind, is_word_byte};
use super::invisible::test_advice;
use super::malformed::{Effect, Malformed};
use super::options::Options;
use super::outcome::{Checked, Verdict, quoted};
use super::pattern::Pattern;
use super::reader::{MAX_PIECES, PatternReader, too_many_pieces};
use super::values::Values;
use crate::text::{Code, Diagnostic, Place, Span};

pub struct Directive<'a> {
    pub head: Span,
    pub kind: Kind,
    pub pattern: Pattern<'a>,
}

impl Directive<'_> {
    /// What a message points at: the pattern, or the head where there is none.
    pub fn shown(&self) -> Span {
        if self.pattern.span.is_empty() { self.head } else { self.pattern.span }
    }
}

#[derive(Default)]
pub struct Plan<'a> {
    /// In the order of their [`super::DirectiveId`]s.
    pub directives: Vec<Directive<'a>>,
    /// The patterns of `--implicit-check-not`.
    pub excluded: Vec<Pattern<'a>>,
    /// What `-D` defines.
    pub definitions: Values<'a>,
    pub faults: Vec<Diagnostic>,
    /// What the first fault that stops FileCheck makes of the run.
    pub refusal: Option<Verdict>,
}

impl<'a> Plan<'a> {
    pub fn read(test: &'a [u8], options: &'a Options) -> Plan<'a> {
        let (prefixes, comments) = (options.prefixes(), options.comments());
        let (mut plan, mut reader) = Plan::of_flags(test, options);
        let mut is_used = vec![false; prefixes.len()];
        let (mut line, mut counted, mut follows_match) = (1, 0, false);
        for head in Heads::new(test, Span::new(0, test.len()), &prefixes, &comments) {
            if reader.piece_count + plan.directives.len() + plan.faults.len() > MAX_PIECES {
                plan.refuse(too_many_pieces(head.span).into());
                return plan;
            }
            is_used[head.prefix_index] = true;
            line += memchr::memchr_iter(b'\n', &test[counted..head.span.start as usize]).count() as u32;
            counted = head.span.start as usize;
            let kind = head.form.as_ref().map_or(Kind::Plain, |&(kind, _)| kind);
            match read_directive(test, head, line, follows_match, options, &mut reader) {
                Ok(directive) => plan.directives.push(directive),
                Err(fault) => {
                    plan.refusal.get_or_insert(verdict_of(&fault));
                    plan.faults.push(fault.into());
                }
            }
            follows_match |= !matches!(kind, Kind::Not | Kind::Dag);
        }
        plan.require_use(test, &prefixes, &is_used, options);
        plan
    }

    /// The plan of a test whose directives are known, and which [`super::blocks::Blocks`] can cut up. Only the labels
    /// and the blocks that are due can be matched. `None` if FileCheck would refuse one of those.
    pub fn read_due(test: &'a [u8], options: &'a Options, known: &[Checked], is_due: &[bool]) -> Option<Plan<'a>> {
        let (mut plan, mut reader) = Plan::of_flags(test, options);
        let (mut block, mut follows_match) = (0, false);
        plan.directives.reserve_exact(known.len());
        for &Checked { head, pattern, kind, .. } in known {
            block += usize::from(kind == Kind::Label);
            plan.directives.push(if is_due[block] || kind == Kind::Label {
                let head =
                    Head { prefix_index: 0, span: head, form: Ok((kind, is_literal(test, head))), rest: pattern };
                read_directive(test, head, 0, follows_match, options, &mut reader).ok()?
            } else {
                Directive { head, kind, pattern: Pattern::plain(test, pattern, None, true) }
            });
            follows_match |= !matches!(kind, Kind::Not | Kind::Dag);
        }
        Some(plan).filter(|plan| plan.refusal.is_none())
    }

    fn of_flags(test: &[u8], options: &'a Options) -> (Plan<'a>, PatternReader<'a>) {
        let mut plan = Plan::default();
        let mut reader = PatternReader::new(Budget::for_bytes(test.len()));
        plan.validate_prefixes(&options.prefixes(), &options.comments());
        for definition in &options.definitions {
            if let Err(fault) = define(definition, options, &mut reader, &mut plan.definitions) {
                plan.refuse(fault.of_flag(&format!("-D{definition}")));
            }
        }
        for pattern in &options.implicit_check_not {
            plan.read_excluded(pattern, &mut reader);
        }
        (plan, reader)
    }

    fn refuse(&mut self, fault: Diagnostic) {
        self.refusal.get_or_insert(Verdict::Error);
        self.faults.push(fault);
    }

    fn validate_prefixes(&mut self, prefixes: &[String], comments: &[String]) {
        let all: Vec<&String> = comments.iter().chain(prefixes).collect();
        for (index, prefix) in all.iter().enumerate() {
            let fault = if prefix.is_empty() || !prefix.bytes().all(is_word_byte) {
                "must be made of letters, digits, `-` and `_`"
            } else if all[..index].contains(prefix) {
                "is given twice, as a check prefix or as a comment prefix"
            } else {
                continue;
            };
            let message = format!("the prefix {} {fault}", quoted(prefix.as_bytes()));
            self.refuse(Diagnostic::new(Code::Refused, Place::Flags, message));
        }
    }

    /// FileCheck reports a fault in such a pattern, and then goes on with what it has read of it.
    fn read_excluded(&mut self, text: &'a str, reader: &mut PatternReader<'a>) {
        let span = Span::new(0, text.trim_end_matches([' ', '\t']).len());
        let mut pattern = Pattern::plain(text.as_bytes(), span, None, false);
        pattern.is_void = span.is_empty();
        let result = if span.is_empty() { Err(Malformed::new(span, EMPTY_PATTERN)) } else { reader.read(&mut pattern) };
        if let Err(fault) = result {
            if fault.effect != Effect::Rejects {
                self.refusal.get_or_insert(verdict_of(&fault));
            }
            self.faults.push(fault.of_flag(&format!("--implicit-check-not={text}")));
        }
        self.excluded.push(pattern);
    }

    fn require_use(&mut self, test: &[u8], prefixes: &[String], is_used: &[bool], options: &Options) {
        let is_optional = options.check_prefixes.is_empty() && !self.excluded.is_empty();
        if is_optional || (options.allow_unused_prefixes && is_used.contains(&true)) {
            return;
        }
        for (prefix, _) in prefixes.iter().zip(is_used).filter(|(_, is_used)| !**is_used) {
            let message = format!("no directive has the prefix {}{}", quoted(prefix.as_bytes()), test_advice(test));
            self.refuse(Diagnostic::new(Code::NoDirective, Place::Flags, message).with_subject(prefix));
        }
    }
}

const EMPTY_PATTERN: &str = "the pattern is empty; `-EMPTY` is the way to match an empty line";

fn verdict_of(fault: &Malformed) -> Verdict {
    if fault.effect == Effect::Aborts { Verdict::Fail } else { Verdict::Error }
}

fn read_directive<'a>(
    test: &'a [u8],
    head: Head,
    line: u32,
    follows_match: bool,
    options: &Options,
    reader: &mut PatternReader<'a>,
) -> Result<Directive<'a>, Malformed> {
    let (kind, is_literal) = head.form?;
    let span = if options.strict_whitespace && options.match_full_lines { head.rest } else { trimmed(test, head.rest) };
    let mut pattern = Pattern::plain(test, span, Some(line), !options.strict_whitespace);
    match (kind, span.is_empty()) {
        (Kind::Empty, true) => {}
        (Kind::Empty, false) if test[span.range()].iter().all(|&byte| is_blank(byte)) => {
            return Err(Malformed::new(span, "`-EMPTY` takes no pattern, and with these flags blanks are one"));
        }
        (Kind::Empty, false) => return Err(Malformed::new(span, "`-EMPTY` takes no pattern")),
        (_, true) => return Err(Malformed::new(head.span, EMPTY_PATTERN)),
        _ if is_literal => {}
        _ => {
            pattern.is_whole_line = options.match_full_lines && kind != Kind::Not;
            reader.read(&mut pattern)?;
        }
    }
    if kind == Kind::Label && pattern.has_variable() {
        return Err(Malformed::new(span, "a `-LABEL` can neither define nor use a variable"));
    }
    if matches!(kind, Kind::Next | Kind::Same | Kind::Empty) && !follows_match {
        return Err(Malformed::new(head.span, "no directive before this one fixes a line; `-NOT` and `-DAG` do not"));
    }
    Ok(Directive { head: head.span, kind, pattern })
}
