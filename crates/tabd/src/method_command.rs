//! Derives a method's subcommand and flags from the method table.

use std::collections::BTreeSet;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command};
use heck::{ToKebabCase, ToShoutySnakeCase};
use tabd_protocol::schema::{SchemaField, choices, type_name, types};
use tabd_protocol::{MethodInfo, methods};

/// The clap id of the argument that collects a method's positional arguments.
pub const POSITIONALS_ID: &str = "positionals";

/// Finds the method whose subcommand or alias is `command`.
pub fn find_method(command: &str) -> Option<&'static MethodInfo> {
    let command = command.replace('-', "_");
    methods::all().find(|method| {
        !method.usage.plumbing && (method.usage.command == Some(&command) || method.short_name() == command)
    })
}

/// Builds the flag for `param`. Returns `None` if a common option already has its name.
pub fn build_flag(param: &SchemaField) -> Option<Arg> {
    let long = param.name.to_kebab_case();
    if long == "session" || long == "target-id" {
        return None;
    }
    let arg = Arg::new(param.name.clone()).long(long).help(param.description()).allow_negative_numbers(true);
    Some(match (types(&param.schema).as_slice(), choices(&param.schema)) {
        (["boolean"], _) => arg.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL"),
        (["array"], _) => arg.action(ArgAction::Append).value_name(type_name(&param.schema["items"])),
        (_, values) if !values.is_empty() => {
            arg.value_parser(PossibleValuesParser::new(values.into_iter().map(String::from))).value_name("WORD")
        }
        _ => arg.value_name(type_name(&param.schema)),
    })
}

/// Formats one entry of `Usage::args` for the usage line, with a leading space.
fn format_positional(positional: &str, params: &[SchemaField]) -> String {
    let param = params.iter().find(|param| param.name == positional);
    let ellipsis = if param.is_some_and(|param| types(&param.schema) == ["array"]) { "..." } else { "" };
    let name = positional.split('|').map(|name| name.to_shouty_snake_case()).collect::<Vec<_>>().join("|");
    if param.is_some_and(|param| param.required) {
        format!(" <{name}>{ellipsis}")
    } else {
        format!(" [{name}]{ellipsis}")
    }
}

pub fn build_method_command(method: &MethodInfo) -> Command {
    let params = method.param_list();
    let positional_usage: String =
        method.usage.args.iter().map(|positional| format_positional(positional, &params)).collect();
    let usage = format!("tabd {} [OPTIONS]{positional_usage}", method.command());
    let positionals =
        Arg::new(POSITIONALS_ID).num_args(1..).action(ArgAction::Append).allow_negative_numbers(true).hide(true);
    let aliases = [method.short_name().into(), method.short_name().to_kebab_case()];
    let aliases: BTreeSet<String> = aliases.into_iter().filter(|alias| *alias != method.command()).collect();
    Command::new(method.command())
        .aliases(aliases)
        .about(method.summary())
        .long_about(method.paragraphs().collect::<Vec<_>>().join("\n\n"))
        .override_usage(usage)
        .args(params.iter().filter_map(build_flag))
        .args((!method.usage.args.is_empty()).then_some(positionals))
}
