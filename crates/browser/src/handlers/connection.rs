//! Attaches to the user's browser, and leaves it.

use tabd_protocol::methods::{BrowserInfo, Connect, Disconnect, Endpoint, Reconnect};
use tabd_protocol::text::count;
use tabd_protocol::{Done, Error, ErrorKind, Reply};

use super::sessions::format_browser;
use crate::browser::{BrowserKey, Remote};
use crate::call_context::Response;
use crate::session::Call;

pub async fn connect(call: &Call, Connect { endpoint, headers }: Connect) -> Response<BrowserInfo> {
    let endpoint = endpoint.map(|endpoint| match endpoint {
        Endpoint::Port(port) => port.to_string(),
        Endpoint::Address(address) => address,
    });
    let mut headers = headers.unwrap_or_default();
    for value in headers.values_mut() {
        *value = call.expand(value, endpoint.as_deref().unwrap_or_default()).await?.text;
    }
    call.manager.secrets.named.add_headers(&headers);
    let pool = &call.manager.browsers;
    let is_same =
        endpoint.is_none() || matches!(pool.remote(), Remote::Chosen { endpoint: chosen, .. } if chosen == endpoint);
    let browser = match pool.find_running(&BrowserKey::Attached) {
        Some(browser) if is_same => browser,
        Some(browser) => {
            let error =
                Error::new(ErrorKind::Conflict, format!("there is a {} already", format_browser(&browser.info())));
            return Err(error.hint("disconnect first"));
        }
        None => pool.attach(call, endpoint, headers).await?,
    };
    let mut text =
        format!("{}, with {}", format_browser(&browser.info()), count(browser.targets.list_pages().len(), "tab"));
    // The caller means to work there, so their session moves. Its tabs could not follow it.
    if let Some(session) = call.find_session()?
        && session.options.profile.is_none()
        && session.browser_key().is_some_and(|key| key != BrowserKey::Attached)
    {
        text += &format!(
            "\nthis session moved there; its {} in the launched browser closed",
            count(session.tabs.count(), "tab")
        );
        session.close_tabs().await?;
        session.leave_context();
    }
    Ok(Reply::new(text, browser.info()))
}

pub async fn reconnect(call: &Call, _: Reconnect) -> Response<BrowserInfo> {
    let session = call.get_session()?;
    let pool = &call.manager.browsers;
    let key = session.browser_key().unwrap_or_else(|| pool.get_default_key(call));
    match pool.find_running(&key) {
        Some(browser) if browser.is_launched() => {
            call.manager.suspend_browser(&browser, "the browser was closed for a restart", |_| true).await
        }
        Some(browser) => browser.close("the connection to the browser was closed for a restart").await,
        None => {}
    }
    if key == BrowserKey::Attached {
        pool.reattach(call).await?;
    }
    let info = session.get_context(call).await?.browser.info();
    Ok(Reply::new(format_browser(&info), info))
}

pub async fn disconnect(call: &Call, _: Disconnect) -> Response<Done> {
    let was_chosen = call.manager.browsers.get_default_key(call) == BrowserKey::Attached;
    let attached = call.manager.browsers.decline_remote();
    for session in call.manager.list_sessions_in(&BrowserKey::Attached) {
        session.leave_context();
        if session.name != call.session_name {
            session.add_notice(
                "the attached browser was disconnected, with this session's tabs; this is a launched one".into(),
            );
        }
    }
    match attached {
        Some(browser) => browser.close("the browser was disconnected").await,
        None if was_chosen => {}
        None => return Err(Error::new(ErrorKind::NotFound, "no browser is attached")),
    }
    Ok(Reply::done("disconnected; the browser and its tabs stay as they are"))
}
