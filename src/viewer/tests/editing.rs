//! Whatever is typed and pointed at, the viewer answers, and as it would for that text opened afresh.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::viewer::action::{Direction, Step};
use crate::work::Version;

const SCRAPS: [&str; 12] =
    ["", "\n", "}", "{", "[[", "🙂", "%x", ": ", "^bb1", "; CHECK-DAG: ", "x:\n", "br label %loop\n"];

fn step(screen: &Screen, (kind, one, other): (u8, u32, u32)) -> Action {
    let (pane, id) = if other % 2 == 0 { (Pane::Test, TEST) } else { (Pane::Output, screen.summary.run.output) };
    let at = one % (screen.units(pane).len() as u32 + 1);
    let side = other as usize % 2;
    let parts: Vec<&str> = screen.items[side].iter().flat_map(|item| item.split("data-part=\"").skip(1)).collect();
    let part = parts.get(one as usize % parts.len().max(1)).and_then(|rest| rest.split('"').next());
    let version = [Version::Input, Version::Expected(String::new()), Version::Actual][one as usize % 3].clone();
    match kind {
        0..3 => Action::Edit(id, Edit { from: at, to: at + other % 9, insert: SCRAPS[other as usize / 9 % 12].into() }),
        3 => Action::Point(Some(Target::Text(pane, at))),
        4 => Action::Click(Some(Target::Text(pane, at))),
        5 => Action::Caret { pane, offset: at },
        6 | 7 => Action::Click(part.map(|part| Target::Part(side, part.to_owned()))),
        8 => Action::Walk(
            [Direction::Down, Direction::Up, Direction::Sideways(Step::Next), Direction::Inward][one as usize % 4],
        ),
        9 => Action::ChooseVersion(version),
        10 => Action::Compare(Some(version)),
        11 => Action::ToggleLoops,
        12 => Action::ToggleNeighbourhood,
        13 => Action::StepFailure(Step::Previous),
        14 => Action::Query(["phi", "defs:loop", "\"", "line:/./"][one as usize % 4].into()),
        _ => Action::StepHit(Step::Next),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_cache_outlives_what_it_depends_on(
        name in prop::sample::select(&["count-positive.ll", "fill.ll", "rotate.ll", "gcd.mlir"][..]),
        steps in prop::collection::vec((0..16u8, 0..100_000u32, 0..100_000u32), 1..25),
    ) {
        let mut screen = Screen::of([example(name), example(&format!("{name}.out"))]);
        for choice in steps {
            screen.act(step(&screen, choice));
        }
        let (mut fresh, mut work) = (Screen::default(), screen.viewer.work());
        work.settings.selection = None;
        fresh.act(Action::Load(work.into()));
        prop_assert_eq!((fresh.summary, fresh.marks, fresh.items), (screen.summary, screen.marks, screen.items));
        prop_assert_eq!((fresh.listing, fresh.problems), (screen.listing, screen.problems));
    }
}

#[test]
fn a_half_typed_function_still_has_its_graph() {
    let mut screen = Screen::of([example("rotate.ll")]);
    screen.replace("label %exit", "label %ex");
    assert!(screen.items[0].iter().any(|item| item.contains("data-block=\"head\"")));
    assert_eq!(screen.problems.shown[0].places[0].line, 17);
}

#[test]
fn a_fix_removes_its_warning() {
    let mut screen = Screen::of([example("clamp.ll")]);
    let is_it = |problem: &&crate::viewer::update::Problem| problem.rule.as_deref() == Some("missing-colon");
    let (_, edits) = screen.problems.shown.iter().find(is_it).unwrap().fix.clone().unwrap();
    screen.act(Action::Edit(TEST, edits[0].clone()));
    assert_eq!(screen.problems.shown.iter().find(is_it), None);
}
