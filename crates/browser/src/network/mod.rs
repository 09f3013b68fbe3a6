//! Requests: a tab's log of them, a session's routes, and those that tabd makes itself.

mod http_client;
mod request;
mod request_log;
mod routes;
mod rule_builder;

pub use http_client::{MAX_REDIRECTS, create_http_client, describe_failure, read_body};
pub use request::Request;
pub use request_log::RequestLog;
pub use routes::{Decision, Effect, Router, Rule, matches_url};
pub use rule_builder::build_rule;
