//! Natural-language commands and the goal-driven agent. Both access the browser only through [`Host`].
//!
//! [`Host`]: tabd_protocol::host::Host

mod act;
mod executor;
mod instruction;
mod model;
mod page;
mod plan;
mod prompt;
mod run;

pub use act::act;
pub use run::run_agent;
