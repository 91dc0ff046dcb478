//! Whatever a user does, in whatever order, and however slow the worker is: the verdict is true or plainly not
//! current, no text is out of reach, and a link gives back the same view.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::filecheck::Options;
use crate::{api, lit};

const RUNS: [&str; 2] =
    ["; RUN: t -a %s | FileCheck %s --check-prefix=A\n", "; RUN: t -b %s | FileCheck %s --check-prefix=B\n"];
const BODY: &str =
    "; A: ret i8 1\n; B: ret i8 2\n; B-NOT add\ndefine i8 @f() {\nentry:\n  br label %end\nend:\n  ret i8 0\n}\n";
const SCRAPS: [&str; 6] = ["", "\n", "é", "; A: zero\n", " -x", "; RUN: u | FileCheck %s --check-prefix=B\n"];
const AIMS: [Aim; 4] = [Aim::Nothing, Aim::Test, Aim::Output, Aim::Whole];

fn files() -> Vec<File> {
    vec![
        file("t.ll", &[RUNS[0], RUNS[1], BODY].concat()),
        file("t.ll", &[RUNS[1], RUNS[0], BODY].concat()),
        file("one.txt", "define i8 @f() {\n  ret i8 1\n}\n"),
        file("two.txt", "define i8 @f() {\r\n  ret i8 2\r\n}\r\n"),
        file("two.txt", "define i8 @f() {\n  add\n  ret i8 2\n}\n"),
        file("error.txt", "opt: unknown pass\n"),
        file("lit.local.cfg", "config.environment['FILECHECK_OPTS'] = '--match-full-lines'\n"),
        example("fill.ll"),
        example("fill.ll.out"),
        example("fill.log"),
        example("find.diff"),
        example("upgrade.run"),
    ]
}

#[derive(Default)]
struct User {
    screen: Screen,
    /// All that was brought or typed, but for what was then edited: that is in the editor's history.
    owed: Vec<String>,
    /// The way back from the last edit, while its text is in the editor.
    undo: Option<(Pane, String, String)>,
}

impl User {
    fn step(&mut self, kind: u8, one: usize, other: usize) {
        let (files, pane, screen) = (files(), Pane::BOTH[other % 2], &mut self.screen);
        let (pick, slot) = (|at: usize| files[at % files.len()].clone(), (one % 3).into());
        let action = match kind {
            0..4 => {
                let brought: Vec<File> =
                    [one, one / 10, one / 100][..1 + other / 4 % 3].iter().map(|&at| pick(at)).collect();
                self.owed.extend(brought.iter().map(|file| file.text.clone()));
                Action::Open(brought, AIMS[other % 4])
            }
            4 | 5 => {
                return self.paste(
                    pane,
                    pick(one).text,
                    [Replacing::Nothing, Replacing::Part, Replacing::All][other / 2 % 3],
                );
            }
            6..9 => {
                let from = (one % (screen.units(pane).len() + 1)) as u32;
                let (from, to) = [(from, from), (from, from + 3), (from, from + 50), (0, 1 << 20)][other / 2 % 4];
                return self.edit(pane, Edit { from, to, insert: SCRAPS[other / 8 % 6].into() });
            }
            9 => {
                let fixes = screen.problems.shown.iter().filter_map(|problem| problem.fix.clone());
                let fix = fixes.take(1).filter(|_| screen.client.currency() == Currency::Current).last();
                return fix.into_iter().flat_map(|it| it.1).rev().for_each(|edit| self.edit(Pane::Test, edit));
            }
            10 => return self.undo(),
            11 => Action::ChooseCall(slot),
            12 => match screen.remarks.iter().flat_map(|remark| &remark.offers).nth(one % 2) {
                Some((_, action)) if screen.client.currency() == Currency::Current => action.clone(),
                _ => Action::Reopen,
            },
            13 => Action::Flags(screen.work().id_in(Pane::Output), (other < 700).then(|| "--check-prefix=B".into())),
            14 => [Action::ChooseFailure(0), Action::StepFailure(Step::Next), Action::Walk(Direction::Down)][one % 3]
                .clone(),
            15 => Action::Graph(
                [GraphAction::Version(Version::Actual), GraphAction::Compare(Some(Version::Input))][one % 2].clone(),
            ),
            16 => return assert!(!screen.cancel().client.is_busy()),
            17 if screen.client.is_halted() => return screen.client.retry(),
            _ => {
                let saved = storage::to_bytes(screen.recent.get(one % 4).unwrap_or(screen.work()));
                return screen.client.load(storage::from_bytes(&saved).unwrap(), false);
            }
        };
        screen.client.send(action);
    }

    fn paste(&mut self, pane: Pane, text: String, replacing: Replacing) {
        if self.screen.client.aim_of_paste(pane, &text, replacing).is_none() {
            return self.edit(pane, Edit { from: 0, to: u32::from(replacing == Replacing::Part), insert: text });
        }
        self.screen.paste(pane, &text, replacing);
        self.owed.push(text);
    }

    fn edit(&mut self, pane: Pane, edit: Edit) {
        let before = self.screen.text(pane).to_owned();
        let after = self.screen.edit(pane, edit).text(pane).to_owned();
        self.owed.retain(|text| *text != before);
        self.owed.extend((!after.trim().is_empty()).then(|| after.clone()));
        self.undo = Some((pane, before, after));
    }

    fn undo(&mut self) {
        match self.undo.take().filter(|(pane, _, after)| self.screen.text(*pane) == after) {
            Some((pane, before, _)) => self.edit(pane, Edit { from: 0, to: 1 << 20, insert: before }),
            None => self.screen.previous.take().into_iter().for_each(|work| self.screen.client.load(work, false)),
        }
    }

    fn verify(&self) {
        let (screen, currency) = (&self.screen, self.screen.client.currency());
        let [test, output] = Pane::BOTH.map(|pane| screen.work().file(screen.work().id_in(pane)));
        assert_eq!([&test.text, &output.text], Pane::BOTH.map(|pane| screen.text(pane)));
        if let (Some(verdict), None, true) = (&screen.verdict, &screen.work().log, currency >= Currency::Checked) {
            let flags = lit::split_words(&screen.calls.flags.as_ref().expect("a verdict has a call").text);
            let [test, output] = [test, output].map(|file| file.bytes.as_deref().unwrap_or(file.text.as_bytes()));
            let checked =
                flags.ok().filter(|flags| Options::parse(flags).is_ok()).map(|flags| api::check(test, output, &flags));
            assert_eq!(verdict.name, checked.map_or("error".into(), |it| name(it.verdict)));
        }
        if !screen.client.is_busy() {
            self.owed.iter().for_each(|text| assert!(screen.keeps(text), "lost: {text}"));
        }
        if !screen.client.is_busy() && !screen.client.is_halted() && !screen.work().settings.calls.slots.is_empty() {
            assert_eq!(currency, Currency::Current);
            screen.assert_same_as(&screen.shared());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 300, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_promises_hold_after_every_step(steps in prop::collection::vec((0..19u8, 0..1000usize, 0..1000usize, 0..6usize), 1..24)) {
        let mut user = User::default();
        for (kind, one, other, replies) in steps {
            user.step(kind, one, other);
            user.screen.deliver(if replies < 3 { replies } else { usize::MAX });
            user.verify();
        }
        user.screen.settle();
        user.verify();
    }
}
