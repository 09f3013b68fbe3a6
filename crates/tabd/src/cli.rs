//! Assembles the command tree and parses the command line.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use tabd_protocol::{VERSION, methods};

use crate::method_command::{build_method_command, find_method};
use crate::{commands, mcp};

const COMMON_HEADING: &str = "Common options";

fn build_common_options() -> Vec<Arg> {
    let build_option = |name: &'static str, value_name: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value_name).help(help)
    };
    let build_flag =
        |name: &'static str, help: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
    let accept_list = |arg: Arg| arg.value_delimiter(',').action(ArgAction::Append);
    let options = [
        build_flag("json", "Print the result object"),
        build_option("output", "FILE", "Also save the result object as JSON").short('o'),
        build_option("session", "NAME", "The session; by default one per git work tree").env("TABD_SESSION"),
        build_option("target-id", "ID", "The tab, if not the current one"),
        build_option("timeout-ms", "MS", "The deadline of the call").value_parser(value_parser!(u64)),
        build_flag("headed", "Launch the browser with a window").conflicts_with("headless"),
        build_flag("headless", "Launch the browser without a window"),
        accept_list(build_option("allow-sites", "SITES", "Reach only these sites").env("TABD_ALLOW")),
        accept_list(build_option("deny-sites", "SITES", "Never reach these sites").env("TABD_DENY")),
        build_option("confine", "DIRECTORIES", "Act as a caller confined to these directories")
            .env("TABD_CONFINE")
            .value_delimiter(':')
            .action(ArgAction::Append),
    ];
    options.into_iter().map(|arg| arg.global(true).help_heading(COMMON_HEADING).hide_env_values(true)).collect()
}

/// Builds the subcommands that are not derived from the method table.
fn build_builtin_commands() -> [Command; 11] {
    [
        commands::run::build_command(),
        commands::chat::build_command(),
        mcp::build_command(),
        commands::skill::build_command(),
        commands::call::build_command(),
        Command::new("serve")
            .about("Run the daemon in the foreground.")
            .arg(Arg::new("detach").long("detach").action(ArgAction::SetTrue).hide(true)),
        commands::setup::build_command(),
        commands::doctor::build_command(),
        commands::service::build_command(),
        commands::completions::build_command(),
        commands::man::build_command(),
    ]
}

fn build_root_command() -> Command {
    Command::new("tabd")
        .version(VERSION)
        .about("Drives Chrome for coding agents and the command line.")
        .max_term_width(100)
        .args(build_common_options())
}

/// Builds the root command with every subcommand.
pub fn build_full_command() -> Command {
    let list_groups = || {
        methods::GROUPS.iter().map(|group| (group.title, group.methods.iter().filter(|method| !method.usage.plumbing)))
    };
    let format_line = |name: &str, about: &dyn std::fmt::Display| format!("  {name:<20}{about}\n");
    let group_sections = list_groups().map(|(title, methods)| {
        let lines: String = methods.map(|method| format_line(&method.command(), &method.summary())).collect();
        format!("{title}:\n{lines}\n")
    });
    let builtin_section: String = build_builtin_commands()
        .iter()
        .map(|command| format_line(command.get_name(), &command.get_about().cloned().unwrap_or_default()))
        .collect();
    build_root_command()
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(list_groups().flat_map(|(_, methods)| methods.map(build_method_command)))
        .subcommands(build_builtin_commands())
        .help_template(format!(
            "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}Other:\n{builtin_section}\n{COMMON_HEADING}:\n{{options}}",
            group_sections.collect::<String>()
        ))
}

/// Returns the index of the first argument that may name a subcommand, or 0 if there is none.
fn find_command_index(args: &[OsString]) -> usize {
    let is_command = |arg: &OsString| {
        arg.to_str().is_some_and(|name| {
            ["record", "trace", "run", "call", "mcp"].contains(&name) || find_method(name).is_some()
        })
    };
    args.iter().skip(1).position(is_command).map_or(0, |index| index + 1)
}

/// Rewrites `record start` as `record-start`, and likewise for the other `record` and `trace` subcommands.
fn join_nested_command(args: &mut Vec<OsString>, index: usize) {
    let joined = args
        .get(index..index + 2)
        .filter(|pair| pair[0] == "record" || pair[0] == "trace")
        .map(|pair| pair.join("-".as_ref()));
    if let Some(joined) = joined {
        args.splice(index..index + 2, [joined]);
    }
}

fn build_single_command(name: &str) -> Option<Command> {
    if let Some(method) = find_method(name) {
        return Some(build_method_command(method));
    }
    match name {
        "run" => Some(commands::run::build_command()),
        "mcp" => Some(mcp::build_command()),
        _ => None,
    }
}

/// Building every subcommand takes longer than most calls, so this first parses with only the named subcommand.
pub fn parse_args() -> ArgMatches {
    let mut args: Vec<OsString> = std::env::args_os().collect();
    let index = find_command_index(&args);
    join_nested_command(&mut args, index);
    let matches = args[index].to_str().and_then(build_single_command).and_then(|command| {
        build_root_command().subcommand_required(true).subcommand(command).try_get_matches_from(&args).ok()
    });
    matches.unwrap_or_else(|| build_full_command().get_matches_from(args))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split_args(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn every_command_is_well_formed() {
        build_full_command().debug_assert();
    }

    #[test]
    fn finds_the_subcommand_after_common_options() {
        assert_eq!(find_command_index(&split_args("tabd --json click 6")), 2);
        assert_eq!(find_command_index(&split_args("tabd --help")), 0);
    }

    #[test]
    fn joins_only_record_and_trace_subcommands() {
        for (line, expected) in
            [("tabd record stop a", "tabd record-stop a"), ("tabd click record a", "tabd click record a")]
        {
            let mut args = split_args(line);
            join_nested_command(&mut args, 1);
            assert_eq!(args, split_args(expected));
        }
    }
}
