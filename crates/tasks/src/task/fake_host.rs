//! A scripted [`Host`] that records its calls, for tests.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use tabd_protocol::caller::Caller;
use tabd_protocol::host::{FetchRequest, FetchResponse, Host, ModelConfig, Note, PageError, RecordedStep, Task};
use tabd_protocol::methods::{
    Acted, Fingerprint, Fingerprints, Image, Navigated, PageSnapshot, RecordStop, SavedFile, SessionInfo, TracePath,
    Waited,
};
use tabd_protocol::{Done, Error, Reply, Result};
use tempfile::TempDir;

const RUN_TIMEOUT: Duration = Duration::from_secs(600);

/// What a call with a given `method` and `element` param does.
enum Effect {
    Respond(Result<Value>),
    RaisePageError { description: &'static str, is_crash: bool },
}

struct Rule {
    method: &'static str,
    element: Value,
    effect: Effect,
}

pub struct FakeHost {
    directory: TempDir,
    caller: Caller,
    deadline: Instant,
    rules: Mutex<Vec<Rule>>,
    calls: Mutex<Vec<(String, Value)>>,
    page_errors: Mutex<Vec<PageError>>,
}

fn serialize_reply(data: impl Serialize) -> Value {
    json!(Reply::new("", data))
}

/// Serializes the method's declared output type, so that the result has every required field.
fn build_default_result(method: &str) -> Value {
    match method {
        "browser_session_new" => serialize_reply(SessionInfo::default()),
        "browser_session_close" => serialize_reply(Done {}),
        "browser_trace_start" | "browser_trace_stop" => serialize_reply(TracePath::default()),
        "browser_navigate" => serialize_reply(Navigated::default()),
        "browser_click" | "browser_fill" => serialize_reply(Acted::default()),
        "browser_expect" => serialize_reply(Waited::default()),
        "browser_identify" => serialize_reply(Fingerprints::default()),
        "browser_snapshot" => serialize_reply(PageSnapshot::default()),
        "browser_screenshot" => serialize_reply(Image::default()),
        _ => panic!("`FakeHost` has no result for `{method}`"),
    }
}

impl FakeHost {
    pub fn create() -> Arc<Self> {
        Arc::new(Self {
            directory: tempfile::tempdir().unwrap(),
            caller: Caller::default(),
            deadline: Instant::now() + RUN_TIMEOUT,
            rules: Mutex::default(),
            calls: Mutex::default(),
            page_errors: Mutex::default(),
        })
    }

    pub fn write_task_file(&self, source: &str) -> PathBuf {
        let path = self.directory.path().join("test.task.yaml");
        std::fs::write(&path, source).unwrap();
        path
    }

    fn add_rule(&self, method: &'static str, element: Value, effect: Effect) {
        self.rules.lock().unwrap().push(Rule { method, element, effect });
    }

    pub fn fail_click(&self, query: &str, error: Error) {
        self.add_rule("browser_click", query.into(), Effect::Respond(Err(error)));
    }

    pub fn raise_page_error_on_click(&self, query: &str, description: &'static str) {
        self.add_rule("browser_click", query.into(), Effect::RaisePageError { description, is_crash: false });
    }

    pub fn crash_on_click(&self, query: &str) {
        let effect = Effect::RaisePageError { description: "the tab crashed", is_crash: true };
        self.add_rule("browser_click", query.into(), effect);
    }

    /// `browser_identify` returns `fingerprint` for `element`, an id or a query.
    pub fn add_match(&self, element: Value, fingerprint: Fingerprint) {
        let result = serialize_reply(Fingerprints { elements: vec![fingerprint] });
        self.add_rule("browser_identify", element, Effect::Respond(Ok(result)));
    }

    /// Lists the calls to any of `methods` in order, each with its params.
    pub fn list_calls(&self, methods: &[&str]) -> Vec<(String, Value)> {
        self.calls.lock().unwrap().iter().filter(|(method, _)| methods.contains(&method.as_str())).cloned().collect()
    }

    fn handle_call(&self, method: &str, params: Value) -> Result<Value> {
        let rules = self.rules.lock().unwrap();
        let rule = rules.iter().find(|rule| rule.method == method && rule.element == params["element"]);
        self.calls.lock().unwrap().push((method.into(), params));
        match rule.map(|rule| &rule.effect) {
            Some(Effect::Respond(result)) => return result.clone(),
            Some(&Effect::RaisePageError { description, is_crash }) => {
                let mut page_errors = self.page_errors.lock().unwrap();
                let sequence = page_errors.len() as u64 + 1;
                page_errors.push(PageError { sequence, description: description.into(), is_crash });
            }
            None => {}
        }
        Ok(build_default_result(method))
    }
}

impl Host for FakeHost {
    fn caller(&self) -> &Caller {
        &self.caller
    }

    fn call(&self, method: &str, params: Value) -> Task<'_, Value> {
        Box::pin(std::future::ready(self.handle_call(method, params)))
    }

    fn fetch(&self, _: FetchRequest) -> Task<'_, FetchResponse> {
        panic!("unexpected call to `Host::fetch`")
    }

    fn progress(&self, _: String) {}

    fn path(&self, path: &Path) -> Result<PathBuf> {
        Ok(path.into())
    }

    fn write(&self, _: &Path, _: &[u8]) -> Result<()> {
        panic!("unexpected call to `Host::write`")
    }

    fn mask(&self, text: &str) -> String {
        text.into()
    }

    fn get_run_directory(&self) -> PathBuf {
        self.directory.path().into()
    }

    fn find_latest_trace(&self) -> Option<PathBuf> {
        None
    }

    fn check_secret(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn list_page_errors(&self, _: &str, after: u64) -> Vec<PageError> {
        self.page_errors.lock().unwrap().iter().filter(|error| error.sequence > after).cloned().collect()
    }

    fn deadline(&self) -> Instant {
        self.deadline
    }

    fn models(&self) -> &ModelConfig {
        panic!("unexpected call to `Host::models`")
    }

    fn create_internal_host(&self) -> Result<Arc<dyn Host>> {
        panic!("unexpected call to `Host::create_internal_host`")
    }

    fn confined(&self, _: &[String], _: &str) -> Result<Arc<dyn Host>> {
        panic!("unexpected call to `Host::confined`")
    }

    fn list_secrets_for<'a>(&'a self, _: &'a str) -> Task<'a, Vec<String>> {
        panic!("unexpected call to `Host::list_secrets_for`")
    }

    fn note(&self, _: Note) {}

    fn request_client(&self, _: &'static str, _: Value) -> Task<'_, Value> {
        panic!("unexpected call to `Host::request_client`")
    }

    fn save_task(&self, _: &[RecordedStep], _: RecordStop) -> Result<Reply<SavedFile>> {
        panic!("unexpected call to `Host::save_task`")
    }
}
