//! Work for a link that is made outside the page. A viewer opens the files, so that they are sorted
//! out exactly as they would be in the page.

use super::Viewer;
use super::action::Role;
use super::runs::parse_flags;
use super::update::Update;
use crate::filecheck::Options;
use crate::lit;
use crate::work::{File, Work};

impl Viewer {
    /// Anything that the page would complain of is an error.
    pub fn work_of(test: File, output: Option<File>, flags: &[String]) -> Result<Work, String> {
        let mut viewer = Viewer::default();
        if flags.is_empty() {
            viewer.open([test].into_iter().chain(output).collect(), Role::Whole);
        } else {
            viewer.open(vec![test], Role::Whole);
            viewer.choose_run_with(flags)?;
            viewer.open(output.into_iter().collect(), Role::Output);
        }
        let refusal = viewer.answers.iter().find_map(|answer| match answer {
            Update::Refused(message) => Some(message.clone()),
            _ => None,
        });
        refusal.map_or_else(|| Ok(viewer.work()), Err)
    }

    /// Chooses the call with these very flags, or else gives them to one with the same prefixes.
    fn choose_run_with(&mut self, flags: &[String]) -> Result<(), String> {
        let wanted = Options::parse(flags).map_err(|error| error.message)?;
        let find = |fits: &dyn Fn(Options) -> bool| {
            (0..self.run_count()).find(|&run| parse_flags(&self.flags(run)).is_ok_and(fits))
        };
        let exact = find(&|options| options == wanted);
        let run = exact.or_else(|| find(&|options| options.prefixes() == wanted.prefixes()));
        self.choose_run(run.unwrap_or(0));
        self.set_flags(exact.is_none().then(|| lit::join_words(flags)));
        Ok(())
    }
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
        Viewer::work_of(File::new("t.ll", test.into(), None), Some(File::new("out", output.into(), None)), &flags)
    }

    /// The chosen call, its typed flags and its output.
    fn chosen(work: &Work) -> (usize, Option<&str>, &str) {
        let run = &work.settings.runs[work.settings.run];
        (work.settings.run, run.flags.as_deref(), &work.files[run.output].text)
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
        assert_eq!((work.log.unwrap().text.as_str(), work.files[0].text.as_str()), (log, TEST));
    }

    #[test]
    fn bad_flags_and_foreign_files_are_refused() {
        assert!(work(TEST, "", &["--frob"]).unwrap_err().contains("`--frob`"));
        assert!(work(TEST, "BC\u{fffd}\u{fffd}", &[]).unwrap_err().contains("llvm-dis"));
    }
}
