//! Writes repairs and pins back into a task file.

use super::load::{StepKind, Task};
use super::pin::{self, Pin};
use super::yaml::{self, Kind, Node};
use std::path::PathBuf;
use tabd_protocol::Result;
use tabd_protocol::host::Host;
use tabd_protocol::methods::Repair;
use tabd_protocol::text::quote;

/// Returns the byte length, including quotes, of the single-line scalar `text` at the start of `rest`.
pub fn measure_scalar_source(rest: &str, text: &str) -> Option<usize> {
    [quote(text), format!("'{}'", text.replace('\'', "''")), text.into()]
        .into_iter()
        .find(|written| rest.starts_with(written))
        .map(|written| written.len())
}

/// Replaces repaired queries in place, preserving comments and layout.
fn apply_repairs(task: &Task, repairs: &[&Repair]) -> String {
    let (byte_order_mark, body) =
        task.source.split_at(task.source.len() - task.source.trim_start_matches('\u{feff}').len());
    let mut edits: Vec<(&Node, &str)> = Vec::new();
    for step in &task.steps {
        let StepKind::Call(_, arguments) = &step.kind else { continue };
        for repair in repairs.iter().filter(|repair| repair.line == step.line) {
            edits.extend(
                arguments
                    .list_scalars()
                    .into_iter()
                    .filter(|node| node.text().is_ok_and(|text| text == repair.from))
                    .map(|node| (node, repair.to.as_str())),
            );
        }
    }
    let count_uses = |query: &str| {
        task.steps.iter().filter(|step| matches!(&step.kind, StepKind::Call(_, arguments) if arguments.list_scalars().iter().any(|node| node.text().is_ok_and(|text| text == query)))).count()
    };
    for repair in repairs {
        let is_key_available = !task.elements.contains_key(&repair.to)
            && repairs.iter().all(|other| other.to != repair.to || other.from == repair.from);
        let covers_all_uses =
            repairs.iter().filter(|other| other.from == repair.from).count() >= count_uses(&repair.from);
        edits.extend(
            task.elements
                .get(&repair.from)
                .filter(|_| is_key_available && covers_all_uses)
                .map(|(_, key)| (key, repair.to.as_str())),
        );
    }
    edits.sort_by_key(|(node, _)| std::cmp::Reverse(node.start));
    edits.dedup_by_key(|(node, _)| node.start);
    let mut text = body.to_owned();
    for (node, to) in edits {
        let (start, Kind::Scalar(old, _)) =
            (body.char_indices().nth(node.start).map_or(body.len(), |(offset, _)| offset), &node.kind)
        else {
            continue;
        };
        if let Some(length) = measure_scalar_source(&text[start..], old) {
            text.replace_range(start..start + length, &quote(&tabd_protocol::template::escape_template(to)));
        }
    }
    format!("{byte_order_mark}{text}")
}

/// Returns the number of pinned `act` steps.
pub(super) fn write_back(
    host: &dyn Host,
    task: &Task,
    repairs: &[(PathBuf, Repair)],
    pins: &[(PathBuf, Pin)],
) -> Result<usize> {
    fn filter_by_task<'a, T>(all: &'a [(PathBuf, T)], task: &Task) -> Vec<&'a T> {
        all.iter().filter(|(path, _)| *path == task.path).map(|(_, item)| item).collect()
    }
    let (text, mut pinned) =
        pin::apply_pins(task, &apply_repairs(task, &filter_by_task(repairs, task)), &filter_by_task(pins, task));
    // Skip a file that was modified during the run, by the user or by another task.
    if text != task.source
        && std::fs::read_to_string(&task.path).is_ok_and(|current_source| current_source == task.source)
    {
        yaml::parse(text.trim_start_matches('\u{feff}')).map_err(|parse_error| task.to_error(parse_error))?;
        host.write(&task.path, text.as_bytes())?;
    } else {
        pinned.clear();
    }
    task.steps.iter().try_fold(pinned.len(), |count, step| match &step.kind {
        StepKind::Include(included, _) => Ok(count + write_back(host, included, repairs, pins)?),
        _ => Ok(count),
    })
}
