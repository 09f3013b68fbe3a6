use std::pin::pin;
use std::time::Duration;

use serde_json::json;
use tabd_cdp::domains::page::{CaptureScreenshotParams, EnableParams};
use tabd_protocol::{Error, ErrorKind, Result};
use tokio::time::timeout;

use crate::call_context::{CallContext, CallOptions};
use crate::tab::fake_chrome::FakeChrome;
use crate::tab::hang_detector::SLOW_RESPONSE;

fn create_call() -> CallContext {
    CallContext::new(CallOptions { timeout: Duration::from_secs(30), ..CallOptions::default() })
}

async fn execute_new_command(chrome: &FakeChrome) -> Result<()> {
    chrome.tab.execute(&create_call(), EnableParams::default()).await
}

/// Runs `interruption` while a command awaits its response, and returns the command's error.
async fn interrupt_command(chrome: &FakeChrome, interruption: impl Future<Output = ()>) -> Error {
    chrome.withhold_responses("Page.captureScreenshot");
    let call = create_call();
    let mut command = pin!(chrome.tab.execute(&call, CaptureScreenshotParams::default()));
    // Both waits together are shorter than `SLOW_RESPONSE`, so the event ends the command, not the periodic check.
    let wait_duration = SLOW_RESPONSE / 4;
    assert!(timeout(wait_duration, &mut command).await.is_err(), "the command ended before the interruption");
    interruption.await;
    timeout(wait_duration, command).await.expect("the command is still in flight").unwrap_err()
}

#[tokio::test(start_paused = true)]
async fn dialog_fails_a_command_in_flight_and_new_commands_until_it_closes() {
    let chrome = FakeChrome::start().await;
    let error = interrupt_command(&chrome, chrome.open_alert("Saved")).await;
    assert_eq!(error.kind, ErrorKind::DialogOpen);
    assert_eq!(json!(error)["dialog"]["message"], "Saved");
    assert_eq!(execute_new_command(&chrome).await.unwrap_err().kind, ErrorKind::DialogOpen);

    chrome.emit_event("Page.javascriptDialogClosed", json!({"result": true, "userInput": ""})).await;
    execute_new_command(&chrome).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn crash_fails_a_command_in_flight_and_new_commands_until_a_navigation_commits() {
    let chrome = FakeChrome::start().await;
    let error = interrupt_command(&chrome, chrome.crash_tab()).await;
    assert_eq!(error.kind, ErrorKind::TabGone);
    assert!(error.message.contains("has crashed"), "{error}");
    assert_eq!(execute_new_command(&chrome).await.unwrap_err().kind, ErrorKind::TabGone);

    chrome.commit_navigation("http://shop.test/").await;
    execute_new_command(&chrome).await.unwrap();
}
