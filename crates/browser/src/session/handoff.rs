//! A session's request for a person's help. No I/O.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

/// Its reason, and what ends the wait.
#[derive(Default)]
pub struct Handoff(Mutex<Option<(String, Arc<Notify>)>>);

impl Handoff {
    /// Gives what [`Self::resume`] notifies, or None if a person is being waited for already.
    pub fn start(&self, reason: &str) -> Option<Arc<Notify>> {
        let mut request = self.0.lock();
        request.is_none().then(|| request.insert((reason.into(), Arc::default())).1.clone())
    }

    pub fn reason(&self) -> Option<String> {
        self.0.lock().as_ref().map(|(reason, _)| reason.clone())
    }

    pub fn resume(&self) {
        if let Some((_, resumed)) = &*self.0.lock() {
            resumed.notify_one();
        }
    }

    /// Gives its reason.
    pub fn end(&self) -> Option<String> {
        self.0.lock().take().map(|(reason, _)| reason)
    }
}
