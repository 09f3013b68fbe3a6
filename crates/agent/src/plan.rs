//! The model-generated plan and its validation.

use serde::Deserialize;
use serde_json::{Value, json};
use tabd_protocol::decode;
use tabd_protocol::element::Target;
use tabd_protocol::predicate::{Predicate, PredicateSpec};

use crate::page::Action;

const ACTIONS: [&str; 14] = [
    "click",
    "fill",
    "select",
    "check",
    "uncheck",
    "press",
    "hover",
    "scroll",
    "navigate",
    "back",
    "wait",
    "accept_dialog",
    "dismiss_dialog",
    "dismiss_overlays",
];
const PREDICATES: [&str; 10] = [
    "has_text",
    "url_contains",
    "exists",
    "not_exists",
    "visible",
    "has_value",
    "checked",
    "count",
    "title_contains",
    "url_matches",
];
const MAX_PLAN_STEPS: usize = 100;
const MAX_PHRASE_CHARS: usize = 160;
const MAX_PREDICATES: usize = 10;
const SCROLL_PIXELS: i32 = 600;

/// The names of the secrets that a model may reference.
#[derive(Default)]
pub struct Secrets(pub Vec<String>);

impl Secrets {
    pub fn from_references(text: &str) -> Self {
        Self(text.split("${secret.").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.into())).collect())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Act,
    Done,
    Impossible,
    NeedsLogin,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Step {
    pub intent: String,
    pub action: String,
    pub target: String,
    pub value: String,
    /// The planner declares that the step sends, buys or changes something.
    pub submits: bool,
    pub verify: Vec<Value>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub status: Status,
    /// The goal requests information, which is extracted from the final page.
    pub question: bool,
    pub note: String,
}

/// Lists the predicate's element targets (`Ok`) and page-wide search texts (`Err`).
pub fn list_subjects(predicate: &Predicate) -> Vec<Result<&Target, &str>> {
    use Predicate::*;
    match predicate {
        Exists(target) | Visible(target) | HasText(Some(target), _) | HasValue(target, _) | Checked(target, _) => {
            vec![Ok(target)]
        }
        HasText(None, text) => vec![Err(text)],
        AllOf(parts) | AnyOf(parts) => parts.iter().flat_map(list_subjects).collect(),
        _ => Vec::new(),
    }
}

pub fn parse_predicate(spec: &Value) -> Result<Predicate, String> {
    let PredicateSpec { predicate, args } = decode(spec.clone()).map_err(|error| error.message)?;
    Predicate::from_params(None, Some(predicate), args).map_err(|error| error.message)
}

/// Other schemes, such as `data:`, would let a model load its own scripts.
fn is_web_url(text: &str) -> bool {
    let has_port = |rest: &str| rest.split(['/', '?', '#']).next().is_some_and(|port| port.parse::<u16>().is_ok());
    match url::Url::parse(text) {
        Ok(url) => {
            ["http", "https"].contains(&url.scheme())
                || (has_port(url.path()) && (url.scheme() == "localhost" || url.scheme().contains('.')))
        }
        Err(_) => true,
    }
}

fn check_predicate(predicate: &Predicate) -> Result<(), String> {
    use Predicate::*;
    match predicate {
        Js(_) => Err("a predicate may not be JavaScript".into()),
        NetworkIdle => Err("network_idle proves nothing".into()),
        AllOf(parts) | AnyOf(parts) => parts.iter().try_for_each(check_predicate),
        Exists(target)
        | NotExists(target)
        | Visible(target)
        | HasText(Some(target), _)
        | HasValue(target, _)
        | Count(target, _)
        | Checked(target, _) => match target {
            Target::Query(query) => tabd_protocol::query::parse(query).map(drop).map_err(|error| error.message),
            Target::Id(_) => Err("a predicate names an element by a query, not by an id".into()),
        },
        _ => Ok(()),
    }
}

impl Step {
    pub fn needs_element(&self) -> bool {
        ["click", "fill", "select", "check", "uncheck", "hover"].contains(&self.action.as_str())
            || (["press", "scroll"].contains(&self.action.as_str()) && !self.target.is_empty())
    }

    /// Whether the action needs no postcondition: it verifies its own effect or changes only the view.
    pub fn is_self_verifying(&self) -> bool {
        !["click", "press", "wait"].contains(&self.action.as_str())
    }

    /// Converts the step to an action without `element`. A `wait` step becomes `expect`.
    pub fn to_action(&self) -> Action {
        let value = &self.value;
        let (method, params) = match self.action.as_str() {
            "click" => ("click", json!({})),
            "fill" => ("fill", json!({"text": value})),
            "select" => ("select", json!({"options": [value]})),
            "check" => ("check", json!({})),
            "uncheck" => ("check", json!({"checked": false})),
            "press" => ("press_key", json!({"key": value})),
            "hover" => ("hover", json!({})),
            "scroll" if self.needs_element() => ("scroll", json!({})),
            "scroll" => ("scroll", json!({"deltaY": if value == "up" { -SCROLL_PIXELS } else { SCROLL_PIXELS }})),
            "navigate" => ("navigate", json!({"url": value})),
            "back" => ("go_back", json!({})),
            "accept_dialog" if !value.is_empty() => ("handle_dialog", json!({"action": "accept", "promptText": value})),
            "accept_dialog" => ("handle_dialog", json!({"action": "accept"})),
            "dismiss_dialog" => ("handle_dialog", json!({"action": "dismiss"})),
            "dismiss_overlays" => ("dismiss_overlays", json!({})),
            _ => ("expect", json!({"predicate": "all_of", "args": self.verify})),
        };
        Action::new(method, params)
    }

