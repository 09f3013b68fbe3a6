//! Hands each protocol event of a tab to the part that keeps its state.

use std::sync::Arc;

use tabd_cdp::CdpSession;
use tabd_cdp::types::{
    self as cdp_types, BindingCalled, ConsoleEvent, ContextDescription, DialogClosed, DialogOpening, NavigationEvent,
    NetworkEvent, TabEvent,
};
use tabd_protocol::LogError;
use tabd_protocol::events::{Event, TabChange};
use tabd_protocol::methods::{Dialog, Level};
use tabd_protocol::text::truncate;

use super::{FileChooser, PendingEvent, Phase, Problem, Tab, manual_steps};
use crate::console::{parse_message, preview};
use crate::injected::calls::{SetPicking, SetRecording};
use crate::injected::{BINDING, DocumentId, ExecutionContext, Signal, WORLD};

const MAX_DIALOG_BYTES: usize = 10_000;
/// The renderer's clock may be this far behind the daemon's.
const CLOCK_SKEW_MS: f64 = 20.0;

impl Tab {
    pub fn handle_event(self: &Arc<Self>, cdp: &CdpSession, event: cdp_types::Event) {
        match event {
            cdp_types::Event::Navigation(event) => handle_navigation(self, cdp, event),
            cdp_types::Event::Network { request_id, event } => handle_network(self, cdp, &request_id, &event),
            cdp_types::Event::Console(event) => handle_console(self, cdp, event),
            cdp_types::Event::Tab(TabEvent::ScreencastFrame(frame)) => return self.handle_screencast_frame(frame),
            cdp_types::Event::Tab(event) => handle_other(self, cdp, event),
            cdp_types::Event::Browser(_) => return,
        }
        self.wake();
    }
}

fn handle_other(tab: &Tab, cdp: &CdpSession, event: TabEvent) {
    match event {
        TabEvent::ContextCreated(created) => handle_new_context(tab, cdp, created.context),
        TabEvent::ContextDestroyed(context) => {
            tab.frames.remove_documents(cdp.id(), Some(&context.execution_context_unique_id))
        }
        TabEvent::ContextsCleared(_) => tab.frames.remove_documents(cdp.id(), None),
        TabEvent::BindingCalled(binding) => handle_signal(tab, cdp, binding),
        TabEvent::DialogOpening(opening) => handle_dialog_opening(tab, opening),
        TabEvent::DialogClosed(closed) => handle_dialog_closed(tab, &closed),
        TabEvent::FileChooserOpened(chooser) => {
            tab.dialogs.open_chooser(FileChooser {
                cdp: cdp.clone(),
                backend_node_id: chooser.backend_node_id,
                is_multiple: chooser.mode == "selectMultiple",
            });
        }
        TabEvent::RequestPaused(paused) => tab.handle_paused_request(cdp, paused),
        TabEvent::AuthRequired(challenge) => tab.handle_auth_challenge(cdp, challenge),
        TabEvent::DragIntercepted(drag) => drop(tab.mouse.replace_drag_data(Some(drag.data))),
        TabEvent::StyleSheetAdded(added) => tab.sources.add_style_sheet(added.header),
        TabEvent::ScriptParsed(script) => tab.sources.add_script(script),
        TabEvent::Crashed(_) => handle_crash(tab, cdp),
        TabEvent::ReloadedAfterCrash(_) => _ = tab.lifecycle.is_crashed.set(false),
        TabEvent::ScreencastFrame(_) => {}
    }
}

fn handle_crash(tab: &Tab, cdp: &CdpSession) {
    if cdp.id() == tab.cdp.id() {
        tab.lifecycle.is_crashed.set(true);
        tab.dialogs.close();
        tab.frames.retain(|_| false);
        tab.navigation.lock().mark_stopped();
        if let Some(scope) = tab.find_scope() {
            scope.recorder.page_errors.add_crash("the tab crashed");
        }
        tab.publish(&Event::Tab(TabChange::Crashed));
    }
    cdp.fail_pending();
}

fn handle_new_context(tab: &Tab, cdp: &CdpSession, context: ContextDescription) {
    let Some((frame_id, is_default)) = context.aux_data.and_then(|data| Some((data.frame_id?, data.is_default))) else {
        return;
    };
    let scope = tab.find_scope();
    if let Some(scope) = scope.as_ref().filter(|_| context.origin.starts_with("http") && frame_id == tab.id) {
        scope.add_origin(&context.origin);
    }
    if context.name == WORLD {
        let id = DocumentId { tab: tab.id.clone(), frame: frame_id, unique_context_id: context.unique_id };
        let document = ExecutionContext { id: Arc::new(id), cdp: cdp.clone(), context_id: context.id };
        if scope.is_some_and(|scope| scope.recorder.is_recording()) {
            document.send(SetRecording { is_recording: true });
        }
        if let prompt @ Some(_) = tab.signals.get_pick_prompt() {
            document.send(SetPicking { prompt });
        }
        tab.frames.set_document(document);
    } else if is_default {
        tab.frames.set_origin(&frame_id, &context.origin);
    }
}

