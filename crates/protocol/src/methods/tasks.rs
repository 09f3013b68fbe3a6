use serde_json::{Map, Value};

use super::SavedFile;
use crate::element::Target;
use crate::{Done, FilePath};

choices! {
    Language { TypeScript = "typescript", Python = "python" }
}

pub type Values = Map<String, Value>;

outputs! {
    #[derive(PartialEq)]
    Submitter {
        form: String,
        button: String,
        /// The browser would refuse to send it.
        invalid: bool,
    }

    /// What is known of an element, by which it can be found again after the page has changed.
    #[derive(PartialEq)]
    #[serde(default)]
    Fingerprint {
        /// Its id in this session.
        id: Option<u64>,
        /// A query that finds it and nothing else.
        query: Option<String>,
        role: String,
        name: String,
        /// Its test id, `id`, `name`, address and placeholder, each as `kind=value`.
        marks: Vec<String>,
        /// The words that tell its row from the others: as a rule, its first cell.
        row: Option<String>,
        /// The text of its row.
        context: Option<String>,
        heading: Option<String>,
        /// The names of other controls that could be taken for it.
        others: Vec<String>,
        /// It holds a password.
        secret: Option<bool>,
        /// It opens or closes a part of the page.
        expands: Option<bool>,
        /// The form that a click on it, or Enter in it, submits; and by which button.
        submits: Option<Submitter>,
    }

    Fingerprints {
        elements: Vec<Fingerprint>,
    }

    ScriptResult {
        /// What the script returned.
        value: Value,
        /// Its `content` and `details`, if it returned those.
        content: Option<Value>,
        details: Option<Value>,
        /// What it logged: the last 200 lines.
        logs: Vec<String>,
    }

    Repair {
        line: usize,
        from: String,
        to: String,
    }

    TaskFailure {
        /// From 1.
        step: usize,
        /// The file that has the step, which may be an included one.
        path: String,
        line: usize,
        reason: String,
        snapshot: Option<String>,
        screenshot: Option<String>,
    }

    /// Something that went wrong in a step and did not fail the task.
    StepNotice {
        path: String,
        line: usize,
        message: String,
    }

    TaskResult {
        name: String,
        path: String,
        ok: bool,
        duration_ms: u64,
        outputs: Values,
        repairs: Vec<Repair>,
        /// The exceptions and 5xx responses that `expected_errors` lists.
        page_errors: Vec<StepNotice>,
        /// The optional steps that failed.
        skipped: Vec<StepNotice>,
        /// With `pin`, how many `act` steps were replaced, and how many could not be.
        pinned: Option<usize>,
        unpinned: Option<usize>,
        failure: Option<TaskFailure>,
        trace: Option<String>,
    }

    TaskResults {
        tasks: Vec<TaskResult>,
    }

    TracePath {
        path: String,
    }
}

methods! { "Scripts, tasks and traces";
    /// Run a JavaScript file inside the daemon, as the body of an async function.
    "browser_run_script" RunScript -> ScriptResult [args: &["path"], timeout_ms: 300_000, recorded: Some(false)] {
        /// The script.
        path: FilePath,
        /// The script's `params`.
        params: Option<Values>,
    }

    /// Run task files. All are checked before any runs; if one fails, the call does.
    "browser_run_task" RunTask -> TaskResults [args: &["paths"], timeout_ms: 3_600_000, recorded: Some(false), traced: false, task_step: false] {
        /// Task files, or directories of `*.task.yaml`.
        paths: Vec<FilePath>,
        /// Values for the tasks' params.
        params: Option<Values>,
        /// Run in this session. Default: a fresh isolated one for each task.
        in_session: Option<String>,
        /// How many tasks run at once, up to 16. Default: 1.
        jobs: Option<usize>,
        /// Fail where a query would need repair.
        strict: Option<bool>,
        /// Write repairs back to the files.
        update: Option<bool>,
        /// Replace the `act` steps of tasks that pass with the steps that they came to.
        pin: Option<bool>,
        /// Write a JUnit report to this file.
        junit: Option<FilePath>,
    }

    /// Start to record what clients and people do in the session.
    "browser_record_start" RecordStart -> Done [recorded: Some(false), task_step: false] {}

    /// Stop recording, and save it as a task file.
    "browser_record_stop" RecordStop -> SavedFile [args: &["path"], recorded: Some(false), task_step: false] {
        /// The file to write, such as `login.task.yaml`.
        path: FilePath,
        /// The task's name. Default: from the file's.
        name: Option<String>,
    }

    /// Give an element's durable query, and what else is known that could find it again.
    "browser_identify" Identify -> Fingerprints [
        args: &["element"], read_only: true, traced: false,
        element_params: &["element"]
    ] {
        /// An id or a query.
        element: Target,
        /// Describe every match, without durable queries.
        all: Option<bool>,
    }

    /// Write a task as a Playwright test.
    "browser_export" Export -> SavedFile [args: &["path", "to"], read_only: true] {
        /// The task file.
        path: FilePath,
        /// The file to write. Default: beside the task, as `NAME.spec.ts` or `test_NAME.py`, unless that exists.
        to: Option<FilePath>,
        /// Default: by the extension of `to`, else typescript.
        language: Option<Language>,
    }

    /// Start to write a trace of the session's calls.
    "browser_trace_start" TraceStart -> TracePath [read_only: true, traced: false] {}

    /// End the session's trace.
    "browser_trace_stop" TraceStop -> TracePath [read_only: true, traced: false] {}

    /// Turn a trace into one offline HTML page.
    "browser_trace_show" TraceShow -> SavedFile [args: &["trace", "to"], read_only: true] {
        /// Default: the newest.
        trace: Option<FilePath>,
        /// The file to write. Default: beside the trace.
        to: Option<FilePath>,
    }
}
