//! The forms in which a secret can appear in a page, a request or a response. No I/O.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tabd_protocol::text::quote;

const URI_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');
const URI_STRICT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// As `read` writes it.
fn escape_markdown(value: &str) -> String {
    value.chars().flat_map(|c| "\\*_`[]".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// A page with no title is called by its URL, of which Chrome decodes all but the separators.
fn encode_as_title(value: &str, space: &str) -> String {
    let encode = |c: char| match c {
        ' ' => space.into(),
        c if "#$%&+,/:;=?@\\".contains(c) => format!("%{:02X}", c as u32),
        c => c.to_string(),
    };
    value.chars().map(encode).collect()
}

pub fn list_encodings(value: &str) -> Vec<String> {
    let unquote = |quoted: &str| quoted[1..quoted.len() - 1].to_owned();
    let json = unquote(&quote(value));
    let ascii_json = json.chars().map(|c| match c.is_ascii() {
        true => c.to_string(),
        false => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    });
    let mut all = vec![
        value.into(),
        // As a page shows it.
        tabd_protocol::text::normalize_whitespace(value),
        unquote(&quote(&tabd_protocol::text::normalize_whitespace(value))),
        utf8_percent_encode(value, URI_COMPONENT).to_string(),
        utf8_percent_encode(value, URI_STRICT).to_string(),
        url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        url::Url::parse(&format!("http://h/?{value}"))
            .ok()
            .and_then(|url| url.query().filter(|_| !value.contains('#')).map(String::from))
            .unwrap_or(value.into()),
        html_escape::encode_text(value).into(),
        html_escape::encode_double_quoted_attribute(value).into(),
        unquote(&quote(&json)),
        ascii_json.collect(),
        json,
        escape_markdown(value),
    ];
    let titles = ["+", " ", "%20"].map(|space| encode_as_title(value, space));
    all.extend(titles.iter().map(|title| unquote(&quote(title))).chain(titles.clone()));
    all.sort();
    all.dedup();
    all
}
