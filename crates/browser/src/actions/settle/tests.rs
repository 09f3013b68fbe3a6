use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tabd_protocol::{ErrorKind, Result};
use tokio::time::{Instant, timeout};

use super::{NAVIGATION_TIMEOUT, SETTLE_TIMEOUT, Settled};
use crate::actions::Action;
use crate::call_context::CallOptions;
use crate::injected::calls::ReportChanges;
use crate::session::{BrowserManager, Call};
use crate::settings::DataDirectories;
use crate::tab::fake_chrome::FakeChrome;

const CALL_TIMEOUT: Duration = Duration::from_secs(30);
/// Shorter than the polling interval of `Tab::wait_until`.
const TOLERANCE: Duration = Duration::from_millis(10);
const SCRIPT_URL: &str = "http://shop.test/cart.js";
const NEXT_PAGE_URL: &str = "http://shop.test/cart";

fn create_call(chrome: &FakeChrome, call_timeout: Duration) -> Call {
    let root = chrome.data_directory.path();
    let directories = DataDirectories {
        profiles: root.join("profiles"),
        downloads: root.join("downloads"),
        traces: root.join("traces"),
        sessions: root.join("sessions"),
    };
    let manager = BrowserManager::new(directories, Arc::default());
    Call::new(&manager, CallOptions { timeout: call_timeout, ..CallOptions::default() })
}

async fn start_action<'a>(chrome: &FakeChrome, call: &'a Call) -> Action<'a> {
    let mut action = Action::resume(call, chrome.tab.clone(), None, None).unwrap();
    action.start_tracking().await.unwrap();
    action
}

/// Asserts that settling takes `expected_duration`.
async fn settle_in(action: &Action<'_>, expected_duration: Duration) -> Settled {
    let started = Instant::now();
    let settled = action.settle().await.unwrap();
    let elapsed = started.elapsed();
    assert!(elapsed.abs_diff(expected_duration) < TOLERANCE, "expected {expected_duration:?}, got {elapsed:?}");
    settled
}

/// Asserts that settling is still waiting after `delay`, and ends as soon as `event` has run.
async fn settle_on_event(action: &Action<'_>, delay: Duration, event: impl Future<Output = ()>) -> Result<Settled> {
    let mut settling = pin!(action.settle());
    assert!(timeout(delay, &mut settling).await.is_err(), "settling ended before the event");
    event.await;
    timeout(TOLERANCE, settling).await.expect("settling did not end after the event")
}

#[tokio::test(start_paused = true)]
async fn idle_page_settles_immediately_with_its_report() {
    let chrome = FakeChrome::start().await;
    chrome.set_page_result::<ReportChanges>(json!({"mutations": 3}));
    let call = create_call(&chrome, CALL_TIMEOUT);
    let action = start_action(&chrome, &call).await;

    let settled = settle_in(&action, Duration::ZERO).await;
    assert!(settled.pending.is_empty(), "{:?}", settled.pending);
    let mutation_counts: Vec<u64> = settled.reports.iter().map(|(_, report)| report.mutations).collect();
    assert_eq!(mutation_counts, [3]);
}

#[tokio::test(start_paused = true)]
async fn waits_past_the_settle_timeout_for_a_navigation_to_commit() {
    let chrome = FakeChrome::start().await;
    let call = create_call(&chrome, CALL_TIMEOUT);
    let action = start_action(&chrome, &call).await;
    chrome.start_navigation(NEXT_PAGE_URL).await;

    let settled = settle_on_event(&action, SETTLE_TIMEOUT * 2, chrome.commit_navigation(NEXT_PAGE_URL)).await.unwrap();
    assert!(settled.pending.is_empty(), "{:?}", settled.pending);
    assert_eq!(chrome.tab.url(), NEXT_PAGE_URL);
}

