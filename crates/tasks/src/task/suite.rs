//! Runs task files, each in its session.

use super::load::{Task, load_task};
use super::report::{create_unfinished_junit, format_report, format_status_line, render_junit};
use super::rewrite::write_back;
use super::run::{Run, Variables};
use super::yaml::ParseError;
use futures_util::{StreamExt, stream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use tabd_protocol::host::Host;
use tabd_protocol::methods::{
    RunTask, Screenshot, SessionClose, SessionNew, Snapshot, TaskFailure, TaskResult, TaskResults, TraceStart,
    TraceStop,
};
use tabd_protocol::text::{count, escape_truncated, lines_within};
use tabd_protocol::{Common, Error, ErrorKind, FilePath, Reply, Result};

const MAX_JOBS: usize = 16;
const MAX_DIRECTORY_DEPTH: usize = 16;
const REPORT_BYTES: usize = 12_000;
/// Time reserved for a failure's snapshot and screenshot, capped at a quarter of the run's timeout.
const REPORT_MARGIN: Duration = Duration::from_secs(8);
const CAPTURE_TIMEOUT: Duration = Duration::from_secs(3);

fn find_files(path: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    let mut entries: Vec<PathBuf> =
        std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    for entry in entries {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(".task.yaml") || name.ends_with(".task.yml") {
            found.push(entry);
        } else if depth < MAX_DIRECTORY_DEPTH && !name.starts_with('.') && name != "node_modules" && !entry.is_symlink()
        {
            find_files(&entry, depth + 1, found);
        }
    }
}

/// Closes the session created for a task, including on cancellation.
struct SessionGuard(Arc<dyn Host>, Option<String>);

impl Drop for SessionGuard {
    fn drop(&mut self) {
        let host = self.0.clone();
        let session = self.1.take();
        if let Some(session) = session {
            let params = SessionClose { session: Some(session) };
            tokio::spawn(async move { host.call_typed(params, Common::default()).await });
        }
    }
}

/// Converts a start-up error into a failed result, so that the remaining tasks still run.
async fn run_or_fail(host: &Arc<dyn Host>, task: &Task, options: &RunTask, deadline: Instant) -> TaskResult {
    let hard_deadline = host.deadline() - (host.deadline() - deadline) / 8;
    let reason = if Instant::now() >= deadline {
        "the run timed out before this task".into()
    } else {
        match tokio::time::timeout_at(hard_deadline.into(), run_in_session(host, task, options, deadline)).await {
            Ok(Ok(result)) => return result,
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the run timed out while this task's session opened or closed".into(),
        }
    };
    let path = task.path.display().to_string();
    let line = task.steps.first().map_or(1, |step| step.line);
    let failure = TaskFailure { step: 1, path: path.clone(), line, reason, ..TaskFailure::default() };
    TaskResult { name: task.name.clone(), path, failure: Some(failure), ..TaskResult::default() }
}

async fn run_in_session(host: &Arc<dyn Host>, task: &Task, options: &RunTask, deadline: Instant) -> Result<TaskResult> {
    static LAST_RUN: AtomicU64 = AtomicU64::new(0);
    let started = Instant::now();
    let number = LAST_RUN.fetch_add(1, Ordering::Relaxed) + 1;
    let requested_session = options.in_session.clone().or_else(|| task.session.clone());
    let session =
        requested_session.clone().unwrap_or_else(|| format!("{} (run {number})", escape_truncated(&task.name, 60)));
    let mut session_guard = SessionGuard(host.clone(), requested_session.is_none().then(|| session.clone()));
    let mut run = Run {
        host: &**host,
        error_sequence: host.list_page_errors(&session, 0).last().map_or(0, |error| error.sequence),
        session,
        deadline,
        expected_errors: Vec::new(),
        page_errors: Vec::new(),
        skipped: Vec::new(),
        is_strict: options.strict == Some(true),
        outputs: Variables::new(),
        repairs: Vec::new(),
        pins: (options.pin == Some(true)).then(Vec::new),
        executed_step_count: 0,
    };
    if requested_session.is_none() {
        let params = SessionNew {
            session: run.session.clone(),
            isolated: Some(true),
            ephemeral: Some(true),
            ..SessionNew::default()
        };
        run.call_typed(params, None).await?;
    }
    // `trace_start` fails if the session is already traced; that trace continues.
    let trace = run.call_typed(TraceStart {}, None).await.ok().map(|response| response.data.path);
    let arguments =
        options.params.iter().flatten().filter(|(name, _)| task.params.iter().any(|(param, _)| param == *name));
    let mut failure =
        run.run_task(task, arguments.map(|(name, value)| (name.clone(), value.clone())).collect()).await.err();
    if trace.is_some() {
        _ = run.call_typed(TraceStop {}, None).await;
    }
    let mut pinned = None;
    if let Some(failure) = &mut failure {
        let screenshot_path = trace.as_ref().map_or_else(
            || host.get_run_directory().join(format!("failure-{number}.png")),
            |trace| Path::new(trace).with_extension("png"),
        );
        let timeout_ms =
            CAPTURE_TIMEOUT.min(host.deadline().saturating_duration_since(Instant::now()) / 3).as_millis().max(1)
                as u64;
        failure.snapshot =
            run.call_typed(Snapshot::default(), Some(timeout_ms)).await.ok().map(|response| response.text);
        let params = Screenshot { path: Some(FilePath(screenshot_path.clone())), ..Screenshot::default() };
        failure.screenshot =
            run.call_typed(params, Some(timeout_ms)).await.ok().map(|_| screenshot_path.display().to_string());
    } else {
        let repairs = if options.update == Some(true) { run.repairs.as_slice() } else { &[] };
        let count = write_back(&**host, task, repairs, run.pins.as_deref().unwrap_or_default())?;
        pinned = run.pins.as_ref().map(|pins| (count, pins.len().saturating_sub(count)));
    }
    if session_guard.1.take().is_some() {
        let remaining = host.deadline().saturating_duration_since(Instant::now());
        let timeout_ms = (remaining / 2).min(CAPTURE_TIMEOUT * 10).as_millis().max(1) as u64;
        _ = run.call_typed(SessionClose { session: None }, Some(timeout_ms)).await;
    }
    let name = task.name.clone();
    let path = task.path.display().to_string();
    let duration_ms = started.elapsed().as_millis() as u64;
    let repairs = run.repairs.into_iter().map(|(_, repair)| repair).collect();
    Ok(TaskResult {
        name,
        path,
        ok: failure.is_none(),
        duration_ms,
        outputs: run.outputs,
        page_errors: run.page_errors,
        skipped: run.skipped,
        repairs,
        pinned: pinned.map(|(pinned, _)| pinned),
        unpinned: pinned.map(|(_, unpinned)| unpinned),
        failure: failure.map(|failure| *failure),
        trace,
    })
}

fn load_all(host: &dyn Host, options: &RunTask) -> Result<Vec<Task>> {
    let mut files = Vec::new();
    for path in &options.paths {
        let path = host.path(&path.0)?;
        if path.is_dir() { find_files(&path, 0, &mut files) } else { files.push(path) }
    }
    let tasks = files.iter().map(|file| load_task(host, file)).collect::<Result<Vec<_>>>()?;
    let arguments = options.params.clone().unwrap_or_default();
    if tasks.is_empty() {
        return Err(Error::new(ErrorKind::NotFound, "there is no *.task.yaml file there"));
    } else if let Some(name) =
        arguments.keys().find(|name| tasks.iter().all(|task| task.params.iter().all(|(param, _)| param != *name)))
    {
        return Err(Error::invalid(format!("no task has the param {}", escape_truncated(name, 60))));
    }
    for task in &tasks {
        task.check_secrets(host)?;
        if let Some((name, _)) =
            task.params.iter().find(|(name, default)| default.is_none() && !arguments.contains_key(name))
        {
            let line = task.source.lines().position(|line| line.starts_with("params")).unwrap_or(0) + 1;
            return Err(task.to_error(ParseError(
                line,
                format!("the param `{name}` has no value; give it with --param {name}=…"),
            )));
        }
    }
    Ok(tasks)
}

pub async fn run_tasks(host: Arc<dyn Host>, options: RunTask) -> Result<Reply<TaskResults>> {
    let jobs = Some(options.jobs.unwrap_or(1))
        .filter(|jobs| (1..=MAX_JOBS).contains(jobs))
        .ok_or_else(|| Error::invalid(format!("`jobs` is from 1 to {MAX_JOBS}")))?;
    let write_junit = |report: &dyn Fn() -> String| {
        options.junit.as_ref().map_or(Ok(()), |path| host.write(&path.0, host.mask(&report()).as_bytes()))
    };
    write_junit(&|| create_unfinished_junit("the run did not finish"))?;
    let tasks =
        load_all(&*host, &options).inspect_err(|error| _ = write_junit(&|| create_unfinished_junit(&error.message)))?;
    let deadline = host.deadline() - REPORT_MARGIN.min(host.deadline().saturating_duration_since(Instant::now()) / 4);
    // Tasks that share a session run sequentially, because they use the same tabs.
    let is_shared = options.in_session.is_some() || tasks.iter().any(|task| task.session.is_some());
    let runs: Vec<_> = tasks.iter().map(|task| run_or_fail(&host, task, &options, deadline)).collect();
    let mut runs = stream::iter(runs).buffered(if is_shared { 1 } else { jobs });
    let mut results = Vec::new();
    while let Some(result) = runs.next().await {
        if tasks.len() > 1 {
            host.progress(format!("{}/{} {}", results.len() + 1, tasks.len(), format_status_line(&result)));
        }
        results.push(result);
    }
    write_junit(&|| render_junit(&results))?;
    let failed = results.iter().filter(|result| !result.ok).count();
    let mut ordered: Vec<&TaskResult> = results.iter().collect();
    ordered.sort_by_key(|result| result.ok);
    let reports: Vec<String> =
        ordered.iter().map(|result| format_report(result, options.update == Some(true))).collect();
    let text = lines_within(&reports, REPORT_BYTES, "see `tasks` in the JSON");
    match failed {
        0 if results.len() == 1 => Ok(Reply::new(text, TaskResults { tasks: results })),
        0 => Ok(Reply::new(format!("{text}\n{} passed", count(results.len(), "task")), TaskResults { tasks: results })),
        _ => Err(Error::new(
            ErrorKind::ExpectationFailed,
            format!("{failed} of {} failed\n{text}", count(results.len(), "task")),
        )
        .with("tasks", results)),
    }
}
