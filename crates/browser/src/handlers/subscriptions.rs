//! Subscriptions to events.

use std::sync::Arc;
use std::time::Duration;

use tabd_protocol::methods::*;
use tabd_protocol::{Done, Error, ErrorKind, Reply};

use crate::call_context::Response;
use crate::session::{BrowserManager, Call};

const TITLE_POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Chrome has no event for a change of title, so titles are polled until `subscription` ends.
async fn poll_titles(manager: Arc<BrowserManager>, subscription: u64) {
    while manager.subscribers.has(subscription) {
        for browser in manager.browsers.list_running() {
            browser.refresh_titles().await;
        }
        tokio::time::sleep(TITLE_POLL_INTERVAL).await;
    }
}

pub async fn subscribe(call: &Call, Subscribe { events, all_sessions }: Subscribe) -> Response<Subscription> {
    let all_sessions = all_sessions.unwrap_or(false);
    if all_sessions && call.caller.is_confined() {
        return Err(Error::new(ErrorKind::Denied, "a confined caller cannot watch other sessions"));
    }
    let session = if all_sessions { None } else { Some((call.get_session()?.name.clone(), call.caller.clone())) };
    let events = events.unwrap_or_default();
    let includes_titles = events.is_empty() || events.contains(&EventKind::Tab);
    let subscription = call.manager.subscribers.add(session, events, call.get_connection()?.clone());
    if includes_titles {
        tokio::spawn(poll_titles(call.manager.clone(), subscription));
    }
    Ok(Reply::new(format!("subscription {subscription}"), Subscription { subscription }))
}

pub async fn unsubscribe(call: &Call, Unsubscribe { subscription }: Unsubscribe) -> Response<Done> {
    if !call.manager.subscribers.remove(call.get_connection()?, Some(subscription)) {
        return Err(Error::new(ErrorKind::NotFound, format!("there is no subscription {subscription}")));
    }
    Ok(Reply::done("unsubscribed"))
}
