//! Runs the user's JavaScript and raw protocol commands.

use std::sync::Arc;

use scopeguard::ScopeGuard;
use serde_json::Value;
use tabd_cdp::AnyCommand;
use tabd_cdp::domains::network::GetCookiesParams;
use tabd_cdp::domains::runtime::{
    CallFunctionOnParams, CompileScriptParams, EvaluateParams, ReleaseObjectGroupParams, RemoteObjectId,
};
use tabd_cdp::types::{Evaluation, ExceptionDetails};
use tabd_protocol::methods::{Cdp, CdpResult, Evaluated, ExecuteJs};
use tabd_protocol::text::{block, escape_controls, escape_truncated, truncate};
use tabd_protocol::{Error, ErrorKind, LogError, Reply, Result};

use crate::call_context::Response;
use crate::console::{format_location, parse_stack, preview};
use crate::injected::SOURCE_URL;
use crate::session::Call;
use crate::tab::Tab;

const TEXT_BYTES: usize = 8000;
const MAX_ERROR_LINES: usize = 12;
const MAX_STACK_BYTES: usize = 10_000;
const BROWSER_DOMAINS: [&str; 5] = ["Browser.", "Target.", "SystemInfo.", "Tracing.", "Extensions."];
/// Defines `toPlainValue`.
const VALUE_SCRIPT: &str = include_str!("../../page/value.js");

fn convert_exception(details: &ExceptionDetails) -> Error {
    let exception = details.exception.as_ref();
    let stack = exception.filter(|exception| exception.is_error()).and_then(|error| error.description.clone());
    let text = stack.or_else(|| exception.map(preview)).unwrap_or_else(|| details.text.clone());
    let lines: Vec<String> = text
        .lines()
        .filter(|line| !line.contains(SOURCE_URL))
        .take(MAX_ERROR_LINES)
        .map(|line| escape_truncated(line, 400))
        .collect();
    let has_no_frames = lines.len() == 1;
    let mut message = lines.join("\n  ");
    if has_no_frames && let Some(frame) = parse_stack(&details.origin).first() {
        message += &format!(" at {}", format_location(frame));
    }
    // A parse error has no stack frames, unlike a SyntaxError that running code throws, as `JSON.parse` does.
    let is_syntax_error = exception.is_some_and(|exception| exception.class_name.as_deref() == Some("SyntaxError"));
    Error::new(ErrorKind::Script, message)
        .with("parseError", is_syntax_error && has_no_frames)
        .with("stack", truncate(&text, MAX_STACK_BYTES))
}

/// Whether the code did not compile, so that none of it ran.
pub(super) fn is_parse_error(error: &Error) -> bool {
    error.details.get("parseError").is_some_and(|flag| flag == true)
}

/// The parser throws this error, before any of the script has run.
fn has_illegal_return(evaluation: &Evaluation) -> bool {
    let exception = evaluation.exception_details.as_ref().and_then(|details| details.exception.as_ref());
    exception.is_some_and(|exception| exception.description.as_deref() == Some("SyntaxError: Illegal return statement"))
}

async fn is_object_literal(call: &Call, tab: &Tab, code: &str) -> Result<bool> {
    if !code.trim().starts_with('{') || !code.trim().ends_with('}') {
        return Ok(false);
    }
    let command = CompileScriptParams::new(format!("async () => ({code}\n)"), "", false);
    Ok(tab.request(call, command).await?.exception_details.is_none())
}

async fn evaluate_in_repl(call: &Call, tab: &Tab, source: String, object_group: &str) -> Result<Evaluation> {
    let command = EvaluateParams {
        repl_mode: Some(true),
        user_gesture: Some(true),
        generate_preview: Some(true),
        await_promise: Some(true),
        object_group: Some(object_group.into()),
        ..EvaluateParams::new(source)
    };
    tab.request_in(call, &tab.cdp, command).await
}

