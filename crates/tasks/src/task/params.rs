//! Converts a step's YAML to method params. The method's schema determines types; other scalars remain strings.

use std::path::Path;

use serde_json::{Map, Value, json};
use tabd_protocol::predicate::PredicateName;
use tabd_protocol::schema::{SchemaField, common_params, types};
use tabd_protocol::{MethodInfo, SecretKind, methods};

use super::template::{EscapeMode, expand_template, parse_segments};
use super::yaml::{Kind, Node, ParseError, ParseResult};
use tabd_protocol::template::Segment;

pub struct Scope<'a> {
    pub resolve_variable: &'a dyn Fn(&str) -> Result<Value, String>,
    /// The base for relative paths.
    pub base_directory: &'a Path,
    /// Variables have placeholder values, so their types are not checked.
    pub is_dry_run: bool,
}

/// Returns the param that a step may pass without its name.
pub fn find_main_param(method: &MethodInfo) -> Option<SchemaField> {
    let mut params = method.param_list();
    let named: Vec<usize> = method
        .usage
        .args
        .iter()
        .filter_map(|arg| params.iter().position(|param| Some(param.name.as_str()) == arg.rsplit('|').next()))
        .collect();
    named.iter().find(|index| params[**index].required).or(named.first()).map(|index| params.swap_remove(*index))
}

pub fn parse_predicate_name(name: &str) -> Option<PredicateName> {
    serde_json::from_value(name.into()).ok()
}

