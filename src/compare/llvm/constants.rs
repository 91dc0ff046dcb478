//! Constants as `opt` prints them: signed integers, one form for a float, `splat` and `zeroinitializer`.

use crate::compare::unit::{Word, depth_change};

pub fn normalise(words: &mut Vec<Word>) {
    join_exponents(words);
    let opcode = words.first().map_or("", Word::text);
    let has_one_type = matches!(
        opcode,
        "add"
            | "sub"
            | "mul"
            | "udiv"
            | "sdiv"
            | "urem"
            | "srem"
            | "shl"
            | "lshr"
            | "ashr"
            | "and"
            | "or"
            | "xor"
            | "icmp"
            | "phi"
    );
    let is_shuffle = opcode == "shufflevector";
    let mut bits = None;
    for at in 1..words.len() {
        let own = width(words[at - 1].text());
        bits = own.or(bits);
        let is_operand = own.is_some() || has_one_type && matches!(words[at - 1].text(), "," | "[");
        let is_length = words.get(at + 1).is_some_and(|next| next.text() == "x");
        let text = words[at].text();
        let integer = bits.filter(|_| is_operand && !is_length).and_then(|bits| integer(text, bits));
        if let Some(normal) = integer.or_else(|| float(text)) {
            words[at] = Word::new(normal, words[at].span);
        }
    }
    if is_shuffle {
        let mut depth = 0;
        let commas = words.iter().enumerate().filter(|(_, word)| {
            depth += depth_change(word);
            depth == 0 && word.text() == ","
        });
        let mask = commas.map(|(at, _)| at).nth(1).unwrap_or(words.len());
        words[mask..].iter_mut().filter(|it| it.text() == "undef").for_each(|it| *it = Word::new("poison", it.span));
    }
    collapse_aggregates(words);
}

/// The lexer cuts `1.0e+00` at its sign.
fn join_exponents(words: &mut Vec<Word>) {
    for at in (2..words.len()).rev() {
        let Some([mantissa, sign, exponent]) = words.get(at - 2..=at) else { continue };
        if sign.text() == "+" && mantissa.text().ends_with(['e', 'E']) && mantissa.span.end == sign.span.start {
            let joined =
                Word::new(format!("{}+{}", mantissa.text(), exponent.text()), mantissa.span.join(exponent.span));
            words.splice(at - 2..=at, [joined]);
        }
    }
}

fn width(word: &str) -> Option<u32> {
    word.strip_prefix('i')?.parse().ok().filter(|bits| (1..=128).contains(bits))
}

/// `None` for a number that does not fit its type, which the parser would cut short.
fn integer(text: &str, bits: u32) -> Option<String> {
    let unsigned = match text.strip_prefix("u0x") {
        Some(digits) => u128::from_str_radix(digits, 16).ok()?,
        None if text == "-1" && bits == 1 => 1,
        None => text.parse().ok()?,
    };
    let spare = 128 - bits;
    match bits {
        _ if unsigned.leading_zeros() < spare => None,
        1 => Some((unsigned == 1).to_string()),
        _ => Some(((unsigned << spare).cast_signed() >> spare).to_string()),
    }
}

/// A double's bits, in hexadecimal. A `half` or a `bfloat` is a double too, unless it is in its own hexadecimal.
fn float(text: &str) -> Option<String> {
    let value = match text.strip_prefix("0x") {
        Some(digits) => match digits.split_at_checked(1)? {
            ("H", digits) => half(u16::from_str_radix(digits, 16).ok()?)?,
            ("R", digits) => {
                Some(f32::from_bits(u32::from_str_radix(digits, 16).ok()? << 16)).filter(|it| it.is_finite())?.into()
            }
            _ => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
        },
        None if text.contains('.') && text.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit()) => {
            text.parse().ok()?
        }
        None => return None,
    };
    Some(format!("0x{:016X}", value.to_bits()))
}

fn half(bits: u16) -> Option<f64> {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let size = if exponent == 0 { fraction * 2f64.powi(-24) } else { (1024.0 + fraction) * 2f64.powi(exponent - 25) };
    (exponent < 31).then_some(if bits >> 15 == 1 { -size } else { size })
}

fn is_zero(text: &str) -> bool {
    matches!(text, "0" | "false" | "null" | "zeroinitializer" | "0x0000000000000000")
}

/// Works from the inside out, as each bracket closes.
fn collapse_aggregates(words: &mut Vec<Word>) {
    let (mut done, mut opens): (Vec<Word>, Vec<usize>) = (Vec::with_capacity(words.len()), Vec::new());
    for word in words.drain(..) {
        let change = depth_change(&word);
        opens.extend((change > 0).then_some(done.len()));
        done.push(word);
        let Some(open) = opens.pop_if(|_| change < 0) else { continue };
        let is_splat = open > 0 && done[open - 1].text() == "splat";
        let is_metadata = open > 0 && done[open - 1].text() == "!";
        if let Some(collapsed) = collapsed(&done[open..], is_splat).filter(|_| !is_metadata) {
            done.truncate(open - usize::from(is_splat));
            done.extend(collapsed);
        }
    }
    *words = done;
}

fn collapsed<'a>(aggregate: &[Word<'a>], is_splat: bool) -> Option<Vec<Word<'a>>> {
    let [open, inside @ .., close] = aggregate else { return None };
    let (span, mut depth) = (open.span.join(close.span), 0);
    let elements: Vec<&[Word]> = inside
        .split(|word| {
            depth += depth_change(word);
            depth == 0 && word.text() == ","
        })
        .collect();
    let is_constant = |it: &&[Word]| it.len() > 1 && it.iter().all(|word| word.name().is_none()) && it[1].text() != "x";
    if open.text() == "(" && !is_splat || !elements.iter().all(is_constant) {
        return None;
    }
    let value = |element: &[Word<'a>]| element[element.len() - 1].text().to_owned();
    let first = value(elements[0]);
    if elements.iter().all(|it| is_zero(&value(it))) {
        return Some(vec![Word::new("zeroinitializer", span)]);
    }
    if matches!(&*first, "undef" | "poison") && elements.iter().all(|it| value(it) == first) {
        return Some(vec![Word::new(first, span)]);
    }
    let is_like_first = |it: &&[Word]| it.iter().map(Word::text).eq(elements[0].iter().map(Word::text));
    (open.text() == "<" && elements.iter().all(is_like_first)).then(|| {
        let inside = elements[0].iter().map(|word| Word { span, ..word.clone() });
        [Word::new("splat", span), Word::new("(", span)]
            .into_iter()
            .chain(inside)
            .chain([Word::new(")", span)])
            .collect()
    })
}
