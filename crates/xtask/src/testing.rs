//! `check`, `e2e` and `test`: the static checks, the Rust tests and the end-to-end tests.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::available_parallelism;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use crate::{built_binary, cargo_with_clippy, codegen, run, setup, shell};

pub const RUST_TESTS: &str = "test --workspace";
const E2E_DIRECTORY: &str = "tests/e2e";
/// Node applies `--test-timeout` to a whole test file.
const TEST_FILE_TIMEOUT: Duration = Duration::from_mins(10);
/// Each test file has a browser, which keeps a core busy.
const FILES_PER_CORE: usize = 1;

/// Runs everything that needs no browser.
pub fn run_checks() -> Result<()> {
    build_while_installing(setup::install_check_tools)?;
    check_workspace()
}

pub fn run_end_to_end(files: &[PathBuf]) -> Result<()> {
    build_while_installing(setup::install_fixtures)?;
    run_test_files(files, &built_binary(false)?, FILES_PER_CORE)
}

pub fn run_all() -> Result<()> {
    build_while_installing(setup::install_fixtures)?;
    check_workspace()?;
    run_test_files(&list_test_files(&[])?, &built_binary(false)?, FILES_PER_CORE)
}

/// Builds every target with clippy. `install` runs concurrently, since it mostly waits on the network and the disk.
fn build_while_installing(install: fn() -> Result<()>) -> Result<()> {
    let installer = std::thread::spawn(install);
    cargo_with_clippy("build --workspace --all-targets")?;
    installer.join().map_err(|_| anyhow!("the thread that installs the test tools panicked"))?
}

fn check_workspace() -> Result<()> {
    codegen::check()?;
    shell("npm run codegen:check")?;
    shell("cargo fmt --all --check")?;
    shell("npm run lint")?;
    shell("npm run typecheck")?;
    cargo_with_clippy(RUST_TESTS)
}

/// Returns the sorted paths of the entries of `directory`.
fn list_directory(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(directory).with_context(|| format!("cannot read {}", directory.display()))? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

/// Returns the test files of `requested_areas`, or of every area if it is empty.
pub fn list_test_files(requested_areas: &[String]) -> Result<Vec<PathBuf>> {
    let root = Path::new(E2E_DIRECTORY);
    let mut areas: Vec<String> = list_directory(root)?
        .iter()
        .filter(|path| path.is_dir())
        .filter_map(|path| path.file_name())
        .map(|name| name.to_string_lossy().into_owned())
        .collect();
    for area in requested_areas {
        ensure!(areas.contains(area), "unknown AREA `{area}`; expected one of: {}", areas.join(", "));
    }
    areas.retain(|area| requested_areas.is_empty() || requested_areas.contains(area));
    let mut files = Vec::new();
    for area in areas {
        files.extend(list_directory(&root.join(area))?);
    }
    files.retain(|path| path.to_string_lossy().ends_with(".test.js"));
    // Without file arguments, `node --test` would search the whole repository.
    ensure!(!files.is_empty(), "no *.test.js file in the requested areas of {E2E_DIRECTORY}");
    Ok(files)
}

pub fn run_test_files(files: &[PathBuf], binary: &Path, files_per_core: usize) -> Result<()> {
    let concurrency = available_parallelism()?.get().clamp(2, 8) * files_per_core;
    run(Command::new("node")
        // A failed test may leave a handle open, which would keep its file from ever exiting.
        .args(["--test", "--test-reporter=spec", "--test-force-exit"])
        .arg(format!("--test-concurrency={concurrency}"))
        .arg(format!("--test-timeout={}", TEST_FILE_TIMEOUT.as_millis()))
        .args(files)
        .env("TABD_BIN", binary))
}
