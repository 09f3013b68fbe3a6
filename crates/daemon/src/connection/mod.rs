//! One client connection: newline-delimited JSON-RPC, or HTTP if it starts with an HTTP method.

mod client_id;
mod defaults;
mod outbox;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jsonrpsee::core::server::MethodCallback;
use jsonrpsee::server::{Server, ServerConfig, stop_channel};
use jsonrpsee::types::error::OVERSIZED_RESPONSE_CODE;
use jsonrpsee::types::{ErrorCode, Id, Params};
use jsonrpsee::{Extensions, Methods};
use parking_lot::Mutex;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tabd_browser::{CallEffects, ClientConnection};
use tabd_protocol::caller::{Caller, Policy};
use tabd_protocol::methods::{Cancel, Greeting, Hello};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, LogError, Method, Reply, Result, VERSION, decode};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::UnixStream;
use tokio::net::unix::OwnedReadHalf;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use self::outbox::{Message, write_messages};
use crate::Daemon;
use crate::dispatch::{RequestMetadata, create_unknown_method_error};
use crate::rpc::create_error_object;

const CLIENT_VARIABLE: &str = "TABD_CLIENT";
const MAX_REQUEST_BYTES: usize = 16 << 20;
const MAX_RESPONSE_BYTES: usize = 256 << 20;
const MAX_BATCH_REQUESTS: usize = 1000;
/// Further calls are queued, and can be cancelled while queued.
const MAX_RUNNING_CALLS: usize = 256;
/// With this many calls or bytes of requests running or waiting, no more are read until a call ends.
const MAX_PENDING_CALLS: usize = 10_000;
const MAX_PENDING_BYTES: usize = 64 << 20;
const MAX_OUTBOX_MESSAGES: usize = 512;
/// Past this many bytes that a client has not read, its large responses are replaced by errors.
const MAX_OUTBOX_BYTES: usize = 64 << 20;
const DISCONNECT_CHECK_INTERVAL: Duration = Duration::from_millis(50);
const SERVER_ERROR_CODE: i32 = -32000;

#[derive(Deserialize)]
struct Request<'a> {
    #[serde(default)]
    jsonrpc: Value,
    /// Absent in a notification, which is not the same as null.
    #[serde(default, deserialize_with = "deserialize_present")]
    id: Option<Value>,
    #[serde(default)]
    method: Value,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

fn deserialize_present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

struct Client {
    daemon: Arc<Daemon>,
    methods: Methods,
    client_id: Option<Arc<str>>,
    outbox: mpsc::Sender<Message>,
    outbox_capacity: Arc<Semaphore>,
    running_calls: Semaphore,
    caller: Mutex<Arc<Caller>>,
    in_flight: Mutex<HashMap<String, CancellationToken>>,
    /// The daemon's requests to the client that have no response yet, by id.
    pending_requests: Mutex<HashMap<String, oneshot::Sender<Value>>>,
}

/// Until it sends `hello`, a client has the daemon's own environment.
pub fn create_default_caller() -> Arc<Caller> {
    Arc::new(Caller { cwd: None, ..tabd_client::create_caller() })
}

fn format_error_response(id: &Value, code: i32, error: &Error) -> String {
    json!({"jsonrpc": "2.0", "id": id, "error": create_error_object(code, error)}).to_string()
}

fn format_malformed_response(code: ErrorCode, cause: impl std::fmt::Display) -> String {
    format_error_response(
        &Value::Null,
        code.code(),
        &Error::invalid(format!("{}: {}", code.message(), escape_truncated(&cause.to_string(), 300))),
    )
}

