//! Handles interruptions between an action and its verification: overlays, alerts and popups.

use super::Run;
use super::step::{had_no_effect, is_absence};
use crate::page::Action;
use crate::plan::{Step, list_subjects, parse_predicate};
use serde_json::Value;
use tabd_protocol::element::Target;
use tabd_protocol::methods::{CurrentTab, DialogAction, DismissOverlays, HandleDialog, SwitchTab};
use tabd_protocol::predicate::Predicate;
use tabd_protocol::{ErrorKind, Result};

impl Run {
    pub(super) async fn dismiss_overlays(&mut self, keep: Vec<String>) -> Result<bool> {
        if self.params.dismiss_overlays == Some(false) {
            return Ok(false);
        }
        let params = DismissOverlays { phrases: self.params.dismiss_phrases.clone(), keep: Some(keep) };
        let response = self.page.call_typed(params).await?;
        let has_closed = !response.data.closed.is_empty();
        if has_closed {
            let line = self
                .journal
                .record_dismissal(self.params.dismiss_phrases.as_deref(), response.get_text_without_notices());
            self.report_progress(line);
        }
        Ok(has_closed)
    }

    /// Dismisses overlays, except those that contain a target of `postconditions` or of `next`.
    pub(super) async fn dismiss_unexpected_overlays(
        &mut self,
        postconditions: &[Value],
        next: Option<&Step>,
    ) -> Result<()> {
        let predicates: Vec<Predicate> = postconditions.iter().filter_map(|spec| parse_predicate(spec).ok()).collect();

        let mut keep = self.expected_dialog_queries.clone();
        for subject in predicates.iter().flat_map(list_subjects) {
            let query = match subject {
                Ok(Target::Query(query)) => query.clone(),
                Ok(Target::Id(_)) => continue,
                Err(text) => format!("text~{}", tabd_protocol::query::literal(text)),
            };
            keep.push(query.clone());
            self.expected_dialog_queries.push(query);
        }
        if let Some(next) = next.filter(|next| next.needs_element()) {
            keep.push(next.target.clone());
        }
        keep.retain(|query| tabd_protocol::query::parse(query).is_ok());
        self.dismiss_overlays(keep).await.map(drop)
    }

    pub(super) async fn dispatch_action(&mut self, action: &Action) -> Result<Value> {
        match self.page.call(action.method, action.params.clone()).await {
            Err(error)
                if error.kind == ErrorKind::Covered
                    && had_no_effect(&error)
                    && self.dismiss_overlays(Vec::new()).await? =>
            {
                self.page.call(action.method, action.params.clone()).await
            }
            outcome => outcome,
        }
    }

    /// Accepts an alert, or switches to a new tab unless `postconditions` hold here. Returns whether a dialog is open.
    pub(super) async fn handle_side_effects(&mut self, result: &Value, postconditions: &[Value]) -> Result<bool> {
        if result["dialog"]["type"] == "alert" {
            let params = HandleDialog { action: DialogAction::Accept, prompt_text: None };
            let response = self.page.call_typed(params).await?;
            self.journal.record_alert_accepted();
            return Ok(response.data.dialog.is_some());
        } else if let Some(target_id) = result["newTabs"][0]["targetId"].as_str().filter(|_| result["dialog"].is_null())
        {
            let is_verified_in_opener = postconditions.iter().any(|spec| !is_absence(spec))
                && !self.page.evaluate_predicates(postconditions).await?.contains(&false);
            if !is_verified_in_opener {
                let opener = self.page.call_typed(CurrentTab {}).await?.data;
                self.openers.push(opener.target_id);
                self.page.call_typed(SwitchTab { target_id: target_id.into(), raise: None }).await?;
                self.journal.tab += 1;
            }
        }
        Ok(result["dialog"].is_object())
    }

    /// Switches to the opener if the current popup has closed. Returns whether it switched.
    pub(super) async fn leave_closed_popup(&mut self) -> Result<bool> {
        if self.openers.is_empty() || !self.page.get_url().await.is_err_and(|error| error.kind == ErrorKind::TabGone) {
            return Ok(false);
        }
        let Some(target_id) = self.openers.pop() else { return Ok(false) };
        self.page.call_typed(SwitchTab { target_id, raise: None }).await?;
        self.journal.tab -= 1;
        Ok(true)
    }
}
