//! What tabd and its clients agree on: methods, errors, queries and predicates. No I/O.

#[macro_use]
mod table;

mod call;
pub mod caller;
pub mod element;
mod error;
pub mod events;
pub mod host;
pub mod methods;
pub mod openrpc;
pub mod params;
pub mod predicate;
pub mod query;
pub mod reference;
pub mod schema;
pub mod template;
pub mod text;
pub mod typings;

pub use call::{Response, encode_params, strip_notices};
pub use error::{Error, ErrorKind, LogError, Result};
pub use params::SecretKind;
pub use table::{Common, Done, FilePath, Group, Method, MethodInfo, PageUse, Reply, Usage, decode};

/// The version that client and daemon compare when they meet.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