pub async fn serve_connection(daemon: Arc<Daemon>, methods: Methods, stream: UnixStream) {
    let credentials = stream.peer_cred().log_error();
    let uid = credentials.map(|peer| peer.uid());
    if uid != Some(rustix::process::geteuid().as_raw()) {
        return tracing::warn!(?uid, "rejected a client of another user");
    }
    let (reader, writer) = stream.into_split();
    let mut reader = BufReader::new(reader);
    let is_http = |start: &[u8]| {
        ["POST ", "GET ", "PUT ", "HEAD "].iter().any(|http_method| start.starts_with(http_method.as_bytes()))
    };
    if reader.fill_buf().await.is_ok_and(is_http) {
        let config = ServerConfig::builder()
            .http_only()
            .max_request_body_size(MAX_REQUEST_BYTES as u32)
            .max_response_body_size(MAX_RESPONSE_BYTES as u32);
        let (stop_handle, _server_handle) = stop_channel();
        let service = Server::builder().set_config(config.build()).to_service_builder().build(methods, stop_handle);
        // curl's default content type is a form, but this socket accepts only JSON.
        let json_service = tower::ServiceExt::map_request(service, |mut request: jsonrpsee::server::HttpRequest<_>| {
            request.headers_mut().insert("content-type", http::HeaderValue::from_static("application/json"));
            request
        });
        jsonrpsee::server::serve(tokio::io::join(reader, writer), json_service).await.log_error();
        return;
    }
    let (outbox, outgoing) = mpsc::channel(MAX_OUTBOX_MESSAGES);
    let client = Arc::new(Client {
        daemon: daemon.clone(),
        methods,
        client_id: credentials.and_then(|peer| client_id::find_client_id(peer.pid()?.try_into().ok()?)),
        outbox,
        outbox_capacity: Semaphore::new(MAX_OUTBOX_BYTES).into(),
        running_calls: Semaphore::new(MAX_RUNNING_CALLS),
        caller: Mutex::new(create_default_caller()),
        in_flight: Mutex::default(),
        pending_requests: Mutex::default(),
    });
    let is_done = CancellationToken::new();
    let reading = async {
        client.read_requests(reader).await;
        is_done.cancel();
        std::future::pending::<()>().await;
    };
    // Dropping `reading` drops the calls in flight, which cancels them.
    tokio::select! { biased; () = reading => {}, () = write_messages(writer, outgoing, &is_done) => {} }
    daemon.manager.release_connection(&(client as Arc<dyn ClientConnection>)).await;
}

/// Returns the next line, truncated if it exceeds [`MAX_REQUEST_BYTES`]. None is the end of input.
async fn read_line(reader: &mut BufReader<OwnedReadHalf>) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let length = (&mut *reader).take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line).await.log_error()?;
    (length > 0).then_some(line)
}

impl Client {
    async fn read_requests(self: &Arc<Self>, mut reader: BufReader<OwnedReadHalf>) {
        let mut calls = JoinSet::new();
        let mut is_skipping = false;
        let pending_bytes = Arc::new(Semaphore::new(MAX_PENDING_BYTES));
        while let Some(line) = read_line(&mut reader).await {
            let is_truncated = line.len() > MAX_REQUEST_BYTES && !line.ends_with(b"\n");
            let was_skipping = std::mem::replace(&mut is_skipping, is_truncated);
            if is_truncated && !was_skipping {
                let error =
                    Error::new(ErrorKind::TooLarge, format!("a request may have at most {MAX_REQUEST_BYTES} bytes"));
                let response = format_error_response(&Value::Null, ErrorCode::InvalidRequest.code(), &error);
                self.outbox.send(response.into()).await.log_error();
            }
            if is_truncated || was_skipping || line.trim_ascii().is_empty() {
                continue;
            }
            while calls.try_join_next().is_some() {}
            while calls.len() >= MAX_PENDING_CALLS || pending_bytes.available_permits() < line.len() {
                self.wait_for_call(&mut calls).await;
            }
            let reserved_bytes = pending_bytes.clone().try_acquire_many_owned(line.len() as u32);
            // Tasks start in order on the one thread, so a `hello` applies to the next line.
            let client = self.clone();
            calls.spawn(async move {
                if let Some(response) = client.handle_line(&line).await {
                    client.outbox.send(client.reserve_capacity(response)).await.log_error();
                }
                drop(reserved_bytes);
            });
            // Yield, so that a burst of requests does not starve other clients.
            tokio::task::yield_now().await;
        }
        while !calls.is_empty() {
            self.wait_for_call(&mut calls).await;
        }
    }

