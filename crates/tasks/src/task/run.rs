//! Runs the steps of one task in one session.

use std::path::PathBuf;
use std::time::Instant;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};
use tabd_protocol::element::Target;
use tabd_protocol::host::{Host, Note, PageError, require_success};
use tabd_protocol::methods::{Expect, Fingerprint, Identify, ListTabs, Repair, StepNotice, TaskFailure, WaitFor};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Common, Error, ErrorKind, Method, MethodInfo, Response, Result, decode};

use super::heal;
use super::load::{Step, StepKind, Task};
use super::params::Scope;
use super::pin::Pin;
use super::yaml::{Node, ParseResult};

/// An optional step's element is often absent, so it uses a short timeout.
const OPTIONAL_STEP_TIMEOUT_MS: u64 = 1500;
const ROW_TIMEOUT_MS: u64 = 3000;
const MAX_BODY_BYTES: usize = 32_000_000;
const MAX_REPORTED_ERRORS: usize = 20;

pub type Variables = Map<String, Value>;

pub struct Run<'a> {
    pub host: &'a dyn Host,
    pub session: String,
    pub is_strict: bool,
    pub outputs: Variables,
    /// Each repair with the path of its task file.
    pub repairs: Vec<(PathBuf, Repair)>,
    /// The resolved `act` steps, or `None` if pinning is disabled.
    pub pins: Option<Vec<(PathBuf, Pin)>>,
    pub executed_step_count: usize,
    /// The deadline for steps, which leaves time for the report.
    pub deadline: Instant,
    /// The sequence number of the last checked page error.
    pub error_sequence: u64,
    /// The patterns of the running task and of those that include it.
    pub expected_errors: Vec<String>,
    pub page_errors: Vec<StepNotice>,
    pub skipped: Vec<StepNotice>,
}

/// A step's failure, and whether `optional` may skip it.
struct StepError {
    failure: TaskFailure,
    is_skippable: bool,
}

