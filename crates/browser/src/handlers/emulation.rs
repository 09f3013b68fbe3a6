//! Emulation and permissions.

use std::time::Duration;

use futures_util::future::join_all;
use tabd_protocol::methods::*;
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Done, Error, ErrorKind, LogError, Reply, Result};
use url::{Origin, Url};

use super::addresses::parse_address;
use crate::call_context::Response;
use crate::session::Call;
use crate::tab::AnimationFrames;

/// How long to wait for other tabs to apply a setting. A hung tab applies it when it recovers.
pub(super) const TAB_TIMEOUT: Duration = Duration::from_millis(500);

/// Returns the origin of `address`, or that of the current page.
pub(super) async fn resolve_origin(call: &Call, address: Option<&str>) -> Result<String> {
    let url = match address {
        Some(address) => Some(parse_address(call, address)?),
        None => Url::parse(&call.get_tab().await?.url()).ok(),
    };
    let origin = url.map(|url| url.origin()).filter(Origin::is_tuple);
    origin
        .map(|origin| origin.ascii_serialization())
        .ok_or_else(|| Error::invalid("give `origin`, or open the site first"))
}

pub async fn emulate(call: &Call, change: Emulate) -> Response<Done> {
    let tab = call.get_tab().await?;
    let session = call.get_session()?;
    tab.check_available()?;
    let before = session.emulation();
    let after = before.merge(&change)?;
    // Apply it to the current tab first: only the browser can validate a time zone or a locale.
    if let Err(error) = tab.check_emulation(call, tab.emulate(&after)).await {
        tab.emulate(&before);
        return Err(error);
    }
    session.set_emulation(after.clone());
    let tabs = session.tabs.list();
    let responses: Vec<_> = tabs.iter().flat_map(|tab| tab.emulate(&after)).collect();
    tokio::time::timeout(TAB_TIMEOUT, join_all(responses)).await.log_error();
    for tab in &tabs {
        tab.grant_geolocation(&tab.url());
    }
    if after.settings.geolocation.is_none() {
        session.revoke_geolocation();
    }
    // The page sees a new colour scheme in its next animation frame, and a new size in the one after.
    let may_resize =
        change.device.is_some() || change.viewport.is_some() || change.scale.is_some() || change.reset.is_some();
    tab.wait_for_frames(call, if may_resize { AnimationFrames::Two } else { AnimationFrames::One }).await?;
    let needs_reload =
        change.device.is_some() || change.locale.is_some() || change.user_agent.is_some() || change.touch.is_some();
    let mut text = format!("emulating {}", after.describe());
    if needs_reload && tab.url() != "about:blank" {
        text += "\n(reload to let the page and its server start over with it)";
    }
    Ok(Reply::done(text))
}

fn describe_permissions(verb: &str, names: Option<&[String]>) -> Option<String> {
    names.filter(|names| !names.is_empty()).map(|names| format!("{verb} {}", escape_truncated(&names.join(", "), 300)))
}

pub async fn permissions(call: &Call, params: Permissions) -> Response<Done> {
    let granted = describe_permissions("granted", params.grant.as_deref());
    let denied = describe_permissions("denied", params.deny.as_deref());
    let changes: Vec<String> = granted.into_iter().chain(denied).collect();
    if changes.is_empty() {
        return Err(Error::invalid("give `grant` or `deny`"));
    }
    let session = call.get_session()?;
    let context = session.get_context(call).await?;
    if call.caller.is_confined() && !context.browser.is_launched() && params.grant.is_some() {
        return Err(Error::new(ErrorKind::Denied, "a confined caller cannot grant permissions in the user's browser"));
    }
    let origin = if params.origin.is_some() || context.id.is_none() {
        Some(resolve_origin(call, params.origin.as_deref()).await?)
    } else {
        None
    };
    session.set_permissions(&context, &params, origin.as_deref()).await?;
    Ok(Reply::done(format!(
        "{} for {}",
        changes.join("; "),
        origin.as_deref().unwrap_or("every origin of this session")
    )))
}
