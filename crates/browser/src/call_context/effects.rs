//! What a call has done so far. The effects of a nested call count for the calls around it too.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use parking_lot::Mutex;
use tabd_protocol::{Error, ErrorKind};

use crate::security::SecretSet;

#[derive(Default)]
pub struct CallEffects {
    parent: Option<Arc<CallEffects>>,
    input_count: AtomicU32,
    has_masked: AtomicBool,
    /// Those of the browser contexts that the call used, which may close before it responds.
    secret_sets: Mutex<Vec<Arc<SecretSet>>>,
    /// Text that went into fields which hold no secret. A trace masks all other typed text.
    plain_inputs: Mutex<Vec<String>>,
}

/// Input that counts as dispatched from before it is sent, so that a timeout or a cancellation reports it.
pub struct DispatchedInput<'a>(&'a CallEffects);

impl DispatchedInput<'_> {
    /// The page confirmed that it received none of the input.
    pub fn retract(self) {
        for effects in self.0.ancestors() {
            effects.input_count.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

impl CallEffects {
    pub fn nested_in(parent: &Arc<Self>) -> Arc<Self> {
        Arc::new(Self { parent: Some(parent.clone()), ..Self::default() })
    }

    fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |effects| effects.parent.as_deref())
    }

    pub fn mark_input(&self) -> DispatchedInput<'_> {
        for effects in self.ancestors() {
            effects.input_count.fetch_add(1, Ordering::Relaxed);
        }
        DispatchedInput(self)
    }

    pub fn has_dispatched_input(&self) -> bool {
        self.input_count.load(Ordering::Relaxed) > 0
    }

    /// The one place that sets `inputDispatched`.
    pub fn annotate_error(&self, mut error: Error) -> Error {
        use ErrorKind::{
            BrowserGone, Cancelled, DialogOpen, DocumentGone, Internal, PageUnresponsive, TabGone, Timeout,
        };
        let is_outcome_unknown = matches!(
            error.kind,
            BrowserGone | Cancelled | DialogOpen | DocumentGone | Internal | PageUnresponsive | TabGone | Timeout
        );
        if self.has_dispatched_input() && is_outcome_unknown && !error.input_dispatched {
            error.message.push_str("; the input was sent, and may have had its effect");
        }
        error.input_dispatched = self.has_dispatched_input();
        error
    }

    pub(crate) fn add_plain_input(&self, text: &str) {
        self.plain_inputs.lock().push(text.into());
    }

    pub(crate) fn list_plain_inputs(&self) -> Vec<String> {
        self.plain_inputs.lock().clone()
    }

    pub fn mark_masked(&self) {
        self.has_masked.store(true, Ordering::Relaxed);
    }

    pub fn has_masked(&self) -> bool {
        self.has_masked.load(Ordering::Relaxed)
    }

    pub(crate) fn add_secret_set(&self, set: &Arc<SecretSet>) {
        for effects in self.ancestors() {
            let mut sets = effects.secret_sets.lock();
            if !sets.iter().any(|known| Arc::ptr_eq(known, set)) {
                sets.push(set.clone());
            }
        }
    }

    pub fn secret_sets(&self) -> Vec<Arc<SecretSet>> {
        self.secret_sets.lock().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_dispatched(effects: &CallEffects) -> bool {
        effects.annotate_error(Error::new(ErrorKind::NotFound, "")).input_dispatched
    }

    #[test]
    fn input_counts_for_the_enclosing_call_and_not_for_a_sibling() {
        let batch = Arc::new(CallEffects::default());
        let [first, second] = [(); 2].map(|()| CallEffects::nested_in(&batch));
        first.mark_input();
        assert_eq!([&first, &batch, &second].map(|effects| is_dispatched(effects)), [true, true, false]);
    }

    #[test]
    fn retracting_blocked_input_keeps_earlier_input() {
        let effects = CallEffects::default();
        effects.mark_input().retract();
        assert!(!is_dispatched(&effects));
        effects.mark_input();
        effects.mark_input().retract();
        assert!(is_dispatched(&effects));
    }
}
