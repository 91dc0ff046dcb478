//! The fixed phrases of comments and banners, however they are spaced.

/// What follows the words of `phrase`, if `text` begins with them.
pub fn after_phrase<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    phrase.split(' ').try_fold(text, |rest, word| rest.trim_ascii_start().strip_prefix(word)).map(str::trim_ascii_start)
}
