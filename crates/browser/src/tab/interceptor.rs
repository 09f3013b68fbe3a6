//! The one request interceptor of a target. It serves confinement, routes and authentication.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use tabd_cdp::domains::fetch::{
    self, AuthChallengeResponse, AuthChallengeResponseResponse, HeaderEntry, RequestPattern,
};
use tabd_cdp::domains::network::{ErrorReason, ResourceType, SetBypassServiceWorkerParams, SetCacheDisabledParams};
use tabd_cdp::types::{AuthRequired, HttpRequest, RequestPaused};
use tabd_cdp::{CdpSession, Pending};

use super::{Flag, Tab};
use crate::network::Decision;
use crate::security::check_url;

const MAX_ANSWERED_CHALLENGES: usize = 100;

#[derive(Default)]
pub struct Interceptor {
    serves_blank_pages: Flag,
    /// Each request's id, and whether the challenge was a proxy's. The newest first.
    answered_challenges: Mutex<VecDeque<(String, bool)>>,
    /// The origin of a page whose challenge was answered, until it commits.
    unconfirmed_login: Mutex<Option<String>>,
}

fn match_resource_type(resource_type: ResourceType) -> RequestPattern {
    RequestPattern::builder().resource_type(resource_type).build()
}

fn send_decision(cdp: &CdpSession, request_id: String, decision: Decision) -> Pending {
    match decision {
        Decision::Continue(headers) => {
            cdp.send(fetch::ContinueRequestParams { headers, ..fetch::ContinueRequestParams::new(request_id) })
        }
        Decision::Fulfill { status, headers, body } => cdp.send(fetch::FulfillRequestParams {
            response_headers: Some(headers),
            body: Some(BASE64_STANDARD.encode(body).into()),
            ..fetch::FulfillRequestParams::new(request_id, status)
        }),
        Decision::Fail(reason) => cdp.send(fetch::FailRequestParams::new(request_id, reason)),
    }
}

impl Tab {
    /// A second `Fetch.enable` replaces the first, so all that is needed is asked for together.
    pub(super) fn update_interception(&self, cdp: &CdpSession, is_new: bool) -> Option<Pending> {
        let scope = self.find_scope().filter(|_| !self.interceptor.serves_blank_pages.get())?;
        // What comes from the cache is never intercepted.
        if scope.router.has_rules() || !is_new {
            cdp.send(SetCacheDisabledParams::new(scope.router.has_rules()));
        }
        let has_proxy_login = scope.get_proxy().is_some_and(|proxy| !proxy.username().is_empty());
        let mut patterns = scope.router.list_interception_patterns();
        // Chrome caches a proxy's login from the first page on.
        patterns.extend(has_proxy_login.then(|| match_resource_type(ResourceType::Document)));
        patterns.extend(scope.is_confined().then(|| RequestPattern::builder().url_pattern("file:*").build()));
        // With no window, a login prompt for a script's request could never be answered, and it would hang.
        let is_unattended = self.browser.is_headless();
        if is_unattended && !self.browser.cancels_auth.get() {
            patterns.extend([ResourceType::Xhr, ResourceType::Fetch].map(match_resource_type));
        }
        if patterns.is_empty() {
            return (!is_new).then(|| cdp.send(fetch::DisableParams::default()));
        }
        let handles_auth = is_unattended || has_proxy_login || !scope.router.list_authenticated_origins().is_empty();
        Some(cdp.send(fetch::EnableParams { patterns: Some(patterns), handle_auth_requests: Some(handles_auth) }))
    }

    /// Brings the interceptors up to date with the session's routes and credentials.
    pub fn refresh_interception(&self) -> Vec<Pending> {
        self.list_cdp_sessions().iter().filter_map(|cdp| self.update_interception(cdp, false)).collect()
    }

    /// A page that loaded after a login shows that Chrome has cached it, so uploads to its origin need no interception.
    pub(super) fn confirm_login(&self) {
        let origin = self.interceptor.unconfirmed_login.lock().take();
        let (Some(origin), Some(scope)) = (origin, self.find_scope()) else { return };
        scope.router.mark_logged_in(origin);
        for tab in scope.tabs.list() {
            tab.refresh_interception();
        }
    }

    /// Fulfills every request with an empty page, so that an origin's storage can be reached without its server.
    pub fn serve_blank_pages(&self) {
        self.interceptor.serves_blank_pages.set(true);
        self.cdp.send(SetBypassServiceWorkerParams::new(true));
        self.cdp.send(fetch::EnableParams::default());
    }

    fn decide_request(&self, request: &HttpRequest) -> (Decision, Duration) {
        if self.interceptor.serves_blank_pages.get() {
            let headers = vec![HeaderEntry::new("Content-Type", "text/html")];
            return (Decision::Fulfill { status: 200, headers, body: Arc::default() }, Duration::ZERO);
        }
        match (self.find_scope(), url::Url::parse(&request.url)) {
            (Some(scope), Ok(url)) if check_url(&scope.policy(), &scope.sites, &url).is_ok() => {
                scope.router.decide(request)
            }
            _ => (Decision::Fail(ErrorReason::AccessDenied), Duration::ZERO),
        }
    }

    pub(super) fn handle_paused_request(&self, cdp: &CdpSession, paused: RequestPaused) {
        let (decision, delay) = self.decide_request(&paused.request);
        if let (Decision::Fulfill { .. }, Some(network_id)) = (&decision, &paused.network_id) {
            self.requests.mark_mocked(network_id);
        }
        let cdp = cdp.clone();
        tokio::spawn(async move {
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            send_decision(&cdp, paused.request_id, decision);
        });
    }

    pub(super) fn handle_auth_challenge(&self, cdp: &CdpSession, event: AuthRequired) {
        let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let challenge = event.auth_challenge;
        let is_proxy = challenge.source.as_deref() == Some("Proxy");
        let credentials = self.find_scope().and_then(|scope| match is_proxy {
            true => {
                scope.get_proxy().map(|proxy| (decode(proxy.username()), decode(proxy.password().unwrap_or_default())))
            }
            false => scope.router.get_credentials(&challenge.origin),
        });
        // A repeated challenge means that the credentials were wrong, and Chrome would ask for ever.
        let attempt = (event.request_id.clone(), is_proxy);
        let mut answered = self.interceptor.answered_challenges.lock();
        let is_repeat = answered.contains(&attempt);
        answered.push_front(attempt);
        answered.truncate(MAX_ANSWERED_CHALLENGES);
        let (username, password) = credentials.filter(|_| !is_repeat).unzip();
        if username.is_some() && event.resource_type == "Document" && !is_proxy {
            *self.interceptor.unconfirmed_login.lock() = Some(challenge.origin);
        } else if is_repeat {
            *self.interceptor.unconfirmed_login.lock() = None;
        }
        let response = if username.is_some() {
            AuthChallengeResponseResponse::ProvideCredentials
        } else {
            AuthChallengeResponseResponse::CancelAuth
        };
        cdp.send(fetch::ContinueWithAuthParams::new(
            event.request_id,
            AuthChallengeResponse { response, username, password },
        ));
    }
}
