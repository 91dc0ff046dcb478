//! Bracket expressions, such as `[^a-z[:digit:]]`. Within one a backslash is a backslash.

use crate::filecheck::cursor::Cursor;

/// POSIX's names for the ASCII characters in order, with `/` between synonyms. Letters have none.
const CHARACTER_NAMES: &str = "NUL SOH STX ETX EOT ENQ ACK BEL/alert BS/backspace HT/tab LF/newline \
    VT/vertical-tab FF/form-feed CR/carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC \
    IS4/FS IS3/GS IS2/RS IS1/US space exclamation-mark quotation-mark number-sign dollar-sign percent-sign \
    ampersand apostrophe left-parenthesis right-parenthesis asterisk plus-sign comma hyphen/hyphen-minus \
    period/full-stop slash/solidus zero one two three four five six seven eight nine colon semicolon \
    less-than-sign equals-sign greater-than-sign question-mark commercial-at left-square-bracket \
    backslash/reverse-solidus right-square-bracket circumflex/circumflex-accent underscore/low-line \
    grave-accent left-brace/left-curly-bracket vertical-line right-brace/right-curly-bracket tilde DEL";

/// Each class as pairs of a first and a last byte.
const CLASSES: [(&str, &str); 12] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("blank", "\t\t  "),
    ("cntrl", "\x01\x1f\x7f\x7f"),
    ("digit", "09"),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("xdigit", "09AFaf"),
];

const UNCLOSED: &str = "this `[` has no `]`";
const BAD_RANGE: &str = "invalid range in brackets; a plain `-` goes first or last";

#[derive(Clone, Copy, Debug, Default)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub const ANY_IN_LINE: ByteSet = ByteSet([!(1 << b'\n'), !0, !0, !0]);

    pub fn of(byte: u8) -> ByteSet {
        let mut set = ByteSet::default();
        set.insert(byte);
        set
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    /// LLVM orders bytes as signed numbers.
    fn insert_range(&mut self, first: u8, last: u8) -> Result<(), &'static str> {
        let range = first.cast_signed()..=last.cast_signed();
        if range.is_empty() {
            return Err(BAD_RANGE);
        }
        range.for_each(|byte| self.insert(byte.cast_unsigned()));
        Ok(())
    }

    fn add_other_cases(&mut self) {
        const CAPITALS: u64 = ((1 << 26) - 1) << (b'A' % 64);
        let letters = (self.0[1] | self.0[1] >> 32) & CAPITALS;
        self.0[1] |= letters | letters << 32;
    }
}

/// Reads what follows a `[`.
pub fn read_bracket(cursor: &mut Cursor, ignores_case: bool) -> Result<ByteSet, &'static str> {
    let mut set = ByteSet::default();
    let negated = cursor.eat("^");
    if let Some(byte @ (b']' | b'-')) = cursor.peek() {
        cursor.at += 1;
        set.insert(byte);
    }
    while !cursor.eat("]") {
        if cursor.sees("-]") {
            cursor.at += 1;
            set.insert(b'-');
        } else {
            read_member(cursor, &mut set)?;
        }
    }
    if ignores_case {
        set.add_other_cases();
    }
    if negated {
        set = ByteSet(std::array::from_fn(|word| !set.0[word] & ByteSet::ANY_IN_LINE.0[word]));
    }
    Ok(set)
}

fn read_member(cursor: &mut Cursor, set: &mut ByteSet) -> Result<(), &'static str> {
    if cursor.sees("-") {
        return Err(BAD_RANGE);
    }
    if cursor.eat("[:") {
        let name = cursor.take_while(|byte| byte.is_ascii_alphabetic());
        let class = CLASSES.iter().find(|(known, _)| known.as_bytes() == name).filter(|_| cursor.eat(":]"));
        let (_, ranges) = class.ok_or("unknown character class; there are `[:alpha:]`, `[:digit:]` and the like")?;
        return ranges.as_bytes().chunks(2).try_for_each(|range| set.insert_range(range[0], range[1]));
    }
    if cursor.eat("[=") {
        if cursor.sees("-") || cursor.sees("]") {
            return Err("invalid equivalence class");
        }
        set.insert(read_named_byte(cursor, b"=]")?);
        return Ok(());
    }
    let first = read_byte(cursor)?;
    let last = if !cursor.sees("-]") && cursor.eat("-") { read_byte(cursor)? } else { first };
    set.insert_range(first, last)
}

fn read_byte(cursor: &mut Cursor) -> Result<u8, &'static str> {
    if cursor.eat("[.") { read_named_byte(cursor, b".]") } else { cursor.take().ok_or(UNCLOSED) }
}

fn read_named_byte(cursor: &mut Cursor, closer: &[u8]) -> Result<u8, &'static str> {
    let rest = cursor.rest();
    let name = &rest[..rest.windows(closer.len()).position(|pair| pair == closer).ok_or(UNCLOSED)?];
    cursor.at += name.len() + closer.len();
    if let [byte] = name {
        return Ok(*byte);
    }
    let mut named = (0..0x80_u8).filter(|byte| !byte.is_ascii_alphabetic()).zip(CHARACTER_NAMES.split(' '));
    let found = named.find(|(_, names)| names.split('/').any(|known| known.as_bytes() == name));
    found.map(|(byte, _)| byte).ok_or("unknown name for a character")
}
