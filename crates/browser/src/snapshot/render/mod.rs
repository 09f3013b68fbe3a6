//! Selects the nodes of a snapshot tree that fit a budget, and renders them. No I/O.

mod choose;
mod write;

use std::collections::{HashMap, HashSet};

use tabd_protocol::element::Element;

use super::{ResolvedElement, SnapshotTree, TreeNode};

const BYTES_PER_ELEMENT: usize = 80;
const MIN_BUDGET_BYTES: usize = 1200;
const MAX_NAME_BYTES: usize = 100;
const MAX_INDENT_LEVEL: usize = 4;
/// Shorter lists need no line of their own.
const MIN_LIST_SIZE: usize = 8;

#[derive(Clone, Copy)]
pub struct Budget {
    pub elements: usize,
    pub bytes: usize,
    /// Omits everything that is off screen.
    pub screen_only: bool,
}

impl Budget {
    pub const ALL: Self = Self { elements: usize::MAX, bytes: usize::MAX, screen_only: false };
    /// For the page that an action led to, as a task has many of those.
    pub const AFTER_ACTION: Self = Self { elements: 50, bytes: 2700, screen_only: false };
    pub const DEFAULT_LIMIT: usize = 60;

    pub fn for_limit(elements: usize) -> Self {
        Self { elements, bytes: elements.saturating_mul(BYTES_PER_ELEMENT).max(MIN_BUDGET_BYTES), screen_only: false }
    }

    pub fn is_unlimited(&self) -> bool {
        self.elements == usize::MAX
    }
}

#[derive(Default)]
pub struct Rendered {
    pub lines: Vec<String>,
    pub elements: Vec<Element>,
    pub omitted_elements: usize,
    pub omits_text: bool,
    /// The indexes of the lines that are prose, or outside the page's main content.
    boilerplate_lines: HashSet<usize>,
}

impl Rendered {
    pub fn fingerprints(&self) -> Vec<String> {
        let without_id = |part: &str| part.trim_start_matches(|c: char| c.is_ascii_digit()).to_owned();
        self.lines.iter().map(|line| line.trim_start().split('[').map(without_id).collect()).collect()
    }

    /// Folds runs of boilerplate lines whose fingerprints are also in `last_page`.
    pub fn fold_repeats(&mut self, last_page: &[String]) {
        let is_repeat =
            |(index, line): (usize, String)| self.boilerplate_lines.contains(&index) && last_page.contains(&line);
        let repeats: Vec<bool> = self.fingerprints().into_iter().enumerate().map(is_repeat).collect();
        let mut lines = std::mem::take(&mut self.lines).into_iter();
        for run in repeats.chunk_by(|a, b| a == b) {
            let run_lines: Vec<String> = lines.by_ref().take(run.len()).collect();
            match run {
                [true, _, ..] => self.lines.push(format!("({} lines as before)", run.len())),
                _ => self.lines.extend(run_lines),
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Omitted,
    /// With at most this many bytes of its text or value.
    Included(usize),
    /// A heading or a group's label, when the element budget is exhausted.
    AsText,
}

struct Selection<'a> {
    tree: &'a SnapshotTree,
    choices: Vec<Choice>,
    remaining: Budget,
    name_bytes: usize,
    /// By container, the number of its walked rows and the index of the first.
    rows: HashMap<usize, (usize, usize)>,
}

impl SnapshotTree {
    /// Renders the nodes whose index passes `is_candidate`. `register` gives each chosen element its id.
    pub fn render(
        &self,
        budget: Budget,
        is_candidate: impl Fn(usize) -> bool,
        register: &mut dyn FnMut(&ResolvedElement) -> Element,
    ) -> Rendered {
        let mut rows = HashMap::new();
        for (index, container) in self.rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.container?)))
        {
            rows.entry(container).or_insert((0, index)).0 += 1;
        }
        let mut selection = Selection {
            tree: self,
            choices: vec![Choice::Omitted; self.nodes.len()],
            remaining: budget,
            name_bytes: MAX_NAME_BYTES,
            rows,
        };
        let candidates: Vec<usize> = (0..self.nodes.len()).filter(|index| is_candidate(*index)).collect();
        if budget.is_unlimited() {
            for &index in &candidates {
                if selection.needs_line(index) {
                    selection.choices[index] = Choice::Included(usize::MAX);
                }
            }
        } else {
            selection.choose(&candidates);
        }
        let mut rendered = selection.write(register);
        for (node, choice) in candidates.iter().map(|index| (&self.nodes[*index], selection.choices[*index])) {
            rendered.omitted_elements +=
                usize::from(choice == Choice::Omitted && node.resolved().is_some() && !node.is_container);
            rendered.omits_text |=
                node.resolved().is_none() && !matches!(choice, Choice::Included(bytes) if bytes >= node.words().len());
        }
        rendered.omitted_elements += self.skipped_controls;
        rendered.omits_text |= self.has_skipped;
        rendered
    }
}

