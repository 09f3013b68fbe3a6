//! A tab's frames, their documents, and the protocol sessions of its cross-process frames and workers. No I/O.

use std::collections::HashMap;

use parking_lot::Mutex;
use tabd_cdp::CdpSession;
use tokio::time::Instant;

use crate::injected::{DocumentId, ExecutionContext};

const MAX_FRAME_DEPTH: usize = 32;

#[derive(Default)]
struct Frame {
    document: Option<ExecutionContext>,
    /// Known once its element has been found.
    parent_id: Option<String>,
    /// As the browser sees it, for the page's own world.
    origin: String,
    loading_since: Option<Instant>,
}

struct ChildSession {
    cdp: CdpSession,
    is_frame: bool,
}

#[derive(Default)]
pub struct FrameManager {
    frames: Mutex<HashMap<String, Frame>>,
    children: Mutex<Vec<ChildSession>>,
}

impl FrameManager {
    pub fn count(&self) -> usize {
        self.frames.lock().len()
    }

    pub fn list_ids(&self) -> Vec<String> {
        self.frames.lock().keys().cloned().collect()
    }

    pub fn contains(&self, frame_id: &str) -> bool {
        self.frames.lock().contains_key(frame_id)
    }

    pub fn get_origin(&self, frame_id: &str) -> String {
        self.frames.lock().get(frame_id).map(|frame| frame.origin.clone()).unwrap_or_default()
    }

    pub fn list_documents(&self) -> Vec<ExecutionContext> {
        self.frames.lock().values().filter_map(|frame| frame.document.clone()).collect()
    }

    /// The documents of the frames whose elements have been found.
    pub fn list_child_documents(&self) -> Vec<ExecutionContext> {
        self.frames
            .lock()
            .values()
            .filter(|frame| frame.parent_id.is_some())
            .filter_map(|frame| frame.document.clone())
            .collect()
    }

    /// The document that a frame has now.
    pub fn get_document(&self, frame_id: &str) -> Option<ExecutionContext> {
        self.frames.lock().get(frame_id)?.document.clone()
    }

    /// The document, if it is still in its frame.
    pub fn find_document(&self, id: &DocumentId) -> Option<ExecutionContext> {
        self.get_document(&id.frame).filter(|document| *document.id == *id)
    }

    /// The documents above this one, innermost first, each with the id of the frame that leads down from it.
    pub fn list_ancestors(&self, document: &ExecutionContext) -> Vec<(ExecutionContext, String)> {
        let frames = self.frames.lock();
        let find_parent = |frame_id: &String| {
            let parent_id = frames.get(frame_id)?.parent_id.as_ref()?;
            Some((frames.get(parent_id)?.document.clone()?, frame_id.clone()))
        };
        std::iter::successors(find_parent(&document.id.frame), |(parent, _)| find_parent(&parent.id.frame))
            .take(MAX_FRAME_DEPTH)
            .collect()
    }

    pub fn has_load_since(&self, moment: Instant) -> bool {
        self.frames.lock().values().any(|frame| frame.loading_since > Some(moment))
    }

    pub fn has_cross_process_frame(&self) -> bool {
        self.children.lock().iter().any(|child| child.is_frame)
    }

    pub(super) fn list_child_sessions(&self) -> Vec<CdpSession> {
        self.children.lock().iter().map(|child| child.cdp.clone()).collect()
    }

    pub(super) fn add_child_session(&self, cdp: CdpSession, is_frame: bool) {
        self.children.lock().push(ChildSession { cdp, is_frame });
    }

    pub(super) fn remove_child_session(&self, session_id: &str) {
        self.children.lock().retain(|child| child.cdp.id() != session_id);
        self.remove_documents(session_id, None);
    }

    pub(super) fn add(&self, frame_id: &str) {
        self.frames.lock().entry(frame_id.into()).or_default();
    }

    pub(super) fn retain(&self, test: impl Fn(&str) -> bool) {
        self.frames.lock().retain(|id, _| test(id));
    }

    pub(super) fn set_parent(&self, frame_id: &str, parent_id: &str) {
        self.frames.lock().entry(frame_id.into()).or_default().parent_id = Some(parent_id.into());
    }

    pub(super) fn set_origin(&self, frame_id: &str, origin: &str) {
        self.frames.lock().entry(frame_id.into()).or_default().origin = origin.into();
    }

    pub(super) fn set_document(&self, document: ExecutionContext) {
        let frame_id = document.id.frame.clone();
        self.frames.lock().entry(frame_id).or_default().document = Some(document);
    }

    /// Those of a protocol session: one, or with no `unique_context_id` all.
    pub(super) fn remove_documents(&self, session_id: &str, unique_context_id: Option<&str>) {
        for frame in self.frames.lock().values_mut() {
            frame.document.take_if(|document| {
                document.cdp.id() == session_id
                    && unique_context_id.is_none_or(|id| id == document.id.unique_context_id)
            });
        }
    }

    pub(super) fn set_loading(&self, frame_id: &str, is_loading: bool) {
        if let Some(frame) = self.frames.lock().get_mut(frame_id) {
            frame.loading_since = is_loading.then(Instant::now);
        }
    }
}
