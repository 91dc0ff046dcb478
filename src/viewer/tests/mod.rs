//! The viewer, driven as the page drives it.

mod attributes;
mod editing;
mod graphs;
mod logs;
mod matching;
mod opening;
mod problems;
mod relations;

use super::Viewer;
use super::action::{Action, Edit, Role, Target};
use super::update::{EditorMarks, GraphMenu, Lights, Listing, Problems, Summary, Update};
use crate::work::{File, Pane, TEST, Work};

/// A viewer, with the latest of all that it has reported.
#[derive(Default)]
struct Screen {
    viewer: Viewer,
    work: Work,
    summary: Summary,
    marks: [EditorMarks; 2],
    listing: Listing,
    problems: Problems,
    menu: GraphMenu,
    items: [Vec<String>; 2],
    lights: Lights,
    refusals: Vec<String>,
    /// How often the work has been put under Recent.
    put_away: usize,
}

fn example(name: &str) -> File {
    let text = std::fs::read_to_string(format!("{}/www/examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    File::new(name, text, None)
}

fn file(name: &str, text: &str) -> File {
    File::new(name, text.to_owned(), None)
}

impl Screen {
    fn of(files: impl Into<Vec<File>>) -> Screen {
        let mut screen = Screen::default();
        screen.open(files);
        screen
    }

    fn open(&mut self, files: impl Into<Vec<File>>) {
        self.act(Action::Open(files.into(), Role::Unknown));
    }

    fn act(&mut self, action: Action) -> &mut Screen {
        let answers = self.viewer.apply(action);
        for update in answers.into_iter().chain(self.viewer.refresh()) {
            match update {
                Update::Opened(opened) => {
                    self.put_away += usize::from(!opened.continues);
                    self.work = opened.work;
                }
                Update::Settings(settings) => self.work.settings = settings,
                Update::Summary(summary) => self.summary = summary,
                Update::Editor(pane, marks) => self.marks[pane as usize] = marks,
                Update::Listing(listing) => self.listing = listing,
                Update::Problems(problems) => self.problems = problems,
                Update::Menu(menu) => self.menu = menu,
                Update::Items(side, items) => self.items[side] = items,
                Update::Lights(lights) => self.lights = *lights,
                Update::Refused(message) => self.refusals.push(message),
                Update::Scene(..) | Update::Reveal(_) | Update::Exported { .. } => {}
            }
        }
        self
    }

    fn units(&self, pane: Pane) -> Vec<u16> {
        self.viewer.document(pane).text().encode_utf16().collect()
    }

    /// The editor's offset of the `|` in `marked`, the rest of which must be in the text.
    fn offset(&self, pane: Pane, marked: &str) -> u32 {
        let text = self.viewer.document(pane).text();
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
        self.act(Action::Edit(TEST, Edit { from, to: from + old.len() as u32, insert: new.into() }))
    }

    /// Each range as `LINE KIND TEXT`, in order.
    fn quote(&self, pane: Pane, marks: &EditorMarks) -> Vec<String> {
        let units = self.units(pane);
        let mut ranges: Vec<_> = marks.ranges.iter().collect();
        ranges.sort_by_key(|range| range.from);
        let quote = |from: u32, to: u32| String::from_utf16(&units[from as usize..to as usize]).unwrap();
        let line = |at| quote(0, at).matches('\n').count() + 1;
        ranges.iter().map(|it| format!("{} {} {}", line(it.from), it.kind, quote(it.from, it.to))).collect()
    }

    /// Each line's mark as `LINE KIND NOTE`.
    fn lines(&self, pane: Pane, marks: &EditorMarks) -> Vec<String> {
        let units = self.units(pane);
        let line = |at: u32| units[..at as usize].iter().filter(|&&unit| unit == 10).count() + 1;
        marks.lines.iter().map(|it| format!("{} {} {}", line(it.at), it.kind, it.note).trim().to_owned()).collect()
    }

    fn lit(&self, pane: Pane) -> Vec<String> {
        self.quote(pane, &self.lights.editors[pane as usize])
    }

    fn lit_lines(&self, pane: Pane) -> Vec<String> {
        self.lines(pane, &self.lights.editors[pane as usize])
    }

    fn gutter(&self) -> Vec<String> {
        self.lines(Pane::Test, &self.marks[0])
    }

    /// The values of one attribute, such as `data-edge`, on the lit parts of a picture.
    fn lit_named(&self, side: usize, attribute: &str) -> Vec<String> {
        let value =
            |tag: &str, name: &str| Some(tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0.to_owned());
        let is_lit =
            |tag: &&str| self.lights.parts[side].iter().any(|it| value(tag, "data-part").as_ref() == Some(&it.0));
        let tags = self.items[side].iter().flat_map(|item| item.split('<')).filter(is_lit);
        let mut names: Vec<String> = tags.filter_map(|tag| Some(value(tag, attribute)?.replace("&gt;", ">"))).collect();
        names.sort();
        names
    }

    fn titles(&self) -> Vec<&str> {
        self.problems.shown.iter().map(|problem| problem.title.as_str()).collect()
    }

    fn verdict(&self) -> &str {
        self.summary.verdict.as_ref().map_or("none", |judgement| &judgement.verdict)
    }
}
