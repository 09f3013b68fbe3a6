//! Renders a session's recorded steps as a task file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use heck::ToTitleCase;
use serde_json::{Map, Value, json};
use tabd_protocol::host::{Host, RecordedStep, UNRECORDED};
use tabd_protocol::methods::{self, Fingerprint, RecordStop, SavedFile};
use tabd_protocol::params::find_secret_kind_in_any_method;
use tabd_protocol::text::count;
use tabd_protocol::{Error, ErrorKind, Reply, Result};

use super::params::find_main_param;
use super::yaml::format_inline;

const MAX_LINE_LENGTH: usize = 110;

/// Infers a predicate for the URL `after`, ignoring its origin, query and path ids.
fn infer_url_postcondition(before: &str, after: &str) -> Option<(&'static str, String)> {
    let get_path_and_fragment = |url: &str| {
        url::Url::parse(url).ok().filter(url::Url::has_host).map(|url| {
            format!("{}{}", url.path(), url.fragment().map(|fragment| format!("#{fragment}")).unwrap_or_default())
        })
    };
    let path = get_path_and_fragment(after)
        .filter(|path| Some(path) != get_path_and_fragment(before).as_ref() && path != "/")?;
    let is_variable = |segment: &str| segment.contains(|c: char| c.is_ascii_digit());
    if !path.split('/').any(is_variable) && !before.contains(&path) {
        return Some(("url_contains", path));
    }
    let segments: Vec<String> = path
        .split('/')
        .map(|segment| if is_variable(segment) { "[^/]+".into() } else { regex::escape(segment) })
        .collect();
    // Fall back to the literal path if only an id changed, as in pagination.
    let patterns = [segments.join("/"), regex::escape(&path)].map(|pattern| pattern + r"(\?|$)");
    let is_new = |pattern: &String| {
        regex::Regex::new(pattern).is_ok_and(|pattern| !pattern.is_match(before) && pattern.is_match(after))
    };
    patterns.into_iter().find(is_new).map(|pattern| ("url_matches", pattern))
}

/// Infers a predicate from the first changed query parameter. Omits a value that may vary between runs.
fn infer_query_postcondition(before: &str, after: &str) -> Option<(&'static str, String)> {
    let pairs = |url: &'_ str| {
        url.split('#').next().and_then(|url| Some(url.split_once('?')?.1.to_owned())).unwrap_or_default()
    };
    let old = pairs(before);
    let new = pairs(after);
    let (name, value) = new.split('&').find(|pair| old.split('&').all(|known| known != *pair))?.split_once('=')?;
    let is_stable = value.len() <= 3 || !value.contains(|c: char| c.is_ascii_digit());
    let part = format!("{name}={}", if is_stable { value } else { "" });
    (!before.contains(&part)).then_some(("url_contains", part))
}

/// Converts a predicate to task-file syntax: `{url_contains: /cart}`.
fn to_short_form(spec: &Value) -> Value {
    let Some(name) = spec["predicate"].as_str() else { return spec.clone() };
    let args: Vec<Value> = spec["args"].as_array().into_iter().flatten().map(to_short_form).collect();
    match args.as_slice() {
        [only] if only.is_object() => only.clone(),
        [only] => json!({name: only}),
        _ => json!({name: args}),
    }
}

fn infer_postconditions(step: &RecordedStep) -> Map<String, Value> {
    let mut expected = Map::new();
    if !step.proof.is_empty() {
        let combined = if let [only] = step.proof.as_slice() {
            only.clone()
        } else {
            json!({"predicate": "all_of", "args": step.proof})
        };
        return to_short_form(&combined).as_object().cloned().unwrap_or_default();
    }
    if step.params.contains_key("predicate")
        || ["wait_for", "expect", "navigate", "new_tab", "execute_js"].contains(&step.method.as_str())
    {
        return expected;
    }
    expected.extend(
        infer_url_postcondition(&step.url_before, &step.url_after)
            .or_else(|| infer_query_postcondition(&step.url_before, &step.url_after))
            .map(|(name, value)| (name.into(), value.into())),
    );
    if let Some(Value::Object(predicate)) = step.postcondition.as_ref().map(to_short_form) {
        expected.extend(predicate);
    }
    expected
}

/// Escapes `${` in `value`. If `is_expanded`, secret references and existing escapes are preserved.
pub fn escape_template(value: &mut Value, is_expanded: bool) {
    match value {
        Value::String(text) if is_expanded => {
            let mut parts = text.split("${");
            let first = parts.next().unwrap_or_default().to_owned();
            *text = parts.fold(first, |escaped, rest| {
                format!(
                    "{escaped}{}${{{rest}",
                    if escaped.ends_with('$') || rest.starts_with("secret.") { "" } else { "$" }
                )
            });
        }
        Value::String(text) => *text = tabd_protocol::template::escape_template(text),
        Value::Array(items) => items.iter_mut().for_each(|item| escape_template(item, is_expanded)),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| {
            escape_template(field, is_expanded || find_secret_kind_in_any_method(name).is_some())
        }),
        _ => {}
    }
}

