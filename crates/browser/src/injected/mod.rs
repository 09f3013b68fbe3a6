//! The scripts that run in a page, and the typed calls into them. Their source is in `page/src`.

pub mod calls;
mod element_info;
mod execution_context;
mod signals;

use std::sync::LazyLock;

pub use calls::{PageCall, Point};
pub use element_info::{ElementInfo, Text, WalkToken};
pub use execution_context::{CandidateHosts, DocumentId, ExecutionContext, PageResponse, to_arguments};
pub use signals::{HitTargetResult, Signal};

pub const WORLD: &str = "tabd";
pub const BINDING: &str = "tabdSignal";
/// Names tabd's scripts in stacks, so that their frames can be left out.
pub const SOURCE_URL: &str = "tabd://page";

#[cfg(not(feature = "live-scripts"))]
macro_rules! load_bundle {
    ($name:literal) => {
        include_str!(concat!("../../page/generated/", $name))
    };
}

#[cfg(feature = "live-scripts")]
macro_rules! load_bundle {
    ($name:literal) => {
        &std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/page/generated/", $name)).expect($name)
    };
}

/// The random name of the events that pass between the two worlds.
static CHANNEL: LazyLock<String> = LazyLock::new(|| std::iter::repeat_with(fastrand::alphabetic).take(20).collect());

fn wrap_script(guard: &str, body: &str) -> String {
    format!(
        "(() => {{ 'use strict'; const CHANNEL = '{}'; {guard} {body}\n}})();\n//# sourceURL={SOURCE_URL}",
        *CHANNEL
    )
}

/// Runs in the page's own world.
pub static HOOK_SCRIPT: LazyLock<String> = LazyLock::new(|| wrap_script("", load_bundle!("hook.js")));
/// Runs in the isolated world.
pub static AGENT_SCRIPT: LazyLock<String> =
    LazyLock::new(|| wrap_script("if (globalThis.tabd?.call) return;", load_bundle!("agent.js")));
