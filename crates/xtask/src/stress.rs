//! The tests again and again on a release build, with more browsers than cores and no core ever idle.

use std::process::{Command, Stdio};
use std::thread::available_parallelism;

use anyhow::{Context, Result};

use crate::testing::{RUST_TESTS, list_test_files, run_test_files};
use crate::{build, cargo_with_clippy, setup};

const FILES_PER_CORE: usize = 2;
const LOWEST_PRIORITY: i32 = 19;

pub fn run(runs: &str) -> Result<()> {
    let runs: u32 = runs.parse().context("RUNS is a number")?;
    let mut spinner = Command::new(std::env::current_exe()?).arg("spin").stdin(Stdio::piped()).spawn()?;
    setup::install_fixtures()?;
    let binary = build(true)?;
    cargo_with_clippy(&format!("{RUST_TESTS} --no-run"))?;
    let outcome = (1..=runs).try_for_each(|number| {
        eprintln!("run {number} of {runs}");
        cargo_with_clippy(RUST_TESTS).and_then(|()| run_test_files(&list_test_files(&[])?, &binary, FILES_PER_CORE))
    });
    spinner.wait()?;
    outcome
}

/// Takes what time the tests leave on each core, until standard input closes.
pub fn spin() -> Result<()> {
    // Linux may share the cores among sessions first, and then a thread's priority counts only within its own.
    rustix::process::setsid()?;
    _ = std::fs::write("/proc/self/autogroup", LOWEST_PRIORITY.to_string());
    rustix::process::nice(LOWEST_PRIORITY)?;
    for _ in 0..available_parallelism()?.get() {
        std::thread::spawn(|| {
            loop {
                std::hint::spin_loop()
            }
        });
    }
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink())?;
    Ok(())
}
