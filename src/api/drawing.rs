//! The `svg` and `dot` requests: one graph as a picture.

use super::Error;
use super::error::{admit_test, within_limits};
use crate::cfg::{Analysis, FunctionView};
use crate::ir::{self, FunctionId, Module, Origin};
use crate::layout::{self, Focus, Marks, Picture};

/// Which graph of a text to draw. Of those that fit, it is the first with several blocks, else the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphChoice {
    /// The function's name, without `@` or quotes.
    pub function: Option<String>,
    /// The check prefix whose directives spell the graph out.
    pub prefix: Option<String>,
    /// Keeps debug records, metadata, attributes and mangled names as they are written.
    pub verbatim: bool,
}

/// Draws a graph as an SVG file that stands alone, and follows its reader's light or dark theme.
///
/// ```
/// let text = "define void @spin() {\nentry:\n  br label %again\nagain:\n  br label %again\n}";
/// let svg = phiscope::api::svg(text, &Default::default())?;
/// assert!(svg.contains(r#"data-edge="entry -> again""#));
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn svg(text: &str, choice: &GraphChoice) -> Result<String, Error> {
    draw(text, choice, |view, analysis, focus| {
        let picture = Picture::new(view, analysis, focus).map_err(Error::new)?;
        Ok(picture.svg(view, Marks::default(), None))
    })
}

/// Writes a graph in Graphviz's DOT language.
pub fn dot(text: &str, choice: &GraphChoice) -> Result<String, Error> {
    draw(text, choice, |view, analysis, focus| Ok(layout::dot(view, analysis, focus)))
}

fn draw(
    text: &str,
    choice: &GraphChoice,
    write: fn(FunctionView, &Analysis, &Focus) -> Result<String, Error>,
) -> Result<String, Error> {
    let test = admit_test("", text)?;
    let module = within_limits(test.module())?;
    let view = FunctionView { source: &test.source, module, function: choose(module, choice)? };
    write(view, &Analysis::new(view.graph()), &Focus { is_verbatim: choice.verbatim, ..Focus::default() })
}

fn choose(module: &Module, choice: &GraphChoice) -> Result<FunctionId, Error> {
    if choice.function.is_none() && choice.prefix.is_none() {
        return ir::first_shown(module).ok_or_else(|| Error::new("there is no function with a body to draw"));
    }
    let origin = choice.prefix.clone().map(|prefix| Origin::Checks { prefix });
    let fitting = || {
        module.functions.iter_enumerated().filter(|(_, function)| {
            choice.function.iter().all(|name| *name == function.name) && origin.iter().all(|it| *it == function.origin)
        })
    };
    let found = fitting().find(|(_, function)| function.blocks.len() > 1).or_else(|| fitting().next());
    found.map(|(id, _)| id).ok_or_else(|| {
        let named = choice.function.as_ref().map(|name| format!(" named `{}`", name.escape_debug()));
        let place = choice.prefix.as_ref().map(|prefix| format!(" in the `{}` directives", prefix.escape_debug()));
        Error::new(format!("there is no function{}{}", named.unwrap_or_default(), place.unwrap_or_default()))
    })
}