fn handle_navigation(tab: &Tab, cdp: &CdpSession, event: NavigationEvent) {
    let is_own_session = cdp.id() == tab.cdp.id();
    match event {
        NavigationEvent::FrameAttached(frame) => tab.frames.add(&frame.frame_id),
        // A frame that changes process is not a removed frame.
        NavigationEvent::FrameDetached(frame) if frame.reason != "swap" => tab.frames.retain(|id| id != frame.frame_id),
        NavigationEvent::Requested(request) if request.disposition == "currentTab" => {
            let is_web = ["http", "file", "about", "blob"].iter().any(|scheme| request.url.starts_with(scheme));
            if request.frame_id == tab.id {
                tab.navigation.lock().mark_requested(is_web);
            } else if is_web {
                tab.frames.set_loading(&request.frame_id, true);
            }
        }
        NavigationEvent::Requested(request) if request.disposition != "download" => {
            tab.pending_events.expect_popup(&request.url)
        }
        NavigationEvent::WindowOpen(window) => tab.pending_events.expect_popup(&window.url),
        NavigationEvent::Started(start) if start.navigation_type.to_lowercase().contains("samedocument") => {}
        NavigationEvent::Started(start) if start.frame_id == tab.id => {
            tab.navigation.lock().mark_started(&start.url);
            tab.grant_geolocation(&start.url);
        }
        NavigationEvent::Started(start) => {
            tab.frames.add(&start.frame_id);
            tab.frames.set_loading(&start.frame_id, true);
        }
        NavigationEvent::Stopped(frame) if frame.frame_id == tab.id => tab.navigation.lock().mark_stopped(),
        NavigationEvent::SameDocument(change) if change.frame_id == tab.id => {
            tab.navigation.lock().mark_same_document(&change.url);
            manual_steps::record_effect(tab, Some(&change.url), None, true);
            tab.publish(&Event::Navigation { url: change.url, same_document: true });
        }
        NavigationEvent::Stopped(cdp_types::FrameEvent { frame_id })
        | NavigationEvent::SameDocument(cdp_types::NavigatedWithinDocument { frame_id, .. }) => {
            tab.navigation.lock().count_frame_navigation();
            tab.frames.set_loading(&frame_id, false);
        }
        NavigationEvent::Committed(commit) if commit.frame.id == tab.id => handle_commit(tab, &commit),
        NavigationEvent::Parsed(_) if is_own_session => tab.navigation.lock().mark_reached(Phase::Parsed),
        NavigationEvent::Loaded(_) if is_own_session => tab.navigation.lock().mark_reached(Phase::Loaded),
        _ => {}
    }
}

fn handle_commit(tab: &Tab, commit: &cdp_types::FrameNavigated) {
    let frame = &commit.frame;
    let url = frame.get_full_url();
    let is_restored = commit.r#type == "BackForwardCacheRestore";
    let is_by_page = tab.navigation().is_started_by_page();
    // The navigation comes last: a call that sees it finds the other parts reset.
    tab.frames.retain(|id| id == tab.id || is_restored);
    tab.requests.start_document(&frame.loader_id);
    tab.pending_events.start_document();
    tab.console.start_document();
    tab.source_maps.clear();
    tab.dialogs.take_chooser();
    tab.lifecycle.is_crashed.set(false);
    tab.hang_detector.mark_responsive();
    tab.navigation.lock().mark_committed(&url, &frame.loader_id, frame.unreachable_url.is_some(), is_restored);
    tab.confirm_login();
    manual_steps::record_effect(tab, Some(&url), None, is_by_page);
    tab.publish(&Event::Navigation { url, same_document: false });
}

