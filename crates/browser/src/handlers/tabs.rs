//! Opening, listing, switching and closing tabs.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use tabd_cdp::domains::target::ActivateTargetParams;
use tabd_protocol::events::{Event, TabChange};
use tabd_protocol::methods::*;
use tabd_protocol::text::{count, escape_truncated, lines_within, quote_truncated};
use tabd_protocol::{Done, Error, ErrorKind, LogError, Reply, Result};

use super::addresses::resolve_page_url;
use super::navigation::{NavigationOptions, load_url};
use crate::browser::BrowserKey;
use crate::call_context::Response;
use crate::session::Call;
use crate::tab::shorten_id;

const MAX_URLS: usize = 100;
const PARALLEL_LOADS: usize = 10;
const LIST_BYTES: usize = 3500;
const LOAD_TIMEOUT: Duration = Duration::from_secs(30);
/// Time reserved before the deadline to close a tab that did not load.
const CLEANUP_MARGIN: Duration = Duration::from_millis(100);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

fn format_tab(tab: &TabInfo) -> String {
    let suffix = if tab.current {
        " current"
    } else if tab.session.is_none() {
        " (the user's)"
    } else {
        ""
    };
    format!(
        "{} {} {}{suffix}",
        shorten_id(&tab.target_id),
        quote_truncated(&tab.title, 80),
        escape_truncated(&tab.url, 160)
    )
}

fn format_opened_url(opened: &OpenedUrl) -> String {
    let url = escape_truncated(&opened.url, 160);
    let Some(target_id) = &opened.target_id else {
        return format!("! {url} failed: {}", opened.error.as_deref().unwrap_or_default());
    };
    let status = opened.status.map(|status| format!(" {status}")).unwrap_or_default();
    format!(
        "{} {} {url}{status}",
        shorten_id(target_id),
        quote_truncated(opened.title.as_deref().unwrap_or_default(), 80)
    )
}

pub async fn new_tab(call: &Call, NewTab { url }: NewTab) -> Response<Navigated> {
    let url = match url {
        Some(url) => Some(resolve_page_url(call, &url).await?),
        None => None,
    };
    let session = call.get_session()?;
    let tab = session.open_tab(call, &session.get_context(call).await?).await?;
    session.tabs.switch_to(&call.caller, &tab);
    let summary = format!("tab {} is current", tab.short_id());
    let Some(url) = url else {
        let page = PageSnapshot { url: tab.url(), ..PageSnapshot::default() };
        return Ok(Reply::new(summary, Navigated { target_id: tab.id.clone(), page, ..Navigated::default() }));
    };
    let loaded = load_url(call, &tab, &url, NavigationOptions::DEFAULT)
        .await
        .map_err(|error| error.and(format!("; {summary}")))?;
    Ok(Reply::new(format!("{summary}\n{}", loaded.text), loaded.data))
}

/// Loads `address` in a new tab, and closes that tab if the load fails.
async fn open_url(call: &Call, address: &str) -> Result<OpenedUrl> {
    let url = resolve_page_url(call, address).await?;
    let session = call.get_session()?;
    let tab = session.open_tab(call, &session.get_context(call).await?).await?;
    let options = NavigationOptions { wait_until: Some(WaitUntil::DomContentLoaded), includes_snapshot: false };
    let deadline = call.get_deadline_within(LOAD_TIMEOUT) - CLEANUP_MARGIN;
    let result = tokio::time::timeout_at(deadline, load_url(call, &tab, &url, options))
        .await
        .unwrap_or_else(|_| Err(Error::new(ErrorKind::Timeout, "it did not load in time")));
    match result {
        Ok(Reply { data: Navigated { status, page, .. }, .. }) => Ok(OpenedUrl {
            url: page.url,
            ok: true,
            target_id: Some(tab.id.clone()),
            title: Some(page.title),
            status,
            error: None,
        }),
        Err(error) => {
            session.close_tab(&tab).await?;
            Err(error)
        }
    }
}

