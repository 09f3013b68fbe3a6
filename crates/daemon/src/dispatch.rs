//! Routes every request to its handler, and applies deadlines, confinement, notices and masking.

use std::future::ready;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use heck::ToSnakeCase;
use serde_json::{Map, Value, json};
use tabd_browser::{Call, CallEffects, CallOptions, ClientConnection, handlers, instrumentation};
use tabd_protocol::caller::Caller;
use tabd_protocol::host::{Host, ModelConfig};
use tabd_protocol::methods::{self, *};
use tabd_protocol::text::{MASK, escape_truncated, truncate};
use tabd_protocol::{Common, Error, ErrorKind, LogError, Method, MethodInfo, Reply, Result, decode};
use tokio::time::Instant;
use tracing::Instrument;

use crate::Daemon;
use crate::config::{Config, LoadedConfig};

const MAX_TIMEOUT_MS: u64 = 3_600_000;
const DEFAULT_SESSION_NAME: &str = "default";
const MAX_LOGGED_NAME_BYTES: usize = 80;
const MAX_LOGGED_MESSAGE_BYTES: usize = 1000;

/// The origin of a request, and how to treat its response.
#[derive(Clone, Default)]
pub struct RequestMetadata {
    pub caller: Arc<Caller>,
    pub connection: Option<Arc<dyn ClientConnection>>,
    pub client_id: Option<Arc<str>>,
    pub request_id: Value,
    /// The number of scripts and tasks between the client and the call.
    pub nesting_depth: u8,
    /// The agent made the call. If it is read-only, it is neither traced nor recorded.
    pub is_internal: bool,
    /// A script or a task receives the response, so secrets are not masked.
    pub is_unmasked: bool,
    /// The effects of the enclosing call or request.
    pub effects: Arc<CallEffects>,
}

macro_rules! routes {
    ($call:ident, $name:ident, $params:ident, $is_text_only:ident; $($method:ident => $function:expr,)*) => {
        match $name {
            $(name if name == $method::INFO.name => Box::pin(async move {
                serialize_reply::<$method>($is_text_only, $function($call, decode::<$method>($params)?).await?)
            }),)*
            name => Box::pin(ready(Err(Error::invalid(format!("{name} can be called only on a socket, by itself"))))),
        }
    };
}

