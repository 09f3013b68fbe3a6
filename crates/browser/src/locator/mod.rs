//! Finds elements across a tab's frames, by id or by query, and captures the page that they are in.

mod capture;
mod element_id;
mod fingerprint;
mod frames;
mod page_capture;
mod resolve;
mod search;
mod suggestions;

pub use capture::{capture_frame, capture_page, merge_frames};
pub use element_id::{get_element_ref, rebind_element, resolve_id, verify_element};
pub use fingerprint::{compute_fingerprint, compute_fingerprints};
pub use frames::{call_frame, get_frame_view, get_live_document, list_frame_views, retry_on_navigation};
pub use page_capture::PageCapture;
pub use resolve::{create_ambiguous_error, locate, locate_in_view, resolve_query, scroll_into_view, wait_for_change};
pub use search::{SearchOptions, find_recent_match, search};
pub use suggestions::{create_no_match_error, create_not_found_error};
