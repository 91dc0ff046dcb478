//! Mangled names as their authors wrote them.

use cpp_demangle::{DemangleOptions, Symbol};

/// A longer name is left as it is: its substitutions could make it as long as they like.
const LONGEST_NAME: usize = 1000;
const LONGEST_DEMANGLED: usize = 4000;

/// An Itanium or Rust name, without its parameters or its hash. `name` may have quotes, or Darwin's underscore.
pub fn demangled(name: &str) -> Option<String> {
    let name = name.trim_matches('"');
    let name = name.strip_prefix('_').filter(|rest| rest.starts_with('_')).unwrap_or(name);
    if name.len() > LONGEST_NAME || !name.starts_with("_Z") && !name.starts_with("_R") {
        return None;
    }
    // The inliner names the block after a call for the callee.
    let (name, suffix) = name.split_at(name.rfind(".exit").unwrap_or(name.len()));
    let mut out = Bounded(String::new());
    // Rust's older scheme is Itanium's, with a hash as the last part.
    let has_hash = name.contains("17h");
    match rustc_demangle::try_demangle(name) {
        Ok(rust) if has_hash || name.starts_with("_R") => std::fmt::write(&mut out, format_args!("{rust:#}")).ok()?,
        _ => Symbol::new(name)
            .ok()?
            .structured_demangle(&mut out, &DemangleOptions::new().no_params().no_return_type())
            .ok()?,
    }
    Some(out.0 + suffix)
}

struct Bounded(String);

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST_DEMANGLED { Err(std::fmt::Error) } else { Ok(()) }
    }
}

/// `text` with what stands between its outermost angle brackets left out, if it is longer than `most`.
pub fn without_arguments(text: &str, most: usize) -> String {
    // `<T as Trait>::method` starts with its subject, and `operator<<` has no arguments.
    if text.len() <= most || text.contains("operator<") || text.contains("operator>") {
        return text.to_owned();
    }
    let (mut out, mut depth, kept) = (String::new(), 0_usize, usize::from(text.starts_with('<')));
    for (at, character) in text.char_indices() {
        let is_arrow = text[..at].ends_with('-');
        depth = depth.saturating_sub(usize::from(character == '>' && !is_arrow));
        out.extend((depth <= kept).then_some(character));
        depth += usize::from(character == '<');
        out.extend((character == '<' && depth == kept + 1).then_some('…'));
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scheme_is_read() {
        for (name, expected) in [
            ("_ZN5shape4areaEii", "shape::area"),
            ("__Z3maxIiET_S0_S0_", "max<int>"),
            ("\"_ZN4core3ptr13drop_in_place17h0123456789abcdefE\"", "core::ptr::drop_in_place"),
            ("_ZN5shape4areaEii.exit.i", "shape::area.exit.i"),
            ("_RNvCs1234_5shape4area", "shape::area"),
        ] {
            assert_eq!(demangled(name).as_deref(), Some(expected));
        }
        assert_eq!([demangled("main"), demangled("_Zebra")], [None, None]);
    }

    #[test]
    fn a_long_name_loses_its_template_arguments() {
        assert_eq!(without_arguments("std::vector<int, std::allocator<int>>::size", 20), "std::vector<…>::size");
        assert_eq!(without_arguments("<Map<I, F> as Iterator>::next", 20), "<Map<…> as Iterator>::next");
        assert_eq!(without_arguments("max<int>", 20), "max<int>");
    }
}
