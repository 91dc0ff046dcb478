//! The choices above the graph: which function, which version of it, and how much of it.

use leptos::prelude::*;

use crate::analysis::Version;
use crate::ui::app::enlarger;
use crate::ui::page::Page;
use crate::ui::panes::Region;
use crate::ui::widgets::{Icon, all, button, group, live, menu, nothing, picker, span, when};
use crate::viewer::action::{Action, Export, GraphAction};
use crate::viewer::panes::GraphMenu;

fn name(version: &Version) -> &'static str {
    match version {
        Version::Input => "Input",
        Version::Expected(_) | Version::Revised(_) => "Expected",
        Version::Actual => "Actual",
    }
}

fn prefix(version: &Version) -> Option<&String> {
    if let Version::Expected(prefix) = version { Some(prefix) } else { None }
}

pub fn toolbar(page: Page) -> AnyView {
    let act = move |action: Action| move || page.send(action.clone());
    let functions = live(move || {
        let menu = page.menu.read();
        match &menu.functions[..] {
            [] => span("heading", "Graph"),
            [only] => span("heading function", only.rsplit_once(" · ").map_or("", |(name, _)| name)),
            all => picker("Function", all.to_vec(), menu.chosen, move |row| {
                page.send(Action::Graph(GraphAction::Function(row)))
            }),
        }
    });
    let back = live(move || {
        let back = |outer| {
            button(format!("Back to {outer}")).icon(Icon::BACK).does(act(Action::Graph(GraphAction::LeaveRegion)))
        };
        page.menu.read().outer.as_ref().map_or_else(nothing, back)
    });

    let export = move || menu("Export", Some(Icon::EXPORT), live(move || exports(page)));
    let tools =
        vec![when(move || page.is_page && page.menu.read().version.is_some(), export), enlarger(page, Region::Graph)];
    group(
        "title graph-tools",
        vec![back, functions, live(move || versions(page, &page.menu.read())), group("tools", tools)],
    )
}

/// The buttons that hide parts of a graph.
pub fn narrowing(page: Page) -> AnyView {
    let loops = move || {
        let collapse = button("Collapse loops (l)").icon(Icon::LOOP).pressed(move || page.menu.read().folded);
        collapse.does(move || page.send(Action::Graph(GraphAction::ToggleLoops)))
    };
    let neighbourhood = button("Only the selected block's neighbourhood (n)").icon(Icon::NEIGHBOURS);
    let neighbourhood = neighbourhood.pressed(move || page.menu.read().around.is_some());
    let verbatim = move || {
        let show = button("Show debug records, metadata, attributes and mangled names (v)").icon(Icon::VERBATIM);
        show.pressed(move || page.menu.read().is_verbatim == Some(true))
            .does(move || page.send(Action::Graph(GraphAction::ToggleVerbatim)))
    };
    all(vec![
        when(move || page.menu.read().is_verbatim.is_some(), verbatim),
        when(move || page.menu.read().has_loops, loops),
        neighbourhood.does(move || page.send(Action::Graph(GraphAction::ToggleNeighbourhood))),
    ])
}

fn versions(page: Page, menu: &GraphMenu) -> AnyView {
    let Some(chosen) = menu.version.as_ref().filter(|_| menu.versions.len() > 1) else { return nothing() };
    if menu.is_pair {
        return subjects(page, menu, chosen);
    }
    let segment = |version: Version| {
        let (title, is_offered) = (name(&version), menu.versions.iter().any(|it| name(it) == name(&version)));
        let is_chosen = title == name(chosen);
        is_offered.then(|| {
            button(title)
                .pressed(move || is_chosen)
                .does(move || page.send(Action::Graph(GraphAction::Version(version.clone()))))
        })
    };
    let segments = [Version::Input, Version::Expected(String::new()), Version::Actual].into_iter().filter_map(segment);
    let mut views = vec![group("segments", segments.collect())];

    let prefixes: Vec<String> = menu.versions.iter().filter_map(prefix).cloned().collect();
    let has_several = prefixes.len() > 1;
    if let Some(at) = prefixes.iter().position(|it| Some(it) == prefix(chosen)).filter(|_| has_several) {
        let choose = prefixes.clone();
        views.push(picker("Prefix", prefixes, at, move |at| {
            page.send(Action::Graph(GraphAction::Version(Version::Expected(choose[at].clone()))))
        }));
    }

    if page.is_page || menu.beside.is_some() {
        let others = menu.versions.iter().filter(|&version| version != chosen).cloned().map(Some);
        let others: Vec<Option<Version>> = [None].into_iter().chain(others).collect();
        let label = |other: &Option<Version>| match other {
            None => if menu.beside.is_some() { "Alone" } else { "Compare…" }.to_owned(),
            Some(Version::Expected(prefix)) if has_several => format!("beside {prefix}"),
            Some(other) => format!("beside {}", name(other)),
        };
        let (labels, at) = (others.iter().map(label).collect(), others.iter().position(|other| *other == menu.beside));
        views.push(picker("Compare with", labels, at.unwrap_or(0), move |at| {
            page.send(Action::Graph(GraphAction::Compare(others[at].clone())))
        }));
    }
    all(views)
}

/// Of two versions of a text: the code, or what one prefix spells.
fn subjects(page: Page, menu: &GraphMenu, chosen: &Version) -> AnyView {
    let label = |version: &Version| match version {
        Version::Expected(prefix) | Version::Revised(prefix) => format!("Expected by {prefix}"),
        Version::Input | Version::Actual => "Code".to_owned(),
    };
    let is_first =
        |(at, version): &(usize, &Version)| menu.versions[..*at].iter().all(|it| label(it) != label(version));
    let versions: Vec<Version> = menu.versions.iter().enumerate().filter(is_first).map(|it| it.1.clone()).collect();
    let at = versions.iter().position(|it| label(it) == label(chosen)).unwrap_or_default();
    if versions.len() < 2 {
        return nothing();
    }
    picker("What is compared", versions.iter().map(label).collect(), at, move |at| {
        page.send(Action::Graph(GraphAction::Version(versions[at].clone())))
    })
}

fn exports(page: Page) -> AnyView {
    type OfSideAndTheme = fn(usize, bool) -> Export;
    let formats: [(&str, OfSideAndTheme); 3] = [
        ("SVG", |side, dark| Export::Svg { side, dark }),
        ("PNG", |side, dark| Export::Png { side, dark }),
        ("DOT", |side, _| Export::Dot { side }),
    ];
    let titles: Vec<String> =
        page.scenes.iter().filter_map(|scene| Some(scene.read().as_ref()?.title.clone())).collect();
    let mut buttons = Vec::new();
    for (side, title) in titles.iter().enumerate() {
        for (format, export) in formats {
            let text = if titles.len() == 1 { format!("Save as {format}") } else { format!("{title} as {format}") };
            buttons.push(button(text).does(move || page.send(Action::Export(export(side, page.host().is_dark())))));
        }
    }
    all(buttons)
}
