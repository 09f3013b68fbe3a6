//! Loads a task file and its includes, and validates every step before any runs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;
use tabd_protocol::host::{Host, UNRECORDED};
use tabd_protocol::methods::{self, Fingerprint};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, MethodInfo, Result, decode};

use super::params::Scope;
use super::template::parse_segments;
use super::yaml::{self, Kind, Node, ParseError, ParseResult};
use tabd_protocol::template::Segment;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_INCLUDE_DEPTH: usize = 8;
const MAX_INCLUDES: usize = 500;
pub const STEP_OPTIONS: [&str; 4] = ["then", "optional", "save", "output"];

pub enum StepKind {
    Call(&'static MethodInfo, Node),
    /// The included task and the values of its params.
    Include(Box<Task>, Vec<(String, Node)>),
    /// A step that could not be recorded, with the reason.
    Unrecorded(String),
}

pub struct Step {
    pub line: usize,
    pub kind: StepKind,
    /// The postcondition.
    pub then: Option<Node>,
    pub is_optional: bool,
    pub save: Option<String>,
    pub output: Option<String>,
}

pub struct Task {
    pub path: PathBuf,
    pub source: String,
    pub name: String,
    pub session: Option<String>,
    /// Param names and their default values.
    pub params: Vec<(String, Option<String>)>,
    /// Patterns for page errors that do not fail the task.
    pub expected_errors: Vec<String>,
    pub steps: Vec<Step>,
    /// By query: the recorded fingerprint and the YAML node of the key.
    pub elements: BTreeMap<String, (Fingerprint, Node)>,
}

/// Whether `method` is allowed as a step. Tasks nest only through `include`.
pub fn is_step(method: &MethodInfo) -> bool {
    !method.usage.plumbing && method.usage.task_step
}

pub fn build_located_error(path: &Path, source: &str, ParseError(line, message): ParseError) -> Error {
    let source_line = source
        .lines()
        .nth(line.saturating_sub(1))
        .map(|text| format!("\n  {line} | {}", escape_truncated(text, 200)))
        .unwrap_or_default();
    let message = tabd_protocol::text::escape_controls(&message);
    Error::new(ErrorKind::BadFile, format!("{}:{line}: {message}{source_line}", path.display()))
        .with("path", path)
        .with("line", line)
}

struct Loader<'a> {
    host: &'a dyn Host,
    include_stack: Vec<PathBuf>,
    loaded_count: usize,
}

pub fn load_task(host: &dyn Host, path: &Path) -> Result<Task> {
    Loader { host, include_stack: Vec::new(), loaded_count: 0 }.load_file(path)
}

impl Task {
    pub fn get_directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Fails at the first step that references a secret that is unavailable to the caller.
    pub fn check_secrets(&self, host: &dyn Host) -> Result<()> {
        for step in &self.steps {
            let scalars = match &step.kind {
                StepKind::Call(_, arguments) => arguments.list_scalars(),
                StepKind::Include(included, _) => {
                    included.check_secrets(host)?;
                    continue;
                }
                StepKind::Unrecorded(_) => continue,
            };
            for segment in scalars.into_iter().filter_map(|node| parse_segments(node.text().ok()?).ok()).flatten() {
                if let Segment::Secret(name) = segment {
                    host.check_secret(name).map_err(|error| Error {
                        kind: error.kind,
                        hint: error.hint,
                        ..self.to_error(ParseError(step.line, error.message))
                    })?;
                }
            }
        }
        Ok(())
    }

    pub fn to_error(&self, parse_error: ParseError) -> Error {
        build_located_error(&self.path, &self.source, parse_error)
    }
}

