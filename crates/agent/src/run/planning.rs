//! Plans, replans and falls back, until the goal's criteria hold or a limit is reached.

use super::{Run, StepError, StepResult};
use crate::model::Role;
use crate::plan::{Plan, Status};
use crate::prompt::{self, PromptContext};
use serde_json::Value;
use std::time::Instant;
use tabd_protocol::host::Note;
use tabd_protocol::methods::{Ending, Navigate, Planning};
use tabd_protocol::text::{count, escape_truncated, quote_truncated};
use tabd_protocol::{Error, Result};

const DEFAULT_MAX_REPLANS: u32 = 2;
const STEPWISE_HISTORY_LENGTH: usize = 5;
/// This many iterations without progress, or repeats of one step on one page, count as a loop.
const LOOP_THRESHOLD: usize = 3;

/// Removes element ids, which change on every load, from `snapshot`.
fn strip_element_ids(snapshot: &str) -> String {
    let part =
        |part: &'_ str| part.split_once(']').filter(|(id, _)| id.parse::<u64>().is_ok()).map_or(0, |(id, _)| id.len());
    snapshot.split('[').map(|item| &item[part(item)..]).collect()
}

impl Run {
    async fn request_plan(&mut self, is_stepwise: bool) -> StepResult<(Plan, String)> {
        self.handle_captcha().await?;
        let secrets = self.collect_secrets().await;
        let snapshot = prompt::capture_snapshot(&self.page).await?;
        let started = Instant::now();
        let criteria: Vec<String> =
            self.criteria.iter().map(|criterion| self.caller_page.0.mask(&criterion.to_string())).collect();
        let history = self.journal.get_history(if is_stepwise { STEPWISE_HISTORY_LENGTH } else { usize::MAX });
        let context = self.params.context.as_deref().unwrap_or_default();
        let goal = &self.params.goal;
        let category = self.params.category;
        let prompt_context = PromptContext {
            goal,
            category,
            criteria: &criteria,
            secrets: &secrets,
            context,
            history,
            is_stepwise,
            snapshot: &snapshot,
        };
        let mut plan = self
            .models
            .request_json(Role::Planner, prompt::build_planning_prompt(&prompt_context), |response| {
                Plan::parse(response, &secrets, true)
            })
            .await?;
        self.needs_answer |= plan.question;
        if is_stepwise {
            plan.steps.truncate(1);
        } else {
            let line = |(step, number): (&crate::plan::Step, usize)| {
                format!("\n  {number}. {}", escape_truncated(&step.intent, 100))
            };
            let title = count(plan.steps.len(), "step");
            let lines = plan.steps.iter().zip(1..).map(line).collect::<String>();
            self.report_progress(format!("plan of {title}{lines}"));
            let format_postcondition = |spec: &Value| {
                crate::plan::parse_predicate(spec)
                    .map(|predicate| format!("\n     proven when {predicate}"))
                    .unwrap_or_default()
            };
            let lines: String = plan
                .steps
                .iter()
                .zip(1..)
                .map(|item| line(item) + &item.0.verify.iter().map(format_postcondition).collect::<String>())
                .collect();
            self.caller_page.0.note(Note {
                session: None,
                kind: "plan",
                title,
                text: lines.trim_start_matches('\n').into(),
                prompt: None,
                is_ok: true,
                started,
            });
        }
        let planner_note = quote_truncated(&plan.note, 300);
        match plan.status {
            Status::Impossible if plan.steps.is_empty() => {
                Err(StepError::fatal(Ending::GaveUp, format!("the planner gave up: {planner_note}")))
            }
            Status::NeedsLogin if plan.steps.is_empty() => Err(self.build_login_error()),
            _ => Ok((plan, snapshot)),
        }
    }

    async fn are_criteria_met(&self) -> bool {
        self.page.evaluate_predicates(&self.criteria).await.is_ok_and(|results| results.iter().all(|holds| *holds))
    }

    /// Requires the caller's criteria or, if there are none, a verified last step. The model's status is not trusted.
    async fn verify_goal(&mut self) -> StepResult {
        if !self.criteria.is_empty() {
            let to_step_error = |error: Error| {
                StepError::recoverable(Ending::CriteriaUnmet, format!("the criteria do not hold: {}", error.message))
            };
            return self.verify_predicates("the criteria", &self.criteria).await.map_err(to_step_error);
        }
        self.handle_captcha().await?;
        match &self.unverified_action {
            Some(unverified_action) if unverified_action.awaits_dialog() => {
                Err(StepError::recoverable(Ending::Unconfirmed, "a dialog is open, and needs an answer"))
            }
            _ if self.is_verified_by_absence && self.is_at_login_wall().await => Err(self.build_login_error()),
            Some(unverified_action) if unverified_action.may_have_submitted || !self.needs_answer => {
                Err(StepError::fatal(Ending::Unconfirmed, "the last action was made, but nothing proves its effect"))
            }
            _ if self.submissions.is_last_unconfirmed() && !self.needs_answer => {
                Err(StepError::fatal(Ending::Unconfirmed, "something was submitted, and nothing proves its effect"))
            }
            _ if self.is_last_step_verified || self.needs_answer => Ok(()),
            _ => Err(StepError::fatal(
                Ending::Unconfirmed,
                "the planner says that the goal is reached, but no step proves it",
            )),
        }
    }

