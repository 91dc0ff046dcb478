//! Attributes and flags: each as one word, in one order, and in today's spelling.

use crate::compare::unit::{Word, closing, depth_change};

/// What a word may be followed by in place of parentheses.
fn takes_number(word: &str) -> bool {
    matches!(word, "align" | "cc")
}

#[rustfmt::skip]
fn is_attribute(word: &str) -> bool {
    ["no", "sanitize_", "dereferenceable", "ssp", "swift", "alloc", "inaccessiblemem", "opt", "dead_on_"]
        .iter().any(|start| word.starts_with(start)) && !matches!(word, "none" | "notail" | "alloca" | "nodeduplicate")
        || matches!(
            word,
            "nuw" | "nsw" | "nusw" | "inbounds" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn" | "reassoc" | "fast"
                | "align" | "alignstack" | "alwaysinline" | "argmemonly" | "builtin" | "byref" | "byval" | "captures"
                | "cold" | "convergent" | "elementtype" | "hot" | "immarg" | "inalloca" | "initializes" | "inlinehint"
                | "inreg" | "memory" | "minsize" | "mustprogress" | "naked" | "nest" | "null_pointer_is_valid"
                | "preallocated" | "presplitcoroutine" | "range" | "readnone" | "readonly" | "returned" | "returns_twice"
                | "safestack" | "signext" | "speculatable" | "sret" | "strictfp" | "uwtable" | "vscale_range"
                | "willreturn" | "writable" | "writeonly" | "zeroext"
        )
}

const FAST: [&str; 7] = ["afn", "arcp", "contract", "ninf", "nnan", "nsz", "reassoc"];

pub fn normalise(words: &mut Vec<Word>) {
    drop_defaults(words);
    let (mut normal, mut run): (Vec<Word>, Vec<Word>) = (Vec::with_capacity(words.len()), Vec::new());
    let (mut at, mut depth) = (0, 0);
    let has_strings = words.iter().take(2).any(|it| matches!(it.text(), "define" | "declare" | "call" | "invoke"));
    while at < words.len() {
        let is_string = has_strings && at > 0 && !matches!(words[at - 1].text(), "section" | "gc" | "c" | "," | "[");
        let Some(end) = attribute_end(words, at, is_string) else {
            flush(&mut run, depth, &mut normal);
            depth += depth_change(&words[at]);
            normal.push(words[at].clone());
            at += 1;
            continue;
        };
        let parts: Vec<&str> = words[at..end].iter().map(Word::text).collect();
        let text = if takes_number(parts[0]) { parts.join(" ") } else { parts.concat() };
        run.push(Word::new(text, words[at].span.join(words[end - 1].span)));
        at = end;
    }
    flush(&mut run, depth, &mut normal);
    *words = normal;
}

fn attribute_end(words: &[Word], at: usize, may_be_string: bool) -> Option<usize> {
    let text = |at: usize| words.get(at).map_or("", Word::text);
    let end = match (text(at), text(at + 1)) {
        (key, "=") if may_be_string && key.starts_with('"') => at + 3,
        (key, _) if may_be_string && key.starts_with('"') => at + 1,
        (word, _) if !is_attribute(word) => return None,
        (_, "=") => at + 3,
        (word, "(") if !matches!(word, "nuw" | "nsw" | "nusw" | "inbounds") => closing(words, at + 1)? + 1,
        (word, _) => at + 1 + usize::from(takes_number(word)),
    };
    words.get(at..end)?.iter().all(|word| word.name().is_none()).then_some(end)
}

/// Outside brackets, attributes are the function's.
fn flush<'a>(run: &mut Vec<Word<'a>>, depth: i32, normal: &mut Vec<Word<'a>>) {
    let Some(span) = run.iter().map(|word| word.span).reduce(crate::text::Span::join) else { return };
    let mut take = |name: &str| run.extract_if(.., |word| word.text() == name).count() > 0;
    let mut today: Vec<String> = Vec::new();
    today.extend(take("nocapture").then(|| "captures(none)".into()));
    today.extend(take("fast").then_some(FAST).into_iter().flatten().map(String::from));
    today.extend(take("uwtable(async)").then(|| "uwtable".into()));
    if depth == 0 {
        let accesses = [("readnone", "none"), ("readonly", "read"), ("writeonly", "write")];
        let access = accesses.into_iter().filter(|it| take(it.0)).map(|it| it.1).reduce(|_, _| "none");
        let both = take("inaccessiblemem_or_argmemonly");
        let places = [("argmem", take("argmemonly") || both), ("inaccessiblemem", take("inaccessiblememonly") || both)];
        let places = places.iter().filter(|it| it.1).map(|it| format!("{}:{}", it.0, access.unwrap_or("readwrite")));
        let places = Some(places.collect::<Vec<_>>().join(",")).filter(|it| !it.is_empty() && access != Some("none"));
        today.extend(places.or(access.map(String::from)).map(|effects| format!("memory({effects})")));
    }
    run.extend(today.into_iter().map(|text| Word::new(text, span)));
    if run.iter().any(|word| word.text() == "inbounds") {
        run.retain(|word| word.text() != "nusw");
    }
    run.sort_by(|one, other| one.term.cmp(&other.term));
    run.dedup_by(|one, other| one.term == other.term);
    normal.append(run);
}

fn drop_defaults(words: &mut Vec<Word>) {
    let is_local = words.iter().any(|word| matches!(word.text(), "internal" | "private" | "hidden" | "protected"));
    let is_function = words.first().is_some_and(|first| matches!(first.text(), "define" | "declare"));
    words.retain(|word| match word.text() {
        "ccc" | "dso_preemptable" => false,
        "dso_local" => !is_local,
        "external" | "default" => !is_function,
        _ => true,
    });
    let is_default_space =
        |at: usize, words: &[Word]| words[at..].iter().take(5).map(Word::text).eq(["ptr", "addrspace", "(", "0", ")"]);
    for at in (0..words.len()).rev() {
        if is_default_space(at, words) {
            words.drain(at + 1..at + 5);
        }
    }
}
