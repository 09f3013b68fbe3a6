//! One request, in a form that is small enough to keep for thousands in each tab.

use std::sync::Arc;

use tabd_cdp::CdpSession;
use tabd_cdp::domains::network::{GetRequestPostDataParams, GetResponseBodyParams, StreamResourceContentParams};
use tabd_cdp::types::{HttpResponse, ResourceTiming};
use tabd_protocol::methods::{Headers, RequestSummary, SourcePlace, Timing};
use tabd_protocol::text::{escape_truncated, quote_truncated, truncate};

const MAX_HEADERS: usize = 250;
const MAX_HEADER_BYTES: usize = 16_000;

/// Headers as one piece of JSON, which takes a quarter of a map's memory.
#[derive(Clone, Default)]
pub struct PackedHeaders(Arc<str>);

impl PackedHeaders {
    pub fn all(&self) -> Headers {
        serde_json::from_str(&self.0).unwrap_or_default()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.all().remove(name)
    }

    pub(super) fn extend(&mut self, more: &Headers) {
        let mut all = self.all();
        for (name, value) in more.iter().filter(|(name, _)| !name.starts_with(':')).take(MAX_HEADERS) {
            all.insert(truncate(&name.to_lowercase(), 100).into(), truncate(value, MAX_HEADER_BYTES).into());
        }
        self.0 = serde_json::to_string(&all).unwrap_or_default().into();
    }
}

#[derive(Clone)]
pub struct Request {
    pub summary: RequestSummary,
    /// The browser's own id, which a redirect keeps.
    pub id: String,
    pub cdp: CdpSession,
    pub loader_id: String,
    pub mime: String,
    pub protocol: String,
    pub request_headers: PackedHeaders,
    pub response_headers: PackedHeaders,
    /// None is no body, or one so long that only the browser keeps it.
    pub short_body: Option<String>,
    pub has_body: bool,
    pub initiator: Vec<SourcePlace>,
    /// Seconds since 1970.
    pub wall_time: f64,
    /// Seconds on the browser's own clock.
    pub timestamp: f64,
    pub milestones: Option<ResourceTiming>,
    pub is_done: bool,
    pub is_redirect: bool,
    pub is_via_worker: bool,
    pub is_blocked_by_policy: bool,
    /// It is for the document of the main frame.
    pub is_page: bool,
    /// The start of an error response.
    pub body_start: Option<String>,
}

impl Request {
    pub(super) fn new(cdp: &CdpSession, id: &str, summary: RequestSummary) -> Self {
        Self {
            summary,
            id: id.into(),
            cdp: cdp.clone(),
            loader_id: String::new(),
            mime: String::new(),
            protocol: String::new(),
            request_headers: PackedHeaders::default(),
            response_headers: PackedHeaders::default(),
            short_body: None,
            has_body: false,
            initiator: Vec::new(),
            wall_time: jiff::Timestamp::now().as_duration().as_secs_f64(),
            timestamp: 0.0,
            milestones: None,
            is_done: false,
            is_redirect: false,
            is_via_worker: false,
            is_blocked_by_policy: false,
            is_page: false,
            body_start: None,
        }
    }

    pub fn kind(&self) -> &str {
        &self.summary.r#type
    }

    /// A stream is meant to stay open, so nothing waits for its end.
    pub fn is_stream(&self) -> bool {
        matches!(self.kind(), "eventsource" | "websocket" | "media" | "ping") || self.mime == "text/event-stream"
    }

    pub fn is_pending(&self) -> bool {
        // Only a shared worker itself receives the end of its script's request.
        let is_shared_worker_script = self.loader_id.is_empty() && self.kind() == "script";
        !(self.is_done || self.is_stream() || is_shared_worker_script)
    }

    /// Pages abort requests on purpose, and few have an icon.
    pub fn has_failed(&self) -> bool {
        let RequestSummary { url, status, failure, .. } = &self.summary;
        !url.ends_with("/favicon.ico")
            && (*status >= Some(400) || failure.as_ref().is_some_and(|failure| failure != "net::ERR_ABORTED"))
    }

    /// For such a document, Chrome gives its viewer's HTML as the body.
    pub fn is_shown_in_viewer(&self) -> bool {
        self.kind() == "document" && self.mime == "application/pdf"
    }

