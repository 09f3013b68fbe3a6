//! Exports a task as a Playwright test. A step with no Playwright equivalent is an error and is never omitted.

use std::cell::RefCell;

use heck::{ToLowerCamelCase, ToSnakeCase};
use serde_json::{Value, json};
use tabd_protocol::host::Host;
use tabd_protocol::methods::{Export, Language, SavedFile};
use tabd_protocol::query::{self, Field, Operand, Operator, Stage};
use tabd_protocol::text::{count, quote};
use tabd_protocol::{Reply, Result};

use super::load::{Step, StepKind, Task, load_task};
use super::params::Scope;
use super::run::Variables;
use super::template::{parse_segments, to_text};
use super::yaml::ParseError;
use tabd_protocol::template::Segment;

type ExportResult<T> = std::result::Result<T, String>;

struct PlaywrightWriter {
    is_python: bool,
    lines: RefCell<Vec<String>>,
}

impl PlaywrightWriter {
    /// Formats `.name(arguments, options)` in the target language's syntax and naming convention.
    fn format_call(&self, name: &str, arguments: &[String], options: &[(&str, String)]) -> String {
        let convert_case = |name: &str| if self.is_python { name.to_snake_case() } else { name.to_lower_camel_case() };
        let named: Vec<String> = options
            .iter()
            .map(|(name, value)| format!("{}{}{value}", convert_case(name), if self.is_python { "=" } else { ": " }))
            .collect();
        let named =
            if self.is_python || named.is_empty() { named } else { vec![format!("{{ {} }}", named.join(", "))] };
        let name =
            if self.is_python && ["or", "and"].contains(&name) { format!("{name}_") } else { convert_case(name) };
        format!(".{name}({})", [arguments, &named].concat().join(", "))
    }

    fn emit(&self, statement: String) {
        self.lines.borrow_mut().push(if self.is_python {
            format!("    {statement}")
        } else {
            format!("  await {statement};")
        });
    }

    fn format_regex(&self, source: &str, ignores_case: bool) -> String {
        match (self.is_python, ignores_case) {
            (true, _) => format!("re.compile({}{})", quote(source), if ignores_case { ", re.I" } else { "" }),
            (false, _) => {
                format!("/{}/{}", source.replace('/', "\\/").replace('\n', "\\n"), if ignores_case { "i" } else { "" })
            }
        }
    }

    /// Ignores case and whitespace, because Playwright ignores `text-transform` and joins cells without spaces.
    fn format_text_regex(&self, text: &str, operator: Operator) -> String {
        let escape = |word: &str| {
            word.chars()
                .map(|c| if "\\^$.*+?()[]{}|".contains(c) { format!("\\{c}") } else { c.into() })
                .collect::<String>()
        };
        let body = text.split_whitespace().map(escape).collect::<Vec<_>>().join("\\s*");
        let start = matches!(operator, Operator::Equal | Operator::StartsWith);
        let end = matches!(operator, Operator::Equal | Operator::EndsWith);
        self.format_regex(
            &format!("{}{body}{}", if start { "^\\s*" } else { "" }, if end { "[\\s:*]*$" } else { "" }),
            true,
        )
    }

    /// Formats input text as an expression that reads secrets from environment variables.
    fn format_input_text(&self, value: &Value) -> ExportResult<String> {
        let text = to_text(value);
        let part = |segment: &Segment| match (segment, self.is_python) {
            (Segment::Text(text), _) => quote(text),
            (Segment::Secret(name) | Segment::Variable(name), true) => {
                format!("os.environ[{}]", quote(&format!("TABD_SECRET_{name}")))
            }
            (Segment::Secret(name) | Segment::Variable(name), false) => {
                format!("process.env[{}]!", quote(&format!("TABD_SECRET_{name}")))
            }
        };
        Ok(Some(parse_segments(&text)?.iter().map(part).collect::<Vec<_>>().join(" + "))
            .filter(|expression| !expression.is_empty())
            .unwrap_or("\"\"".into()))
    }

