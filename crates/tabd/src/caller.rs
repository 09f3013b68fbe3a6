//! Derives the caller's description from the common options.

use std::path::PathBuf;

use clap::ArgMatches;
use tabd_protocol::caller::{Caller, Policy};

pub fn build_caller(matches: &ArgMatches) -> Caller {
    let get_values = |id: &str| {
        matches
            .get_many::<String>(id)
            .into_iter()
            .flatten()
            .filter(|value| !value.is_empty())
            .cloned()
            .collect::<Vec<_>>()
    };
    let directories: Vec<PathBuf> =
        get_values("confine").iter().filter_map(|directory| std::path::absolute(directory).ok()).collect();
    let headless = if matches.get_flag("headless") {
        Some(true)
    } else if matches.get_flag("headed") {
        Some(false)
    } else {
        None
    };
    Caller {
        headless,
        policy: Policy {
            allow: get_values("allow-sites"),
            deny: get_values("deny-sites"),
            confine: if directories.is_empty() { None } else { Some(directories) },
        },
        text_only: !matches.get_flag("json") && !matches.contains_id("output"),
        ..tabd_client::create_caller()
    }
}
