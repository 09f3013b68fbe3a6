//! Requests JSON from a model and tracks token usage.

mod request;
mod schema;
mod settings;

use std::sync::Arc;
use std::time::Instant;

use genai::chat::{ChatMessage, ChatOptions, ChatRequest, ChatResponse, ContentPart, JsonSpec, StopReason};
use parking_lot::Mutex;
use serde_json::Value;
use tabd_protocol::host::{Host, Note};
use tabd_protocol::methods::{RunAgent, TokensUsed};
use tabd_protocol::text::{quote_truncated, truncate};
use tabd_protocol::{Error, ErrorKind, Result};

use self::request::{Failure, Feature};
pub use self::schema::{make_optional_nullable, remove_rejected_nulls};
use self::settings::{CONFIGURATION_HINT, Settings};

pub const DEFAULT_MAX_TOKENS: u64 = 200_000;
/// The output token limit, which includes the reasoning tokens of some models.
const INITIAL_OUTPUT_TOKENS: u32 = 4096;
const MAX_ATTEMPTS: u32 = 3;
const BYTES_PER_TOKEN: usize = 4;
/// An upper bound on average bytes per token, after consecutive duplicate bytes are removed.
const MAX_BYTES_PER_TOKEN: usize = 8;
/// A server that truncates a prompt keeps about half of a context of at least 2,048 tokens.
const MIN_TRUNCATED_TOKENS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Planner,
    Executor,
    Vision,
}

impl Role {
    pub fn name(self) -> &'static str {
        ["planner", "executor", "vision"][self as usize]
    }
}

pub struct Prompt {
    /// The name of the schema, and of the call in a trace.
    pub name: &'static str,
    pub system: String,
    pub user: String,
    /// A JPEG, in base64.
    pub screenshot: Option<String>,
    /// `Null` if the response is validated only after it is received.
    pub schema: Value,
    /// `schema` with length limits, which small models need to terminate. Not all providers support them.
    pub bounded_schema: Option<Value>,
}

#[derive(Default)]
struct ModelUsage {
    calls: u32,
    tokens: TokensUsed,
    /// The features that each role's server rejected. `Feature::Schema` is tracked per prompt name.
    unsupported: Vec<(Role, Feature, &'static str)>,
}

pub struct Models {
    host: Arc<dyn Host>,
    /// Indexed by `Role`.
    specs: [Option<String>; 3],
    max_tokens: u64,
    is_quiet: bool,
    usage: Mutex<ModelUsage>,
}

/// Extracts the first JSON object in `text`. Without a schema, a model may add prose or a code fence.
fn extract_json(text: &str) -> Result<Value, String> {
    let text = text.rsplit("</think>").next().unwrap_or(text);
    let start = text.find('{').ok_or("it has no JSON object")?;
    let first = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next();
    first.transpose().map(Option::unwrap_or_default).map_err(|error| format!("it is not JSON: {error}"))
}

/// Ollama truncates the start of a prompt that exceeds its context window, and reports that only in its log.
fn check_prompt_truncation(model_name: &str, prompt: &Prompt, response: &ChatResponse) -> Result<()> {
    let Some(read_tokens) = response.usage.prompt_tokens.and_then(|tokens| usize::try_from(tokens).ok()) else {
        return Ok(());
    };
    let mut bytes = [prompt.system.as_bytes(), prompt.user.as_bytes()].concat();
    bytes.dedup();
    if read_tokens < MIN_TRUNCATED_TOKENS || read_tokens * MAX_BYTES_PER_TOKEN >= bytes.len() {
        return Ok(());
    }
    let message = format!(
        "the server of the model {} truncated the prompt: it read {read_tokens} of about {} tokens",
        quote_truncated(model_name, 80),
        bytes.len() / BYTES_PER_TOKEN
    );
    Err(Error::new(ErrorKind::Model, message)
        .hint("give the model a larger context, as with OLLAMA_CONTEXT_LENGTH=32768"))
}

impl Models {
    fn new(host: &Arc<dyn Host>, requested: [Option<String>; 3], max_tokens: u64, is_quiet: bool) -> Result<Self> {
        let settings = Settings { caller: host.caller(), config: host.models() };
        let [planner, executor, vision] = requested;
        let specs = [
            settings.select_spec(Role::Planner, planner)?,
            settings.select_spec(Role::Executor, executor)?,
            settings.select_spec(Role::Vision, vision)?,
        ];
        Ok(Self { host: host.clone(), specs, max_tokens, is_quiet, usage: Mutex::default() })
    }

