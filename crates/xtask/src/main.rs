//! `cargo xtask`: set-up, code generation, tests, the demo, releases and measurements.

mod codegen;
mod demo;
mod dist;
mod setup;
mod stress;
mod testing;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage: cargo xtask demo | check | e2e [AREA…] | test [FILE…] | stress RUNS | codegen | dist | bench [OPTION…] | soak [OPTION…] | eval [instructions] [OPTION…]";

fn main() -> Result<()> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("demo", [])) => demo::run(),
        Some(("check", [])) => testing::run_checks(),
        Some(("e2e", areas)) => testing::run_end_to_end(&testing::list_test_files(areas)?),
        Some(("test", [])) => testing::run_all(),
        Some(("test", files)) => testing::run_end_to_end(&files.iter().map(PathBuf::from).collect::<Vec<_>>()),
        Some(("stress", [runs])) => stress::run(runs),
        Some(("spin", [])) => stress::spin(),
        Some(("codegen", [])) => {
            codegen::write().and_then(|()| setup::npm_packages()).and_then(|()| shell("npm run codegen"))
        }
        Some(("dist", [])) => dist::run(),
        Some(("bench", options)) => measure("tests/benchmarks/main.js", options),
        Some(("soak", options)) => measure("tests/soak/main.js", options),
        Some(("eval", [set, options @ ..])) if set == "instructions" => {
            measure("tests/agent-eval/instructions.js", options)
        }
        Some(("eval", options)) => measure("tests/agent-eval/miniwob.js", options),
        _ => bail!(USAGE),
    }
}

fn run(command: &mut Command) -> Result<()> {
    let words: Vec<_> =
        std::iter::once(command.get_program()).chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    let line = words.join(" ");
    eprintln!("$ {line}");
    // Build scripts watch what cargo says of this package, so a build here and one by hand would undo each other.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    ensure!(command.status().with_context(|| format!("cannot run {line}"))?.success(), "failed: {line}");
    Ok(())
}

fn shell(line: &str) -> Result<()> {
    let mut words = line.split(' ');
    run(Command::new(words.next().unwrap_or_default()).args(words))
}

/// Cargo with clippy as the workspace's compiler, and warnings denied. `cargo clippy` would go through every library
/// a second time.
fn cargo_with_clippy(arguments: &str) -> Result<()> {
    let settings = [("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"), ("CARGO_BUILD_WARNINGS", "deny")];
    run(Command::new("cargo").args(arguments.split(' ')).envs(settings))
}

/// Builds tabd, and gives the binary. With the whole workspace selected, this build and the tests share libraries.
fn build(is_release: bool) -> Result<PathBuf> {
    shell(if is_release { "cargo build --release --package tabd" } else { "cargo build --workspace --bin tabd" })?;
    built_binary(is_release)
}

fn built_binary(is_release: bool) -> Result<PathBuf> {
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| "target".into(), PathBuf::from);
    Ok(std::path::absolute(target.join(if is_release { "release/tabd" } else { "debug/tabd" }))?)
}

/// Runs a Node program against a release build.
fn measure(program: &str, options: &[String]) -> Result<()> {
    setup::install_fixtures()?;
    run(Command::new("node").arg(program).args(options).env("TABD_BIN", build(true)?))
}
