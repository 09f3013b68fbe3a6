//! Task files: reading and checking, running and healing, recording and export.

mod export;
#[cfg(test)]
mod fake_host;
mod heal;
mod load;
mod params;
mod pin;
mod record;
mod report;
mod rewrite;
mod run;
mod schema;
mod suite;
mod template;
#[cfg(test)]
mod tests;
mod yaml;

pub use export::export;
pub use record::record;
pub use schema::schema;
pub use suite::run_tasks;

/// The versions of the format that this build reads. Version 2 adds `expected_errors` and the step `unrecorded`.
const VERSIONS: [&str; 2] = ["1", "2"];
