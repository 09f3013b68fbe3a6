//! Builds what a release consists of, into `target/dist`.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use tabd_protocol::VERSION;

const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/tabd"),
    ("zsh", "zsh/site-functions/_tabd"),
    ("fish", "fish/vendor_completions.d/tabd.fish"),
];
const DOCUMENTS: [&str; 4] = ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE"];

fn put(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    Ok(std::fs::write(path, content)?)
}

/// Lays out a prefix, such as `~/.local` or `/usr/local`.
fn lay_out(prefix: &Path, binary: &Path) -> Result<()> {
    let share = prefix.join("share");
    std::fs::create_dir_all(prefix.join("bin"))?;
    std::fs::copy(binary, prefix.join("bin/tabd"))?;
    crate::run(Command::new(binary).arg("man").arg(share.join("man/man1")))?;
    for (shell, file) in COMPLETIONS {
        let output = Command::new(binary).args(["completions", shell]).output()?;
        ensure!(output.status.success(), "no completions for {shell}");
        put(&share.join(file), output.stdout)?;
    }
    for unit in ["tabd.service", "tabd.socket"] {
        // systemd does not search a user's own PATH.
        let text = std::fs::read_to_string(Path::new("systemd").join(unit))?;
        let search = "ExecSearchPath=%h/.local/bin:/usr/local/bin:/usr/bin:/bin\nExecStart=tabd";
        put(&share.join("systemd/user").join(unit), text.replace("ExecStart=%h/.cargo/bin/tabd", search))?;
    }
    DOCUMENTS.into_iter().try_for_each(|name| put(&share.join("doc/tabd").join(name), std::fs::read(name)?))
}

pub fn run() -> Result<()> {
    let (dist, staging) = (std::path::absolute("target/dist")?, tempfile::tempdir()?);
    _ = std::fs::remove_dir_all(&dist);
    std::fs::create_dir_all(&dist)?;
    let name = format!("tabd-{VERSION}-{}-{}", std::env::consts::ARCH, std::env::consts::OS);
    lay_out(&staging.path().join(&name), &crate::build(true)?)?;
    crate::run(
        Command::new("tar")
            .arg("-czf")
            .arg(dist.join(format!("{name}.tar.gz")))
            .arg("-C")
            .arg(staging.path())
            .arg(&name),
    )?;
    crate::setup::npm_packages()?;
    crate::run(Command::new("node").arg("tests/fixtures/package-clients.js").arg(&dist).arg(VERSION))?;
    crate::shell(
        "cargo package --workspace --exclude xtask --no-verify --allow-dirty --quiet --target-dir target/crates",
    )?;
    for entry in std::fs::read_dir("target/crates/package")? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().ends_with(&format!("-{VERSION}.crate")) {
            std::fs::copy(entry.path(), dist.join(entry.file_name()))?;
        }
    }
    eprintln!("The release is in {}", dist.display());
    Ok(())
}
