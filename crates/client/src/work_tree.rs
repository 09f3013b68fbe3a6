//! The name of the default session of a git work tree.

use std::path::Path;

use tabd_protocol::text::escape_truncated;

const FNV_OFFSET_BASIS: u32 = 0x811c_9dc5;
const FNV_PRIME: u32 = 0x0100_0193;
const MAX_SESSION_PREFIX_BYTES: usize = 60;

/// Returns one session name per git work tree, so that agents in different checkouts are isolated.
pub fn get_work_tree_session(cwd: Option<&Path>) -> String {
    let Some(work_tree) = cwd.and_then(|cwd| cwd.ancestors().find(|directory| directory.join(".git").exists())) else {
        return "default".into();
    };
    // FNV-1a: the name must be the same in every release and client.
    let hash = work_tree
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .fold(FNV_OFFSET_BASIS, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(FNV_PRIME));
    let prefix =
        escape_truncated(&work_tree.file_name().unwrap_or_default().to_string_lossy(), MAX_SESSION_PREFIX_BYTES);
    format!("{prefix}-{hash:08x}")
}
