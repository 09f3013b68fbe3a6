//! Runs a script on a dedicated thread, so that an infinite loop cannot block the daemon.

mod engine;
mod operations;

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Instant;

use engine::{Inbound, Outbound};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::{Value, json};
use tabd_protocol::host::Host;
use tabd_protocol::methods::{self, RunScript, ScriptResult};
use tabd_protocol::text::{block, escape_controls, truncate};
use tabd_protocol::{Error, ErrorKind, Reply, Result};

const MAX_SCRIPT_BYTES: u64 = 8 << 20;
const MAX_LOG_LINES: usize = 200;
const MAX_PENDING_OPERATIONS: usize = 10_000;
const TEXT_BYTES: usize = 16_000;
const STACK_BYTES: usize = 16 << 20;

/// Aborts the script when its call returns or is cancelled.
struct AbortOnDrop(Arc<OnceLock<Instant>>, mpsc::Sender<Inbound>);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        _ = self.0.set(Instant::now());
        _ = self.1.send(Inbound::Abort);
    }
}

/// The text parts of a `{content: [{type: "text", text}]}` result.
fn render_value(value: &Value) -> String {
    match (value, value["content"].as_array()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(parts)) => parts.iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"),
        (Value::Null, _) => "done".into(),
        _ => value.to_string(),
    }
}

pub async fn run_script(host: Arc<dyn Host>, RunScript { path, params }: RunScript) -> Result<Reply<ScriptResult>> {
    let path = host.path(&path.0)?;
    let source = crate::read_text(&path, MAX_SCRIPT_BYTES)?;
    let cwd = host.caller().cwd.clone().or_else(|| path.parent().map(Into::into)).unwrap_or_default();
    let method_names: Vec<&str> =
        methods::all().filter(|method| !method.usage.plumbing).map(|method| method.short_name()).collect();
    let config = json!({"path": path, "source": source, "cwd": cwd, "params": params.unwrap_or_default(), "methods": method_names});
    let (inbound_sender, inbound) = mpsc::channel();
    let (outbound_sender, mut outbound) = tokio::sync::mpsc::channel(256);
    let abort_guard = AbortOnDrop(Arc::default(), inbound_sender);
    let engine = engine::Engine { host: host.clone(), inbound, outbound_sender, cancelled_at: abort_guard.0.clone() };
    let thread =
        std::thread::Builder::new().name("script".into()).stack_size(STACK_BYTES).spawn(move || engine.run(&config));
    thread.map_err(|error| Error::new(ErrorKind::TooLarge, format!("cannot start the script: {error}")))?;

    let mut pending_operations = FuturesUnordered::new();
    let mut logs = VecDeque::new();
    loop {
        let message = tokio::select! {
            Some(settled) = pending_operations.next() => {
                _ = abort_guard.1.send(settled);
                continue;
            }
            message = outbound.recv() => message,
        };
        match message {
            Some(Outbound::Start { .. }) if pending_operations.len() >= MAX_PENDING_OPERATIONS => {
                return Err(Error::new(
                    ErrorKind::TooLarge,
                    format!("a script may have at most {MAX_PENDING_OPERATIONS} calls and timers under way"),
                ));
            }
            Some(Outbound::Start { id, operation, request }) => {
                let host = &*host;
                pending_operations.push(async move {
                    Inbound::Settle(id, operations::run_async_operation(host, &operation, request).await)
                });
            }
            Some(Outbound::Log(line)) => {
                host.progress(escape_controls(&truncate(&line, 2000)));
                logs.push_back(truncate(&line, 2000).into_owned());
                logs.drain(..logs.len().saturating_sub(MAX_LOG_LINES));
            }
            Some(Outbound::Update(update)) => host.progress(escape_controls(&truncate(&render_value(&update), 2000))),
            Some(Outbound::End(Ok(value))) => {
                let text = block(&render_value(&value), TEXT_BYTES, "`value` in the JSON has it all");
                let content = value.get("content").filter(|content| content.is_array()).cloned();
                let details = value.get("details").filter(|_| content.is_some()).cloned();
                return Ok(Reply::new(text, ScriptResult { value, content, details, logs: logs.into() }));
            }
            Some(Outbound::End(Err(thrown))) => {
                return Err(Error::new(ErrorKind::Script, escape_controls(&truncate(&thrown, 4000))).with("logs", logs));
            }
            None => return Err(Error::new(ErrorKind::Script, "the script's engine stopped")),
        }
    }
}
