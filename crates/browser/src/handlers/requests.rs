//! Lists a tab's requests, and shows one in detail.

use std::time::Duration;

use serde_json::Value;
use tabd_protocol::methods::{self, *};
use tabd_protocol::text::{count, escape_truncated, lines_within, quote_truncated, size, truncate};
use tabd_protocol::{Error, ErrorKind, LogError, Reply, Result};
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::console::LOG_LIST_BYTES;
use crate::actions::load_error_body;
use crate::call_context::Response;
use crate::console::{format_location, is_library};
use crate::network::{Request, RequestLog, matches_url};
use crate::security::{mask_headers, write_file};
use crate::session::Call;
use crate::tab::Tab;

const SHOWN_BODY_BYTES: usize = 700;
const SHOWN_HEADERS_BYTES: usize = 450;
const SHOWN_MESSAGES_BYTES: usize = 1200;
const DEFAULT_BODY_BYTES: usize = 100_000;
const MAX_PDF_BYTES: usize = 1 << 30;
const MAX_ERROR_BODIES: usize = 3;
/// A longer list may be truncated, so it starts with the newest request.
const MAX_CHRONOLOGICAL_REQUESTS: usize = 25;
const STATIC_KINDS: [&str; 7] = ["script", "stylesheet", "image", "font", "media", "manifest", "other"];
/// Headers that every browser or server sends, which the text omits.
const ROUTINE_HEADERS: [&str; 12] = [
    "accept",
    "accept-encoding",
    "accept-language",
    "connection",
    "content-length",
    "date",
    "host",
    "keep-alive",
    "priority",
    "transfer-encoding",
    "upgrade-insecure-requests",
    "user-agent",
];
/// A hung page returns no bodies.
pub(super) const BODY_TIMEOUT: Duration = Duration::from_secs(3);

enum StatusFilter {
    Failed,
    Pending,
    CodePrefix(String),
}

impl StatusFilter {
    fn parse(status: &Value) -> Result<Self> {
        let text = status.as_str().map_or_else(|| status.to_string(), str::to_lowercase);
        match text.as_str() {
            "failed" => Ok(Self::Failed),
            "pending" => Ok(Self::Pending),
            code if code.len() == 3 && code.chars().all(|c| c.is_ascii_digit() || c == 'x') => {
                Ok(Self::CodePrefix(code.trim_end_matches('x').into()))
            }
            _ => Err(Error::invalid("`status` must be like 404, 5xx, failed or pending")),
        }
    }

    fn matches(&self, request: &Request) -> bool {
        match self {
            Self::Failed => request.has_failed(),
            Self::Pending => request.is_pending(),
            Self::CodePrefix(prefix) => {
                request.summary.status.is_some_and(|status| status.to_string().starts_with(prefix.as_str()))
            }
        }
    }
}

/// `fetch` and `xhr` match each other.
fn matches_kind(request: &Request, kind: &str) -> bool {
    request.kind().eq_ignore_ascii_case(kind)
        || [request.kind(), kind].iter().all(|kind| ["fetch", "xhr"].contains(kind))
}

fn format_request(request: &Request, log: &RequestLog) -> String {
    let message_count = log.list_messages(request.summary.id).len();
    let details = [
        Some(escape_truncated(request.kind(), 20)),
        (request.summary.bytes > 0).then(|| size(request.summary.bytes)),
        request.summary.duration_ms.map(|duration| format!("{} ms", duration.round())),
        request.is_via_worker.then(|| "via service worker".into()),
        (message_count > 0).then(|| count(message_count, "message")),
    ];
    let details: Vec<String> = details.into_iter().flatten().collect();
    let marker = if request.has_failed() { "! " } else { "" };
    format!("{marker}{} {}", log.format_line(request), details.join(", "))
}

