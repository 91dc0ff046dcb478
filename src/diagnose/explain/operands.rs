//! Tells a phi whose operands have only changed places, as they do when predecessors are reordered.

use super::tokens::HOLE;

/// More operands than this are not tried against each other.
const MOST_OPERANDS: usize = 32;

/// Whether `line` has the `[ value, block ]` operands of the filled `pattern`, in another order.
pub fn are_reordered(pattern: &[u8], line: &[u8]) -> bool {
    let (expected, mut found) = (operands(pattern), operands(line));
    let are_in_place = || expected.iter().zip(&found).all(|(expected, found)| fits(expected, found));
    if expected.len() != found.len() || expected.len() > MOST_OPERANDS || are_in_place() {
        return false;
    }
    let mut take = |expected: &[u8]| found.iter().position(|it| fits(expected, it)).map(|at| found.remove(at));
    expected.iter().all(|expected| take(expected).is_some())
}

fn operands(text: &[u8]) -> Vec<&[u8]> {
    let bracketed = text.split(|&byte| byte == b'[').skip(1).filter_map(|rest| rest.split(|&byte| byte == b']').next());
    bracketed.map(<[u8]>::trim_ascii).filter(|operand| operand.contains(&b',')).collect()
}

/// A hole stands for any value or block, and so does whatever is joined to it.
fn fits(expected: &[u8], found: &[u8]) -> bool {
    let parts = |text| <[u8]>::rsplitn(text, 2, |&byte| byte == b',').map(<[u8]>::trim_ascii);
    parts(expected).zip(parts(found)).all(|(expected, found)| expected == found || expected.contains(&HOLE))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reordered(pattern: &str, line: &str) -> bool {
        let filled: Vec<u8> = pattern.bytes().map(|byte| if byte == b'?' { HOLE } else { byte }).collect();
        are_reordered(&filled, line.as_bytes())
    }

    #[test]
    fn only_whole_operands_that_changed_places_count() {
        assert!(reordered("? = phi i8 [ 0, %a ], [ ?, %b ]", "%x = phi i8 [ %y, %b ], [ 0, %a ]"));
        assert!(!reordered("? = phi i8 [ 0, %a ], [ 1, %b ]", "%x = phi i8 [ 1, %a ], [ 0, %b ]"));
        assert!(!reordered("? = phi i8 [ 0, %a ], [ ?, %b ]", "%x = phi i16 [ 0, %a ], [ %y, %b ]"));
    }
}
