//! Exports a tab's requests as HAR 1.2.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{StreamExt, stream};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use tabd_protocol::VERSION;
use tabd_protocol::methods::{Har, Headers, SavedFile};
use tabd_protocol::text::count;
use tokio::time::Instant;
use url::{Position, Url};

use super::requests::{BODY_TIMEOUT, ResponseBody, read_bodies};
use super::save_file;
use crate::call_context::Response;
use crate::network::Request;
use crate::security::{MASK, Redactor, SecretSet, mask_headers};
use crate::session::Call;
use crate::tab::Tab;

/// Chrome keeps no larger body either.
const MAX_HAR_BODY_BYTES: u64 = 16 << 20;
const CONCURRENT_BODY_READS: usize = 32;
/// The time for all bodies, as a multiple of the timeout for one.
const BODY_TIMEOUT_FACTOR: u32 = 8;
/// The characters that browsers leave in a URL, but that are invalid in a URI.
const INVALID_URI_CHARACTERS: &AsciiSet =
    &CONTROLS.add(b'{').add(b'}').add(b'[').add(b']').add(b'|').add(b'^').add(b'`').add(b'\\');

/// Whether the entry should have a response body and has none.
fn lacks_body(entry: &Value) -> bool {
    entry["response"]["content"]["comment"].is_string()
}

/// The values are credentials, and are masked.
fn list_cookies<'a>(pairs: impl Iterator<Item = &'a str>) -> Value {
    pairs.filter_map(|pair| pair.split_once('=')).map(|(name, _)| json!({"name": name.trim(), "value": MASK})).collect()
}

fn list_pairs(pairs: impl IntoIterator<Item = (String, String)>) -> Value {
    pairs.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
}

fn list_headers(call: &Call, mut headers: Headers) -> Value {
    if mask_headers(&mut headers) {
        call.effects.mark_masked();
    }
    list_pairs(headers)
}

fn encode_uri(url: &Url) -> String {
    let path_and_query = utf8_percent_encode(&url[Position::BeforePath..Position::AfterQuery], INVALID_URI_CHARACTERS);
    format!("{}{path_and_query}", &url[..Position::BeforePath])
}

fn get_http_version(request: &Request) -> String {
    if request.protocol.is_empty() { "HTTP/1.1".into() } else { request.protocol.to_uppercase() }
}

fn build_request(call: &Call, request: &Request, body: Option<String>) -> Value {
    let headers = &request.request_headers;
    let url = call.mask(request.summary.url.clone()).parse::<Url>().ok();
    let cookies = headers.get("cookie").unwrap_or_default();
    let mut output = json!({
        "method": request.summary.method,
        "url": url.as_ref().map(encode_uri),
        "httpVersion": get_http_version(request),
        "cookies": list_cookies(cookies.split(';')),
        "headers": list_headers(call, headers.all()),
        "queryString": list_pairs(url.iter().flat_map(|url| url.query_pairs().into_owned())),
        "headersSize": -1,
        "bodySize": body.as_ref().map_or(0, String::len),
    });
    if let Some(text) = body {
        output["postData"] = json!({"mimeType": headers.get("content-type").unwrap_or_default(), "text": text});
    }
    output
}

fn build_content(request: &Request, body: Option<ResponseBody>) -> Value {
    let mime_type = if request.mime.is_empty() { "x-unknown" } else { request.mime.as_str() };
    let mut content = json!({"size": request.summary.bytes, "mimeType": mime_type});
    let is_bodiless = request.is_redirect
        || request.is_stream()
        || matches!(request.summary.status, None | Some(0 | 204 | 304))
        || request.summary.method == "HEAD";
    match body {
        Some(ResponseBody::Text(text)) => {
            content["size"] = text.len().into();
            content["text"] = text.into();
        }
        Some(ResponseBody::Binary(bytes)) => {
            content["size"] = bytes.len().into();
            content["text"] = BASE64_STANDARD.encode(bytes).into();
            content["encoding"] = "base64".into();
        }
        None if is_bodiless => {}
        None => content["comment"] = "the browser no longer has the body".into(),
    }
    content
}

fn build_response(call: &Call, request: &Request, body: Option<ResponseBody>) -> Value {
    let headers = &request.response_headers;
    let status = request.summary.status.unwrap_or(0);
    let status_text = http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
    let cookies = headers.get("set-cookie").unwrap_or_default();
    let mut output = json!({
        "status": status,
        "statusText": status_text.unwrap_or_default(),
        "httpVersion": get_http_version(request),
        "cookies": list_cookies(cookies.lines()),
        "headers": list_headers(call, headers.all()),
        "content": null,
        "redirectURL": headers.get("location").unwrap_or_default(),
        "headersSize": -1,
        "bodySize": -1,
    });
    // Assigned separately, because `json!` would copy the body.
    output["content"] = build_content(request, body);
    if let Some(failure) = &request.summary.failure {
        output["_error"] = failure.as_str().into();
    }
    output
}

