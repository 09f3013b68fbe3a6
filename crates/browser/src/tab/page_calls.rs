//! Calls into the isolated world of a tab's documents.

use tabd_cdp::CdpSession;
use tabd_cdp::domains::dom::{BackendNodeId, DescribeNodeParams, GetOuterHtmlParams, ResolveNodeParams};
use tabd_cdp::domains::page::CreateIsolatedWorldParams;
use tabd_cdp::domains::runtime::{
    CallFunctionOnParams, EvaluateParams, ExecutionContextId, ReleaseObjectGroupParams, RemoteObjectId,
    SerializationOptions, SerializationOptionsSerialization,
};
use tabd_cdp::types::{NodeEvaluation, Request};
use tabd_protocol::{Error, ErrorKind, LogError, Result};

use super::Tab;
use crate::call_context::CallContext;
use crate::injected::calls::{WaitForFrame, WaitForTwoFrames};
use crate::injected::{AGENT_SCRIPT, CandidateHosts, ExecutionContext, PageCall, PageResponse, WORLD, to_arguments};

/// Each round of probing opens one more level of nested closed shadow roots.
const PROBE_ROUNDS: usize = 16;
/// An older Chrome may leave shadow roots out of the markup, and not say so.
const FIRST_VERSION_WITH_SHADOW_MARKUP: u32 = 145;

pub enum AnimationFrames {
    /// With the tasks that it posts.
    One,
    Two,
}

impl Tab {
    /// Sends a command to the protocol session of a frame or a worker, and waits for its response.
    pub async fn request_in<C: Request>(
        &self,
        call: &CallContext,
        cdp: &CdpSession,
        command: C,
    ) -> Result<C::Response> {
        self.wait_for_response(call, cdp, cdp.request(command)).await
    }

    pub async fn get_main_document(&self, call: &CallContext) -> Result<ExecutionContext> {
        self.get_frame_document(call, &self.id, &self.cdp).await
    }

    /// A frame's document. Where no script has run, the isolated world has to be created.
    pub async fn get_frame_document(
        &self,
        call: &CallContext,
        frame_id: &str,
        parent: &CdpSession,
    ) -> Result<ExecutionContext> {
        self.check_available()?;
        if let Some(document) = self.frames.get_document(frame_id) {
            return Ok(document);
        }
        let create_gone_error = || Error::new(ErrorKind::DocumentGone, "the frame has no document");
        let create_world = CreateIsolatedWorldParams {
            world_name: Some(WORLD.into()),
            ..CreateIsolatedWorldParams::new(frame_id.to_owned())
        };
        let world = self.request_in(call, parent, create_world).await;
        let world =
            world.map_err(|error| if error.kind == ErrorKind::Protocol { create_gone_error() } else { error })?;
        let context_id = Some(ExecutionContextId::new(world.execution_context_id));
        let evaluate =
            |code: &str| self.request_in(call, parent, EvaluateParams { context_id, ..EvaluateParams::new(code) });
        // A document that has only just committed has run the script by now, and sending it again is slow.
        if evaluate("typeof globalThis.tabd?.call").await?.result.value.is_none_or(|kind| kind != "function") {
            evaluate(&AGENT_SCRIPT).await?;
        }
        self.frames.get_document(frame_id).ok_or_else(create_gone_error)
    }

    /// Calls a function of the page's script.
    pub async fn call_page<C: PageCall>(
        &self,
        call: &CallContext,
        document: &ExecutionContext,
        request: C,
    ) -> Result<C::Response> {
        let mut is_probed = false;
        for round in 1..=PROBE_ROUNDS + 1 {
            self.check_available()?;
            let evaluation =
                self.wait_for_response(call, &document.cdp, document.send_call(&request, is_probed)).await?;
            let candidates = match PageResponse::decode(evaluation)? {
                PageResponse::Value(value) => return Ok(value),
                PageResponse::Probe(candidates) => candidates,
            };
            is_probed = !self.probe_hosts(call, document, candidates).await? || round == PROBE_ROUNDS;
        }
        Err(Error::internal("the page kept asking to be probed"))
    }

    /// Like [`Self::call_page`], in the main document.
    pub async fn call_main_page<C: PageCall>(&self, call: &CallContext, request: C) -> Result<C::Response> {
        self.call_page(call, &self.get_main_document(call).await?, request).await
    }

    pub async fn wait_for_frames(&self, call: &CallContext, frames: AnimationFrames) -> Result<()> {
        match frames {
            AnimationFrames::One => self.call_main_page(call, WaitForFrame {}).await,
            AnimationFrames::Two => self.call_main_page(call, WaitForTwoFrames {}).await,
        }
    }

