//! The one boundary between the engine's UTF-8 offsets and the browser's UTF-16 ones.

/// Converts the offsets of one text, each way, in logarithmic time.
#[derive(Debug, Default)]
pub struct Units {
    /// Where each character that is not ASCII ends, in bytes and in UTF-16 units.
    ends: Vec<(u32, u32)>,
}

impl Units {
    pub fn new(text: &str) -> Units {
        let mut ends = Vec::new();
        if !text.is_ascii() {
            let mut units = 0;
            for (at, character) in text.char_indices() {
                units += character.len_utf16() as u32;
                if !character.is_ascii() {
                    ends.push(((at + character.len_utf8()) as u32, units));
                }
            }
        }
        Units { ends }
    }

    /// `byte` must be at a character boundary.
    pub fn to_utf16(&self, byte: u32) -> u32 {
        let (bytes, units) = self.last_end(|&(bytes, _)| bytes <= byte);
        units + (byte - bytes)
    }

    /// The answer may lie inside a character, if `unit` does.
    pub fn to_utf8(&self, unit: u32) -> u32 {
        let (bytes, units) = self.last_end(|&(_, units)| units <= unit);
        bytes.saturating_add(unit - units)
    }

    fn last_end(&self, passed: impl Fn(&(u32, u32)) -> bool) -> (u32, u32) {
        self.ends[..self.ends.partition_point(passed)].last().copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library_at_every_boundary() {
        let text = "é x 漢字 🙂 %v";
        let units = Units::new(text);
        for byte in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
            let unit = text[..byte].encode_utf16().count() as u32;
            assert_eq!(units.to_utf16(byte as u32), unit);
            assert_eq!(units.to_utf8(unit), byte as u32);
        }
    }
}
