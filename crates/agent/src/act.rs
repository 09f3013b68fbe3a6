//! `browser_act`: runs natural-language commands with the grammar, falling back to the executor model.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Value, json};
use tabd_protocol::element::Element;
use tabd_protocol::host::Host;
use tabd_protocol::methods::{Act, AgentStep, ChosenBy, Performed, Snapshot};
use tabd_protocol::text::{count, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Reply, Result};

use crate::executor::{Executor, SnapshotLimits};
use crate::instruction::{
    Clause, ElementRequirement, Resolution, Unresolved, parse_clauses, resolve_commands, resolve_exact_name,
};
use crate::model::{Models, Role};
use crate::page::{Action, Page, get_first_line, get_result_text, list_notices};
use crate::plan::{Plan, Secrets};
use crate::prompt;

const MAX_INSTRUCTION_BYTES: usize = 4096;
const MAX_WORDS: usize = 150;
const MAX_LISTED_CANDIDATES: usize = 8;

const SYNTAX_HINT: &str = "say click, type, select, check, press, scroll, hover or go to, name the element as the page does, and \
    quote text to type; with an executor model (TABD_MODEL), unclear words go to it";

struct InstructionRunner {
    page: Page,
    /// The page with restricted permissions, for model-generated steps.
    confined: Page,
    models: Models,
    secrets: Secrets,
    uses_durable_queries: bool,
    steps: Vec<AgentStep>,
    last_result: Option<Value>,
}

fn format_candidates(elements: &[Element]) -> String {
    elements.iter().take(MAX_LISTED_CANDIDATES).map(|element| format!("\n  {}", element.line())).collect()
}

impl InstructionRunner {
    async fn execute_action(&mut self, intent: &str, action: Action, chosen_by: ChosenBy) -> Result<()> {
        let params =
            if self.uses_durable_queries { self.page.pin_action(&action).await?.0 } else { action.params.clone() };
        let page = if chosen_by == ChosenBy::Words { &self.page } else { &self.confined };
        let result = page.call(action.method, action.params).await?;
        if action.method == "dismiss_overlays" && result["closed"] == json!([]) {
            return Err(Error::new(ErrorKind::NotFound, format!("nothing was closed: {}", get_result_text(&result))));
        }
        self.steps.push(AgentStep {
            intent: intent.into(),
            method: action.method.into(),
            params: params.as_object().cloned().unwrap_or_default(),
            chosen_by: Some(chosen_by),
            ok: true,
            verified: false,
            notices: list_notices(&result),
            errors: serde::Deserialize::deserialize(&result["errors"]).unwrap_or_default(),
            text: get_result_text(&result).into(),
        });
        self.last_result = Some(result);
        Ok(())
    }

    async fn build_resolution_error(
        &self,
        clause: &str,
        Unresolved { description, action, mut candidates }: Unresolved,
    ) -> Result<Error> {
        let quoted_description = quote_truncated(if description.is_empty() { clause } else { &description }, 200);
        let error = if !candidates.is_empty() {
            Error::new(
                ErrorKind::Ambiguous,
                format!(
                    "{quoted_description} fits {}:{}",
                    count(candidates.len(), "element"),
                    format_candidates(&candidates)
                ),
            )
        } else {
            let requirement = action
                .as_ref()
                .map_or(ElementRequirement::Control, |action| ElementRequirement::for_method(action.method));
            candidates = self.page.call_typed(Snapshot::default()).await?.data.elements;
            candidates.retain(|element| element.visual_cues.is_clickable && requirement.is_met_by(element));
            let similarity = |element: &Element| {
                strsim::sorensen_dice(&element.text.to_lowercase(), &quoted_description.to_lowercase())
            };
            candidates.sort_by(|a, b| similarity(b).total_cmp(&similarity(a)));
            Error::new(
                ErrorKind::NotFound,
                format!(
                    "nothing clearly fits {quoted_description}; the nearest are:{}",
                    format_candidates(&candidates)
                ),
            )
        };
        candidates.truncate(MAX_LISTED_CANDIDATES);
        Ok(error.hint(SYNTAX_HINT).with("candidates", candidates))
    }

