//! The one path policy for opening, uploading and writing files.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use tabd_protocol::caller::Policy;
use tabd_protocol::{Error, ErrorKind, Result};

/// The path with its symlinks resolved, as far as it exists.
fn resolve(path: &Path) -> Option<PathBuf> {
    match path.canonicalize() {
        Ok(real) => Some(real),
        // A dangling link could lead anywhere once it is written to. A trailing slash would hide that it is one.
        Err(_) if path.components().as_path().is_symlink() => None,
        Err(_) => match path.components().next_back()? {
            Component::Normal(name) => Some(resolve(path.parent()?)?.join(name)),
            _ => None,
        },
    }
}

/// The real path, if the policy allows it.
pub fn confine(policy: &Policy, path: &Path) -> Result<PathBuf> {
    let real = resolve(path);
    let Some(directories) = &policy.confine else { return Ok(real.unwrap_or_else(|| path.into())) };
    let is_inside = |real: &PathBuf| {
        directories.iter().filter_map(|directory| resolve(directory)).any(|directory| real.starts_with(directory))
    };
    real.filter(is_inside).ok_or_else(|| {
        let allowed: Vec<_> = directories.iter().map(|directory| directory.display().to_string()).collect();
        let error = Error::new(ErrorKind::Denied, format!("{} is outside the caller's directories", path.display()));
        error.hint(format!("use a path under: {}", allowed.join(", ")))
    })
}

/// Reads a regular file of at most `limit` bytes.
pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > limit) {
        return Err(Error::io("read", path, format_args!("it is not a file of at most {} MB", limit >> 20)));
    }
    std::fs::read(path).map_err(|error| Error::io("read", path, error))
}

/// Creates a directory that only this user can enter.
pub fn create_private_directory(directory: &Path) -> Result<()> {
    use std::os::unix::fs::DirBuilderExt;
    std::fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(directory)
        .map_err(|error| Error::io("create", directory, error))
}

/// [`write_atomically`], off the runtime's thread.
pub async fn write_file(path: PathBuf, bytes: Vec<u8>, mode: u32) -> Result<()> {
    tokio::task::spawn_blocking(move || write_atomically(&path, &bytes, mode)).await.map_err(Error::internal)?
}

/// Replaces a file whole or not at all.
pub fn write_atomically(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let write = || -> std::io::Result<()> {
        let directory = path.parent().ok_or(std::io::ErrorKind::IsADirectory)?;
        if path.exists() && !path.is_file() {
            return Err(std::io::Error::other("it is not a regular file"));
        }
        std::fs::create_dir_all(directory)?;
        let mut file = tempfile::Builder::new().permissions(PermissionsExt::from_mode(mode)).tempfile_in(directory)?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Error::io("write", path, error))
}

#[cfg(test)]
mod tests;
