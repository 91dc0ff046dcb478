//! How a number is written in the input: `%u`, `%d`, `%x` or `%X`, with a precision and perhaps `0x`.

use num_bigint::{BigInt, Sign};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Unsigned,
    Signed,
    LowerHex,
    UpperHex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    pub notation: Notation,
    /// The least number of digits.
    pub precision: u32,
    /// Whether `0x` comes first.
    pub prefixed: bool,
}

impl Format {
    pub(super) fn radix(self) -> u32 {
        if matches!(self.notation, Notation::LowerHex | Notation::UpperHex) { 16 } else { 10 }
    }

    fn prefix(self) -> &'static str {
        if self.prefixed { "0x" } else { "" }
    }

    /// A regex for any number in this format. Zeros pad only as far as the precision.
    pub fn wildcard(self) -> String {
        let (lead, letters) = match self.notation {
            Notation::Unsigned => ("", ""),
            Notation::Signed => ("-?", ""),
            Notation::LowerHex => (self.prefix(), "a-f"),
            Notation::UpperHex => (self.prefix(), "A-F"),
        };
        match self.precision {
            0 => format!("{lead}[0-9{letters}]+"),
            precision => format!("{lead}([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{precision}}}"),
        }
    }

    /// `None` for a negative number in a format that has no sign.
    pub fn write(self, value: &BigInt) -> Option<String> {
        let sign = match value.sign() {
            Sign::Minus if self.notation != Notation::Signed => return None,
            Sign::Minus => "-",
            _ => "",
        };
        let mut digits = value.magnitude().to_str_radix(self.radix());
        if self.notation == Notation::UpperHex {
            digits.make_ascii_uppercase();
        }
        let zeros = "0".repeat((self.precision as usize).saturating_sub(digits.len()));
        Some([sign, self.prefix(), &zeros, &digits].concat())
    }

    /// The value of text that [`Self::wildcard`] matched. As in FileCheck, it is zero after the `0X`
    /// that `--ignore-case` lets through.
    pub fn read(self, text: &[u8]) -> BigInt {
        let digits = text.strip_prefix(self.prefix().as_bytes());
        digits.and_then(|digits| BigInt::parse_bytes(digits, self.radix())).unwrap_or_default()
    }
}
