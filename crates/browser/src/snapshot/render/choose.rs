//! Allocates a budget to a snapshot tree's nodes, the most important first.

use tabd_protocol::text::quote_truncated;

use super::{Choice, MAX_INDENT_LEVEL, MAX_NAME_BYTES, Selection};
use crate::snapshot::rank::{CONTROLS, COVERED, FOCUSED, MESSAGE, OFF_SCREEN, ON_SCREEN, REST};
use crate::snapshot::{ResolvedElement, TreeNode};

const NAME_WIDTHS: [usize; 4] = [MAX_NAME_BYTES, 60, 36, 20];
const FIRST_TEXT_BYTES: usize = 200;
const MESSAGE_BYTES: usize = 300;
const ROW_TEXT_BYTES: usize = 60;
const FOLD_BYTES: usize = 40;
const ID_BYTES: usize = 7;
const MAX_ROW_TEXTS: usize = 2;
const MAX_COLUMN_HEADERS: usize = 12;
const MAX_MESSAGES: usize = 8;
const LEADING_ROWS: usize = 5;
const COVERED_BEHIND_MODAL: usize = 8;

impl Selection<'_> {
    fn estimate_bytes(&self, index: usize, choice: Choice) -> usize {
        let node = self.node(index);
        let separator_bytes =
            2 * self.tree.containers(index).count().min(MAX_INDENT_LEVEL) + if node.cell > 0 { 3 } else { 1 };
        match (choice, node.resolved()) {
            (Choice::Omitted, _) => 0,
            (Choice::Included(bytes), Some(resolved)) => {
                separator_bytes
                    + ID_BYTES
                    + self.format_element(index, resolved, bytes).len()
                    + if resolved.info.size > 0 { FOLD_BYTES } else { 0 }
            }
            (Choice::Included(bytes), None) => separator_bytes + quote_truncated(node.words(), bytes).len(),
            (Choice::AsText, _) => separator_bytes + quote_truncated(node.words(), self.name_bytes).len(),
        }
    }

    /// Includes a node, or more of its text, if the budget allows. Says whether it does.
    fn include_node(&mut self, index: usize, mut choice: Choice) -> bool {
        let before = self.choices[index];
        let needs_id = before == Choice::Omitted && self.node(index).resolved().is_some();
        if matches!((before, choice), (Choice::Included(current), Choice::Included(requested)) if current >= requested)
            || before == Choice::AsText
        {
            return true;
        }
        if needs_id && self.remaining.elements == 0 {
            let is_label = |resolved: &ResolvedElement| match resolved.info.role.as_str() {
                "heading" | "group" | "radiogroup" => {
                    !resolved.info.name.is_empty() && self.node(index).importance >= ON_SCREEN
                }
                role => role == "image" && self.node(index).cell > 0,
            };
            if !self.node(index).resolved().is_some_and(is_label) {
                return false;
            }
            choice = Choice::AsText;
        }
        let extra_bytes = self.estimate_bytes(index, choice).saturating_sub(self.estimate_bytes(index, before));
        if extra_bytes > self.remaining.bytes {
            return false;
        }
        self.remaining.bytes -= extra_bytes;
        self.remaining.elements -= usize::from(needs_id && choice != Choice::AsText);
        self.choices[index] = choice;
        true
    }

    /// Includes a node's context: the start of its row, its containers and their column names.
    fn include_context(&mut self, index: usize) {
        let tree = self.tree;
        let list_row_texts =
            |row: usize| tree.rows[row].nodes.iter().copied().filter(|node| tree.nodes[*node].resolved().is_none());
        for text in self.node(index).row.into_iter().flat_map(list_row_texts).take(MAX_ROW_TEXTS) {
            self.include_node(text, Choice::Included(ROW_TEXT_BYTES));
        }
        for container in tree.containers(index) {
            if self.choices[container] == Choice::Omitted
                && self.needs_line(container)
                && self.include_node(container, Choice::Included(0))
            {
                let first_row = self.rows.get(&container).map(|(_, first)| *first);
                for header in first_row
                    .into_iter()
                    .flat_map(list_row_texts)
                    .filter(|node| tree.nodes[*node].cell > 0)
                    .take(MAX_COLUMN_HEADERS)
                {
                    self.include_node(header, Choice::Included(ROW_TEXT_BYTES));
                }
            }
        }
    }

    pub(super) fn choose(&mut self, candidates: &[usize]) {
        let tree = self.tree;
        // A container is included only with its content, unless it is important itself.
        let is_standalone = |index: &usize| {
            let node = &tree.nodes[*index];
            !node.is_container
                || node.importance >= CONTROLS
                || node.resolved().is_some_and(|resolved| resolved.info.clickable || resolved.info.role == "iframe")
        };
        let mut order: Vec<usize> = candidates.iter().copied().filter(is_standalone).collect();
        // A heading that starts a group of the same name is redundant.
        let repeats_group = |index: &usize| {
            let node = &tree.nodes[*index];
            let is_role =
                |node: &TreeNode, role: &str| node.resolved().is_some_and(|resolved| resolved.info.role == role);
            let group =
                node.container.filter(|container| container + 1 == *index).map(|container| &tree.nodes[container]);
            is_role(node, "heading")
                && group.is_some_and(|group| is_role(group, "group") && group.words() == node.words())
        };
        order.retain(|index| !repeats_group(index));
        let first_on_screen =
            order.iter().copied().find(|index| tree.nodes[*index].importance >= ON_SCREEN).unwrap_or(0);
        order.sort_by_key(|index| match tree.nodes[*index].importance {
            importance @ REST.. => (0, std::cmp::Reverse(importance)),
            OFF_SCREEN.. => (if *index > first_on_screen { 1 } else { 2 }, std::cmp::Reverse(0)),
            _ => (3, std::cmp::Reverse(0)),
        });
        let list_tier = |range: std::ops::Range<u16>| {
            order.iter().copied().filter(move |index| range.contains(&tree.nodes[*index].importance))
        };

        // Names are shortened before any control on screen is omitted.
        let mut controls: Vec<usize> = list_tier(CONTROLS..u16::MAX).collect();
        // If they do not all fit, a long table keeps only its first rows.
        if controls.len() > self.remaining.elements {
            let is_in_later_row = |index: &usize| {
                let node = &tree.nodes[*index];
                let first = node.container.and_then(|container| self.rows.get(&container)).map(|(_, first)| *first);
                node.importance < FOCUSED
                    && node.cell > 0
                    && node.row.zip(first).is_some_and(|(row, first)| row - first > LEADING_ROWS)
            };
            controls.sort_by_key(|index| is_in_later_row(index).then_some(*index));
            controls.truncate(self.remaining.elements);
        }
        for width in NAME_WIDTHS {
            self.name_bytes = width;
            if controls.iter().map(|index| self.estimate_bytes(*index, Choice::Included(width))).sum::<usize>()
                <= self.remaining.bytes / 4 * 3
            {
                break;
            }
        }
        let included: Vec<usize> =
            controls.into_iter().filter(|index| self.include_node(*index, Choice::Included(self.name_bytes))).collect();
        let messages: Vec<usize> = list_tier(MESSAGE..MESSAGE + 1)
            .take(MAX_MESSAGES)
            .filter(|index| self.include_node(*index, Choice::Included(MESSAGE_BYTES)))
            .collect();
        for index in included.iter().chain(&messages) {
            self.include_context(*index);
        }
        for index in &included {
            self.include_node(*index, Choice::Included(self.remaining.bytes / 2));
        }
        for index in list_tier(ON_SCREEN..CONTROLS) {
            // A row whose controls did not fit is omitted entirely.
            let is_omitted_control =
                |node: &usize| tree.nodes[*node].importance >= CONTROLS && self.choices[*node] == Choice::Omitted;
            let row = self.node(index).row.map_or(&[][..], |row| &tree.rows[row].nodes);
            if !row.iter().any(is_omitted_control) || row.iter().any(|node| self.choices[*node] != Choice::Omitted) {
                self.include_with_context(index);
            }
        }
        // The rest of long texts on screen, reserving half of the budget for the tiers below.
        for index in list_tier(ON_SCREEN..CONTROLS) {
            if let Choice::Included(bytes) = self.choices[index] {
                self.include_node(index, Choice::Included(bytes + self.remaining.bytes / 2));
            }
        }
        if self.remaining.screen_only {
            return;
        }
        for index in list_tier(REST..ON_SCREEN) {
            self.include_with_context(index);
        }
        self.include_until_full(list_tier(OFF_SCREEN..REST));
        let covered_limit = if tree.has_modal { COVERED_BEHIND_MODAL } else { usize::MAX };
        self.include_until_full(list_tier(COVERED..OFF_SCREEN).take(covered_limit));
    }

    fn include_until_full(&mut self, indexes: impl Iterator<Item = usize>) {
        for index in indexes {
            if !self.include_with_context(index) {
                break;
            }
        }
    }

    fn include_with_context(&mut self, index: usize) -> bool {
        let is_included = self.include_node(index, Choice::Included(FIRST_TEXT_BYTES));
        if is_included {
            self.include_context(index);
        }
        is_included
    }
}
