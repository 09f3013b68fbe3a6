//! The log: a size-limited file, or stderr, which under systemd is the journal.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex};

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tabd_browser::security::SecretStore;
use tabd_client::Paths;

const MAX_FILE_BYTES: usize = 2 << 20;

/// Masks secrets in each record. The subscriber writes a record in one call, so no secret is split between writes.
struct RedactingWriter {
    output: Box<dyn Write + Send>,
    secret_store: Arc<SecretStore>,
}

impl Write for RedactingWriter {
    fn write(&mut self, record: &[u8]) -> std::io::Result<usize> {
        let text = String::from_utf8_lossy(record);
        self.output.write_all(self.secret_store.create_global_redactor().mask_text(&text).as_bytes())?;
        Ok(record.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.output.flush()
    }
}

/// Logs to `file`, or to stderr if it is None.
pub fn init_logging(file: Option<&Path>, secret_store: Arc<SecretStore>) -> anyhow::Result<()> {
    let output: Box<dyn Write + Send> = match file {
        Some(file) => {
            if let Some(directory) = file.parent() {
                Paths::create_private_directories(directory)?;
            }
            Box::new(FileRotate::new(
                file,
                AppendCount::new(1),
                ContentLimit::BytesSurpassed(MAX_FILE_BYTES),
                Compression::None,
                None,
            ))
        }
        None => Box::new(std::io::stderr()),
    };
    let level = std::env::var("TABD_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(tracing::Level::INFO);
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_target(false)
        // Reporting a failed write to a closed stderr panics, and the hook below would then deadlock on the writer.
        .log_internal_errors(false)
        .with_writer(Mutex::new(RedactingWriter { output, secret_store }))
        .init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}
