//! Reads only the outside of a message, so that a newer Chrome cannot break decoding.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<'a> {
    pub id: Option<u64>,
    pub method: Option<&'a str>,
    pub session_id: Option<&'a str>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    pub error: Option<ResponseError>,
}

#[derive(Deserialize)]
pub struct ResponseError {
    #[serde(default)]
    pub message: String,
    #[serde(default)]
    pub data: serde_json::Value,
}

/// The id of a reply that cannot be parsed, so that its caller fails and does not hang.
pub fn parse_leading_id(message: &str) -> Option<u64> {
    let digits = message.strip_prefix("{\"id\":")?;
    digits[..digits.find(|c: char| !c.is_ascii_digit())?].parse().ok()
}

/// Rewrites escapes of unpaired surrogates to `\ufffd`: JavaScript strings allow them, Rust's do not.
pub fn repair_surrogates(json: &mut [u8]) {
    let read_unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut next = 0;
    while let Some(found) = json.get(next..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        let at = next + found;
        next = at + 2;
        match read_unit(json, at) {
            Some(0xd800..=0xdbff) if matches!(read_unit(json, at + 6), Some(0xdc00..=0xdfff)) => next = at + 12,
            Some(0xd800..=0xdfff) => json[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::sample::select;

    use super::*;

    static UNITS: [u16; 8] = [0x61, 0x5c, 0x75, 0xd83d, 0xde00, 0xdbff, 0xdc00, 0x20ac];

    proptest::proptest! {
        #[test]
        fn repaired_strings_decode_as_lossy_utf16(text in vec(select(&UNITS), 0..8)) {
            let escape = |unit: &u16| if *unit == 0x5c { "\\\\".into() } else { format!("\\u{unit:04x}") };
            let mut json = format!("\"{}\"", text.iter().map(escape).collect::<String>()).into_bytes();
            repair_surrogates(&mut json);
            assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), String::from_utf16_lossy(&text));
        }
    }

    #[test]
    fn text_that_only_looks_like_an_escape_stays() {
        let mut json = br#""\\ud83d" \ud8 \"#.to_vec();
        let original = json.clone();
        repair_surrogates(&mut json);
        assert_eq!(json, original);
    }
}
