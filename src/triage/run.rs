//! A recording that stays open: its causes, and the patch for those that are accepted.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Cause, Diagnosis, TestRepair, Wanted, causes, repair};
use crate::lit::{RecordedTest, Recording};
use crate::repair::fix::Grade;
use crate::text::{apply_edits, diff};

/// How many failed tests are diagnosed between two reports of progress.
const BATCH: usize = 500;

pub struct Run {
    pub tests: Vec<RecordedTest<'static>>,
    pub problems: Vec<String>,
    causes: OnceCell<Vec<Cause>>,
    repairs: RefCell<FxHashMap<RepairKey, Rc<TestRepair>>>,
}

/// A test, and the accepted causes that it has.
type RepairKey = (usize, Vec<usize>);

/// One diff of many tests.
#[derive(Default)]
pub struct Patch {
    pub diff: Vec<u8>,
    pub tests: usize,
    /// How many of those have a repair that changes what is tested.
    pub substantive: usize,
    /// How many tests of the accepted causes may still fail.
    pub left: usize,
}

impl Run {
    /// The error is in words for the user.
    pub fn read(bytes: &[u8]) -> Result<Run, String> {
        let Recording { tests, problems } = Recording::read(bytes)?;
        Ok(Run {
            tests: tests.into_iter().map(RecordedTest::into_owned).collect(),
            problems,
            causes: OnceCell::new(),
            repairs: RefCell::default(),
        })
    }

    pub fn causes(&self) -> &[Cause] {
        self.diagnose(&mut |_, _| {})
    }

    /// The first time, `progress` is now and then given the causes of so many of the failed tests.
    pub fn diagnose(&self, progress: &mut dyn FnMut(&[Cause], usize)) -> &[Cause] {
        self.causes.get_or_init(|| {
            let (mut diagnoses, mut failed) = (Vec::new(), 0);
            for test in &self.tests {
                if test.has_failed() && failed > 0 && failed % BATCH == 0 {
                    progress(&causes(&diagnoses), failed);
                }
                failed += usize::from(test.has_failed());
                diagnoses.push(Diagnosis::of_recorded(test));
            }
            causes(&diagnoses)
        })
    }

    pub fn failed(&self) -> usize {
        self.tests.iter().filter(|test| test.has_failed()).count()
    }

    pub fn text(&self, test: usize) -> Option<String> {
        String::from_utf8(self.tests[test].text.as_ref()?.unpack()?).ok()
    }

    /// `None` for a test that has none of the `accepted` causes.
    pub fn repair(&self, test: usize, accepted: &[usize]) -> Option<Rc<TestRepair>> {
        let has = |cause: &usize| self.causes().get(*cause).is_some_and(|it| it.tests.binary_search(&test).is_ok());
        let own: Vec<usize> = accepted.iter().copied().filter(has).collect();
        let make = |(_, own): &(usize, Vec<usize>)| {
            let keys: Vec<_> = own.iter().map(|&cause| &self.causes()[cause].key).collect();
            let has_all = self.causes().iter().filter(|it| it.tests.binary_search(&test).is_ok()).count() == own.len();
            let wanted = if has_all { Wanted::All } else { Wanted::Causes(&keys) };
            Rc::new(repair(&self.tests[test], &self.text(test).unwrap_or_default(), wanted))
        };
        (!own.is_empty()).then(|| Rc::clone(self.repairs.borrow_mut().entry((test, own)).or_insert_with_key(make)))
    }

    /// A test that the user has edited goes in as they left it. `edited` gives its text, with plain line feeds.
    pub fn patch<'a>(
        &self,
        accepted: &[usize],
        edited: impl Fn(&str) -> Option<&'a str>,
        progress: &mut dyn FnMut(),
    ) -> Patch {
        let (mut patch, mut paths) = (Patch::default(), rustc_hash::FxHashSet::default());
        for (at, test) in self.tests.iter().enumerate() {
            let by_hand = edited(&test.name);
            let repair = by_hand.is_none().then(|| self.repair(at, accepted)).flatten();
            let Some(old) = (by_hand.is_some() || repair.is_some()).then(|| self.text(at)).flatten() else { continue };
            let new = match by_hand {
                Some(text) if old.contains("\r\n") => Some(text.replace('\n', "\r\n").into_bytes()),
                Some(text) => Some(text.into()),
                None => repair.as_ref().and_then(|repair| apply_edits(old.as_bytes(), &repair.edits)),
            };
            // Shards of one suite in several builds have a file more than once.
            if let Some(new) = new.filter(|new| new != old.as_bytes() && paths.insert(&test.path)) {
                patch.diff.extend(diff::unified(&test.path, old.as_bytes(), &new));
                patch.tests += 1;
                patch.substantive +=
                    usize::from(repair.as_ref().is_some_and(|it| it.grade == Some(Grade::Substantive)));
            }
            patch.left += usize::from(repair.is_some_and(|it| !it.left.is_empty()));
            progress();
        }
        patch
    }
}
