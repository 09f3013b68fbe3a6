//! The isolated world of one document, and the commands that call into it.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tabd_cdp::domains::runtime::{CallArgument, CallFunctionOnParams, ReleaseObjectGroupParams};
use tabd_cdp::types::Evaluation;
use tabd_cdp::{CdpSession, Pending};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, Result};

use super::PageCall;

/// Names one document of one frame for good.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct DocumentId {
    pub tab: String,
    pub frame: String,
    pub unique_context_id: String,
}

#[derive(Clone)]
pub struct ExecutionContext {
    pub id: Arc<DocumentId>,
    pub cdp: CdpSession,
    pub context_id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PageResponse<T> {
    Value(T),
    /// The page has elements that may host a closed shadow root or a frame, and must be told which do.
    Probe(CandidateHosts),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CandidateHosts {
    Few,
    /// So many that the page's markup is quicker to search than they are to describe.
    Many,
}

impl<T: DeserializeOwned> PageResponse<T> {
    pub fn decode(evaluation: Evaluation) -> Result<Self> {
        let Some(Value::String(text)) = evaluation.result.value else {
            let exception = evaluation.exception_details.and_then(|details| details.exception).unwrap_or_default();
            let description = escape_truncated(&exception.description.unwrap_or_default(), 600);
            return Err(Error::internal(format_args!("tabd's script failed in the page: {description}"))
                .with("exception", exception.class_name));
        };
        let mut bytes = text.into_bytes();
        tabd_cdp::repair_surrogates(&mut bytes);
        serde_json::from_slice(&bytes)
            .map_err(|error| Error::internal(format_args!("cannot decode the page's response: {error}")))
    }
}

pub fn to_arguments(values: impl IntoIterator<Item = Value>) -> Option<Vec<CallArgument>> {
    Some(values.into_iter().map(|value| CallArgument { value: Some(value), ..CallArgument::default() }).collect())
}

impl ExecutionContext {
    /// The group of the handles that the call which holds the tab's action lock is using.
    pub const OBJECT_GROUP: &str = "tabd-element";

    pub fn is_main_frame(&self) -> bool {
        self.id.frame == self.id.tab
    }

    pub fn release_objects(&self) {
        self.cdp.send(ReleaseObjectGroupParams::new(Self::OBJECT_GROUP));
    }

    /// The command that runs a function here. Its result is a handle in `object_group`.
    pub fn build_call(
        &self,
        function: &str,
        arguments: impl IntoIterator<Item = Value>,
        object_group: Option<&str>,
    ) -> CallFunctionOnParams {
        CallFunctionOnParams {
            unique_context_id: Some(self.id.unique_context_id.clone()),
            arguments: to_arguments(arguments),
            object_group: object_group.map(String::from),
            ..CallFunctionOnParams::new(function)
        }
    }

    /// Sends a call. Unless `is_probed`, the page may respond by asking for a probe.
    pub fn send_call<C: PageCall>(&self, request: &C, is_probed: bool) -> Pending<Evaluation> {
        tracing::trace!(name = C::NAME, "page call");
        let call = self.build_call(
            "(...args) => tabd.call(...args)",
            [C::NAME.into(), json!(request), is_probed.into()],
            None,
        );
        self.cdp.request(CallFunctionOnParams { await_promise: Some(true), return_by_value: Some(true), ..call })
    }

    /// Sends a call whose response is not read.
    pub fn send(&self, request: impl PageCall) -> Pending<Evaluation> {
        self.send_call(&request, true)
    }

    /// Makes a call on behalf of no client, so with no deadline.
    pub async fn evaluate_without_deadline<C: PageCall>(&self, request: C) -> Option<C::Response> {
        match PageResponse::decode(self.send(request).await.ok()?).ok()? {
            PageResponse::Value(value) => Some(value),
            PageResponse::Probe(_) => None,
        }
    }
}
