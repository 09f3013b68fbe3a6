//! Connects to the daemon, and adds the common options to each call.

use std::path::Path;

use clap::ArgMatches;
use serde_json::{Map, Value};
use tabd_client::{Client, Paths, get_work_tree_session};
use tabd_protocol::caller::Caller;
use tabd_protocol::{Common, Error, Method, Response, Result, VERSION, encode_params};

use crate::caller::build_caller;

/// Connects to the daemon, starting it if necessary, and sends the handshake for `caller`.
pub fn connect_and_initialize(paths: &Paths, caller: &Caller) -> Result<Client> {
    let executable = std::env::current_exe().map_err(|error| Error::io("find", "tabd".as_ref(), error))?;
    let mut client = Client::connect_or_start(paths, &executable)?;
    // A daemon that is shutting down may still accept a connection. The handshake, unlike a call, is safe to retry.
    let daemon_info = client.send_handshake(caller).or_else(|_| {
        client = Client::connect_or_start(paths, &executable)?;
        client.send_handshake(caller)
    })?;
    let restart_hint = "`tabd stop` ends it and closes its tabs";
    if daemon_info.version != VERSION {
        eprintln!(
            "note: the running daemon is version {}, and this command is {VERSION}; {restart_hint}",
            if daemon_info.version.is_empty() { "unknown" } else { daemon_info.version.as_str() }
        );
    } else if Path::new(&daemon_info.config) != paths.config.as_path() {
        eprintln!(
            "note: the running daemon has another home, with {}; set TABD_SOCKET too, or {restart_hint}",
            Value::from(daemon_info.config)
        );
    }
    Ok(client)
}

/// A connection to the daemon, with the common options of the command line.
pub struct Connection {
    client: Client,
    common_params: Map<String, Value>,
}

impl Connection {
    pub fn open(paths: &Paths, matches: &ArgMatches) -> Result<Self> {
        Self::open_with_caller(paths, matches, build_caller(matches))
    }

    /// Opens a connection whose results have all their fields, even without `--json`.
    pub fn open_with_full_results(paths: &Paths, matches: &ArgMatches) -> Result<Self> {
        Self::open_with_caller(paths, matches, Caller { text_only: false, ..build_caller(matches) })
    }

    pub fn open_with_caller(paths: &Paths, matches: &ArgMatches, caller: Caller) -> Result<Self> {
        let client = connect_and_initialize(paths, &caller)?;
        // Not requested with `defaultsFrom`: an older daemon rejects that param, and `tabd stop` must reach it.
        let session = matches
            .get_one::<String>("session")
            .filter(|name| !name.is_empty())
            .cloned()
            .unwrap_or_else(|| get_work_tree_session(caller.cwd.as_deref()));
        let mut common_params: Map<String, Value> = Map::new();
        common_params.insert("session".to_owned(), Value::from(session));
        if let Some(target_id) = matches.get_one::<String>("target-id") {
            common_params.insert("targetId".to_owned(), Value::from(target_id.as_str()));
        }
        if let Some(timeout_ms) = matches.get_one::<u64>("timeout-ms") {
            common_params.insert("timeoutMs".to_owned(), Value::from(*timeout_ms));
        }
        Ok(Self { client, common_params })
    }

    /// Calls `method`, and prints its progress messages to stderr. `params` override the common params.
    pub fn call_method(&mut self, method: &str, params: Value) -> Result<Value> {
        let Value::Object(method_params) = params else { return Err(Error::invalid("params must be a JSON object")) };
        let params: Map<String, Value> = self.common_params.clone().into_iter().chain(method_params).collect();
        self.client.call_method(method, params.into(), |_, progress| {
            if let Some(message) = progress["message"].as_str() {
                eprintln!("{message}");
            }
        })
    }

    /// Calls the method that `params` belong to, and decodes its result. The caller must not be `text_only`.
    pub fn call_typed<M: Method>(&mut self, params: M, common: Common) -> Result<Response<M::Output>> {
        Response::from_value(self.call_method(M::INFO.name, encode_params(params, common)?)?)
    }

    /// Calls the method that `params` belong to, and returns its result unchanged, for printing.
    pub fn call_for_json<M: Method>(&mut self, params: M) -> Result<Value> {
        self.call_method(M::INFO.name, encode_params(params, Common::default())?)
    }

    /// Blocks until the next notification. Returns `None` when the connection closes.
    pub fn read_notification(&mut self) -> Option<Value> {
        self.client.read_notification()
    }
}
