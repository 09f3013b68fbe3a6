//! Chrome's DevTools protocol: transports, the message router, typed messages, and finding and launching a browser.

mod command;
mod connection;
pub mod discovery;
mod envelope;
mod error;
pub mod launch;
mod transport;
pub mod types;

/// The generated commands, by domain.
pub mod domains {
    pub use chromiumoxide::cdp::browser_protocol::*;
    pub use chromiumoxide::cdp::js_protocol::{debugger, runtime};
}

pub use command::{AnyCommand, Command, Extended};
pub use connection::{CdpSession, Connection, Listener, Pending};
pub use envelope::repair_surrogates;
pub use error::{Error, ErrorCause};
pub use transport::Transport;
