//! What the page's script has signalled, for the calls that wait on it. No I/O.

use parking_lot::Mutex;

use crate::injected::{ExecutionContext, HitTargetResult};

/// The document in which a person picked, and the element's key. No key is a refusal.
pub type Pick = (ExecutionContext, Option<u64>);

#[derive(Default)]
struct State {
    hit_results: Vec<HitTargetResult>,
    change_count: u64,
    pick_prompt: Option<String>,
    pick: Option<Pick>,
}

#[derive(Default)]
pub struct PageSignals(Mutex<State>);

impl PageSignals {
    /// What the hit-target interceptors have reported since they were cleared.
    pub fn list_hit_results(&self) -> Vec<HitTargetResult> {
        self.0.lock().hit_results.clone()
    }

    pub fn clear_hit_results(&self) {
        self.0.lock().hit_results.clear();
    }

    pub(super) fn add_hit_result(&self, result: HitTargetResult) {
        self.0.lock().hit_results.push(result);
    }

    /// Counts the mutations that `WakeOnChange` asked for.
    pub fn change_count(&self) -> u64 {
        self.0.lock().change_count
    }

    pub(super) fn count_change(&self) {
        self.0.lock().change_count += 1;
    }

    /// False if a person is being asked already.
    pub fn start_picking(&self, prompt: &str) -> bool {
        let mut state = self.0.lock();
        let is_idle = state.pick_prompt.is_none();
        state.pick_prompt.get_or_insert_with(|| prompt.into());
        is_idle
    }

    pub fn stop_picking(&self) {
        let mut state = self.0.lock();
        state.pick_prompt = None;
        state.pick = None;
    }

    pub fn get_pick(&self) -> Option<Pick> {
        self.0.lock().pick.clone()
    }

    pub(super) fn get_pick_prompt(&self) -> Option<String> {
        self.0.lock().pick_prompt.clone()
    }

    /// The first pick holds.
    pub(super) fn set_pick(&self, pick: Pick) {
        let mut state = self.0.lock();
        if state.pick_prompt.is_some() {
            state.pick.get_or_insert(pick);
        }
    }
}
