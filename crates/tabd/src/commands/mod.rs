//! One module per subcommand: `build_command` declares its arguments, and `run_command` executes it.

pub mod call;
pub mod chat;
pub mod completions;
pub mod doctor;
pub mod man;
pub mod run;
pub mod service;
pub mod setup;
pub mod skill;
