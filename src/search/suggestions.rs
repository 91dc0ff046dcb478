//! What could finish the word that is being typed.

use super::lexer::FIELDS;
use super::scope::PROPERTIES;

/// Each is the whole query, and what its last field is for.
pub fn suggestions(query: &str) -> Vec<(String, &'static str)> {
    let start = query.rfind([' ', '(', '+']).map_or(0, |at| at + 1);
    let start = start + usize::from(query[start..].starts_with('-'));
    let (before, word) = query.split_at(start);
    let fields = FIELDS.iter().filter(|it| it.0 != "is").map(|&(name, _, meaning)| (format!("{name}:"), meaning));
    let properties = PROPERTIES.iter().map(|it| (format!("is:{}", it.0), "Blocks and branches of this kind"));
    let fits = |(text, _): &(String, _)| text.starts_with(word) && text != word && (query.is_empty() || word.len() > 1);
    fields.chain(properties).filter(fits).map(|(text, meaning)| (format!("{before}{text}"), meaning)).collect()
}
