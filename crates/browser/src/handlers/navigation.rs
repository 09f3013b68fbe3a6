//! Navigation: URLs, history and reloads.

use std::sync::Arc;
use std::time::Duration;

use tabd_cdp::domains::page::{GetNavigationHistoryParams, NavigateParams, NavigateToHistoryEntryParams, ReloadParams};
use tabd_protocol::methods::*;
use tabd_protocol::text::{escape_truncated, quote_truncated};
use tabd_protocol::{Done, Error, ErrorKind, LogError, Reply, Result};
use url::Url;

use super::addresses::resolve_page_url;
use super::waits::wait_for_network_idle;
use crate::actions::{acquire_action_lock, collect_side_effects, wait_for_content};
use crate::call_context::{Response, parse_seconds};
use crate::injected::calls::WaitForTask;
use crate::locator::{PageCapture, capture_page};
use crate::session::Call;
use crate::snapshot::Budget;
use crate::tab::{Baseline, Phase, Tab};

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(2);
/// How much longer than its sleep the timeout of `wait` is.
const WAIT_MARGIN: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) struct NavigationOptions {
    pub wait_until: Option<WaitUntil>,
    pub includes_snapshot: bool,
}

impl NavigationOptions {
    pub const DEFAULT: Self = Self { wait_until: None, includes_snapshot: true };
}

/// A snapshot with only the URL and the title.
fn create_empty_snapshot(tab: &Tab) -> PageSnapshot {
    PageSnapshot { url: tab.url(), title: tab.title(), ..PageSnapshot::default() }
}

pub(super) async fn load_url(
    call: &Call,
    tab: &Arc<Tab>,
    url: &Url,
    options: NavigationOptions,
) -> Response<Navigated> {
    let _action_lock = acquire_action_lock(call, tab).await?;
    let response = tab.navigate(call, NavigateParams::new(url.as_str()), url.as_str(), false).await?;
    if !response.is_aborted() {
        return report_navigation(call, tab, options).await;
    }
    if response.is_download {
        let has_finished =
            || tab.pending_events.list_download_states().iter().any(|state| *state != DownloadState::InProgress);
        tab.wait_until_deadline(call.get_deadline_within(DOWNLOAD_TIMEOUT), has_finished).await?;
    }
    let mut side_effects = collect_side_effects(call, tab).await;
    let page = create_empty_snapshot(tab);
    let Some(download) = side_effects.downloads.pop() else {
        let message = format!(
            "cannot load {}: net::ERR_ABORTED (it has no content, or was interrupted); the tab stays at {}",
            escape_truncated(url.as_str(), 200),
            escape_truncated(&page.url, 200)
        );
        return Err(Error::new(ErrorKind::Network, message));
    };
    let navigated = Navigated { target_id: tab.id.clone(), page, download: Some(download), ..Navigated::default() };
    Ok(Reply::new(side_effects.lines.join("\n"), navigated))
}

/// Waits for `options.wait_until`. With `options.includes_snapshot`, returns the page and its pending work.
async fn wait_and_capture(
    call: &Call,
    tab: &Arc<Tab>,
    options: NavigationOptions,
) -> Result<Option<(PageCapture, Vec<String>)>> {
    let load_state = options.wait_until.unwrap_or(WaitUntil::DomContentLoaded);
    let phase = match load_state {
        WaitUntil::Commit => Phase::Committed,
        WaitUntil::DomContentLoaded => Phase::Parsed,
        WaitUntil::Load | WaitUntil::NetworkIdle => Phase::Loaded,
    };
    call.set_wait_reason(format_args!("{} to reach {load_state}", escape_truncated(&tab.url(), 200)));
    tab.wait_detecting_hang(call, || tab.navigation().has_reached(phase)).await?;
    if load_state == WaitUntil::NetworkIdle {
        wait_for_network_idle(call, tab).await?;
    }
    let budget = Budget::for_limit(Budget::DEFAULT_LIMIT);
    if !options.includes_snapshot {
        Ok(None)
    } else if options.wait_until.is_none() {
        wait_for_content(call, tab, budget).await.map(Some)
    } else {
        Ok(Some((capture_page(call, tab, None, budget).await?, Vec::new())))
    }
}