/// Formats a step on one line, using the shorthand if it has only its main param.
pub fn format_step(method: &str, params: &Value) -> String {
    let main = methods::find_method(method).and_then(find_main_param).and_then(|main| params.get(main.name));
    match (params.as_object().map_or(0, Map::len), main) {
        (0, _) => format!("{method}: {{}}"),
        (1, Some(only)) if !only.is_object() && method != "fill_form" => {
            format!("{method}: {}", format_inline(only, false))
        }
        _ => format!("{method}: {}", format_inline(params, false)),
    }
}

#[derive(Default)]
struct TaskWriter {
    steps: String,
    count: usize,
    elements: BTreeMap<String, Fingerprint>,
    unrecorded_count: usize,
    assertion_count: usize,
}

impl TaskWriter {
    fn write_call(&mut self, method: &str, params: &Value) {
        let fields = params.as_object().cloned().unwrap_or_default();
        let line = format_step(method, params);
        self.count += 1;
        if line.len() <= MAX_LINE_LENGTH + method.len() || !line[method.len()..].starts_with(": {") {
            _ = writeln!(self.steps, "  - {line}");
            return;
        }
        _ = writeln!(self.steps, "  - {method}:");
        for (name, value) in &fields {
            match value.as_array().filter(|_| name == "fields") {
                Some(fields) => {
                    self.steps += &fields.iter().fold("      fields:\n".to_owned(), |all, field| {
                        format!("{all}        - {}\n", format_inline(field, false))
                    })
                }
                None => _ = writeln!(self.steps, "      {name}: {}", format_inline(value, false)),
            }
        }
    }

    fn write_step(&mut self, step: &RecordedStep) {
        let mut params = Value::Object(step.params.clone());
        let has_id = methods::find_method(&step.method).is_some_and(|method| method.has_element_id(&params));
        if step.method == UNRECORDED || has_id {
            let reason = params["reason"].as_str().unwrap_or("a step on an element that no durable query names");
            _ = writeln!(self.steps, "  - {UNRECORDED}: {}", format_inline(&reason.into(), false));
            self.count += 1;
            self.unrecorded_count += 1;
            return;
        }
        self.assertion_count +=
            usize::from(["expect", "wait_for", "compare_screenshot"].contains(&step.method.as_str()));
        if params["predicate"].is_string() && params["element"].is_null() && params["timeoutMs"].is_null() {
            params = to_short_form(&params);
        }
        escape_template(&mut params, false);
        self.write_call(&step.method, &params);
        if step.is_optional {
            self.steps.push_str("    optional: true # It failed when it was recorded, after sending input.\n");
        }
        if step.method == "read" {
            self.steps.push_str("    output: page\n");
        }
        let mut then = Value::Object(infer_postconditions(step));
        escape_template(&mut then, false);
        if then != json!({}) && !step.is_optional {
            self.assertion_count += 1;
            _ = writeln!(self.steps, "    then: {}", format_inline(&then, false));
        }
        // One query may match elements on several pages, so keep only their common attributes.
        for (query, element) in &step.elements {
            let known = self.elements.entry(query.clone()).or_insert_with(|| element.clone());
            known.marks.retain(|mark| element.marks.contains(mark));
            known.heading.take_if(|heading| element.heading.as_ref() != Some(heading));
            let new_names: Vec<String> =
                element.others.iter().filter(|other| !known.others.contains(other)).cloned().collect();
            known.others.extend(new_names);
        }
    }
}

fn list_secrets(observed: &[RecordedStep]) -> BTreeSet<&String> {
    observed.iter().flat_map(|step| &step.secrets).collect()
}

