//! Keeps secrets, and the mask that would stand for them, out of recorded steps. No I/O.

use heck::ToShoutySnakeCase;
use serde_json::{Value, json};
use tabd_protocol::SecretKind;
use tabd_protocol::host::RecordedStep;
use tabd_protocol::methods::{Fingerprint, Headers};
use tabd_protocol::params::{find_secret_kind_in_any_method, has_secret_items_in_any_method};

use crate::security::{MASK, Redactor, mask_headers};

const MAX_NAME_BYTES: usize = 30;

/// Replaces literal secrets with `${secret.NAME}`. The same value gets the same name.
#[derive(Default)]
pub struct Concealer {
    /// Each name with its value, where that is still known.
    secrets: Vec<(String, Option<String>)>,
}

fn any_string(value: &Value, test: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| any_string(item, test)),
        Value::Object(fields) => fields.values().any(|field| any_string(field, test)),
        _ => false,
    }
}

impl Concealer {
    pub fn for_steps(steps: &[RecordedStep]) -> Self {
        Self { secrets: steps.iter().flat_map(|step| &step.secrets).map(|name| (name.clone(), None)).collect() }
    }

    /// Gives the secret's name, or None if the value is empty or a reference already.
    fn replace_value(&mut self, value: &mut Value, label: &str) -> Option<String> {
        let text = value.as_str().filter(|text| !text.is_empty() && !text.contains("${secret."))?;
        let name = match self.secrets.iter().find(|(_, known)| known.as_deref() == Some(text)) {
            Some((name, _)) => name.clone(),
            None => {
                let base = label.replace(|c: char| !c.is_ascii_alphabetic(), " ").to_shouty_snake_case();
                let base = if (1..MAX_NAME_BYTES).contains(&base.len()) { base } else { "PASSWORD".into() };
                let mut names = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
                let name = names.find(|name| self.secrets.iter().all(|(taken, _)| taken != name))?;
                self.secrets.push((name.clone(), Some(text.into())));
                name
            }
        };
        *value = format!("${{secret.{name}}}").into();
        Some(name)
    }

    /// `holder` is a step's params, or one field of a form.
    fn conceal_params(&mut self, holder: &mut Value, step: &mut RecordedStep, redactor: &Redactor) {
        let element = holder["element"].as_str().and_then(|query| step.elements.get(query)).cloned();
        for (name, value) in holder.as_object_mut().into_iter().flatten() {
            let kind = find_secret_kind_in_any_method(name);
            if has_secret_items_in_any_method(name) {
                for field in value.as_array_mut().into_iter().flatten() {
                    self.conceal_params(field, step, redactor);
                }
            } else if kind == Some(SecretKind::Headers) {
                for (header, value) in value.as_object_mut().into_iter().flatten() {
                    let is_credential = mask_headers(&mut Headers::from([(header.clone(), String::new())]));
                    if is_credential || any_string(value, &|text| redactor.contains_secret(text)) {
                        step.secrets.extend(self.replace_value(value, header));
                    }
                }
            } else if kind.is_some() {
                let is_password = kind == Some(SecretKind::Password)
                    || element.as_ref().is_some_and(|element| element.secret == Some(true));
                if is_password || any_string(value, &|text| redactor.contains_secret(text)) {
                    step.secrets
                        .extend(self.replace_value(value, element.as_ref().map_or(name, |element| &element.name)));
                }
            }
        }
    }

    pub fn conceal(&mut self, step: &mut RecordedStep, redactor: &Redactor) {
        let mut params = Value::Object(std::mem::take(&mut step.params));
        self.conceal_params(&mut params, step, redactor);
        let is_sensitive = |text: &str| text.contains(MASK) || !redactor.find(text).is_empty();
        let has_secret = any_string(&params, &|text| redactor.contains_secret(text));
        step.params = if let Value::Object(params) = params { params } else { Default::default() };
        if has_secret {
            step.mark_unrecorded(&format!("a {} whose params hold a secret", step.method));
        }
        step.postcondition.take_if(|predicate| any_string(&predicate["args"], &is_sensitive));
        step.proof.retain(|predicate| !any_string(&predicate["args"], &is_sensitive));
        for pattern in &mut step.page_errors {
            *pattern = redactor.mask_text(pattern).replace(MASK, "*");
        }
        for url in [&mut step.url_before, &mut step.url_after] {
            let masked = redactor.mask_text(url).into_owned();
            if let Some((start, _)) = masked.split_once(MASK) {
                *url = start[..start.find('?').unwrap_or(start.len())].into();
            }
        }
        for element in step.elements.values_mut().filter(|element| any_string(&json!(element), &is_sensitive)) {
            let name = if is_sensitive(&element.name) { String::new() } else { element.name.clone() };
            *element =
                Fingerprint { role: element.role.clone(), name, secret: element.secret, ..Fingerprint::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tabd_protocol::host::UNRECORDED;

    use super::*;
    use crate::security::SecretSet;

    fn conceal(mut step: RecordedStep) -> RecordedStep {
        let set = Arc::new(SecretSet::default());
        set.add_named("correct-horse-42");
        Concealer::default().conceal(&mut step, &Redactor::new([&set]));
        step
    }

    #[test]
    fn a_literal_secret_becomes_a_reference_and_other_text_stays() {
        let fields = json!([{"element": "a", "value": "correct-horse-42"}, {"element": "b", "value": "Ada"}]);
        let step = conceal(RecordedStep::new("fill_form", json!({"fields": fields})));
        assert_eq!(
            step.params["fields"],
            json!([{"element": "a", "value": "${secret.VALUE}"}, {"element": "b", "value": "Ada"}])
        );
        assert_eq!(step.secrets, ["VALUE"]);
    }

    #[test]
    fn a_secret_that_no_reference_can_replace_makes_the_step_unrecorded() {
        let step = conceal(RecordedStep::new("execute_js", json!({"expression": "login('correct-horse-42')"})));
        assert_eq!(step.method, UNRECORDED);
        assert_eq!(conceal(RecordedStep::new("execute_js", json!({"expression": "login()"}))).method, "execute_js");
    }
}
