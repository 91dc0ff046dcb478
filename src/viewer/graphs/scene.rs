//! A shown graph as the page draws it and as it is exported.

use super::Shown;
use crate::ir::Parent;
use crate::layout::{self, Marks, Part, Picture, Rect};
use crate::text::Span;
use crate::viewer::action::GraphWindow;
use crate::viewer::update::Scene;
use crate::viewer::{Viewer, counted};
use crate::work::{Pane, Version};

/// A graph of up to this many lines is sent whole; of a larger one, only what is in view.
const WHOLE_ROWS: usize = 600;

/// How far around its start a large picture is drawn before the page has said what is in view.
const FIRST_REACH: i32 = 1000;

fn start(shown: &Shown, picture: &Picture) -> Rect {
    picture.bounds(Part::Block(shown.focus.around.unwrap_or_default())).unwrap_or_default()
}

impl Viewer {
    fn with_marks<T>(&self, side: usize, shown: &Shown, draw: impl FnOnce(Marks) -> T) -> T {
        let (comparison, span) = (self.comparison(), shown.function().span);
        let changes = comparison.as_ref().map(|comparison| &comparison.sides[side]);
        // A comparison's own marks say more than the failures do, and both together are noise.
        let failed = if changes.is_some() { Vec::new() } else { self.faults(shown.address.0, span) };
        draw(Marks { changes, hits: &self.hit_marks(shown.address.0, span), failed: &failed })
    }

    fn faults(&self, pane: Pane, within: Span) -> Vec<Span> {
        let Some(results) = self.results() else { return Vec::new() };
        match pane {
            Pane::Test => {
                results.directives_in(within).filter(|it| results.is_at_fault(it.0)).map(|it| it.1.pattern).collect()
            }
            Pane::Output => {
                results.claims_in(within).filter(|it| results.is_at_fault(it.directive)).map(|it| it.span).collect()
            }
        }
    }

    pub(in crate::viewer) fn scene(&self, side: usize) -> Option<Scene> {
        let shown = self.shown().into_iter().nth(side)?;
        let title = match &shown.key.version {
            Version::Input => "Input".to_owned(),
            Version::Expected(prefix) => format!("Expected by {prefix}"),
            Version::Actual => "Actual".to_owned(),
        };
        let mut subtitle =
            self.comparison().filter(|_| side == 1).map_or_else(|| size(&shown), |it| it.summary.clone());
        let catalog = self.catalog();
        let entry = catalog.at(shown.address)?;
        if let Some(parent) = shown.function().parent.filter(|_| entry.key.region > 0) {
            subtitle = format!("{}: {subtitle}", whereabouts(&shown, parent));
        }
        if entry.is_ignored && self.call(self.settings.run).is_some() {
            subtitle += "; not checked by this RUN line";
        }
        let (name, around) = (entry.title(), self.settings.around.as_deref().unwrap_or(""));
        let identity = format!("{} {name} {title} {around}", self.graphs.work);
        let scene = Scene { identity, title, subtitle, ..Scene::default() };
        Some(match &shown.picture {
            Ok(picture) => Scene {
                size: picture.size(),
                start: start(&shown, picture),
                minimap: self.with_marks(side, &shown, |marks| picture.minimap(marks)),
                ..scene
            },
            Err(refusal) => Scene { refusal: Some(refusal.clone()), ..scene },
        })
    }

    pub(in crate::viewer) fn items(&self, side: usize) -> Vec<String> {
        let Some(shown) = self.shown().into_iter().nth(side) else { return Vec::new() };
        let Ok(picture) = &shown.picture else { return Vec::new() };
        let window = self.graphs.windows[side].unwrap_or_else(|| {
            let Rect { x, y, width, .. } = start(&shown, picture);
            let area = Rect {
                x: x - FIRST_REACH,
                y: y - FIRST_REACH,
                width: width + 2 * FIRST_REACH,
                height: 2 * FIRST_REACH,
            };
            GraphWindow { area, labels_only: false }
        });
        let rows: usize = shown.function().blocks.iter().map(|block| block.instructions.len() + 1).sum();
        let area = (rows > WHOLE_ROWS).then_some(window.area);
        self.with_marks(side, &shown, |marks| picture.items(shown.view(), marks, area, window.labels_only))
    }

    /// A file's name without its ending, and the SVG in one theme or, given none, the DOT.
    pub(in crate::viewer) fn drawing(&self, side: usize, dark: Option<bool>) -> Result<(String, String), String> {
        let shown = self.shown().into_iter().nth(side).ok_or("There is no graph to export.")?;
        let text = match dark {
            Some(_) => {
                let picture = shown.picture.as_ref()?;
                self.with_marks(side, &shown, |marks| picture.svg(shown.view(), marks, dark))
            }
            None => layout::dot(shown.view(), &shown.analysis),
        };
        Ok((if shown.key.name.is_empty() { "graph".to_owned() } else { shown.key.name.clone() }, text))
    }
}

/// Such as "region 2 of scf.if on line 15".
fn whereabouts(shown: &Shown, parent: Parent) -> String {
    let (functions, document) = (&shown.document.module().functions, &shown.document);
    let span = functions[parent.function].blocks[parent.block].instructions[parent.instruction].span;
    let text = document.source.slice(span);
    let text = text.split_once(" = ").filter(|_| text.starts_with(['%', '[', '{'])).map_or(text, |(_, rest)| rest);
    let operation = text.split([' ', '(', '"']).find(|word| !word.is_empty()).unwrap_or_default();
    let number = functions[..=shown.address.1].iter().filter(|it| it.parent == Some(parent)).count();
    format!("region {number} of {operation} on line {}", document.line_number(span.start))
}

fn size(shown: &Shown) -> String {
    let blocks = counted(shown.function().blocks.len(), "block");
    match shown.analysis.loops().len() {
        0 => blocks,
        loops => format!("{blocks}, {}", counted(loops, "loop")),
    }
}
