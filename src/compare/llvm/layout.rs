//! The alignment that the parser gives a memory instruction that states none.

use rustc_hash::FxHashMap;

use crate::compare::code::Code;
use crate::compare::parts::Owner;
use crate::compare::unit::{Word, depth_change};
use crate::text::Span;

/// LLVM's defaults, which a module's own data layout overrides.
const DEFAULTS: &str =
    "i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a0:8:64-p0:64:64";
/// How deep types are looked into.
const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Layout<'a> {
    /// By letter and by size or address space: the numbers that follow, in bits.
    specifications: FxHashMap<(u8, u64), Vec<u64>>,
    types: FxHashMap<&'a str, Vec<&'a str>>,
}

/// In bits. Only a scalar's or a vector's size is known.
#[derive(Clone, Copy)]
struct Measures {
    size: u64,
    required: u64,
    preferred: u64,
}

impl<'a> Layout<'a> {
    /// `opt` adds the triple's data layout to a module with none, so a side that has none takes the other's.
    pub fn of_both(sides: [&Code<'a>; 2]) -> [Layout<'a>; 2] {
        let statements = sides.map(|code| {
            let outside = (0..code.parts.len()).filter(|&part| code.parts[part].owner == Owner::Outside);
            let texts = |tokens: &[crate::ir::Token]| tokens.iter().map(|it| code.text(it.span)).collect::<Vec<_>>();
            outside.flat_map(|part| code.statements(part)).map(texts).collect::<Vec<_>>()
        });
        let stated = statements
            .each_ref()
            .map(|all| all.iter().find_map(|it| it.strip_prefix(&["target", "datalayout", "="])?.first()));
        [0, 1].map(|own| {
            let stated = stated[own].or(stated[1 - own]).map_or("", |it| it.trim_matches('"'));
            let types =
                statements[own].iter().filter_map(|it| Some((it[0], it[1..].strip_prefix(&["=", "type"])?.to_vec())));
            Layout {
                specifications: DEFAULTS.split('-').chain(stated.split('-')).filter_map(specification).collect(),
                types: types.collect(),
            }
        })
    }

    pub fn imply_alignment(&self, words: &mut Vec<Word>) {
        let texts: Vec<&str> = words.iter().map(Word::text).collect();
        if !matches!(texts.first(), Some(&("load" | "store" | "alloca" | "atomicrmw" | "cmpxchg")))
            || texts.iter().any(|text| text.starts_with("align "))
        {
            return;
        }
        let mut depth = 0;
        let mut commas = (0..words.len()).filter(|&at| {
            depth += depth_change(&words[at]);
            depth == 0 && texts[at] == ","
        });
        let is_atomic = matches!(texts[0], "atomicrmw" | "cmpxchg");
        let start = if is_atomic { commas.next().unwrap_or(0) + 1 } else { 1 };
        let start = start
            + texts[start..].iter().take_while(|it| matches!(**it, "volatile" | "inalloca" | "swifterror")).count();
        let Some((measures, _)) = self.measure(&texts[start..], 0) else { return };
        let bits = if is_atomic {
            measures.size
        } else if texts[0] == "alloca" {
            measures.preferred
        } else {
            measures.required
        };
        let at = commas.find(|&at| texts.get(at + 1) == Some(&"addrspace")).unwrap_or(words.len());
        let end = Span { start: words[at - 1].span.end, ..words[at - 1].span };
        words.splice(at..at, [Word::new(",", end), Word::new(format!("align {}", bits / 8), end)]);
    }

    /// The type with which `texts` begins, and what follows it.
    fn measure<'t>(&self, texts: &'t [&'t str], depth: usize) -> Option<(Measures, &'t [&'t str])> {
        let inner = |texts| (depth < MAX_DEPTH).then(|| self.measure(texts, depth + 1))?;
        let aggregate = |required: u64, preferred: u64| Measures { size: 0, required, preferred };
        let (measures, rest) = match texts {
            ["ptr", "addrspace", "(", space, ")", rest @ ..] => (self.pointer(space.parse().ok()?)?, rest),
            ["ptr", rest @ ..] => (self.pointer(0)?, rest),
            ["[", _, "x", rest @ ..] => {
                inner(rest).and_then(|(it, rest)| Some((aggregate(it.required, it.preferred), rest.get(1..)?)))?
            }
            ["<", "{", ..] => (aggregate(8, self.exact(b'a', 0)?.preferred), &[][..]),
            ["<", "vscale", "x", count, "x", rest @ ..] | ["<", count, "x", rest @ ..] => {
                let (element, rest) = inner(rest)?;
                let size = element.size.checked_mul(count.parse().ok()?)?;
                (self.exact(b'v', size).or(natural(size))?, rest.get(1..)?)
            }
            ["{", rest @ ..] => {
                let (mut most, mut rest) = (self.exact(b'a', 0)?, rest);
                while *rest.first()? != "}" {
                    let (field, after) = inner(rest)?;
                    (most.required, rest) =
                        (most.required.max(field.required), after.strip_prefix(&[","]).unwrap_or(after));
                }
                (aggregate(most.required, most.preferred.max(most.required)), &rest[1..])
            }
            [name, rest @ ..] if name.starts_with('%') && depth < MAX_DEPTH => {
                (self.measure(self.types.get(name)?, depth + 1)?.0, rest)
            }
            [name, rest @ ..] => (self.scalar(name)?, rest),
            [] => return None,
        };
        let stars = rest.iter().take_while(|text| **text == "*").count();
        Some((if stars > 0 { self.pointer(0)? } else { measures }, &rest[stars..]))
    }

    fn scalar(&self, name: &str) -> Option<Measures> {
        let float = |size| self.exact(b'f', size).or(natural(size));
        match name {
            "half" | "bfloat" => float(16),
            "float" => float(32),
            "double" => float(64),
            "x86_fp80" => float(80),
            "fp128" | "ppc_fp128" => float(128),
            _ => {
                // The next larger integer's, or else the largest one's.
                let size: u64 = name.strip_prefix('i')?.parse().ok()?;
                let sizes = || self.specifications.keys().filter(|key| key.0 == b'i').map(|key| key.1);
                let like = sizes().filter(|&it| it >= size).min().or(sizes().max())?;
                Some(Measures { size, ..self.exact(b'i', like)? })
            }
        }
    }

    fn exact(&self, letter: u8, size: u64) -> Option<Measures> {
        measures(size, self.specifications.get(&(letter, size))?)
    }

    fn pointer(&self, space: u64) -> Option<Measures> {
        let numbers = self.specifications.get(&(b'p', space)).or(self.specifications.get(&(b'p', 0)))?;
        measures(numbers[0], &numbers[1..])
    }
}

fn measures(size: u64, alignments: &[u64]) -> Option<Measures> {
    let required = *alignments.first()?.max(&8);
    Some(Measures { size, required, preferred: alignments.get(1).map_or(required, |&it| it.max(required)) })
}

fn natural(size: u64) -> Option<Measures> {
    measures(size, &[size.checked_next_power_of_two()?])
}

/// Such as `i64:32:64`, or `p:32:32`.
fn specification(text: &str) -> Option<((u8, u64), Vec<u64>)> {
    let (head, numbers) = text.split_once(':')?;
    let (letter, size) = head.split_at_checked(1)?;
    let size = if size.is_empty() || letter == "a" { 0 } else { size.parse().ok()? };
    Some(((letter.as_bytes()[0], size), numbers.split(':').map(|it| it.parse().ok()).collect::<Option<_>>()?))
}