pub async fn network(call: &Call, Network { url, method, status, r#type, all }: Network) -> Response<Requests> {
    let status = status.as_ref().map(StatusFilter::parse).transpose()?;
    let tab = call.get_tab().await?;
    let log = &tab.requests;
    let failed_numbers: Vec<u64> =
        log.list(Request::has_failed).iter().rev().take(MAX_ERROR_BODIES).map(|request| request.summary.id).collect();
    for number in failed_numbers {
        load_error_body(call, &tab, number).await;
    }
    let first_number = if all == Some(true) { 0 } else { log.first_number_of_page() };
    let matches = log.list(|request| {
        request.summary.id >= first_number
            && url.as_ref().is_none_or(|pattern| matches_url(pattern, &request.summary.url))
            && method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(&request.summary.method))
            && r#type.as_ref().is_none_or(|kind| matches_kind(request, kind))
            && status.as_ref().is_none_or(|filter| filter.matches(request))
    });
    let collapses_static = all != Some(true) && url.is_none() && r#type.is_none() && status.is_none();
    let (collapsed, mut listed): (Vec<&Request>, Vec<&Request>) = matches.iter().partition(|request| {
        collapses_static && STATIC_KINDS.contains(&request.kind()) && !request.has_failed() && request.is_done
    });
    if listed.len() > MAX_CHRONOLOGICAL_REQUESTS {
        listed.reverse();
    }
    listed.sort_by_key(|request| !request.has_failed());
    let lines: Vec<String> = listed.iter().map(|request| format_request(request, log)).collect();
    let dropped = log.dropped_count();
    let mut sections = Vec::new();
    if !lines.is_empty() {
        sections.push(lines_within(&lines, LOG_LIST_BYTES, "filter by url, method, status or type"));
    }
    if !collapsed.is_empty() {
        let total_size = size(collapsed.iter().map(|request| request.summary.bytes).sum());
        sections.push(format!(
            "({} loaded, {total_size}: `type` or `all` lists them)",
            count(collapsed.len(), "static file")
        ));
    }
    if matches.is_empty() {
        sections.push("no requests".into());
    }
    if dropped > 0 {
        sections.push(format!("({dropped} older requests were dropped)"));
    }
    let requests = matches.iter().map(|request| request.summary.clone()).collect();
    Ok(Reply::new(sections.join("\n"), Requests { requests, dropped }))
}

pub(super) enum ResponseBody {
    Text(String),
    Binary(Vec<u8>),
}

/// Loads a PDF again, from the cache or else from the server.
async fn reload_pdf(call: &Call, tab: &Tab, request: &Request) -> Option<Vec<u8>> {
    if request.summary.method != "GET" {
        return None;
    }
    let url = Url::parse(&request.summary.url).log_error()?;
    tab.load_resource(call, &url, MAX_PDF_BYTES).await.filter(|body| body.starts_with(b"%PDF"))
}

/// Reads the request body and the response body. They are masked here, before truncation could split a secret.
pub(super) async fn read_bodies(
    call: &Call,
    tab: &Tab,
    request: &Request,
    deadline: Instant,
) -> (Option<String>, Option<ResponseBody>) {
    let reading = async {
        let received = if request.is_shown_in_viewer() {
            reload_pdf(call, tab, request).await
        } else {
            request.read_response_body().await
        };
        (request.read_request_body().await, received)
    };
    let (sent, received) = timeout_at(deadline, reading).await.log_error().unwrap_or_default();
    let sent = sent.map(|text| call.mask_output(text));
    let received = received.map(|bytes| match String::from_utf8(bytes) {
        Ok(text) => ResponseBody::Text(call.mask_output(text)),
        Err(error) => ResponseBody::Binary(error.into_bytes()),
    });
    (sent, received)
}

fn format_headers(prefix: &str, headers: &Headers) -> Option<String> {
    let mut headers = headers.clone();
    mask_headers(&mut headers);
    let lines: Vec<String> = headers
        .iter()
        .filter(|(name, _)| !name.starts_with("sec-") && !ROUTINE_HEADERS.contains(&name.as_str()))
        .map(|(name, value)| format!("{prefix} {}: {}", escape_truncated(name, 60), escape_truncated(value, 100)))
        .collect();
    (!lines.is_empty()).then(|| lines_within(&lines, SHOWN_HEADERS_BYTES, "see the JSON"))
}

