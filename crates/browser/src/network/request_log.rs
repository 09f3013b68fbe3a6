//! A tab's requests, and the messages of its streams, kept within fixed bounds.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tabd_cdp::CdpSession;
use tabd_cdp::types::{LoadingFailed, NetworkEvent, Origin, RequestWillBeSent};
use tabd_protocol::methods::{Headers, RequestSummary, StreamMessage};
use tabd_protocol::text::truncate;
use tokio::time::Instant;

use super::Request;
use crate::console::parse_stack;
use crate::security::Sites;

const MAX_REQUESTS: usize = 5000;
const MAX_URL_BYTES: usize = 16_000;
const MAX_MESSAGES: usize = 500;
const MAX_MESSAGE_BYTES: usize = 2000;
const MAX_KEPT_BODY_BYTES: usize = 4000;
const MAX_EARLY_HEADERS: usize = 50;
const MAX_INITIATOR_FRAMES: usize = 4;
const BINARY_OPCODE: u8 = 2;

#[derive(Default)]
struct Log {
    requests: VecDeque<Request>,
    /// With the number of the request that each belongs to.
    messages: VecDeque<(u64, StreamMessage)>,
    /// Headers as they went over the wire, which may be reported before their request.
    early_headers: VecDeque<(String, Headers)>,
    /// A request may also be intercepted before it is reported.
    early_mock: Option<String>,
    last_number: u64,
    first_number_of_page: u64,
    dropped_count: u64,
    last_activity: Option<Instant>,
    page_origin: String,
}

#[derive(Default)]
pub struct RequestLog(Mutex<Log>);

/// What an event made of a request.
pub struct RequestOutcome {
    pub summary: RequestSummary,
    pub has_new_response: bool,
    /// The failure of the page's own document is reported with the page, and is not counted here.
    pub has_just_failed: bool,
}

/// Why a request failed, with the reason for a block.
fn describe_failure(failed: &LoadingFailed) -> String {
    match (&failed.cors_error_status, failed.blocked_reason.as_deref()) {
        (Some(cors), _) => {
            format!("blocked by CORS ({})", format!("{} {}", cors.cors_error, cors.failed_parameter).trim_end())
        }
        (_, Some("csp")) => "blocked by the Content Security Policy (CSP)".into(),
        (_, Some("mixed-content")) => "blocked as mixed content".into(),
        (_, Some(cause)) => format!("blocked ({cause})"),
        _ => failed.error_text.clone(),
    }
}

impl Log {
    fn find(&mut self, id: &str) -> Option<&mut Request> {
        self.requests.iter_mut().rev().find(|request| request.id == id)
    }

    fn add(&mut self, cdp: &CdpSession, id: &str, [method, url, kind]: [&str; 3], initiator: &Origin) -> &mut Request {
        if self.requests.len() == MAX_REQUESTS {
            // Failures, documents and open streams are the last to go.
            let is_plain = |request: &Request| request.is_done && !request.has_failed() && request.kind() != "document";
            let oldest = self.requests.iter().take(MAX_REQUESTS / 2).position(is_plain);
            self.requests.remove(oldest.unwrap_or(0));
            self.dropped_count += 1;
        }
        self.last_number += 1;
        let summary = RequestSummary {
            id: self.last_number,
            method: method.into(),
            url: truncate(url, MAX_URL_BYTES).into(),
            r#type: kind.to_lowercase(),
            mocked: self.early_mock.take_if(|mocked| mocked == id).is_some(),
            ..RequestSummary::default()
        };
        let initiator = parse_stack(initiator).into_iter().take(MAX_INITIATOR_FRAMES).collect();
        self.requests.push_back_mut(Request { initiator, ..Request::new(cdp, id, summary) })
    }

