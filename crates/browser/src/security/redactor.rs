//! Masks secrets, passwords, cookies and credentials in what leaves the daemon. No I/O.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;
use tabd_protocol::methods::Headers;
pub use tabd_protocol::text::MASK;

use super::secret_set::{Matcher, Rule, SecretSet};

const CREDENTIAL_HEADERS: [&str; 7] = ["cookie", "authorization", "api-key", "apikey", "token", "secret", "password"];
const HEADER_FIELDS: [&str; 3] = ["headers", "requestHeaders", "responseHeaders"];
/// The fields of a result that hold a page's or a script's own data, where a number may be a secret.
const DATA_FIELDS: [&str; 4] = ["value", "outputs", "details", "data"];

fn is_credential_header(name: &str) -> bool {
    let name = name.to_lowercase();
    CREDENTIAL_HEADERS.iter().any(|word| name.contains(word)) && !name.starts_with("access-control")
}

/// Masks the values of credential headers, and says whether there were any.
pub fn mask_headers(headers: &mut Headers) -> bool {
    let mut has_masked = false;
    for (_, value) in headers.iter_mut().filter(|(name, _)| is_credential_header(name)) {
        *value = MASK.into();
        has_masked = true;
    }
    has_masked
}

/// The secrets of some [`SecretSet`]s, as they were when it was made.
pub struct Redactor {
    matchers: Vec<Arc<Matcher>>,
    masks_credentials: bool,
}

impl Redactor {
    pub fn new<'a>(sets: impl IntoIterator<Item = &'a Arc<SecretSet>>) -> Self {
        Self { matchers: sets.into_iter().filter_map(|set| set.matcher()).collect(), masks_credentials: true }
    }

    /// Leaves cookies and credential headers, for a caller who asked for them.
    pub fn revealing_credentials(self) -> Self {
        Self { masks_credentials: false, ..self }
    }

    /// Whether there is any named secret or password.
    pub fn has_secrets(&self) -> bool {
        self.matchers.iter().any(|matcher| matcher.has_secrets)
    }

    pub fn is_password(&self, text: &str) -> bool {
        self.matchers.iter().any(|matcher| matcher.passwords.iter().any(|password| password == text))
    }

    /// Whether the text holds a secret that could not be there by chance.
    pub fn contains_secret(&self, text: &str) -> bool {
        !self.find_by(text, |rule| rule == Rule::Anywhere).is_empty()
    }

    /// The byte ranges to mask, in order and disjoint.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        self.find_by(text, |rule| self.masks_credentials || !matches!(rule, Rule::Credential { .. }))
    }

    fn find_by(&self, text: &str, applies: impl Fn(Rule) -> bool) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> = self.matchers.iter().flat_map(|matcher| matcher.find(text, &applies)).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, previous| {
            let overlaps = next.start < previous.end;
            if overlaps {
                previous.end = previous.end.max(next.end);
            }
            overlaps
        });
        ranges
    }

    pub fn mask_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        replace_ranges(text, self.find(text))
    }

    /// Masks every string in a value, and says whether any changed.
    pub fn mask_value(&self, value: &mut Value) -> bool {
        self.mask_nested(value, false)
    }

    fn mask_nested(&self, value: &mut Value, is_data: bool) -> bool {
        match value {
            Value::String(text) => match self.mask_text(text) {
                Cow::Owned(masked) => {
                    *text = masked;
                    true
                }
                Cow::Borrowed(_) => false,
            },
            Value::Number(number) if is_data && !self.find(&number.to_string()).is_empty() => {
                *value = MASK.into();
                true
            }
            Value::Array(items) => {
                items.iter_mut().fold(false, |has_masked, item| self.mask_nested(item, is_data) | has_masked)
            }
            Value::Object(fields) => {
                let is_image = fields.contains_key("scale") && fields.contains_key("format");
                let mut has_masked = false;
                for (name, field) in fields.iter_mut().filter(|(name, _)| !is_image || *name != "data") {
                    if self.masks_credentials && HEADER_FIELDS.contains(&name.as_str()) {
                        has_masked |= mask_header_object(field);
                    }
                    has_masked |= self.mask_nested(field, is_data || DATA_FIELDS.contains(&name.as_str()));
                }
                // A short secret may equal the name of a field by chance.
                let mask_name =
                    |name: &str| replace_ranges(name, self.find_by(name, |rule| rule == Rule::Anywhere)).into_owned();
                if fields.keys().any(|name| self.contains_secret(name)) {
                    *fields =
                        std::mem::take(fields).into_iter().map(|(name, field)| (mask_name(&name), field)).collect();
                    has_masked = true;
                }
                has_masked
            }
            _ => false,
        }
    }
}

