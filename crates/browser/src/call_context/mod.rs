//! What every call carries: its caller, its deadline, and the error to give if the deadline passes.
//! Cancelling a call drops its future.

mod effects;

use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

pub use effects::{CallEffects, DispatchedInput};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tabd_protocol::caller::Caller;
use tabd_protocol::events::{Notification, ProgressNotification};
use tabd_protocol::methods::Headers;
use tabd_protocol::{Error, ErrorKind, FilePath, Result};
use tokio::time::Instant;

use crate::security::{Expanded, MASK, Redactor, SecretResolver, SecretStore, Sites, confine, mask_headers};
use crate::settings::Settings;

/// Time kept back from a deadline, so that a call can still say what it saw.
const RESPONSE_MARGIN: Duration = Duration::from_millis(40);
const MAX_SECONDS: f64 = 3600.0;

#[derive(Debug, PartialEq)]
pub enum Delivery {
    Sent,
    /// The client is not keeping up.
    Dropped,
    Closed,
}

/// The client's end of a connection.
pub trait ClientConnection: Send + Sync {
    /// Never waits.
    fn try_notify(&self, method: &str, params: Value) -> Delivery;
    /// Sends a notification, and waits until it has been written.
    fn deliver(&self, method: &str, params: Value) -> BoxFuture<'_, ()>;
    /// Sends a request, and gives the client's response.
    fn send_request(&self, method: &str, params: Value) -> BoxFuture<'_, Result<Value>>;
}

impl dyn ClientConnection {
    pub(crate) fn notify<N: Notification>(&self, notification: N) -> Delivery {
        self.try_notify(N::METHOD, json!(notification))
    }
}

/// What the dispatcher knows of a call.
#[derive(Default)]
pub struct CallOptions {
    pub caller: Arc<Caller>,
    pub settings: Arc<Settings>,
    pub secret_store: Arc<SecretStore>,
    pub connection: Option<Arc<dyn ClientConnection>>,
    /// The same for all connections of one program.
    pub client_id: Option<Arc<str>>,
    /// The id of the request, which progress notifications name.
    pub request_id: Value,
    pub session_name: String,
    pub target_id: Option<String>,
    /// An observer's call that changes no page. It opens no session, browser or tab either.
    pub is_passive: bool,
    /// The agent made it for itself, and reads no hints.
    pub is_internal: bool,
    /// The response leaves the daemon. One that a script or task receives has real values.
    pub masks_output: bool,
    pub timeout: Duration,
    /// The timeout is the caller's own, not the method's default.
    pub has_own_timeout: bool,
    pub effects: Arc<CallEffects>,
}

pub struct CallContext {
    options: CallOptions,
    started: Instant,
    deadline: Mutex<Instant>,
    timeout_error: Mutex<Option<Error>>,
}

impl std::ops::Deref for CallContext {
    type Target = CallOptions;

    fn deref(&self) -> &CallOptions {
        &self.options
    }
}

/// Deadlines.
impl CallContext {
    pub fn new(options: CallOptions) -> Self {
        let started = Instant::now();
        Self { started, deadline: Mutex::new(started + options.timeout), timeout_error: Mutex::default(), options }
    }

    pub fn deadline(&self) -> Instant {
        *self.deadline.lock()
    }

    /// The time from the call's start to its deadline.
    pub(crate) fn get_timeout(&self) -> Duration {
        self.deadline() - self.started
    }

    /// Moves the deadline, for methods with a param of their own for it. `timeoutMs` wins.
    pub(crate) fn set_default_timeout(&self, timeout: Duration) {
        if !self.has_own_timeout {
            *self.deadline.lock() = self.started + timeout;
        }
    }

    pub(crate) fn extend_deadline(&self, duration: Duration) {
        *self.deadline.lock() += duration;
    }

    /// The moment `duration` from now, or just before the deadline if that is sooner.
    pub(crate) fn get_deadline_within(&self, duration: Duration) -> Instant {
        (Instant::now() + duration).min(self.deadline() - RESPONSE_MARGIN)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn elapsed_ms(&self) -> u64 {
        self.elapsed().as_millis() as u64
    }

    /// The error to give if the deadline passes now.
    pub fn set_timeout_error(&self, error: Error) {
        *self.timeout_error.lock() = Some(error);
    }

    pub(crate) fn clear_timeout_error(&self, kind: ErrorKind) {
        self.timeout_error.lock().take_if(|error| error.kind == kind);
    }

    /// Like [`Self::set_timeout_error`], until the result is dropped. After input was sent, a timeout says more.
    pub(crate) fn scope_timeout_error(&self, error: Error) -> Option<impl Drop + Send> {
        (!self.effects.has_dispatched_input()).then(|| {
            self.set_timeout_error(error);
            scopeguard::guard(self, |call| call.set_wait_reason("the page"))
        })
    }

    pub(crate) fn set_wait_reason(&self, what: impl std::fmt::Display) {
        let timeout_ms = self.get_timeout().as_millis();
        self.set_timeout_error(Error::new(
            ErrorKind::Timeout,
            format!("timed out after {timeout_ms} ms waiting for {what}"),
        ));
    }

    /// Runs the work of this call until its deadline.
    pub async fn run<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let expiry = tokio::time::sleep_until(self.deadline());
        tokio::pin!(work, expiry);
        std::future::poll_fn(|context| {
            if let Poll::Ready(result) = work.as_mut().poll(context) {
                return Poll::Ready(result);
            }
            // The work may have moved its own deadline.
            if expiry.deadline() != self.deadline() {
                expiry.as_mut().reset(self.deadline());
            }
            let create_default = || Error::new(ErrorKind::Timeout, format!("timed out after {} ms", self.elapsed_ms()));
            expiry.as_mut().poll(context).map(|()| Err(self.timeout_error.lock().take().unwrap_or_else(create_default)))
        })
        .await
    }
}

