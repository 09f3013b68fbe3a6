//! `browser_run_agent`: the state of a run, from its params to its report.

mod barriers;
mod interruptions;
mod journal;
mod planning;
mod report;
mod step;
mod submissions;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tabd_protocol::host::{Host, Note};
use tabd_protocol::methods::{AgentResult, CaptchaPolicy, Ending, RunAgent, TraceStart, TraceStop};
use tabd_protocol::predicate::Predicate;
use tabd_protocol::{Common, Error, ErrorKind, Reply, Result};

use self::journal::Journal;
use self::report::Extraction;
use self::step::UnverifiedAction;
use self::submissions::Submissions;
use crate::executor::SnapshotLimits;
use crate::model::Models;
use crate::page::Page;
use crate::plan::Secrets;

const MAX_GOAL_BYTES: usize = 16_000;
/// Time reserved before the deadline for building the report.
const REPORT_MARGIN: Duration = Duration::from_secs(1);

/// An error that interrupts the current plan.
pub struct StepError {
    ending: Ending,
    reason: String,
    /// Replanning may resolve the error.
    is_recoverable: bool,
}

type StepResult<T = ()> = std::result::Result<T, StepError>;

impl StepError {
    fn recoverable(ending: Ending, reason: impl Into<String>) -> Self {
        Self { ending, reason: reason.into(), is_recoverable: true }
    }

    fn fatal(ending: Ending, reason: impl Into<String>) -> Self {
        Self { ending, reason: reason.into(), is_recoverable: false }
    }
}

impl From<Error> for StepError {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::Model if error.details.contains_key("answers") => {
                Self::recoverable(Ending::ModelError, error.to_string())
            }
            ErrorKind::Model => Self::fatal(Ending::ModelError, error.to_string()),
            ErrorKind::TooLarge if error.details.contains_key("maxTokens") => {
                Self::fatal(Ending::TokenLimit, error.message)
            }
            ErrorKind::BrowserGone | ErrorKind::DaemonGone => Self::fatal(Ending::StepFailed, error.to_string()),
            _ => Self::recoverable(Ending::StepFailed, error.message),
        }
    }
}

struct Run {
    /// The page with the caller's permissions. Never used for model-generated actions.
    caller_page: Page,
    page: Page,
    models: Models,
    params: RunAgent,
    criteria: Vec<Value>,
    /// The criteria were false at the start, so meeting them is evidence that the run had an effect.
    criteria_initially_false: bool,
    needs_answer: bool,
    journal: Journal,
    submissions: Submissions,
    unverified_action: Option<UnverifiedAction>,
    /// The last verifiable step passed verification.
    is_last_step_verified: bool,
    /// That step's postconditions were all `not_exists`, which any unrelated page also satisfies.
    is_verified_by_absence: bool,
    /// The tabs from which the run followed a popup.
    openers: Vec<String>,
    /// The directory of a `file:` start URL. The run may not access files outside it.
    base_directory_url: Option<String>,
    /// Caches the names of origin-scoped secrets that are registered with the redactor.
    secrets_by_origin: Mutex<HashMap<String, Vec<String>>>,
    /// The URL after the last verified step.
    checkpoint_url: String,
    /// Queries for the content of dialogs that steps opened intentionally.
    expected_dialog_queries: Vec<String>,
    /// The URL at which a handler reported the CAPTCHA as solved.
    solved_captcha_url: Option<String>,
    vision_calls: u32,
    replans: u32,
    fallback_used: bool,
}

impl Run {
    fn report_progress(&self, message: String) {
        if self.params.quiet != Some(true) {
            self.caller_page.0.progress(message);
        }
    }

    fn get_snapshot_limits(&self) -> SnapshotLimits {
        let SnapshotLimits { step, max } = SnapshotLimits::DEFAULT;
        SnapshotLimits { step: self.params.snapshot_step.unwrap_or(step), max: self.params.snapshot_max.unwrap_or(max) }
    }
}

