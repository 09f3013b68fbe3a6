//! Matches responses to commands, and hands events on.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};

use futures_util::{FutureExt, SinkExt, StreamExt};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use tokio::sync::{Notify, mpsc, oneshot};

use crate::envelope::{Envelope, parse_leading_id, repair_surrogates};
use crate::transport::Transport;
use crate::types::{Event, Request};
use crate::{Command, Error};

/// Called on the reading task and in order, so a response is seen only after every event that preceded it.
pub trait Listener: Send + Sync {
    fn on_event(self: Arc<Self>, session_id: Option<&str>, event: Event);
    fn on_close(self: Arc<Self>);
}

struct Waiter {
    session_id: Option<Arc<str>>,
    /// Takes the response as JSON text.
    response: oneshot::Sender<Result<String, Error>>,
}

#[derive(Default)]
struct Waiters {
    last_id: u64,
    by_id: HashMap<u64, Waiter>,
    is_closed: bool,
}

pub struct Connection {
    waiters: Mutex<Waiters>,
    outgoing: mpsc::UnboundedSender<String>,
    close_request: Notify,
}

impl Connection {
    pub fn start(transport: Transport, listener: Weak<dyn Listener>) -> Arc<Self> {
        let (sender, mut queue) = mpsc::unbounded_channel();
        let connection = Arc::new(Self { waiters: Mutex::default(), outgoing: sender, close_request: Notify::new() });
        let Transport { mut outgoing, mut incoming } = transport;
        let router = connection.clone();
        tokio::spawn(async move {
            let write = async {
                while let Some(message) = queue.recv().await
                    && outgoing.send(message).await.is_ok()
                {}
            };
            let read = async {
                while let Some(message) = incoming.next().await {
                    router.route_message(message, &listener);
                }
            };
            // A listener that panics has lost track of the browser. Ending the connection tells every caller so.
            let read = AssertUnwindSafe(read).catch_unwind();
            tokio::select! { biased; () = write => {}, _ = read => {}, () = router.close_request.notified() => {} }
            router.waiters.lock().is_closed = true;
            if let Some(listener) = listener.upgrade() {
                listener.on_close();
            }
            router.waiters.lock().by_id.clear();
        });
        connection
    }

    /// The browser itself, or one of its attached targets.
    pub fn get_session(self: &Arc<Self>, id: Option<&str>) -> CdpSession {
        CdpSession { connection: self.clone(), id: id.map(Arc::from) }
    }

    pub fn close(&self) {
        self.close_request.notify_one();
    }

    fn route_message(&self, mut bytes: Vec<u8>, listener: &Weak<dyn Listener>) {
        repair_surrogates(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (id, response) = match serde_json::from_str::<Envelope>(&text) {
            Ok(Envelope { id: None, method: Some(method), session_id, params, .. }) => {
                if let Some(listener) = listener.upgrade()
                    && let Some(event) = Event::decode(method, params.map_or("{}", RawValue::get))
                {
                    listener.on_event(session_id, event);
                }
                return;
            }
            Ok(Envelope { id, error: Some(error), .. }) => {
                let detail = error.data.as_str().map(|detail| format!(": {detail}")).unwrap_or_default();
                (id, Err(Error::Rejected(error.message + &detail)))
            }
            Ok(Envelope { id, result, .. }) => (id, Ok(result.map_or("{}", RawValue::get))),
            Err(cause) => (parse_leading_id(&text), Err(Error::Unreadable(cause.to_string()))),
        };
        tracing::trace!(id, bytes = bytes.len(), "received");
        match (id.and_then(|id| self.waiters.lock().by_id.remove(&id)), response) {
            (Some(waiter), response) => drop(waiter.response.send(response.map(String::from))),
            (None, Err(error)) => tracing::debug!(id, %error, "a command that nothing awaits failed"),
            (None, Ok(_)) => {}
        }
    }
}

#[derive(Clone)]
pub struct CdpSession {
    connection: Arc<Connection>,
    id: Option<Arc<str>>,
}

impl CdpSession {
    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or_default()
    }

    /// Another session of the same connection.
    pub fn get_sibling(&self, id: &str) -> Self {
        self.connection.get_session(Some(id))
    }

    /// Sends at once, so that commands can go out together. Await the result to learn of a failure, or drop it.
    pub fn send(&self, command: impl Command) -> Pending {
        self.request_as(command)
    }

    /// Like [`Self::send`], with the command's response.
    pub fn request<C: Request>(&self, command: C) -> Pending<C::Response> {
        self.request_as(command)
    }

