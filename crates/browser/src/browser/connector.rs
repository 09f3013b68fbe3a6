//! Attaches to a running browser. Each handshake may ask its user for approval, so all callers share one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use serde_json::Value;
use tabd_cdp::{Transport, discovery};
use tabd_protocol::methods::Headers;
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, Result};

use super::{Browser, BrowserKey, BrowserPool, DEFAULT_PROFILE, Origin, create_unavailable_error};
use crate::call_context::CallContext;
use crate::network::create_http_client;

const APPROVAL_NOTICE_DELAY: Duration = Duration::from_millis(700);
const CALL_TIMEOUT: Duration = Duration::from_secs(180);
/// The attempt outlives a call that times out, and the next call joins it.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(600);
const WAIT_REASON: &str = "the browser: if it asks whether to allow remote debugging, choose Allow";

/// Whether new sessions use an attached browser.
#[derive(Default, Clone)]
pub enum Remote {
    /// As the config says.
    #[default]
    Configured,
    Chosen {
        endpoint: Option<String>,
        headers: Headers,
    },
    Declined,
}

#[derive(Clone)]
struct Attempt {
    endpoint: Option<String>,
    outcome: Shared<BoxFuture<'static, Result<Arc<Browser>>>>,
}

#[derive(Default)]
pub(super) struct Connector {
    remote: Mutex<Remote>,
    attempt: Mutex<Option<Attempt>>,
}

impl BrowserPool {
    pub fn remote(&self) -> Remote {
        self.connector.remote.lock().clone()
    }

    /// The browser for sessions that name no profile.
    pub fn get_default_key(&self, call: &CallContext) -> BrowserKey {
        match self.remote() {
            Remote::Chosen { .. } => BrowserKey::Attached,
            Remote::Configured if call.settings.connect.is_some() => BrowserKey::Attached,
            _ => BrowserKey::Profile(DEFAULT_PROFILE.into()),
        }
    }

    /// New sessions use a launched browser from now on. Gives the one that was attached.
    pub fn decline_remote(&self) -> Option<Arc<Browser>> {
        *self.connector.remote.lock() = Remote::Declined;
        self.get_slot(&BrowserKey::Attached).browser.lock().take()
    }

    /// Attaches to the browser that was last chosen, or else to that of the config.
    pub async fn reattach(self: &Arc<Self>, call: &CallContext) -> Result<Arc<Browser>> {
        match self.remote() {
            Remote::Chosen { endpoint, headers } => self.attach(call, endpoint, headers).await,
            _ => self.attach(call, call.settings.connect.clone(), Headers::new()).await,
        }
    }

    pub async fn attach(
        self: &Arc<Self>,
        call: &CallContext,
        endpoint: Option<String>,
        headers: Headers,
    ) -> Result<Arc<Browser>> {
        let start_attempt = || {
            let task =
                tokio::spawn(self.clone().run_attempt(endpoint.clone(), headers, self.get_download_directory(call)));
            let outcome =
                task.map(|joined| joined.unwrap_or_else(|error| Err(create_unavailable_error(error.to_string()))));
            Attempt { endpoint: endpoint.clone(), outcome: outcome.boxed().shared() }
        };
        let attempt = self.connector.attempt.lock().get_or_insert_with(start_attempt).clone();
        if endpoint.is_some() && attempt.endpoint != endpoint {
            let error = Error::new(ErrorKind::Conflict, "a connection to another browser is waiting for approval");
            return Err(error.hint("answer that browser's prompt, or run `tabd stop`"));
        }
        call.set_default_timeout(CALL_TIMEOUT);
        call.set_wait_reason(WAIT_REASON);
        if let Ok(outcome) = tokio::time::timeout(APPROVAL_NOTICE_DELAY, attempt.outcome.clone()).await {
            return outcome;
        }
        call.progress(format!("waiting for {WAIT_REASON}"));
        attempt.outcome.await
    }

    async fn run_attempt(
        self: Arc<Self>,
        endpoint: Option<String>,
        headers: Headers,
        download_directory: PathBuf,
    ) -> Result<Arc<Browser>> {
        let outcome =
            tokio::time::timeout(ATTEMPT_TIMEOUT, connect(endpoint.clone(), headers.clone(), download_directory)).await;
        *self.connector.attempt.lock() = None;
        let browser = outcome.map_err(|_| create_unavailable_error("the browser did not answer the connection"))??;
        *self.get_slot(&BrowserKey::Attached).browser.lock() = Some(browser.clone());
        *self.connector.remote.lock() = Remote::Chosen { endpoint, headers };
        Ok(browser)
    }
}