/// An object literal and a function body are not valid programs, so they are wrapped.
async fn evaluate_to_value(call: &Call, tab: &Tab, code: &str) -> Result<Option<Value>> {
    let object_group = format!("tabd-{}", fastrand::u64(..));
    let source = if is_object_literal(call, tab, code).await? { format!("({code}\n)") } else { code.to_owned() };
    let mut evaluation = evaluate_in_repl(call, tab, source, &object_group).await?;
    if has_illegal_return(&evaluation) {
        evaluation = evaluate_in_repl(call, tab, format!("(async () => {{{code}\n}})()"), &object_group).await?;
    }
    if let Some(object_id) = evaluation.result.object_id.take() {
        if evaluation.exception_details.is_none() {
            let function = format!("function () {{ 'use strict'; {VALUE_SCRIPT} return toPlainValue.call(this) }}");
            let command = CallFunctionOnParams {
                object_id: Some(RemoteObjectId::new(object_id)),
                return_by_value: Some(true),
                await_promise: Some(true),
                object_group: Some(object_group.clone()),
                ..CallFunctionOnParams::new(function)
            };
            evaluation = tab.request_in(call, &tab.cdp, command).await?;
        }
        tab.cdp.send(ReleaseObjectGroupParams::new(object_group));
    }
    if let Some(details) = &evaluation.exception_details {
        return Err(convert_exception(details));
    }
    let result = evaluation.result;
    Ok(result.value.or(result.unserializable_value.map(Value::String)))
}

/// Runs `code` as a console would, and terminates it if it hangs and the call is cancelled. None is `undefined`.
pub(super) async fn evaluate_script(call: &Call, tab: &Arc<Tab>, code: &str) -> Result<Option<Value>> {
    tab.check_available()?;
    let cancellation_guard = scopeguard::guard(tab.clone(), |tab: Arc<Tab>| {
        tokio::spawn(async move { tab.stop_hung_script().await });
    });
    let result = evaluate_to_value(call, tab, code).await;
    ScopeGuard::into_inner(cancellation_guard);
    result
}

/// Registers the page's cookies as secrets, because a script can read those that no request has carried yet.
async fn register_cookies(call: &Call, tab: &Tab) -> Result<()> {
    let response = tab.request(call, GetCookiesParams::default()).await.log_error();
    let scope = tab.get_scope()?;
    for cookie in response.map(|response| response.cookies).unwrap_or_default() {
        scope.secrets.add_cookie(&cookie.name, &cookie.value);
    }
    Ok(())
}

pub async fn execute_js(call: &Call, ExecuteJs { expression }: ExecuteJs) -> Response<Evaluated> {
    let tab = call.get_tab().await?;
    call.set_wait_reason("the script to finish");
    tab.check_available()?;
    let input = call.effects.mark_input();
    let result = evaluate_script(call, &tab, &expression).await;
    if result.as_ref().is_err_and(is_parse_error) {
        input.retract();
    }
    let mut value = result?;
    if expression.to_lowercase().contains("cookie") {
        register_cookies(call, &tab).await?;
    }
    // A field's value that equals a password is masked, however short the password is.
    let string_value = value.as_ref().and_then(Value::as_str);
    if call.masks_output
        && expression.contains("value")
        && string_value.is_some_and(|text| call.redactor().is_password(text))
    {
        value = Some(call.mask_whole().into());
    }
    let hint = "`value` in the JSON has it all";
    let text = match &value {
        None => "undefined".into(),
        Some(Value::String(text)) => block(text, TEXT_BYTES, hint),
        Some(other) => block(&other.to_string(), TEXT_BYTES, hint),
    };
    Ok(Reply::new(text, Evaluated { value: value.unwrap_or_default() }))
}

pub async fn cdp(call: &Call, Cdp { method, params }: Cdp) -> Response<CdpResult> {
    let session = call.get_session()?;
    if session.sites.restricts() {
        return Err(Error::new(ErrorKind::Denied, "raw protocol commands could get around the site policy"));
    }
    call.set_wait_reason(escape_controls(&method));
    call.effects.mark_input();
    let is_for_browser = BROWSER_DOMAINS.iter().any(|domain| method.starts_with(domain)) && call.target_id.is_none();
    let command = AnyCommand { method: method.into(), params: Value::Object(params.unwrap_or_default()) };
    let result = if is_for_browser {
        let context = session.get_context(call).await?;
        let browser = &context.browser;
        browser.cdp.request_as::<Value>(command).await.map_err(|error| browser.convert_error(error))?
    } else {
        let tab = call.get_tab().await?;
        tab.cdp.request_as::<Value>(command).await.map_err(|error| tab.convert_error(error))?
    };
    Ok(Reply::new(block(&result.to_string(), TEXT_BYTES, "`result` in the JSON has it all"), CdpResult { result }))
}