fn route_call<'a>(
    daemon: &'a Arc<Daemon>,
    metadata: &'a RequestMetadata,
    call: &'a Arc<Call>,
    models: &'a Arc<ModelConfig>,
    name: &'static str,
    params: Value,
    is_text_only: bool,
) -> BoxFuture<'a, Result<Value>> {
    let create_host = move || daemon.create_host(metadata, call, models);
    routes! { call, name, params, is_text_only;
        Navigate => handlers::navigate,
        GoBack => handlers::go_back,
        GoForward => handlers::go_forward,
        Reload => handlers::reload,
        WaitForLoad => handlers::wait_for_load,
        Wait => handlers::wait,
        Snapshot => handlers::snapshot,
        Query => handlers::query,
        Find => handlers::find,
        WaitFor => handlers::wait_for,
        Expect => handlers::expect,
        Holds => handlers::holds,
        Read => handlers::read,
        Screenshot => handlers::screenshot,
        Click => handlers::click,
        Fill => handlers::fill,
        Type => handlers::r#type,
        FillForm => handlers::fill_form,
        Select => handlers::select,
        Check => handlers::check,
        PressKey => handlers::press_key,
        Hover => handlers::hover,
        Focus => handlers::focus,
        Drag => handlers::drag,
        Scroll => handlers::scroll,
        Upload => handlers::upload,
        Highlight => handlers::highlight,
        MouseMove => handlers::mouse_move,
        MouseDown => handlers::mouse_down,
        MouseUp => handlers::mouse_up,
        DismissOverlays => handlers::dismiss_overlays,
        Batch => |call, params| daemon.run_batch(metadata, call, params),
        Act => |_, params| tabd_agent::act(create_host(), params),
        RunAgent => |_, params| tabd_agent::run_agent(create_host(), params),
        NewTab => handlers::new_tab,
        OpenUrls => handlers::open_urls,
        ListTabs => handlers::list_tabs,
        CurrentTab => handlers::current_tab,
        SwitchTab => handlers::switch_tab,
        CloseTab => handlers::close_tab,
        PageInfo => handlers::page_info,
        HandleDialog => handlers::handle_dialog,
        ExecuteJs => handlers::execute_js,
        HttpGet => handlers::http_get,
        Cdp => handlers::cdp,
        Console => handlers::console,
        Network => handlers::network,
        Request => handlers::request,
        Har => handlers::har,
        Inspect => handlers::inspect,
        Vitals => handlers::vitals,
        CompareScreenshot => handlers::compare_screenshot,
        Pdf => handlers::pdf,
        Route => handlers::route,
        ListRoutes => handlers::list_routes,
        Unroute => handlers::unroute,
        Authenticate => handlers::authenticate,
        Emulate => handlers::emulate,
        Permissions => handlers::permissions,
        RunScript => |_, params| tabd_tasks::run_script(create_host(), params),
        RunTask => |_, params| tabd_tasks::run_tasks(create_host(), params),
        RecordStart => handlers::record_start,
        RecordStop => |call, params| record_stop(create_host(), call, params),
        Identify => handlers::identify,
        Export => |_, params| ready(tabd_tasks::export(&*create_host(), params)),
        TraceStart => handlers::trace_start,
        TraceStop => handlers::trace_stop,
        TraceShow => |_, params| ready(tabd_tasks::trace::show(&*create_host(), params)),
        Screencast => handlers::screencast,
        Input => handlers::input,
        Pick => handlers::pick,
        FindBarrier => handlers::find_barrier,
        Handoff => handlers::handoff,
        Resume => handlers::resume,
        SessionNew => handlers::session_new,
        SessionList => handlers::session_list,
        SessionClose => handlers::session_close,
        Connect => handlers::connect,
        Reconnect => handlers::reconnect,
        Disconnect => handlers::disconnect,
        Subscribe => handlers::subscribe,
        Unsubscribe => handlers::unsubscribe,
        GetCookies => handlers::get_cookies,
        SetCookie => handlers::set_cookie,
        ClearCookies => handlers::clear_cookies,
        GetStorage => handlers::get_storage,
        SetStorage => handlers::set_storage,
        ClearStorage => handlers::clear_storage,
        SaveState => handlers::save_state,
        LoadState => handlers::load_state,
        Status => |call, _| daemon.get_status(call),
        Stop => |call, _| daemon.stop_daemon(call),
    }
}

/// The recording ends only once it is saved.
async fn record_stop(host: Arc<dyn Host>, call: &Call, params: RecordStop) -> Result<Reply<SavedFile>> {
    let saved = host.save_task(&instrumentation::list_recorded_steps(call).await?, params)?;
    instrumentation::end_recording(call).await?;
    Ok(saved)
}

fn serialize_reply<M: Method>(is_text_only: bool, reply: Reply<M::Output>) -> Result<Value> {
    if is_text_only {
        return Ok(json!({"text": reply.text}));
    }
    serde_json::to_value(reply).map_err(Error::internal)
}

/// Separates the common params from the method's. One that `method` also declares is in both.
fn split_params(method: &MethodInfo, params: Value) -> Result<(Common, Value)> {
    let mut method_params = match params {
        Value::Object(fields) => fields,
        Value::Null => Map::new(),
        Value::Array(items) if items.is_empty() => Map::new(),
        _ => return Err(Error::invalid("params must be an object")),
    };
    let mut common = Map::new();
    for name in ["session", "targetId", "timeoutMs"] {
        let value = if method.fields.contains(&name.to_snake_case().as_str()) {
            method_params.get(name).cloned()
        } else {
            method_params.shift_remove(name)
        };
        common.extend(value.map(|value| (name.to_owned(), value)));
    }
    let common: Common = decode(common.into())?;
    if common.timeout_ms.is_some_and(|milliseconds| milliseconds > MAX_TIMEOUT_MS) {
        return Err(Error::invalid(format!("`timeoutMs` may be at most {MAX_TIMEOUT_MS}")));
    }
    Ok((common, method_params.into()))
}

