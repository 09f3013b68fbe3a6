//! A DOM walk arranged into lines, rows and containers. No I/O.

use tabd_protocol::text::normalize_whitespace;

use super::rank::{COVERED, importance, text_importance};
use super::{ResolvedElement, ResolvedToken, mark_duplicates};
use crate::injected::Text;

/// A list item's line is broken where the page breaks it, once it is this long.
const LONG_LINE_BYTES: usize = 300;
const BLOCK_ROLES: &str = "dialog alertdialog log table grid treegrid list listbox menu menubar tablist tree navigation \
                           main radiogroup iframe group form region search toolbar tabpanel";

pub enum Content {
    Element(Box<ResolvedElement>),
    Text(Text),
}

/// An element or a run of text: the unit that is rendered or omitted.
pub struct TreeNode {
    pub content: Content,
    pub line: usize,
    /// Counts the cells of its row from 1; 0 outside a table.
    pub cell: usize,
    /// The index of the innermost container.
    pub container: Option<usize>,
    pub row: Option<usize>,
    /// It has a line of its own, with its content indented below.
    pub is_container: bool,
    pub importance: u16,
}

pub struct Row {
    pub container: Option<usize>,
    pub nodes: Vec<usize>,
}

#[derive(Default)]
pub struct SnapshotTree {
    pub nodes: Vec<TreeNode>,
    pub rows: Vec<Row>,
    pub skipped_controls: usize,
    pub has_skipped: bool,
    pub has_modal: bool,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    container: Option<usize>,
    row: Option<usize>,
    cell: usize,
    in_dialog: bool,
    is_inline: bool,
}

impl TreeNode {
    pub fn resolved(&self) -> Option<&ResolvedElement> {
        match &self.content {
            Content::Element(resolved) => Some(resolved),
            Content::Text(_) => None,
        }
    }

    pub fn words(&self) -> &str {
        match &self.content {
            Content::Element(resolved) => &resolved.info.name,
            Content::Text(text) => &text.text,
        }
    }
}

impl SnapshotTree {
    pub fn new(mut tokens: Vec<ResolvedToken>) -> Self {
        mark_duplicates(tokens.iter_mut().filter_map(|token| {
            if let ResolvedToken::Element(resolved) = token { Some(&mut **resolved) } else { None }
        }));
        let is_modal = |token: &ResolvedToken| matches!(token, ResolvedToken::Element(resolved) if resolved.info.states.modal.is_some() && !resolved.info.occluded);
        let mut tree = Self { has_modal: tokens.iter().any(is_modal), ..Self::default() };
        let mut scope = Scope::default();
        let mut outer_scopes = Vec::new();
        let mut line = 0;
        let mut line_bytes = 0;
        for token in tokens {
            let mut breaks_before = false;
            let mut breaks_after = false;
            let mut inner_scope = None;
            let content = match token {
                ResolvedToken::Element(mut resolved) => {
                    let info = &mut resolved.info;
                    info.in_dialog = scope.in_dialog;
                    let is_block = BLOCK_ROLES.split(' ').any(|role| role == info.role)
                        || info.states.scrollable.is_some()
                        || info.name.is_empty() && !info.clickable;
                    breaks_before = info.opens && is_block;
                    breaks_after = breaks_before;
                    let is_popup =
                        matches!(info.role.as_str(), "menu" | "listbox") && info.on_screen && info.z_index > 0;
                    let in_dialog = scope.in_dialog || ((info.is_dialog() || is_popup) && !info.occluded);
                    let block = Scope { container: Some(tree.nodes.len()), in_dialog, ..Scope::default() };
                    inner_scope =
                        info.opens.then_some(if is_block { block } else { Scope { is_inline: true, ..scope } });
                    Some(Content::Element(resolved))
                }
                ResolvedToken::Text(mut text) => {
                    text.text = if text.is_exact {
                        text.text.trim_matches('\n').trim_end().into()
                    } else {
                        normalize_whitespace(&text.text)
                    };
                    Some(Content::Text(text))
                }
                ResolvedToken::OpenRow => {
                    tree.rows.push(Row { container: scope.container, nodes: Vec::new() });
                    inner_scope = Some(Scope { row: Some(tree.rows.len() - 1), cell: 0, is_inline: false, ..scope });
                    breaks_before = true;
                    None
                }
                ResolvedToken::Close => {
                    breaks_before = !scope.is_inline;
                    scope = outer_scopes.pop().unwrap_or_default();
                    None
                }
                ResolvedToken::Cell => {
                    scope.cell += usize::from(scope.row.is_some());
                    None
                }
                ResolvedToken::Break => {
                    let is_single_line = scope.row.is_some() || scope.is_inline;
                    breaks_before = !is_single_line || (scope.cell == 0 && line_bytes > LONG_LINE_BYTES);
                    None
                }
                ResolvedToken::Skipped(control_count) => {
                    tree.skipped_controls += control_count;
                    tree.has_skipped = true;
                    None
                }
            };
            if breaks_before {
                line += 1;
                line_bytes = 0;
            }
            if let Some(content) =
                content.filter(|content| !matches!(content, Content::Text(text) if text.text.is_empty()))
            {
                line_bytes += tree.add_node(content, line, scope, breaks_after);
            }
            if breaks_after {
                line += 1;
                line_bytes = 0;
            }
            if let Some(inner_scope) = inner_scope {
                outer_scopes.push(std::mem::replace(&mut scope, inner_scope));
            }
        }
        tree
    }

    /// Gives the length of the node's text in bytes.
    fn add_node(&mut self, content: Content, line: usize, scope: Scope, is_container: bool) -> usize {
        let importance = match &content {
            Content::Element(resolved)
                if self.has_modal && !scope.in_dialog && !resolved.info.on_screen && resolved.info.role != "alert" =>
            {
                COVERED
            }
            Content::Element(resolved) => importance(&resolved.info),
            Content::Text(text) => text_importance(text, scope.in_dialog, self.has_modal),
        };
        let row = scope.row.filter(|_| !is_container);
        if let Some(row) = row {
            self.rows[row].nodes.push(self.nodes.len());
        }
        self.nodes.push(TreeNode {
            content,
            line,
            cell: scope.cell,
            container: scope.container,
            row,
            is_container,
            importance,
        });
        self.nodes.last().map_or(0, |node| node.words().len())
    }

    /// The node indexes of each line.
    pub fn lines(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.nodes.chunk_by(|a, b| a.line == b.line).scan(0, |start, line| {
            let range = *start..*start + line.len();
            *start = range.end;
            Some(range)
        })
    }

    /// The containers of a node, innermost first.
    pub fn containers(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[node].container, |container| self.nodes[*container].container)
    }
}
