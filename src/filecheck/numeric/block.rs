//! The syntax of a numeric block: `FORMAT, NAME: == EXPRESSION`, in which every part is optional.

use num_bigint::BigInt;

use super::format::{Format, Notation};
use crate::filecheck::cursor::Cursor;
use crate::filecheck::malformed::Malformed;
use crate::text::Span;

pub const LINE_VARIABLE: &[u8] = b"@LINE";

/// How deep parentheses and calls may nest in an expression.
const MAX_NESTING: usize = 200;

const MAX_TERMS: usize = 10_000;

/// How many digits a number may have. Converting one takes quadratic time.
pub const MAX_DIGITS: usize = 10_000;

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Maximum,
    Minimum,
}

impl Operator {
    /// `None` for a division by zero.
    pub fn apply(self, left: BigInt, right: BigInt) -> Option<BigInt> {
        Some(match self {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left.checked_div(&right)?,
            Operator::Maximum => left.max(right),
            Operator::Minimum => left.min(right),
        })
    }
}

/// An element of an expression in postfix order, which needs no recursion to evaluate or to drop.
#[derive(Clone, Debug)]
pub enum Term<Variable> {
    Number(BigInt),
    Variable(Variable),
    Operator(Operator),
}

#[derive(Default)]
pub struct Block {
    /// Where the block names a notation.
    pub format: Option<Format>,
    /// That of a bare `%.4`, which counts only if no variable brings a format.
    pub precision: u32,
    pub defines: Option<Span>,
    /// Empty where any number will do.
    pub expression: Vec<Term<Span>>,
}

impl Block {
    /// Reads what follows the `#`.
    pub fn parse(mut cursor: Cursor) -> Result<Block, Malformed> {
        let mut block = Block::default();
        // A comma after a parenthesis separates arguments.
        if cursor.rest().iter().find(|byte| b",(".contains(byte)) == Some(&b',')
            && let Some(format) = cursor.take_before(b',')
        {
            block.read_format(format)?;
        }
        block.defines = cursor.take_before(b':').map(read_defined_name).transpose()?;
        cursor.skip_blanks();
        if cursor.eat("==") || !cursor.is_done() {
            block.read_sum(&mut cursor, 0)?;
        }
        if !cursor.is_done() {
            return Err(cursor.problem("expected `+`, `-` or the end of the expression"));
        }
        Ok(block)
    }

    /// Reads the inside of `[[@LINE]]` or `[[@LINE+2]]`, the older and stricter form.
    pub fn parse_line_offset(mut cursor: Cursor) -> Result<Block, Malformed> {
        let malformed = cursor.problem("expected `@LINE`, `@LINE+N` or `@LINE-N`, with no blanks");
        let name = cursor.name().filter(|&name| cursor.slice(name) == LINE_VARIABLE);
        let mut expression = vec![Term::Variable(name.ok_or_else(|| malformed.clone())?)];
        if let Some(operator) = read_operator(&mut cursor) {
            expression.extend([Term::Number(read_number(&mut cursor, |_| 10)?), Term::Operator(operator)]);
        }
        if cursor.is_done() { Ok(Block { expression, ..Block::default() }) } else { Err(malformed) }
    }

    /// The names in the expression, `@LINE` included.
    pub fn uses(&self) -> impl Iterator<Item = Span> {
        self.expression.iter().filter_map(|term| if let Term::Variable(name) = term { Some(*name) } else { None })
    }

    fn read_format(&mut self, mut cursor: Cursor) -> Result<(), Malformed> {
        let whole = cursor;
        let malformed = || whole.problem("invalid format: expected one like `%u`, `%d`, `%.8X` or `%#x`");
        cursor.skip_blanks();
        let (has_percent, prefixed) = (cursor.eat("%"), cursor.eat("#"));
        if cursor.eat(".") {
            self.precision = cursor.decimal().filter(|&digits| digits as usize <= MAX_DIGITS).ok_or_else(malformed)?;
        }
        let notations =
            [("u", Notation::Unsigned), ("d", Notation::Signed), ("x", Notation::LowerHex), ("X", Notation::UpperHex)];
        let notation = notations.into_iter().find(|(letter, _)| cursor.eat(letter));
        self.format = notation.map(|(_, notation)| Format { notation, precision: self.precision, prefixed });
        cursor.skip_blanks();
        let is_hex = self.format.is_some_and(|format| format.radix() == 16);
        if has_percent && cursor.is_done() && (is_hex || !prefixed) { Ok(()) } else { Err(malformed()) }
    }