/// Notices go before a result's text and after an error's message, and into the `notices` of either.
fn add_notices(outcome: Result<Value>, notices: Vec<String>) -> Result<Value> {
    if notices.is_empty() {
        return outcome;
    }
    let lines = notices.iter().map(|notice| format!("note: {notice}")).collect::<Vec<_>>().join("\n");
    let prepend_to = |earlier: Option<&Value>| -> Vec<Value> {
        notices
            .iter()
            .map(|notice| notice.as_str().into())
            .chain(earlier.and_then(Value::as_array).into_iter().flatten().cloned())
            .collect()
    };
    match outcome {
        Ok(mut result) => {
            result["text"] = format!("{lines}\n{}", result["text"].as_str().unwrap_or_default()).into();
            result["notices"] = prepend_to(result.get("notices")).into();
            Ok(result)
        }
        Err(error) => {
            let all = prepend_to(error.details.get("notices"));
            Err(error.and(format!("\n{lines}")).with("notices", all))
        }
    }
}

pub fn create_unknown_method_error(name: &str) -> Error {
    Error::invalid(format!("there is no method {}", escape_truncated(name, 80)))
        .hint(format!("did you mean {}?", methods::nearest(name)))
}

/// The browser crate records `tab` when the call resolves its tab.
fn create_call_span(method: &MethodInfo, params: &Value) -> tracing::Span {
    let session_name = params.get("session").and_then(Value::as_str).unwrap_or(DEFAULT_SESSION_NAME);
    let session_name = truncate(session_name, MAX_LOGGED_NAME_BYTES);
    tracing::info_span!("call", method = method.name, session = &*session_name, tab = tracing::field::Empty)
}

impl Daemon {
    /// Runs one call in a `call` span, and masks its response.
    pub(crate) async fn dispatch_call(
        self: &Arc<Self>,
        metadata: &RequestMetadata,
        method: &'static MethodInfo,
        params: Value,
    ) -> Result<Value> {
        let started = Instant::now();
        let span = create_call_span(method, &params);
        let metadata = &RequestMetadata { effects: CallEffects::nested_in(&metadata.effects), ..metadata.clone() };
        let execution = AssertUnwindSafe(self.execute_call(metadata, method, params)).catch_unwind();
        let outcome = execution
            .instrument(span.clone())
            .await
            .unwrap_or_else(|_| Err(Error::internal(format_args!("`{}` panicked; see tabd's log", method.name))));
        let outcome = outcome.map_err(|error| metadata.effects.annotate_error(error));
        span.in_scope(|| self.log_outcome(&outcome, started.elapsed()));
        if metadata.is_unmasked { outcome } else { self.mask_response(metadata, method, outcome) }
    }

    fn log_outcome(&self, outcome: &Result<Value>, elapsed: Duration) {
        let Err(error) = outcome else {
            tracing::debug!(?elapsed, "call succeeded");
            return;
        };
        // Mask first: the log's writer would not match a secret that is truncated or escaped.
        let redactor = self.secret_store.create_global_redactor();
        let masked_message = redactor.mask_text(&error.message);
        let message = truncate(&masked_message, MAX_LOGGED_MESSAGE_BYTES);
        tracing::info!(kind = ?error.kind, error = &*message, ?elapsed, "call failed");
    }

    fn mask_response(
        &self,
        metadata: &RequestMetadata,
        method: &MethodInfo,
        mut outcome: Result<Value>,
    ) -> Result<Value> {
        let redactor = self.secret_store.create_redactor(&metadata.effects.secret_sets());
        let has_masked = match &mut outcome {
            // Each call of a batch was already masked according to its own method.
            Ok(_) if method.name == Batch::INFO.name => false,
            Ok(result) if method.usage.reveals && !metadata.caller.is_confined() => {
                redactor.revealing_credentials().mask_value(result)
            }
            Ok(result) => redactor.mask_value(result),
            Err(error) => {
                let mut parts = json!([error.message, error.hint, error.details]);
                let has_masked = redactor.mask_value(&mut parts);
                let (message, hint, details) = serde_json::from_value(parts).map_err(Error::internal)?;
                error.message = message;
                error.hint = hint;
                error.details = details;
                has_masked
            }
        };
        if !has_masked && !metadata.effects.has_masked() {
            return outcome;
        }
        let outcome = if metadata.is_internal {
            outcome
        } else {
            add_notices(outcome, vec![format!("{MASK} stands for a masked value")])
        };
        let mut result = outcome.map_err(|error| error.with("masked", true))?;
        result["masked"] = true.into();
        Ok(result)
    }

