//! A real tab on a scripted CDP transport, for tests. It uses no I/O driver, so it works with tokio's paused clock.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tabd_cdp::domains::runtime::EvaluateParams;
use tabd_cdp::types::{Event, TargetInfo};
use tabd_cdp::{Connection, Listener, Transport};
use tabd_protocol::caller::Caller;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::mpsc;

use super::{BrowserConnection, Creator, Emulation, LaunchMode, ScopeOptions, SessionScope, Tab};
use crate::injected::{PageCall, WORLD};
use crate::security::Sites;

const TARGET_ID: &str = "TARGET";
const SESSION_ID: &str = "SESSION";
const LOADER_ID: &str = "LOADER";
const PAGE_URL: &str = "http://shop.test/";
const PIPE_BUFFER_BYTES: usize = 1 << 20;

#[derive(Default)]
struct Responses {
    /// The CDP methods that get no response.
    withheld_methods: HashSet<String>,
    /// By the name of the page call. Any other call returns `null`.
    page_results: HashMap<String, Value>,
}

impl Responses {
    fn build_response(&self, command: &Value) -> Option<Value> {
        let result = match command["method"].as_str().unwrap() {
            method if self.withheld_methods.contains(method) => return None,
            "Page.getFrameTree" => {
                json!({"frameTree": {"frame": {"id": TARGET_ID, "loaderId": LOADER_ID, "url": PAGE_URL}}})
            }
            "Runtime.callFunctionOn" => {
                let name = command["params"]["arguments"][0]["value"].as_str().unwrap_or_default();
                let page_response = json!({"value": self.page_results.get(name)}).to_string();
                json!({"result": {"type": "string", "value": page_response}})
            }
            _ => json!({}),
        };
        Some(json!({"id": command["id"], "result": result}))
    }
}

/// Responds to the commands on `stream`. Returns the queue of messages to the client, which responses share.
fn spawn_server(stream: DuplexStream, responses: Arc<Mutex<Responses>>) -> mpsc::UnboundedSender<Value> {
    let (reader, mut writer) = tokio::io::split(stream);
    let (sender, mut receiver) = mpsc::unbounded_channel::<Value>();
    tokio::spawn(async move {
        while let Some(message) = receiver.recv().await {
            let frame = format!("{message}\0");
            writer.write_all(frame.as_bytes()).await.unwrap();
        }
    });
    let response_sender = sender.clone();
    tokio::spawn(async move {
        let mut frames = BufReader::new(reader).split(0);
        while let Some(frame) = frames.next_segment().await.unwrap() {
            let command: Value = serde_json::from_slice(&frame).unwrap();
            let response = responses.lock().build_response(&command);
            if let Some(response) = response {
                response_sender.send(response).unwrap();
            }
        }
    });
    sender
}

#[derive(Default)]
struct TabListener(OnceLock<Arc<Tab>>);

impl Listener for TabListener {
    fn on_event(self: Arc<Self>, _: Option<&str>, event: Event) {
        let tab = self.0.get().unwrap();
        tab.handle_event(&tab.cdp, event);
    }

    fn on_close(self: Arc<Self>) {}
}

pub struct FakeChrome {
    pub tab: Arc<Tab>,
    pub data_directory: TempDir,
    responses: Arc<Mutex<Responses>>,
    outgoing: mpsc::UnboundedSender<Value>,
    // The tab and the connection hold only weak references to these.
    _scope: Arc<SessionScope>,
    _listener: Arc<TabListener>,
}