/// The caller's connection, policy and secrets.
impl CallContext {
    pub fn get_connection(&self) -> Result<&Arc<dyn ClientConnection>> {
        self.connection.as_ref().ok_or_else(|| Error::invalid("this needs a connection that stays open, not HTTP"))
    }

    pub fn progress(&self, message: impl Into<String>) {
        if let Some(connection) = &self.connection {
            let message = self.redactor().mask_text(&message.into()).into();
            connection.notify(ProgressNotification { id: self.request_id.clone(), message });
        }
    }

    /// The real path of a file that the caller names, if they may use it.
    pub fn path(&self, FilePath(path): &FilePath) -> Result<PathBuf> {
        let absolute = self.caller.cwd.as_ref().map_or_else(|| path.clone(), |cwd| cwd.join(path));
        if absolute.is_relative() {
            return Err(Error::invalid(format!("the path {} must be absolute", path.display())));
        }
        confine(&self.caller.policy, &absolute)
    }

    /// The site rules of the config and of the caller.
    pub(crate) fn sites(&self) -> Result<Sites> {
        Sites::default()
            .and(&self.settings.allow, &self.settings.deny)?
            .and(&self.caller.policy.allow, &self.caller.policy.deny)
    }

    pub fn secrets(&self) -> SecretResolver<'_> {
        SecretResolver {
            caller: &self.caller,
            sources: &self.settings.secrets,
            named: &self.secret_store.named,
            on_command: &|_| {},
        }
    }

    /// The names of the secrets that `url` may receive. Resolving them may run their commands.
    pub async fn list_secrets_for(&self, url: &str) -> Vec<String> {
        let on_command = |name: &str| self.set_wait_reason(format_args!("the command of the secret {name}"));
        SecretResolver { on_command: &on_command, ..self.secrets() }.list_secrets_for(url).await
    }

    async fn expand_with(
        &self,
        text: &str,
        recipient: &str,
        encode: impl Fn(&str, String) -> String,
    ) -> Result<Expanded> {
        let on_command = |name: &str| self.set_wait_reason(format_args!("the command of the secret {name}"));
        SecretResolver { on_command: &on_command, ..self.secrets() }.expand(text, recipient, encode).await
    }

    /// Fills in the secrets that `recipient`, an origin or a URL, may have.
    pub(crate) async fn expand(&self, text: &str, recipient: &str) -> Result<Expanded> {
        self.expand_with(text, recipient, |_, value| value).await
    }

    /// Like [`Self::expand`]. A secret in the query is percent-encoded, so that it stays one value.
    pub(crate) async fn expand_url(&self, url: &str, recipient: &str) -> Result<Expanded> {
        let encode = |before: &str, value: String| {
            if before.contains('?') { url::form_urlencoded::byte_serialize(value.as_bytes()).collect() } else { value }
        };
        self.expand_with(url, recipient, encode).await
    }

    /// Masks the named secrets, and those of the browser contexts that this call has used.
    pub fn redactor(&self) -> Redactor {
        self.secret_store.create_redactor(&self.effects.secret_sets())
    }

    /// Masks text that leaves the daemon, and makes the response say so.
    pub fn mask(&self, text: String) -> String {
        match self.redactor().mask_text(&text) {
            std::borrow::Cow::Owned(masked) => {
                self.effects.mark_masked();
                masked
            }
            std::borrow::Cow::Borrowed(_) => text,
        }
    }

    /// Masks part of a response before a conversion or a budget could split a secret.
    pub(crate) fn mask_output(&self, text: String) -> String {
        if self.masks_output { self.mask(text) } else { text }
    }

    /// The replacement of a whole value.
    pub(crate) fn mask_whole(&self) -> &'static str {
        self.effects.mark_masked();
        MASK
    }

    /// A confined caller's scripts see no credential either.
    pub(crate) fn mask_headers(&self, mut headers: Headers) -> Headers {
        if (self.masks_output || self.caller.is_confined()) && mask_headers(&mut headers) {
            self.effects.mark_masked();
        }
        headers
    }
}

/// A param in seconds.
pub fn parse_seconds(name: &str, value: f64) -> Result<Duration> {
    let duration = Duration::try_from_secs_f64(value).ok().filter(|_| value <= MAX_SECONDS);
    duration.ok_or_else(|| Error::invalid(format!("`{name}` is in seconds, from 0 to {MAX_SECONDS}")))
}

/// What the handler of a method gives.
pub type Response<T> = Result<tabd_protocol::Reply<T>>;
