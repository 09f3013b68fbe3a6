//! Validates the params of a route, and builds its rule.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use tabd_protocol::methods::{Headers, Route};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, Result};

use super::{Effect, Rule};
use crate::call_context::CallContext;

const MAX_MOCK_BYTES: u64 = 32 << 20;

fn check_headers(headers: &Headers) -> Result<()> {
    let is_invalid = |(name, value): &(&String, &String)| {
        name.parse::<http::HeaderName>().is_err() || value.parse::<http::HeaderValue>().is_err()
    };
    headers
        .iter()
        .find(is_invalid)
        .map_or(Ok(()), |(name, _)| Err(Error::invalid(format!("{} is not a valid header", quote_truncated(name, 80)))))
}

/// `body_file` has passed the caller's policy.
async fn build_mock(route: &Route, body_file: Option<&Path>) -> Result<Option<Effect>> {
    let is_json =
        |text: &str| serde_json::from_str::<Value>(text).is_ok_and(|value| value.is_object() || value.is_array());
    let (body, kind): (Vec<u8>, &str) = match (&route.body, body_file) {
        (None, None) if route.status.is_none() => return Ok(None),
        (None, None) => (Vec::new(), "text/plain"),
        (Some(Value::String(text)), None) if is_json(text) => (text.as_str().into(), "application/json"),
        (Some(Value::String(text)), None) if text.trim_start().starts_with('<') => {
            (text.as_str().into(), "text/html; charset=utf-8")
        }
        (Some(Value::String(text)), None) => (text.as_str().into(), "text/plain; charset=utf-8"),
        (Some(value), None) => (value.to_string().into(), "application/json"),
        (None, Some(path)) => {
            let owned = path.to_owned();
            let read = tokio::task::spawn_blocking(move || crate::security::read_file(&owned, MAX_MOCK_BYTES));
            (
                read.await.map_err(Error::internal)??,
                mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream"),
            )
        }
        _ => return Err(Error::invalid("give either `body` or `path`")),
    };
    let mut headers = Headers::from([("Content-Type".into(), route.content_type.clone().unwrap_or(kind.into()))]);
    headers.extend(route.response_headers.iter().flatten().map(|(name, value)| (name.to_lowercase(), value.clone())));
    check_headers(&headers)?;
    let status = Some(route.status.unwrap_or(200)).filter(|status| (200..600).contains(status));
    Ok(Some(Effect::Mock {
        status: status.ok_or_else(|| Error::invalid("`status` is from 200 to 599"))?,
        headers,
        body: body.into(),
    }))
}

/// A rule with no id yet.
pub async fn build_rule(call: &CallContext, params: &Route, body_file: Option<&Path>) -> Result<Rule> {
    if params.pattern.is_empty() {
        return Err(Error::invalid("`pattern` must not be empty"));
    } else if params.times == Some(0) {
        return Err(Error::invalid("`times` must be at least 1, got 0"));
    }
    let mut added = params.headers.clone().unwrap_or_default();
    // A secret goes only to an origin that the pattern names literally.
    let literal_prefix =
        params.pattern.split('*').next().filter(|start| start.matches('/').count() >= 3 || *start == params.pattern);
    let origin = literal_prefix
        .and_then(|start| url::Url::parse(start).ok())
        .filter(url::Url::has_host)
        .map(|url| url.origin().ascii_serialization());
    let mut has_secret = false;
    for value in added.values_mut() {
        let expanded = call.expand(value, origin.as_deref().unwrap_or("a pattern that names no origin")).await?;
        *value = expanded.text;
        has_secret |= expanded.has_secret;
    }
    check_headers(&added)?;

    let effect = match (build_mock(params, body_file).await?, params.fail, added.is_empty()) {
        (Some(mock), None, true) => mock,
        (None, Some(failure), true) => Effect::Fail(failure),
        (None, None, is_empty) if !is_empty || params.delay_ms.is_some() => Effect::Pass(added),
        _ => {
            return Err(Error::invalid("give one of a response, `fail` and `headers`, or `delayMs`")
                .hint("`responseHeaders` are those of a mocked response"));
        }
    };
    let has_secret_body =
        matches!(&effect, Effect::Mock { body, .. } if call.redactor().contains_secret(&String::from_utf8_lossy(body)));
    Ok(Rule {
        id: 0,
        source: Arc::new(params.clone()),
        has_secret_body,
        pattern: params.pattern.clone(),
        method: params.method.clone(),
        origin: origin.filter(|_| has_secret),
        effect,
        delay_ms: params.delay_ms.unwrap_or(0),
        times: params.times,
        hits: 0,
    })
}