fn format_body(prefix: &str, body: &str) -> String {
    let mut line = format!("{prefix} body {}", quote_truncated(body, SHOWN_BODY_BYTES));
    if body.len() > SHOWN_BODY_BYTES {
        line += &format!(" ({} in all: see the JSON, or give `path`)", size(body.len() as u64));
    }
    line
}

fn format_timing(timing: &Timing) -> String {
    format!(
        "timing: queued {}, connect {}, wait {}, receive {} ms",
        timing.blocked,
        timing.connect.max(0.0),
        timing.wait,
        timing.receive
    )
}

fn format_stream_messages(messages: &[StreamMessage]) -> String {
    let format_message = |message: &StreamMessage| {
        format!("{} {}", if message.sent { ">" } else { "<" }, quote_truncated(&message.data, 160))
    };
    let lines: Vec<String> = messages.iter().rev().map(format_message).collect();
    format!("messages, newest first:\n{}", lines_within(&lines, SHOWN_MESSAGES_BYTES, "see `messages` in the JSON"))
}

pub async fn request(
    call: &Call,
    methods::Request { id, path, max_bytes }: methods::Request,
) -> Response<RequestDetail> {
    let tab = call.get_tab().await?;
    let path = path.map(|path| call.path(&path)).transpose()?;
    let Some(mut request) = tab.requests.get(id) else {
        let error = Error::new(ErrorKind::NotFound, format!("this tab has no request {id}, or it was dropped"));
        return Err(error.hint("network lists the requests"));
    };
    // The body has its own line.
    request.body_start = None;
    let messages = tab.requests.list_messages(id);
    let mut lines = vec![format_request(&request, &tab.requests)];
    let (sent, received) = read_bodies(call, &tab, &request, call.get_deadline_within(BODY_TIMEOUT)).await;
    tab.map_locations(call, request.initiator.iter_mut().collect()).await;
    let initiator =
        request.initiator.iter().find(|location| !is_library(location)).or(request.initiator.first()).cloned();
    let timing = request.timing();
    let request_headers = call.mask_headers(request.request_headers.all());
    let response_headers = call.mask_headers(request.response_headers.all());

    if let Some(location) = &initiator {
        lines.push(format!("made at {}", format_location(location)));
    }
    if request.milestones.is_some() {
        lines.push(format_timing(&timing));
    }
    lines.extend(format_headers(">", &request_headers));
    if let Some(body) = &sent {
        lines.push(format_body(">", body));
    }
    lines.extend(format_headers("<", &response_headers));
    match &received {
        Some(ResponseBody::Text(body)) => lines.push(format_body("<", body)),
        Some(ResponseBody::Binary(bytes)) => {
            lines.push(format!("< body of {}, not text: give `path`", size(bytes.len() as u64)))
        }
        None if messages.is_empty() && request.summary.failure.is_none() => {
            lines.push("< no body, or the browser no longer has it".into())
        }
        None => {}
    }
    if !messages.is_empty() {
        lines.push(format_stream_messages(&messages));
    }
    if let Some(path) = &path {
        let bytes = match &received {
            Some(ResponseBody::Text(text)) => call.mask(text.clone()).into_bytes(),
            Some(ResponseBody::Binary(bytes)) => bytes.clone(),
            None => {
                return Err(Error::new(
                    ErrorKind::NotFound,
                    format!("request {id} has no body, or the browser no longer has it"),
                ));
            }
        };
        write_file(path.clone(), bytes, 0o600).await?;
        lines.push(format!("saved the response body to {}", escape_truncated(&path.to_string_lossy(), 400)));
    }

    let limit = max_bytes.unwrap_or(DEFAULT_BODY_BYTES);
    let received = match received {
        Some(ResponseBody::Text(text)) => Some(text),
        _ => None,
    };
    let truncated = [&sent, &received].into_iter().flatten().any(|body| body.len() > limit);
    let detail = RequestDetail {
        summary: request.summary,
        request_headers,
        response_headers,
        timing,
        initiator,
        request_body: sent.map(|body| truncate(&body, limit).into_owned()),
        response_body: received.map(|body| truncate(&body, limit).into_owned()),
        truncated,
        messages,
        path: path.map(|path| path.display().to_string()),
    };
    Ok(Reply::new(lines.join("\n"), detail))
}
