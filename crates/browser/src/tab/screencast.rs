//! A tab's frames for its viewers. Chrome casts only while there is one, and each viewer gets the newest frame.

use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use tabd_cdp::domains::page::{
    ScreencastFrameAckParams, StartScreencastFormat, StartScreencastParams, StopScreencastParams,
};
use tabd_cdp::types::ScreencastFrame;
use tabd_cdp::{Command, Extended};
use tabd_protocol::events::Frame;
use tokio::sync::watch;

use super::Tab;

const MAX_TRIES: usize = 250;
const RETRY_INTERVAL: Duration = Duration::from_millis(20);
const RESTART_DELAY: Duration = Duration::from_millis(400);

struct ActiveCast {
    newest: watch::Sender<Option<Arc<Frame>>>,
    /// When the newest was drawn. An older Chrome encodes frames concurrently, so they may come out of order.
    drawn_at: f64,
    quality: u8,
    max_side: u32,
}

#[derive(Default)]
pub struct Screencast(Mutex<Option<ActiveCast>>);

impl Screencast {
    pub fn is_active(&self) -> bool {
        self.0.lock().is_some()
    }
}

/// Without `send_last_frame`, Chrome drops the frame that ends a burst; with several in flight, it reorders them.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct FlowControl {
    send_last_frame: bool,
    max_frames_in_flight: u8,
}

pub(super) fn create_start_command(quality: u8, max_side: u32) -> StartScreencastParams {
    let max_side = Some(max_side.into());
    StartScreencastParams {
        format: Some(StartScreencastFormat::Jpeg),
        quality: Some(quality.into()),
        max_width: max_side,
        max_height: max_side,
        every_nth_frame: None,
    }
}

/// Chrome rejects commands for a moment while a tab changes its document.
async fn send_with_retries(tab: Arc<Tab>, command: impl Command + Clone) {
    for _ in 0..MAX_TRIES {
        if !tab.screencast.is_active()
            || !matches!(tab.cdp.send(command.clone()).await, Err(tabd_cdp::Error::Rejected(_)))
        {
            return;
        }
        tokio::time::sleep(RETRY_INTERVAL).await;
    }
}

impl ActiveCast {
    fn restart(&self, tab: &Arc<Tab>) {
        tab.cdp.send(StopScreencastParams::default());
        let extra_params = FlowControl { send_last_frame: true, max_frames_in_flight: 1 };
        tokio::spawn(send_with_retries(
            tab.clone(),
            Extended { command: create_start_command(self.quality, self.max_side), extra_params },
        ));
    }
}

/// One viewer's frames. The cast ends when the last is dropped.
pub struct FrameStream {
    tab: Arc<Tab>,
    frames: watch::Receiver<Option<Arc<Frame>>>,
}

impl FrameStream {
    /// A tab has one cast, as fine as its most demanding viewer asked.
    pub fn open(tab: &Arc<Tab>, quality: u8, max_side: u32) -> Self {
        let mut cast = tab.screencast.0.lock();
        let cast = cast.get_or_insert_with(|| ActiveCast {
            newest: watch::Sender::new(None),
            drawn_at: 0.0,
            quality: 0,
            max_side: 0,
        });
        if quality > cast.quality || max_side > cast.max_side {
            cast.quality = cast.quality.max(quality);
            cast.max_side = cast.max_side.max(max_side);
            cast.restart(tab);
        }
        let mut frames = cast.newest.subscribe();
        frames.mark_changed();
        Self { tab: tab.clone(), frames }
    }

    /// None once the tab is gone.
    pub async fn next_frame(&mut self) -> Option<Arc<Frame>> {
        loop {
            tokio::select! {
                biased;
                () = self.tab.wait_until_gone() => return None,
                change = self.frames.changed() => change.ok()?,
            }
            if let Some(frame) = self.frames.borrow_and_update().clone() {
                return Some(frame);
            }
        }
    }
}

impl Drop for FrameStream {
    fn drop(&mut self) {
        if self.tab.screencast.0.lock().take_if(|cast| cast.newest.receiver_count() == 1).is_some() {
            self.tab.cdp.send(StopScreencastParams::default());
        }
    }
}

/// A busy Chrome may lose the frame that ends a burst. A new cast begins with the page as it is.
async fn restart_if_last(tab: Arc<Tab>, frame: Weak<Frame>) {
    tokio::time::sleep(RESTART_DELAY).await;
    let is_last = |cast: &&ActiveCast| cast.newest.borrow().as_ref().map(Arc::as_ptr) == Some(frame.as_ptr());
    if let Some(cast) = tab.screencast.0.lock().as_ref().filter(is_last) {
        cast.restart(&tab);
    }
}

impl Tab {
    pub(super) fn handle_screencast_frame(
        self: &Arc<Self>,
        ScreencastFrame { session_id, data, metadata }: ScreencastFrame,
    ) {
        tokio::spawn(send_with_retries(self.clone(), ScreencastFrameAckParams::new(session_id)));
        let scale = Some(metadata.page_scale_factor).filter(|scale| *scale > 0.0).unwrap_or(1.0);
        let [width, height] = [metadata.device_width, metadata.device_height].map(|side| (side / scale).round() as u32);
        let drawn_at = metadata.timestamp.unwrap_or_default();
        if let Some(cast) = self.screencast.0.lock().as_mut().filter(|cast| cast.drawn_at <= drawn_at) {
            cast.drawn_at = drawn_at;
            let frame = Arc::new(Frame::Image { width, height, data });
            if cast.newest.send_replace(Some(frame.clone())).is_some_and(|before| before != frame) {
                tokio::spawn(restart_if_last(self.clone(), Arc::downgrade(&frame)));
            }
        }
    }
}
