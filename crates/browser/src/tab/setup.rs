//! The commands that prepare a tab, a cross-process frame or a worker. They go out together, while it is paused.

use std::sync::Arc;

use tabd_cdp::domains::page::AddScriptToEvaluateOnNewDocumentParams as AddScript;
use tabd_cdp::domains::{browser, dom, emulation, inspector, log, network, overlay, page, runtime, target};
use tabd_cdp::types::{FrameTreeResponse, TargetInfo};
use tabd_cdp::{CdpSession, Pending};
use tabd_protocol::events::{Event, TabChange};
use tabd_protocol::{LogError, Result};

use super::emulation::DEFAULT_VIEWPORT;
use super::{SessionScope, Tab};
use crate::injected::{AGENT_SCRIPT, BINDING, HOOK_SCRIPT, WORLD};

const NETWORK_BUFFER_BYTES: i64 = 32 << 20;
const RESOURCE_BUFFER_BYTES: i64 = 16 << 20;
const POST_DATA_BYTES: i64 = 1 << 16;

impl Tab {
    /// Gives the tab to a session, and starts to observe it. An adopted tab is the user's own.
    pub fn join_session(self: &Arc<Self>, scope: &Arc<SessionScope>, is_adopted: bool) {
        self.start(scope, is_adopted);
        self.publish(&Event::Tab(TabChange::Opened { opener_id: None }));
    }

    /// Like [`Self::join_session`], for a tab that one of the session's has opened.
    pub fn join_as_popup(self: &Arc<Self>, scope: &Arc<SessionScope>, opener: &Arc<Self>) {
        // What the user opens from a tab of theirs is theirs too, and must not be closed with the session.
        self.start(scope, opener.is_adopted() && !opener.is_running_action());
        self.opener.get_or_init(|| Arc::downgrade(opener));
        let expected_url = opener.pending_events.add_popup(self);
        self.lifecycle.awaits_url.set(expected_url.is_some_and(|url| !url.is_empty() && url != "about:blank"));
        opener.wake();
        self.publish(&Event::Tab(TabChange::Opened { opener_id: Some(opener.id.clone()) }));
    }

    fn start(self: &Arc<Self>, scope: &Arc<SessionScope>, is_adopted: bool) {
        self.lifecycle.is_adopted.set(is_adopted);
        self.scope.get_or_init(|| Arc::downgrade(scope));
        self.cdp.send(inspector::EnableParams::default());
        // A tab of the user's is not resized unless the session is told to emulate again.
        if !is_adopted {
            self.emulator.replace(scope.emulation());
        }
        if self.browser.is_launched() && !self.browser.is_headless() && !is_adopted {
            let tab = self.clone();
            tokio::spawn(async move { tab.resize_window().await.log_error() });
        }
        self.cdp.send(page::SetPrerenderingAllowedParams::new(false));
        let tree = self.prepare_target(&self.cdp, true);
        scope.tabs.add(self);
        let tab = self.clone();
        tokio::spawn(async move {
            // A tab that was attached late has loaded with no events.
            if let Some(frame) = tree.await.log_error().map(|response| response.frame_tree.frame)
                && tab.navigation.lock().set_initial_document(&frame.get_full_url(), &frame.loader_id)
            {
                tab.lifecycle.awaits_url.set(false);
            }
            tab.lifecycle.is_ready.set(true);
            tab.wake();
        });
    }

    async fn resize_window(&self) -> Result<()> {
        let window =
            self.browser.request(browser::GetWindowForTargetParams { target_id: Some(self.id.clone().into()) }).await?;
        let resize = browser::SetContentsSizeParams {
            window_id: browser::WindowId::new(window.window_id),
            width: Some(DEFAULT_VIEWPORT.width.into()),
            height: Some(DEFAULT_VIEWPORT.height.into()),
        };
        self.browser.execute(resize).await
    }

    pub fn attach_child(&self, child: CdpSession, info: &TargetInfo) {
        // While tabd is attached, a service worker of the user's could neither stop nor be replaced.
        if info.r#type == "service_worker" && !self.browser.is_launched() {
            let resumed = child.send(runtime::RunIfWaitingForDebuggerParams::default());
            let cdp = self.cdp.clone();
            tokio::spawn(async move {
                resumed.await.log_error();
                cdp.send(target::DetachFromTargetParams { session_id: Some(child.id().to_owned().into()) });
            });
            return;
        }
        let is_frame = info.r#type == "iframe";
        self.frames.add_child_session(child.clone(), is_frame);
        self.prepare_target(&child, is_frame);
    }

    pub fn detach_child(&self, session_id: &str) {
        self.frames.remove_child_session(session_id);
        self.requests.abandon(|request| request.cdp.id() == session_id);
        self.wake();
    }

    /// Its own protocol session, and those of its frames and workers.
    pub(super) fn list_cdp_sessions(&self) -> Vec<CdpSession> {
        std::iter::once(self.cdp.clone()).chain(self.frames.list_child_sessions()).collect()
    }

    /// The response to the last command shows that the others have been processed.
    fn prepare_target(&self, cdp: &CdpSession, is_frame: bool) -> Pending<FrameTreeResponse> {
        cdp.send(network::EnableParams {
            max_total_buffer_size: Some(NETWORK_BUFFER_BYTES),
            max_resource_buffer_size: Some(RESOURCE_BUFFER_BYTES),
            max_post_data_size: Some(POST_DATA_BYTES),
            ..Default::default()
        });
        self.start_emulation(cdp, is_frame);
        self.update_interception(cdp, true);
        if is_frame {
            self.prepare_frame(cdp);
        }
        cdp.send(runtime::EnableParams::default());
        cdp.send(log::EnableParams::default());
        cdp.send(target::SetAutoAttachParams { flatten: Some(true), ..target::SetAutoAttachParams::new(true, true) });
        let tree = cdp.request(page::GetFrameTreeParams::default());
        cdp.send(runtime::RunIfWaitingForDebuggerParams::default());
        tree
    }

    fn prepare_frame(&self, cdp: &CdpSession) {
        cdp.send(page::EnableParams::default());
        cdp.send(emulation::SetFocusEmulationEnabledParams::new(true));
        // With the overlay on, a mouse move or a wheel reaches the page at once, and not with its next frame.
        if !self.is_adopted() {
            cdp.send(dom::EnableParams::default());
            cdp.send(overlay::EnableParams::default());
        }
        cdp.send(AddScript {
            world_name: Some(WORLD.into()),
            run_immediately: Some(true),
            ..AddScript::new(&*AGENT_SCRIPT)
        });
        cdp.send(AddScript {
            include_command_line_api: Some(true),
            run_immediately: Some(true),
            ..AddScript::new(&*HOOK_SCRIPT)
        });
        // WebRTC sends UDP past any proxy.
        if self.find_scope().is_some_and(|scope| scope.sites.restricts()) {
            cdp.send(AddScript::new("delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection"));
        }
        // After the scripts, or the world of a document that is already there would not get it.
        cdp.send(runtime::AddBindingParams { name: BINDING.into(), execution_context_name: Some(WORLD.into()) });
        cdp.send(page::SetInterceptFileChooserDialogParams::new(self.browser.is_headless()));
    }
}