    fn build_stage_locator(&self, base: &str, Stage { terms, name }: &Stage) -> ExportResult<String> {
        let word = |field: Field| {
            terms.iter().find(|term| term.field == field).and_then(|term| match &term.operand {
                Operand::Words(words) if words.len() == 1 && term.operator != Operator::NotEqual => {
                    Some((words[0].as_str(), term.operator))
                }
                _ => None,
            })
        };
        let known = [Field::Role, Field::Text, Field::Css, Field::Testid, Field::Placeholder];
        if let Some(term) = terms.iter().find(|term| {
            !(known.contains(&term.field) && word(term.field).is_some())
                && (term.field, term.operator) != (Field::Nth, Operator::Equal)
        }) {
            return Err(format!("Playwright has no locator for this `{}` term", term.field));
        }
        let text = word(Field::Text)
            .or(name.as_deref().map(|name| (name, Operator::Equal)))
            .map(|(text, operator)| self.format_text_regex(text, operator));
        let has_text = |locator: String| {
            locator
                + &text
                    .iter()
                    .map(|text| self.format_call("filter", &[], &[("hasText", text.clone())]))
                    .collect::<String>()
        };
        let mut parts = Vec::new();
        parts.extend(word(Field::Testid).map(|(id, _)| self.format_call("getByTestId", &[quote(id)], &[])));
        parts.extend(word(Field::Css).map(|(selector, _)| self.format_call("locator", &[quote(selector)], &[])));
        parts.extend(word(Field::Placeholder).map(|(hint, operator)| {
            self.format_call("getByPlaceholder", &[self.format_text_regex(hint, operator)], &[])
        }));
        let mut locator = match (word(Field::Role).map(|(role, _)| role), parts.first(), &text) {
            (Some("iframe"), ..) => {
                return Ok(format!(
                    "{base}{}{}",
                    self.format_call("locator", &[quote("iframe")], &[]),
                    if self.is_python { ".content_frame" } else { ".contentFrame()" }
                ));
            }
            (_, Some(first), _) => has_text(format!("{base}{first}")),
            (Some(role @ ("row" | "listitem" | "article" | "alert" | "status" | "paragraph")), ..) => {
                has_text(format!("{base}{}", self.format_call("getByRole", &[quote(role)], &[])))
            }
            (Some(role), None, _) => {
                let name: Vec<_> = text.iter().map(|text| ("name", text.clone())).collect();
                format!(
                    "{base}{}",
                    self.format_call("getByRole", &[quote(if role == "image" { "img" } else { role })], &name)
                )
            }
            (None, None, Some(text)) => {
                let by_label = format!("{base}{}", self.format_call("getByLabel", std::slice::from_ref(text), &[]));
                let by_text = self.format_call("getByText", std::slice::from_ref(text), &[])
                    + &self.format_call(
                        "and",
                        &[format!("page{}", self.format_call("locator", &[quote(":not(label)")], &[]))],
                        &[],
                    );
                format!("{by_label}{}", self.format_call("or", &[format!("{base}{by_text}")], &[]))
            }
            (None, None, None) => return Err("Playwright has no locator for this query".into()),
        };
        locator.extend(terms.iter().filter_map(|term| {
            if let Operand::Number(nth) = term.operand {
                Some(self.format_call("nth", &[nth.to_string()], &[]))
            } else {
                None
            }
        }));
        Ok(locator)
    }

    fn build_locator(&self, query: &Value) -> ExportResult<String> {
        let stages =
            query::parse(query.as_str().ok_or("this step needs an element")?).map_err(|error| error.message)?;
        stages.iter().try_fold("page".to_owned(), |base, stage| self.build_stage_locator(&base, stage))
    }

