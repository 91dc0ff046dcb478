//! The elements of one picture. The layout writes their markup, with the user's text escaped; an item
//! whose markup has not changed keeps its element, and lighting touches only attributes.

use rustc_hash::FxHashMap;
use web_sys::Element;

use crate::ui::widgets::elements;

pub struct Canvas {
    svg: Element,
    items: FxHashMap<String, Element>,
    /// The elements of each `data-part`, found when something is first lit.
    parts: Option<FxHashMap<String, Vec<Element>>>,
    /// What has been set, on which part.
    marked: Vec<(&'static str, String, &'static str)>,
}

impl Canvas {
    pub fn new(svg: Element) -> Canvas {
        Canvas { svg, items: FxHashMap::default(), parts: None, marked: Vec::new() }
    }

    pub fn draw(&mut self, items: &[String]) {
        self.mark(Vec::new());
        let mut old = std::mem::take(&mut self.items);
        let kept: Vec<_> = items.iter().map(|markup| old.remove_entry(markup)).collect();
        old.into_values().for_each(|element| element.remove());
        let mut last: Option<Element> = None;
        for (markup, kept) in items.iter().zip(kept) {
            let (anchor, place) = last.as_ref().map_or((&self.svg, "afterbegin"), |last| (last, "afterend"));
            let following =
                || last.as_ref().map_or_else(|| self.svg.first_element_child(), Element::next_element_sibling);
            let _ = match &kept {
                Some((_, element)) if following().as_ref() == Some(element) => Ok(()),
                Some((_, element)) => anchor.insert_adjacent_element(place, element).map(drop),
                None => anchor.insert_adjacent_html(place, markup),
            };
            last = following();
            let key = kept.map_or_else(|| markup.clone(), |(key, _)| key);
            if let Some(twin) = last.clone().and_then(|element| self.items.insert(key, element)) {
                twin.remove();
            }
        }
        self.parts = None;
    }

    /// Sets each (attribute, part, value), and takes away those that were set before.
    pub fn mark(&mut self, marks: Vec<(&'static str, String, &'static str)>) {
        if marks == self.marked {
            return;
        }
        let parts = self.parts.get_or_insert_with(|| {
            let mut parts: FxHashMap<String, Vec<Element>> = FxHashMap::default();
            for element in elements(&self.svg, "[data-part]") {
                parts.entry(element.get_attribute("data-part").unwrap_or_default()).or_default().push(element);
            }
            parts
        });
        for (attribute, part, _) in &self.marked {
            parts.get(part).into_iter().flatten().for_each(|element| drop(element.remove_attribute(attribute)));
        }
        for (attribute, part, value) in &marks {
            parts.get(part).into_iter().flatten().for_each(|element| drop(element.set_attribute(attribute, value)));
        }
        self.marked = marks;
    }
}
