//! The variables that flags define: `-DNAME=TEXT` and `-D#FORMAT,NAME=EXPRESSION`.

use super::cursor::Cursor;
use super::malformed::{Effect, Malformed};
use super::numeric::Block;
use super::options::Options;
use super::reader::PatternReader;
use super::unknown::defined_name;
use super::values::{Unusable, Value, Values};
use crate::text::Span;

/// `definition` is what follows the `-D`.
pub fn define<'a>(
    definition: &'a str,
    options: &Options,
    reader: &mut PatternReader<'a>,
    values: &mut Values<'a>,
) -> Result<(), Malformed> {
    let text = definition.as_bytes();
    let is_unknown = options.unknown_variables.iter().any(|name| name == defined_name(definition));
    let whole = Span::new(0, text.len());
    let mut cursor = Cursor::new(text, whole);
    let mut before = cursor.take_before(b'=').ok_or_else(|| cursor.problem("expected `NAME=VALUE`"))?;
    if !before.eat("#") {
        let name = if before.sees("@") { None } else { before.name() };
        let name = name.filter(|_| before.is_done()).ok_or_else(|| before.problem("invalid variable name"))?;
        let name = reader.names.define_string(text, name)?;
        // Of two definitions of a string the first holds, and of a number the last.
        if matches!(values.get(name.id), Value::Undefined) {
            values.define(text, name, if is_unknown { Value::Lost } else { Value::Text(cursor.rest(), None) });
        }
        return Ok(());
    }
    // With a colon for its `=` this is a numeric block, whose spans are valid in both spellings.
    let as_block = definition.replacen('=', ":", 1);
    let block = Block::parse(Cursor::new(as_block.as_bytes(), Span::new(1, text.len())))?;
    let numeric = reader.names.settle(text, block, None)?;
    match (numeric.defines, values.evaluate(&numeric.expression, whole, &mut reader.budget)) {
        (Some(name), Ok(number)) if is_unknown || (number.is_none() && !numeric.expression.is_empty()) => {
            values.define(text, name, Value::Lost)
        }
        (Some(name), Ok(Some(number))) => values.define(text, name, Value::Number(number)),
        (_, Err(Unusable::Undefined(name))) => return Err(Malformed::new(name, "it uses an undefined variable")),
        (_, Err(Unusable::Exhausted)) => {
            return Err(Malformed::new(whole, reader.budget.reason()).with_effect(Effect::PastLimit));
        }
        (_, Err(_)) => return Err(Malformed::new(whole, "its value cannot be computed")),
        _ => return Err(Malformed::new(whole, "expected `#NAME=EXPRESSION`")),
    }
    Ok(())
}
