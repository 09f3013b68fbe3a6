//! Puts what an action changed into words. What was only drawn again is left out. No I/O.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};
use tabd_protocol::element::{Element, States};
use tabd_protocol::methods::Changes;
use tabd_protocol::text::{count, count_lines_within, escape_truncated, quote_truncated};

use super::{Budget, ElementRegistry, ResolvedElement, ResolvedToken, SnapshotTree, TreeNode};
use crate::injected::calls::PageMessage;

const ADDED: Budget = Budget { elements: 30, bytes: 1800, screen_only: false };
const REWRITTEN: Budget = Budget { elements: 12, bytes: 700, screen_only: false };
const REMOVED_BYTES: usize = 300;
const MAX_CHANGED: usize = 8;

/// The changes of all documents, placed in the tab.
#[derive(Default)]
pub struct PageDiff {
    pub added: Vec<ResolvedToken>,
    pub removed: Vec<ResolvedToken>,
    pub rewritten: Vec<ResolvedToken>,
    pub changed: Vec<ResolvedElement>,
    pub transient: Vec<PageMessage>,
    pub invalid_fields: Vec<(ResolvedElement, String)>,
}

pub struct Diff {
    pub lines: Vec<String>,
    pub changes: Changes,
    pub elements: Vec<Element>,
}

/// A line's words and states, without what differs between a live and a removed copy of it.
fn compute_line_key(line: &[TreeNode]) -> String {
    let states = |resolved: &ResolvedElement| {
        let States { value, checked, selected, expanded, disabled, .. } = resolved.info.states.clone();
        States { value, checked, selected, expanded, disabled, ..States::default() }.format_summary(200)
    };
    let words = line
        .iter()
        .filter(|node| !node.is_container || node.resolved().is_some_and(|resolved| resolved.info.is_dialog()));
    words
        .map(|node| {
            node.words().to_lowercase().replace(char::is_whitespace, "")
                + &node.resolved().map(states).unwrap_or_default()
                + "\0"
        })
        .collect()
}

fn list_keyed_lines(tree: &SnapshotTree) -> (Vec<String>, Vec<std::ops::Range<usize>>) {
    tree.lines()
        .map(|range| (compute_line_key(&tree.nodes[range.clone()]), range))
        .filter(|(key, _)| !key.is_empty())
        .unzip()
}

fn format_removed_line(line: &[TreeNode], registry: &ElementRegistry) -> String {
    let part = |node: &TreeNode| match node.resolved() {
        Some(ResolvedElement { info, document, .. }) => {
            let id = registry.find_id(document, info.key).map(|id| format!("[{id}] ")).unwrap_or_default();
            let name =
                if info.name.is_empty() { String::new() } else { format!(" {}", quote_truncated(&info.name, 60)) };
            format!("{id}{}{name}", escape_truncated(&info.role, 30))
        }
        None => quote_truncated(node.words(), 80),
    };
    line.iter().take(4).map(part).chain((line.len() > 4).then(|| "…".into())).collect::<Vec<_>>().join(" ")
}

impl PageDiff {
    pub fn is_large(&self) -> bool {
        self.added.iter().filter(|token| matches!(token, ResolvedToken::Element(_) | ResolvedToken::Text(_))).count()
            > 12
    }

    pub fn render(mut self, registry: &ElementRegistry) -> Diff {
        let (added, removed, rewritten) =
            (SnapshotTree::new(self.added), SnapshotTree::new(self.removed), SnapshotTree::new(self.rewritten));
        let ((new_keys, new_lines), (old_keys, old_lines)) = (list_keyed_lines(&added), list_keyed_lines(&removed));
        let deadline = Some(Instant::now() + Duration::from_millis(50));
        let (mut is_new, mut gone) = (vec![false; added.nodes.len()], Vec::new());
        for (tag, old, new) in similar::capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline)
            .iter()
            .map(|op| op.as_tag_tuple())
        {
            if tag != DiffTag::Equal {
                for line in &new_lines[new] {
                    is_new[line.clone()].fill(true);
                }
                gone.extend(old);
            }
        }
        // A line that only moved is shown in its new place.
        let moved: HashSet<&String> =
            new_lines.iter().zip(&new_keys).filter(|(line, _)| is_new[line.start]).map(|(_, key)| key).collect();
        gone.retain(|line| !moved.contains(&old_keys[*line]));

