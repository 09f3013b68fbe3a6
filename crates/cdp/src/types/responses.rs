//! The response to each command whose response tabd reads.

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::{
    browser, css, dom, dom_debugger, extensions, io, network, page, storage, target,
};
use chromiumoxide::cdp::js_protocol::runtime;
use serde::de::DeserializeOwned;

use super::*;
use crate::Command;

/// A command with a typed response.
pub trait Request: Command {
    type Response: DeserializeOwned;
}

impl<C: Request, E: serde::Serialize> Request for crate::Extended<C, E> {
    type Response = C::Response;
}

protocol_structs! {
    #[derive(Default)]
    Version { product: String, user_agent: String }
    Window { window_id: i64 }
    TargetList { target_infos: Vec<TargetInfo> }
    CreatedTarget { target_id: String }
    AttachedTarget { session_id: String }
    CreatedContext { browser_context_id: String }
    ContextList { default_browser_context_id: Option<String> }
    LoadedExtension { id: String }
    CookieList { cookies: Vec<Cookie> }
    StorageUsage { storage_type: String, usage: f64 }
    UsageAndQuota { usage_breakdown: Vec<StorageUsage> }

    Evaluation { result: RemoteObject, exception_details: Option<ExceptionDetails> }
    Compilation { exception_details: Option<ExceptionDetails> }
    PropertyList {
        result: Vec<Property>,
        #[serde(default)]
        internal_properties: Vec<Property>,
    }
    SerializedNodes { deep_serialized_value: Serialized<Vec<Serialized<SerializedNode>>> }
    /// The result of a function that returns an array of nodes, with deep serialization.
    NodeEvaluation { result: SerializedNodes }
    ListenerList { listeners: Vec<EventListener> }
    Node {
        backend_node_id: i64,
        frame_id: Option<String>,
        /// Names and values, alternating.
        #[serde(default)]
        attributes: Vec<String>,
    }
    DescribedNode { node: Node }
    ResolvedNode { object: RemoteObject }
    RequestedNode { node_id: i64 }
    OuterHtml {
        #[serde(rename = "outerHTML")]
        html: String,
    }

    #[derive(Default)]
    Navigation {
        loader_id: Option<String>,
        error_text: Option<String>,
        #[serde(default)]
        is_download: bool,
    }
    HistoryEntry { id: i64 }
    History { current_index: usize, entries: Vec<HistoryEntry> }
    FrameTree { frame: Frame }
    FrameTreeResponse { frame_tree: FrameTree }
    IsolatedWorld { execution_context_id: i64 }
    AddedScript { identifier: String }
    /// Always base64.
    BinaryData {
        #[serde(alias = "bufferedData")]
        data: String,
    }
    /// A body or a chunk of a stream, as text or as base64.
    Content {
        #[serde(alias = "body", alias = "postData")]
        data: String,
        #[serde(default)]
        base64_encoded: bool,
        #[serde(default)]
        eof: bool,
    }
    Resource { success: bool, stream: Option<String> }
    LoadedResource { resource: Resource }
}

impl BinaryData {
    pub fn to_bytes(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(&self.data).unwrap_or_default()
    }
}

impl Content {
    pub fn into_bytes(self) -> Vec<u8> {
        if self.base64_encoded { BinaryData { data: self.data }.to_bytes() } else { self.data.into() }
    }
}

macro_rules! requests {
    ($($command:ty => $response:ty,)*) => {$(
        impl Request for $command {
            type Response = $response;
        }
    )*};
}

requests! {
    browser::GetVersionParams => Version,
    browser::GetWindowForTargetParams => Window,
    target::GetTargetsParams => TargetList,
    target::CreateTargetParams => CreatedTarget,
    target::AttachToTargetParams => AttachedTarget,
    target::CreateBrowserContextParams => CreatedContext,
    target::GetBrowserContextsParams => ContextList,
    extensions::LoadUnpackedParams => LoadedExtension,
    storage::GetCookiesParams => CookieList,
    storage::GetUsageAndQuotaParams => UsageAndQuota,
    network::GetCookiesParams => CookieList,
    network::GetResponseBodyParams => Content,
    network::GetRequestPostDataParams => Content,
    network::StreamResourceContentParams => BinaryData,
    network::LoadNetworkResourceParams => LoadedResource,
    io::ReadParams => Content,
    runtime::EvaluateParams => Evaluation,
    runtime::CallFunctionOnParams => Evaluation,
    runtime::CompileScriptParams => Compilation,
    runtime::GetPropertiesParams => PropertyList,
    dom::DescribeNodeParams => DescribedNode,
    dom::ResolveNodeParams => ResolvedNode,
    dom::RequestNodeParams => RequestedNode,
    dom::GetOuterHtmlParams => OuterHtml,
    dom_debugger::GetEventListenersParams => ListenerList,
    css::GetMatchedStylesForNodeParams => MatchedStyles,
    page::NavigateParams => Navigation,
    page::NavigateToHistoryEntryParams => Navigation,
    page::ReloadParams => Navigation,
    page::GetNavigationHistoryParams => History,
    page::GetFrameTreeParams => FrameTreeResponse,
    page::CreateIsolatedWorldParams => IsolatedWorld,
    page::AddScriptToEvaluateOnNewDocumentParams => AddedScript,
    page::CaptureScreenshotParams => BinaryData,
    page::PrintToPdfParams => BinaryData,
}

impl Navigation {
    /// It led to a download or to no content, or was interrupted.
    pub fn is_aborted(&self) -> bool {
        self.error_text.as_deref() == Some("net::ERR_ABORTED")
    }
}