impl FakeChrome {
    /// Starts with one tab that has joined a session and has a loaded document.
    pub async fn start() -> Self {
        let (client_end, chrome_end) = tokio::io::duplex(PIPE_BUFFER_BYTES);
        let responses = Arc::new(Mutex::new(Responses::default()));
        let outgoing = spawn_server(chrome_end, responses.clone());

        let (reader, writer) = tokio::io::split(client_end);
        let listener = Arc::new(TabListener::default());
        let weak_listener = Arc::downgrade(&listener);
        let connection = Connection::start(Transport::pipe(reader, writer), weak_listener);
        let browser = Arc::new(BrowserConnection::new(connection.get_session(None), LaunchMode::Headless));
        let target_info = json!({"targetId": TARGET_ID, "type": "page", "url": PAGE_URL, "title": "Shop"});
        let target_info: TargetInfo = serde_json::from_value(target_info).unwrap();
        let page = browser.targets.update_page(&target_info).unwrap();
        let tab = Tab::new(&browser, &page, connection.get_session(Some(SESSION_ID)));
        listener.0.get_or_init(|| tab.clone());

        let data_directory = tempfile::tempdir().unwrap();
        let scope = Arc::new(SessionScope::new(ScopeOptions {
            name: "default".into(),
            creator: Creator::from_caller(&Caller::default()),
            sites: Sites::default(),
            has_own_context: false,
            proxy: None,
            emulation: Emulation::default(),
            secrets: Arc::default(),
            named_secrets: Arc::default(),
            subscribers: Arc::default(),
            directory: data_directory.path().join("session"),
        }));
        tab.join_session(&scope, false);

        let chrome = Self { tab, data_directory, responses, outgoing, _scope: scope, _listener: listener };
        let context =
            json!({"id": 1, "uniqueId": "CONTEXT", "name": WORLD, "origin": "", "auxData": {"frameId": TARGET_ID}});
        chrome.emit_event("Runtime.executionContextCreated", json!({"context": context})).await;
        chrome
    }

    /// Later commands with this CDP `method` get no response.
    pub fn withhold_responses(&self, method: &str) {
        self.responses.lock().withheld_methods.insert(method.into());
    }

    /// Later page calls of type `C` return `result`.
    pub fn set_page_result<C: PageCall>(&self, result: Value) {
        self.responses.lock().page_results.insert(C::NAME.into(), result);
    }

    /// Sends an event, and waits until the tab has handled it.
    pub async fn emit_event(&self, method: &str, params: Value) {
        self.outgoing.send(json!({"method": method, "sessionId": SESSION_ID, "params": params})).unwrap();
        // The connection dispatches messages in order, so this response follows the event.
        self.tab.browser.execute(EvaluateParams::new("0")).await.unwrap();
    }

    pub async fn start_navigation(&self, url: &str) {
        let params = json!({"frameId": TARGET_ID, "url": url, "navigationType": "differentDocument"});
        self.emit_event("Page.frameStartedNavigating", params).await;
    }

    pub async fn commit_navigation(&self, url: &str) {
        let frame = json!({"id": TARGET_ID, "loaderId": "NEXT_LOADER", "url": url});
        self.emit_event("Page.frameNavigated", json!({"frame": frame, "type": "Navigation"})).await;
    }

    /// `url` is also the request id.
    pub async fn start_request(&self, resource_type: &str, url: &str) {
        let params = json!({
            "requestId": url,
            "loaderId": LOADER_ID,
            "frameId": TARGET_ID,
            "type": resource_type,
            "request": {"url": url, "method": "GET", "headers": {}},
            "initiator": {"type": "script"},
            "timestamp": 1.0,
            "wallTime": 1.0,
        });
        self.emit_event("Network.requestWillBeSent", params).await;
    }

    pub async fn finish_request(&self, url: &str) {
        self.emit_event("Network.loadingFinished", json!({"requestId": url, "timestamp": 2.0})).await;
    }

    pub async fn open_alert(&self, message: &str) {
        let params = json!({"url": PAGE_URL, "type": "alert", "message": message});
        self.emit_event("Page.javascriptDialogOpening", params).await;
    }

    pub async fn crash_tab(&self) {
        self.emit_event("Inspector.targetCrashed", json!({})).await;
    }
}
