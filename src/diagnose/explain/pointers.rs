//! LLVM's change from typed pointers to `ptr`, which is behind more stale tests than any other.
//!
//! A pointer type may be many tokens long. Compared one by one they would pair off with whatever
//! follows `ptr`, so each such type is made one token first.

use std::ops::Range;

use super::tokens::tokens;

pub fn is_typed(text: &[u8]) -> bool {
    text.len() > 1 && text.ends_with(b"*")
}

pub fn is_opaque(text: &[u8]) -> bool {
    text == b"ptr" || text.starts_with(b"ptr addrspace")
}

/// The tokens of a pattern and of a line. If the line has `ptr`, each pointer type is one token.
pub fn tokens_with_types(pattern: &[u8], line: &[u8]) -> [Vec<Range<usize>>; 2] {
    let (expected, found) = (tokens(pattern), tokens(line));
    if !pattern.contains(&b'*') || !found.iter().any(|token| &line[token.clone()] == b"ptr") {
        return [expected, found];
    }
    [join_types(pattern, expected), join_types(line, found)]
}

fn join_types(text: &[u8], tokens: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::with_capacity(tokens.len());
    for token in tokens {
        let word = |index: usize| &text[joined[index].clone()];
        let count = joined.len();
        let first = match &text[token.clone()] {
            b"*" => type_start(&word, count),
            b")" if count >= 4 && word(count - 4) == b"ptr" && word(count - 3) == b"addrspace" => Some(count - 4),
            _ => None,
        };
        let start = first.map_or(token.start, |first| joined[first].start);
        joined.truncate(first.unwrap_or(count));
        joined.push(start..token.end);
    }
    joined
}

/// The first token of the type that ends just before `end`.
fn type_start<'t>(word: &dyn Fn(usize) -> &'t [u8], end: usize) -> Option<usize> {
    let mut depth = 0_usize;
    for index in (0..end).rev() {
        match word(index) {
            b")" | b"]" | b"}" | b">" => depth += 1,
            b"(" | b"[" | b"{" | b"<" => depth = depth.checked_sub(1)?,
            _ => {}
        }
        // Parameters and an address space both follow the rest of their type.
        if depth == 0 && !matches!(word(index), b"(" | b"addrspace") {
            return Some(index);
        }
    }
    None
}

/// Takes out of `edits` what opaque pointers account for, and says whether there was any.
pub fn take_pointer_edits(edits: &mut Vec<(&[u8], &[u8])>) -> bool {
    let after_ptr = |text: &[u8]| {
        tokens_with_types(b"*", text)[1].iter().rfind(|&token| is_opaque(&text[token.clone()])).map(|token| token.end)
    };
    let after_star = |text: &[u8]| text.iter().rposition(|&byte| byte == b'*').map(|star| star + 1);
    let count = edits.len();
    edits.retain(|&(expected, found)| !has_lost_pointee(expected, found));
    if !edits.iter().any(|(expected, found)| after_star(expected).is_some() && after_ptr(found).is_some()) {
        return edits.len() < count;
    }
    for (expected, found) in edits.iter_mut() {
        if let Some(star) = after_star(expected) {
            *expected = expected[star..].trim_ascii();
            *expected = expected.strip_prefix(b")").unwrap_or(expected);
            *found = found[after_ptr(found).unwrap_or(0)..].trim_ascii();
        }
    }
    // A constant cast, or an address of zero offset, went with the types that it converted.
    let ends_constant = |text: &[u8]| {
        matches!(text, b"" | b")")
            || (text.starts_with(b", i") || text.starts_with(b"i")) && text.windows(3).any(|end| end == b" 0)")
    };
    edits.retain(|&(expected, found)| {
        !(found.is_empty() && ends_constant(expected) || has_lost_pointee(expected, found))
    });
    true
}

/// Whether this is an intrinsic's name, as where `llvm.memset.p0i8.i64` became `llvm.memset.p0.i64`.
fn has_lost_pointee(expected: &[u8], found: &[u8]) -> bool {
    let shared = expected.iter().zip(found).take_while(|(left, right)| left == right).count();
    matches!(expected[..shared], [.., b'.', b'p', b'0'..=b'9'] | [.., b'0'..=b'9', b'p', b'0'..=b'9'])
        && expected.get(shared).is_some_and(u8::is_ascii_alphabetic)
        && !expected.contains(&b'*')
}
