//! The things in a picture that can be pointed at, and their `data-part` attributes.

use std::fmt;
use std::str::FromStr;

use crate::ir::{BlockId, EdgeId, FunctionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Block(BlockId),
    Edge(EdgeId),
    /// A block's instruction.
    Row(BlockId, usize),
    /// A block's phi, and one of that phi's operands.
    Incoming(BlockId, usize, usize),
    /// A value, label or variable: its block, its row as drawn (0 is the title), its place in the row.
    Token(BlockId, usize, u32),
    /// The button that collapses or expands the loop with this header.
    Fold(BlockId),
    /// The button that opens this nested region.
    Region(FunctionId),
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Part::Block(block) => write!(formatter, "b{block}"),
            Part::Edge(edge) => write!(formatter, "e{edge}"),
            Part::Row(block, instruction) => write!(formatter, "r{block}.{instruction}"),
            Part::Incoming(block, phi, operand) => write!(formatter, "i{block}.{phi}.{operand}"),
            Part::Token(block, row, place) => write!(formatter, "t{block}.{row}.{place}"),
            Part::Fold(header) => write!(formatter, "f{header}"),
            Part::Region(function) => write!(formatter, "g{function}"),
        }
    }
}

impl FromStr for Part {
    type Err = ();

    fn from_str(text: &str) -> Result<Part, ()> {
        let (kind, numbers) = text.split_at_checked(1).ok_or(())?;
        let number = |digits: &str| digits.parse::<u32>().map(|number| number as usize);
        let numbers: Vec<usize> = numbers.split('.').map(number).collect::<Result<_, _>>().map_err(drop)?;
        Ok(match (kind, numbers.as_slice()) {
            ("b", &[block]) => Part::Block(block.into()),
            ("e", &[edge]) => Part::Edge(edge.into()),
            ("r", &[block, instruction]) => Part::Row(block.into(), instruction),
            ("i", &[block, phi, operand]) => Part::Incoming(block.into(), phi, operand),
            ("t", &[block, row, place]) => Part::Token(block.into(), row, place as u32),
            ("f", &[header]) => Part::Fold(header.into()),
            ("g", &[function]) => Part::Region(function.into()),
            _ => return Err(()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Part;

    #[test]
    fn a_part_is_read_back_from_its_attribute() {
        assert_eq!("i1.2.3".parse(), Ok(Part::Incoming(1.into(), 2, 3)));
        for text in ["b1", "e20", "r1.2", "i1.2.3", "t4.0.6", "f7", "g8"] {
            assert_eq!(text.parse::<Part>().unwrap().to_string(), text);
        }
        for text in ["", "b", "é1", "r1", "b1.2", "x1", "b4294967296"] {
            assert_eq!(text.parse::<Part>(), Err(()));
        }
    }
}
