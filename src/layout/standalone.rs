//! A picture as an SVG file. It takes the page's styles, rewritten in the plain CSS that viewers other
//! than browsers know: no variables, no `light-dark()`, no translucent colours.

use super::marks::Marks;
use super::markup::{Escaped, attribute_name, put};
use super::paint::{Detail, Painter};
use super::picture::Picture;
use crate::cfg::FunctionView;

const THEME: &str = include_str!("../../www/theme.css");
const GRAPH: &str = include_str!("../../www/graph.css");
/// The comment in `graph.css` after which the rules are for the page alone.
const END_OF_SHARED_RULES: &str = "/* The page alone";

impl Picture {
    /// With no `dark`, it follows its reader's theme.
    pub fn svg(&self, view: FunctionView, marks: Marks, dark: Option<bool>) -> String {
        let ((width, height), mut out) = (self.size(), String::new());
        put!(&mut out, r#"<svg xmlns="http://www.w3.org/2000/svg" class="graph" width="{width}" height="{height}" "#);
        put!(&mut out, "viewBox=\"0 0 {width} {height}\" xml:space=\"preserve\">\n");
        put!(&mut out, "<title>{}</title>\n<style>", Escaped(&attribute_name(&view.graph().name)));
        out.push_str(&style(dark == Some(true)));
        if dark.is_none() {
            put!(&mut out, "\n@media (prefers-color-scheme: dark) {{ {} }}", style(true));
        }
        put!(&mut out, "</style>\n<rect class=\"g-canvas\" width=\"{width}\" height=\"{height}\"/>\n");
        Painter { picture: self, view, marks, detail: Detail::Print }.paint(None, &mut |item| out.extend([item, "\n"]));
        out + "</svg>\n"
    }
}

fn style(dark: bool) -> String {
    let shared = GRAPH.split(END_OF_SHARED_RULES).next().unwrap_or_default();
    let uncommented: String =
        shared.split("/*").map(|part| part.split_once("*/").map_or(part, |part| part.1)).collect();
    let mut parts = uncommented.split("var(");
    let mut resolved = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once(')')) {
        resolved.extend([&opaque(value_of(name, dark), value_of("--paper", dark)), rest]);
    }
    resolved.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn value_of(variable: &str, dark: bool) -> &'static str {
    let declared = THEME.split_once(&format!("{variable}: ")).and_then(|(_, rest)| rest.split(';').next());
    let value = declared.unwrap_or_default();
    match value.strip_prefix("light-dark(").and_then(|pair| pair.trim_end_matches(')').split_once(", ")) {
        Some((on_light, on_dark)) => [on_light, on_dark][usize::from(dark)],
        None => value,
    }
}

/// A `#rrggbbaa` colour as it looks on `ground`. Any other value is kept.
fn opaque(value: &str, ground: &str) -> String {
    let channel = |colour: &str, at: usize| u32::from_str_radix(colour.strip_prefix('#')?.get(at..at + 2)?, 16).ok();
    let blend =
        |at| Some((channel(value, at)? * channel(value, 6)? + channel(ground, at)? * (255 - channel(value, 6)?)) / 255);
    match [0, 2, 4].map(blend) {
        [Some(red), Some(green), Some(blue)] => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => value.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_style_needs_nothing_that_only_browsers_know() {
        for dark in [false, true] {
            let style = style(dark);
            assert!(style.contains(&format!(".g-paper {{ fill: {};", value_of("--paper", dark))), "{style}");
            for unwanted in ["var(", "light-dark(", ": ;", "calc(", "data-lit", "<", "&"] {
                assert!(!style.contains(unwanted), "{unwanted} in {style}");
            }
        }
    }

    #[test]
    fn a_wash_is_blended_into_its_ground() {
        assert_eq!(opaque("#ff000080", "#0000ff"), "#80007f");
        assert_eq!(opaque("#123456", "#ffffff"), "#123456");
    }
}
