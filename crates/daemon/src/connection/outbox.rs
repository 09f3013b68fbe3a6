//! The outgoing messages of a connection: responses, notifications and the daemon's own requests.

use std::sync::atomic::{AtomicU64, Ordering};

use futures_util::future::BoxFuture;
use serde_json::{Value, json};
use tabd_browser::{ClientConnection, Delivery};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, LogError, Result};
use tokio::io::AsyncWriteExt;
use tokio::net::unix::OwnedWriteHalf;
use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::{Client, MAX_OUTBOX_BYTES, Request, SERVER_ERROR_CODE, format_error_response};

/// A response of up to this size is queued even if the outbox has no byte capacity left.
const SMALL_RESPONSE_BYTES: usize = 64 << 10;

pub struct Message {
    text: String,
    /// Dropped once the text has been written.
    _write_guard: Option<oneshot::Sender<()>>,
    /// The part of the outbox's byte capacity that the text occupies.
    _capacity_permit: Option<OwnedSemaphorePermit>,
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, _write_guard: None, _capacity_permit: None }
    }
}

impl ClientConnection for Client {
    fn try_notify(&self, method: &str, params: Value) -> Delivery {
        let permit = match self.outbox.try_reserve() {
            Ok(permit) => permit,
            Err(mpsc::error::TrySendError::Full(())) => return Delivery::Dropped,
            Err(mpsc::error::TrySendError::Closed(())) => return Delivery::Closed,
        };
        permit.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().into());
        Delivery::Sent
    }

    fn deliver(&self, method: &str, params: Value) -> BoxFuture<'_, ()> {
        let (write_guard, written) = oneshot::channel();
        let text = json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string();
        Box::pin(async move {
            self.outbox.send(Message { _write_guard: Some(write_guard), ..text.into() }).await.log_error();
            // The sender is only ever dropped, so `Err` is the completion signal.
            _ = written.await;
        })
    }

    fn send_request(&self, method: &str, params: Value) -> BoxFuture<'_, Result<Value>> {
        static NEXT_REQUEST_NUMBER: AtomicU64 = AtomicU64::new(1);
        let id = format!("tabd-{}", NEXT_REQUEST_NUMBER.fetch_add(1, Ordering::Relaxed));
        let (response_sender, response_receiver) = oneshot::channel();
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string();
        let mut pending_requests = self.pending_requests.lock();
        pending_requests.retain(|_, sender| !sender.is_closed());
        pending_requests.insert(id, response_sender);
        Box::pin(async move {
            self.outbox.send(request.into()).await.log_error();
            let mut response: Value = response_receiver.await.log_error().unwrap_or_default();
            let message = escape_truncated(response["error"]["message"].as_str().unwrap_or("it gave no result"), 300);
            response.get_mut("result").map(Value::take).ok_or_else(|| Error::new(ErrorKind::Rejected, message))
        })
    }
}

impl Client {
    /// Reserves outbox capacity for `response`, or all that remains if that is less. With none left, a large
    /// response is replaced by an error.
    pub(super) fn reserve_capacity(&self, response: String) -> Message {
        let byte_count = response.len().min(self.outbox_capacity.available_permits());
        if byte_count == 0 && response.len() > SMALL_RESPONSE_BYTES {
            let id = serde_json::from_str::<Request>(&response).ok().and_then(|parsed| parsed.id).unwrap_or_default();
            let message = format!(
                "the call was made, but its answer was dropped: {MAX_OUTBOX_BYTES} bytes are waiting for this client to read them"
            );
            let error = Error { input_dispatched: true, ..Error::new(ErrorKind::TooLarge, message) };
            return format_error_response(&id, SERVER_ERROR_CODE, &error).into();
        }
        let permit = self.outbox_capacity.clone().try_acquire_many_owned(byte_count as u32).log_error();
        Message { _capacity_permit: permit, ..response.into() }
    }
}

/// Returns when `is_done` is cancelled and the queue is empty, or when the client has disconnected.
pub(super) async fn write_messages(
    mut writer: OwnedWriteHalf,
    mut outgoing: mpsc::Receiver<Message>,
    is_done: &CancellationToken,
) {
    loop {
        let message = tokio::select! {
            biased;
            Some(message) = outgoing.recv() => message,
            () = is_done.cancelled() => return,
        };
        // Writing nothing succeeds on a half-closed socket, and fails on a closed one.
        let is_connected = if message.text.is_empty() {
            writer.write(&[]).await.is_ok()
        } else {
            writer.write_all((message.text + "\n").as_bytes()).await.log_error().is_some()
        };
        if !is_connected {
            return;
        }
    }
}
