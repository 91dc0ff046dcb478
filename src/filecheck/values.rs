//! What each variable stands for, at one moment of a run.

use num_bigint::BigInt;

use super::budget::{Budget, Exhausted, Limit};
use super::names::Name;
use super::numeric::{MAX_DIGITS, Term};
use super::pattern::Pattern;
use crate::text::Span;

/// The size of the largest result of an operation: that of a number of [`MAX_DIGITS`] hexadecimal digits.
const MAX_BITS: u64 = 4 * MAX_DIGITS as u64;

#[derive(Clone, Debug, Default)]
pub enum Value<'a> {
    #[default]
    Undefined,
    /// With its place in the folded input, unless it comes from a flag.
    Text(&'a [u8], Option<Span>),
    Number(BigInt),
    /// It stands for anything: only lit knows its value or, in an explanation, its definition did not match.
    Lost,
}

/// Why a pattern cannot be searched for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusable {
    /// The span of a name that has no value.
    Undefined(Span),
    /// The span of a block that divides by zero, or is negative in a format with no sign.
    Unwritable(Span),
    Exhausted,
}

impl From<Exhausted> for Unusable {
    fn from(_: Exhausted) -> Unusable {
        Unusable::Exhausted
    }
}

#[derive(Clone, Default)]
pub struct Values<'a> {
    by_id: Vec<Value<'a>>,
    /// The variables that `--enable-var-scope` will clear.
    locals: Vec<usize>,
}

impl<'a> Values<'a> {
    pub fn get(&self, id: usize) -> &Value<'a> {
        self.by_id.get(id).unwrap_or(const { &Value::Undefined })
    }

    pub fn set(&mut self, id: usize, is_global: bool, value: Value<'a>) {
        if id >= self.by_id.len() {
            self.by_id.resize(id + 1, Value::Undefined);
        }
        if !is_global && matches!(self.by_id[id], Value::Undefined) {
            self.locals.push(id);
        }
        self.by_id[id] = value;
    }

    /// `text` is what the name's span is of.
    pub fn define(&mut self, text: &[u8], name: Name, value: Value<'a>) {
        self.set(name.id, text[name.span.start as usize] == b'$', value);
    }

    /// The present values of the variables that these patterns define.
    pub fn save<'p>(&self, patterns: impl Iterator<Item = &'p Pattern<'p>>) -> Vec<(usize, Value<'a>)> {
        patterns.flat_map(Pattern::definitions).map(|name| (name.id, self.get(name.id).clone())).collect()
    }

    pub fn restore(&mut self, saved: Vec<(usize, Value<'a>)>) {
        for (id, value) in saved {
            if let Some(slot) = self.by_id.get_mut(id) {
                *slot = value;
            }
        }
    }

    pub fn clear_locals(&mut self) {
        for id in self.locals.drain(..) {
            self.by_id[id] = Value::Undefined;
        }
    }

    /// The value of the expression in `block`, or `None` if it rests on a lost variable.
    pub fn evaluate(&self, terms: &[Term<Name>], block: Span, budget: &mut Budget) -> Result<Option<BigInt>, Unusable> {
        let mut stack: Vec<BigInt> = Vec::new();
        for term in terms {
            let value = match term {
                Term::Number(number) => number.clone(),
                Term::Variable(name) => match self.get(name.id) {
                    Value::Number(number) => number.clone(),
                    Value::Lost => return Ok(None),
                    _ => return Err(Unusable::Undefined(name.span)),
                },
                Term::Operator(operator) => {
                    let (right, left) = (stack.pop().unwrap_or_default(), stack.pop().unwrap_or_default());
                    operator.apply(left, right).ok_or(Unusable::Unwritable(block))?
                }
            };
            spend_on_number(budget, value.bits())?;
            stack.push(value);
        }
        Ok(stack.pop())
    }
}

/// Multiplying, reading and writing a number take time quadratic in its size.
pub fn spend_on_number(budget: &mut Budget, bits: u64) -> Result<(), Exhausted> {
    if bits > MAX_BITS {
        Err(budget.exceed(Limit::NumberDigits(MAX_DIGITS)))
    } else {
        budget.spend(8 + (bits as usize / 64).pow(2))
    }
}
