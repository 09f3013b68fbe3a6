//! Finishes a run: extracts the answer and data, saves the task file and builds the report.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tabd_protocol::host::RecordedStep;
use tabd_protocol::methods::{AgentResult, Ending, Read, RecordStop, Turn, Values};
use tabd_protocol::text::{count, escape_truncated, lines_within, truncate};
use tabd_protocol::{Error, Reply, Result};

use super::journal::format_step_summary;
use super::{Run, StepError, StepResult};
use crate::model::{Role, remove_rejected_nulls};
use crate::page::get_first_line;
use crate::prompt;

const CHUNK_BYTES: usize = 12_000;
const MAX_CHUNKS: usize = 4;
const ANSWER_BYTES: usize = 2000;
const STEPS_BYTES: usize = 2500;
const MAX_CONTEXT_TURNS: usize = 10;
const FINAL_CHECK_TIMEOUT: Duration = Duration::from_millis(300);

/// The caller's optional JSON Schema and its validator.
pub struct Extraction(Option<(Value, jsonschema::Validator)>);

impl Extraction {
    pub fn new(schema: Option<Values>) -> Result<Self> {
        let compile_schema = |schema: Value| {
            let validator =
                jsonschema::validator_for(&schema).map_err(|error| Error::invalid(format!("`schema`: {error}")))?;
            Ok((schema, validator))
        };
        schema.map(|schema| compile_schema(schema.into())).transpose().map(Self)
    }

    fn parse_response(&self, mut answer: Value) -> std::result::Result<Option<Answer>, String> {
        let text = answer["answer"].as_str().ok_or("it has no text `answer`")?.to_owned();
        if answer["found"] == false {
            return Ok(None);
        }
        let data = self.0.as_ref().map(|(_, validator)| {
            let mut data = answer["data"].take();
            remove_rejected_nulls(&mut data, validator);
            let validation_error = validator
                .validate(&data)
                .err()
                .map(|error| format!("`data{}`: {}", error.instance_path(), truncate(&error.to_string(), 300)));
            validation_error.map_or(Ok(data), Err)
        });
        Ok(Some(Answer { text, data: data.transpose()? }))
    }
}

pub struct Answer {
    text: String,
    data: Option<Value>,
}

impl Run {
    /// If `needs_answer` is false, summarizes the last step without a model call.
    pub(super) async fn extract_answer(&mut self, extraction: &Extraction) -> StepResult<Answer> {
        if !self.needs_answer {
            let last = self.journal.steps.iter().rfind(|step| step.method != "dismiss_overlays");
            let text = last.map_or("Nothing had to be done.".into(), |last| {
                format!("Done; the last step: {}", get_first_line(&last.text))
            });
            return Ok(Answer { text, data: None });
        }
        self.collect_secrets().await;
        let mut offset = Some(0);
        let mut content = prompt::capture_snapshot(&self.page).await? + "\n\n";
        for _ in 0..MAX_CHUNKS {
            let chunk = self.page.call_typed(Read { offset, limit: Some(CHUNK_BYTES), ..Read::default() }).await?.data;
            content += chunk.content.as_str();
            let context = self.params.context.as_deref().unwrap_or_default();
            let schema = extraction.0.as_ref().map(|(schema, _)| schema);
            offset = chunk.next_offset;
            // Structured data may span chunks, so accumulate them into one prompt.
            if schema.is_some() && offset.is_some() && content.len() < CHUNK_BYTES * MAX_CHUNKS {
                continue;
            }
            let prompt = prompt::build_answer_prompt(&self.params.goal, context, &std::mem::take(&mut content), schema);
            if let Some(mut answer) =
                self.models.request_json(Role::Planner, prompt, |answer| extraction.parse_response(answer)).await?
            {
                if schema.is_some() && offset.is_some() {
                    answer.text.push_str(" (Only the start of a long page was read.)");
                }
                return Ok(answer);
            } else if offset.is_none() || schema.is_some() {
                break;
            }
        }
        Err(StepError::fatal(Ending::GaveUp, "the model found no answer on the page"))
    }

