//! The Rust client of tabd: connects, starts the daemon on demand, and calls methods. It needs no async runtime.

mod paths;
mod startup;
mod work_tree;

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;

pub use paths::Paths;
use serde::Deserialize;
use serde_json::{Value, json};
use tabd_protocol::caller::Caller;
use tabd_protocol::methods::{Cancel, Greeting, Hello};
use tabd_protocol::{Common, Error, ErrorKind, Method, Response, Result, encode_params};
pub use work_tree::get_work_tree_session;

const READ_BUFFER_BYTES: usize = 64 << 10;
/// The JSON-RPC error code for an unknown method.
const METHOD_NOT_FOUND: i32 = -32601;

struct SharedStream(Arc<UnixStream>);

impl Read for SharedStream {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

/// Cancels a call while another thread waits for its response.
pub struct Canceller {
    stream: Arc<UnixStream>,
    id: u64,
}

impl Canceller {
    pub fn cancel(self) {
        let params = Cancel { id: self.id.into() };
        let request = json!({"jsonrpc": "2.0", "method": Cancel::INFO.name, "params": params});
        _ = (&*self.stream).write_all(format!("{request}\n").as_bytes());
    }
}

pub struct Client {
    stream: BufReader<SharedStream>,
    last_request_id: u64,
}

#[derive(Deserialize)]
struct IncomingMessage {
    id: Option<Value>,
    method: Option<String>,
    #[serde(default)]
    params: Value,
    #[serde(default)]
    result: Value,
    error: Option<Value>,
}

/// Describes this process as a caller: its working directory, and the environment variables that the daemon needs.
pub fn create_caller() -> Caller {
    let env =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    Caller {
        cwd: std::env::current_dir().ok(),
        env: env.filter(|(name, _)| Caller::shares(name)).collect(),
        ..Caller::default()
    }
}

impl Client {
    /// Connects to the daemon. Returns `None` if it is not running.
    pub fn connect(paths: &Paths) -> Result<Option<Self>> {
        Ok(startup::connect_socket(paths)?.map(Self::from_stream))
    }

    /// Connects to the daemon. If it is not running, first starts it from `executable`.
    pub fn connect_or_start(paths: &Paths, executable: &std::path::Path) -> Result<Self> {
        startup::connect_socket(paths)?
            .map_or_else(|| startup::start_daemon(paths, executable), Ok)
            .map(Self::from_stream)
    }

    fn from_stream(stream: UnixStream) -> Self {
        Self { stream: BufReader::with_capacity(READ_BUFFER_BYTES, SharedStream(stream.into())), last_request_id: 0 }
    }

    /// Declares `caller` to the daemon. The result has the daemon's `version`.
    pub fn send_handshake(&mut self, caller: &Caller) -> Result<Greeting> {
        Ok(self
            .call_typed(Hello { caller: Some(caller.clone()), defaults_from: None }, Common::default(), |_, _| {})?
            .data)
    }

    /// Like [`Self::call_method`], for the method that `params` belong to. Decodes the result.
    pub fn call_typed<M: Method>(
        &mut self,
        params: M,
        common: Common,
        on_notification: impl FnMut(&str, Value),
    ) -> Result<Response<M::Output>> {
        Response::from_value(self.call_method(M::INFO.name, encode_params(params, common)?, on_notification)?)
    }

    /// Calls `method` without retrying. Passes notifications that precede the response to `on_notification`.
    pub fn call_method(
        &mut self,
        method: &str,
        params: Value,
        on_notification: impl FnMut(&str, Value),
    ) -> Result<Value> {
        self.send_request(method, params);
        self.read_response(on_notification)
    }

    /// Sends a request. [`Self::read_response`] returns its result.
    pub fn send_request(&mut self, method: &str, params: Value) -> Canceller {
        self.last_request_id += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.last_request_id, "method": method, "params": params});
        // Ignore write errors: the daemon may reject a request and close mid-write, and its response has the reason.
        _ = (&*self.stream.get_ref().0).write_all(format!("{request}\n").as_bytes());
        Canceller { stream: self.stream.get_ref().0.clone(), id: self.last_request_id }
    }

    /// Whether the daemon still has the connection open.
    pub fn is_open(&self) -> bool {
        (&*self.stream.get_ref().0).write(&[]).is_ok()
    }

    /// Blocks until the response to the last [`Self::send_request`].
    pub fn read_response(&mut self, mut on_notification: impl FnMut(&str, Value)) -> Result<Value> {
        loop {
            let disconnect_error = || Error {
                input_dispatched: true,
                ..Error::new(ErrorKind::DaemonGone, "the daemon went away during the call, whose outcome is unknown")
            };
            match self.read_message().ok_or_else(disconnect_error)? {
                IncomingMessage { method: Some(_), id: Some(id), .. } => {
                    let error = json!({"code": METHOD_NOT_FOUND, "message": "this client takes no requests"});
                    _ = writeln!(&*self.stream.get_ref().0, "{}", json!({"jsonrpc": "2.0", "id": id, "error": error}));
                }
                IncomingMessage { method: Some(method), params, .. } => on_notification(&method, params),
                IncomingMessage { id: Some(id), .. } if id != self.last_request_id => {}
                IncomingMessage { error: Some(error), .. } => return Err(parse_error(error)),
                IncomingMessage { result, .. } => return Ok(result),
            }
        }
    }

    /// Blocks until the next notification. Returns `None` when the connection closes.
    pub fn read_notification(&mut self) -> Option<Value> {
        std::iter::from_fn(|| self.read_message())
            .find(|message| message.method.is_some())
            .map(|message| message.params)
    }

    fn read_message(&mut self) -> Option<IncomingMessage> {
        let mut line = String::new();
        self.stream.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }
}

fn parse_error(mut error: Value) -> Error {
    let message = error["message"].as_str().unwrap_or_default().to_owned();
    let mut data = error["data"].take();
    if data.is_object() {
        data["message"] = message.as_str().into();
    }
    serde_json::from_value(data).unwrap_or_else(|_| Error::new(ErrorKind::Protocol, message))
}