    /// A site policy or confinement stopped it.
    pub fn is_denied(&self) -> bool {
        self.is_blocked_by_policy || self.summary.failure.as_deref() == Some("net::ERR_ACCESS_DENIED")
    }

    /// The URL, without the page's own origin.
    pub fn format_url(&self, page_origin: &str) -> String {
        let url = &self.summary.url;
        escape_truncated(url.strip_prefix(page_origin).filter(|path| path.starts_with('/')).unwrap_or(url), 160)
    }

    pub fn format_line(&self, page_origin: &str) -> String {
        let RequestSummary { id, method, status, failure, mocked, .. } = &self.summary;
        let state = if self.is_done { "ended" } else { "pending" };
        let result = failure.clone().or(status.map(|status| status.to_string())).unwrap_or(state.into());
        let body = self.body_start.as_ref().map(|text| format!(": {}", quote_truncated(text, 160))).unwrap_or_default();
        let mocked = if *mocked { " mocked" } else { "" };
        format!(
            "{} {} {}{mocked} (request {id}){body}",
            escape_truncated(method, 12),
            self.format_url(page_origin),
            escape_truncated(&result, 200)
        )
    }

    /// The response body, while the browser has it.
    pub async fn read_response_body(&self) -> Option<Vec<u8>> {
        if self.is_redirect {
            return None;
        }
        let Ok(content) = self.cdp.request(GetResponseBodyParams::new(self.id.clone())).await else {
            // A stream that is still open has only what has come so far.
            let buffered = self.cdp.request(StreamResourceContentParams::new(self.id.clone())).await.ok()?;
            return Some(buffered.to_bytes()).filter(|body| !body.is_empty());
        };
        // Chrome keeps no body that the page read as a blob.
        Some(content.into_bytes())
            .filter(|body| !body.is_empty() || self.response_headers.get("content-length").as_deref() == Some("0"))
    }

    pub async fn read_request_body(&self) -> Option<String> {
        if !self.has_body || self.short_body.is_some() {
            return self.short_body.clone();
        }
        let content = self.cdp.request(GetRequestPostDataParams::new(self.id.clone())).await.ok()?;
        Some(String::from_utf8_lossy(&content.into_bytes()).into())
    }

    pub(super) fn set_response(&mut self, response: &HttpResponse) {
        self.summary.status = Some(response.status);
        self.mime = response.mime_type.clone().unwrap_or_default();
        self.protocol = response.protocol.clone().unwrap_or_default();
        self.milestones = response.timing;
        self.is_via_worker = response.from_service_worker;
        self.response_headers.extend(&response.headers);
    }

    pub(super) fn finish(&mut self, timestamp: f64) {
        self.is_done = true;
        self.summary.duration_ms =
            (self.timestamp > 0.0).then(|| round_to_tenth((timestamp - self.timestamp) * 1000.0));
    }

    pub fn timing(&self) -> Timing {
        let duration = self.summary.duration_ms.unwrap_or(0.0);
        let Some(at) = self.milestones else {
            return Timing {
                dns: -1.0,
                connect: -1.0,
                ssl: -1.0,
                receive: round_to_tenth(duration),
                ..Timing::default()
            };
        };
        let measure_phase = |start: f64, end: f64| if start < 0.0 { -1.0 } else { round_to_tenth(end - start) };
        let queued = (at.request_time - self.timestamp).max(0.0) * 1000.0;
        let first = [at.dns_start, at.connect_start, at.send_start].into_iter().find(|start| *start >= 0.0);
        Timing {
            blocked: round_to_tenth(queued + first.unwrap_or(0.0)),
            dns: measure_phase(at.dns_start, at.dns_end),
            connect: measure_phase(at.connect_start, at.connect_end),
            ssl: measure_phase(at.ssl_start, at.ssl_end),
            send: measure_phase(at.send_start, at.send_end).max(0.0),
            wait: round_to_tenth(at.receive_headers_end - at.send_end.max(0.0)),
            receive: round_to_tenth(duration - queued - at.receive_headers_end.max(0.0)),
        }
    }
}

fn round_to_tenth(milliseconds: f64) -> f64 {
    (milliseconds.max(0.0) * 10.0).round() / 10.0
}
