//! Writes the chosen nodes as lines.

use std::fmt::Write;

use tabd_protocol::element::Element;
use tabd_protocol::text::{count, escape_truncated, quote_truncated};

use super::{Choice, MAX_INDENT_LEVEL, Rendered, Selection};
use crate::snapshot::ResolvedElement;
use crate::snapshot::rank::{FOCUSED, MESSAGE};
use crate::snapshot::tree::{Content, TreeNode};

const MAX_CELL_SEPARATORS: usize = 8;

impl Selection<'_> {
    /// The text that follows an element's id.
    pub(super) fn format_element(&self, index: usize, resolved: &ResolvedElement, value_bytes: usize) -> String {
        let info = &resolved.info;
        let node = self.node(index);
        let mut description = escape_truncated(&info.role, 30);
        if !info.name.is_empty() {
            let is_message = matches!(info.role.as_str(), "alert" | "status" | "tooltip");
            _ = write!(description, " {}", quote_truncated(&info.name, if is_message { 400 } else { self.name_bytes }));
        }
        description.push_str(&info.states.format_summary(value_bytes));
        if let Some(placeholder) = info
            .states
            .placeholder
            .as_ref()
            .filter(|placeholder| **placeholder != info.name && info.states.value.as_deref() == Some(""))
        {
            _ = write!(description, " placeholder={}", quote_truncated(placeholder, self.name_bytes.min(50)));
        }
        if let Some(options) = info.states.options.as_ref().filter(|_| !info.opens) {
            let listed = &options[..options.len().min(self.name_bytes / 12)];
            let more = info.states.option_count.unwrap_or_default().saturating_sub(listed.len());
            let names: Vec<String> = listed
                .iter()
                .map(|option| quote_truncated(option, 30))
                .chain((more > 0).then(|| format!("{more} more")))
                .collect();
            _ = write!(description, " options: {}", names.join(", "));
        }
        if info.primary {
            description.push_str(" primary");
        }
        if info.occluded && info.clickable {
            description.push_str(" covered");
        }
        // Outside a rendered row, only its context distinguishes it from elements with the same name.
        let is_alone = node.row.is_none_or(|row| self.tree.rows[row].nodes.len() == 1);
        let follows = |text: &str| {
            index > 0 && self.choices[index - 1] != Choice::Omitted && self.node(index - 1).words() == text
        };
        let needs_context =
            resolved.has_duplicate_name && !resolved.has_exact_duplicate && is_alone && info.role != "link";
        if let Some(context) =
            info.context.as_ref().filter(|context| needs_context && **context != info.name && !follows(context))
        {
            _ = write!(description, " in {}", quote_truncated(context, self.name_bytes.min(40)));
        }
        if matches!(info.role.as_str(), "table" | "list") && info.size > 0 {
            _ = write!(description, ", {}", count(info.size, get_row_noun(resolved)));
        }
        description
    }

    pub(super) fn write(&self, register: &mut dyn FnMut(&ResolvedElement) -> Element) -> Rendered {
        let mut rendered = Rendered::default();
        // For each open container: its node index, its id and the number of rows rendered in it.
        let mut open: Vec<(usize, u64, usize)> = Vec::new();
        let mut last_row = None;
        let has_main =
            self.tree.nodes.iter().filter_map(TreeNode::resolved).any(|resolved| resolved.info.role == "main");
        let fold = |open: &mut Vec<(usize, u64, usize)>, lines: &mut Vec<String>| {
            let Some((container, id, rendered_row_count)) = open.pop() else { return };
            let Some(resolved) = self
                .node(container)
                .resolved()
                .filter(|_| !self.remaining.is_unlimited() && !self.remaining.screen_only)
            else {
                return;
            };
            let walked_row_count = self.rows.get(&container).map_or(0, |(rows, _)| *rows);
            let more =
                if self.tree.has_skipped || walked_row_count == 0 { resolved.info.size } else { walked_row_count }
                    .saturating_sub(rendered_row_count);
            if more > 0 && resolved.info.role != "menu" {
                lines.push(format!(
                    "{}{}: snapshot {id}",
                    "  ".repeat((open.len() + 1).min(MAX_INDENT_LEVEL)),
                    count(more, &format!("more {}", get_row_noun(resolved)))
                ));
            }
        };
        for range in self.tree.lines() {
            let chosen: Vec<usize> = range.clone().filter(|index| self.choices[*index] != Choice::Omitted).collect();
            let Some(&first) = chosen.first() else { continue };
            while open.last().is_some_and(|(container, ..)| self.tree.containers(first).all(|each| each != *container))
            {
                fold(&mut open, &mut rendered.lines);
            }
            let row = self.node(first).row;
            if let Some((_, _, rendered_row_count)) =
                open.last_mut().filter(|(container, ..)| Some(*container) == self.node(first).container)
            {
                *rendered_row_count += usize::from(row.is_none() || row != last_row);
            }
            last_row = row;
            let mut line = "  ".repeat(open.len().min(MAX_INDENT_LEVEL));
            let mut previous: Option<usize> = None;
            for index in chosen {
                let node = self.node(index);
                let cells = node.cell.saturating_sub(previous.map_or(1, |previous| self.node(previous).cell));
                line.push_str(if previous.is_some() { " " } else { "" });
                line.push_str(if previous.map_or(range.start, |previous| previous + 1) < index { "… " } else { "" });
                line.push_str(&"| ".repeat(cells.min(MAX_CELL_SEPARATORS)));
                match (self.choices[index], &node.content) {
                    (Choice::Included(bytes), Content::Element(resolved)) => {
                        let element = register(resolved);
                        _ = write!(line, "[{}] {}", element.id, self.format_element(index, resolved, bytes));
                        open.extend(node.is_container.then_some((index, element.id, 0)));
                        rendered.elements.push(element);
                    }
                    (Choice::Included(bytes), _) => line.push_str(&quote_truncated(node.words(), bytes)),
                    _ => line.push_str(&quote_truncated(node.words(), self.name_bytes)),
                }
                previous = Some(index);
            }
            line.push_str(if previous.is_some_and(|last| last + 1 < range.end) { " …" } else { "" });
            let is_within = |roles: &[&str]| {
                let mut ancestors =
                    self.tree.containers(first).chain([first]).filter_map(|each| self.node(each).resolved());
                ancestors.any(|resolved| roles.contains(&resolved.info.role.as_str()))
            };
            let is_message = self.node(first).importance > FOCUSED || self.node(first).importance == MESSAGE;
            let is_prose =
                self.node(first).cell == 0 && range.clone().all(|index| self.node(index).resolved().is_none());
            let is_boilerplate = !is_message
                && (is_prose
                    || is_within(&["navigation"])
                    || (has_main && !is_within(&["main", "dialog", "alertdialog"])));
            rendered.boilerplate_lines.extend(is_boilerplate.then_some(rendered.lines.len()));
            rendered.lines.push(line);
        }
        while !open.is_empty() {
            fold(&mut open, &mut rendered.lines);
        }
        rendered
    }
}

fn get_row_noun(container: &ResolvedElement) -> &'static str {
    if container.info.role == "table" { "row" } else { "item" }
}
