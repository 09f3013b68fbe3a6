//! The [`Host`] through which scripts, tasks and the agent call the dispatcher.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tabd_browser::instrumentation::{self, TRACED_BYTES};
use tabd_browser::recording::{Concealer, list_traces, now_ms};
use tabd_browser::security::write_atomically;
use tabd_browser::{Call, handlers};
use tabd_protocol::caller::Caller;
use tabd_protocol::host::{FetchRequest, FetchResponse, Host, ModelConfig, Note, PageError, RecordedStep, Task};
use tabd_protocol::methods::{self, RecordStop, SavedFile};
use tabd_protocol::text::truncate;
use tabd_protocol::{Error, ErrorKind, FilePath, Reply, Result};

use crate::Daemon;
use crate::dispatch::{RequestMetadata, create_unknown_method_error};

/// Limits the recursion of scripts and tasks.
const MAX_NESTING_DEPTH: u8 = 4;

#[derive(Clone)]
struct CallHost {
    daemon: Arc<Daemon>,
    call: Arc<Call>,
    metadata: RequestMetadata,
    models: Arc<ModelConfig>,
    /// The call's `targetId`, which the agent's calls inherit until it switches tabs.
    target_id: Arc<Mutex<Option<String>>>,
}

impl Host for CallHost {
    fn caller(&self) -> &Caller {
        &self.call.caller
    }

    fn call(&self, method: &str, mut params: Value) -> Task<'_, Value> {
        let method = methods::find_method(method).ok_or_else(|| create_unknown_method_error(method));
        if let Some(fields) = params.as_object_mut() {
            fields.entry("session").or_insert_with(|| self.call.session_name.as_str().into());
            let mut target_id = self.target_id.lock();
            if method.as_ref().is_ok_and(|method| ["switch_tab", "new_tab"].contains(&method.short_name())) {
                *target_id = None;
            }
            if let Some(target_id) = target_id.as_ref().filter(|_| self.metadata.is_internal) {
                fields.entry("targetId").or_insert_with(|| target_id.as_str().into());
            }
        }
        Box::pin(async move {
            if self.metadata.nesting_depth > MAX_NESTING_DEPTH {
                return Err(Error::new(
                    ErrorKind::TooLarge,
                    format!("scripts and tasks may nest {MAX_NESTING_DEPTH} deep"),
                ));
            }
            self.daemon.dispatch_call(&self.metadata, method?, params).await
        })
    }

    fn fetch(&self, request: FetchRequest) -> Task<'_, FetchResponse> {
        instrumentation::record_fetch(&self.call, &request);
        Box::pin(handlers::fetch_whole(&self.call, request))
    }

    fn progress(&self, message: String) {
        self.call.progress(message);
    }

    fn path(&self, path: &Path) -> Result<PathBuf> {
        self.call.path(&FilePath(path.into()))
    }

    fn write(&self, path: &Path, content: &[u8]) -> Result<()> {
        write_atomically(&self.path(path)?, content, 0o666)
    }

    fn mask(&self, text: &str) -> String {
        self.call.mask(text.into())
    }

    fn get_run_directory(&self) -> PathBuf {
        instrumentation::get_trace_directory(&self.call)
    }

    fn find_latest_trace(&self) -> Option<PathBuf> {
        list_traces(&instrumentation::get_trace_directory(&self.call)).into_iter().next()
    }

    fn check_secret(&self, name: &str) -> Result<()> {
        self.call.secrets().check_is_set(name)
    }

    fn list_page_errors(&self, session: &str, after: u64) -> Vec<PageError> {
        instrumentation::list_page_errors(&self.call, session, after)
    }

    fn deadline(&self) -> Instant {
        self.call.deadline().into_std()
    }

    fn models(&self) -> &ModelConfig {
        &self.models
    }

    fn create_internal_host(&self) -> Result<Arc<dyn Host>> {
        self.create_internal_host(Caller::clone(&self.metadata.caller))
    }

    fn confined(&self, secrets: &[String], url: &str) -> Result<Arc<dyn Host>> {
        let mut caller = Caller::clone(&self.metadata.caller);
        let resolver = self.call.secrets();
        for name in secrets {
            resolver.check_is_set(name)?;
        }
        let origin = url::Url::parse(url).map(|url| url.origin().ascii_serialization());
        for name in secrets.iter().filter(|name| !self.call.caller.is_confined() && !resolver.is_tied(name)) {
            caller.env.extend(origin.clone().map(|origin| (format!("TABD_ORIGINS_{name}"), origin)));
        }
        // Clear `identity`, or the session would treat this caller as its creator with a changed `confine` list.
        caller.identity = None;
        caller.policy.confine = Some(Vec::new());
        self.create_internal_host(Caller { joins: Some(self.call.session_name.clone()), ..caller })
    }

    fn list_secrets_for<'a>(&'a self, url: &'a str) -> Task<'a, Vec<String>> {
        Box::pin(async move { Ok(self.call.list_secrets_for(url).await) })
    }

    fn note(&self, Note { session, kind, title, text, prompt, is_ok, started }: Note) {
        let duration_ms = started.elapsed().as_millis() as u64;
        let text = truncate(&text, TRACED_BYTES);
        let prompt = prompt.as_ref().map(|prompt| truncate(prompt, TRACED_BYTES));
        let entry = json!({
            "method": kind, "params": {"title": title}, "startedMs": now_ms() - duration_ms, "durationMs": duration_ms,
            "ok": is_ok, "text": text, "prompt": prompt,
        });
        instrumentation::append_trace_entry(&self.call, session.as_ref().unwrap_or(&self.call.session_name), entry);
    }

    fn request_client(&self, method: &'static str, mut params: Value) -> Task<'_, Value> {
        self.call.redactor().mask_value(&mut params);
        params["call"] = self.call.request_id.clone();
        Box::pin(async move { self.call.get_connection()?.send_request(method, params).await })
    }

    fn save_task(&self, steps: &[RecordedStep], file: RecordStop) -> Result<Reply<SavedFile>> {
        // A secret may have been registered after a step that contains it.
        let mut concealer = Concealer::for_steps(steps);
        let redactor = self.call.redactor();
        let mut steps = steps.to_vec();
        for step in &mut steps {
            concealer.conceal(step, &redactor);
        }
        tabd_tasks::record(self, &steps, file)
    }
}

impl CallHost {
    fn create_internal_host(&self, caller: Caller) -> Result<Arc<dyn Host>> {
        self.call.admit()?;
        // Register all secrets now: a page may display one before its first use, and a model must not receive it.
        for (variable, value) in &caller.env {
            if variable.starts_with("TABD_SECRET_") {
                self.daemon.secret_store.named.add_named(value);
            }
        }
        let metadata =
            RequestMetadata { caller: caller.into(), is_internal: true, is_unmasked: false, ..self.metadata.clone() };
        Ok(Arc::new(CallHost { metadata, ..self.clone() }))
    }
}

impl Daemon {
    pub(crate) fn create_host(
        self: &Arc<Self>,
        metadata: &RequestMetadata,
        call: &Arc<Call>,
        models: &Arc<ModelConfig>,
    ) -> Arc<dyn Host> {
        let caller = Arc::new(Caller { text_only: false, observer: false, ..Caller::clone(&metadata.caller) });
        Arc::new(CallHost {
            daemon: self.clone(),
            call: call.clone(),
            metadata: RequestMetadata {
                caller,
                nesting_depth: metadata.nesting_depth + 1,
                is_unmasked: true,
                ..metadata.clone()
            },
            models: models.clone(),
            target_id: Mutex::new(call.target_id.clone()).into(),
        })
    }
}
