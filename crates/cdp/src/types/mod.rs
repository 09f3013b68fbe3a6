//! The parts of Chrome's responses and events that tabd reads. Unknown fields are ignored, so a newer Chrome decodes.
//!
//! chromiumoxide's own response and event types require fields that Chrome has since dropped.

/// Declares structs as Chrome sends them.
macro_rules! protocol_structs {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }
    )*};
}

mod css;
mod events;
mod network;
mod responses;
mod runtime;

pub use css::*;
pub use events::*;
pub use network::*;
pub use responses::*;
pub use runtime::*;