        let mut changes = Changes {
            removed: gone
                .iter()
                .map(|line| format_removed_line(&removed.nodes[old_lines[*line].clone()], registry))
                .collect(),
            ..Changes::default()
        };
        let mut lines: Vec<String> = Vec::new();
        if !changes.removed.is_empty() {
            let marked: Vec<String> = changes.removed.iter().map(|line| format!("- {line}")).collect();
            let kept_count = count_lines_within(&marked, REMOVED_BYTES);
            lines.extend_from_slice(&marked[..kept_count]);
            lines.extend(
                (kept_count < marked.len()).then(|| format!("({} more lines went)", marked.len() - kept_count)),
            );
        }
        let mut shown = added.render(ADDED, |node| is_new[node], &mut |resolved| registry.register(resolved));
        let mut reshown = rewritten.render(REWRITTEN, |_| true, &mut |resolved| registry.register(resolved));
        lines.extend(shown.lines.iter().map(|line| format!("+ {line}")));
        let omitted =
            shown.omitted_elements + reshown.omitted_elements + self.changed.len().saturating_sub(MAX_CHANGED);
        let mut elements = std::mem::take(&mut shown.elements);
        elements.append(&mut reshown.elements);
        self.changed.truncate(MAX_CHANGED);
        elements.extend(self.changed.iter().map(|resolved| registry.register(resolved)));
        reshown.lines.extend(elements[elements.len() - self.changed.len()..].iter().map(|element| {
            // A control that has no state left has lost the one that it had.
            let states = element.states.format_summary(120);
            element.label() + if states.is_empty() && element.role == "button" { " enabled" } else { &states }
        }));
        lines.extend(reshown.lines.iter().map(|line| format!("~ {line}")));
        if omitted > 0 || shown.omits_text || reshown.omits_text {
            let what = if omitted > 0 { count(omitted, "more element") } else { "more text".into() };
            lines.push(format!("({what} came or changed: snapshot shows the page)"));
        }
        (changes.added, changes.changed) = (shown.lines, reshown.lines);
        self.transient.dedup();
        let transient = self.transient.iter().map(|message| {
            format!("{} {}", escape_truncated(&message.role, 20), quote_truncated(&message.text, 200))
                .trim_start()
                .into()
        });
        changes.transient = transient.collect();
        lines.extend(changes.transient.iter().rev().take(3).rev().map(|line| format!("came and went: {line}")));
        for (resolved, message) in self.invalid_fields.iter().take(5) {
            let element = registry.register(resolved);
            lines.push(format!("! {} is invalid: {}", element.label(), quote_truncated(message, 200)));
            elements.push(element);
        }
        Diff { lines, changes, elements }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::injected::Text;

    fn diff(before: &[&str], after: &[&str]) -> Vec<String> {
        let line = |text: &&str| {
            [
                ResolvedToken::Text(Text {
                    text: text.to_string(),
                    on_screen: true,
                    is_message: false,
                    is_exact: false,
                }),
                ResolvedToken::Break,
            ]
        };
        let told = PageDiff {
            removed: before.iter().flat_map(line).collect(),
            added: after.iter().flat_map(line).collect(),
            ..PageDiff::default()
        };
        told.render(&ElementRegistry::default()).lines
    }

    #[test]
    fn a_list_drawn_again_shows_only_what_differs() {
        assert_eq!(diff(&["a", "b", "10"], &["a", "b", "1"]), [r#"- "10""#, r#"+ "1""#]);
        assert!(diff(&["a", "b"], &["a", "b"]).is_empty());
        assert_eq!(diff(&["a", "b"], &["b", "a"]).len(), 1);
    }
}