    /// Waits briefly for a call to end, then queues an empty message to detect a disconnected client.
    async fn wait_for_call(&self, calls: &mut JoinSet<()>) {
        if tokio::time::timeout(DISCONNECT_CHECK_INTERVAL, calls.join_next()).await.is_err() {
            // A full outbox is not an error: its pending writes detect the disconnect.
            _ = self.outbox.try_send(String::new().into());
        }
    }

    async fn handle_line(self: &Arc<Self>, line: &[u8]) -> Option<String> {
        let message = match serde_json::from_slice::<&RawValue>(line) {
            Ok(message) => message.get(),
            Err(error) => return Some(format_malformed_response(ErrorCode::ParseError, error)),
        };
        let Ok(batch) = serde_json::from_str::<Vec<&RawValue>>(message) else {
            return self.handle_message(message).await;
        };
        if batch.is_empty() || batch.len() > MAX_BATCH_REQUESTS {
            return Some(format_malformed_response(
                ErrorCode::InvalidRequest,
                format_args!("a batch has 1 to {MAX_BATCH_REQUESTS} requests"),
            ));
        }
        let mut responses = Vec::new();
        for request in batch {
            responses.extend(self.handle_message(request.get()).await);
        }
        (!responses.is_empty()).then(|| format!("[{}]", responses.join(",")))
    }

    async fn handle_message(self: &Arc<Self>, message: &str) -> Option<String> {
        let request = match serde_json::from_str::<Request>(message) {
            Ok(request) if message.starts_with('{') => request,
            Ok(_) => {
                return Some(format_malformed_response(ErrorCode::InvalidRequest, "a request is an object"));
            }
            Err(error) => return Some(format_malformed_response(ErrorCode::InvalidRequest, error)),
        };
        let id = request.id.clone().unwrap_or_default();
        if id.is_object() || id.is_array() || id.is_boolean() {
            return Some(format_malformed_response(ErrorCode::InvalidRequest, "`id` must be a number or a string"));
        }
        if let Some(id) = id.as_str().filter(|id| request.method.is_null() && id.starts_with("tabd-")) {
            let response_sender = self.pending_requests.lock().remove(id)?;
            let response = serde_json::from_str::<Value>(message).log_error()?;
            response_sender.send(response).map_err(|_| "the call that sent the request has ended").log_error();
            return None;
        }
        let Some(method) = request.method.as_str().filter(|_| request.jsonrpc == "2.0") else {
            let error = Error::invalid("a request has a `method`, and its `jsonrpc` is \"2.0\"");
            return Some(format_error_response(&id, ErrorCode::InvalidRequest.code(), &error));
        };
        let params = request.params.map(RawValue::get);
        let format_response = |result: Result<Value>| match result {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string(),
            Err(error) => format_error_response(&id, error.code(), &error),
        };
        let parse_params =
            || serde_json::from_str::<Value>(params.unwrap_or("{}")).map_err(|error| Error::invalid(error.to_string()));
        let response = match self.methods.method(method) {
            _ if method == Hello::INFO.name => {
                format_response(parse_params().and_then(|params| self.handle_hello(params)))
            }
            _ if method == Cancel::INFO.name => {
                format_response(parse_params().and_then(decode).and_then(|cancel| self.cancel_call(cancel)))
            }
            Some(callback) => self.call_method(callback, &id, params).await,
            None => format_error_response(&id, ErrorCode::MethodNotFound.code(), &create_unknown_method_error(method)),
        };
        request.id.map(|_| response)
    }

