//! Two versions, a diff, a dump of passes and a recording, each with its list.

use super::*;
use crate::viewer::action::Export;
use crate::viewer::panes::list::{Command, List};

impl Screen {
    fn listed(&self) -> &List {
        self.list.as_ref().expect("there is a list")
    }

    fn rows(&self) -> Vec<String> {
        self.listed().rows.iter().map(|row| format!("{} {}", row.text, row.detail).trim().to_owned()).collect()
    }

    fn has_row(&self, start: &str) -> bool {
        self.rows().iter().any(|row| row.starts_with(start))
    }

    fn obey(&mut self, command: Command) -> &mut Screen {
        match command {
            Command::Send(actions) => actions.into_iter().for_each(|action| self.client.send(action)),
            Command::Unfold(key, count) => self.client.send(Action::Unfold(key, count)),
            other => panic!("{other:?}"),
        }
        self.settle()
    }

    fn click_row(&mut self, start: &str) -> &mut Screen {
        let row = self.listed().rows.iter().find(|row| row.text.starts_with(start)).expect(start);
        self.obey(row.command.clone())
    }

    fn press(&mut self, name: &str) -> &mut Screen {
        let of_rows = self.listed().rows.iter().filter_map(|row| row.button.as_ref());
        let button = self.listed().buttons.iter().chain(of_rows).find(|button| button.0 == name).expect(name);
        self.obey(button.1.clone())
    }
}

fn versions() -> [File; 2] {
    let old = example("fill.ll");
    let new = file("fill.ll", &old.text.replace("mul i32 [[BASE]], 2", "shl i32 [[BASE]], 1").replace("STEP", "NEXT1"));
    [old, new]
}

#[test]
fn one_test_has_no_list() {
    assert!(Screen::of([example("fill.ll"), example("fill.ll.out")]).list.is_none());
}

#[test]
fn two_versions_are_reviewed_and_follow_an_edit() {
    let mut screen = Screen::of(versions());
    assert!(screen.has_row("`mul` became `shl`") && screen.verdict.is_none(), "{:?}", screen.rows());
    assert!(screen.listed().notes.iter().any(|note| note.1.contains("3 lines only renamed")));
    screen.assert_same_as(&screen.shared());
    assert!(screen.press("Swap").has_row("`shl` became `mul`"));
    screen.replace("shl i32 [[BASE]], 1", "mul i32 [[BASE]], 2");
    assert_eq!(screen.listed().count, Some(0));
}

#[test]
fn a_diff_says_where_the_test_got_weaker_and_is_shared_whole() {
    let mut screen = Screen::of([example("find.diff")]);
    assert_eq!(screen.rows()[0], "Weaker");
    assert!(screen.has_row("An edge leads to or from another block"));
    assert_eq!(screen.shared().list, screen.list);
    assert!(screen.act(Action::Export(Export::Summary)).exported.as_ref().unwrap().1.contains("`-NEXT`"));
}

#[test]
fn the_selection_stays_through_the_passes_and_has_its_history() {
    let mut screen = Screen::of([example("sum.dump")]);
    screen.click(Pane::Output, "|%twice = shl");
    assert!(screen.has_row("Moved by `LICMPass`"), "{:?}", screen.rows());
    screen.click_row("LICMPass");
    assert_eq!(screen.names(), ["after LoopRotatePass", "after LICMPass"]);
    assert!(screen.lit(Pane::Output).iter().any(|lit| lit.contains("%twice")));
    assert_eq!(screen.changes.as_ref().unwrap().count, Some(1));
    assert_eq!(screen.shared().names(), screen.names());
}

#[test]
fn a_recording_gives_one_patch_of_what_was_accepted_and_edited() {
    let mut screen = Screen::of([example("upgrade.run")]);
    assert_eq!(screen.rows()[1], "`nneg` was added to `zext` 3 tests, the only cause in 3");
    assert_eq!((screen.names()[0], screen.verdict()), ("tests/eighth.ll", "fail"));
    screen.press("Accept").click_row("`mul` became").click_row("`twice.ll`");
    assert_eq!(screen.replace("mul i32 [[X:%.*]], 2", "shl i32 [[X:%.*]], 1").verdict(), "pass");
    screen.click_row("`half.ll`").press("Download the patch");
    let patch = &screen.exported.as_ref().unwrap().1;
    let files: Vec<&str> = patch.lines().filter_map(|line| line.strip_prefix("+++ b/tests/")).collect();
    assert_eq!(files, ["eighth.ll", "half.ll", "quarter.ll", "twice.ll"]);
    assert!(screen.shared().click_row("`mul` became").click_row("`twice.ll`").text(Pane::Test).contains("shl i32"));
}

#[test]
fn a_cut_off_recording_gives_what_it_has_and_says_so() {
    let whole = example("upgrade.run").text;
    let screen = Screen::of([file("cut.run", &whole[..whole.len() / 2])]);
    assert!(screen.listed().notes.iter().any(|note| note.1.contains("cut off")) && screen.has_row("`nneg`"));
}

#[test]
fn a_large_recording_shows_its_first_causes_before_the_rest_are_known() {
    let whole = example("upgrade.run").text;
    let (opening, failure) = (whole.lines().next().unwrap(), whole.lines().nth(1).unwrap());
    let tests: String = (0..501).map(|at| failure.replacen("Example ::", &format!("{at} ::"), 1) + "\n").collect();
    let mut screen = Screen::default();
    screen.client.send(Action::Open(vec![file("many.run", &format!("{opening}\n{tests}"))], Aim::Nothing));
    assert!(
        screen.deliver(1).listed().notes[0].1.starts_with("The first 500 of 501") && screen.listed().buttons.is_empty()
    );
    assert!(screen.settle().rows()[1].contains("501 tests") && screen.verdict() == "fail");
}

#[test]
fn a_recording_that_is_an_example_stays_one_from_test_to_test() {
    let mut screen = Screen::default();
    assert!(screen.drop_on(Aim::Example, [example("upgrade.run")]).click_row("`half.ll`").client.is_example());
}
