//! Work in a URL's fragment, which a browser never sends: `work=`, then its stored bytes, compressed
//! with zlib and written in URL-safe base64. zlib's checksum is what catches a damaged link.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::TINFLStatus;

use super::{Unreadable, Work};
use crate::text::MAX_BYTES;

const KEY: &str = "work=";
const COMPRESSION_LEVEL: u8 = 7;

/// The fragment, without its `#`.
pub fn to_fragment(work: &Work) -> Result<String, Unreadable> {
    let bytes = super::to_bytes(work);
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let payload = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&bytes, COMPRESSION_LEVEL));
    // Markdown leaves punctuation off the end of a link. `AA` is a zero byte, and zlib has ended by then.
    let ending = if payload.ends_with(['_', '-']) { "AA" } else { "" };
    Ok(format!("{KEY}{payload}{ending}"))
}

/// The work in a link, or in its fragment with the `#`. `None` for any other text.
pub fn from_link(link: &str) -> Option<Result<Work, Unreadable>> {
    let (_, fragment) = link.trim().split_once('#').filter(|(address, _)| !address.contains(char::is_whitespace))?;
    fragment.strip_prefix(KEY).map(decode)
}

fn decode(payload: &str) -> Result<Work, Unreadable> {
    // Mail wraps a link, a sentence or brackets give it punctuation, and the address bar escapes both.
    let payload = percent_encoding::percent_decode_str(payload).decode_utf8_lossy().replace(char::is_whitespace, "");
    let payload = payload.trim_end_matches(|it: char| it.is_ascii_punctuation() && !matches!(it, '_' | '-'));
    let compressed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| Unreadable::Damaged)?;
    match miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&compressed, MAX_BYTES) {
        Ok(bytes) => super::from_bytes(&bytes),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(Unreadable::TooLarge),
        Err(_) => Err(Unreadable::Damaged),
    }
}