    fn save_task_file(&mut self) -> Option<Result<Reply<tabd_protocol::methods::SavedFile>>> {
        let path = self.params.save.clone()?;
        let mut observed = std::mem::take(&mut self.journal.observed);
        let tab = observed.last().map_or(1, |last| last.tab);
        let last = |method: &str, params: &Value| RecordedStep {
            method: method.into(),
            params: params.as_object().cloned().unwrap_or_default(),
            tab,
            url_before: self.checkpoint_url.clone(),
            ..RecordedStep::default()
        };
        observed.extend(self.criteria.iter().map(|criterion| last("expect", criterion)));
        observed.extend(self.needs_answer.then(|| last("read", &json!({}))));
        Some(self.caller_page.0.save_task(&observed, RecordStop { path, name: self.params.id.clone() }))
    }

    pub(super) async fn build_report(
        &mut self,
        outcome: StepResult<Answer>,
        trace: Option<String>,
        started: Instant,
    ) -> Reply<AgentResult> {
        let requires_login =
            async |run: &Self| tokio::time::timeout(FINAL_CHECK_TIMEOUT, run.is_at_login_wall()).await.unwrap_or(false);
        let (ending, Answer { text, data }) = match outcome {
            Ok(answer) => (Ending::Done, answer),
            Err(mut step_error) => {
                let is_external_cause = matches!(
                    step_error.ending,
                    Ending::Captcha | Ending::ModelError | Ending::TimeLimit | Ending::TokenLimit
                );
                if !is_external_cause && requires_login(self).await {
                    step_error = self.build_login_error();
                }
                (step_error.ending, Answer { text: step_error.reason, data: None })
            }
        };
        let success = ending == Ending::Done;
        let answer = truncate(&text, ANSWER_BYTES).into_owned();
        let verified = success && !self.criteria.is_empty();
        let saved = if success { self.save_task_file() } else { None };
        let mut lines = vec![match (success, verified) {
            (true, true) => "succeeded, and the criteria hold".into(),
            (true, false) => "finished, unverified: no criteria were given".into(),
            (false, _) => format!("failed ({ending})"),
        }];
        lines.push(format!("answer: {}", escape_truncated(&answer, ANSWER_BYTES)));
        lines.extend(data.iter().map(|data| format!("data: {}", escape_truncated(&data.to_string(), ANSWER_BYTES))));
        let steps: Vec<String> =
            self.journal.steps.iter().zip(1..).map(|(step, number)| format_step_summary(step, number)).collect();
        lines.extend((!steps.is_empty()).then(|| lines_within(&steps, STEPS_BYTES, "see `steps` in the JSON")));
        lines.extend(saved.iter().map(|saved| {
            saved.as_ref().map_or_else(|error| format!("not saved: {}", error.message), |saved| saved.text.clone())
        }));
        let (model_calls, tokens_used) = self.models.get_usage();
        let trace_hint = trace.as_ref().map(|path| format!("; tabd trace show {path}")).unwrap_or_default();
        lines.push(format!(
            "{}, {}{trace_hint}",
            count(model_calls as usize, "model call"),
            count(tokens_used.total as usize, "token")
        ));
        let mut context = self.params.context.take().unwrap_or_default();
        context.push(Turn { goal: self.params.goal.clone(), answer: answer.clone() });
        let url = tokio::time::timeout(FINAL_CHECK_TIMEOUT, self.page.get_url()).await;
        let result = AgentResult {
            id: self.params.id.clone().unwrap_or_else(|| std::iter::repeat_with(fastrand::lowercase).take(8).collect()),
            success,
            verified,
            ending,
            answer,
            data,
            url: url.ok().and_then(Result::ok).unwrap_or_default(),
            steps: std::mem::take(&mut self.journal.steps),
            fallback_used: self.fallback_used,
            replans: self.replans,
            model_calls,
            tokens_used,
            duration_ms: started.elapsed().as_millis() as u64,
            trace,
            saved: saved.and_then(Result::ok).map(|saved| saved.data.path),
            context: context.split_off(context.len().saturating_sub(MAX_CONTEXT_TURNS)),
        };
        Reply::new(lines.join("\n"), result)
    }
}