    fn emit_assertion(&self, predicate: &Value) -> ExportResult<()> {
        let args = predicate["args"].as_array().cloned().unwrap_or_default();
        let args: Vec<Value> = predicate.get("element").cloned().into_iter().chain(args).collect();
        let first = |query: &Value| {
            Ok::<_, String>(self.build_locator(query)? + if self.is_python { ".first" } else { ".first()" })
        };
        let (subject, matcher, argument) = match (predicate["predicate"].as_str().unwrap_or("exists"), args.as_slice())
        {
            ("all_of", parts) => return parts.iter().try_for_each(|part| self.emit_assertion(part)),
            ("exists", [query]) => (first(query)?, "toBeAttached", None),
            ("visible", [query]) => (first(query)?, "toBeVisible", None),
            ("not_exists", [query]) => (first(query)?, "toBeHidden", None),
            ("has_text", [text]) => (
                format!("page{}", self.format_call("locator", &[quote("body")], &[])),
                "toContainText",
                Some(self.format_text_regex(&to_text(text), Operator::Contains)),
            ),
            ("has_text", [query, text]) => {
                (first(query)?, "toContainText", Some(self.format_text_regex(&to_text(text), Operator::Contains)))
            }
            ("has_value", [query, value]) => (self.build_locator(query)?, "toHaveValue", Some(quote(&to_text(value)))),
            ("count", [query, number]) => (
                self.build_locator(query)?,
                "toHaveCount",
                Some(to_text(number).parse::<u64>().map_err(|error| error.to_string())?.to_string()),
            ),
            ("checked", [query, on]) if to_text(on) == "false" => {
                self.emit(format!(
                    "expect({}){}",
                    self.build_locator(query)?,
                    if self.is_python { ".not_to_be_checked()" } else { ".not.toBeChecked()" }
                ));
                return Ok(());
            }
            ("checked", [query, ..]) => (self.build_locator(query)?, "toBeChecked", None),
            ("url_contains", [part]) => {
                ("page".into(), "toHaveURL", Some(self.format_text_regex(&to_text(part), Operator::Contains)))
            }
            ("url_matches", [pattern]) => (
                "page".into(),
                "toHaveURL",
                Some(self.format_regex(&to_text(pattern).replace("\\#", "#").replace("\\-", "-"), false)),
            ),
            ("title_contains", [part]) => {
                ("page".into(), "toHaveTitle", Some(self.format_text_regex(&to_text(part), Operator::Contains)))
            }
            ("js", [code]) => {
                self.emit(format!("page{}", self.format_call("waitForFunction", &[quote(&to_text(code))], &[])));
                return Ok(());
            }
            ("network_idle", _) => {
                self.emit(format!("page{}", self.format_call("waitForLoadState", &[quote("networkidle")], &[])));
                return Ok(());
            }
            (name, _) => return Err(format!("Playwright has no assertion for {name}")),
        };
        let matcher = self.format_call(matcher, argument.as_slice(), &[]).replace("toHaveUrl", "toHaveURL");
        self.emit(format!("expect({subject}){matcher}"));
        Ok(())
    }

    fn emit_set_field(&self, element: &Value, value: &Value, role: Option<&str>) -> ExportResult<()> {
        let is_on = to_text(value)
            .parse::<bool>()
            .ok()
            .filter(|_| role.is_none_or(|role| ["checkbox", "radio", "switch"].contains(&role)));
        let action = match (is_on, role, value) {
            (Some(is_on), ..) => self.format_call(if is_on { "check" } else { "uncheck" }, &[], &[]),
            (_, _, Value::Array(_)) | (_, Some("combobox" | "listbox"), _) => {
                self.format_call("selectOption", &[value.to_string()], &[])
            }
            _ => self.format_call("fill", &[self.format_input_text(value)?], &[]),
        };
        self.emit(self.build_locator(element)? + &action);
        Ok(())
    }