    /// The protocol's handle on an element. It lasts until [`ExecutionContext::release_objects`].
    pub async fn get_object_id(
        &self,
        call: &CallContext,
        document: &ExecutionContext,
        key: u64,
    ) -> Result<RemoteObjectId> {
        let command =
            document.build_call("(key) => tabd.elementOf(key)", [key.into()], Some(ExecutionContext::OBJECT_GROUP));
        let object_id = self.request_in(call, &document.cdp, command).await?.result.object_id;
        object_id
            .map(RemoteObjectId::new)
            .ok_or_else(|| Error::new(ErrorKind::Stale, "the element is no longer on the page"))
    }

    async fn may_have_closed_roots(
        &self,
        call: &CallContext,
        document: &ExecutionContext,
        group: &str,
    ) -> Result<bool> {
        if self.browser.major_version() < FIRST_VERSION_WITH_SHADOW_MARKUP {
            return Ok(true);
        }
        let root = self
            .request_in(call, &document.cdp, document.build_call("() => tabd.documentToSearch()", [], Some(group)))
            .await?;
        let command = GetOuterHtmlParams {
            object_id: root.result.object_id.map(Into::into),
            include_shadow_dom: Some(true),
            ..Default::default()
        };
        let markup = self.request_in(call, &document.cdp, command).await.log_error();
        Ok(markup.is_none_or(|markup| markup.html.contains("shadowrootmode=\"closed\"")))
    }

    /// Tells the page which of its candidates host a closed shadow root or a frame. Says whether any had a root.
    async fn probe_hosts(
        &self,
        call: &CallContext,
        document: &ExecutionContext,
        candidates: CandidateHosts,
    ) -> Result<bool> {
        let cdp = &document.cdp;
        // Frames share a session and are probed concurrently, so each probe frees only its own handles.
        let group = format!("tabd-probe-{}", fastrand::u64(..));
        let has_no_root =
            candidates == CandidateHosts::Many && !self.may_have_closed_roots(call, document, &group).await?;
        let take_candidates = CallFunctionOnParams {
            serialization_options: Some(SerializationOptions {
                serialization: SerializationOptionsSerialization::Deep,
                max_depth: Some(2),
                additional_parameters: Some(serde_json::json!({"maxNodeDepth": 0, "includeShadowTree": "none"})),
            }),
            ..document.build_call("(hasNoRoot) => tabd.takeSuspects(hasNoRoot)", [has_no_root.into()], Some(&group))
        };
        let nodes: NodeEvaluation = self.wait_for_response(call, cdp, cdp.request_as(take_candidates)).await?;
        let mut hosts = Vec::new();
        for node in nodes.result.deep_serialized_value.value.into_iter().map(|node| node.value) {
            let is_frame = matches!(node.local_name.as_deref(), Some("iframe" | "frame"));
            let closed_root = node.shadow_root.map(|root| root.value).filter(|root| root.mode == "closed");
            let Some(id) = is_frame.then_some(node.backend_node_id).or(closed_root.map(|root| root.backend_node_id))
            else {
                continue;
            };
            let backend_node_id = Some(BackendNodeId::new(id));
            let description =
                is_frame.then(|| cdp.request(DescribeNodeParams { backend_node_id, ..Default::default() }));
            let execution_context_id = Some(ExecutionContextId::new(document.context_id));
            let resolve = ResolveNodeParams {
                node_id: None,
                backend_node_id,
                object_group: Some(group.clone()),
                execution_context_id,
            };
            hosts.push((cdp.request(resolve), description));
        }
        let mut has_roots = false;
        for (handle, description) in hosts {
            let Some(handle) = self.wait_for_response(call, cdp, handle).await.log_error() else { continue };
            has_roots |= description.is_none();
            let mut frame_id = None;
            if let Some(description) = description {
                frame_id = self
                    .wait_for_response(call, cdp, description)
                    .await
                    .log_error()
                    .and_then(|found| found.node.frame_id);
            }
            if let Some(frame_id) = &frame_id {
                self.frames.set_parent(frame_id, &document.id.frame);
            }
            cdp.send(CallFunctionOnParams {
                object_id: handle.object.object_id.map(Into::into),
                arguments: to_arguments([frame_id.unwrap_or_default().into()]),
                ..CallFunctionOnParams::new("function (frame) { tabd.adopt(this, frame) }")
            });
        }
        cdp.send(ReleaseObjectGroupParams::new(group));
        Ok(has_roots)
    }
}
