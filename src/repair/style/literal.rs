//! Writes text into a pattern so that it matches itself and nothing else.

/// `text` as a pattern.
pub fn escaped(text: &str) -> String {
    let mut pattern = String::with_capacity(text.len());
    push_literal(&mut pattern, text);
    pattern
}

/// Appends text. `[[` and `{{` become regexes, as does the colon that would make lit see a RUN line.
pub fn push_literal(pattern: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '[' if pattern.ends_with('[') => replace_last(pattern, r"{{\[\[}}"),
            '{' if pattern.ends_with('{') => replace_last(pattern, "{{[{][{]}}"),
            ':' if pattern.ends_with("RUN") => pattern.push_str("{{:}}"),
            _ => pattern.push(character),
        }
    }
}

/// Appends a `[[variable]]` or a `{{regex}}`, and keeps a bracket before it from running into it.
pub fn push_block(pattern: &mut String, block: &str) {
    if pattern.ends_with('[') && block.starts_with('[') {
        replace_last(pattern, r"{{\[}}");
    } else if pattern.ends_with('{') && block.starts_with('{') {
        replace_last(pattern, "{{[{]}}");
    }
    pattern.push_str(block);
}

fn replace_last(pattern: &mut String, with: &str) {
    pattern.pop();
    push_block(pattern, with);
}
