//! Binds the socket. A lock file allows one daemon per socket.

use std::fs::File;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use tabd_client::Paths;
use tabd_protocol::LogError;

/// A daemon that is stopping keeps the lock until its browsers have closed.
const LOCK_TIMEOUT: Duration = Duration::from_secs(15);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(2);

pub struct Socket {
    pub listener: UnixListener,
    /// The socket's path and the lock file. None for a socket that systemd owns.
    bound: Option<(PathBuf, File)>,
    inode: u64,
}

/// Only the lock owner may remove or bind the socket, and it keeps the lock until it exits.
pub fn acquire_socket(paths: &Paths) -> anyhow::Result<Socket> {
    if let Some(listener) =
        listenfd::ListenFd::from_env().take_unix_listener(0).context("the socket that was passed in is not usable")?
    {
        listener.set_nonblocking(true)?;
        return Ok(Socket { listener, bound: None, inode: 0 });
    }
    let path = &paths.socket;
    Paths::create_private_directories(path.parent().context("the socket has no parent directory")?)?;
    paths.check_owner()?;
    let lock_path = path.with_added_extension("lock");
    let lock = File::options()
        .create(true)
        .append(true)
        .mode(0o600)
        .open(&lock_path)
        .with_context(|| format!("cannot open {}", lock_path.display()))?;
    let started = Instant::now();
    loop {
        let is_locked = lock.try_lock().is_ok();
        if UnixStream::connect(path).is_ok() || (!is_locked && started.elapsed() > LOCK_TIMEOUT) {
            bail!("a daemon is already running on {}", path.display());
        } else if is_locked {
            break;
        }
        std::thread::sleep(LOCK_POLL_INTERVAL);
    }
    match path.symlink_metadata() {
        Ok(metadata) if !metadata.file_type().is_socket() => bail!("{} exists and is not a socket", path.display()),
        Ok(_) => std::fs::remove_file(path)?,
        Err(_) => {}
    }
    let listener = bind_socket(path)?;
    Ok(Socket { listener, bound: Some((path.clone(), lock)), inode: path.metadata()?.ino() })
}

fn bind_socket(path: &Path) -> anyhow::Result<UnixListener> {
    let previous_umask = rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o177));
    let listener = UnixListener::bind(path);
    rustix::process::umask(previous_umask);
    let listener = listener.with_context(|| format!("cannot listen on {}", path.display()))?;
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o600))?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

impl Socket {
    /// Returns true if the socket file was removed and has been bound again. Fails if the lock file was removed too,
    /// because another daemon may have started.
    pub fn rebind_if_removed(&mut self) -> anyhow::Result<bool> {
        let Some((path, lock)) = &self.bound else { return Ok(false) };
        if path.metadata().is_ok_and(|file| file.ino() == self.inode) {
            return Ok(false);
        } else if lock.metadata()?.nlink() == 0 || path.exists() {
            self.bound = None;
            bail!("its socket was removed along with its lock");
        }
        self.listener = bind_socket(path)?;
        self.inode = path.metadata()?.ino();
        Ok(true)
    }

    /// Removes the socket file, and returns the lock file, which must stay open until exit.
    pub fn unbind(self) -> Option<File> {
        let (path, lock) = self.bound?;
        std::fs::remove_file(path).log_error();
        Some(lock)
    }
}

/// Releases the terminal, working directory and stderr pipe of the client that started the daemon.
pub fn detach_from_terminal() -> anyhow::Result<()> {
    rustix::process::setsid().log_error();
    std::env::set_current_dir("/")?;
    Ok(rustix::stdio::dup2_stderr(File::options().write(true).open("/dev/null")?)?)
}
