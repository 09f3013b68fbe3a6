//! Events for subscribers. One that cannot keep up loses events, and slows no one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::json;
use tabd_protocol::caller::Caller;
use tabd_protocol::events::{Event, EventNotification, LossNotification, LostCount};
use tabd_protocol::methods::EventKind;

use crate::call_context::{ClientConnection, Delivery};
use crate::security::Redactor;

/// The session that an event is about.
pub trait EventSource {
    fn get_name(&self) -> &str;
    fn is_open_to(&self, caller: &Caller) -> bool;
    fn redactor(&self) -> Redactor;
}

const LOSS_REPORT_INTERVAL: Duration = Duration::from_millis(100);

struct Subscriber {
    id: u64,
    /// The session's name and who asked. None is every session.
    session: Option<(String, Arc<Caller>)>,
    kinds: Vec<EventKind>,
    peer: Arc<dyn ClientConnection>,
    lost: Arc<AtomicU64>,
}

/// A subscription that a task of its own serves.
struct Stream {
    id: u64,
    peer: Arc<dyn ClientConnection>,
    task: tokio::task::AbortHandle,
}

#[derive(Default)]
pub struct Subscribers {
    all: Mutex<Vec<Subscriber>>,
    streams: Mutex<Vec<Stream>>,
    last_id: AtomicU64,
}

impl Subscribers {
    pub fn add(
        &self,
        session: Option<(String, Arc<Caller>)>,
        kinds: Vec<EventKind>,
        peer: Arc<dyn ClientConnection>,
    ) -> u64 {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        self.all.lock().push(Subscriber { id, session, kinds, peer, lost: Arc::default() });
        id
    }

    pub fn add_stream<F>(&self, peer: Arc<dyn ClientConnection>, serve: impl FnOnce(u64) -> F) -> u64
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let mut streams = self.streams.lock();
        streams.retain(|stream| !stream.task.is_finished());
        streams.push(Stream { id, peer, task: tokio::spawn(serve(id)).abort_handle() });
        id
    }

    pub fn has(&self, id: u64) -> bool {
        self.all.lock().iter().any(|each| each.id == id)
    }

    /// Ends one subscription of a peer, or all of them. Says whether there was any.
    pub fn remove(&self, peer: &Arc<dyn ClientConnection>, id: Option<u64>) -> bool {
        let is_it =
            |own: u64, owner: &Arc<dyn ClientConnection>| Arc::ptr_eq(owner, peer) && id.is_none_or(|id| id == own);
        let streams: Vec<Stream> = self.streams.lock().extract_if(.., |each| is_it(each.id, &each.peer)).collect();
        for stream in &streams {
            stream.task.abort();
        }
        self.all.lock().extract_if(.., |each| is_it(each.id, &each.peer)).count() + streams.len() > 0
    }

    pub fn publish(&self, source: &impl EventSource, target_id: Option<&str>, event: &Event) {
        let payload = std::cell::LazyCell::new(|| {
            let mut data = json!(event);
            let masked = source.redactor().mask_value(&mut data);
            (data, masked)
        });
        for subscriber in self.all.lock().iter() {
            let has_kind = subscriber.kinds.is_empty() || subscriber.kinds.contains(&event.kind());
            let has_session = subscriber
                .session
                .as_ref()
                .is_none_or(|(name, caller)| name == source.get_name() && source.is_open_to(caller));
            if !has_kind || !has_session {
                continue;
            }
            let (data, masked) = &*payload;
            let notification = EventNotification {
                subscription: subscriber.id,
                event: event.kind(),
                session: source.get_name(),
                target_id,
                data,
                masked: *masked,
            };
            let is_behind = subscriber.lost.load(Ordering::Relaxed) > 0;
            let is_lost = is_behind || subscriber.peer.notify(notification) == Delivery::Dropped;
            if is_lost && subscriber.lost.fetch_add(1, Ordering::Relaxed) == 0 {
                tokio::spawn(report_loss(subscriber.id, subscriber.peer.clone(), subscriber.lost.clone()));
            }
        }
    }
}

/// Says how many events were lost, as soon as the subscriber has room to hear it.
async fn report_loss(id: u64, peer: Arc<dyn ClientConnection>, lost: Arc<AtomicU64>) {
    loop {
        tokio::time::sleep(LOSS_REPORT_INTERVAL).await;
        let count = lost.load(Ordering::Relaxed);
        match peer.notify(LossNotification { subscription: id, data: LostCount { count } }) {
            Delivery::Dropped => {}
            Delivery::Sent if lost.fetch_sub(count, Ordering::Relaxed) > count => {}
            Delivery::Sent | Delivery::Closed => return,
        }
    }
}
