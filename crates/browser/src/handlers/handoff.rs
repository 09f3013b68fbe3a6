//! Detects a CAPTCHA or a login, and waits while a user completes it.

use std::time::Duration;

use tabd_protocol::events::{Event, RequestState};
use tabd_protocol::methods::*;
use tabd_protocol::text::{escape_truncated, quote_truncated, truncate};
use tabd_protocol::{Done, Error, ErrorKind, LogError, Reply, Result};

use crate::call_context::Response;
use crate::injected::calls;
use crate::locator::{call_frame, list_frame_views, retry_on_navigation};
use crate::session::Call;
use crate::tab::{Phase, Tab};

const POLL_INTERVAL: Duration = Duration::from_millis(150);
/// A single poll may fall between two documents, and find no barrier in either.
const REQUIRED_CLEAR_POLLS: usize = 2;
const HANDOFF_TIMEOUT: Duration = Duration::from_secs(3600);
const MAX_REASON_LENGTH: usize = 500;

/// Names where a user can see `tab`.
pub(super) fn describe_display(tab: &Tab) -> &'static str {
    if tab.browser.is_headless() { "an editor's live view (the browser has no window)" } else { "the browser's window" }
}

/// Merges the barriers of all frames of `tab`.
async fn detect_barrier(call: &Call, tab: &Tab) -> Result<Barrier> {
    let mut merged = Barrier::default();
    for view in &list_frame_views(call, tab).await? {
        let barrier = call_frame(call, tab, view, calls::FindBarrier {}).await?.unwrap_or_default();
        merged.captcha = merged.captcha.or(barrier.captcha);
        merged.password |= barrier.password;
        merged.login_wall |= barrier.login_wall && view.is_top();
    }
    Ok(merged)
}

/// Polls until the page no longer shows `initial`.
async fn wait_until_cleared(call: &Call, tab: &Tab, initial: &Barrier) {
    let is_cleared = |current: Barrier| current.captcha.is_none() && (initial.captcha.is_some() || !current.password);
    let mut clear_poll_count = 0;
    while clear_poll_count < REQUIRED_CLEAR_POLLS {
        tokio::time::sleep(POLL_INTERVAL).await;
        let is_parsed = tab.navigation().has_reached(Phase::Parsed);
        let is_clear = is_parsed && detect_barrier(call, tab).await.is_ok_and(is_cleared);
        clear_poll_count = if is_clear { clear_poll_count + 1 } else { 0 };
    }
}

pub async fn find_barrier(call: &Call, _: FindBarrier) -> Response<Barrier> {
    let tab = call.get_tab().await?;
    let barrier = retry_on_navigation(&tab, || detect_barrier(call, &tab)).await?;
    let text = match &barrier {
        Barrier { captcha: Some(kind), .. } => format!("a CAPTCHA ({kind}); handoff asks a person to solve it"),
        Barrier { login_wall: true, .. } => "a login wall; fill it with a secret, or ask a person with handoff".into(),
        Barrier { password: true, .. } => "a password field, beside other content".into(),
        _ => "no CAPTCHA and no login".into(),
    };
    Ok(Reply::new(text, barrier))
}

pub async fn handoff(call: &Call, Handoff { reason }: Handoff) -> Response<HandedBack> {
    let tab = call.get_tab().await?;
    let session = call.get_session()?;
    let reason = truncate(&reason, MAX_REASON_LENGTH).into_owned();
    let initial = detect_barrier(call, &tab).await.log_error().unwrap_or_default();
    let Some(resumed) = session.handoff.start(&reason) else {
        return Err(Error::new(ErrorKind::Conflict, "the session is waiting for a person already"));
    };
    scopeguard::defer! {
        tab.publish(&Event::Handoff { state: RequestState::Ended, reason: session.handoff.end() });
    }
    tab.publish(&Event::Handoff { state: RequestState::Started, reason: Some(reason.clone()) });
    let display = describe_display(&tab);
    call.progress(format!(
        "waiting for a person in {display}: {}; `tabd resume` goes on",
        quote_truncated(&reason, 300)
    ));
    let has_barrier = initial.captcha.is_some() || initial.password;
    let ended = tokio::select! {
        () = resumed.notified() => HandoffEnd::Resumed,
        () = wait_until_cleared(call, &tab, &initial), if has_barrier => HandoffEnd::Cleared,
        () = tab.wait_until_gone() => return Err(tab.create_gone_error()),
        () = tokio::time::sleep_until(call.get_deadline_within(HANDOFF_TIMEOUT)) => {
            let error = Error::new(ErrorKind::Timeout, format!("no person answered within {} ms", call.elapsed_ms()));
            return Err(error.hint(format!("ask the user to act in {display}, and then to run `tabd resume`")));
        }
    };
    let outcome = match ended {
        HandoffEnd::Resumed => "a person resumed",
        HandoffEnd::Cleared if detect_barrier(call, &tab).await.is_ok_and(|barrier| barrier.password) => {
            "the CAPTCHA is solved, and a password field is still shown"
        }
        HandoffEnd::Cleared => "the page cleared",
    };
    let text = format!("{outcome}; the tab is at {}", escape_truncated(&tab.url(), 200));
    Ok(Reply::new(text, HandedBack { ended, url: tab.url(), duration_ms: call.elapsed_ms() }))
}

pub async fn resume(call: &Call, _: Resume) -> Response<Done> {
    let mut waiting = call.manager.list_sessions();
    waiting.retain(|session| session.handoff.reason().is_some());
    let session = match (waiting.iter().find(|session| session.name == call.session_name), waiting.as_slice()) {
        (Some(session), _) | (None, [session]) => session,
        (None, []) => return Err(Error::new(ErrorKind::NotFound, "no session is waiting for a person")),
        (None, sessions) => {
            let names: Vec<&str> = sessions.iter().map(|session| session.name.as_str()).collect();
            let error = Error::new(ErrorKind::Ambiguous, format!("several sessions are waiting: {}", names.join(", ")));
            return Err(error.hint("name one with --session").with("candidates", names));
        }
    };
    session.handoff.resume();
    Ok(Reply::done(format!("resumed the session {}", quote_truncated(&session.name, 80))))
}
