//! Requests, responses and cookies.

use std::collections::BTreeMap;

use chromiumoxide::cdp::browser_protocol::network::{
    CookieParam, CookiePartitionKey, CookiePriority, CookieSameSite, CookieSourceScheme, TimeSinceEpoch,
};

use super::Origin;

pub type Headers = BTreeMap<String, String>;

protocol_structs! {
    HttpRequest {
        url: String,
        method: String,
        headers: Headers,
        post_data: Option<String>,
        #[serde(default)]
        has_post_data: bool,
    }
    /// Milliseconds from `request_time`, which is in seconds. A phase that did not happen starts below 0.
    #[derive(Copy)]
    ResourceTiming {
        request_time: f64, dns_start: f64, dns_end: f64, connect_start: f64, connect_end: f64, ssl_start: f64, ssl_end: f64,
        send_start: f64, send_end: f64, receive_headers_end: f64,
    }
    /// A WebSocket's handshake has only the status and the headers.
    HttpResponse {
        status: u16,
        headers: Headers,
        mime_type: Option<String>,
        protocol: Option<String>,
        timing: Option<ResourceTiming>,
        #[serde(default)]
        from_service_worker: bool,
    }
    RequestWillBeSent {
        loader_id: String,
        frame_id: Option<String>,
        r#type: Option<String>,
        request: HttpRequest,
        initiator: Origin,
        timestamp: f64,
        wall_time: f64,
        redirect_response: Option<HttpResponse>,
    }
    WebSocketCreated { url: String, initiator: Option<Origin> }
    WireHeaders { headers: Headers, status_code: Option<u16> }
    WebSocketHandshake { request: WireHeaders }
    ResponseReceived { response: HttpResponse }
    LoadingFinished { timestamp: f64, encoded_data_length: Option<f64> }
    CorsErrorStatus { cors_error: String, failed_parameter: String }
    LoadingFailed {
        timestamp: f64,
        #[serde(alias = "errorMessage")]
        error_text: String,
        blocked_reason: Option<String>,
        cors_error_status: Option<CorsErrorStatus>,
    }
    WebSocketFrame { opcode: u8, payload_data: String }
    WebSocketMessage { response: WebSocketFrame }
    EventSourceMessage { event_name: String, data: String }

    RequestPaused { request_id: String, network_id: Option<String>, request: HttpRequest }
    AuthChallenge { source: Option<String>, origin: String }
    AuthRequired { request_id: String, resource_type: String, auth_challenge: AuthChallenge }

    Cookie {
        name: String,
        value: String,
        domain: String,
        path: String,
        /// Seconds since 1970; -1 for a cookie that ends with the browser.
        expires: f64,
        http_only: bool,
        secure: bool,
        same_site: Option<CookieSameSite>,
        priority: Option<CookiePriority>,
        source_scheme: Option<CookieSourceScheme>,
        source_port: Option<i64>,
        partition_key: Option<CookiePartitionKey>,
    }
}

impl Cookie {
    /// The cookie in the form in which Chrome takes it.
    pub fn to_param(&self) -> CookieParam {
        let cookie = self.clone();
        CookieParam {
            domain: Some(cookie.domain),
            path: Some(cookie.path),
            secure: Some(cookie.secure),
            http_only: Some(cookie.http_only),
            same_site: cookie.same_site,
            expires: Some(TimeSinceEpoch::new(cookie.expires)),
            priority: cookie.priority,
            // Chrome lists a secure cookie of localhost as coming from an insecure source, and then rejects that pair.
            source_scheme: cookie.source_scheme.filter(|_| !cookie.secure),
            source_port: cookie.source_port.filter(|_| !cookie.secure),
            partition_key: cookie.partition_key,
            ..CookieParam::new(cookie.name, cookie.value)
        }
    }
}