    pub fn for_act(host: &Arc<dyn Host>, executor: Option<String>) -> Result<Self> {
        Self::new(host, [None, executor, None], DEFAULT_MAX_TOKENS, false)
    }

    /// Fails if a required model or its API key is missing. The executor defaults to the planner.
    pub fn for_run(host: &Arc<dyn Host>, params: &RunAgent) -> Result<Self> {
        let requested = [&params.planner, &params.executor, &params.vision]
            .map(|role_spec| role_spec.clone().or(params.model.clone()));
        let mut models =
            Self::new(host, requested, params.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS), params.quiet == Some(true))?;
        models.specs[1] = models.specs[1].take().or(models.specs[0].clone());
        models.resolve_model(Role::Planner)?;
        models.resolve_model(Role::Executor)?;
        Ok(models)
    }

    fn resolve_model(&self, role: Role) -> Result<settings::Model> {
        let missing_model_error =
            || Error::new(ErrorKind::Model, format!("no {} model is set", role.name())).hint(CONFIGURATION_HINT);
        let settings = Settings { caller: self.host.caller(), config: self.host.models() };
        settings.resolve(self.specs[role as usize].as_ref().ok_or_else(missing_model_error)?)
    }

    pub fn is_self_hosted(&self, role: Role) -> Result<bool> {
        Ok(self.resolve_model(role)?.is_self_hosted)
    }

    pub fn has_model(&self, role: Role) -> bool {
        self.specs[role as usize].is_some()
    }

    pub fn get_usage(&self) -> (u32, TokensUsed) {
        let usage = self.usage.lock();
        (usage.calls, usage.tokens)
    }

    /// Estimates usage from text length if the server reports none, so that `max_tokens` still applies.
    fn record_usage(&self, response: &ChatResponse, prompt: &Prompt) -> String {
        let tokens = |reported: Option<i32>, bytes: usize| {
            reported.and_then(|tokens| u64::try_from(tokens).ok()).unwrap_or((bytes / BYTES_PER_TOKEN) as u64)
        };
        let input = tokens(response.usage.prompt_tokens, prompt.system.len() + prompt.user.len());
        let output = tokens(response.usage.completion_tokens, response.first_text().map_or(0, str::len));
        let usage = &mut *self.usage.lock();
        usage.calls += 1;
        usage.tokens = TokensUsed {
            input: usage.tokens.input + input,
            output: usage.tokens.output + output,
            total: usage.tokens.total + input + output,
        };
        format!("{input} tokens in, {output} out")
    }

