//! Waits for predicates, and asserts them.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use serde_json::Value;
use tabd_protocol::element::Target;
use tabd_protocol::methods::{Expect, Holds, Truths, WaitFor, Waited};
use tabd_protocol::predicate::Predicate;
use tabd_protocol::text::{escape_truncated, lines_within, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Reply, Result};
use tokio::time::Instant;

use super::evaluate::{evaluate_script, is_parse_error};
use super::page_info::describe_page;
use crate::call_context::Response;
use crate::injected::calls::HasText;
use crate::locator::{
    SearchOptions, call_frame, create_no_match_error, find_recent_match, get_live_document, list_frame_views,
    resolve_id, retry_on_navigation, search, wait_for_change,
};
use crate::network::Request;
use crate::session::Call;
use crate::snapshot::ResolvedElement;
use crate::tab::{Phase, Tab};

const NETWORK_IDLE_DURATION: Duration = Duration::from_millis(500);
const NETWORK_POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Time after the deadline for describing the actual state.
const EXPLANATION_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_LISTED_ELEMENTS: usize = 3;
const MAX_TEXT_CANDIDATES: usize = 200;
const LIST_BYTES: usize = 3500;

enum PredicateResult {
    Satisfied(Option<Box<ResolvedElement>>),
    /// With a description of the actual state.
    Unsatisfied(String),
    /// This query matches nothing, which takes another search to explain.
    NoMatch(String),
}

impl PredicateResult {
    fn from_condition(is_satisfied: bool, describe_actual: impl FnOnce() -> String) -> Self {
        if is_satisfied { Self::Satisfied(None) } else { Self::Unsatisfied(describe_actual()) }
    }
}

/// None if the network is idle. Open streams are ignored.
fn describe_network_activity(tab: &Tab) -> Option<String> {
    let pending_requests = tab.requests.list(Request::is_pending);
    if let Some(request) = pending_requests.first() {
        return Some(tab.requests.format_line(request));
    }
    let is_recent = tab.requests.last_activity().is_some_and(|last| last.elapsed() < NETWORK_IDLE_DURATION);
    (is_recent || !tab.navigation().has_reached(Phase::Loaded)).then(|| "requests keep coming".into())
}

pub(crate) async fn wait_for_network_idle(call: &Call, tab: &Tab) -> Result<()> {
    while let Some(activity) = describe_network_activity(tab) {
        call.set_wait_reason(format_args!("the network to be idle: {activity}"));
        tab.wait_until_deadline(Instant::now() + NETWORK_POLL_INTERVAL, || false).await?;
    }
    Ok(())
}

/// Hidden elements are left out, and a stale id matches nothing.
async fn find_elements(call: &Call, tab: &Tab, target: &Target) -> Result<Vec<ResolvedElement>> {
    match target {
        Target::Query(query) => search(call, tab, query, SearchOptions::default()).await,
        Target::Id(id) => match resolve_id(call, tab, *id).await {
            Ok((_, resolved, _)) => Ok(if resolved.info.hidden { Vec::new() } else { vec![resolved] }),
            Err(error) if error.kind == ErrorKind::Stale => Ok(Vec::new()),
            Err(error) => Err(error),
        },
    }
}

fn is_visible(resolved: &ResolvedElement) -> bool {
    let rect = resolved.info.rect();
    !resolved.info.hidden && (rect.width != 0.0 || rect.height != 0.0)
}

fn describe_elements(elements: &[ResolvedElement]) -> String {
    let describe = |resolved: &ResolvedElement| {
        let info = &resolved.info;
        format!(
            "{} {}{}",
            escape_truncated(&info.role, 30),
            quote_truncated(&info.name, 200),
            info.states.format_summary(200)
        )
    };
    let descriptions: Vec<String> = elements.iter().take(MAX_LISTED_ELEMENTS).map(describe).collect();
    let omitted_count = elements.len() - descriptions.len();
    let suffix = if omitted_count > 0 { format!(" and {omitted_count} more") } else { String::new() };
    format!("found {}{suffix}", descriptions.join(", "))
}

/// Satisfied if one of the target's `elements` passes `test`.
fn check_any(
    target: &Target,
    elements: &[ResolvedElement],
    test: impl Fn(&ResolvedElement) -> bool,
) -> PredicateResult {
    match (elements.iter().find(|resolved| test(resolved)), target) {
        (Some(resolved), _) => PredicateResult::Satisfied(Some(Box::new(resolved.clone()))),
        (None, Target::Query(query)) if elements.is_empty() => PredicateResult::NoMatch(query.clone()),
        (None, Target::Id(_)) if elements.is_empty() => PredicateResult::Unsatisfied("it is hidden or gone".into()),
        (None, _) => PredicateResult::Unsatisfied(describe_elements(elements)),
    }
}