fn render_task(name: &str, observed: &[RecordedStep]) -> (String, TaskWriter) {
    // Routes must be installed before the first navigation.
    let first_index = observed.iter().position(|step| step.tab > 0 && step.method != "route");
    let mut writer = TaskWriter::default();
    let mut tab = first_index.map_or(1, |index| observed[index].tab);
    // A replay starts with one tab, so tab indexes are relative to the first recorded tab.
    let skipped = tab.saturating_sub(1);
    for (index, step) in observed.iter().enumerate() {
        if Some(index) == first_index && step.url_before.contains("://") && step.method != "navigate" {
            writer.write_step(&RecordedStep::new("navigate", json!({"url": step.url_before})));
        }
        // A user's double click is recorded as a click followed by a double click.
        let is_superseded = |next: &RecordedStep| {
            next.method == "click"
                && step.method == "click"
                && next.params.get("clicks") == Some(&json!(2))
                && next.params.get("element") == step.params.get("element")
                && step.postcondition.is_none()
        };
        if observed.get(index + 1).is_some_and(is_superseded) {
            continue;
        } else if step.tab > 0
            && Some(index) >= first_index
            && std::mem::replace(&mut tab, step.tab) != step.tab
            && step.method != "new_tab"
        {
            writer.write_call("switch_tab", &json!({"targetId": step.tab.saturating_sub(skipped).max(1).to_string()}));
        }
        writer.write_step(step);
        tab = if step.method == "close_tab" { 0 } else { tab };
    }
    let page_errors: BTreeSet<&String> = observed.iter().flat_map(|step| &step.page_errors).collect();
    // Use the lowest sufficient format version, for compatibility with older releases.
    let version = super::VERSIONS[usize::from(!page_errors.is_empty() || writer.unrecorded_count > 0)];
    let mut text = format!("version: {version}\nname: {}\n", format_inline(&name.into(), false));
    for name in list_secrets(observed) {
        _ = writeln!(text, "# Needs the secret {name}: set TABD_SECRET_{name}.");
    }
    if !page_errors.is_empty() {
        text += "# These came up during the recording. Remove one to make it fail the task.\nexpected_errors:\n";
    }
    for pattern in page_errors {
        _ = writeln!(text, "  - {}", tabd_protocol::text::quote(pattern));
    }
    _ = write!(text, "steps:\n{}", writer.steps);
    if !writer.elements.is_empty() {
        text += "\n# What each element was like, for repairing its query after the page changes.\nelements:\n";
    }
    for (query, element) in &writer.elements {
        let mut attributes = json!(Fingerprint {
            id: None,
            query: None,
            secret: None,
            expands: None,
            submits: None,
            context: element.context.clone().filter(|_| query.contains(">>") || query.contains("nth=")),
            ..element.clone()
        });
        if let Some(fields) = attributes.as_object_mut() {
            fields.retain(|_, value| *value != json!([]) && *value != json!(""));
        }
        _ = writeln!(text, "  {}:\n    {}", tabd_protocol::text::quote(query), format_inline(&attributes, false));
    }
    (text, writer)
}

pub fn record(
    host: &dyn Host,
    observed: &[RecordedStep],
    RecordStop { path, name }: RecordStop,
) -> Result<Reply<SavedFile>> {
    let path = host.path(&path.0)?;
    let name = name.unwrap_or_else(|| {
        path.file_name().unwrap_or_default().to_string_lossy().split('.').next().unwrap_or_default().to_title_case()
    });
    let (text, writer) = render_task(&name, observed);
    if writer.count == 0 {
        return Err(Error::new(ErrorKind::NotFound, "nothing has been recorded yet; the recording goes on"));
    }
    let mut saved = crate::save_file(host, &path, &text, &count(writer.count, "step"))?;
    for name in list_secrets(observed) {
        _ = write!(saved.text, "\nto run it, set TABD_SECRET_{name}");
    }
    let page_errors: BTreeSet<&String> = observed.iter().flat_map(|step| &step.page_errors).collect();
    if !page_errors.is_empty() {
        _ = write!(
            saved.text,
            "\nthe page had {}, which the task lists under expected_errors",
            count(page_errors.len(), "error")
        );
    }
    if writer.unrecorded_count > 0 {
        _ = write!(
            saved.text,
            "\n{} could not be recorded; the task fails at each `unrecorded` until you replace it",
            count(writer.unrecorded_count, "step")
        );
    }
    if writer.assertion_count == 0 {
        saved.text += "\nno step had an effect to assert, so the task checks only that its steps can be taken; add `then` or `expect`";
    }
    Ok(saved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn postconditions_omit_variable_url_parts() {
        assert_eq!(
            infer_url_postcondition("http://a/page/1", "http://a/page/2"),
            Some(("url_matches", r"/page/2(\?|$)".into()))
        );
        assert_eq!(infer_query_postcondition("http://a/?page=10", "http://a/?page=1"), None);
        assert_eq!(
            infer_url_postcondition("http://a/x/", "http://a:81/cart?id=7"),
            Some(("url_contains", "/cart".into()))
        );
        assert_eq!(
            infer_url_postcondition("http://a/x/", "http://a/user/37/change/"),
            Some(("url_matches", r"/user/[^/]+/change/(\?|$)".into()))
        );
        assert_eq!(infer_url_postcondition("http://a/x/", "http://a/x/?q=1"), None);
    }
}
