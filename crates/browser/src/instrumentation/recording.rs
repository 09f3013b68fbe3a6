//! Starts and ends a session's recording.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use tabd_protocol::events::SessionChange;
use tabd_protocol::host::RecordedStep;
use tabd_protocol::methods::RecordStart;
use tabd_protocol::{Done, LogError, Reply, Result};

use crate::call_context::Response;
use crate::injected::calls::SetRecording;
use crate::session::{Call, Session};

const FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

/// Also makes each document flush the typing that it has not reported yet.
pub(super) async fn set_documents_recording(session: &Session, is_recording: bool) {
    let mut responses = Vec::new();
    for tab in session.tabs.list() {
        for document in tab.frames.list_documents() {
            responses.push(document.send(SetRecording { is_recording }));
        }
    }
    tokio::time::timeout(FLUSH_TIMEOUT, join_all(responses)).await.log_error();
}

pub async fn record_start(call: &Call, _: RecordStart) -> Response<Done> {
    let session = call.get_session()?;
    session.recorder.start_recording()?;
    // Without the active routes, a replay would send mocked requests to the real server.
    for rule in session.router.list_rules() {
        session.record_step(RecordedStep::new("route", json!(*rule.source)));
    }
    set_documents_recording(&session, true).await;
    session.publish_change(SessionChange::Recording);
    Ok(Reply::done("recording; record stop FILE saves it as a task"))
}

/// The steps so far. The recording continues.
pub async fn list_recorded_steps(call: &Call) -> Result<Vec<RecordedStep>> {
    let session = call.get_session()?;
    if session.recorder.is_recording() {
        set_documents_recording(&session, true).await;
    }
    session.recorder.list_steps(&session.redactor())
}

pub async fn end_recording(call: &Call) -> Result<()> {
    let session = call.get_session()?;
    session.recorder.stop_recording();
    set_documents_recording(&session, false).await;
    session.publish_change(SessionChange::Recording);
    Ok(())
}