async fn check_element_text(call: &Call, tab: &Tab, target: &Target, text: &str) -> Result<PredicateResult> {
    let elements = find_elements(call, tab, target).await?;
    for resolved in elements.iter().take(MAX_TEXT_CANDIDATES) {
        let document = get_live_document(tab, resolved)?;
        if tab.call_page(call, &document, HasText { key: Some(resolved.info.key), text: text.into() }).await? {
            return Ok(PredicateResult::Satisfied(Some(Box::new(resolved.clone()))));
        }
    }
    Ok(check_any(target, &elements, |_| false))
}

async fn check_page_text(call: &Call, tab: &Tab, text: &str) -> Result<PredicateResult> {
    for view in list_frame_views(call, tab).await? {
        if call_frame(call, tab, &view, HasText { key: None, text: text.into() }).await? == Some(true) {
            return Ok(PredicateResult::Satisfied(None));
        }
    }
    Ok(PredicateResult::NoMatch(format!("text~{}", tabd_protocol::query::literal(text))))
}

fn check_url(tab: &Tab, test: impl FnOnce(&str) -> bool) -> PredicateResult {
    let url = tab.url();
    PredicateResult::from_condition(test(&url), || format!("the URL is {}", escape_truncated(&url, 300)))
}

async fn check_script(call: &Call, tab: &Arc<Tab>, code: &str) -> Result<PredicateResult> {
    let value = match evaluate_script(call, tab, code).await {
        Ok(value) => value.unwrap_or_default(),
        // The state that the script reads may not exist yet.
        Err(error) if error.kind == ErrorKind::Script && !is_parse_error(&error) => {
            return Ok(PredicateResult::Unsatisfied(format!("it throws {}", escape_truncated(&error.message, 200))));
        }
        Err(error) => return Err(error),
    };
    let falsy_values = [Value::Null, false.into(), 0.into(), "".into(), "NaN".into(), "-0".into()];
    Ok(PredicateResult::from_condition(!falsy_values.contains(&value), || format!("it is {value}")))
}

fn check_predicate<'a>(
    call: &'a Call,
    tab: &'a Arc<Tab>,
    predicate: &'a Predicate,
) -> BoxFuture<'a, Result<PredicateResult>> {
    Box::pin(async move {
        Ok(match predicate {
            Predicate::Exists(target @ Target::Query(query)) => {
                let options = SearchOptions { any_one: true, ..SearchOptions::default() };
                let elements = search(call, tab, query, options).await?;
                check_any(target, &elements, |_| true)
            }
            Predicate::Exists(target) => check_any(target, &find_elements(call, tab, target).await?, |_| true),
            Predicate::Visible(target) => check_any(target, &find_elements(call, tab, target).await?, is_visible),
            Predicate::HasValue(target, expected) => {
                let elements = find_elements(call, tab, target).await?;
                check_any(target, &elements, |resolved| resolved.info.states.value.as_ref() == Some(expected))
            }
            Predicate::Checked(target, expected) => {
                let elements = find_elements(call, tab, target).await?;
                check_any(target, &elements, |resolved| resolved.info.states.checked == Some(*expected))
            }
            Predicate::NotExists(target) => {
                let elements = find_elements(call, tab, target).await?;
                PredicateResult::from_condition(elements.is_empty(), || describe_elements(&elements))
            }
            Predicate::Count(target, expected) => {
                let actual = find_elements(call, tab, target).await?.len();
                PredicateResult::from_condition(actual == *expected, || format!("it matches {actual}"))
            }
            Predicate::HasText(Some(target), text) => check_element_text(call, tab, target, text).await?,
            Predicate::HasText(None, text) => check_page_text(call, tab, text).await?,
            Predicate::UrlContains(substring) => check_url(tab, |url| url.contains(substring)),
            Predicate::UrlMatches(pattern) => {
                let pattern =
                    regex::Regex::new(pattern).map_err(|error| Error::invalid(format!("url_matches: {error}")))?;
                check_url(tab, |url| pattern.is_match(url))
            }
            Predicate::TitleContains(substring) => {
                let title = describe_page(call, tab).await?.title;
                PredicateResult::from_condition(title.contains(substring), || {
                    format!("the title is {}", quote_truncated(&title, 200))
                })
            }
            Predicate::NetworkIdle => {
                describe_network_activity(tab).map_or(PredicateResult::Satisfied(None), PredicateResult::Unsatisfied)
            }
            Predicate::Js(code) => check_script(call, tab, code).await?,
            Predicate::AllOf(operands) => {
                for operand in operands {
                    match check_predicate(call, tab, operand).await? {
                        PredicateResult::Satisfied(_) => {}
                        PredicateResult::Unsatisfied(actual) => {
                            return Ok(PredicateResult::Unsatisfied(format!("not so that {operand}: {actual}")));
                        }
                        no_match => return Ok(no_match),
                    }
                }
                PredicateResult::Satisfied(None)
            }
            Predicate::AnyOf(operands) => {
                let mut reasons = Vec::new();
                for operand in operands {
                    match check_predicate(call, tab, operand).await? {
                        PredicateResult::Unsatisfied(actual) => reasons.push(actual),
                        PredicateResult::NoMatch(query) => {
                            reasons.push(format!("nothing matches `{}`", escape_truncated(&query, 200)))
                        }
                        satisfied => return Ok(satisfied),
                    }
                }
                PredicateResult::Unsatisfied(reasons.join("; "))
            }
        })
    })
}

