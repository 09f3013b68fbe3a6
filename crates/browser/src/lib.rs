//! Sessions, tabs, snapshots and actions. Each public function in [`handlers`] serves one method of the table.
//!
//! The modules are layers: each imports only from those that are declared above it, which `tests::layers` checks.

// What a call carries, and what limits it.
#[rustfmt::skip]
pub mod settings;

pub mod security;

mod call_context;

mod subscriptions;

// Logic that needs no tab.
mod injected;

mod snapshot;

mod console;

mod network;

pub mod recording;

mod input;

// The object model.
mod tab;

mod locator;

mod browser;

mod session;

// What methods do.
mod actions;

pub mod instrumentation;

pub mod handlers;

#[cfg(test)]
mod tests;

pub use call_context::{CallContext, CallEffects, CallOptions, ClientConnection, Delivery};

pub use session::{BrowserManager, Call, ClientBaseline};
