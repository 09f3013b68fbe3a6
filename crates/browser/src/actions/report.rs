//! The response to an action: its summary, and the changes that followed.

use tabd_protocol::element::Element;
use tabd_protocol::methods::{Acted, Outcome};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, LogError, Reply, Result};

use super::settle::Settled;
use super::{Action, collect_side_effects, wait_for_content};
use crate::call_context::Response;
use crate::injected::ExecutionContext;
use crate::injected::calls::ChangeReport;
use crate::locator::{capture_frame, capture_page, list_frame_views, merge_frames};
use crate::snapshot::{Budget, PageDiff, ResolvedElement};

const MAX_PENDING_ITEMS: usize = 5;
/// The number of off-screen elements to capture in a frame that an action added.
const FRAME_OFFSCREEN_LIMIT: usize = 30;

/// How a response shows a page whose document has not been replaced.
#[derive(Clone, Copy, PartialEq)]
enum ReportFormat {
    Diff,
    Snapshot,
}

/// The change reports of all documents, resolved to the tab.
#[derive(Default)]
struct MergedReport {
    diff: PageDiff,
    has_changed: bool,
    has_scrolled: bool,
    focused: Option<ResolvedElement>,
    subject: Option<ResolvedElement>,
}

impl Action<'_> {
    /// Waits for the page to settle, and responds.
    pub async fn finish(self, summary: String) -> Response<Acted> {
        let settled = self.settle().await?;
        self.build_response(settled, summary, ReportFormat::Diff).await
    }

    /// Responds with a summary that could be known only once the page had settled, or with an error.
    pub(super) async fn finish_settled(self, settled: Settled, summary: Result<String>) -> Response<Acted> {
        match summary {
            Ok(summary) => self.build_response(settled, summary, ReportFormat::Diff).await,
            Err(error) => Err(self.append_changes(settled, error).await),
        }
    }

    /// Like [`Self::finish`], after a last check of the fields that were set.
    pub(super) async fn finish_fields(self, mut lines: Vec<String>) -> Response<Acted> {
        let settled = self.settle().await?;
        let summary = self.recheck_fields(&mut lines).await.map(|()| lines.join("\n"));
        self.finish_settled(settled, summary).await
    }

    /// Like [`Self::finish`], with a snapshot of the viewport in place of the diff.
    pub(super) async fn finish_with_snapshot(self, summary: String) -> Response<Acted> {
        let settled = self.settle().await?;
        self.build_response(settled, summary, ReportFormat::Snapshot).await
    }

    /// Adds to `error` the changes that the input caused before it.
    pub(super) async fn abort(self, error: Error) -> Error {
        let settled = self.settle().await.log_error();
        match settled {
            Some(settled) => self.append_changes(settled, error).await,
            None => error,
        }
    }

    async fn append_changes(self, settled: Settled, error: Error) -> Error {
        match self.build_response(settled, String::new(), ReportFormat::Diff).await.log_error() {
            Some(reply) if reply.data.outcome != Outcome::NoChange || !reply.data.errors.is_empty() => {
                error.and(reply.text)
            }
            _ => error,
        }
    }

    async fn build_response(self, settled: Settled, summary: String, format: ReportFormat) -> Response<Acted> {
        let Settled { reports, mut pending } = settled;
        let call = self.call;
        let tab = self.tab.clone();
        let has_summarized_state = !self.summarized_elements.is_empty();
        let mut acted = Acted::default();
        let mut lines = vec![summary];
        if self.tracker.baseline.has_new_document(&tab) {
            self.report_navigation(&mut acted, &mut lines).await?;
        } else if tab.check_available().is_ok() {
            let changes = self.report_changes(reports, &mut acted, format).await?;
            lines.extend(changes);
        }
        let side_effects = collect_side_effects(call, &tab).await;
        lines.extend(side_effects.lines);
        acted.errors = side_effects.errors;
        acted.new_tabs = side_effects.new_tabs;
        acted.downloads = side_effects.downloads;
        acted.url = tab.url();
        acted.url_changed = acted.url != *self.tracker.baseline.url;
        if tab.is_gone() {
            lines.push("the tab closed; switch-tab to another".into());
        }
        self.report_dialogs(&mut acted, &mut lines);
        if !pending.is_empty() {
            pending.truncate(MAX_PENDING_ITEMS);
            lines.push(format!("(not settled; still waiting for {})", pending.join(", ")));
            acted.pending.append(&mut pending);
        }
        acted.settled = acted.pending.is_empty();
        acted.duration_ms = call.elapsed_ms();
        if lines.len() == 1 && !lines[0].is_empty() && !has_summarized_state {
            match acted.outcome {
                Outcome::NoChange => lines.push("(nothing changed)".into()),
                Outcome::DomUpdated => lines.push("(only styles or attributes changed)".into()),
                _ => {}
            }
        }
        Ok(Reply::new(lines.join("\n"), acted))
    }

    async fn report_navigation(&self, acted: &mut Acted, lines: &mut Vec<String>) -> Result<()> {
        acted.outcome = Outcome::Navigated;
        let content = wait_for_content(self.call, &self.tab, Budget::AFTER_ACTION).await;
        if let Some((mut capture, pending_urls)) = self.ignore_interruption(content)? {
            capture.folds_repeats = true;
            match self.tab.get_document_status() {
                Ok(status) => {
                    let page = capture.render(self.call, &self.tab, status, &pending_urls)?;
                    lines.push(format!("navigated to {}", page.text));
                    acted.snapshot = Some(page.data);
                }
                Err(error) => lines.push(format!("! {}", error.message)),
            }
            acted.pending = pending_urls;
        }
        self.tab.mark_document_reported(self.call);
        Ok(())
    }

    /// Reports a file chooser and a dialog. An open dialog keeps the tracker for `handle_dialog`.
    fn report_dialogs(self, acted: &mut Acted, lines: &mut Vec<String>) {
        let dialogs = &self.tab.dialogs;
        let is_observer = self.call.caller.observer;
        if dialogs.has_unreported_chooser() {
            if !is_observer {
                dialogs.mark_chooser_reported();
            }
            acted.file_chooser = true;
            lines.push("a file chooser opened: upload PATH answers it".into());
        }
        if let Some(open) = dialogs.get_open() {
            if !is_observer {
                dialogs.mark_reported();
            }
            lines.push(format!("{} is open: handle-dialog accept, or handle-dialog dismiss", open.describe()));
            acted.outcome = Outcome::Dialog;
            acted.dialog = Some(open.dialog);
            dialogs.set_interrupted(self.tracker);
        }
    }

    async fn merge_reports(&self, reports: Vec<(ExecutionContext, ChangeReport)>) -> Result<MergedReport> {
        let call = self.call;
        let tab = &self.tab;
        let views = list_frame_views(call, tab).await?;
        let mut merged = MergedReport::default();
        for view in &views {
            let id = &view.document.id;
            let has_new_document = !view.is_top()
                && self.tracker.documents().iter().any(|tracked| tracked.id.frame == id.frame && tracked.id != *id);
            if has_new_document {
                merged.diff.added.extend(capture_frame(call, tab, &views, view, Some(FRAME_OFFSCREEN_LIMIT)).await?);
            }
        }
        for (document, report) in reports {
            let Some(view) = views.iter().find(|view| view.document.id == document.id) else { continue };
            merged.has_changed |= report.mutations > 0 || !report.changed.is_empty();
            merged.has_scrolled |= report.scrolled_to.is_some() && view.is_top();
            let added = view.resolve_tokens(report.added);
            let diff = &mut merged.diff;
            diff.added.extend(merge_frames(call, tab, &views, added, Some(FRAME_OFFSCREEN_LIMIT)).await?);
            diff.removed.extend(view.resolve_tokens(report.removed));
            diff.rewritten.extend(view.resolve_tokens(report.rewritten));
            diff.changed.extend(report.changed.into_iter().map(|info| view.resolve_element(info)));
            for (info, message) in report.invalid {
                diff.invalid_fields.push((view.resolve_element(info), message));
            }
            diff.transient.extend(report.transient);
            if let Some(info) = report.focused.filter(|info| info.role != "iframe") {
                merged.focused = Some(view.resolve_element(info));
            }
            if let Some(info) = report.target {
                merged.subject = Some(view.resolve_element(info));
            }
        }
        merged.diff.changed.retain(|changed| {
            self.summarized_elements
                .iter()
                .all(|summarized| summarized.document != changed.document || summarized.info.key != changed.info.key)
        });
        Ok(merged)
    }

    /// The subject with its new state. A new name or row is not registered here, but only through the diff.
    fn describe_subject(&self, before: &ResolvedElement, current: &ResolvedElement) -> Option<Element> {
        let registry = self.scope.get_registry(self.call);
        let is_same = current.info.name == before.info.name
            && (current.info.context == before.info.context || !self.summarized_elements.is_empty());
        if is_same {
            Some(registry.register(current))
        } else {
            registry.find_id(&current.document, current.info.key).map(|id| current.element(id))
        }
    }

    async fn report_changes(
        &self,
        reports: Vec<(ExecutionContext, ChangeReport)>,
        acted: &mut Acted,
        format: ReportFormat,
    ) -> Result<Vec<String>> {
        let call = self.call;
        let tab = &self.tab;
        let MergedReport { mut diff, has_changed, has_scrolled, focused, subject } =
            self.merge_reports(reports).await?;
        let mut lines = Vec::new();
        let has_new_url = tab.url() != *self.tracker.baseline.url;
        let is_new_page = has_new_url && diff.is_large();
        if format == ReportFormat::Snapshot || is_new_page || (has_scrolled && !has_changed) {
            let budget = Budget { screen_only: !is_new_page, ..Budget::for_limit(Budget::DEFAULT_LIMIT) };
            let page = capture_page(call, tab, None, budget).await?.render(call, tab, None, &[])?;
            lines.push(if has_new_url { format!("navigated to {}", page.text) } else { page.text });
            acted.snapshot = Some(page.data);
            diff = PageDiff { transient: diff.transient, ..PageDiff::default() };
        } else if has_new_url {
            lines.push(format!("the URL is now {}", escape_truncated(&tab.url(), 200)));
        }
        let registry = self.scope.get_registry(call);
        if has_changed {
            registry.mark_changes_reported();
        }
        if let (Some(before), Some(current)) = (&self.subject, &subject) {
            acted.element = self.describe_subject(before, current);
        }
        let rendered = diff.render(registry);
        // The response must not pair an id with a row other than the one that it was registered with.
        if let Some(element) = &mut acted.element
            && let Ok(element_ref) = registry.get(element.id)
        {
            element.context = element_ref.context;
        }
        let is_shown = |id: u64| rendered.elements.iter().any(|element| element.id == id) || acted.snapshot.is_some();
        let focused = focused.filter(|resolved| {
            resolved.info.clickable
                && self.summarized_elements.is_empty()
                && !registry.find_id(&resolved.document, resolved.info.key).is_some_and(is_shown)
        });
        let focused = focused.map(|resolved| registry.register_checking_row(&resolved));
        acted.outcome = if has_new_url {
            Outcome::Navigated
        } else if has_changed || !rendered.lines.is_empty() {
            Outcome::DomUpdated
        } else {
            Outcome::NoChange
        };
        lines.extend(rendered.lines);
        acted.changes = rendered.changes;
        acted.elements = rendered.elements;
        if let Some(element) = focused {
            lines.push(format!("the focus is on {}", element.label()));
            acted.elements.push(element);
        }
        Ok(lines)
    }
}