    async fn call_method(self: &Arc<Self>, callback: &MethodCallback, id: &Value, params: Option<&str>) -> String {
        let mut extensions = Extensions::new();
        let effects = Arc::new(CallEffects::default());
        let caller = self.caller.lock().clone();
        let declared_id = caller.variable(CLIENT_VARIABLE).map(Arc::from);
        extensions.insert(RequestMetadata {
            client_id: declared_id.or_else(|| self.client_id.clone()),
            caller,
            connection: Some(self.clone()),
            request_id: id.clone(),
            effects: effects.clone(),
            ..RequestMetadata::default()
        });
        let params = Params::new(params).into_owned();
        // jsonrpsee supports only string and unsigned ids, so `id` is substituted into the response afterwards.
        let respond = async {
            let _permit = self.running_calls.acquire().await;
            // Backpressure: start no call while the outbox is full.
            drop(self.outbox.reserve().await);
            match callback {
                MethodCallback::Async(method) => {
                    Some(method(Id::Null, params, 0_usize.into(), MAX_RESPONSE_BYTES, extensions).await)
                }
                MethodCallback::Sync(method) => Some(method(Id::Null, params, MAX_RESPONSE_BYTES, extensions)),
                _ => None,
            }
        };
        let key = id.to_string();
        let cancellation = CancellationToken::new();
        self.in_flight.lock().insert(key.clone(), cancellation.clone());
        let response = cancellation.run_until_cancelled(respond).await.flatten();
        self.in_flight.lock().remove(&key);
        match response {
            Some(response) if response.as_error_code() == Some(OVERSIZED_RESPONSE_CODE) => {
                let message = format!("the call was made, but its answer has more than {MAX_RESPONSE_BYTES} bytes");
                format_error_response(
                    id,
                    SERVER_ERROR_CODE,
                    &effects.annotate_error(Error::new(ErrorKind::TooLarge, message)),
                )
            }
            Some(response) => response.as_json().get().replacen("\"id\":null", &format!("\"id\":{key}"), 1),
            None => format_error_response(
                id,
                SERVER_ERROR_CODE,
                &effects.annotate_error(Error::new(ErrorKind::Cancelled, "the call was cancelled")),
            ),
        }
    }

    fn handle_hello(&self, params: Value) -> Result<Value> {
        let declared_policy = params["caller"]["policy"].clone();
        let Hello { mut caller, defaults_from } = decode::<Hello>(params)?;
        if let Some(environment) = &defaults_from {
            defaults::apply_policy_defaults(&mut caller.get_or_insert_default().policy, &declared_policy, environment)?;
        }
        if let Some(mut caller) = caller {
            // A command that a call runs inherits this, and so counts as the same client.
            if let Some(client_id) = caller.identity.as_deref().or(self.client_id.as_deref()) {
                caller.env.entry(CLIENT_VARIABLE.into()).or_insert_with(|| client_id.into());
            }
            let mut current = self.caller.lock();
            if current.policy != Policy::default()
                && (current.policy != caller.policy || current.identity != caller.identity)
            {
                return Err(Error::new(ErrorKind::Denied, "a connection keeps the first policy that it was given"));
            }
            *current = Arc::new(caller);
        }
        let handshake = Greeting {
            version: VERSION.into(),
            pid: std::process::id(),
            config: self.daemon.config_file.path.display().to_string(),
            default_session: defaults_from.as_ref().map(defaults::get_default_session),
        };
        Ok(json!(Reply::new(format!("tabd {VERSION}"), handshake)))
    }

    fn cancel_call(&self, Cancel { id }: Cancel) -> Result<Value> {
        let cancellation = self.in_flight.lock().remove(&id.to_string());
        cancellation.ok_or_else(|| Error::new(ErrorKind::NotFound, "no call with that id is in flight"))?.cancel();
        Ok(json!(Reply::done("cancelled")))
    }
}