impl Scope<'_> {
    fn text(&self, node: &Node, escape_mode: EscapeMode) -> ParseResult<String> {
        let text = expand_template(if node.is_empty() { "" } else { node.text()? }, escape_mode, self.resolve_variable)
            .map_err(|cause| ParseError(node.line, cause))?;
        if escape_mode == EscapeMode::Query {
            tabd_protocol::query::parse(&text).map_err(|error| ParseError(node.line, error.message))?;
        }
        Ok(text)
    }

    /// Returns the variable's JSON value if `node` consists of exactly one reference.
    fn resolve_sole_reference(&self, node: &Node) -> Option<Value> {
        match parse_segments(node.text().ok()?).ok()?.as_slice() {
            [Segment::Variable(name)] => (self.resolve_variable)(name).ok(),
            _ => None,
        }
    }

    pub fn convert_value(&self, node: &Node, name: &str, schema: &Value, method: &str) -> ParseResult<Value> {
        let kinds = types(schema);
        let convert_nested = |node: &Node, name: &str, schema: &Value| self.convert_value(node, name, schema, method);
        Ok(match (&node.kind, kinds.as_slice()) {
            (Kind::List(items), _) => {
                items.iter().map(|item| convert_nested(item, name, &schema["items"])).collect::<ParseResult<_>>()?
            }
            (Kind::Map(entries), ["object"] | []) => {
                let convert_entry = |(key, value): &(Node, Node)| {
                    let property_schema = schema["properties"].get(key.text()?);
                    Ok((
                        key.text()?.to_owned(),
                        convert_nested(
                            value,
                            if property_schema.is_some() { key.text()? } else { name },
                            property_schema.unwrap_or(&schema["additionalProperties"]),
                        )?,
                    ))
                };
                entries.iter().map(convert_entry).collect::<ParseResult<_>>()?
            }
            (Kind::Scalar(..), ["array"]) => self
                .resolve_sole_reference(node)
                .filter(Value::is_array)
                .map_or_else(|| convert_nested(node, name, &schema["items"]).map(|only| json!([only])), Ok)?,
            (Kind::Map(_), ["array"]) => json!([convert_nested(node, name, &schema["items"])?]),
            (Kind::Map(_), _) => return node.reject(format!("`{name}` takes one value; quote text that has a colon")),
            (_, ["integer", "string"]) => self
                .resolve_sole_reference(node)
                .filter(Value::is_u64)
                .map_or_else(|| self.text(node, EscapeMode::Query).map(Value::from), Ok)?,
            (_, ["integer" | "number" | "boolean"]) => {
                match serde_json::from_str::<Value>(&self.text(node, EscapeMode::Literal)?) {
                    Ok(value)
                        if value.is_boolean() == (kinds == ["boolean"])
                            && (value.is_number() || value.is_boolean()) =>
                    {
                        value
                    }
                    _ if self.is_dry_run && node.text()?.contains("${") => {
                        if kinds == ["boolean"] {
                            true.into()
                        } else {
                            1.into()
                        }
                    }
                    _ => {
                        return node.reject(format!(
                            "`{name}` must be {}",
                            if kinds == ["boolean"] { "true or false" } else { "a number" }
                        ));
                    }
                }
            }
            _ if schema["format"] == "path" => json!(self.base_directory.join(self.text(node, EscapeMode::Literal)?)),
            _ if self.is_dry_run && schema["enum"].is_array() && node.text()?.contains("${") => {
                self.text(node, EscapeMode::Literal).map(|_| schema["enum"][0].clone())?
            }
            // Without a schema type, parse a plain scalar as JSON only if it round-trips.
            (Kind::Scalar(text, true), [])
                if serde_json::from_str::<Value>(text).is_ok_and(|value| value.to_string().eq(text)) =>
            {
                serde_json::from_str(text).unwrap_or_default()
            }
            (_, [] | ["object"]) if self.resolve_sole_reference(node).is_some() => {
                self.resolve_sole_reference(node).unwrap_or_default()
            }
            _ => {
                let escape_mode = match name {
                    "query" => EscapeMode::Query,
                    "expression" => EscapeMode::Script,
                    "instruction" => EscapeMode::Instruction,
                    "goal" => EscapeMode::Secrets,
                    _ => match methods::find_method(method).and_then(|method| method.find_secret_kind(name)) {
                        Some(SecretKind::Url) => EscapeMode::Url,
                        Some(SecretKind::Literal) | None => EscapeMode::Literal,
                        Some(_) => EscapeMode::Secrets,
                    },
                };
                self.text(node, escape_mode)?.into()
            }
        })
    }

    /// `{url_contains: /cart}`, several of those for all of them, or a query for `exists`.
    pub fn build_predicate(&self, node: &Node) -> ParseResult<Value> {
        use PredicateName::{AllOf, AnyOf, HasText, Js, NetworkIdle, TitleContains, UrlContains, UrlMatches};
        let build_single = |(key, value): &(Node, Node)| {
            let Some(name) = parse_predicate_name(key.text()?) else {
                return key.reject(format!("`{}` is not a predicate", key.text()?));
            };
            let arguments =
                if let Kind::List(items) = &value.kind { items.as_slice() } else { std::slice::from_ref(value) };
            let argument = |(position, node): (usize, &Node)| match (name, position) {
                (AllOf | AnyOf, _) => self.build_predicate(node),
                (Js, _) => self.text(node, EscapeMode::Script).map(Value::from),
                (UrlMatches, _) => self.text(node, EscapeMode::Pattern).map(Value::from),
                (UrlContains | TitleContains, _) | (_, 1..) => self.text(node, EscapeMode::Literal).map(Value::from),
                (HasText, 0) if arguments.len() == 1 => self.text(node, EscapeMode::Literal).map(Value::from),
                _ => self.text(node, EscapeMode::Query).map(Value::from),
            };
            let args: Vec<Value> = arguments
                .iter()
                .filter(|_| name != NetworkIdle)
                .enumerate()
                .map(argument)
                .collect::<ParseResult<_>>()?;
            tabd_protocol::predicate::Predicate::from_params(None, Some(name), args.clone())
                .map_err(|error| ParseError(key.line, error.message))?;
            Ok(json!({"predicate": name, "args": args}))
        };
        match &node.kind {
            Kind::Scalar(..) => Ok(json!({"predicate": "exists", "args": [self.text(node, EscapeMode::Query)?]})),
            Kind::Map(entries) if entries.len() == 1 => build_single(&entries[0]),
            Kind::Map(entries) => Ok(
                json!({"predicate": "all_of", "args": entries.iter().map(build_single).collect::<ParseResult<Value>>()?}),
            ),
            Kind::List(items) => Ok(
                json!({"predicate": "all_of", "args": items.iter().map(|item| self.build_predicate(item)).collect::<ParseResult<Value>>()?}),
            ),
        }
    }

    pub fn build_params(&self, method: &MethodInfo, arguments: &Node) -> ParseResult<Map<String, Value>> {
        let (name, declared): (_, Vec<SchemaField>) =
            (method.short_name(), method.param_list().into_iter().chain(common_params()).collect());
        let mut params = Map::new();
        let mut shorthand = Vec::new();
        if !matches!(arguments.kind, Kind::Map(_)) && !arguments.is_empty() {
            let Some(main) = find_main_param(method) else {
                return arguments.reject(format!("{name} takes its params by name"));
            };
            params.insert(main.name.clone(), self.convert_value(arguments, &main.name, &main.schema, name)?);
        }
        for (key, value) in arguments.entries().unwrap_or_default() {
            match declared.iter().find(|param| param.name == key.text().unwrap_or_default()) {
                Some(param) => {
                    _ = params.insert(param.name.clone(), self.convert_value(value, &param.name, &param.schema, name)?)
                }
                None if method.fields.contains(&"predicate") => shorthand.push((key.clone(), value.clone())),
                None => {
                    let known: Vec<&str> = declared.iter().map(|param| param.name.as_str()).collect();
                    return key.reject(format!("{name} has no param `{}`; it has {}", key.text()?, known.join(", ")));
                }
            }
        }
        if !shorthand.is_empty() {
            params.extend(
                self.build_predicate(&arguments.with(Kind::Map(shorthand)))?.as_object().cloned().unwrap_or_default(),
            );
        }
        let is_method_param = |name: &String| method.param_list().iter().any(|param| param.name == *name);
        (method.check)(
            params
                .iter()
                .filter(|(name, _)| is_method_param(name))
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect(),
        )
        .map_err(|error| ParseError(arguments.line, format!("{name}: {}", error.message)))?;
        Ok(params)
    }
}