    fn create_executor(&self) -> Executor<'_> {
        Executor { page: &self.confined, models: &self.models, snapshot_limits: SnapshotLimits::DEFAULT }
    }

    /// Uses the executor model to translate an `instruction` that the grammar cannot parse, and runs the steps.
    async fn translate_clause(&mut self, instruction: &str) -> Result<()> {
        let prompt = prompt::build_translation_prompt(&self.page.0.mask(instruction), &self.confined).await?;
        let parse_response = |response| Plan::parse(response, &self.secrets, false);
        let plan = self.models.request_json(Role::Executor, prompt, parse_response).await?;
        if plan.steps.is_empty() {
            let reason = quote_truncated(&plan.note, 300);
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("the executor model found no way to do {}: {reason}", quote_truncated(instruction, 200)),
            ));
        }
        for step in plan.steps {
            let (action, chosen_by) = self.create_executor().locate_element(&step).await?;
            self.execute_action(&step.intent, action, chosen_by.unwrap_or(ChosenBy::Executor)).await?;
        }
        Ok(())
    }

    async fn run_clause(&mut self, clause: &Clause) -> Result<()> {
        let unresolved = match resolve_commands(&self.page, &clause.interpretations).await? {
            Resolution::Actions(actions) => {
                for action in actions {
                    self.execute_action(&clause.text, action, ChosenBy::Words).await?;
                }
                return Ok(());
            }
            Resolution::Unresolved(unresolved) => unresolved,
        };
        let Some(mut action) = unresolved.action.clone().filter(|_| self.models.has_model(Role::Executor)) else {
            if self.models.has_model(Role::Executor) {
                return self.translate_clause(&clause.text).await;
            }
            return Err(self.build_resolution_error(&clause.text, unresolved).await?);
        };
        match self
            .create_executor()
            .choose_element(
                &self.page.0.mask(&clause.text),
                ElementRequirement::for_method(action.method),
                unresolved.candidates.clone(),
            )
            .await?
        {
            Some(element) => {
                action.params["element"] = element.id.into();
                self.execute_action(&clause.text, action, ChosenBy::Executor).await
            }
            None => Err(self
                .build_resolution_error(&clause.text, unresolved)
                .await?
                .hint("the executor model chose none either; use an id")),
        }
    }

    async fn run_instruction(&mut self, instruction: &str) -> Result<()> {
        let mut clauses = VecDeque::from(parse_clauses(instruction));
        if let Some(unknown) =
            clauses.iter().find(|clause| clause.interpretations.is_empty() && !self.models.has_model(Role::Executor))
        {
            return Err(Error::new(
                ErrorKind::Ambiguous,
                format!("{} is unclear", quote_truncated(&unknown.text, 200)),
            )
            .hint(SYNTAX_HINT));
        }
        while let Some(clause) = clauses.pop_front() {
            if let Some(name) = &clause.name_with_next
                && let Some(click) = resolve_exact_name(&self.page, name).await?
            {
                clauses.pop_front();
                self.execute_action(name, click, ChosenBy::Words).await?;
            } else {
                self.run_clause(&clause).await?;
            }
        }
        Ok(())
    }

    /// Renders each step's notices and summary. Only the last result describes the current page state.
    fn render_steps(&self, includes_last_result: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            lines.extend(step.notices.iter().map(|notice| format!("note: {notice}")));
            if includes_last_result && index + 1 == self.steps.len() {
                lines.push(step.text.clone());
            } else {
                lines.push(get_first_line(&step.text).into());
                lines.extend(step.errors.iter().take(3).map(|error| format!("! {error}")));
            }
        }
        lines
    }
}

pub async fn act(host: Arc<dyn Host>, Act { instruction, executor, durable }: Act) -> Result<Reply<Performed>> {
    let is_too_long =
        instruction.len() > MAX_INSTRUCTION_BYTES || crate::instruction::count_words(&instruction) > MAX_WORDS;
    if is_too_long {
        let limits = format!("{MAX_INSTRUCTION_BYTES} bytes, and {MAX_WORDS} words outside quotes");
        return Err(Error::new(ErrorKind::TooLarge, format!("an instruction may have at most {limits}")));
    }
    let page = Page(host.create_internal_host()?);
    let secrets = Secrets::from_references(&instruction);
    let url = if secrets.0.is_empty() { String::new() } else { page.get_url().await? };
    let mut runner = InstructionRunner {
        page,
        confined: Page(host.confined(&secrets.0, &url)?),
        models: Models::for_act(&host, executor)?,
        secrets,
        uses_durable_queries: durable == Some(true),
        steps: Vec::new(),
        last_result: None,
    };
    if let Err(error) = runner.run_instruction(&instruction).await {
        let completed_steps = if runner.steps.is_empty() {
            String::new()
        } else {
            format!("\ndone before that:\n{}", runner.render_steps(false).join("\n"))
        };
        return Err(error.and(completed_steps).with("steps", runner.steps));
    } else if runner.steps.is_empty() {
        return Err(Error::invalid("`instruction` has no command"));
    }
    let text = runner.render_steps(true).join("\n");
    let (model_calls, tokens_used) = runner.models.get_usage();
    let action = runner.last_result.filter(|result| result["outcome"].is_string());
    Ok(Reply::new(text, Performed { steps: runner.steps, action, model_calls, tokens_used }))
}
