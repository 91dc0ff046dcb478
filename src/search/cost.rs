//! Refuses a search that would take too long, before it starts.
//!
//! `regex` is quick for as long as the states of its lazy DFA fit their cache. After that it silently takes
//! time in proportion to the text's length times the regex's size. So a large regex is first tried on the
//! text with a DFA that gives up instead.

use regex_automata::Input;
use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson::{self, WhichCaptures};

use super::pattern::Pattern;
use super::query::Query;
use super::term::Term;
use super::tokens::Tokens;
use crate::text::regex::{self, MAX_STATE_BYTES};
use crate::text::{Code, Diagnostic, Source, Span};

/// A regex of this size is quick enough without a DFA.
const SMALL_SIZE: usize = 16;
/// So is a search whose text's length times its regexes' size is below this.
const FEW_STEPS: usize = 20_000_000;

impl Query {
    /// To be asked before searching `source`.
    pub fn check_cost(&self, source: &Source) -> Result<(), Diagnostic> {
        let terms = self.terms().into_iter().filter_map(|(term, _)| Some((term, term.pattern()?)));
        let large: Vec<(&Term, &Pattern)> = terms.filter(|(_, pattern)| pattern.size > SMALL_SIZE).collect();
        let size: usize = large.iter().map(|(_, pattern)| pattern.size).sum();
        let fits = |&(term, pattern): &(&Term, &Pattern)| {
            let (lines, room) =
                (source.lines().iter().map(|line| source.slice(line.span)), MAX_STATE_BYTES / large.len());
            if matches!(term, Term::Line(_)) {
                states_fit(pattern, room, lines)
            } else {
                states_fit(pattern, room, lines.flat_map(Tokens::new))
            }
        };
        if size.saturating_mul(source.text().len()) <= FEW_STEPS || large.iter().all(fits) {
            return Ok(());
        }
        let limit = MAX_STATE_BYTES >> 20;
        let message =
            format!("on this text the regexes need more than the limit of {limit} MiB of states; repeat less");
        Err(Diagnostic::new(Code::Limit, Span::default(), message))
    }
}

fn states_fit<'a>(pattern: &Pattern, room: usize, subjects: impl Iterator<Item = &'a str>) -> bool {
    let shortest = pattern.hir.properties().minimum_len().unwrap_or(usize::MAX);
    let mut subjects = subjects.filter(|subject| subject.len() >= shortest).peekable();
    if subjects.peek().is_none() {
        return true;
    }
    let without_captures = thompson::Config::new().which_captures(WhichCaptures::None);
    let Some(nfa) = regex::nfa(&pattern.hir, without_captures) else {
        return false;
    };
    let giving_up = DFA::config().cache_capacity(room).minimum_cache_clear_count(Some(0));
    let Ok(dfa) = DFA::builder().configure(giving_up).build_from_nfa(nfa) else { return false };
    let mut cache = dfa.create_cache();
    subjects.all(|subject| dfa.try_search_fwd(&mut cache, &Input::new(subject)).is_ok())
}