/// `*` in a pattern matches any text, and the pattern may match a part.
fn matches_error(pattern: &str, description: &str) -> bool {
    pattern.split('*').try_fold(description, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

/// Disables truncation of a saved or output value, unless the step sets a limit. Returns whether it did.
fn remove_size_limit(method: &MethodInfo, params: &mut Value) -> bool {
    let (name, unlimited) = match method.short_name() {
        "read" => ("limit", 0),
        "http_get" | "request" => ("maxBytes", MAX_BODY_BYTES),
        _ => return false,
    };
    let is_removed = params.get(name).is_none();
    if is_removed {
        params[name] = unlimited.into();
    }
    is_removed
}

pub fn resolve_variable(variables: &Variables, name: &str) -> std::result::Result<Value, String> {
    let mut path = name.split(['.', '[', ']']).filter(|part| !part.is_empty());
    let first = variables.get(path.next().unwrap_or_default());
    let step = |value: &'_ Value, part: &str| {
        part.parse::<usize>().ok().and_then(|index| value.get(index)).or(value.get(part)).cloned()
    };
    first
        .cloned()
        .and_then(|first| path.try_fold(first, |value, part| step(&value, part)))
        .ok_or_else(|| format!("`{name}` has no value"))
}

fn with_scope<T>(task: &Task, variables: &Variables, build: impl FnOnce(&Scope) -> ParseResult<T>) -> Result<T> {
    build(&Scope {
        resolve_variable: &|name| resolve_variable(variables, name),
        base_directory: task.get_directory(),
        is_dry_run: false,
    })
    .map_err(|parse_error| Error::invalid(parse_error.1))
}

/// Returns the field of `result` that is stored as an output.
fn get_primary_value(result: &Value) -> Value {
    ["value", "data", "answer", "content", "body", "elements", "element", "text"]
        .iter()
        .find_map(|name| result.get(name))
        .cloned()
        .unwrap_or_default()
}

impl Run<'_> {
    async fn call(&self, method: &str, mut params: Value) -> Result<Value> {
        if params.get("session").is_none() {
            params["session"] = self.session.as_str().into();
        }
        self.host.call(method, params).await
    }

    /// Calls the method that `params` belong to in the task's session.
    pub fn call_typed<M: Method>(
        &self,
        params: M,
        timeout_ms: Option<u64>,
    ) -> BoxFuture<'_, Result<Response<M::Output>>> {
        self.host.call_typed(params, Common { session: Some(self.session.clone()), target_id: None, timeout_ms })
    }

    pub async fn run_task(&mut self, task: &Task, arguments: Variables) -> std::result::Result<(), Box<TaskFailure>> {
        self.run_steps(task, arguments).await.map_err(|error| error.failure.into())
    }

    fn run_steps<'a>(
        &'a mut self,
        task: &'a Task,
        arguments: Variables,
    ) -> BoxFuture<'a, std::result::Result<(), Box<StepError>>> {
        Box::pin(async move {
            let defaults =
                task.params.iter().filter_map(|(name, default)| Some((name.clone(), Value::from(default.clone()?))));
            let mut variables: Variables = defaults.chain(arguments).collect();
            let inherited_count = self.expected_errors.len();
            self.expected_errors.extend_from_slice(&task.expected_errors);
            for step in &task.steps {
                match self.run_step(task, step, &variables).await {
                    Ok(result) => {
                        self.outputs.extend(step.output.iter().map(|name| (name.clone(), get_primary_value(&result))));
                        variables.extend(step.output.iter().map(|name| (name.clone(), get_primary_value(&result))));
                        variables.extend(step.save.iter().map(|name| (name.clone(), result.clone())));
                    }
                    Err(error) if step.is_optional && error.is_skippable => {
                        let message = error.failure.reason.lines().next().unwrap_or_default().into();
                        self.skipped.push(StepNotice {
                            path: task.path.display().to_string(),
                            line: step.line,
                            message,
                        });
                    }
                    Err(error) => {
                        self.expected_errors.truncate(inherited_count);
                        return Err(error);
                    }
                }
            }
            self.expected_errors.truncate(inherited_count);
            Ok(())
        })
    }

    async fn run_step(
        &mut self,
        task: &Task,
        step: &Step,
        variables: &Variables,
    ) -> std::result::Result<Value, Box<StepError>> {
        let deadline = self.deadline.into();
        let outcome = match &step.kind {
            StepKind::Call(method, arguments) => {
                self.executed_step_count += 1;
                tokio::time::timeout_at(deadline, self.run_call_step(task, step, method, arguments, variables)).await
            }
            StepKind::Include(included, arguments) => {
                let to_variable = |scope: &Scope, (name, node): &(String, Node)| {
                    Ok((name.clone(), scope.convert_value(node, "params", &json!({"type": "string"}), "")?))
                };
                match with_scope(task, variables, |scope| {
                    arguments.iter().map(|item| to_variable(scope, item)).collect()
                }) {
                    Ok(arguments) => {
                        self.run_steps(included, arguments).await?;
                        let checked =
                            tokio::time::timeout_at(deadline, self.verify_postcondition(task, step, variables)).await;
                        checked.map(|checked| checked.map(|()| json!({"value": self.outputs})))
                    }
                    Err(error) => Ok(Err(error)),
                }
            }
            StepKind::Unrecorded(reason) => {
                self.executed_step_count += 1;
                let error = Error::new(
                    ErrorKind::BadFile,
                    format!("the recording could not hold this step: {}", escape_truncated(reason, 200)),
                );
                Ok(Err(error.hint("replace it with steps that do the same, or delete it")))
            }
        };
        let unexpected = self.check_page_errors(task, step);
        let (reason, is_skippable) = match (outcome, unexpected) {
            (Ok(Ok(result)), None) => return Ok(result),
            (Err(_), _) => ("the run timed out in this step".into(), false),
            (Ok(Ok(_)), Some(unexpected)) => {
                // Each call of the step succeeded, so the trace would show no failure.
                self.host.note(Note {
                    session: Some(self.session.clone()),
                    kind: "page_error",
                    title: format!("step {}", self.executed_step_count),
                    text: unexpected.to_string(),
                    prompt: None,
                    is_ok: false,
                    started: std::time::Instant::now(),
                });
                (unexpected.to_string(), false)
            }
            (Ok(Err(error)), Some(unexpected)) => (format!("{}\nand {error}", unexpected.message), false),
            (Ok(Err(error)), None) => {
                (error.to_string(), !matches!(error.kind, ErrorKind::BrowserGone | ErrorKind::Denied))
            }
        };
        let failure = TaskFailure {
            step: self.executed_step_count,
            path: task.path.display().to_string(),
            line: step.line,
            reason,
            ..TaskFailure::default()
        };
        Err(StepError { failure, is_skippable }.into())
    }

    /// Records expected page errors since the last check, and returns the first unexpected one.
    fn check_page_errors(&mut self, task: &Task, step: &Step) -> Option<Error> {
        let mut unexpected = None;
        for PageError { sequence, description, is_crash } in
            self.host.list_page_errors(&self.session, self.error_sequence)
        {
            self.error_sequence = sequence;
            let error = |message: String| Error::new(ErrorKind::ExpectationFailed, message);
            if is_crash {
                unexpected.get_or_insert(error(description));
            } else if !self.expected_errors.iter().any(|pattern| matches_error(pattern, &description)) {
                let message = format!("the page had an error: {}", escape_truncated(&description, 400));
                unexpected.get_or_insert(error(message).hint("if that is intended, list it under `expected_errors`"));
            } else if self.page_errors.len() < MAX_REPORTED_ERRORS
                && self.page_errors.iter().all(|known| known.message != description)
            {
                self.page_errors.push(StepNotice {
                    path: task.path.display().to_string(),
                    line: step.line,
                    message: description,
                });
            }
        }
        unexpected
    }

    async fn verify_postcondition(&self, task: &Task, step: &Step, variables: &Variables) -> Result<()> {
        let Some(then) = &step.then else { return Ok(()) };
        let predicate = with_scope(task, variables, |scope| scope.build_predicate(then))?;
        let params: Expect = decode(predicate)?;
        self.call_typed(params, None).await.map(drop)
    }

    async fn find_candidates(&self, query: &str) -> Result<Vec<Fingerprint>> {
        let params = Identify { element: Target::Query(query.into()), all: Some(true) };
        Ok(self.call_typed(params, None).await?.data.elements)
    }

    async fn run_call_step(
        &mut self,
        task: &Task,
        step: &Step,
        method: &MethodInfo,
        arguments: &Node,
        variables: &Variables,
    ) -> Result<Value> {
        let mut params = Value::Object(with_scope(task, variables, |scope| scope.build_params(method, arguments))?);
        if step.is_optional
            && params.get("timeoutMs").is_none()
            && (params.get("element").is_some() || params.get("predicate").is_some())
        {
            params["timeoutMs"] = OPTIONAL_STEP_TIMEOUT_MS.into();
        }
        let must_be_complete = (step.output.is_some() || step.save.is_some()) && remove_size_limit(method, &mut params);
        let is_pinned = method.short_name() == "act" && self.pins.is_some();
        if is_pinned {
            params["durable"] = true.into();
        }
        // Target ids differ between runs, so a task refers to a tab by its 1-based index.
        if let Some(position) =
            params["targetId"].as_str().filter(|id| id.len() < 4).and_then(|id| id.parse::<usize>().ok())
        {
            let tabs = self.call_typed(ListTabs {}, None).await?.data.tabs;
            let Some(tab) = tabs.get(position.wrapping_sub(1)).filter(|tab| tab.session.is_some()) else {
                return Err(Error::new(ErrorKind::NotFound, format!("the session has no tab {position}")));
            };
            params["targetId"] = tab.target_id.as_str().into();
        }
        let mut repairs = Vec::new();
        let mut unhealed = method.list_element_pointers(&params);
        unhealed.retain(|pointer| {
            params.pointer(pointer).and_then(Value::as_str).is_some_and(|query| task.elements.contains_key(query))
        });
        let result = loop {
            let error = match self.check_rows(task, &mut params, &unhealed).await {
                Ok(()) => match self.call(method.name, params.clone()).await {
                    Ok(result) => break result,
                    Err(error) => error,
                },
                Err(error) => error,
            };
            if self.is_strict
                || error.input_dispatched
                || step.is_optional
                || !matches!(error.kind, ErrorKind::NotFound | ErrorKind::Ambiguous | ErrorKind::Hidden)
            {
                return Err(error);
            }
            match self.repair_query(task, &mut params, &mut unhealed).await? {
                Some((from, to)) => repairs.push(Repair { line: step.line, from, to }),
                None => return Err(error),
            }
        };
        let result = require_success(result)?;
        if must_be_complete && result["truncated"] == true {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("the body is longer than {MAX_BODY_BYTES} bytes; `maxBytes` accepts a part of it"),
            ));
        }
        if let Some(pins) = self.pins.as_mut().filter(|_| is_pinned) {
            let steps = result["steps"].as_array().cloned().unwrap_or_default();
            pins.push((task.path.clone(), Pin { line: step.line, steps, variables: variables.clone() }));
        }
        let note = |repair: &Repair| format!("; the step had been repaired to `{}`", escape_truncated(&repair.to, 200));
        self.verify_postcondition(task, step, variables)
            .await
            .map_err(|error| error.and(repairs.first().map(note).unwrap_or_default()))?;
        self.repairs.extend(repairs.into_iter().map(|repair| (task.path.clone(), repair)));
        Ok(result)
    }

    /// A row query matches by substring, so check each match against the recorded row.
    async fn check_rows(&self, task: &Task, params: &mut Value, pointers: &[String]) -> Result<()> {
        for pointer in pointers {
            let query = params.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
            let Some((recorded, _)) = task.elements.get(&query).filter(|(recorded, _)| recorded.row.is_some()) else {
                continue;
            };
            let mut found = self.find_candidates(&query).await?;
            if found.is_empty() && pointer == &pointers[0] {
                let wait = WaitFor { element: Some(Target::Query(query.clone())), ..WaitFor::default() };
                _ = self.call_typed(wait, Some(ROW_TIMEOUT_MS)).await;
                found = self.find_candidates(&query).await?;
            }
            let matches = found.len();
            found.retain(|candidate| heal::is_in_row(recorded, candidate));
            match (found.as_slice(), params.pointer_mut(pointer)) {
                ([only], Some(param)) if matches > 1 => *param = only.id.into(),
                ([], _) if matches > 0 || pointer == &pointers[0] => {
                    return Err(Error::new(
                        ErrorKind::NotFound,
                        format!("`{}` matches nothing in the row that was recorded", escape_truncated(&query, 200)),
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Repairs the first query that no longer matches its element, if there is an unambiguous replacement.
    async fn repair_query(
        &self,
        task: &Task,
        params: &mut Value,
        unhealed: &mut Vec<String>,
    ) -> Result<Option<(String, String)>> {
        for (index, pointer) in unhealed.iter().enumerate() {
            let Some((query, (recorded, _))) =
                params.pointer(pointer).and_then(Value::as_str).and_then(|query| task.elements.get_key_value(query))
            else {
                continue;
            };
            if matches!(self.find_candidates(query).await?.as_slice(), [only] if heal::is_in_row(recorded, only)) {
                continue;
            }
            let recorded = Fingerprint { query: Some(query.clone()), ..recorded.clone() };
            let candidates =
                self.find_candidates(&format!("role={}", heal::get_compatible_roles(&recorded.role))).await?;
            let Some(id) = heal::select_candidate(&recorded, &candidates).and_then(|chosen| chosen.id) else {
                return Ok(None);
            };
            let identified = self.call_typed(Identify { element: Target::Id(id), all: None }, None).await?;
            let durable_query = identified.data.elements.into_iter().next().and_then(|element| element.query);
            if let Some(param) = params.pointer_mut(pointer) {
                *param = id.into();
            }
            unhealed.remove(index);
            return Ok(Some((query.clone(), durable_query.unwrap_or_else(|| query.clone()))));
        }
        Ok(None)
    }
}
