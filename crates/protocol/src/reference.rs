//! The method table as the reference page.

use std::fmt::Write;

use heck::ToSnakeCase;

use crate::schema::{SchemaField, common_params, members, type_name};
use crate::{ErrorKind, MethodInfo, methods};

pub fn page() -> String {
    let mut page = String::from(
        "# Method reference\n\n`cargo xtask codegen` writes this page and `proto/openrpc.json` from the method table. \
         On the command line, a param that is not given by position is a flag: `waitUntil` is `--wait-until`. \
         Every result also has `text`, and `notices` when something happened between calls.\n\n## Common params\n\n",
    );
    page.push_str(&table(&common_params()));
    for group in methods::GROUPS {
        _ = writeln!(page, "\n## {}", group.title);
        for method in group.methods {
            _ = write!(page, "\n### {}\n\n{}", method.name, section(method));
        }
    }
    page.push_str("\n## Errors\n\nAn error's `data` has a `kind`, often a `hint`, and evidence.\n\n| Kind | Meaning |\n|---|---|\n");
    for (kind, meaning) in ErrorKind::list_documented() {
        _ = writeln!(page, "| `{}` | {} |", format!("{kind:?}").to_snake_case(), meaning.trim());
    }
    page
}

/// One method's part of the page.
pub fn section(method: &MethodInfo) -> String {
    let mut parts: Vec<String> = method.paragraphs().collect();
    if !method.usage.plumbing {
        let args: String = method.usage.args.iter().map(|arg| format!(" {}", arg.to_uppercase())).collect();
        parts.insert(0, format!("`tabd {}{args}`", method.command()));
    }
    if !method.fields.is_empty() {
        parts.push(table(&method.param_list()).trim_end().into());
    }
    let result: Vec<String> =
        members(method.result).iter().skip(1).map(|member| format!("`{}`", member.name)).collect();
    if !result.is_empty() {
        parts.push(format!("Result: {}.", result.join(", ")));
    }
    parts.join("\n\n") + "\n"
}

fn table(params: &[SchemaField]) -> String {
    let row = |param: &SchemaField| {
        let (optional, kind) = (if param.required { "" } else { "?" }, type_name(&param.schema));
        let cell = |text: String| text.replace('|', "\\|");
        format!("| `{}{optional}` | {} | {} |\n", param.name, cell(kind), cell(param.description()))
    };
    format!("| Param | Type | |\n|---|---|---|\n{}", params.iter().map(row).collect::<String>())
}