    fn read_sum(&mut self, cursor: &mut Cursor, depth: usize) -> Result<(), Malformed> {
        if depth > MAX_NESTING {
            return Err(cursor.past_limit("the expression nests deeper", MAX_NESTING));
        }
        let mut operator = None;
        loop {
            cursor.skip_blanks();
            self.read_operand(cursor, depth)?;
            self.expression.extend(operator.map(Term::Operator));
            cursor.skip_blanks();
            if self.expression.len() > MAX_TERMS {
                return Err(cursor.past_limit("the expression has more terms", MAX_TERMS));
            }
            operator = read_operator(cursor);
            if operator.is_none() {
                return Ok(());
            }
        }
    }

    fn read_operand(&mut self, cursor: &mut Cursor, depth: usize) -> Result<(), Malformed> {
        if cursor.eat("(") {
            return self.read_sum_before(")", cursor, depth);
        }
        let Some(name) = cursor.name() else {
            self.expression.push(Term::Number(read_number(cursor, read_radix)?));
            return Ok(());
        };
        cursor.skip_blanks();
        let term = if cursor.eat("(") {
            let unknown = || Malformed::new(name, "unknown function: there are add, sub, mul, div, min and max");
            let operator = function(cursor.slice(name)).ok_or_else(unknown)?;
            self.read_sum_before(",", cursor, depth)?;
            self.read_sum_before(")", cursor, depth)?;
            Term::Operator(operator)
        } else if cursor.slice(name).starts_with(b"@") && cursor.slice(name) != LINE_VARIABLE {
            return Err(Malformed::new(name, "`@LINE` is the only name that starts with `@`"));
        } else {
            Term::Variable(name)
        };
        self.expression.push(term);
        Ok(())
    }

    fn read_sum_before(&mut self, closer: &str, cursor: &mut Cursor, depth: usize) -> Result<(), Malformed> {
        self.read_sum(cursor, depth + 1)?;
        if cursor.eat(closer) { Ok(()) } else { Err(cursor.problem(&format!("expected `{closer}`"))) }
    }
}

fn read_defined_name(mut cursor: Cursor) -> Result<Span, Malformed> {
    let whole = cursor;
    cursor.skip_blanks();
    let name = if cursor.sees("@") { None } else { cursor.name() };
    cursor.skip_blanks();
    name.filter(|_| cursor.is_done()).ok_or_else(|| whole.problem("invalid name for a numeric variable"))
}

fn read_operator(cursor: &mut Cursor) -> Option<Operator> {
    if cursor.eat("+") { Some(Operator::Add) } else { cursor.eat("-").then_some(Operator::Subtract) }
}

fn function(name: &[u8]) -> Option<Operator> {
    Some(match name {
        b"add" => Operator::Add,
        b"sub" => Operator::Subtract,
        b"mul" => Operator::Multiply,
        b"div" => Operator::Divide,
        b"max" => Operator::Maximum,
        b"min" => Operator::Minimum,
        _ => return None,
    })
}

fn read_radix(cursor: &mut Cursor) -> u32 {
    let (radix, prefix_length) = match cursor.rest() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', b'o', ..] => (8, 2),
        [b'0', b'0'..=b'9', ..] => (8, 1),
        _ => (10, 0),
    };
    cursor.at += prefix_length;
    radix
}

fn read_number(cursor: &mut Cursor, read_radix: fn(&mut Cursor) -> u32) -> Result<BigInt, Malformed> {
    let start = *cursor;
    let negative = cursor.eat("-");
    let radix = read_radix(cursor);
    let digits = cursor.take_while(|byte| char::from(byte).is_digit(radix));
    if digits.len() > MAX_DIGITS {
        return Err(start.past_limit("the number has more digits", MAX_DIGITS));
    }
    // FileCheck reads a bare `0x` as zero, unless it ends the expression.
    let is_bare_prefix = digits.is_empty() && radix != 10 && !cursor.rest().trim_ascii().is_empty();
    let digits = if is_bare_prefix { b"0" } else { digits };
    let value = BigInt::parse_bytes(digits, radix).ok_or_else(|| start.problem("expected a number or a variable"))?;
    Ok(if negative { -value } else { value })
}
