//! Encodes the params of a typed call, and decodes its result.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{Common, Error, Method, Result, decode};

/// A result as its caller receives it: a [`Reply`](crate::Reply) after notices and masking.
#[derive(Debug)]
pub struct Response<T> {
    /// Starts with one line per notice.
    pub text: String,
    pub notices: Vec<String>,
    pub data: T,
}

impl<T: DeserializeOwned> Response<T> {
    /// Fails if a required field is absent, as in the results of a `text_only` caller.
    pub fn from_value(result: Value) -> Result<Self> {
        let text = result["text"].as_str().unwrap_or_default().to_owned();
        let notices = Vec::<String>::deserialize(&result["notices"]).unwrap_or_default();
        Ok(Self { text, notices, data: decode(result)? })
    }
}

impl<T> Response<T> {
    pub fn get_text_without_notices(&self) -> &str {
        strip_notices(&self.text, self.notices.len())
    }
}

/// Returns a result's `text` without its `notice_count` leading lines.
pub fn strip_notices(text: &str, notice_count: usize) -> &str {
    text.splitn(notice_count + 1, '\n').last().unwrap_or_default()
}

/// Merges `params` and `common` into one object, without the fields that are `None`. `params` take precedence.
pub fn encode_params<M: Method>(params: M, common: Common) -> Result<Value> {
    let mut encoded = serde_json::to_value(params).map_err(Error::internal)?;
    if let Value::Object(fields) = &mut encoded
        && let Value::Object(common_fields) = serde_json::to_value(common).map_err(Error::internal)?
    {
        for (name, value) in common_fields {
            fields.entry(name).or_insert(value);
        }
    }
    Ok(encoded)
}

/// Deserializes an enum field of a result. Its value is masked if it equals a secret, and then is no variant.
pub(crate) fn deserialize_or_default<'de, D, T>(deserializer: D) -> std::result::Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    Ok(serde_json::from_value(Value::deserialize(deserializer)?).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::methods::{Content, SessionClose, Snapshot};
    use crate::text::MASK;

    #[test]
    fn omitted_params_stay_omitted() {
        let params = Snapshot { limit: Some(5), ..Snapshot::default() };
        let common = Common { timeout_ms: Some(100), ..Common::default() };
        assert_eq!(encode_params(params, common).unwrap(), json!({"limit": 5, "timeoutMs": 100}));
    }

    #[test]
    fn method_params_override_common_params() {
        let params = SessionClose { session: Some("explicit".into()) };
        let common = Common { session: Some("common".into()), ..Common::default() };
        assert_eq!(encode_params(params, common).unwrap(), json!({"session": "explicit"}));
    }

    #[test]
    fn masked_result_with_notices_is_decoded() {
        let result = json!({
            "text": "note: a tab opened\nfirst\nsecond", "notices": ["a tab opened"], "masked": true,
            "url": "about:blank", "title": "", "format": MASK, "content": "first",
        });
        let response = Response::<Content>::from_value(result).unwrap();
        assert_eq!(response.get_text_without_notices(), "first\nsecond");
        assert_eq!(response.data.content, "first");
    }
}
