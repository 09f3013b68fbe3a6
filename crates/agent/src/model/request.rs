//! Sends one model request, retrying on transient errors.

use std::time::Duration;

use genai::chat::{ChatOptions, ChatRequest, ChatResponse};
use serde_json::Value;
use tabd_protocol::text::{MASK, escape_truncated, quote_truncated};
use tabd_protocol::{Error, ErrorKind, Result};

use super::settings::Model;

const MAX_ATTEMPTS: u32 = 5;
const INITIAL_RETRY_DELAY: Duration = Duration::from_millis(500);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Error codes for an exhausted quota, which providers also send with status 429.
const EXHAUSTED_CODES: [&str; 4] =
    ["insufficient_quota", "credit_balance_exhausted", "spend_limit_exceeded", "spend_limit_reached"];
const SCHEMA_PARAMS: [&str; 5] = ["response_format", "schema", "output_config", "output_format", "grammar"];

/// An optional request feature that a server may reject.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Feature {
    Schema,
    Temperature,
    /// As opposed to `max_completion_tokens`.
    MaxTokens,
}

pub enum Failure {
    Unsupported(Feature),
    Other(Error),
}

/// An error response, in any of the providers' shapes.
#[derive(Default)]
struct ProviderError {
    status: Option<u16>,
    /// The provider's error message.
    message: String,
    /// The `error` object of the body.
    details: Value,
    retry_after: Option<Duration>,
    /// Derived from the `x-should-retry` header or from the transport error.
    should_retry: Option<bool>,
}

impl ProviderError {
    fn from_body(status: Option<u16>, body: &Value, fallback_message: &str) -> Self {
        // Gemini wraps its error in an array.
        let details = body.get(0).unwrap_or(body)["error"].clone();
        let message = details["message"].as_str().or(details.as_str()).unwrap_or(fallback_message).to_owned();
        let delay = details["details"]
            .as_array()
            .into_iter()
            .flatten()
            .find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok());
        let status = status.or_else(|| details["code"].as_u64()?.try_into().ok());
        Self {
            status,
            message,
            retry_after: delay.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            details,
            should_retry: None,
        }
    }

    fn from_library(error: &genai::Error, attempt_count: u32) -> Self {
        use genai::webc::Error::{Reqwest, ResponseFailedStatus};
        let web_error = if let genai::Error::WebModelCall { webc_error, .. } = error { Some(webc_error) } else { None };
        match web_error {
            Some(ResponseFailedStatus { status, body, .. }) => {
                let parsed =
                    Self::from_body(Some(status.as_u16()), &serde_json::from_str(body).unwrap_or_default(), body);
                let get_header = |name: &str| error.headers()?.get(name)?.to_str().ok();
                let get_number = |name: &str| get_header(name)?.parse::<f64>().ok();
                let seconds = get_number("retry-after-ms")
                    .map(|milliseconds| milliseconds / 1000.0)
                    .or_else(|| get_number("retry-after"));
                Self {
                    retry_after: seconds
                        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
                        .or(parsed.retry_after),
                    should_retry: get_header("x-should-retry").and_then(|value| value.parse().ok()),
                    ..parsed
                }
            }
            Some(Reqwest(error)) => {
                let root = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source()).last();
                let message = format!("cannot be reached: {}", root.map(ToString::to_string).unwrap_or_default());
                Self { message, should_retry: Some(!error.is_connect() && !error.is_builder()), ..Self::default() }
            }
            _ => Self {
                message: "gave a response that is not its API's".into(),
                should_retry: Some(attempt_count == 1),
                ..Self::default()
            },
        }
    }

    fn describe(&self) -> String {
        match self.status {
            Some(status) => format!("answered {status}: {}", quote_truncated(&self.message, 400)),
            None if self.details.is_null() => self.message.clone(),
            None => format!("answered with an error: {}", quote_truncated(&self.message, 400)),
        }
    }

    fn find_unsupported_feature(&self, options: &ChatOptions) -> Option<Feature> {
        let mentions_param = |param: &str| {
            self.details["param"].as_str().is_some_and(|named| named.contains(param)) || self.message.contains(param)
        };
        let features = [
            (Feature::Temperature, options.temperature.is_some() && mentions_param("temperature")),
            (
                Feature::MaxTokens,
                options.max_tokens.is_some()
                    && (self.details["param"] == "max_tokens" || mentions_param("max_completion_tokens")),
            ),
            (Feature::Schema, options.response_format.is_some() && SCHEMA_PARAMS.into_iter().any(mentions_param)),
        ];
        features
            .into_iter()
            .find(|(_, is_named)| *is_named && matches!(self.status, Some(400 | 422)))
            .map(|(feature, _)| feature)
    }

    /// Returns the delay before the next attempt, or `None` if the request must not be retried.
    fn get_retry_delay(&self, attempt_count: u32) -> Option<Duration> {
        let codes = [&self.details["code"], &self.details["type"], &self.details["details"]["error_code"]];
        let is_exhausted = codes
            .iter()
            .filter_map(|code| code.as_str())
            .any(|code| EXHAUSTED_CODES.iter().any(|known| code.ends_with(known)));
        let is_transient =
            self.should_retry.unwrap_or(matches!(self.status, Some(408 | 409 | 429 | 500..))) && !is_exhausted;
        let backoff = INITIAL_RETRY_DELAY.mul_f64(f64::from(1 << (attempt_count - 1)) * (0.75 + fastrand::f64() / 4.0));
        let delay = self.retry_after.unwrap_or(backoff);
        (is_transient && attempt_count < MAX_ATTEMPTS && delay <= MAX_RETRY_DELAY).then_some(delay)
    }
}