    async fn execute_call(
        self: &Arc<Self>,
        metadata: &RequestMetadata,
        method: &'static MethodInfo,
        params: Value,
    ) -> Result<Value> {
        let (common, params) = split_params(method, params)?;
        if method.usage.privileged && metadata.caller.is_confined() {
            return Err(Error::new(ErrorKind::Denied, format!("a confined caller may not use {}", method.name)));
        }
        // `status` and `stop` must work with an invalid config.
        let is_control = [Status::INFO.name, Stop::INFO.name].contains(&method.name);
        let config = if is_control {
            self.config_file.load_config().log_error().unwrap_or_else(|| LoadedConfig::from(Config::default()))
        } else {
            self.config_file.load_config()?
        };
        if self.stopping.is_cancelled() && !is_control {
            return Err(Error::new(ErrorKind::DaemonGone, "the daemon is stopping"));
        }
        let timeout_ms = common.timeout_ms.filter(|milliseconds| *milliseconds > 0);
        let options = CallOptions {
            caller: metadata.caller.clone(),
            settings: config.settings.clone(),
            secret_store: self.secret_store.clone(),
            connection: metadata.connection.clone(),
            client_id: metadata.client_id.clone(),
            request_id: metadata.request_id.clone(),
            session_name: common.session.unwrap_or_else(|| DEFAULT_SESSION_NAME.into()),
            target_id: common.target_id,
            is_passive: metadata.caller.observer && method.usage.read_only,
            is_internal: metadata.is_internal,
            masks_output: !metadata.is_unmasked,
            timeout: Duration::from_millis(timeout_ms.unwrap_or(method.usage.timeout_ms)),
            has_own_timeout: timeout_ms.is_some(),
            effects: metadata.effects.clone(),
        };
        let call = Arc::new(Call::new(&self.manager, options));
        // A recording reads the fields of a result, and a batch reads the `success` field of an agent run.
        let is_text_only = metadata.caller.text_only && method.name != RunAgent::INFO.name;
        let run_handler = |params, is_recorded: bool| {
            route_call(self, metadata, &call, &config.models, method.name, params, is_text_only && !is_recorded)
        };
        if metadata.is_internal && method.usage.read_only {
            return call.run(run_handler(params, false)).await;
        }
        let outcome = async {
            // `session_new` and `session_close` restore or discard a stored session themselves.
            if !is_control && ![SessionNew::INFO.name, SessionClose::INFO.name].contains(&method.name) {
                call.run(call.restore_session()).await?;
            }
            let baseline = if is_control { None } else { call.run(call.check_client_view(method)).await? };
            let step = call.run(instrumentation::begin_step(&call, method, &params).map(Ok)).await?;
            let entry = instrumentation::begin_trace_entry(&call, method, &params).await;
            let outcome = call.run(run_handler(params, step.is_some())).await;
            if let Some(baseline) = baseline {
                call.update_client_views(baseline, method);
            }
            if let Some(step) = step {
                instrumentation::finish_step(&call, step, &outcome).await;
            }
            if let Some(entry) = entry {
                instrumentation::finish_trace_entry(&call, entry, method, &outcome).await;
            }
            outcome
        }
        .await;
        if !is_control && !method.usage.plumbing {
            call.persist_session();
        }
        let response_text = outcome
            .as_ref()
            .map_or_else(|error| error.message.as_str(), |result| result["text"].as_str().unwrap_or_default());
        if !method.usage.read_only && !method.usage.plumbing {
            let step_text = if method.usage.reveals { method.short_name() } else { response_text };
            instrumentation::publish_step(&call, method.short_name(), outcome.is_ok(), step_text);
        }
        // `status` and `stop` leave the notices for the client that works in the session.
        let notices = if is_control { Vec::new() } else { instrumentation::take_notices(&call, response_text).await };
        add_notices(outcome, notices)
    }

    async fn stop_daemon(&self, call: &Call) -> Result<Reply<Stopped>> {
        let reply = handlers::describe_stop(call);
        self.stopping.cancel();
        self.stopped.cancelled().await;
        Ok(reply)
    }
}