async fn build_entry(call: &Call, tab: &Tab, request: &Request, deadline: Instant) -> Value {
    let (sent, received) = if request.summary.bytes <= MAX_HAR_BODY_BYTES {
        read_bodies(call, tab, request, deadline).await
    } else {
        (request.short_body.clone(), None)
    };
    let timing = request.timing();
    let phases = [timing.blocked, timing.dns, timing.connect, timing.send, timing.wait, timing.receive];
    let total_ms: f64 = phases.iter().map(|phase| phase.max(0.0)).sum();
    let started = jiff::Timestamp::from_millisecond((request.wall_time * 1000.0) as i64).unwrap_or_default();
    let mut entry = json!({
        "startedDateTime": format!("{started:.3}"),
        "time": total_ms,
        "request": build_request(call, request, sent),
        "response": null,
        "cache": {},
        "timings": timing,
        "_resourceType": request.kind(),
    });
    entry["response"] = build_response(call, request, received);
    entry
}

fn is_credential_name(name: &str) -> bool {
    let name = name.to_lowercase().replace(['-', '_'], "");
    ["passw", "secret", "token", "apikey"].iter().any(|keyword| name.contains(keyword)) && !name.ends_with("type")
}

/// Collects the values with credential-like names from the URLs, form data and JSON at any depth of `value`.
fn collect_credentials(value: &Value, credentials: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for item in items {
                collect_credentials(item, credentials);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                credentials.extend(field.as_str().filter(|_| is_credential_name(name)).map(String::from));
                collect_credentials(field, credentials);
            }
        }
        Value::String(text) if text.starts_with(['{', '[']) => {
            collect_credentials(&serde_json::from_str(text).unwrap_or_default(), credentials)
        }
        Value::String(text) if !text.contains(char::is_whitespace) => {
            let pairs = url::form_urlencoded::parse(text.rsplit('?').next().unwrap_or_default().as_bytes());
            credentials
                .extend(pairs.filter(|(name, _)| is_credential_name(name)).map(|(_, secret)| secret.into_owned()));
        }
        _ => {}
    }
}

/// Masks the page's own credentials where they follow their names. RPC responses keep them, to stay readable.
fn mask_credentials(entry: &mut Value) -> bool {
    let mut credentials = Vec::new();
    collect_credentials(entry, &mut credentials);
    let secrets = Arc::new(SecretSet::default());
    for credential in &credentials {
        secrets.add_keyed_credential(credential);
    }
    for pair in entry["request"]["queryString"].as_array_mut().into_iter().flatten() {
        if pair["name"].as_str().is_some_and(is_credential_name) {
            pair["value"] = MASK.into();
        }
    }
    Redactor::new([&secrets]).mask_value(entry)
}

pub async fn har(call: &Call, Har { path }: Har) -> Response<SavedFile> {
    let path = call.path(&path)?;
    let tab = call.get_tab().await?;
    let requests = tab.requests.list(|_| true);
    let dropped_count = tab.requests.dropped_count();
    let deadline = call.get_deadline_within(BODY_TIMEOUT * BODY_TIMEOUT_FACTOR);
    let reads: Vec<_> = requests.iter().map(|request| build_entry(call, &tab, request, deadline)).collect();
    let mut entries: Vec<Value> = stream::iter(reads).buffered(CONCURRENT_BODY_READS).collect().await;
    let redactor = call.redactor();
    for entry in &mut entries {
        let had_credentials = mask_credentials(entry);
        let had_secrets = redactor.mask_value(entry);
        if had_credentials || had_secrets {
            call.effects.mark_masked();
        }
    }
    let mut omissions = Vec::new();
    if dropped_count > 0 {
        omissions.push(format!("{} were dropped", count(dropped_count as usize, "older request")));
    }
    let missing_body_count = entries.iter().filter(|entry| lacks_body(entry)).count();
    if missing_body_count > 0 {
        omissions.push(format!("the browser no longer has the bodies of {}", count(missing_body_count, "response")));
    }
    let mut archive = json!({"log": {"version": "1.2", "creator": {"name": "tabd", "version": VERSION}}});
    if !omissions.is_empty() {
        archive["log"]["comment"] = omissions.join("; ").into();
    }
    archive["log"]["entries"] = entries.into();
    let content = format!("{archive:#}\n").into_bytes();
    let mut saved = save_file(&path, content, 0o600, &count(requests.len(), "request")).await?;
    saved.text.extend(omissions.iter().map(|omission| format!("\n({omission})")));
    Ok(saved)
}
