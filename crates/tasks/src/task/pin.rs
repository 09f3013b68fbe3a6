//! Replaces `act` steps with the steps that they resolved to, so that later runs need not parse the instruction.

use serde_json::Value;
use tabd_protocol::methods;

use super::load::{StepKind, Task};
use super::record::{escape_template, format_step};
use super::rewrite::measure_scalar_source;
use super::run::Variables;
use super::template::{parse_segments, to_text};
use super::yaml::Kind;
use tabd_protocol::template::Segment;

/// The steps that the `act` step at `line` executed.
pub struct Pin {
    pub line: usize,
    pub steps: Vec<Value>,
    pub variables: Variables,
}

/// Replaces interpolated values with their original `${name}` references.
fn restore_references(value: &mut Value, references: &[(&str, String)]) {
    match value {
        Value::String(text) => {
            for (name, argument) in references {
                let quoted = tabd_protocol::query::literal(argument);
                *text = if text == argument {
                    format!("${{{name}}}")
                } else {
                    text.replace(&quoted, &format!("'${{{name}}}'"))
                };
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| restore_references(item, references)),
        Value::Object(fields) => fields.values_mut().for_each(|field| restore_references(field, references)),
        _ => {}
    }
}

/// Returns `None` if the steps are not durable or omit a reference of `template`.
fn format_pinned_steps(template: &str, pin: &Pin) -> Option<Vec<String>> {
    let references = parse_segments(template).ok()?.into_iter().filter_map(|segment| match segment {
        Segment::Variable(name) => {
            Some(super::run::resolve_variable(&pin.variables, name).ok().map(|value| (name, to_text(&value))))
        }
        _ => None,
    });
    let references = references.collect::<Option<Vec<_>>>()?;
    let body = |step: &Value| {
        let mut params = step["params"].clone();
        escape_template(&mut params, false);
        restore_references(&mut params, &references);
        let method = step["method"].as_str()?;
        let has_id = methods::find_method(method).is_some_and(|method| method.has_element_id(&params));
        let is_durable = !has_id && !params.to_string().contains(tabd_protocol::text::MASK);
        is_durable.then(|| format_step(method, &params))
    };
    let bodies = pin.steps.iter().map(body).collect::<Option<Vec<_>>>()?;
    references
        .iter()
        .all(|(name, _)| bodies.iter().any(|body| body.contains(&format!("${{{name}}}"))))
        .then_some(bodies)
}

/// Replaces each `- act:` line, keeping the instruction as a comment. Returns the source and the pinned line numbers.
pub fn apply_pins(task: &Task, source: &str, pins: &[&Pin]) -> (String, Vec<usize>) {
    let mut lines = source.split_inclusive('\n').map(String::from).collect::<Vec<_>>();
    let mut pinned_lines = Vec::new();
    for step in &task.steps {
        let StepKind::Call(_, arguments) = &step.kind else { continue };
        let (Kind::Scalar(instruction, _), Some(pin)) =
            (&arguments.kind, pins.iter().find(|pin| pin.line == step.line))
        else {
            continue;
        };
        let replace = |line: &str| {
            let (indent, rest) = line.split_once("- act:").filter(|(indent, _)| indent.trim().is_empty())?;
            let after = &rest.trim_start()[measure_scalar_source(rest.trim_start(), instruction)?..];
            let newline = if line.ends_with("\r\n") { "\r\n" } else { "\n" };
            // `optional` would apply only to the last of several steps.
            let bodies =
                format_pinned_steps(instruction, pin).filter(|bodies| bodies.len() == 1 || !step.is_optional)?;
            let steps: Vec<String> = bodies.iter().map(|body| format!("{indent}- {body}")).collect();
            Some(format!(
                "{indent}# {}{newline}{}{after}",
                tabd_protocol::text::escape_truncated(instruction, 4096),
                steps.join(newline)
            ))
        };
        let is_unused = step.save.is_none() && step.output.is_none();
        if let Some((line, new)) =
            lines.get_mut(step.line - 1).filter(|_| is_unused).and_then(|line| replace(line).map(|new| (line, new)))
        {
            *line = new;
            pinned_lines.push(step.line);
        }
    }
    (lines.concat(), pinned_lines)
}