    fn validate(&self, secrets: &Secrets, needs_postcondition: bool) -> Result<(), String> {
        let referenced_secrets = Secrets::from_references(&self.value).0;
        if !ACTIONS.contains(&self.action.as_str()) {
            return Err(format!("`action` must be one of {}", ACTIONS.join(", ")));
        } else if ["navigate", "press", "select"].contains(&self.action.as_str()) && self.value.is_empty() {
            return Err(format!("{} needs a `value`", self.action));
        } else if self.action == "navigate" && !is_web_url(&self.value) {
            return Err("navigate takes only an http or https URL".into());
        } else if !needs_postcondition && self.value.contains(tabd_protocol::text::MASK) {
            return Err("the value is masked, and cannot be typed".into());
        } else if !referenced_secrets.is_empty()
            && (self.action != "fill" || referenced_secrets.iter().any(|name| !secrets.0.contains(name)))
        {
            return Err("only the secrets that were offered may be used, and only to fill a field".into());
        } else if self.verify.is_empty()
            && ((needs_postcondition && !self.is_self_verifying()) || self.action == "wait")
        {
            return Err(format!("{} needs a predicate in `verify`", self.action));
        } else if self.verify.len() > MAX_PREDICATES {
            return Err(format!("`verify` may have at most {MAX_PREDICATES} predicates"));
        }
        self.verify.iter().try_for_each(|spec| check_predicate(&parse_predicate(spec)?))
    }
}

/// Removes nulls and converts numbers to strings; models emit both where the schema expects neither.
fn normalize_response(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(normalize_response);
        }
        Value::Array(items) => items.iter_mut().for_each(normalize_response),
        Value::Number(number) => *value = number.to_string().into(),
        _ => {}
    }
}

impl Plan {
    pub fn build_schema(has_postconditions: bool) -> Value {
        let object = |properties: Value| {
            let required: Vec<String> =
                properties.as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect();
            json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
        };
        let text = json!({"type": "string"});
        let flag = json!({"type": "boolean"});
        let predicate = object(
            json!({"predicate": {"type": "string", "enum": PREDICATES}, "args": {"type": "array", "items": text}}),
        );
        let mut step =
            json!({"intent": text, "action": {"type": "string", "enum": ACTIONS}, "target": text, "value": text});
        if !has_postconditions {
            return object(json!({"steps": {"type": "array", "items": object(step)}, "note": text}));
        }
        step["submits"] = flag.clone();
        step["verify"] = json!({"type": "array", "items": predicate});
        let status = json!({"type": "string", "enum": ["act", "done", "impossible", "needs_login"]});
        object(
            json!({"steps": {"type": "array", "items": object(step)}, "status": status, "question": flag, "note": text}),
        )
    }

    pub fn build_bounded_schema(has_postconditions: bool, max_steps: usize) -> Value {
        let mut schema = Self::build_schema(has_postconditions);
        schema["properties"]["note"]["maxLength"] = MAX_PHRASE_CHARS.into();
        let steps = &mut schema["properties"]["steps"];
        steps["maxItems"] = max_steps.into();
        let step = &mut steps["items"]["properties"];
        for name in ["intent", "target"] {
            step[name]["maxLength"] = MAX_PHRASE_CHARS.into();
        }
        if let Some(verify) = step.get_mut("verify") {
            verify["maxItems"] = 3.into();
            verify["items"]["properties"]["args"]["maxItems"] = 2.into();
        }
        schema
    }

    pub fn parse(mut response: Value, secrets: &Secrets, needs_postcondition: bool) -> Result<Self, String> {
        if !response["steps"].is_array() {
            return Err("it has no list `steps`".into());
        }
        normalize_response(&mut response);
        let plan: Self = decode(response).map_err(|error| error.message)?;
        if plan.steps.len() > MAX_PLAN_STEPS {
            return Err(format!("a plan may have at most {MAX_PLAN_STEPS} steps"));
        } else if needs_postcondition && plan.steps.is_empty() && plan.status == Status::Act && !plan.question {
            return Err("a plan with no steps needs the `status` done, impossible or needs_login".into());
        }
        for (step, number) in plan.steps.iter().zip(1..) {
            step.validate(secrets, needs_postcondition)
                .map_err(|validation_error| format!("step {number}: {validation_error}"))?;
        }
        Ok(plan)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_may_not_write_javascript_or_name_another_secret() {
        let js = json!({"predicate": "any_of", "args": [{"predicate": "js", "args": ["1"]}]});
        for (step, validation_error) in [
            (json!({"action": "click", "verify": [js]}), "JavaScript"),
            (json!({"action": "eval"}), "must be one of"),
            (json!({"action": "click"}), "needs a predicate"),
            (json!({"action": "fill", "value": "${secret.OTHER}"}), "offered"),
            (json!({"action": "navigate", "value": "http://a.test/${secret.SHOP}"}), "only to fill"),
        ] {
            let message =
                Plan::parse(json!({"steps": [step]}), &Secrets::from_references("${secret.SHOP}"), true).unwrap_err();
            assert!(message.contains(validation_error), "{message}");
        }
    }
}
