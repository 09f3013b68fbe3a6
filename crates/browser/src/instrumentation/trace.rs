//! Writes a session's calls to its trace.

use std::path::PathBuf;

use serde_json::{Value, json};
use tabd_protocol::methods::{TracePath, TraceStart, TraceStop};
use tabd_protocol::params::find_secret_kind_in_any_method;
use tabd_protocol::text::{count, truncate};
use tabd_protocol::{Error, ErrorKind, FilePath, LogError, MethodInfo, Reply, Result, SecretKind};

use super::attachments::{AttachmentBaseline, capture_baseline, collect_attachments};
use crate::call_context::Response;
use crate::recording::now_ms;
use crate::security::MASK;
use crate::session::Call;

pub const TRACED_BYTES: usize = 20_000;

/// An entry whose call has not ended yet.
pub struct PendingEntry {
    baseline: AttachmentBaseline,
    params: Value,
    started_ms: u64,
}

pub async fn trace_start(call: &Call, _: TraceStart) -> Response<TracePath> {
    let session = call.get_session()?;
    let directory = call.path(&FilePath(get_trace_directory(call)))?;
    let path = session.recorder.start_trace(&directory, &session.name)?.display().to_string();
    Ok(Reply::new(format!("tracing to {path}"), TracePath { path }))
}

pub async fn trace_stop(call: &Call, _: TraceStop) -> Response<TracePath> {
    let trace = call.get_session()?.recorder.stop_trace();
    let (path, lost_count) = trace.ok_or_else(|| Error::new(ErrorKind::NotFound, "the session is not being traced"))?;
    let path = path.display().to_string();
    let warning = if lost_count > 0 {
        format!(", without {} that found no room", count(lost_count, "call"))
    } else {
        String::new()
    };
    Ok(Reply::new(format!("saved {path}{warning}; trace show makes a page of it"), TracePath { path }))
}

/// Masks all typed text except `plain_inputs`, because a short password cannot be recognized by its content.
fn mask_typed_text(params: &mut Value, plain_inputs: &[String]) {
    match params {
        Value::Array(items) => {
            for item in items {
                mask_typed_text(item, plain_inputs);
            }
        }
        Value::Object(fields) => {
            let is_plain = |text: &str| text.contains("${secret.") || plain_inputs.iter().any(|input| input == text);
            for (name, field) in fields {
                let is_input =
                    matches!(find_secret_kind_in_any_method(name), Some(SecretKind::Input | SecretKind::Password));
                if is_input && field.as_str().is_some_and(|text| !is_plain(text)) {
                    *field = MASK.into();
                } else {
                    mask_typed_text(field, plain_inputs);
                }
            }
        }
        _ => {}
    }
}

/// A confined caller gets a directory that it can read, and that holds no other caller's traces.
pub fn get_trace_directory(call: &Call) -> PathBuf {
    match call.caller.policy.confine.as_ref().and_then(|directories| directories.last()) {
        Some(directory) => directory.join("tabd-traces"),
        None => call.manager.trace_directory.clone(),
    }
}

/// None if the call is not to be traced.
pub async fn begin_trace_entry(call: &Call, method: &MethodInfo, params: &Value) -> Option<PendingEntry> {
    let session = call.find_session().log_error()??;
    let is_traced = method.usage.traced && !method.usage.plumbing && !call.is_passive;
    if !is_traced || !session.recorder.is_tracing() {
        return None;
    }
    let baseline = capture_baseline(call, method, params).await;
    Some(PendingEntry { baseline, params: params.clone(), started_ms: now_ms() })
}

pub async fn finish_trace_entry(call: &Call, pending: PendingEntry, method: &MethodInfo, outcome: &Result<Value>) {
    let PendingEntry { baseline, mut params, started_ms } = pending;
    // The agent calls `dismiss_overlays` after each click. A call that closed nothing is omitted.
    if params["keep"].is_array() && outcome.as_ref().is_ok_and(|result| result["closed"] == json!([])) {
        return;
    }
    let duration_ms = now_ms().saturating_sub(started_ms);
    let text: String = match outcome {
        Ok(_) if method.usage.reveals => MASK.into(),
        Ok(result) => result["text"].as_str().unwrap_or_default().into(),
        Err(error) => error.to_string(),
    };
    mask_typed_text(&mut params, &call.effects.list_plain_inputs());
    let mut entry = json!({
        "method": method.name, "params": params, "startedMs": started_ms, "durationMs": duration_ms,
        "ok": outcome.is_ok(), "text": truncate(&text, TRACED_BYTES),
    });
    let needs_screenshot = !method.usage.read_only || outcome.is_err();
    if let Value::Object(attachments) = collect_attachments(call, baseline, needs_screenshot).await {
        for (name, attachment) in attachments {
            entry[name] = attachment;
        }
    }
    append_trace_entry(call, &call.session_name, entry);
}

pub fn append_trace_entry(call: &Call, session_name: &str, entry: Value) {
    if let Some(session) = call.manager.find_session(session_name).filter(|session| session.admit(call).is_ok()) {
        session.recorder.append_trace_entry(&call.redactor(), entry);
    }
}
