//! Where new directives go in the test, and how their lines are laid out there.
//!
//! They join the directives that their function already has. The first for a function go to the test's function
//! of that name, inside it or above it as the file's other labels do. Order comes first: FileCheck reads
//! directives from the top, wherever they stand.

use rustc_hash::FxHashMap;

use super::existing::Existing;
use super::patterns::Added;
use crate::filecheck::engine::{Directive, Plan};
use crate::filecheck::{DirectiveId, Kind, Options};
use crate::ir::Language;
use crate::repair::output::{LineId, Outermost, Output};
use crate::repair::style::{Layout, line_around, prefix_of};
use crate::test_file::TestFile;
use crate::text::{Edit, Span};

/// How many directives on each side tell how far the output's lines are indented there.
const NEIGHBOURS: usize = 4;

pub struct Placer<'a> {
    test: &'a TestFile<'a>,
    options: &'a Options,
    output: &'a Output<'a>,
    existing: &'a Existing<'a>,
    /// The test's own code, and its functions by name.
    code: Option<&'a Output<'a>>,
    homes: FxHashMap<&'a str, Vec<&'a Outermost>>,
    /// Those whose style is followed: the call's own directives, or else those of the other calls.
    models: &'a [Directive<'a>],
}

/// Where a run of new directives goes.
struct Place {
    at: u32,
    layout: Layout,
    /// The output's indentation at which patterns have none.
    margin: usize,
    /// Whether the `-NOT`s before it must be repeated, so that they still guard all that they did.
    splits_exclusions: bool,
    /// Whether a line with only a comment marker parts it from the code, as in generated tests of LLVM IR.
    is_set_off: bool,
}

/// The edits that insert `added`, and the prefixes that they use.
pub fn place(
    test: &TestFile,
    options: &Options,
    output: &Output,
    existing: &Existing,
    added: &[Added],
) -> (Vec<Edit>, Vec<String>) {
    let every_call = Options { check_prefixes: test.prefixes().to_vec(), ..Options::default() };
    let others = existing.directives.is_empty().then(|| Plan::read(existing.test.as_bytes(), &every_call));
    let models = others.as_ref().map_or(&existing.directives.raw[..], |plan| &plan.directives[..]);
    let code = Output::of(test).ok();
    let mut homes: FxHashMap<&str, Vec<&Outermost>> = FxHashMap::default();
    for function in code.iter().flat_map(|code| &code.functions) {
        homes.entry(&test.module().functions[function.id].name).or_default().push(function);
    }
    let placer = Placer { test, options, output, existing, code: code.as_ref(), homes, models };
    let (mut edits, mut prefixes) = (Vec::<Edit>::new(), Vec::new());
    // What stands above a function, such as an alias, goes with it.
    let function = |added: &Added| output.lines[added.line].function;
    for run in
        added.chunk_by(|one, next| one.after == next.after && function(one).is_none_or(|it| Some(it) == function(next)))
    {
        let place = placer.place(run, edits.last().map_or(0, |edit| edit.span.start));
        let text = placer.lines(run, &place);
        match edits.last_mut().filter(|edit| edit.span.start == place.at) {
            Some(edit) => edit.text += &text,
            None => {
                let above = &existing.test[..place.at as usize];
                let opening = if above.is_empty() || above.ends_with('\n') { "" } else { place.layout.line_end };
                edits.push(Edit::new(Span { start: place.at, end: place.at }, format!("{opening}{text}")));
            }
        }
        prefixes.push(place.layout.prefix);
    }
    (edits, prefixes)
}

