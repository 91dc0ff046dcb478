//! Whatever is typed and pointed at, the viewer answers, and as it would for that text opened afresh.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SCRAPS: [&str; 12] =
    ["", "\n", "}", "{", "[[", "🙂", "%x", ": ", "^bb1", "; CHECK-DAG: ", "x:\n", "br label %loop\n"];

fn step(screen: &mut Screen, (kind, one, other): (u8, u32, u32)) -> &mut Screen {
    let pane = Pane::BOTH[other as usize % 2];
    let at = one % (screen.units(pane).len() as u32 + 1);
    let side = other as usize % 2;
    let parts: Vec<&str> = screen.items[side].iter().flat_map(|item| item.split("data-part=\"").skip(1)).collect();
    let part = parts.get(one as usize % parts.len().max(1)).and_then(|rest| rest.split('"').next());
    let version = [Version::Input, Version::Expected(String::new()), Version::Actual][one as usize % 3].clone();
    let action = match kind {
        0..3 => {
            return screen
                .edit(pane, Edit { from: at, to: at + other % 9, insert: SCRAPS[other as usize / 9 % 12].into() })
                .settle();
        }
        3 => Action::Point(Some(Target::Text(pane, at))),
        4 => Action::Click(Some(Target::Text(pane, at))),
        5 => Action::Caret(pane, at),
        6 | 7 => Action::Click(part.map(|part| Target::Part(side, part.to_owned()))),
        8 => Action::Walk(
            [Direction::Down, Direction::Up, Direction::Sideways(Step::Next), Direction::Inward][one as usize % 4],
        ),
        9 => Action::Graph(GraphAction::Version(version)),
        10 => Action::Graph(GraphAction::Compare(Some(version))),
        11 => Action::Graph(GraphAction::ToggleLoops),
        12 => Action::Graph(GraphAction::ToggleNeighbourhood),
        13 => Action::StepFailure(Step::Previous),
        14 => Action::Query(["phi", "defs:loop", "\"", "line:/./"][one as usize % 4].into()),
        _ => Action::StepHit(Step::Next),
    };
    screen.act(action)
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
            step(&mut screen, choice);
        }
        screen.act(Action::Point(None));
        screen.assert_same_as(&screen.shared());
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
    let is_it = |problem: &&crate::viewer::panes::Problem| problem.rule.as_deref() == Some("missing-colon");
    let (_, edits) = screen.problems.shown.iter().find(is_it).unwrap().fix.clone().unwrap();
    screen.edit(Pane::Test, edits[0].clone()).settle();
    assert_eq!(screen.problems.shown.iter().find(is_it), None);
}
