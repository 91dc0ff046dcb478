//! The viewer, driven as the page drives it.

mod attributes;
mod collections;
mod editing;
mod graphs;
mod incremental;
mod logs;
mod matching;
mod mending;
mod opening;
mod outputs;
mod problems;
mod promises;
mod relations;
mod screen;
mod suites;

use super::Viewer;
use super::action::{Action, Aim, Direction, Edit, GraphAction, Step, Target};
use super::client::{Currency, Replacing};
use super::panes::{Marks, Standing};
use crate::analysis::{File, Pane, Version};
use crate::storage;
use crate::text::Severity;
use screen::Screen;

fn example(name: &str) -> File {
    let text = std::fs::read_to_string(format!("{}/www/examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    File::new(name, text, None)
}

fn file(name: &str, text: &str) -> File {
    File::new(name, text.to_owned(), None)
}

fn matched(test: &str, output: &str) -> Screen {
    let mut screen = Screen::of([file("t.ll", test)]);
    screen.drop_on(Aim::Output, [file("t.out", output)]);
    screen
}

fn name(kind: impl std::fmt::Debug) -> String {
    format!("{kind:?}").to_lowercase()
}

impl Screen {
    fn of(files: impl Into<Vec<File>>) -> Screen {
        let mut screen = Screen::default();
        screen.open(files);
        screen
    }

    fn open(&mut self, files: impl Into<Vec<File>>) -> &mut Screen {
        self.drop_on(Aim::Nothing, files)
    }

    fn drop_on(&mut self, aim: Aim, files: impl Into<Vec<File>>) -> &mut Screen {
        self.act(Action::Open(files.into(), aim))
    }

    fn act(&mut self, action: Action) -> &mut Screen {
        self.client.send(action);
        self.settle()
    }

    fn choose(&mut self, call: usize) -> &mut Screen {
        self.act(Action::ChooseCall(call.into()))
    }

    fn flags(&mut self, typed: Option<String>) -> &mut Screen {
        self.act(Action::Flags(self.work().id_in(Pane::Output), typed))
    }

    fn version(&mut self, version: Version) -> &mut Screen {
        self.act(Action::Graph(GraphAction::Version(version)))
    }

    fn compare(&mut self, version: Version) -> &mut Screen {
        self.act(Action::Graph(GraphAction::Compare(Some(version))))
    }

    /// Presses a remark's button.
    fn answer(&mut self, name: &str) -> &mut Screen {
        let mut offers = self.remarks.iter().flat_map(|remark| &remark.offers);
        self.act(offers.find(|offer| offer.0 == name).expect(name).1.clone())
    }

    fn says(&self, start: &str) -> bool {
        self.remarks.iter().any(|remark| remark.text.starts_with(start))
    }

    fn names(&self) -> [&str; 2] {
        Pane::BOTH.map(|pane| self.work().file(self.work().id_in(pane)).name.as_str())
    }

    fn labels(&self) -> Vec<&str> {
        self.calls.listed.iter().map(|(_, label)| label.as_str()).collect()
    }

    fn is_excerpt(&self) -> bool {
        self.kind.name == "Lines from the log"
    }

    fn units(&self, pane: Pane) -> Vec<u16> {
        self.text(pane).encode_utf16().collect()
    }

    /// The editor's offset of the `|` in `marked`, the rest of which must be in the text.
    fn offset(&self, pane: Pane, marked: &str) -> u32 {
        let text = self.text(pane);
        let at = text.find(&marked.replacen('|', "", 1)).expect(marked) + marked.find('|').unwrap_or(0);
        text[..at].encode_utf16().count() as u32
    }

    fn point(&mut self, pane: Pane, marked: &str) -> &mut Screen {
        self.act(Action::Point(Some(Target::Text(pane, self.offset(pane, marked)))))
    }

    fn click(&mut self, pane: Pane, marked: &str) -> &mut Screen {
        self.act(Action::Click(Some(Target::Text(pane, self.offset(pane, marked)))))
    }

    fn replace(&mut self, old: &str, new: &str) -> &mut Screen {
        let from = self.offset(Pane::Test, &format!("|{old}"));
        self.edit(Pane::Test, Edit { from, to: from + old.len() as u32, insert: new.into() }).settle()
    }

    /// Each range as `LINE KIND TEXT`, in order.
    fn quote(&self, pane: Pane, marks: &Marks) -> Vec<String> {
        let units = self.units(pane);
        let mut ranges: Vec<_> = marks.ranges.iter().collect();
        ranges.sort_by_key(|range| range.from);
        let quote = |from: u32, to: u32| String::from_utf16(&units[from as usize..to as usize]).unwrap();
        let line = |at| quote(0, at).matches('\n').count() + 1;
        ranges.iter().map(|it| format!("{} {} {}", line(it.from), name(it.kind), quote(it.from, it.to))).collect()
    }

    /// Each line's mark as `LINE KIND NOTE`.
    fn lines(&self, pane: Pane, marks: &Marks) -> Vec<String> {
        let units = self.units(pane);
        let line = |at: u32| units[..at as usize].iter().filter(|&&unit| unit == 10).count() + 1;
        marks
            .lines
            .iter()
            .map(|it| format!("{} {} {}", line(it.at), name(it.kind), it.note).trim().to_owned())
            .collect()
    }

    fn lit(&self, pane: Pane) -> Vec<String> {
        self.quote(pane, &self.highlights.editors[pane as usize])
    }

    fn lit_lines(&self, pane: Pane) -> Vec<String> {
        self.lines(pane, &self.highlights.editors[pane as usize])
    }

    fn gutter(&self) -> Vec<String> {
        self.lines(Pane::Test, &self.marks[0])
    }

    /// The values of one attribute, such as `data-edge`, on the lit parts of a picture.
    fn lit_named(&self, side: usize, attribute: &str) -> Vec<String> {
        let value =
            |tag: &str, name: &str| Some(tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0.to_owned());
        let is_lit =
            |tag: &&str| self.highlights.parts[side].iter().any(|it| value(tag, "data-part").as_ref() == Some(&it.0));
        let tags = self.items[side].iter().flat_map(|item| item.split('<')).filter(is_lit);
        let mut names: Vec<String> = tags.filter_map(|tag| Some(value(tag, attribute)?.replace("&gt;", ">"))).collect();
        names.sort();
        names
    }

    fn titles(&self) -> Vec<&str> {
        self.problems.shown.iter().map(|problem| problem.title.as_str()).collect()
    }

    fn verdict(&self) -> &str {
        self.verdict.as_ref().map_or("none", |verdict| &verdict.name)
    }
}
