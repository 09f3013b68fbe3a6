//! Lets a user select an element by clicking it.

use futures_util::future::join_all;
use tabd_protocol::element::Target;
use tabd_protocol::events::{Event, RequestState};
use tabd_protocol::methods::{Inspect, Pick, Picked, Screenshot};
use tabd_protocol::text::{escape_truncated, truncate};
use tabd_protocol::{Error, ErrorKind, LogError, Reply, Result};

use super::handoff::describe_display;
use super::inspect::inspect;
use super::screenshot::{create_screenshot_params, screenshot};
use crate::call_context::Response;
use crate::injected::ExecutionContext;
use crate::injected::calls::{DescribeElement, ListFrames, SetPicking};
use crate::locator::{call_frame, get_frame_view, list_frame_views};
use crate::session::Call;
use crate::tab::Tab;

const DEFAULT_PROMPT: &str = "Click an element";
const MAX_PROMPT_LENGTH: usize = 200;

/// Starts picking in every document of `tab`, or ends it if `prompt` is None.
fn send_pick_prompt(tab: &Tab, prompt: Option<&str>) {
    for document in tab.frames.list_documents() {
        document.send(SetPicking { prompt: prompt.map(String::from) });
    }
}

/// Returns the document and the key of the element that the user clicks.
async fn wait_for_pick(call: &Call, tab: &Tab, prompt: &str) -> Result<(ExecutionContext, u64)> {
    list_frame_views(call, tab).await?;
    if !tab.signals.start_picking(prompt) {
        return Err(Error::new(ErrorKind::Conflict, "a person is being asked to pick in this tab already"));
    }
    scopeguard::defer! {
        tab.signals.stop_picking();
        send_pick_prompt(tab, None);
        tab.publish(&Event::Pick { state: RequestState::Ended, prompt: None });
    }
    send_pick_prompt(tab, Some(prompt));
    // Chrome does not order a click after `SetPicking`. A document that responds to a later call has processed it.
    let views = list_frame_views(call, tab).await?;
    let responses = join_all(views.iter().map(|view| call_frame(call, tab, view, ListFrames {}))).await;
    if let Some(error) =
        responses.into_iter().filter_map(Result::err).find(|error| error.kind == ErrorKind::PageUnresponsive)
    {
        return Err(error);
    }
    tab.publish(&Event::Pick { state: RequestState::Started, prompt: Some(prompt.into()) });
    let display = describe_display(tab);
    call.progress(format!("click an element in {display}; Escape cancels"));
    call.set_wait_reason(format_args!("a person to click an element in {display}"));
    tab.wait_until(|| tab.signals.get_pick().is_some()).await?;
    match tab.signals.get_pick() {
        Some((document, Some(key))) => Ok((document, key)),
        _ => Err(Error::new(ErrorKind::Cancelled, "the person pressed Escape, and picked nothing")),
    }
}

pub async fn pick(call: &Call, Pick { prompt, path }: Pick) -> Response<Picked> {
    if let Some(path) = &path {
        call.path(path)?;
    }
    let tab = call.get_tab().await?;
    let prompt = truncate(prompt.as_deref().unwrap_or(DEFAULT_PROMPT), MAX_PROMPT_LENGTH);
    let (document, key) = wait_for_pick(call, &tab, &prompt).await?;
    call.set_wait_reason("the page");
    let current = tab.call_page(call, &document, DescribeElement { key }).await?;
    let current = current.ok_or_else(|| Error::new(ErrorKind::Stale, "the element left the page as it was picked"))?;
    let resolved = get_frame_view(call, &tab, &document).await?.resolve_element(current.info);
    let element = tab.get_scope()?.get_registry(call).register(&resolved);
    let Reply { text, data: inspection } =
        inspect(call, Inspect { element: Target::Id(element.id), properties: None }).await?;
    let params = Screenshot { path, element: Some(Target::Id(element.id)), ..create_screenshot_params() };
    // An element with no area has no screenshot, and is still the result.
    let image = match screenshot(call, params).await {
        Err(error) if error.kind == ErrorKind::Io => return Err(error),
        result => result.log_error().map(|reply| reply.data),
    };
    let mut text = format!("picked {text}");
    if let Some(path) = image.as_ref().and_then(|image| image.path.as_ref()) {
        text += &format!("\npicture: {}", escape_truncated(path, 400));
    }
    Ok(Reply::new(text, Picked { element, query: inspection.query.clone(), screenshot: image, inspection }))
}