/// Builds the response for a navigation that has committed.
async fn report_navigation(call: &Call, tab: &Arc<Tab>, options: NavigationOptions) -> Response<Navigated> {
    tab.mark_document_reported(call);
    if let Err(error) = tab.get_document_status() {
        tab.pending_events.take_for(&call.caller);
        return Err(error);
    }
    let capture = match wait_and_capture(call, tab, options).await {
        Err(error) if error.kind == ErrorKind::DialogOpen => None,
        result => result?,
    };
    let status = tab.get_document_status()?;
    let Reply { mut text, data: page } = match capture {
        Some((capture, pending)) => capture.render(call, tab, status, &pending)?,
        None => {
            tab.browser.refresh_titles().await;
            let page = create_empty_snapshot(tab);
            let status = status.map(|status| format!(" {status}")).unwrap_or_default();
            Reply::new(
                format!("{} {}{status}", quote_truncated(&page.title, 120), escape_truncated(&page.url, 200)),
                page,
            )
        }
    };
    let side_effects = collect_side_effects(call, tab).await;
    for line in &side_effects.lines {
        text.push('\n');
        text.push_str(line);
    }
    let open_dialog = tab.dialogs.get_open();
    if let Some(open) = &open_dialog {
        text += &format!("\n{} is open: handle-dialog accept, or handle-dialog dismiss", open.describe());
    }
    let dialog = open_dialog.map(|open| open.dialog);
    Ok(Reply::new(
        text,
        Navigated { target_id: tab.id.clone(), status, page, dialog, errors: side_effects.errors, download: None },
    ))
}

pub async fn navigate(call: &Call, Navigate { url, wait_until, snapshot }: Navigate) -> Response<Navigated> {
    let url = resolve_page_url(call, &url).await?;
    let session = call.get_session()?;
    let is_closed = |tab: &Tab| tab.is_gone() && tab.browser.disconnect_reason().is_none();
    if call.target_id.is_none() && session.tabs.clear_current_if(is_closed) {
        session.add_notice("the current tab had closed, so this is a new one".into());
    }
    let tab = call.get_tab().await?;
    load_url(call, &tab, &url, NavigationOptions { wait_until, includes_snapshot: snapshot.unwrap_or(true) }).await
}

async fn traverse_history(call: &Call, delta: isize) -> Response<Navigated> {
    let tab = call.get_tab().await?;
    let _action_lock = acquire_action_lock(call, &tab).await?;
    let history = tab.request_when_active(GetNavigationHistoryParams {}).await?;
    let Some(entry) = history.current_index.checked_add_signed(delta).and_then(|index| history.entries.get(index))
    else {
        let direction = if delta < 0 { "earlier" } else { "later" };
        return Err(Error::new(ErrorKind::NotFound, format!("the tab's history has no {direction} page")));
    };
    let baseline = Baseline::capture(&tab);
    tab.navigate(call, NavigateToHistoryEntryParams { entry_id: entry.id }, "the page", true).await?;
    // After a same-document traversal, the page renders the other view in its `popstate` handler.
    if !baseline.has_new_document(&tab) {
        let document = tab.get_main_document(call).await?;
        tab.call_page(call, &document, WaitForTask {}).await.log_error();
    }
    report_navigation(call, &tab, NavigationOptions::DEFAULT).await
}

pub async fn go_back(call: &Call, _: GoBack) -> Response<Navigated> {
    traverse_history(call, -1).await
}

pub async fn go_forward(call: &Call, _: GoForward) -> Response<Navigated> {
    traverse_history(call, 1).await
}

pub async fn reload(call: &Call, Reload { hard }: Reload) -> Response<Navigated> {
    let tab = call.get_tab().await?;
    let _action_lock = acquire_action_lock(call, &tab).await?;
    let baseline = Baseline::capture(&tab);
    let command = ReloadParams { ignore_cache: Some(hard.unwrap_or(false)), ..ReloadParams::default() };
    tab.navigate(call, command, "the page", false).await?;
    tab.wait_until(|| baseline.has_new_document(&tab) || !tab.navigation().is_pending()).await?;
    report_navigation(call, &tab, NavigationOptions::DEFAULT).await
}

pub async fn wait_for_load(call: &Call, WaitForLoad { timeout }: WaitForLoad) -> Response<Done> {
    if let Some(timeout) = timeout {
        call.set_default_timeout(parse_seconds("timeout", timeout)?);
    }
    let tab = call.get_tab().await?;
    call.set_wait_reason(format_args!("{} to load", escape_truncated(&tab.url(), 200)));
    tab.wait_detecting_hang(call, || tab.navigation().has_reached(Phase::Loaded)).await?;
    tab.get_document_status()?;
    Ok(Reply::done(format!("loaded {}", escape_truncated(&tab.url(), 200))))
}

pub async fn wait(call: &Call, params: Wait) -> Response<Done> {
    let duration = parse_seconds("seconds", params.seconds)?;
    call.set_default_timeout(duration + WAIT_MARGIN);
    tokio::time::sleep(duration).await;
    Ok(Reply::done(format!("waited {} s", params.seconds)))
}