fn mask_header_object(headers: &mut Value) -> bool {
    let mut has_masked = false;
    for (name, value) in headers.as_object_mut().into_iter().flatten() {
        if value.is_string() && is_credential_header(name) {
            *value = MASK.into();
            has_masked = true;
        }
    }
    has_masked
}

fn replace_ranges(text: &str, ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    if ranges.is_empty() {
        return text.into();
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for range in ranges {
        masked.extend([&text[copied..range.start], MASK]);
        copied = range.end;
    }
    (masked + &text[copied..]).into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn create_redactor(fill: impl Fn(&SecretSet)) -> Redactor {
        let set = Arc::new(SecretSet::default());
        fill(&set);
        Redactor::new([&set])
    }

    #[test]
    fn a_secret_is_masked_in_each_encoding_and_when_truncated() {
        let redactor = create_redactor(|set| set.add_named("p@ss \"wörd\"/1_"));
        let text = r#"p@ss "wörd"/1_ p%40ss%20%22w%C3%B6rd%22%2F1_ p%40ss+%22w%C3%B6rd%22%2F1_ p@ss \"w\u00f6rd\"/1_ p@ss "wörd"/1\_ p@ss "w…"#;
        assert_eq!(redactor.mask_text(text), "••• ••• ••• ••• ••• •••");
    }

    #[test]
    fn a_common_password_is_masked_only_after_a_credential_key() {
        let redactor = create_redactor(|set| set.add_password("admin"));
        let text = r#"/admin/?user=admin&password=admin {"pwd": "admin"}"#;
        assert_eq!(redactor.mask_text(text), r#"/admin/?user=admin&password=••• {"pwd": "•••"}"#);
    }

    #[test]
    fn a_short_named_secret_is_masked_wherever_it_is_a_whole_value() {
        let redactor = create_redactor(|set| {
            set.add_named("admin");
            set.add_named("42");
        });
        let mut result = json!({
            "id": 42, "value": [42, 420], "admin": "admin",
            "text": r#"/admin/?a=admin&b=42 {"c":"42"} [42] hello admin. administrator"#,
        });
        assert!(redactor.mask_value(&mut result));
        let expected = json!({
            "id": 42, "value": ["•••", 420], "admin": "•••",
            "text": r#"/admin/?a=•••&b=••• {"c":"•••"} [42] hello admin. administrator"#,
        });
        assert_eq!(result, expected);
    }

    #[test]
    fn credentials_are_masked_only_where_they_stand_as_such() {
        let headers = json!({"Cookie": "order=ORD-2027-0001234567-0001234567; theme=purple", "Authorization": "Bearer abcdefgh1"});
        let redactor = create_redactor(|set| set.add_headers(&serde_json::from_value(headers.clone()).unwrap()));
        let data = "Order ORD-2027-0001234567-0001234567 at /?theme=purple, theme=purple&size=2, abcdefgh1";
        assert_eq!(redactor.mask_text(data), data);
        let original = json!([headers["Cookie"], headers["Authorization"], {"headers": {"X-Api-Key": "1"}}]);
        let mut masked = original.clone();
        assert!(redactor.mask_value(&mut masked));
        assert_eq!(masked, json!(["order=•••; theme=•••", "Bearer •••", {"headers": {"X-Api-Key": "•••"}}]));
        assert!(!redactor.revealing_credentials().mask_value(&mut original.clone()));
    }

    #[test]
    fn passwords_and_cookies_evict_no_named_secret() {
        let redactor = create_redactor(|set| {
            set.add_named("correct-horse-42");
            for index in 0..1100 {
                set.add_password(&format!("pw{index}"));
                set.add_cookie("id", &format!("value-{index}"));
            }
        });
        assert_eq!(redactor.mask_text("correct-horse-42"), MASK);
    }
}