impl Selection<'_> {
    fn node(&self, index: usize) -> &TreeNode {
        &self.tree.nodes[index]
    }

    /// A short list without a name is rendered as its items alone.
    fn needs_line(&self, index: usize) -> bool {
        let is_unnamed_list = |resolved: &ResolvedElement| {
            resolved.info.role == "list" && resolved.info.name.is_empty() && resolved.info.states.scrollable.is_none()
        };
        self.node(index).resolved().is_none_or(|resolved| {
            !is_unnamed_list(resolved) || (resolved.info.size >= MIN_LIST_SIZE && !self.remaining.is_unlimited())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::injected::Text;
    use crate::snapshot::test_support::resolved;
    use crate::snapshot::{ElementRegistry, ResolvedToken};

    fn create_text(text: &str, on_screen: bool) -> ResolvedToken {
        ResolvedToken::Text(Text { text: text.into(), on_screen, is_message: false, is_exact: false })
    }

    fn render(tokens: Vec<ResolvedToken>, limit: usize) -> Rendered {
        let registry = ElementRegistry::default();
        SnapshotTree::new(tokens)
            .render(Budget::for_limit(limit), |_| true, &mut |resolved| registry.register(resolved))
    }

    #[test]
    fn a_table_keeps_a_row_per_line_and_folds_the_rest() {
        let mut table = resolved("table", "Orders");
        table.info.opens = true;
        table.info.clickable = false;
        table.info.size = 30;
        let mut tokens = vec![ResolvedToken::Element(table.into())];
        for row in 0..30 {
            let mut button = resolved("button", "Delete");
            button.info.on_screen = row < 2;
            tokens.extend([
                ResolvedToken::OpenRow,
                ResolvedToken::Cell,
                create_text(&format!("Item {row}"), row < 2),
                ResolvedToken::Cell,
                ResolvedToken::Element(button.into()),
                ResolvedToken::Close,
            ]);
        }
        let expected = [
            r#"[1] table "Orders", 30 rows"#,
            r#"  "Item 0" | [2] button "Delete""#,
            r#"  "Item 1" | [3] button "Delete""#,
            r#"  "Item 2" …"#,
            "  27 more rows: snapshot 1",
        ];
        assert_eq!(render(tokens, 3).lines, expected);
    }

    #[test]
    fn every_control_on_screen_fits_however_long_the_names_and_text() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..50 {
            let mut tokens = Vec::new();
            for _ in 0..60 {
                let name = "\"é".repeat(random.usize(1..200));
                tokens.extend([
                    create_text(&name, true),
                    ResolvedToken::Element(resolved("link", &name).into()),
                    ResolvedToken::Break,
                ]);
            }
            let rendered = render(tokens, 60);
            assert_eq!(rendered.elements.len(), 60);
            assert!(rendered.lines.join("\n").len() < 5400);
        }
    }
}