fn validate_params(host: &dyn Host, params: &RunAgent) -> Result<Vec<Value>> {
    if params.goal.trim().is_empty() || params.goal.len() > MAX_GOAL_BYTES {
        return Err(Error::invalid(format!("`goal` must have 1 to {MAX_GOAL_BYTES} bytes")));
    } else if [params.snapshot_step, params.snapshot_max, params.verify_attempts.map(|count| count as usize)]
        .contains(&Some(0))
    {
        return Err(Error::invalid("`snapshotStep`, `snapshotMax` and `verifyAttempts` must be at least 1"));
    } else if params.captcha_command.is_some() && host.caller().policy != Default::default() {
        return Err(Error::new(ErrorKind::Denied, "a caller under a policy may not give a command to run"));
    } else if params.captcha == Some(CaptchaPolicy::Command) && params.captcha_command.is_none() {
        return Err(Error::invalid("the `command` policy needs `captchaCommand`"));
    }
    params.save.as_ref().map(|path| host.path(&path.0)).transpose()?;
    let criterion = |spec: &tabd_protocol::predicate::PredicateSpec| {
        Predicate::from_params(None, Some(spec.predicate), spec.args.clone())
            .map(|_| json!({"predicate": spec.predicate, "args": spec.args}))
    };
    params.success.iter().flatten().map(criterion).collect()
}

/// Stops the trace that the run started, including on cancellation.
struct TraceGuard(Arc<dyn Host>, Option<String>);

impl Drop for TraceGuard {
    fn drop(&mut self) {
        let host = self.0.clone();
        if self.1.is_some() {
            tokio::spawn(async move { host.call_typed(TraceStop {}, Common::default()).await });
        }
    }
}

pub async fn run_agent(host: Arc<dyn Host>, mut params: RunAgent) -> Result<Reply<AgentResult>> {
    let started = Instant::now();
    let criteria = validate_params(&*host, &params)?;
    let extraction = Extraction::new(params.schema.clone())?;
    let models = Models::for_run(&host, &params)?;
    let caller_page = Page(host.create_internal_host()?);
    params.goal = host.mask(&params.goal);
    for turn in params.context.iter_mut().flatten() {
        turn.goal = host.mask(&turn.goal);
        turn.answer = host.mask(&turn.answer);
    }
    // `trace_start` fails if the session is already traced; that trace continues.
    let trace_path = caller_page.call_typed(TraceStart {}).await.ok().map(|response| response.data.path);
    let mut trace_guard = TraceGuard(host.clone(), trace_path);
    let mut run = Run {
        page: caller_page.clone(),
        caller_page,
        models,
        needs_answer: params.schema.is_some() || params.category == Some(tabd_protocol::methods::Category::Extraction),
        params,
        criteria,
        criteria_initially_false: false,
        journal: Journal::default(),
        submissions: Submissions::default(),
        unverified_action: None,
        is_last_step_verified: false,
        is_verified_by_absence: false,
        openers: Vec::new(),
        base_directory_url: None,
        secrets_by_origin: Mutex::default(),
        checkpoint_url: String::new(),
        expected_dialog_queries: Vec::new(),
        solved_captcha_url: None,
        vision_calls: 0,
        replans: 0,
        fallback_used: false,
    };
    match run.params.url.clone() {
        Some(url) => run.open_url("open the starting page", url).await?,
        None => run.checkpoint_url = run.page.get_url().await?,
    }
    run.base_directory_url = url::Url::parse(&run.checkpoint_url)
        .and_then(|url| url.join("."))
        .ok()
        .filter(|url| url.scheme() == "file")
        .map(String::from);
    run.page = Page(host.confined(&Secrets::from_references(&run.params.goal).0, &run.checkpoint_url)?);
    run.criteria_initially_false = !run.criteria.is_empty()
        && run
            .page
            .evaluate_predicates(&run.criteria)
            .await
            .map(|results| results.contains(&false))
            .or_else(|error| if error.kind == ErrorKind::InvalidParams { Err(error) } else { Ok(false) })?;
    let remaining = host.deadline().saturating_duration_since(Instant::now());
    let work = async {
        run.run_to_goal().await?;
        run.extract_answer(&extraction).await
    };
    let outcome = tokio::time::timeout(remaining - REPORT_MARGIN.min(remaining / 5), work).await;
    let timeout_error = || {
        Err(StepError::fatal(
            Ending::TimeLimit,
            "the time ran out; an action that was under way may have had its effect",
        ))
    };
    let outcome = outcome.unwrap_or_else(|_| timeout_error());
    let trace = trace_guard.1.clone();
    let reply = run.build_report(outcome, trace, started).await;
    let title = run.params.goal.clone();
    let text = reply.text.clone();
    let is_ok = reply.data.success;
    host.note(Note { session: None, kind: "result", title, text, prompt: None, is_ok, started: Instant::now() });
    if trace_guard.1.take().is_some() {
        _ = run.caller_page.call_typed(TraceStop {}).await;
    }
    Ok(reply)
}
