//! Typed access to the page through the dispatcher.

use std::sync::Arc;

use serde_json::Value;
use tabd_protocol::element::{Element, Target};
use tabd_protocol::host::{Host, Task};
use tabd_protocol::methods::{self, CurrentTab, Fingerprint, Holds, Identify, Query, Read, ReadFormat};
use tabd_protocol::{Common, Method, Response, Result, decode, strip_notices};

/// A method and its params.
#[derive(Debug, Clone, PartialEq)]
pub struct Action {
    pub method: &'static str,
    pub params: Value,
}

impl Action {
    pub fn new(method: &'static str, params: Value) -> Self {
        Self { method, params }
    }
}

pub fn list_notices(result: &Value) -> Vec<String> {
    serde::Deserialize::deserialize(&result["notices"]).unwrap_or_default()
}

/// Returns the result's text without its leading notice lines.
pub fn get_result_text(result: &Value) -> &str {
    let notice_count = result["notices"].as_array().map_or(0, Vec::len);
    strip_notices(result["text"].as_str().unwrap_or_default(), notice_count)
}

pub fn get_first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

#[derive(Clone)]
pub struct Page(pub Arc<dyn Host>);

impl Page {
    pub async fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.0.call(method, params).await
    }

    pub fn call_typed<M: Method>(&self, params: M) -> Task<'_, Response<M::Output>> {
        self.0.call_typed(params, Common::default())
    }

    pub fn call_with_timeout<M: Method>(&self, params: M, timeout_ms: u64) -> Task<'_, Response<M::Output>> {
        self.0.call_typed(params, Common { timeout_ms: Some(timeout_ms), ..Common::default() })
    }

    pub async fn query(&self, query: &str) -> Result<Vec<Element>> {
        Ok(self.call_typed(Query { query: query.into(), limit: None }).await?.data.elements)
    }

    pub async fn get_url(&self) -> Result<String> {
        Ok(self.call_typed(CurrentTab {}).await?.data.url)
    }

    /// Returns the page's text with no size limit.
    pub async fn read_text(&self) -> Result<String> {
        let params = Read { format: Some(ReadFormat::Text), limit: Some(0), ..Read::default() };
        Ok(self.call_typed(params).await?.data.content)
    }

    pub async fn identify_element(&self, element: Target) -> Result<Fingerprint> {
        let fingerprints = self.call_typed(Identify { element, all: None }).await?.data.elements;
        Ok(fingerprints.into_iter().next().unwrap_or_default())
    }

    /// Evaluates each predicate once, without waiting.
    pub async fn evaluate_predicates(&self, predicates: &[Value]) -> Result<Vec<bool>> {
        let params = Holds { predicates: decode(Value::from(predicates))? };
        Ok(self.call_typed(params).await?.data.holds)
    }

    /// Returns the params with element ids replaced by durable queries, and the elements' fingerprints.
    pub async fn pin_action(&self, action: &Action) -> Result<(Value, Vec<Fingerprint>)> {
        let mut params = action.params.clone();
        let mut elements = Vec::new();
        let pointers = methods::find_method(action.method).map(|method| method.list_element_pointers(&params));
        for pointer in pointers.unwrap_or_default() {
            let Some(param) = params.pointer_mut(&pointer).filter(|param| param.is_number()) else { continue };
            let element = self.identify_element(decode::<Target>(param.clone())?).await?;
            if let Some(query) = &element.query {
                *param = query.as_str().into();
            }
            elements.push(element);
        }
        Ok((params, elements))
    }
}