/// If `has_changed`, searches the changed nodes first, which is faster than searching the page.
async fn poll_predicate(
    call: &Call,
    tab: &Arc<Tab>,
    predicate: &Predicate,
    has_changed: bool,
) -> Result<PredicateResult> {
    if has_changed
        && let Predicate::Exists(Target::Query(query)) | Predicate::Visible(Target::Query(query)) = predicate
        && let Some(resolved) = find_recent_match(call, tab, query).await
        && is_visible(&resolved)
    {
        return Ok(PredicateResult::Satisfied(Some(Box::new(resolved))));
    }
    match check_predicate(call, tab, predicate).await {
        Err(error) if error.kind == ErrorKind::DocumentGone => {
            Ok(PredicateResult::Unsatisfied("the page is navigating".into()))
        }
        result => result,
    }
}

async fn wait_for_predicate(
    call: &Call,
    predicate: Predicate,
    element: Option<&Target>,
    error_kind: ErrorKind,
) -> Response<Waited> {
    let deadline = call.deadline();
    call.extend_deadline(EXPLANATION_TIMEOUT);
    let tab = call.get_tab_for(element).await?;
    let mut has_changed = false;
    loop {
        let poll_started = Instant::now();
        let result = poll_predicate(call, &tab, &predicate, has_changed).await?;
        let duration_ms = call.elapsed_ms();
        let create_error = |actual: &str| {
            Error::new(error_kind, format!("expected that {predicate}, but after {duration_ms} ms {actual}"))
                .with("durationMs", duration_ms)
        };
        match result {
            PredicateResult::Satisfied(resolved) => {
                let element = match resolved {
                    Some(resolved) => Some(tab.get_scope()?.get_registry(call).register(&resolved)),
                    None => None,
                };
                let suffix = element.as_ref().map(|element| format!(": {}", element.line())).unwrap_or_default();
                return Ok(Reply::new(
                    format!("{predicate} after {duration_ms} ms{suffix}"),
                    Waited { duration_ms, element },
                ));
            }
            _ if Instant::now() < deadline => has_changed = wait_for_change(&tab, poll_started, deadline).await?,
            PredicateResult::Unsatisfied(actual) => return Err(create_error(&actual).with("actual", actual)),
            PredicateResult::NoMatch(query) => {
                call.set_timeout_error(create_error("nothing matches"));
                let no_match = create_no_match_error(call, &tab, &query).await;
                let error = create_error(&format!("{} at {}", no_match.message, escape_truncated(&tab.url(), 200)));
                return Err(Error { hint: no_match.hint, ..error });
            }
        }
    }
}

pub async fn holds(call: &Call, Holds { predicates }: Holds) -> Response<Truths> {
    let tab = call.get_tab().await?;
    let mut truths = Truths::default();
    let mut lines = Vec::new();
    for spec in predicates {
        let predicate = Predicate::from_params(None, Some(spec.predicate), spec.args)?;
        let result = retry_on_navigation(&tab, || check_predicate(call, &tab, &predicate)).await?;
        let is_satisfied = matches!(result, PredicateResult::Satisfied(_));
        lines.push(format!("{is_satisfied}: {predicate}"));
        truths.holds.push(is_satisfied);
    }
    Ok(Reply::new(lines_within(&lines, LIST_BYTES, "see `holds` in the JSON"), truths))
}

pub async fn wait_for(call: &Call, WaitFor { element, predicate, args }: WaitFor) -> Response<Waited> {
    let predicate = Predicate::from_params(element.clone(), predicate, args.unwrap_or_default())?;
    wait_for_predicate(call, predicate, element.as_ref(), ErrorKind::Timeout).await
}

pub async fn expect(call: &Call, Expect { element, predicate, args }: Expect) -> Response<Waited> {
    let predicate = Predicate::from_params(element.clone(), predicate, args.unwrap_or_default())?;
    wait_for_predicate(call, predicate, element.as_ref(), ErrorKind::ExpectationFailed).await
}
