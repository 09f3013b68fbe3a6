//! The handler of `browser_batch`: runs calls in order, and stops at the first failure.

use std::sync::Arc;

use tabd_browser::Call;
use tabd_protocol::host::require_success;
use tabd_protocol::methods::{self, Batch, BatchCall, BatchResults};
use tabd_protocol::text::lines_within;
use tabd_protocol::{Error, ErrorKind, Method, MethodInfo, Reply, Result};

use crate::Daemon;
use crate::dispatch::{RequestMetadata, create_unknown_method_error};

const MAX_BATCH_CALLS: usize = 200;
const MAX_FULL_TEXT_BYTES: usize = 12_000;
const MAX_SUMMARY_BYTES: usize = 2000;

fn resolve_method(batch_call: &BatchCall) -> Result<&'static MethodInfo> {
    match methods::find_method(&batch_call.method) {
        Some(method) if method.usage.plumbing || method.name == Batch::INFO.name => {
            Err(Error::invalid(format!("{} cannot be in a batch", method.name)))
        }
        Some(method) => Ok(method),
        None => Err(create_unknown_method_error(&batch_call.method)),
    }
}

/// Keeps the last `texts` whole, because they describe the current page. Earlier ones keep only their first line.
fn render_texts(texts: &[String]) -> String {
    let mut full_count = 0;
    let mut byte_count = 0;
    for text in texts.iter().rev() {
        byte_count += text.len();
        if full_count > 0 && byte_count > MAX_FULL_TEXT_BYTES {
            break;
        }
        full_count += 1;
    }
    let (earlier_texts, full_texts) = texts.split_at(texts.len() - full_count);
    let mut parts = Vec::new();
    if !earlier_texts.is_empty() {
        let summaries: Vec<String> =
            earlier_texts.iter().map(|text| text.lines().next().unwrap_or_default().into()).collect();
        parts.push(lines_within(&summaries, MAX_SUMMARY_BYTES, "see `results`"));
    }
    parts.extend_from_slice(full_texts);
    parts.join("\n")
}

impl Daemon {
    pub(crate) async fn run_batch(
        self: &Arc<Self>,
        metadata: &RequestMetadata,
        call: &Call,
        Batch { calls }: Batch,
    ) -> Result<Reply<BatchResults>> {
        let call_count = calls.len();
        if call_count > MAX_BATCH_CALLS {
            return Err(Error::invalid(format!("a batch may have at most {MAX_BATCH_CALLS} calls")));
        }
        let resolved_methods = calls.iter().map(resolve_method).collect::<Result<Vec<_>>>()?;
        let mut results = Vec::new();
        let mut texts = Vec::<String>::new();
        for (index, (method, BatchCall { mut params, .. })) in resolved_methods.into_iter().zip(calls).enumerate() {
            params.entry("session").or_insert_with(|| call.session_name.as_str().into());
            if let Some(target_id) = &call.target_id {
                params.entry("targetId").or_insert_with(|| target_id.as_str().into());
            }
            let label = format!("call {} of {call_count} ({})", index + 1, method.short_name());
            call.set_timeout_error(
                Error::new(ErrorKind::Timeout, format!("the batch timed out in {label}")).with("failedIndex", index),
            );
            match self.dispatch_call(metadata, method, params.into()).await.and_then(require_success) {
                Ok(result) => {
                    texts.push(format!("{}. {}", index + 1, result["text"].as_str().unwrap_or_default()));
                    results.push(result);
                }
                Err(mut error) => {
                    let message =
                        format!("{label} failed, and no later one ran: {}\n{}", error.message, render_texts(&texts));
                    error.message = message.trim_end().into();
                    return Err(error.with("failedIndex", index).with("results", results));
                }
            }
        }
        Ok(Reply::new(render_texts(&texts), BatchResults { results }))
    }
}
