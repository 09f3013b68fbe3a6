//! A captured page, and its rendering as a snapshot.

use tabd_protocol::methods::{PageMetrics, PageSnapshot, Viewport};
use tabd_protocol::text::{count, escape_truncated, quote_truncated};
use tabd_protocol::{Reply, Result};

use crate::call_context::CallContext;
use crate::injected::calls::DomWalk;
use crate::snapshot::{Budget, MESSAGE, ResolvedElement, SnapshotTree, TreeNode};
use crate::tab::Tab;

const MAX_MESSAGES: usize = 8;
/// Text of this length or more is content, not a loading indicator.
const LOADING_TEXT_BYTES: usize = 40;
/// A page with this many nodes or more is not a placeholder.
const PLACEHOLDER_NODE_COUNT: usize = 10;

pub struct PageCapture {
    pub(super) tree: SnapshotTree,
    pub(super) budget: Budget,
    pub(super) is_scoped: bool,
    /// Omits the header and navigation that the previous snapshot had.
    pub folds_repeats: bool,
    /// Without its tokens, which are in `tree`.
    pub(super) page: DomWalk,
}

/// The reason why a document has no content that a snapshot could show.
fn explain_missing_content(tab: &Tab, status: Option<u16>, is_error_page: bool) -> Option<&'static str> {
    let request = tab.find_document_request();
    let is_pdf = request.as_ref().is_some_and(|request| request.mime == "application/pdf");
    let has_challenge = request.is_some_and(|request| request.response_headers.get("www-authenticate").is_some());
    if is_pdf {
        Some("(a PDF, whose content no snapshot shows)")
    } else if status == Some(401) && (is_error_page || has_challenge) {
        Some("(the site asks for a login: use authenticate)")
    } else if is_error_page {
        Some("(no content was received)")
    } else {
        None
    }
}

impl PageCapture {
    pub fn elements(&self) -> impl Iterator<Item = &ResolvedElement> {
        self.tree.nodes.iter().filter_map(|node| node.resolved())
    }

    /// The page has no content yet, and has scripts that could add some.
    pub fn is_blank(&self) -> bool {
        let is_empty_container = |node: &TreeNode| {
            node.is_container && node.resolved().is_some_and(|resolved| resolved.info.role != "iframe")
        };
        self.page.has_scripts && self.tree.nodes.iter().all(is_empty_container)
    }

    /// The page shows a spinner, the text "loading", or a splash screen over all of its controls.
    pub fn shows_loading_indicator(&self) -> bool {
        let mut controls =
            self.elements().filter(|resolved| resolved.info.clickable && resolved.info.on_screen).peekable();
        let is_loading_text = |node: &TreeNode| {
            node.words().len() < LOADING_TEXT_BYTES && node.words().to_lowercase().contains("loading")
        };
        let is_placeholder = if controls.peek().is_some() {
            controls.all(|resolved| resolved.info.occluded)
                && !self.elements().any(|resolved| resolved.info.is_dialog())
        } else {
            self.tree.nodes.iter().any(is_loading_text) && self.tree.nodes.len() < PLACEHOLDER_NODE_COUNT
        };
        self.page.has_scripts && (self.page.is_busy || is_placeholder)
    }

    fn format_header(&self, status: Option<u16>) -> String {
        let PageMetrics { height, scroll_y, page_height, .. } = self.page.metrics;
        let mut header =
            format!("{} {}", quote_truncated(&self.page.title, 120), escape_truncated(&self.page.url, 200));
        if let Some(status) = status {
            header += &format!(" {status}");
        }
        if page_height > height + 1.0 && !self.is_scoped {
            header += &format!(" (showing {scroll_y}-{} of {page_height} px)", scroll_y + height);
        }
        header
    }

    fn list_messages(&self) -> Vec<String> {
        let messages = self.tree.nodes.iter().filter(|node| node.resolved().is_none() && node.importance == MESSAGE);
        messages.take(MAX_MESSAGES).map(|node| node.words().into()).collect()
    }

    /// Renders the snapshot, and registers the ids of its elements. `pending` describes unfinished requests.
    pub fn render(
        mut self,
        call: &CallContext,
        tab: &Tab,
        status: Option<u16>,
        pending: &[String],
    ) -> Result<Reply<PageSnapshot>> {
        let scope = tab.get_scope()?;
        // The content of the browser's own error page is not the site's.
        let is_error_page = tab.navigation().is_error_page;
        if is_error_page {
            self.page.url = tab.url();
            self.page.title.clear();
        }
        let registry = scope.get_registry(call);
        let mut rendered =
            self.tree.render(self.budget, |_| !is_error_page, &mut |resolved| registry.register(resolved));
        tab.mark_document_reported(call);
        if !call.caller.observer {
            let is_whole_page = !self.is_scoped && !self.budget.is_unlimited();
            let previous_lines = if is_whole_page {
                tab.client_view.replace_last_snapshot(rendered.fingerprints())
            } else {
                tab.client_view.last_snapshot()
            };
            if self.folds_repeats {
                rendered.fold_repeats(&previous_lines);
            }
        }

        let mut lines = vec![self.format_header(status)];
        if let Some(reason) = explain_missing_content(tab, status, is_error_page) {
            lines.push(reason.into());
        } else if rendered.lines.is_empty() {
            lines.push(if self.is_scoped { "(nothing visible in it)" } else { "(the page is blank)" }.into());
        }
        lines.append(&mut rendered.lines);
        let loading = self.page.loading || !pending.is_empty();
        if loading || self.page.is_busy {
            let detail = pending.first().map(|first| format!(": {first}")).unwrap_or_default();
            lines.push(format!("(the page is still loading{detail}; wait-for waits for what you need)"));
        }
        let mut omissions: Vec<String> = Vec::new();
        if rendered.omitted_elements > 0 {
            omissions.push(count(rendered.omitted_elements, "element"));
        }
        if rendered.omits_text {
            omissions.push("some text".into());
        }
        if !omissions.is_empty() && !self.budget.screen_only {
            lines.push(format!(
                "(left out: {}; scope by element, raise limit, or use all, query or read)",
                omissions.join(" and ")
            ));
        }
        let messages = self.list_messages();
        let snapshot = PageSnapshot {
            url: self.page.url,
            title: self.page.title,
            viewport: Viewport { width: self.page.metrics.width, height: self.page.metrics.height },
            elements: rendered.elements,
            messages,
            omitted: rendered.omitted_elements,
            loading,
            screenshot: None,
        };
        Ok(Reply::new(lines.join("\n"), snapshot))
    }
}