    /// Prepares for replanning, or returns `step_error` if it is not recoverable.
    async fn recover(&mut self, step_error: StepError) -> StepResult {
        if !step_error.is_recoverable || self.is_at_login_wall().await {
            return Err(step_error);
        }
        if step_error.ending != Ending::StepFailed {
            self.journal.add_note(&step_error.reason);
        }
        self.submissions.block_recent();
        let has_submitted =
            self.unverified_action.as_ref().is_some_and(|unverified_action| unverified_action.may_have_submitted);
        let has_left_checkpoint =
            step_error.ending == Ending::StepFailed && self.page.get_url().await? != self.checkpoint_url;
        if self.params.recovery != Some(false)
            && has_left_checkpoint
            && !has_submitted
            && self.submissions.may_open(&self.checkpoint_url)
        {
            self.open_url(
                "return to the last verified page",
                tabd_protocol::template::escape_template(&self.checkpoint_url),
            )
            .await?;
            self.unverified_action = None;
        }
        Ok(())
    }

    pub(super) async fn open_url(&mut self, intent: &str, url: String) -> Result<()> {
        let params = Navigate { url: url.clone(), wait_until: None, snapshot: Some(false) };
        let response = self.caller_page.call_typed(params).await?;
        self.checkpoint_url = self.page.get_url().await?;
        let line = self.journal.record_navigation(intent, &url, response.get_text_without_notices());
        self.report_progress(line);
        Ok(())
    }

    async fn execute_plan(&mut self) -> StepResult {
        let (plan, _) = self.request_plan(false).await?;
        for (index, step) in plan.steps.iter().enumerate() {
            self.run_step(step, plan.steps.get(index + 1)).await?;
        }
        self.verify_goal().await
    }

    async fn run_upfront(&mut self) -> StepResult {
        loop {
            let Err(step_error) = self.execute_plan().await else { return Ok(()) };
            if self.criteria_initially_false && step_error.is_recoverable && self.are_criteria_met().await {
                return Ok(());
            } else if self.replans >= self.params.max_replans.unwrap_or(DEFAULT_MAX_REPLANS)
                || step_error.ending == Ending::ModelError
            {
                return Err(step_error);
            }
            self.recover(step_error).await?;
            self.replans += 1;
        }
    }

    async fn run_stepwise(&mut self) -> StepResult {
        let mut visits = Vec::<(String, String)>::new();
        let mut idle_turns = 0;
        loop {
            let (plan, snapshot) = self.request_plan(true).await?;
            let step = plan.steps.first();
            let visit = (
                strip_element_ids(&snapshot),
                step.map(|step| format!("{} {} {}", step.action, step.target, step.value)).unwrap_or_default(),
            );
            let has_progressed =
                visits.last().is_none_or(|last| last.0 != visit.0) || self.journal.has_just_verified_input();
            idle_turns = if has_progressed { 0 } else { idle_turns + 1 };
            if idle_turns >= LOOP_THRESHOLD
                || visits.iter().filter(|previous| **previous == visit).count() >= LOOP_THRESHOLD
            {
                return Err(StepError::fatal(
                    Ending::Loop,
                    format!("the steps change nothing; the last: {}", self.journal.get_history(1).concat()),
                ));
            }
            visits.push(visit);
            let outcome = match step {
                Some(step) => self.run_step(step, None).await,
                None => self.verify_goal().await,
            };
            // Stepwise mode has no plan that could declare a repeat as intended, so block all repeated writes.
            self.submissions.block_recent_writes();
            match outcome {
                Ok(()) if step.is_none() => return Ok(()),
                _ if self.criteria_initially_false && self.are_criteria_met().await => return Ok(()),
                Ok(()) => {}
                Err(step_error) => self.recover(step_error).await?,
            }
        }
    }

    pub(super) async fn run_to_goal(&mut self) -> StepResult {
        if self.params.planning == Some(Planning::Stepwise) {
            return self.run_stepwise().await;
        }
        match self.run_upfront().await {
            Err(step_error) if self.params.fallback != Some(false) => {
                self.recover(step_error).await?;
                self.fallback_used = true;
                self.report_progress("going on one step at a time".into());
                self.run_stepwise().await
            }
            outcome => outcome,
        }
    }
}