    async fn send_request(
        &self,
        role: Role,
        prompt: &Prompt,
        request: &ChatRequest,
        output_token_limit: u32,
    ) -> Result<(ChatResponse, String)> {
        let model = self.resolve_model(role)?;
        let remaining_tokens = self.max_tokens.saturating_sub(self.get_usage().1.total);
        let remaining_tokens =
            remaining_tokens.saturating_sub(((prompt.system.len() + prompt.user.len()) / BYTES_PER_TOKEN) as u64);
        if remaining_tokens == 0 {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("the next model call would pass the limit of {} tokens", self.max_tokens),
            )
            .with("maxTokens", self.max_tokens));
        }
        let report_retry = |message: String| {
            if !self.is_quiet {
                self.host.progress(message);
            }
        };
        let to_key = |feature: Feature| (role, feature, if feature == Feature::Schema { prompt.name } else { "" });
        let is_supported = |feature: Feature| !self.usage.lock().unsupported.contains(&to_key(feature));
        let max_tokens = output_token_limit.min(u32::try_from(remaining_tokens).unwrap_or(output_token_limit));
        loop {
            let mut options = ChatOptions::default().with_capture_raw_body(true);
            let mut extra_body = serde_json::json!({"model": model.name});
            if is_supported(Feature::MaxTokens) {
                options.max_tokens = Some(max_tokens);
            } else {
                extra_body["max_completion_tokens"] = max_tokens.into();
            }
            options.extra_body = Some(extra_body);
            if is_supported(Feature::Schema) && !prompt.schema.is_null() {
                let schema = prompt.bounded_schema.as_ref().filter(|_| model.is_self_hosted).unwrap_or(&prompt.schema);
                options = options.with_response_format(JsonSpec::new(prompt.name, schema.clone()));
            }
            // Hosted reasoning models reject `temperature`.
            options.temperature = (model.is_self_hosted && is_supported(Feature::Temperature)).then_some(0.0);
            match request::send_with_retry(&model, request, &options, report_retry).await {
                Ok(response) => {
                    let usage_summary = format!("{}, {}", model.name, self.record_usage(&response, prompt));
                    return check_prompt_truncation(&model.name, prompt, &response).map(|()| (response, usage_summary));
                }
                Err(Failure::Unsupported(feature)) => self.usage.lock().unsupported.push(to_key(feature)),
                Err(Failure::Other(error)) => return Err(error),
            }
        }
    }

    /// If `parse_response` fails, sends its error to the model and retries.
    pub async fn request_json<T>(
        &self,
        role: Role,
        prompt: Prompt,
        parse_response: impl Fn(Value) -> Result<T, String>,
    ) -> Result<T> {
        self.request_json_with_attempts(MAX_ATTEMPTS, role, prompt, parse_response).await
    }

    pub async fn request_json_with_attempts<T>(
        &self,
        max_attempts: u32,
        role: Role,
        prompt: Prompt,
        parse_response: impl Fn(Value) -> Result<T, String>,
    ) -> Result<T> {
        let screenshot =
            prompt.screenshot.iter().map(|data| ContentPart::from_binary_base64("image/jpeg", data.as_str(), None));
        let user = match prompt.screenshot {
            Some(_) => ChatMessage::user(screenshot.chain([ContentPart::from_text(&prompt.user)]).collect::<Vec<_>>()),
            None => ChatMessage::user(&prompt.user),
        };
        let mut request = ChatRequest::new(vec![user]).with_system(&prompt.system);
        let mut output_token_limit = INITIAL_OUTPUT_TOKENS;
        let mut validation_error = String::new();
        for _ in 0..max_attempts.min(MAX_ATTEMPTS) {
            let started = Instant::now();
            let (response, usage_summary) = self.send_request(role, &prompt, &request, output_token_limit).await?;
            let text = response.content.joined_texts().unwrap_or_default();
            // Providers put the refusal reason in fields that `genai` discards.
            let refusal = response.captured_raw_body.as_ref().and_then(|body| {
                body["choices"][0]["message"]["refusal"].as_str().or(body["stop_details"]["explanation"].as_str())
            });
            let has_declined = refusal.is_some_and(|explanation| !explanation.is_empty())
                || matches!(response.stop_reason, Some(StopReason::ContentFilter(_)));
            let outcome = match &response.stop_reason {
                _ if has_declined => Err(format!(
                    "the {} model declined: {}",
                    role.name(),
                    quote_truncated(refusal.unwrap_or(&text), 300)
                )),
                Some(StopReason::MaxTokens(_)) => Err("it was cut off".into()),
                _ => extract_json(&text).and_then(&parse_response),
            };
            let rejection_suffix = outcome
                .as_ref()
                .err()
                .map(|validation_error| format!("\n\nRefused: {validation_error}"))
                .unwrap_or_default();
            let title = format!("{}: {} ({usage_summary})", role.name(), prompt.name);
            self.host.note(Note {
                session: None,
                kind: "model",
                title,
                text: format!("{text}{rejection_suffix}"),
                prompt: Some(prompt.user.clone()),
                is_ok: outcome.is_ok(),
                started,
            });
            validation_error = match outcome {
                Ok(value) => return Ok(value),
                Err(validation_error) => validation_error,
            };
            match response.stop_reason {
                _ if has_declined => return Err(Error::new(ErrorKind::Model, validation_error)),
                Some(StopReason::MaxTokens(_)) => output_token_limit *= 2,
                _ => {
                    let previous_response = Some(truncate(text.trim(), 4000))
                        .filter(|previous_response| !previous_response.is_empty())
                        .unwrap_or("(nothing)".into());
                    let correction = format!(
                        "That answer cannot be used: {validation_error}. Answer again, with only the JSON object."
                    );
                    request = request
                        .append_message(ChatMessage::assistant(&*previous_response))
                        .append_message(ChatMessage::user(correction));
                }
            }
        }
        Err(Error::new(
            ErrorKind::Model,
            format!("the {} model gave no usable answer: {}", role.name(), quote_truncated(&validation_error, 300)),
        )
        .with("answers", MAX_ATTEMPTS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_extracted_from_prose_and_reasoning() {
        assert_eq!(
            extract_json("<think>{no}</think>Sure:\n```json\n{\"a\": 1}\n``` {}"),
            Ok(serde_json::json!({"a": 1}))
        );
        assert!(extract_json("{\"a\": ").is_err() && extract_json("none").is_err());
    }
}
