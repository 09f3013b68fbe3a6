//! Hooks that the dispatcher runs around a call: recording, tracing, step events and notices.

mod attachments;
mod call_steps;
mod element_params;
mod postcondition;
mod recording;
mod reporting;
mod trace;

pub use call_steps::{PendingStep, begin_step, finish_step, record_fetch};
pub use recording::{end_recording, list_recorded_steps, record_start};
pub use reporting::{list_page_errors, publish_step, take_notices};
pub use trace::{
    PendingEntry, TRACED_BYTES, append_trace_entry, begin_trace_entry, finish_trace_entry, get_trace_directory,
    trace_start, trace_stop,
};