#[tokio::test(start_paused = true)]
async fn reports_a_pending_navigation_at_the_navigation_timeout() {
    let chrome = FakeChrome::start().await;
    let call = create_call(&chrome, CALL_TIMEOUT);
    let action = start_action(&chrome, &call).await;
    chrome.start_navigation(NEXT_PAGE_URL).await;

    let settled = settle_in(&action, NAVIGATION_TIMEOUT).await;
    assert_eq!(settled.pending, [format!("a navigation to {NEXT_PAGE_URL}")]);
}

#[tokio::test(start_paused = true)]
async fn waits_for_a_script_request_that_the_action_started() {
    let chrome = FakeChrome::start().await;
    let call = create_call(&chrome, CALL_TIMEOUT);
    let action = start_action(&chrome, &call).await;
    chrome.start_request("Script", SCRIPT_URL).await;

    let settled = settle_on_event(&action, SETTLE_TIMEOUT / 3, chrome.finish_request(SCRIPT_URL)).await.unwrap();
    assert!(settled.pending.is_empty(), "{:?}", settled.pending);
}

#[tokio::test(start_paused = true)]
async fn ignores_an_older_script_request_and_an_image_request() {
    let chrome = FakeChrome::start().await;
    let call = create_call(&chrome, CALL_TIMEOUT);
    chrome.start_request("Script", "http://shop.test/older.js").await;
    let action = start_action(&chrome, &call).await;
    chrome.start_request("Image", "http://shop.test/logo.png").await;
    assert_eq!(chrome.tab.requests.list_pending_urls(|_| true).len(), 2);

    let settled = settle_in(&action, Duration::ZERO).await;
    assert!(settled.pending.is_empty(), "{:?}", settled.pending);

    // Positive control: a script request after the action's start is awaited and reported.
    chrome.start_request("Script", SCRIPT_URL).await;
    let settled = settle_in(&action, SETTLE_TIMEOUT).await;
    assert_eq!(settled.pending, [format!("a request to {SCRIPT_URL}")]);
}

#[tokio::test(start_paused = true)]
async fn reports_pending_browser_and_page_work_at_the_settle_timeout() {
    let chrome = FakeChrome::start().await;
    chrome.set_page_result::<ReportChanges>(json!({"pending": ["a timer"]}));
    let call = create_call(&chrome, CALL_TIMEOUT);
    let action = start_action(&chrome, &call).await;
    chrome.start_request("Stylesheet", "http://shop.test/cart.css").await;

    let settled = settle_in(&action, SETTLE_TIMEOUT).await;
    assert_eq!(settled.pending, ["a request to http://shop.test/cart.css", "a timer"]);
}

#[tokio::test(start_paused = true)]
async fn reports_pending_work_before_a_shorter_call_timeout() {
    let chrome = FakeChrome::start().await;
    let call = create_call(&chrome, SETTLE_TIMEOUT / 2);
    let action = start_action(&chrome, &call).await;
    chrome.start_request("Script", SCRIPT_URL).await;

    let settled = call.run(action.settle()).await.unwrap();
    assert_eq!(settled.pending, [format!("a request to {SCRIPT_URL}")]);
}

#[tokio::test(start_paused = true)]
async fn dialog_ends_settling_without_an_error() {
    let chrome = FakeChrome::start().await;
    let call = create_call(&chrome, CALL_TIMEOUT);
    let action = start_action(&chrome, &call).await;
    chrome.start_request("Script", SCRIPT_URL).await;

    settle_on_event(&action, SETTLE_TIMEOUT / 3, chrome.open_alert("Saved")).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn crash_fails_settling() {
    let chrome = FakeChrome::start().await;
    let call = create_call(&chrome, CALL_TIMEOUT);
    let action = start_action(&chrome, &call).await;
    chrome.start_request("Script", SCRIPT_URL).await;

    let result = settle_on_event(&action, SETTLE_TIMEOUT / 3, chrome.crash_tab()).await;
    assert_eq!(result.err().map(|error| error.kind), Some(ErrorKind::TabGone));
}
