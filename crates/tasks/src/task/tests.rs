//! Runs task files against a fake host.

use std::sync::Arc;

use serde_json::{Value, json};
use tabd_protocol::methods::{Fingerprint, RunTask};
use tabd_protocol::{Error, ErrorKind, decode};

use super::fake_host::FakeHost;
use super::run_tasks;

const REQUIRED_STEPS_TASK: &str = "
version: 1
steps:
  - click: text=First
  - click: text=Second
";
const OPTIONAL_STEP_TASK: &str = "
version: 1
steps:
  - click: text=First
    optional: true
  - click: text=Second
";
const EXPECTED_ERRORS_TASK: &str = r#"
version: 2
expected_errors: ["500 * /api/orders", "crashed"]
steps:
  - click: text=First
  - click: text=Second
"#;
const HEALABLE_TASK: &str = r#"
version: 1
steps:
  - click: "role=button text='Log in'"
elements:
  "role=button text='Log in'": { role: button, name: Log in }
"#;
const RECORDED_QUERY: &str = "role=button text='Log in'";
const REPAIRED_QUERY: &str = "role=button text='Sign in'";
const REPAIRED_ELEMENT_ID: u64 = 7;

/// Runs `source` with `options`, the params of `browser_run_task`. Returns its `TaskResult` as JSON, even if it failed.
async fn run_task_with(host: &Arc<FakeHost>, source: &str, mut options: Value) -> Value {
    options["paths"] = json!([host.write_task_file(source)]);
    let options: RunTask = decode(options).unwrap();
    let response = match run_tasks(host.clone(), options).await {
        Ok(reply) => json!(reply),
        Err(error) => json!(error),
    };
    assert!(response["tasks"].is_array(), "the task did not run: {response}");
    response["tasks"][0].clone()
}

async fn run_task(host: &Arc<FakeHost>, source: &str) -> Value {
    run_task_with(host, source, json!({})).await
}

fn list_clicked_elements(host: &FakeHost) -> Vec<Value> {
    host.list_calls(&["browser_click"]).iter().map(|(_, params)| params["element"].clone()).collect()
}

