//! Finds an element's style rules and event listeners, and the source location of each.

use futures_util::future::try_join_all;
use tabd_cdp::domains::dom::{
    BackendNodeId, DescribeNodeParams, GetDocumentParams, NodeId, RequestNodeParams, ResolveNodeParams,
};
use tabd_cdp::domains::dom_debugger::GetEventListenersParams;
use tabd_cdp::domains::runtime::{CallFunctionOnParams, GetPropertiesParams, RemoteObjectId};
use tabd_cdp::domains::{css, debugger, dom};
use tabd_cdp::types::{CssRule, PropertyList, RemoteObject, ScriptLocation};
use tabd_protocol::methods::{Listener, SourcePlace, StyleRule};
use tabd_protocol::{LogError, Result};

use super::cascade::resolve_cascade;
use crate::call_context::CallContext;
use crate::console::to_ordinal;
use crate::injected::ExecutionContext;
use crate::tab::Tab;

const MAX_PATH_LENGTH: usize = 20;
/// The event types that ancestors commonly handle by delegation.
const DELEGATED_EVENTS: [&str; 6] = ["click", "submit", "input", "change", "keydown", "pointerdown"];
const GET_REACT_PROPS: &str =
    "function () { return this[Object.keys(this).find((name) => name.startsWith('__reactProps$'))] ?? {} }";

/// A DOM listener or a React handler, before its script's URL is known.
struct EventHandler {
    event: String,
    location: Option<ScriptLocation>,
}

impl EventHandler {
    fn get_script_id(&self) -> &str {
        self.location.as_ref().map_or("", |location| location.script_id.as_str())
    }
}

/// Enables the CSS and Debugger domains as needed, and disables them on drop, as they are expensive to leave on.
pub(super) struct SourceInspector<'a> {
    pub tab: &'a Tab,
    pub document: &'a ExecutionContext,
}

impl Drop for SourceInspector<'_> {
    fn drop(&mut self) {
        let cdp = &self.document.cdp;
        self.document.release_objects();
        cdp.send(debugger::DisableParams::default());
        cdp.send(css::DisableParams::default());
        // Restarting the DOM domain frees its node ids. The overlay needs it enabled.
        cdp.send(dom::DisableParams::default());
        if !self.tab.is_adopted() {
            cdp.send(dom::EnableParams::default());
        }
        self.tab.sources.end_inspection();
    }
}

fn get_handle(object: &RemoteObject) -> RemoteObjectId {
    RemoteObjectId::new(object.object_id.clone().unwrap_or_default())
}