fn handle_dialog_opening(tab: &Tab, opening: DialogOpening) {
    let dialog = Dialog {
        message: truncate(&opening.message, MAX_DIALOG_BYTES).into(),
        default_prompt: opening.default_prompt.filter(|_| opening.r#type == "prompt"),
        r#type: opening.r#type,
    };
    tab.dialogs.open(dialog.clone(), opening.url);
    tab.publish(&Event::DialogOpened(dialog));
    // It may have frozen the tabs that share its renderer.
    for other in tab.browser.targets.list_tabs() {
        other.wake();
    }
}

fn handle_dialog_closed(tab: &Tab, closed: &DialogClosed) {
    if let Some(open) = tab.dialogs.close() {
        if open.dialog.r#type == "beforeunload" && !closed.result {
            tab.navigation.lock().mark_cancelled();
        }
        if !open.is_handled_by_call && !tab.browser.is_headless() {
            manual_steps::record_dialog(
                tab,
                closed.result,
                (open.dialog.r#type == "prompt").then_some(&closed.user_input),
            );
        }
    }
    tab.publish(&Event::DialogClosed { closed: true });
}

fn handle_signal(tab: &Tab, cdp: &CdpSession, binding: BindingCalled) {
    if binding.name != BINDING {
        return;
    }
    let mut bytes = binding.payload.into_bytes();
    tabd_cdp::repair_surrogates(&mut bytes);
    let Some(signal) = serde_json::from_slice::<Signal>(&bytes).log_error() else { return };
    match signal {
        Signal::HitTarget { result } => tab.signals.add_hit_result(result),
        Signal::Changed => tab.signals.count_change(),
        Signal::Working => tab.hang_detector.mark_own_work(),
        Signal::Download => tab.pending_events.set_download_expected(true),
        Signal::Message { message } => {
            manual_steps::record_effect(tab, None, Some(&message.text), true);
            tab.pending_events.push(PendingEvent::Message(message));
        }
        Signal::Password { text } => {
            if let Some(scope) = tab.find_scope() {
                scope.secrets.add_password(&text);
            }
        }
        Signal::Step { method, element, params, text_before } => {
            manual_steps::record_step(
                tab,
                method,
                element.map(|element| *element),
                params.unwrap_or_default(),
                text_before.unwrap_or_default(),
            );
        }
        Signal::Picked { key } => {
            let is_source = |document: &ExecutionContext| {
                document.cdp.id() == cdp.id() && document.context_id == binding.execution_context_id
            };
            if let Some(document) = tab.frames.list_documents().into_iter().find(is_source) {
                tab.signals.set_pick((document, key));
            }
            if let Some(scope) = tab.find_scope().filter(|_| tab.is_running_action()) {
                scope.add_notice("the press answered a pick that was waiting, and did not reach the page".into());
            }
        }
    }
}

fn handle_network(tab: &Tab, cdp: &CdpSession, request_id: &str, event: &NetworkEvent) {
    let scope = tab.find_scope();
    let headers = match event {
        NetworkEvent::RequestWillBeSent(sent) => Some(&sent.request.headers),
        NetworkEvent::RequestHeaders(wire) | NetworkEvent::ResponseHeaders(wire) => Some(&wire.headers),
        NetworkEvent::WebSocketHandshake(handshake) => Some(&handshake.request.headers),
        _ => None,
    };
    if let (Some(scope), Some(headers)) = (&scope, headers) {
        scope.secrets.add_headers(headers);
    }
    let Some(outcome) =
        tab.requests.apply_event(cdp, request_id, event, &tab.id, scope.as_ref().map(|scope| &scope.sites))
    else {
        return;
    };
    let request = &outcome.summary;
    // A 5xx that a route gave is what its caller asked for.
    if let Some(scope) = scope.filter(|_| outcome.has_new_response && !request.mocked) {
        scope.recorder.page_errors.add_response(request.status.unwrap_or(0), &request.method, &request.url);
    }
    if outcome.has_just_failed {
        let key = format!("{} {}", request.method, request.url.split('?').next().unwrap_or_default());
        tab.pending_events.push(PendingEvent::Problem(Problem::Request { number: request.id, key }));
    }
}

fn handle_console(tab: &Tab, cdp: &CdpSession, event: ConsoleEvent) {
    let timestamp = match &event {
        ConsoleEvent::ApiCalled(call) => Some(call.timestamp),
        ConsoleEvent::ExceptionThrown(thrown) => Some(thrown.timestamp),
        _ => None,
    };
    // A service worker repeats its old messages to each tab.
    if tab.browser.is_launched()
        && !tab.is_adopted()
        && timestamp.is_some_and(|logged| logged < tab.opened_ms - CLOCK_SKEW_MS)
    {
        return;
    }
    let message = parse_message(&event);
    let scope = tab.find_scope();
    let page_errors = scope.as_ref().map(|scope| &scope.recorder.page_errors);
    let to_unique_id = |exception_id: u64| format!("{} {exception_id}", cdp.id());
    let (exception_id, values) = match event {
        ConsoleEvent::ApiCalled(call) => (None, Some((cdp.clone(), call.args))),
        ConsoleEvent::ExceptionThrown(thrown) => {
            let details = thrown.exception_details;
            if let Some(errors) = page_errors {
                errors.add_exception(
                    to_unique_id(details.exception_id),
                    &details.exception.as_ref().map_or(details.text, preview),
                );
            }
            (Some(details.exception_id), None)
        }
        ConsoleEvent::ExceptionRevoked(revoked) => {
            if let Some(errors) = page_errors {
                errors.revoke_exception(&to_unique_id(revoked.exception_id));
            }
            return tab.console.revoke_exception(revoked.exception_id);
        }
        ConsoleEvent::EntryAdded(_) => (None, None),
    };
    let Some(message) = message else { return };
    tab.publish(&Event::Console(message.clone()));
    // A block by CORS is reported as its request.
    if message.level == Level::Error && !message.text.contains("has been blocked by CORS policy") {
        tab.pending_events.push(PendingEvent::Problem(Problem::Logged(message.clone())));
    }
    tab.console.add(message, exception_id, values);
}