impl Loader<'_> {
    fn load_file(&mut self, path: &Path) -> Result<Task> {
        let path = self.host.path(path)?;
        let source = crate::read_text(&path, MAX_FILE_BYTES)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().split('.').next().unwrap_or_default().into();
        let mut task = Task {
            path: path.clone(),
            source,
            name,
            session: None,
            params: Vec::new(),
            expected_errors: Vec::new(),
            steps: Vec::new(),
            elements: BTreeMap::new(),
        };
        self.include_stack.push(path);
        self.loaded_count += 1;
        self.parse_into(&mut task).map_err(|parse_error| task.to_error(parse_error))?;
        self.include_stack.pop();
        Ok(task)
    }

    fn parse_into(&mut self, task: &mut Task) -> ParseResult<()> {
        let root = yaml::parse(task.source.trim_start_matches('\u{feff}'))?;
        for (key, value) in root.entries()? {
            match key.text()? {
                "version" if !super::VERSIONS.contains(&value.text()?) => {
                    return value
                        .reject(format!("this tabd reads versions {} of task files", super::VERSIONS.join(" and ")));
                }
                "expected_errors" => {
                    let patterns = if let Kind::List(items) = &value.kind {
                        items.as_slice()
                    } else {
                        std::slice::from_ref(value)
                    };
                    for pattern in patterns.iter().filter(|pattern| !pattern.is_empty()) {
                        let Ok(text) = pattern.text() else {
                            return pattern.reject("`expected_errors` is a list of texts; quote one that has a colon");
                        };
                        task.expected_errors.push(text.into());
                    }
                }
                "version" | "steps" | "description" => {}
                "name" => task.name = value.text()?.into(),
                "session" => task.session = Some(value.text()?.into()),
                "params" => {
                    for (name, default) in value.entries()? {
                        task.params.push((
                            name.text()?.into(),
                            if default.is_empty() { None } else { Some(default.text()?.into()) },
                        ));
                    }
                }
                "elements" => {
                    for (query, attributes) in value.entries()? {
                        let fingerprint = decode(attributes.to_strings())
                            .map_err(|error| ParseError(attributes.line, error.message))?;
                        task.elements.insert(query.text()?.into(), (fingerprint, query.clone()));
                    }
                }
                other => {
                    return key.reject(format!(
                        "a task has version, name, description, session, params, expected_errors, steps and elements, not `{other}`"
                    ));
                }
            }
        }
        let (Some(_), Some(Node { kind: Kind::List(steps), .. })) = (root.get("version"), root.get("steps")) else {
            return root.reject("a task needs `version: 1` and a list of `steps`");
        };
        let mut variable_names: HashSet<String> = task.params.iter().map(|(name, _)| name.clone()).collect();
        for node in steps {
            let step = self.parse_step(task, node, &variable_names)?;
            variable_names.extend(step.save.iter().chain(&step.output).cloned());
            task.steps.push(step);
        }
        Ok(())
    }

    fn parse_step(&mut self, task: &Task, node: &Node, variable_names: &HashSet<String>) -> ParseResult<Step> {
        let resolve_variable = |name: &str| {
            if variable_names.contains(name.split(['.', '[']).next().unwrap_or_default()) {
                Ok(Value::from("1"))
            } else {
                Err(format!("`{name}` is no param and no saved result; write $${{ for a literal ${{"))
            }
        };
        let scope =
            Scope { resolve_variable: &resolve_variable, base_directory: task.get_directory(), is_dry_run: true };
        let bare_step = [(node.clone(), node.with(Kind::Scalar(String::new(), true)))];
        let entries = if matches!(node.kind, Kind::Scalar(..)) { &bare_step } else { node.entries()? };
        let is_option = |key: &Node| {
            key.text()
                .is_ok_and(|key| STEP_OPTIONS.contains(&key) || (key == "params" && node.get("include").is_some()))
        };
        let kind = match entries.iter().filter(|(key, _)| !is_option(key)).collect::<Vec<_>>().as_slice() {
            [(key, arguments)] if key.text()? == "include" => {
                self.parse_include(task, arguments, node.get("params"), &scope)?
            }
            [(key, reason)] if key.text()? == UNRECORDED => StepKind::Unrecorded(reason.text()?.into()),
            [(key, arguments)] => {
                let name = key.text()?.replace('-', "_");
                let method = methods::all()
                    .find(|method| method.short_name() == name || method.usage.command == Some(&name))
                    .filter(|method| is_step(method));
                let Some(method) = method else {
                    return key.reject(format!(
                        "`{name}` is not a step; did you mean {}?",
                        methods::nearest(&name).trim_start_matches("browser_")
                    ));
                };
                scope.build_params(method, arguments)?;
                StepKind::Call(method, arguments.clone())
            }
            [_, (second, _), ..] => {
                return second.reject(format!(
                    "a step has one method, and beside it only {}; indent `{}` under the method if it is a param",
                    STEP_OPTIONS.join(", "),
                    second.text()?
                ));
            }
            [] => return node.reject("this step has no method"),
        };
        node.get("then").map(|then| scope.build_predicate(then)).transpose()?;
        let name = |option: &str| node.get(option).map(|name| name.text().map(String::from)).transpose();
        let is_optional = node
            .get("optional")
            .map(|flag| scope.convert_value(flag, "optional", &serde_json::json!({"type": "boolean"}), ""))
            .transpose()?;
        Ok(Step {
            line: node.line,
            kind,
            then: node.get("then").cloned(),
            is_optional: is_optional == Some(true.into()),
            save: name("save")?,
            output: name("output")?,
        })
    }

    fn parse_include(
        &mut self,
        task: &Task,
        file: &Node,
        params: Option<&Node>,
        scope: &Scope,
    ) -> ParseResult<StepKind> {
        let path = task.get_directory().join(file.text()?);
        if self.host.path(&path).is_ok_and(|path| self.include_stack.contains(&path)) {
            return file.reject("this task includes itself");
        } else if self.include_stack.len() >= MAX_INCLUDE_DEPTH || self.loaded_count > MAX_INCLUDES {
            return file.reject(format!("includes may nest {MAX_INCLUDE_DEPTH} deep, and number {MAX_INCLUDES}"));
        }
        let included = self.load_file(&path).map_err(|error| ParseError(file.line, error.message))?;
        let mut arguments = Vec::new();
        for (name, value) in params.map(Node::entries).transpose()?.unwrap_or_default() {
            if !included.params.iter().any(|(param, _)| name.text().is_ok_and(|name| name == param)) {
                return name.reject(format!("the included task has no param `{}`", name.text()?));
            }
            scope.convert_value(value, "params", &serde_json::json!({"type": "string"}), "")?;
            arguments.push((name.text()?.to_owned(), value.clone()));
        }
        match included
            .params
            .iter()
            .find(|(param, default)| default.is_none() && arguments.iter().all(|(name, _)| name != param))
        {
            Some((param, _)) => file.reject(format!("the included task needs the param `{param}`")),
            None => Ok(StepKind::Include(included.into(), arguments)),
        }
    }
}