pub async fn open_urls(call: &Call, OpenUrls { urls }: OpenUrls) -> Response<OpenedUrls> {
    if urls.is_empty() || urls.len() > MAX_URLS {
        return Err(Error::invalid(format!("`urls` must have 1 to {MAX_URLS} URLs")));
    }
    let session = call.get_session()?;
    session.get_context(call).await?;
    let url_count = urls.len();
    let open = |(index, url): (usize, String)| async move {
        let opened = open_url(call, &url).await;
        (index, opened.unwrap_or_else(|error| OpenedUrl { url, error: Some(error.message), ..OpenedUrl::default() }))
    };
    let mut loads = stream::iter(urls.into_iter().enumerate()).map(open).buffer_unordered(PARALLEL_LOADS);
    let mut results = vec![OpenedUrl::default(); url_count];
    let mut finished_count = 0;
    while let Some((index, opened)) = loads.next().await {
        finished_count += 1;
        call.progress(format!("{finished_count}/{url_count} {}", escape_truncated(&opened.url, 160)));
        results[index] = opened;
    }
    if session.tabs.current().is_none() {
        let first_id = results.iter().find_map(|opened| opened.target_id.as_deref());
        session.tabs.set_current(first_id.and_then(|id| session.tabs.get(id)));
    }
    let opened_count = results.iter().filter(|opened| opened.ok).count();
    let lines: Vec<String> = results.iter().map(format_opened_url).collect();
    let text = format!("opened {opened_count} of {url_count}\n{}", lines_within(&lines, LIST_BYTES, "see `results`"));
    Ok(Reply::new(text, OpenedUrls { results }))
}

pub async fn list_tabs(call: &Call, _: ListTabs) -> Response<TabList> {
    let session = call.get_session()?;
    // With no browser there are no tabs, so none is launched.
    let has_browser = if call.is_passive {
        session.find_context().is_some_and(|context| context.browser.disconnect_reason().is_none())
    } else {
        session.browser_key().is_some() || call.manager.browsers.get_default_key(call) == BrowserKey::Attached
    };
    let mut tabs: Vec<TabInfo> = Vec::new();
    if has_browser {
        let browser = session.get_context(call).await?.browser;
        browser.refresh_titles().await;
        tabs.extend(session.tabs.list().iter().map(|tab| tab.info()));
        if session.may_adopt(call) {
            let unowned = browser.targets.list_pages().into_iter().filter(|page| {
                call.manager.is_listable(&browser, page)
                    && browser.targets.get_tab(&page.id).is_none_or(|tab| tab.find_scope().is_none())
            });
            tabs.extend(unowned.map(|page| TabInfo {
                target_id: page.id,
                url: page.url,
                title: page.title,
                opener_id: page.opener_id,
                ..TabInfo::default()
            }));
        }
    }
    let lines: Vec<String> = tabs.iter().map(format_tab).collect();
    let text =
        if tabs.is_empty() { "no tabs".into() } else { lines_within(&lines, LIST_BYTES, "see `tabs` in the JSON") };
    Ok(Reply::new(text, TabList { tabs }))
}

pub async fn current_tab(call: &Call, _: CurrentTab) -> Response<TabInfo> {
    let tab = call.get_tab().await?;
    tab.browser.refresh_titles().await;
    let info = tab.info();
    Ok(Reply::new(format_tab(&info), info))
}

pub async fn switch_tab(call: &Call, SwitchTab { target_id, raise }: SwitchTab) -> Response<TabInfo> {
    let session = call.get_session()?;
    let tab = session.get_tab_by_prefix(call, &target_id).await?;
    session.tabs.switch_to(&call.caller, &tab);
    if raise == Some(true) {
        tab.browser.execute(ActivateTargetParams::new(tab.id.clone())).await?;
    }
    tab.browser.refresh_titles().await;
    let info = tab.info();
    Ok(Reply::new(format_tab(&info), info))
}

pub async fn close_tab(call: &Call, CloseTab { target_id }: CloseTab) -> Response<Done> {
    let session = call.get_session()?;
    let current = session.tabs.current();
    let tab = match target_id {
        Some(prefix) => session.get_tab_by_prefix(call, &prefix).await?,
        None => session
            .tabs
            .get_current_for(&call.caller)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, "the session has no current tab"))?,
    };
    tab.browser.refresh_titles().await;
    let mut text = format!("closed {}", tab.describe());
    session.close_tab(&tab).await?;
    tab.wait_until_deadline(call.get_deadline_within(CLOSE_TIMEOUT), || tab.is_closed()).await.log_error();
    if current.is_some_and(|current| current.id == tab.id) {
        let remaining = session.tabs.list();
        let opener = tab.opener().and_then(|opener| session.tabs.get(&opener.id));
        let next = opener.or_else(|| remaining.last().cloned());
        session.tabs.set_current(next.clone());
        if let Some(next) = next {
            text += &format!("\nthe current tab is now {}, of {}", next.describe(), count(remaining.len(), "tab"));
            next.publish(&Event::Tab(TabChange::Current));
        } else {
            text += "\nno tabs are left";
        }
        if call.caller.observer {
            session.add_notice(format!("a person {text}").replace('\n', "; "));
        }
    }
    Ok(Reply::done(text))
}