    /// Like [`Self::request`], for a command whose response depends on its params.
    pub fn request_as<T>(&self, command: impl Command) -> Pending<T> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Message<'a, P> {
            id: u64,
            method: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            session_id: Option<&'a str>,
            params: P,
        }
        let (response, receiver) = oneshot::channel();
        let mut waiters = self.connection.waiters.lock();
        waiters.last_id += 1;
        let id = waiters.last_id;
        let method = &*command.identifier();
        tracing::trace!(id, method, "sent");
        match serde_json::to_string(&Message { id, method, session_id: self.id.as_deref(), params: command }) {
            _ if waiters.is_closed => {}
            Ok(message) => {
                waiters.by_id.insert(id, Waiter { session_id: self.id.clone(), response });
                drop(self.connection.outgoing.send(message));
            }
            Err(cause) => drop(response.send(Err(Error::Rejected(cause.to_string())))),
        }
        Pending { connection: self.connection.clone(), id, receiver, response_type: PhantomData }
    }

    /// Fails the commands in flight, to which a detached or crashed target will never respond.
    pub fn fail_pending(&self) {
        let mut waiters = self.connection.waiters.lock();
        for (_, waiter) in waiters.by_id.extract_if(|_, waiter| waiter.session_id == self.id) {
            drop(waiter.response.send(Err(Error::Detached)));
        }
    }
}

/// The response to a command that has been sent.
pub struct Pending<T = IgnoredAny> {
    connection: Arc<Connection>,
    id: u64,
    receiver: oneshot::Receiver<Result<String, Error>>,
    response_type: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Future for Pending<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        Pin::new(&mut self.receiver).poll(context).map(|response| {
            serde_json::from_str(&response.unwrap_or(Err(Error::Closed))?)
                .map_err(|cause| Error::Unreadable(cause.to_string()))
        })
    }
}

impl<T> Drop for Pending<T> {
    fn drop(&mut self) {
        self.connection.waiters.lock().by_id.remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncWriteExt, DuplexStream};

    use super::*;
    use crate::domains::page::CaptureScreenshotParams;
    use crate::types::BrowserEvent;

    #[derive(Default)]
    struct EventLog(Mutex<Vec<String>>);

    impl Listener for EventLog {
        fn on_event(self: Arc<Self>, _: Option<&str>, event: Event) {
            let Event::Browser(BrowserEvent::TargetDestroyed(target)) = event else { panic!("unexpected event") };
            self.0.lock().push(target.target_id);
        }

        fn on_close(self: Arc<Self>) {
            self.0.lock().push("closed".into());
        }
    }

    fn connect() -> (CdpSession, DuplexStream, Arc<EventLog>) {
        let (client_end, chrome_end) = tokio::io::duplex(4096);
        let (reader, writer) = tokio::io::split(client_end);
        let log = Arc::new(EventLog::default());
        let listener = Arc::downgrade(&log);
        (Connection::start(Transport::pipe(reader, writer), listener).get_session(None), chrome_end, log)
    }

    #[tokio::test]
    async fn malformed_messages_fail_only_their_command_and_a_close_fails_the_rest() {
        let (browser, mut chrome, log) = connect();
        let [truncated, repaired, incomplete, unanswered] =
            [(); 4].map(|()| browser.request(CaptureScreenshotParams::default()));
        let messages = [
            r#"{"method":"Future.event","params":{"kind":"new"}}"#,
            r#"{"method":"Target.targetDestroyed","params":{"targetId":"A","newField":1},"extra":1}"#,
            r#"{"id":1,"result":{"cut"#,
            r#"{"id":2,"result":{"data":"\ud83d"}}"#,
            r#"{"id":3,"result":{}}"#,
        ];
        chrome.write_all((messages.join("\0") + "\0").as_bytes()).await.unwrap();
        std::assert_matches!(truncated.await, Err(Error::Unreadable(_)));
        assert_eq!(repaired.await.unwrap().data, "\u{fffd}");
        std::assert_matches!(incomplete.await, Err(Error::Unreadable(_)));
        drop(chrome);
        std::assert_matches!(unanswered.await, Err(Error::Closed));
        std::assert_matches!(browser.send(CaptureScreenshotParams::default()).await, Err(Error::Closed));
        assert_eq!(*log.0.lock(), ["A", "closed"]);
    }

    #[tokio::test]
    async fn a_listener_that_panics_ends_the_connection() {
        let (browser, mut chrome, log) = connect();
        let pending = browser.send(CaptureScreenshotParams::default());
        chrome.write_all(b"{\"method\":\"Inspector.targetCrashed\"}\0").await.unwrap();
        std::assert_matches!(pending.await, Err(Error::Closed));
        assert_eq!(*log.0.lock(), ["closed"]);
    }
}