async fn connect(
    mut endpoint: Option<String>,
    mut headers: Headers,
    download_directory: PathBuf,
) -> Result<Arc<Browser>> {
    // Grids take their credentials in the URL.
    if let Some(url) =
        endpoint.as_ref().and_then(|given| url::Url::parse(given).ok()).filter(|url| !url.username().is_empty())
    {
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let pair: Vec<u8> = percent_encoding::percent_decode_str(&pair).collect();
        headers.insert("Authorization".into(), format!("Basic {}", BASE64_STANDARD.encode(pair)));
        endpoint = Some(format!("{}{}", &url[..url::Position::BeforeUsername], &url[url::Position::BeforeHost..]));
    }
    let url = resolve_websocket_url(endpoint.as_deref(), &headers).await?;
    let endpoint = escape_truncated(url.split('?').next().unwrap_or_default(), 200);
    let transport = Transport::websocket(&url, &headers).await.map_err(|error| {
        let hint = if error.to_string().contains("403") {
            "the connection was declined in the browser; try again and choose Allow"
        } else {
            "start the browser, and turn debugging on at chrome://inspect/#remote-debugging"
        };
        create_unavailable_error(format!("cannot connect to {endpoint}: {error}")).hint(hint)
    })?;
    let browser = Browser::new(BrowserKey::Attached, Origin::Attached { endpoint }, transport, download_directory);
    browser.initialize().await?;
    Ok(browser)
}

async fn resolve_websocket_url(endpoint: Option<&str>, headers: &Headers) -> Result<String> {
    let create_not_found_error = || {
        create_unavailable_error("no browser with remote debugging on was found")
            .hint("turn it on at chrome://inspect/#remote-debugging; `tabd setup` guides you")
    };
    let http = match endpoint {
        None => {
            let running = discovery::list_installations()
                .into_iter()
                .filter(|each| discovery::find_lock_owner(&each.directory).is_some());
            let all = running.chain(discovery::list_installations());
            return all
                .into_iter()
                .find_map(|each| discovery::read_endpoint(&each.directory))
                .ok_or_else(create_not_found_error);
        }
        Some(directory) if directory.starts_with('/') => {
            return discovery::read_endpoint(Path::new(directory)).ok_or_else(create_not_found_error);
        }
        Some(url) if url.starts_with("ws://") || url.starts_with("wss://") => return Ok(url.into()),
        Some(port) if port.parse::<u16>().is_ok() => format!("http://127.0.0.1:{port}"),
        Some(url) if url.contains("://") => url.into(),
        Some(address) => format!("http://{address}"),
    };
    let mut url = url::Url::parse(&http).map_err(|error| Error::invalid(format!("`endpoint`: {error}")))?;
    let base = url.path().trim_end_matches('/').trim_end_matches("/json/version").to_owned();
    url.set_path(&format!("{base}/json/version"));
    let request = headers
        .iter()
        .fold(create_http_client(None)?.get(url.clone()), |request, (name, value)| request.header(name, value));
    let origin = url.origin().ascii_serialization();
    let response =
        request.send().await.map_err(|_| create_unavailable_error(format!("nothing answers at {origin}")))?;
    // With debugging turned on from chrome://inspect, there is only the WebSocket.
    if response.status() == 404 {
        return Ok(format!("{}{base}/devtools/browser", origin.replacen("http", "ws", 1)));
    }
    let status = response.status();
    let version: Value = serde_json::from_slice(&response.bytes().await.unwrap_or_default()).unwrap_or_default();
    // The browser names itself by an address that may be good only on its own machine.
    let rebase =
        |found: url::Url| format!("{}{}", origin.replacen("http", "ws", 1), &found[url::Position::BeforePath..]);
    let is_local = |found: &url::Url| matches!(found.host_str(), Some("localhost" | "127.0.0.1" | "0.0.0.0" | "[::1]"));
    let found = version["webSocketDebuggerUrl"].as_str().and_then(|found| url::Url::parse(found).ok());
    let found = found.map(|found| if is_local(&found) || !headers.is_empty() { rebase(found) } else { found.into() });
    found.ok_or_else(|| create_unavailable_error(format!("{origin} answered {status}, and not as a browser")))
}