    fn add_http_request(&mut self, cdp: &CdpSession, id: &str, sent: &RequestWillBeSent, main_frame_id: &str) {
        if let (Some(earlier), Some(response)) = (self.find(id), &sent.redirect_response) {
            earlier.set_response(response);
        }
        if let Some(earlier) = self.find(id) {
            earlier.finish(sent.timestamp);
            earlier.is_redirect = true;
        }
        let early = self
            .early_headers
            .iter()
            .position(|(early, _)| early == id)
            .and_then(|index| self.early_headers.remove(index));
        let request = self.add(
            cdp,
            id,
            [&sent.request.method, &sent.request.url, sent.r#type.as_deref().unwrap_or_default()],
            &sent.initiator,
        );
        request.request_headers.extend(&sent.request.headers);
        if let Some((_, headers)) = early {
            request.request_headers.extend(&headers);
        }
        request.loader_id.clone_from(&sent.loader_id);
        request.short_body = sent.request.post_data.clone().filter(|body| body.len() <= MAX_KEPT_BODY_BYTES);
        request.has_body = sent.request.has_post_data;
        request.wall_time = sent.wall_time;
        request.timestamp = sent.timestamp;
        request.is_page = request.kind() == "document" && sent.frame_id.as_deref() == Some(main_frame_id);
    }

    fn add_message(&mut self, id: &str, sent: bool, data: &str) {
        let Some(number) = self.find(id).map(|request| request.summary.id) else { return };
        if self.messages.len() == MAX_MESSAGES {
            self.messages.pop_front();
        }
        self.messages.push_back((number, StreamMessage { sent, data: truncate(data, MAX_MESSAGE_BYTES).into() }));
    }

    /// Applies an event that does not change a request's outcome, and says whether it was one.
    fn apply_detail(&mut self, id: &str, event: &NetworkEvent) -> bool {
        match (event, self.find(id)) {
            (NetworkEvent::RequestHeaders(wire), Some(request)) => request.request_headers.extend(&wire.headers),
            (NetworkEvent::RequestHeaders(wire), None) => {
                self.early_headers.push_front((id.into(), wire.headers.clone()));
                self.early_headers.truncate(MAX_EARLY_HEADERS);
            }
            (NetworkEvent::WebSocketHandshake(handshake), Some(request)) => {
                request.request_headers.extend(&handshake.request.headers)
            }
            (NetworkEvent::ResponseHeaders(wire), request) => {
                if let Some(request) = request.filter(|_| !matches!(wire.status_code, Some(300..400))) {
                    request.response_headers.extend(&wire.headers);
                }
            }
            (NetworkEvent::MessageSent(message) | NetworkEvent::MessageReceived(message), _) => {
                let frame = &message.response;
                let binary = (frame.opcode == BINARY_OPCODE)
                    .then(|| format!("(binary, base64) {}", truncate(&frame.payload_data, 200)));
                self.add_message(
                    id,
                    matches!(event, NetworkEvent::MessageSent(_)),
                    binary.as_deref().unwrap_or(&frame.payload_data),
                );
            }
            (NetworkEvent::ServerSentEvent(message), _) if message.event_name == "message" => {
                self.add_message(id, false, &message.data)
            }
            (NetworkEvent::ServerSentEvent(message), _) => {
                self.add_message(id, false, &format!("{}: {}", message.event_name, message.data))
            }
            _ => return false,
        }
        true
    }
}

impl RequestLog {
    pub fn apply_event(
        &self,
        cdp: &CdpSession,
        id: &str,
        event: &NetworkEvent,
        main_frame_id: &str,
        sites: Option<&Sites>,
    ) -> Option<RequestOutcome> {
        let log = &mut *self.0.lock();
        match event {
            NetworkEvent::RequestWillBeSent(sent) if sent.request.url.starts_with("data:") => return None,
            NetworkEvent::RequestWillBeSent(sent) => log.add_http_request(cdp, id, sent, main_frame_id),
            NetworkEvent::WebSocketCreated(socket) => {
                log.add(cdp, id, ["GET", &socket.url, "websocket"], &socket.initiator.clone().unwrap_or_default());
                return None;
            }
            _ if log.apply_detail(id, event) => return None,
            _ => {}
        }
        let request = log.find(id)?;
        let had_failed = request.has_failed();
        match event {
            NetworkEvent::Response(received) => {
                request.set_response(&received.response);
                request.cdp = cdp.clone();
                // The end of a worker's script is reported to the worker, and that of an unread body never.
                request.is_done |=
                    request.summary.status == Some(204) || (request.loader_id.is_empty() && !request.is_stream());
            }
            NetworkEvent::Finished(finished) => {
                request.finish(finished.timestamp);
                request.summary.bytes = finished.encoded_data_length.unwrap_or_default() as u64;
            }
            NetworkEvent::Failed(failed) => {
                request.finish(failed.timestamp);
                request.is_blocked_by_policy =
                    sites.is_some_and(|sites| request.summary.url.parse().is_ok_and(|url| !sites.permits(&url)));
                let failure = if request.is_blocked_by_policy {
                    "blocked by the site policy".into()
                } else {
                    describe_failure(failed)
                };
                // A page that has its response and does not read the body has not failed.
                let has_response = request.summary.status.is_some() && (had_failed || failure == "net::ERR_ABORTED");
                request.summary.failure = (!has_response).then_some(failure);
            }
            _ => {}
        }
        let outcome = RequestOutcome {
            summary: request.summary.clone(),
            has_new_response: matches!(event, NetworkEvent::Response(_)),
            has_just_failed: !had_failed && request.has_failed() && !request.is_page,
        };
        log.last_activity = Some(Instant::now());
        Some(outcome)
    }