    fn emit_action(&self, method: &str, params: &Value) -> ExportResult<()> {
        let element = &params["element"];
        let on_page =
            |name: &str, arguments: &[String]| self.emit(format!("page{}", self.format_call(name, arguments, &[])));
        let on_element = |name: &str, arguments: &[String], options: &[(&str, String)]| {
            self.build_locator(element).map(|locator| self.emit(locator + &self.format_call(name, arguments, options)))
        };
        let key = |key: &str| quote(&key.replace("Ctrl", "Control").replace("ctrl", "Control"));
        match method {
            "navigate" => on_page(
                "goto",
                &[self.format_input_text(&if to_text(&params["url"]).contains("://") {
                    params["url"].clone()
                } else {
                    format!("http://{}", to_text(&params["url"])).into()
                })?],
            ),
            "go_back" | "go_forward" | "reload" => on_page(method, &[]),
            "wait_for_load" => on_page("waitForLoadState", &[]),
            "wait" => {
                on_page("waitForTimeout", &[(params["seconds"].as_f64().unwrap_or_default() * 1000.0).to_string()])
            }
            "execute_js" => on_page("evaluate", &[quote(&to_text(&params["expression"]))]),
            "click" if params.get("modifiers").is_none() => {
                let options: Vec<_> = [("button", "button"), ("clickCount", "clicks")]
                    .into_iter()
                    .filter_map(|(option, name)| Some((option, params.get(name)?.to_string())))
                    .collect();
                on_element("click", &[], &options)?;
            }
            "hover" | "focus" => on_element(method, &[], &[])?,
            "fill" => on_element("fill", &[self.format_input_text(&params["text"])?], &[])?,
            "type" if element.is_null() => self.emit(format!(
                "page.keyboard{}",
                self.format_call("type", &[self.format_input_text(&params["text"])?], &[])
            )),
            "type" => on_element("press", &[quote("End")], &[]).and(on_element(
                "pressSequentially",
                &[self.format_input_text(&params["text"])?],
                &[],
            ))?,
            "press_key" if params.get("modifiers").is_some() => {
                return Err("write the modifiers into the key, as Control+a".into());
            }
            "press_key" if element.is_null() => {
                self.emit(format!("page.keyboard{}", self.format_call("press", &[key(&to_text(&params["key"]))], &[])))
            }
            "press_key" => on_element("press", &[key(&to_text(&params["key"]))], &[])?,
            "select" => self.emit_set_field(element, &params["options"], Some("listbox"))?,
            "check" => self.emit_set_field(element, params.get("checked").unwrap_or(&json!(true)), None)?,
            "upload" => on_element("setInputFiles", &[params["paths"].to_string()], &[])?,
            "drag" if params["to"].is_string() => on_element("dragTo", &[self.build_locator(&params["to"])?], &[])?,
            "scroll" if element.is_string() => on_element("scrollIntoViewIfNeeded", &[], &[])?,
            "scroll" => self.emit(format!(
                "page.mouse.wheel({}, {})",
                params["deltaX"].as_f64().unwrap_or(0.0),
                params["deltaY"].as_f64().unwrap_or(300.0)
            )),
            "fill_form" => {
                for field in params["fields"].as_array().into_iter().flatten() {
                    let role =
                        field["element"].as_str().and_then(|query| query.rsplit_once("role=")?.1.split(' ').next());
                    self.emit_set_field(&field["element"], field.get("value").unwrap_or(&field["text"]), role)?;
                }
                if let Some(submit) = params.get("submit") {
                    self.emit_action("click", &json!({"element": submit}))?;
                }
            }
            "expect" | "wait_for" => self.emit_assertion(params)?,
            // Playwright requires the handler to be registered before the dialog opens.
            "handle_dialog" => {
                let dialog_call = self.format_call(
                    &to_text(&params["action"]),
                    params.get("promptText").map(|text| self.format_input_text(text)).transpose()?.as_slice(),
                    &[],
                );
                let handler = if self.is_python {
                    format!("    page.once(\"dialog\", lambda dialog: dialog{dialog_call})")
                } else {
                    format!("  page.once(\"dialog\", (dialog) => dialog{dialog_call});")
                };
                let lines = &mut self.lines.borrow_mut();
                let action = lines.iter().rposition(|line| !line.contains("expect(")).unwrap_or(0);
                lines.insert(action, handler);
            }
            "snapshot" | "read" | "query" | "find" | "page_info" | "screenshot" | "highlight" => {}
            "act" => return Err("an act step cannot be exported; `tabd run --pin` turns it into steps that can".into()),
            other => return Err(format!("this {other} step cannot be exported")),
        }
        if params["submit"] == true {
            self.emit(format!("page.keyboard{}", self.format_call("press", &[quote("Enter")], &[])));
        }
        Ok(())
    }

    fn emit_task(&self, task: &Task, arguments: Variables) -> Result<()> {
        let defaults =
            task.params.iter().filter_map(|(name, default)| Some((name.clone(), Value::from(default.clone()?))));
        let variables: Variables = defaults.chain(arguments).collect();
        let resolve_variable = |name: &str| {
            variables
                .get(name)
                .cloned()
                .ok_or_else(|| format!("`{name}` is known only during a run, and cannot be exported"))
        };
        let scope =
            Scope { resolve_variable: &resolve_variable, base_directory: task.get_directory(), is_dry_run: false };
        for Step { line, kind, then, is_optional, .. } in &task.steps {
            let to_line_error = |cause: String| task.to_error(ParseError(*line, cause));
            let start = self.lines.borrow().len();
            match kind {
                StepKind::Call(method, arguments) => self
                    .emit_action(
                        method.short_name(),
                        &scope
                            .build_params(method, arguments)
                            .map_err(|parse_error| task.to_error(parse_error))?
                            .into(),
                    )
                    .map_err(to_line_error)?,
                StepKind::Unrecorded(reason) => {
                    return Err(to_line_error(format!("the recording could not hold this step: {reason}")));
                }
                StepKind::Include(included, arguments) => {
                    let arguments = arguments.iter().map(|(name, node)| {
                        Ok((name.clone(), scope.convert_value(node, "params", &json!({"type": "string"}), "")?))
                    });
                    self.emit_task(
                        included,
                        arguments
                            .collect::<std::result::Result<_, ParseError>>()
                            .map_err(|parse_error| task.to_error(parse_error))?,
                    )?;
                }
            }
            if let Some(then) = then {
                self.emit_assertion(&scope.build_predicate(then).map_err(|parse_error| task.to_error(parse_error))?)
                    .map_err(to_line_error)?;
            }
            let lines = &mut self.lines.borrow_mut();
            if *is_optional && lines.len() > start {
                let body: Vec<String> = lines
                    .drain(start..)
                    .map(|line| format!("{}{line}", if self.is_python { "    " } else { "  " }))
                    .collect();
                let (open, close) = if self.is_python {
                    ("    try:", "    except (AssertionError, Error):\n        pass")
                } else {
                    ("  try {", "  } catch {}")
                };
                lines.push(format!("{open}\n{}\n{close}", body.join("\n")));
            }
        }
        Ok(())
    }
}