impl SourceInspector<'_> {
    /// The URL of each handler's script. They are cached, because they need the debugger, which is slow to start.
    async fn get_script_urls(&self, call: &CallContext, handlers: &[EventHandler]) -> Result<Vec<String>> {
        let catalog = &self.tab.sources;
        let cdp = &self.document.cdp;
        let keys: Vec<_> =
            handlers.iter().map(|handler| (self.document.id.clone(), handler.get_script_id().to_owned())).collect();
        let cached: Option<Vec<String>> = keys.iter().map(|key| catalog.get_cached_script_url(key)).collect();
        if let Some(urls) = cached {
            return Ok(urls);
        }
        cdp.send(debugger::EnableParams::default());
        self.tab.wait_for_response(call, cdp, cdp.send(debugger::SetSkipAllPausesParams::new(true))).await?;
        let urls: Vec<String> = handlers
            .iter()
            .map(|handler| catalog.get_script_url(handler.get_script_id()).unwrap_or_default())
            .collect();
        catalog.set_cached_script_urls(keys.into_iter().zip(urls.clone()).collect());
        Ok(urls)
    }

    /// Vite's development server puts each file in its own style element, with the path in an attribute.
    async fn find_vite_path(&self, call: &CallContext, owner_node: Option<i64>) -> Option<String> {
        let command =
            DescribeNodeParams { backend_node_id: Some(BackendNodeId::new(owner_node?)), ..Default::default() };
        let owner = self.tab.request_in(call, &self.document.cdp, command).await.log_error()?;
        owner.node.attributes.chunks(2).find(|pair| pair[0] == "data-vite-dev-id")?.get(1).cloned()
    }

    async fn find_rule_location(&self, call: &CallContext, rule: Option<&CssRule>) -> Option<SourcePlace> {
        let rule = rule?;
        let sheet = self.tab.sources.get_style_sheet(rule.style_sheet_id.as_deref()?)?;
        let range = rule.selector_list.selectors.first().and_then(|selector| selector.range.as_ref());
        let line = to_ordinal(range.map_or(0, |range| range.start_line));
        let column = to_ordinal(range.map_or(0, |range| range.start_column));
        let url = if sheet.source_url.is_empty() { self.tab.url() } else { sheet.source_url.clone() };
        let mut location = SourcePlace { url, line, column, ..SourcePlace::default() };
        let vite_path = self.find_vite_path(call, sheet.owner_node).await;
        let reference = sheet.source_map_url.as_deref().unwrap_or_default();
        if !reference.is_empty() && self.tab.map_by_reference(call, &mut location, reference).await.is_some() {
            return Some(location);
        }
        if let Some(path) = vite_path {
            location.url = path;
        } else if sheet.is_inline {
            location.column = column.saturating_add(if line == 1 { sheet.start_column as u32 } else { 0 });
            location.line = line.saturating_add(sheet.start_line as u32);
        } else if sheet.is_constructed || sheet.is_mutable || sheet.source_url.is_empty() {
            // A rule that a script created has no source file.
            return None;
        }
        Some(location)
    }

    pub async fn list_rules(&self, call: &CallContext, key: u64, requested: &[String]) -> Result<Vec<StyleRule>> {
        let cdp = &self.document.cdp;
        cdp.send(GetDocumentParams { depth: Some(0), pierce: None });
        let enable_css = async { self.tab.wait_for_response(call, cdp, cdp.send(css::EnableParams::default())).await };
        let (_, object_id) = tokio::try_join!(enable_css, self.tab.get_object_id(call, self.document, key))?;
        let node = self.tab.request_in(call, cdp, RequestNodeParams::new(object_id)).await?;
        let command = css::GetMatchedStylesForNodeParams::new(NodeId::new(node.node_id));
        let matched = self.tab.request_in(call, cdp, command).await?;
        let mut rules = Vec::new();
        for (rule, source) in resolve_cascade(&matched, requested) {
            let place = self.find_rule_location(call, source).await;
            rules.push(StyleRule { place, ..rule });
        }
        Ok(rules)
    }

    /// The listeners of the first element of `path`, and the delegated listeners of the others, its ancestors.
    pub async fn list_listeners(&self, call: &CallContext, path: &[(u64, String)]) -> Result<Vec<Listener>> {
        let mut reads = Vec::new();
        for (depth, (key, _)) in path.iter().enumerate().take(MAX_PATH_LENGTH) {
            reads.push(self.list_handlers(call, *key, depth > 0));
        }
        let mut handlers = Vec::new();
        let mut ancestor_names = Vec::new();
        for (depth, level) in try_join_all(reads).await?.into_iter().enumerate() {
            for handler in level {
                handlers.push(handler);
                ancestor_names.push((depth > 0).then(|| path[depth].1.clone()));
            }
        }
        let urls = self.get_script_urls(call, &handlers).await?;
        let mut listeners = Vec::new();
        for ((handler, on), url) in handlers.into_iter().zip(ancestor_names).zip(urls) {
            let place = handler.location.filter(|_| !url.is_empty()).map(|location| SourcePlace {
                url,
                line: to_ordinal(location.line_number),
                column: to_ordinal(location.column_number),
                ..SourcePlace::default()
            });
            listeners.push(Listener { event: handler.event, on, place });
        }
        Ok(listeners)
    }

    /// Chrome reports only the listeners of the handle's world, so the node is resolved in the main world.
    async fn list_handlers(&self, call: &CallContext, key: u64, is_ancestor: bool) -> Result<Vec<EventHandler>> {
        let cdp = &self.document.cdp;
        let object_id = self.tab.get_object_id(call, self.document, key).await?;
        let describe = DescribeNodeParams { object_id: Some(object_id), ..Default::default() };
        let node = self.tab.request_in(call, cdp, describe).await?.node;
        let resolve = ResolveNodeParams {
            backend_node_id: Some(BackendNodeId::new(node.backend_node_id)),
            object_group: Some(ExecutionContext::OBJECT_GROUP.into()),
            ..Default::default()
        };
        let element = self.tab.request_in(call, cdp, resolve).await?.object;
        let listeners =
            self.tab.request_in(call, cdp, GetEventListenersParams::new(get_handle(&element))).await?.listeners;
        let mut handlers = if is_ancestor { Vec::new() } else { self.list_react_handlers(call, &element).await? };
        for listener in listeners {
            if !is_ancestor || (DELEGATED_EVENTS.contains(&listener.r#type.as_str()) && !listener.use_capture) {
                handlers.push(EventHandler { event: listener.r#type, location: Some(listener.location) });
            }
        }
        Ok(handlers)
    }

    async fn get_own_properties(&self, call: &CallContext, object: &RemoteObject) -> Result<PropertyList> {
        let command =
            GetPropertiesParams { own_properties: Some(true), ..GetPropertiesParams::new(get_handle(object)) };
        self.tab.request_in(call, &self.document.cdp, command).await
    }

    /// React listens at its root, and stores an element's handlers in its props.
    async fn list_react_handlers(&self, call: &CallContext, element: &RemoteObject) -> Result<Vec<EventHandler>> {
        let command = CallFunctionOnParams {
            object_id: Some(get_handle(element)),
            object_group: Some(ExecutionContext::OBJECT_GROUP.into()),
            ..CallFunctionOnParams::new(GET_REACT_PROPS)
        };
        let props = self.tab.request_in(call, &self.document.cdp, command).await?.result;
        let mut handlers = Vec::new();
        for prop in self.get_own_properties(call, &props).await?.result {
            let Some(function) = prop.value else { continue };
            if !prop.name.starts_with("on") || function.r#type != "function" {
                continue;
            }
            let internals = self.get_own_properties(call, &function).await?.internal_properties;
            let location = internals
                .into_iter()
                .find(|property| property.name == "[[FunctionLocation]]")
                .and_then(|property| property.value?.value)
                .and_then(|value| serde_json::from_value::<ScriptLocation>(value).log_error());
            handlers.push(EventHandler { event: prop.name, location });
        }
        Ok(handlers)
    }
}
