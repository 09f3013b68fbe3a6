//! Streams a tab's frames to a client.

use std::sync::Arc;

use serde_json::json;
use tabd_protocol::events::{Frame, FrameNotification, Notification};
use tabd_protocol::methods::{Screencast, Subscription};
use tabd_protocol::{Error, Reply};

use crate::call_context::{ClientConnection, Response};
use crate::session::Call;
use crate::tab::{FrameStream, Tab};

const DEFAULT_QUALITY: u8 = 70;
const DEFAULT_MAX_SIDE: u32 = 1600;

/// Sends each frame once the previous one has been written, and an end frame when `tab` is gone.
async fn stream_frames(
    tab: Arc<Tab>,
    mut frames: FrameStream,
    subscription: u64,
    connection: Arc<dyn ClientConnection>,
) {
    let to_params = |frame: &Frame| json!(FrameNotification { subscription, target_id: &tab.id, frame });
    while let Some(frame) = frames.next_frame().await {
        tokio::select! {
            () = connection.deliver(FrameNotification::METHOD, to_params(&frame)) => {}
            () = tab.wait_until_gone() => break,
        }
    }
    connection.deliver(FrameNotification::METHOD, to_params(&Frame::End { ended: "the tab is gone" })).await;
}

pub async fn screencast(call: &Call, Screencast { quality, max_side }: Screencast) -> Response<Subscription> {
    let quality = quality.unwrap_or(DEFAULT_QUALITY);
    let max_side = max_side.unwrap_or(DEFAULT_MAX_SIDE);
    if quality > 100 || !(16..=8000).contains(&max_side) {
        return Err(Error::invalid("`quality` is from 0 to 100, and `maxSide` from 16 to 8000"));
    }
    let connection = call.get_connection()?.clone();
    let tab = call.get_tab().await?;
    let frames = FrameStream::open(&tab, quality, max_side);
    // The browser does not count as idle while the stream lasts.
    let lease = call.take_lease();
    let subscription = call.manager.subscribers.add_stream(connection.clone(), |subscription| async move {
        stream_frames(tab, frames, subscription, connection).await;
        drop(lease);
    });
    Ok(Reply::new(format!("subscription {subscription}"), Subscription { subscription }))
}
