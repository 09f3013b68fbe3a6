//! Ranks and renders what a page reports, and keeps the ids of its elements. No I/O.

mod diff;
mod element_registry;
mod frame_view;
mod rank;
mod render;
mod resolved_element;
mod tree;

pub use diff::PageDiff;
pub use element_registry::{ElementRef, ElementRegistry};
pub use frame_view::FrameView;
pub use rank::{MESSAGE, importance};
pub use render::Budget;
pub use resolved_element::{ResolvedElement, ResolvedToken, mark_duplicates};
pub use tree::{SnapshotTree, TreeNode};

#[cfg(test)]
pub mod test_support {
    use std::sync::Arc;

    use super::*;
    use crate::injected::{DocumentId, ElementInfo};

    /// A control on screen, with a key of its own.
    pub fn resolved(role: &str, name: &str) -> ResolvedElement {
        let info = ElementInfo {
            key: fastrand::u64(1..),
            role: role.into(),
            name: name.into(),
            clickable: true,
            on_screen: true,
            ..ElementInfo::default()
        };
        let document = Arc::new(DocumentId { tab: "tab".into(), frame: "frame".into(), unique_context_id: "1".into() });
        ResolvedElement {
            info,
            document,
            url: "http://a/".into(),
            has_duplicate_name: false,
            has_exact_duplicate: false,
        }
    }
}