pub fn export(host: &dyn Host, Export { path, to, language }: Export) -> Result<Reply<SavedFile>> {
    let task = load_task(host, &path.0)?;
    let is_python = language.map_or(
        to.as_ref().is_some_and(|to| to.0.extension().is_some_and(|extension| extension == "py")),
        |language| language == Language::Python,
    );
    let stem =
        task.path.file_name().unwrap_or_default().to_string_lossy().split('.').next().unwrap_or_default().to_owned();
    let default_path = task.path.with_file_name(if is_python {
        format!("test_{}.py", stem.to_snake_case())
    } else {
        format!("{stem}.spec.ts")
    });
    let writer = PlaywrightWriter { is_python, lines: RefCell::default() };
    writer.emit_task(&task, Variables::new())?;
    let body = writer.lines.take().join("\n");
    let text = if is_python {
        let uses = |word: &'static str, line: &'static str| if body.contains(word) { line } else { "" };
        let name = task.name.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_snake_case();
        let standard_imports = format!("{}{}", uses("os.environ", "import os\n"), uses("re.compile", "import re\n"));
        let error = uses("except (", "Error, ");
        format!(
            "{standard_imports}\nfrom playwright.sync_api import {error}Page, expect\n\n\ndef test_{name}(page: Page) -> None:\n    page.set_default_timeout(5000)\n{body}\n"
        )
    } else {
        format!(
            "import {{ expect, test }} from \"@playwright/test\";\n\ntest({}, async ({{ page }}) => {{\n  page.setDefaultTimeout(5000);\n{body}\n}});\n",
            quote(&task.name)
        )
    };
    let has_explicit_path = to.is_some();
    let to = host.path(to.as_ref().map_or(&default_path, |to| &to.0))?;
    if !has_explicit_path && to.exists() && std::fs::read(&to).ok().as_deref() != Some(text.trim_start().as_bytes()) {
        let error = tabd_protocol::Error::new(
            tabd_protocol::ErrorKind::Conflict,
            format!("{} exists, and was not replaced", to.display()),
        );
        return Err(error.hint("to replace it, name it as `to`"));
    }
    if to == task.path {
        return Err(tabd_protocol::Error::invalid("`to` would overwrite the task"));
    }
    crate::save_file(host, &to, text.trim_start(), &format!("a Playwright test of {}", count(task.steps.len(), "step")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn export_action(is_python: bool, method: &str, params: &Value) -> ExportResult<String> {
        let writer = PlaywrightWriter { is_python, lines: RefCell::default() };
        writer.emit_action(method, params)?;
        Ok(writer.lines.take().join("\n"))
    }

    #[test]
    fn secrets_are_read_from_the_environment() {
        let params = json!({"element": "testid=password", "text": "${secret.SHOP}"});
        assert_eq!(
            export_action(false, "fill", &params).unwrap(),
            r#"  await page.getByTestId("password").fill(process.env["TABD_SECRET_SHOP"]!);"#
        );
        assert_eq!(
            export_action(true, "fill", &params).unwrap(),
            r#"    page.get_by_test_id("password").fill(os.environ["TABD_SECRET_SHOP"])"#
        );
    }

    #[test]
    fn steps_without_a_playwright_equivalent_are_errors() {
        assert!(export_action(false, "act", &json!({"instruction": "click Save"})).is_err());
        assert!(export_action(false, "click", &json!({"element": "testid=save", "modifiers": ["Shift"]})).is_err());
    }
}