impl Placer<'_> {
    fn place(&self, run: &[Added], floor: u32) -> Place {
        let (existing, last) = (self.existing, &run[run.len() - 1]);
        let (previous, next) = (last.after, existing.after(last.after));
        let line_of = |id: DirectiveId| line_around(existing.test.as_bytes(), existing.directives[id].head.start);
        let function = self.output.lines[last.line].function;
        let is_near =
            |id: &DirectiveId| existing.line_of(*id).is_some_and(|it| self.output.lines[it].function == function);
        let floor = floor.max(previous.map_or(0, |id| line_of(id).end));
        let ceiling = next.map_or(existing.test.len() as u32, |id| line_of(id).start);
        let above = existing.exclusions_after(previous).last().or(previous);
        let has_neighbour = previous.filter(is_near).or(next.filter(is_near)).is_some();
        let has_labels = existing.directives.iter().any(|directive| directive.kind == Kind::Label);
        let splits_exclusions = has_neighbour || previous.is_none() || !has_labels || function.is_none();
        if !has_neighbour && let Some(place) = self.home(last.line, floor, ceiling) {
            let follows_exclusions = above.is_some_and(|id| line_of(id).end <= place.at);
            return Place { splits_exclusions: splits_exclusions && follows_exclusions, ..place };
        }
        let (at, model) = match (above, next) {
            (Some(above), _) if previous.filter(is_near).is_some() || next.filter(is_near).is_none() => {
                (line_of(above).end, Some(above))
            }
            _ => (ceiling, next),
        };
        let around = model.map_or(0..0, |id| id.index().saturating_sub(NEIGHBOURS)..id.index() + NEIGHBOURS + 1);
        let lines =
            around.filter(|&index| index < existing.directives.len()).filter_map(|it| existing.line_of(it.into()));
        let margin = lines.chain([run[0].line]).map(|line| self.indentation(line)).min().unwrap_or(0);
        let mut layout = self.layout(model.map(DirectiveId::index).or(self.models.len().checked_sub(1)), None);
        if model.is_none() {
            layout.indent.clear();
            layout.marker = self.run_marker().map_or(layout.marker, String::from);
        }
        Place { at: at.max(floor), layout, margin, splits_exclusions, is_set_off: false }
    }

    /// At the test's function that has the name of the line's, if that is between the two offsets.
    fn home(&self, line: LineId, floor: u32, ceiling: u32) -> Option<Place> {
        let (code, function) = (self.code?, self.output.function_at(line)?);
        let name = &self.output.module.functions[function.id].name;
        self.homes.get(name.as_str())?.iter().find_map(|home| {
            let (header, first) = (&code.lines[home.header], code.module.functions[home.id].blocks.first()?);
            let first = &code.lines[code.line_at(first.span.start)];
            let (language, model) = (code.module.functions[home.id].language, self.nearest_label(header.span.start));
            let is_inside = match model.map(|index| code.line_at(self.models[index].head.start)) {
                _ if language == Language::Mir => true,
                Some(line) => code.lines[line].function.is_some(),
                None => language != Language::Mlir,
            };
            let mut layout = self.layout(model, Some(language));
            let start = if is_inside { first } else { header };
            if language == Language::Mir || !is_inside {
                layout.indent = code.slice(Span { end: start.code.start, ..start.span }).into();
            }
            let is_llvm = self.output.language_at(line) == Some(Language::Llvm);
            let is_set_off = is_inside && is_llvm && layout.keeps_indentation;
            // A MIR function's code is a YAML block, whose indentation is not its own.
            let outermost = if language == Language::Mir { function.first } else { function.header };
            let (at, margin) = (start.span.start, self.indentation(outermost));
            (floor..=ceiling).contains(&at).then_some(Place {
                at,
                layout,
                margin,
                splits_exclusions: false,
                is_set_off,
            })
        })
    }

    /// The label among the models that is nearest above an offset, else the first below, else the nearest directive.
    fn nearest_label(&self, offset: u32) -> Option<usize> {
        let split = self.models.partition_point(|directive| directive.head.start < offset);
        let outwards = (0..split).rev().chain(split..self.models.len());
        outwards.clone().find(|&index| self.models[index].kind == Kind::Label).or(outwards.clone().next())
    }

    /// Among code in the language `host`, the marker must be one that opens a comment there.
    fn layout(&self, model: Option<usize>, host: Option<Language>) -> Layout {
        let language = host.or(self.output.language_at(LineId::new(0))).unwrap_or(Language::Llvm);
        let prefix = self.prefix(model.map(|index| prefix_of(&self.models[index])));
        let mut layout = match model {
            Some(index) => Layout::near(self.models, index),
            None => Layout::of_scripts(self.existing.test.as_bytes(), Layout::marker_of(language), &prefix),
        };
        match host {
            Some(Language::Assembly) if model.is_none() => layout.marker = self.run_marker().unwrap_or("#").into(),
            Some(Language::Assembly) | None => {}
            Some(_) if layout.marker.starts_with(Layout::marker_of(language)) => {}
            Some(_) => layout.marker = Layout::marker_of(language).into(),
        }
        layout.set_prefix(prefix);
        layout
    }

    /// What opens the first RUN line.
    fn run_marker(&self) -> Option<&str> {
        let run = self.test.script().directives.first()?;
        let line = line_around(self.existing.test.as_bytes(), run.start);
        Some(self.existing.slice(Span { end: run.start, ..line }).trim_start_matches('\u{feff}').trim_ascii())
    }

    /// The call's prefix that the fewest RUN lines read, since the others' outputs are not at hand.
    fn prefix(&self, usual: Option<String>) -> String {
        let calls = &self.test.script().calls;
        let readers = |prefix: &String| calls.iter().filter(|call| call.prefixes().contains(prefix)).count().max(1);
        let prefixes = self.options.prefixes().into_iter().rev();
        prefixes.min_by_key(|prefix| (readers(prefix), Some(prefix) != usual.as_ref())).unwrap_or_default()
    }

    /// A tab counts as two spaces, as it does for LLVM's scripts.
    fn indentation(&self, line: LineId) -> usize {
        let line = &self.output.lines[line];
        let blanks = self.output.slice(line.span).bytes().take_while(u8::is_ascii_whitespace);
        blanks.map(|byte| if byte == b'\t' { 2 } else { 1 }).sum()
    }

    fn lines(&self, run: &[Added], place: &Place) -> String {
        let (layout, existing, mut text) = (&place.layout, self.existing, String::new());
        for (index, added) in run.iter().enumerate() {
            let is_indented = layout.keeps_indentation && !matches!(added.kind, Kind::Label | Kind::Same);
            let indent = if is_indented { self.indentation(added.line).saturating_sub(place.margin) } else { 0 };
            text += &if self.options.strict_whitespace && self.options.match_full_lines {
                format!("{}{}{}", layout.opening(added.kind), added.pattern, layout.line_end)
            } else {
                layout.line(added.kind, &format!("{:indent$}{}", "", added.pattern))
            };
            let is_gap_next = run.get(index + 1).is_none_or(|next| next.kind != Kind::Same && next.kind != Kind::Next);
            for id in existing.exclusions_after(added.after).filter(|_| place.splits_exclusions && is_gap_next) {
                let exclusion = &existing.directives[id];
                let written = existing.slice(exclusion.head.join(exclusion.pattern.span));
                text += &format!("{}{} {written}{}", layout.indent, layout.marker, layout.line_end);
            }
        }
        if place.is_set_off {
            text += &format!("{}{}{}", layout.indent, layout.marker, layout.line_end);
        }
        text
    }
}