    /// The requests that pass a test, oldest first.
    pub fn list(&self, test: impl Fn(&Request) -> bool) -> Vec<Request> {
        self.0.lock().requests.iter().filter(|request| test(request)).cloned().collect()
    }

    /// The newest request that passes a test.
    pub fn find(&self, test: impl Fn(&Request) -> bool) -> Option<Request> {
        self.0.lock().requests.iter().rev().find(|request| test(request)).cloned()
    }

    pub fn get(&self, number: u64) -> Option<Request> {
        self.find(|request| request.summary.id == number)
    }

    /// The URLs of the pending requests that pass a test.
    pub fn list_pending_urls(&self, test: impl Fn(&Request) -> bool) -> Vec<String> {
        let log = self.0.lock();
        log.requests
            .iter()
            .filter(|request| request.is_pending() && test(request))
            .map(|request| request.format_url(&log.page_origin))
            .collect()
    }

    pub fn list_messages(&self, number: u64) -> Vec<StreamMessage> {
        self.0
            .lock()
            .messages
            .iter()
            .filter(|(owner, _)| *owner == number)
            .map(|(_, message)| message.clone())
            .collect()
    }

    pub fn format_line(&self, request: &Request) -> String {
        request.format_line(&self.0.lock().page_origin)
    }

    pub fn last_number(&self) -> u64 {
        self.0.lock().last_number
    }

    pub fn first_number_of_page(&self) -> u64 {
        self.0.lock().first_number_of_page
    }

    pub fn dropped_count(&self) -> u64 {
        self.0.lock().dropped_count
    }

    /// When a request last started or ended.
    pub fn last_activity(&self) -> Option<Instant> {
        self.0.lock().last_activity
    }

    /// Whether a request that may change the server's state started after request `number`.
    pub fn has_unsafe_request_after(&self, number: u64) -> bool {
        let is_safe = |request: &Request| {
            ["GET", "HEAD", "OPTIONS"].contains(&request.summary.method.as_str()) || request.kind() == "ping"
        };
        self.0
            .lock()
            .requests
            .iter()
            .rev()
            .take_while(|request| request.summary.id > number)
            .any(|request| !is_safe(request))
    }

    pub fn set_body_start(&self, number: u64, text: String) {
        if let Some(request) = self.0.lock().requests.iter_mut().rev().find(|request| request.summary.id == number) {
            request.body_start = Some(text).filter(|text| !text.is_empty());
        }
    }

    /// Stops waiting for requests whose end Chrome will never report.
    pub fn abandon(&self, is_lost: impl Fn(&Request) -> bool) {
        for request in self.0.lock().requests.iter_mut().filter(|request| is_lost(request)) {
            request.is_done = true;
        }
    }

    /// The id of a document's own request is that of its loader.
    pub fn start_document(&self, loader_id: &str) {
        self.abandon(|request| request.loader_id != loader_id);
        let log = &mut *self.0.lock();
        let first = log.requests.iter().find(|request| request.id == loader_id);
        log.first_number_of_page = first.map_or(log.last_number + 1, |request| request.summary.id);
        let url = log.find(loader_id).and_then(|request| url::Url::parse(&request.summary.url).ok());
        log.page_origin = url.map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    }

    pub fn mark_mocked(&self, id: &str) {
        let log = &mut *self.0.lock();
        match log.find(id) {
            Some(request) => request.summary.mocked = true,
            None => log.early_mock = Some(id.into()),
        }
    }
}