fn build_client(model: &Model) -> Result<genai::Client> {
    let is_local = model.url.host_str().is_some_and(|host| ["localhost", "127.0.0.1", "[::1]"].contains(&host));
    // Following a redirect would send the API key to another server.
    let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
    let to_error = |cause: String| Error::new(ErrorKind::Model, format!("cannot make an HTTP client: {cause}"));
    let http = if is_local { http.no_proxy() } else { http }.build().map_err(|error| to_error(error.to_string()))?;
    genai::Client::builder().with_reqwest(http).build().map_err(|error| to_error(error.to_string()))
}

pub async fn send_with_retry(
    model: &Model,
    request: &ChatRequest,
    options: &ChatOptions,
    report_retry: impl Fn(String),
) -> Result<ChatResponse, Failure> {
    let client = build_client(model).map_err(Failure::Other)?;
    for attempt_count in 1.. {
        let error = match client.exec_chat(model.to_service_target(), request.clone(), Some(options)).await {
            // OpenRouter reports errors under status 200.
            Ok(response) => match response.captured_raw_body.as_ref().filter(|body| !body["error"].is_null()) {
                Some(body) => ProviderError::from_body(None, body, &body["error"].to_string()),
                None => return Ok(response),
            },
            Err(error) => ProviderError::from_library(&error, attempt_count),
        };
        if let Some(feature) = error.find_unsupported_feature(options) {
            return Err(Failure::Unsupported(feature));
        }
        let mut description = error.describe();
        if let Some(key) = &model.key {
            description = description.replace(key, MASK);
        }
        let message = format!(
            "the model {} at {} {description}",
            escape_truncated(&model.name, 80),
            model.url.origin().ascii_serialization()
        );
        let status = error.status;
        let Some(retry_delay) = error.get_retry_delay(attempt_count) else {
            let error = Error::new(ErrorKind::Model, message).with("status", status);
            return Err(Failure::Other(if matches!(status, Some(401 | 403)) {
                error.hint("check the key")
            } else {
                error
            }));
        };
        report_retry(format!("{message}; trying again in {:.1} s", retry_delay.as_secs_f64()));
        tokio::time::sleep(retry_delay).await;
    }
    unreachable!("the tries are limited")
}
