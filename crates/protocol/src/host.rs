//! What scripts, tasks and the agent see of the daemon, and what the daemon tells them of a session.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::caller::Caller;
use crate::methods::{Fingerprint, Headers, RecordStop, SavedFile};
use crate::{Common, Method, Reply, Response, Result, encode_params};

pub const TRACE_VERSION: u64 = 1;
/// Past half of this a trace takes no more screenshots, and past all of it no more calls.
pub const MAX_TRACE_BYTES: u64 = 128 << 20;
/// The method of a recorded step that no call can repeat. Its replay fails.
pub const UNRECORDED: &str = "unrecorded";

pub type Task<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct FetchRequest {
    pub url: String,
    pub method: Option<String>,
    pub headers: Headers,
    pub body: Option<Vec<u8>>,
}

pub struct FetchResponse {
    pub url: String,
    pub status: u16,
    pub status_text: &'static str,
    pub headers: Headers,
    pub body: Vec<u8>,
}

/// The dispatcher as one caller has it: their policy, deadlines and masking hold for all that goes through it.
pub trait Host: Send + Sync {
    fn caller(&self) -> &Caller;
    /// With no `session` among the params, in the caller's own.
    fn call(&self, method: &str, params: Value) -> Task<'_, Value>;
    fn fetch(&self, request: FetchRequest) -> Task<'_, FetchResponse>;
    fn progress(&self, message: String);
    /// The real path, if the caller may use it.
    fn path(&self, path: &Path) -> Result<PathBuf>;
    /// Replaces a file whole, as given: masking a user's own text would destroy it.
    fn write(&self, path: &Path, content: &[u8]) -> Result<()>;
    fn mask(&self, text: &str) -> String;
    /// Where the files of a run go: its trace, and the picture of a failure.
    fn get_run_directory(&self) -> PathBuf;
    fn find_latest_trace(&self) -> Option<PathBuf>;
    /// Fails if the caller has no value for the secret.
    fn check_secret(&self, name: &str) -> Result<()>;
    /// The session's page errors whose `sequence` is above `after`.
    fn list_page_errors(&self, session: &str, after: u64) -> Vec<PageError>;
    fn deadline(&self) -> Instant;
    fn models(&self) -> &ModelConfig;
    /// A host whose looks at the page take no notes, and are neither traced nor recorded.
    fn create_internal_host(&self) -> Result<Arc<dyn Host>>;
    /// A backstage host with no files, in this session. Secrets that are named and tied to no origin get that of `url`.
    fn confined(&self, secrets: &[String], url: &str) -> Result<Arc<dyn Host>>;
    /// The names of the secrets that are tied to this URL's origin. Their values are masked from then on.
    fn list_secrets_for<'a>(&'a self, url: &'a str) -> Task<'a, Vec<String>>;
    /// Adds to the session's trace, if it has one.
    fn note(&self, note: Note);
    fn request_client(&self, method: &'static str, params: Value) -> Task<'_, Value>;
    fn save_task(&self, steps: &[RecordedStep], file: RecordStop) -> Result<Reply<SavedFile>>;
}

impl dyn Host + '_ {
    /// Calls the method that `params` belong to, and decodes its result.
    pub fn call_typed<M: Method>(&self, params: M, common: Common) -> Task<'_, Response<M::Output>> {
        let call = encode_params(params, common).map(|params| self.call(M::INFO.name, params));
        Box::pin(async move { Response::from_value(call?.await?) })
    }
}

/// Something in a trace that is no call: a plan, a model's answer or a verdict.
pub struct Note {
    /// None is the session of the call.
    pub session: Option<String>,
    pub kind: &'static str,
    pub title: String,
    pub text: String,
    pub prompt: Option<String>,
    pub is_ok: bool,
    pub started: Instant,
}

/// The `[models]` table of the config.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelConfig {
    pub default: Option<String>,
    pub planner: Option<String>,
    pub executor: Option<String>,
    pub vision: Option<String>,
    pub openai_key: Option<String>,
    pub anthropic_key: Option<String>,
    /// For a model that is named with its address.
    pub key: Option<String>,
}

/// An uncaught exception, a 5xx response or a crash.
#[derive(Debug, Clone, PartialEq)]
pub struct PageError {
    pub sequence: u64,
    /// Such as `TypeError: x is null` or `500 POST /api/orders`.
    pub description: String,
    /// A crash cannot be listed as expected.
    pub is_crash: bool,
}

/// One thing that a client or a person did while a session was being recorded.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordedStep {
    /// Without `browser_`.
    pub method: String,
    /// With a durable query in place of each element.
    pub params: Map<String, Value>,
    /// By their queries.
    pub elements: BTreeMap<String, Fingerprint>,
    /// The position of its tab among the session's, from 1.
    pub tab: usize,
    pub url_before: String,
    pub url_after: String,
    /// A predicate on the page's content that was false before the step and true after it.
    pub postcondition: Option<Value>,
    /// It failed after it had sent input.
    pub is_optional: bool,
    /// Patterns for the page errors that it caused.
    pub page_errors: Vec<String>,
    /// The names of the secrets that replaced literal values in it.
    pub secrets: Vec<String>,
    /// The predicates that proved it, if an agent made it.
    pub proof: Vec<Value>,
}

impl RecordedStep {
    pub fn new(method: &str, params: Value) -> Self {
        let params = if let Value::Object(params) = params { params } else { Map::new() };
        Self { method: method.into(), params, ..Self::default() }
    }

    /// Replaces the step with one whose replay fails.
    pub fn mark_unrecorded(&mut self, reason: &str) {
        let page_errors = std::mem::take(&mut self.page_errors);
        let url_before = std::mem::take(&mut self.url_before);
        *self = Self {
            tab: self.tab,
            page_errors,
            url_before,
            ..Self::new(UNRECORDED, serde_json::json!({"reason": reason}))
        };
    }
}

/// An agent run that did not reach its goal is a result to its caller, and a failure to a sequence of calls.
pub fn require_success(result: Value) -> Result<Value> {
    match result["success"].as_bool() {
        Some(false) => {
            Err(crate::Error::new(crate::ErrorKind::ExpectationFailed, result["text"].as_str().unwrap_or_default()))
        }
        _ => Ok(result),
    }
}
