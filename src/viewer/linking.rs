//! Work for a link that is made outside the page. The files are opened exactly as the page would open them.

use super::action::Aim;
use super::work::OpenWork;
use crate::analysis::File;
use crate::filecheck::Options;
use crate::lit::{self, Call};
use crate::storage::Work;

/// `suite` holds the settings that lie above the test. Anything that the page would complain of is an error.
pub fn work_of(test: File, output: Option<File>, suite: Vec<File>, flags: &[String]) -> Result<Work, String> {
    let mut work = OpenWork::new(Work::default(), false);
    let (with_test, later) = if flags.is_empty() { (output, None) } else { (None, output) };
    let mut refusals = work.open([test].into_iter().chain(with_test).chain(suite).collect(), Aim::Whole).refusals;
    if !flags.is_empty() {
        choose_call_with(&mut work, flags)?;
        refusals.extend(work.open(later.into_iter().collect(), Aim::Output).refusals);
    }
    let mut linked = work.to_work();
    linked.settings.query = work.test().source.listing_query().unwrap_or_default().to_owned();
    refusals.into_iter().next().map_or(Ok(linked), Err)
}

/// Chooses the call with these very flags, or else gives them to one with the same prefixes.
fn choose_call_with(work: &mut OpenWork, flags: &[String]) -> Result<(), String> {
    let wanted = Options::parse(flags).map_err(|error| error.message)?;
    let own = |slot| work.call(slot).map(Call::flags_without_suite).unwrap_or_default();
    let find = |fits: &dyn Fn(Options) -> bool| work.call_slots().find(|&it| Options::parse(&own(it)).is_ok_and(fits));
    let exact = find(&|options| options == wanted).filter(|&slot| work.call(slot).is_some());
    let slot = exact.or_else(|| find(&|options| options.prefixes() == wanted.prefixes())).unwrap_or_default();
    let groups = work.call(slot).into_iter().flat_map(|call| &call.flag_groups).filter(|it| it.origin.is_suite());
    let typed: Vec<String> = groups.flat_map(|group| &group.flags).chain(flags).cloned().collect();
    work.choose(slot);
    work.set_flags(work.calls().output(), exact.is_none().then(|| lit::join_words(&typed)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEST: &str = "\
; RUN: tool -a %s | FileCheck %s --check-prefix=A
; RUN: tool -b %s | FileCheck %s --check-prefix=B
; A: apple
; B: banana
";

    fn work(test: &str, output: &str, flags: &[&str]) -> Result<Work, String> {
        let flags: Vec<String> = flags.iter().map(|&flag| flag.into()).collect();
        work_of(File::new("t.ll", test.into(), None), Some(File::new("out", output.into(), None)), Vec::new(), &flags)
    }

    /// The chosen call, its typed flags and its output.
    fn chosen(work: &Work) -> (usize, Option<&str>, &str) {
        let calls = &work.settings.calls;
        (calls.chosen.index(), calls.slots[calls.chosen].flags.as_deref(), &work.files[calls.output()].text)
    }

    #[test]
    fn an_output_goes_to_the_call_that_it_suits() {
        assert_eq!(chosen(&work(TEST, "banana", &[]).unwrap()), (1, None, "banana"));
    }

    #[test]
    fn flags_choose_the_call_and_are_kept_where_they_differ() {
        assert_eq!(chosen(&work(TEST, "apple", &["-check-prefix", "B"]).unwrap()), (1, None, "apple"));
        let differing = work(TEST, "apple", &["--check-prefix=B", "--ignore-case"]).unwrap();
        assert_eq!(chosen(&differing), (1, Some("--check-prefix=B --ignore-case"), "apple"));
    }

    #[test]
    fn a_log_is_opened_as_one() {
        let log = "t.ll:3:6: error: A: expected string not found in input\n; A: apple\n     ^\n";
        let work = work(log, TEST, &[]).unwrap();
        assert_eq!((work.log.unwrap().text.as_str(), work.files[crate::storage::TEST].text.as_str()), (log, TEST));
    }

    #[test]
    fn bad_flags_and_foreign_files_are_refused() {
        assert!(work(TEST, "", &["--frob"]).unwrap_err().contains("`--frob`"));
        assert!(work(TEST, "BC\u{fffd}\u{fffd}", &[]).unwrap_err().contains("llvm-dis"));
    }
}
