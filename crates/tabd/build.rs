//! Packs the binary's relative relocations if glibc supports it. Unpacked, they are 1 MB that every command reads.

use std::env::var;
use std::process::Command;

const MIN_GLIBC_VERSION: (u32, u32) = (2, 36);

fn get_glibc_version() -> Option<(u32, u32)> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    let mut numbers = text.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if var("HOST") == var("TARGET") && get_glibc_version() >= Some(MIN_GLIBC_VERSION) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}