fn list_notice_messages(notices: &Value) -> Vec<&str> {
    notices.as_array().unwrap().iter().map(|notice| notice["message"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_passed(result: &Value) {
    assert_eq!(result["ok"], json!(true), "{result}");
}

#[track_caller]
fn assert_failed(result: &Value, step_number: u64, expected_reason: &str) {
    assert_eq!(result["ok"], json!(false), "{result}");
    assert_eq!(result["failure"]["step"], step_number, "{result}");
    assert!(result["failure"]["reason"].as_str().unwrap().contains(expected_reason), "{result}");
}

fn create_not_found_error() -> Error {
    Error::new(ErrorKind::NotFound, "no element matches")
}

/// A click on `RECORDED_QUERY` fails with `error`, and the page has one button that can replace it.
fn create_healable_host(error: Error) -> Arc<FakeHost> {
    let button = Fingerprint {
        id: Some(REPAIRED_ELEMENT_ID),
        query: Some(REPAIRED_QUERY.into()),
        role: "button".into(),
        name: "Sign in".into(),
        ..Fingerprint::default()
    };
    let host = FakeHost::create();
    host.fail_click(RECORDED_QUERY, error);
    host.add_match(json!("role=button|link"), button.clone());
    host.add_match(json!(REPAIRED_ELEMENT_ID), button);
    host
}

#[tokio::test]
async fn steps_run_in_order_with_params_expanded() {
    let source = r#"
version: 1
params:
  product: Desk lamp
  customer: Ada
steps:
  - navigate: "http://shop.test/?q=${product}"
  - fill: { element: "text=Name", text: "${customer}" }
  - click: "text='${product}'"
    then: { url_contains: /cart }
"#;
    let host = FakeHost::create();
    let result = run_task_with(&host, source, json!({"inSession": "shop", "params": {"customer": "Grace"}})).await;
    assert_passed(&result);
    let calls = host.list_calls(&["browser_click", "browser_expect", "browser_fill", "browser_navigate"]);
    let expected_calls = json!([
        ["browser_navigate", {"session": "shop", "url": "http://shop.test/?q=Desk+lamp"}],
        ["browser_fill", {"session": "shop", "element": "text=Name", "text": "Grace"}],
        ["browser_click", {"session": "shop", "element": "text='Desk lamp'"}],
        ["browser_expect", {"session": "shop", "predicate": "url_contains", "args": ["/cart"]}],
    ]);
    assert_eq!(json!(calls), expected_calls);
}

#[tokio::test]
async fn failed_step_stops_the_task_unless_it_is_optional() {
    let host = FakeHost::create();
    host.fail_click("text=First", create_not_found_error());
    assert_failed(&run_task(&host, REQUIRED_STEPS_TASK).await, 1, "no element matches");
    assert_eq!(list_clicked_elements(&host), ["text=First"]);

    let host = FakeHost::create();
    host.fail_click("text=First", create_not_found_error());
    let result = run_task(&host, OPTIONAL_STEP_TASK).await;
    assert_passed(&result);
    assert_eq!(list_notice_messages(&result["skipped"]), ["no element matches"]);
    assert_eq!(list_clicked_elements(&host), ["text=First", "text=Second"]);
}

#[tokio::test]
async fn optional_step_fails_on_a_policy_denial_or_a_disconnected_browser() {
    for kind in [ErrorKind::Denied, ErrorKind::BrowserGone] {
        let host = FakeHost::create();
        host.fail_click("text=First", Error::new(kind, "the click failed"));
        assert_failed(&run_task(&host, OPTIONAL_STEP_TASK).await, 1, "the click failed");
    }
}

#[tokio::test]
async fn unexpected_page_error_fails_its_step() {
    for source in [REQUIRED_STEPS_TASK, OPTIONAL_STEP_TASK, EXPECTED_ERRORS_TASK] {
        let host = FakeHost::create();
        host.raise_page_error_on_click("text=First", "500 POST /api/login");
        assert_failed(&run_task(&host, source).await, 1, "the page had an error: 500 POST /api/login");
    }
}

#[tokio::test]
async fn expected_page_error_is_reported_and_the_task_continues() {
    let host = FakeHost::create();
    host.raise_page_error_on_click("text=First", "500 POST /api/orders");
    let result = run_task(&host, EXPECTED_ERRORS_TASK).await;
    assert_passed(&result);
    assert_eq!(list_notice_messages(&result["pageErrors"]), ["500 POST /api/orders"]);
    assert_eq!(list_clicked_elements(&host), ["text=First", "text=Second"]);
}

#[tokio::test]
async fn crash_fails_its_step_even_if_it_matches_expected_errors() {
    let host = FakeHost::create();
    host.crash_on_click("text=Second");
    assert_failed(&run_task(&host, EXPECTED_ERRORS_TASK).await, 2, "the tab crashed");
}

/// The positive control for the two tests below.
#[tokio::test]
async fn step_that_failed_before_input_is_healed_and_retried() {
    let host = create_healable_host(create_not_found_error());
    let result = run_task(&host, HEALABLE_TASK).await;
    assert_passed(&result);
    assert_eq!(result["repairs"][0]["from"], RECORDED_QUERY);
    assert_eq!(result["repairs"][0]["to"], REPAIRED_QUERY);
    assert_eq!(list_clicked_elements(&host), [json!(RECORDED_QUERY), json!(REPAIRED_ELEMENT_ID)]);
}

#[tokio::test]
async fn step_that_failed_after_input_is_not_healed_or_retried() {
    let host = create_healable_host(Error { input_dispatched: true, ..create_not_found_error() });
    let result = run_task(&host, HEALABLE_TASK).await;
    assert_failed(&result, 1, "no element matches");
    assert_eq!(result["repairs"], json!([]));
    assert_eq!(list_clicked_elements(&host), [RECORDED_QUERY]);
}

#[tokio::test]
async fn strict_run_does_not_heal() {
    let host = create_healable_host(create_not_found_error());
    let result = run_task_with(&host, HEALABLE_TASK, json!({"strict": true})).await;
    assert_failed(&result, 1, "no element matches");
    assert_eq!(list_clicked_elements(&host), [RECORDED_QUERY]);
}
