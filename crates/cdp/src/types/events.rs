//! The events that tabd handles, by the component that handles them.

use chromiumoxide::cdp::browser_protocol::input::DragData;
use serde::de::DeserializeOwned;

use super::*;

protocol_structs! {
    TargetInfo {
        target_id: String,
        r#type: String,
        subtype: Option<String>,
        url: String,
        title: String,
        browser_context_id: Option<String>,
        opener_id: Option<String>,
    }
    TargetChanged { target_info: TargetInfo }
    TargetAttached { session_id: String, target_info: TargetInfo }
    TargetDetached { session_id: String }
    TargetDestroyed { target_id: String }
    DownloadWillBegin { guid: String, frame_id: String, url: String, suggested_filename: String }
    DownloadProgress { guid: String, received_bytes: f64, state: String, file_path: Option<String> }

    Frame { id: String, loader_id: String, url: String, url_fragment: Option<String>, unreachable_url: Option<String> }
    FrameEvent { frame_id: String }
    FrameDetached { frame_id: String, reason: String }
    FrameRequestedNavigation { frame_id: String, url: String, disposition: String }
    FrameStartedNavigating { frame_id: String, url: String, navigation_type: String }
    FrameNavigated { frame: Frame, r#type: String }
    NavigatedWithinDocument { frame_id: String, url: String }
    WindowOpen { url: String }
    DialogOpening { url: String, r#type: String, message: String, default_prompt: Option<String> }
    DialogClosed { result: bool, user_input: String }
    FileChooserOpened { mode: String, backend_node_id: i64 }
    ScreencastMetadata { page_scale_factor: f64, device_width: f64, device_height: f64, timestamp: Option<f64> }
    ScreencastFrame { session_id: i64, data: String, metadata: ScreencastMetadata }
    DragIntercepted { data: DragData }

    ContextAuxData {
        frame_id: Option<String>,
        #[serde(default)]
        is_default: bool,
    }
    ContextDescription { id: i64, unique_id: String, name: String, origin: String, aux_data: Option<ContextAuxData> }
    ContextCreated { context: ContextDescription }
    ContextDestroyed { execution_context_unique_id: String }
    BindingCalled { name: String, payload: String, execution_context_id: i64 }

    ConsoleApiCalled {
        r#type: String,
        args: Vec<RemoteObject>,
        timestamp: f64,
        #[serde(flatten)]
        origin: Origin,
    }
    ExceptionThrown { timestamp: f64, exception_details: ExceptionDetails }
    ExceptionRevoked { exception_id: u64 }
    LogEntry {
        source: String,
        level: String,
        text: String,
        #[serde(flatten)]
        origin: Origin,
    }
    LogEntryAdded { entry: LogEntry }

    StyleSheetAdded { header: StyleSheetHeader }
    ScriptParsed { script_id: String, url: String }
    RequestEvent { request_id: String }
    NoParams {}
}

impl Frame {
    /// For an error page, the URL that failed.
    pub fn get_full_url(&self) -> String {
        self.unreachable_url
            .clone()
            .unwrap_or_else(|| format!("{}{}", self.url, self.url_fragment.as_deref().unwrap_or_default()))
    }
}

/// Declares a group of events, and how to decode one by its name.
macro_rules! events {
    ($($name:ident { $($($method:literal)|+ => $variant:ident($params:ty),)* })*) => {$(
        #[derive(Debug)]
        #[allow(clippy::large_enum_variant, reason = "an event is handled at once, and never stored")]
        pub enum $name {
            $($variant($params),)*
        }

        impl $name {
            fn decode(method: &str, params: &str) -> Option<Self> {
                match method {
                    $($($method)|+ => decode_params(method, params).map(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}

events! {
    BrowserEvent {
        "Target.attachedToTarget" => Attached(TargetAttached),
        "Target.detachedFromTarget" => Detached(TargetDetached),
        "Target.targetCreated" => TargetCreated(TargetChanged),
        "Target.targetInfoChanged" => TargetChanged(TargetChanged),
        "Target.targetDestroyed" => TargetDestroyed(TargetDestroyed),
        "Browser.downloadWillBegin" => DownloadWillBegin(DownloadWillBegin),
        "Browser.downloadProgress" => DownloadProgress(DownloadProgress),
    }
    NavigationEvent {
        "Page.frameAttached" => FrameAttached(FrameEvent),
        "Page.frameDetached" => FrameDetached(FrameDetached),
        "Page.frameRequestedNavigation" => Requested(FrameRequestedNavigation),
        "Page.frameStartedNavigating" => Started(FrameStartedNavigating),
        "Page.frameStoppedLoading" => Stopped(FrameEvent),
        "Page.frameNavigated" => Committed(FrameNavigated),
        "Page.navigatedWithinDocument" => SameDocument(NavigatedWithinDocument),
        "Page.domContentEventFired" => Parsed(NoParams),
        "Page.loadEventFired" => Loaded(NoParams),
        "Page.windowOpen" => WindowOpen(WindowOpen),
    }
    NetworkEvent {
        "Network.requestWillBeSent" => RequestWillBeSent(RequestWillBeSent),
        "Network.requestWillBeSentExtraInfo" => RequestHeaders(WireHeaders),
        "Network.responseReceivedExtraInfo" => ResponseHeaders(WireHeaders),
        "Network.responseReceived" | "Network.webSocketHandshakeResponseReceived" => Response(ResponseReceived),
        "Network.loadingFinished" | "Network.webSocketClosed" => Finished(LoadingFinished),
        "Network.loadingFailed" | "Network.webSocketFrameError" => Failed(LoadingFailed),
        "Network.webSocketCreated" => WebSocketCreated(WebSocketCreated),
        "Network.webSocketWillSendHandshakeRequest" => WebSocketHandshake(WebSocketHandshake),
        "Network.webSocketFrameSent" => MessageSent(WebSocketMessage),
        "Network.webSocketFrameReceived" => MessageReceived(WebSocketMessage),
        "Network.eventSourceMessageReceived" => ServerSentEvent(EventSourceMessage),
    }
    ConsoleEvent {
        "Runtime.consoleAPICalled" => ApiCalled(ConsoleApiCalled),
        "Runtime.exceptionThrown" => ExceptionThrown(ExceptionThrown),
        "Runtime.exceptionRevoked" => ExceptionRevoked(ExceptionRevoked),
        "Log.entryAdded" => EntryAdded(LogEntryAdded),
    }
    TabEvent {
        "Runtime.executionContextCreated" => ContextCreated(ContextCreated),
        "Runtime.executionContextDestroyed" => ContextDestroyed(ContextDestroyed),
        "Runtime.executionContextsCleared" => ContextsCleared(NoParams),
        "Runtime.bindingCalled" => BindingCalled(BindingCalled),
        "Page.javascriptDialogOpening" => DialogOpening(DialogOpening),
        "Page.javascriptDialogClosed" => DialogClosed(DialogClosed),
        "Page.fileChooserOpened" => FileChooserOpened(FileChooserOpened),
        "Page.screencastFrame" => ScreencastFrame(ScreencastFrame),
        "Fetch.requestPaused" => RequestPaused(RequestPaused),
        "Fetch.authRequired" => AuthRequired(AuthRequired),
        "Input.dragIntercepted" => DragIntercepted(DragIntercepted),
        "CSS.styleSheetAdded" => StyleSheetAdded(StyleSheetAdded),
        "Debugger.scriptParsed" => ScriptParsed(ScriptParsed),
        "Inspector.targetCrashed" => Crashed(NoParams),
        "Inspector.targetReloadedAfterCrash" => ReloadedAfterCrash(NoParams),
    }
}

#[derive(Debug)]
pub enum Event {
    Browser(BrowserEvent),
    Navigation(NavigationEvent),
    Network { request_id: String, event: NetworkEvent },
    Console(ConsoleEvent),
    Tab(TabEvent),
}

fn decode_params<T: DeserializeOwned>(method: &str, params: &str) -> Option<T> {
    serde_json::from_str(params).inspect_err(|error| tracing::warn!(method, %error, "cannot decode an event")).ok()
}

impl Event {
    /// None for an event that tabd does not handle, whose params are then not parsed.
    pub(crate) fn decode(method: &str, params: &str) -> Option<Self> {
        if let Some(event) = NetworkEvent::decode(method, params) {
            let RequestEvent { request_id } = decode_params(method, params)?;
            return Some(Self::Network { request_id, event });
        }
        BrowserEvent::decode(method, params)
            .map(Self::Browser)
            .or_else(|| NavigationEvent::decode(method, params).map(Self::Navigation))
            .or_else(|| ConsoleEvent::decode(method, params).map(Self::Console))
            .or_else(|| TabEvent::decode(method, params).map(Self::Tab))
    }
}
