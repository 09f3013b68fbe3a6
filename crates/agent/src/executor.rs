//! Resolves a step's element: by query, then by the executor model with increasing snapshot limits, then by vision.

use std::collections::HashSet;

use serde_json::{Value, json};
use tabd_protocol::element::{Element, Rect};
use tabd_protocol::methods::{ChosenBy, ImageFormat, Screenshot, Snapshot};
use tabd_protocol::text::{MASK, normalize_whitespace, quote_truncated, truncate};
use tabd_protocol::{Error, ErrorKind, Result};

use crate::instruction::ElementRequirement;
use crate::model::{Models, Role};
use crate::page::{Action, Page};
use crate::plan::Step;
use crate::prompt::{self, NO_ELEMENT};

const INITIAL_ELEMENT_LIMIT: usize = 60;

#[derive(Clone, Copy)]
pub struct SnapshotLimits {
    pub step: usize,
    pub max: usize,
}

impl SnapshotLimits {
    pub const DEFAULT: Self = Self { step: 30, max: 200 };

    fn iter_limits(self) -> impl Iterator<Item = usize> {
        (INITIAL_ELEMENT_LIMIT..self.max).step_by(self.step).chain([self.max])
    }
}

pub struct Executor<'a> {
    pub page: &'a Page,
    pub models: &'a Models,
    pub snapshot_limits: SnapshotLimits,
}

/// Some providers reject quotes and backslashes in a schema's `enum` values.
fn sanitize_label(text: &str, max_bytes: usize) -> String {
    normalize_whitespace(
        &truncate(text, max_bytes).replace(|c: char| c.is_control() || c == '\\', " ").replace('"', "'"),
    )
}

/// Builds a unique label per element from its role and name, adding context only to disambiguate.
fn build_labels(elements: &[Element]) -> Vec<String> {
    let build_short_label = |element: &Element| {
        let states = &element.states;
        let name = Some(&element.text)
            .filter(|name| !name.is_empty())
            .or(states.placeholder.as_ref())
            .or(states.markup.as_ref());
        format!("{} {}", sanitize_label(&element.role, 20), sanitize_label(name.map_or("", String::as_str), 50))
            .trim_end()
            .to_owned()
    };
    let short_labels: Vec<String> = elements.iter().map(build_short_label).collect();
    let mut labels = Vec::<String>::new();
    for (element, label) in elements.iter().zip(&short_labels) {
        let needs_context = element.text.is_empty() || short_labels.iter().filter(|other| *other == label).count() > 1;
        let context = element
            .context
            .as_ref()
            .filter(|_| needs_context)
            .map(|context| format!(" in {}", sanitize_label(context, 40)));
        let label = format!("{label}{}", context.unwrap_or_default());
        let numbered = (1..).map(|number| if number == 1 { label.clone() } else { format!("{label} #{number}") });
        labels.extend(numbered.into_iter().find(|label| !labels.contains(label)));
    }
    labels
}

/// Returns the index of the label that `choice` selects by number or text. Some providers change the text's case.
fn find_choice(choice: &Value, labels: &[String], is_numbered: bool) -> std::result::Result<Option<usize>, String> {
    let text = choice.as_str().map_or_else(|| choice.to_string(), |text| text.trim().to_owned());
    if text.eq_ignore_ascii_case(NO_ELEMENT) || text == "0" {
        return Ok(None);
    }
    let by_number = text
        .parse::<usize>()
        .ok()
        .filter(|number| is_numbered && (1..=labels.len()).contains(number))
        .map(|number| number - 1);
    let case_insensitive_matches: Vec<usize> =
        (0..labels.len()).filter(|index| labels[*index].to_lowercase() == text.to_lowercase()).collect();
    let by_text = labels.iter().position(|label| *label == text).or(if let [only] = case_insensitive_matches[..] {
        Some(only)
    } else {
        None
    });
    by_text.or(by_number).map(Some).ok_or("`element` must be a line of the list".into())
}

/// Returns the control at (`x`, `y`). Skips roles such as `canvas`, where the coordinates are significant.
fn find_control_at_point(elements: &[Element], x: f64, y: f64) -> Option<&Element> {
    let point = Rect { x, y, width: 1.0, height: 1.0 };
    let is_control = |element: &&Element| !["canvas", "generic", "image", "slider"].contains(&element.role.as_str());
    elements.iter().filter(is_control).rfind(|element| element.bbox.intersection(&point).is_some())
}

fn build_not_found_error(step: &Step) -> Error {
    Error::new(
        ErrorKind::NotFound,
        format!("no element fits {} ({})", quote_truncated(&step.intent, 120), quote_truncated(&step.target, 120)),
    )
}

impl Executor<'_> {
    async fn request_choice(&self, intent: &str, mut elements: Vec<Element>) -> Result<Option<Element>> {
        if elements.is_empty() {
            return Ok(None);
        }
        let labels = build_labels(&elements);
        let is_self_hosted = self.models.is_self_hosted(Role::Executor)?;
        let prompt = prompt::build_choice_prompt(intent, &labels, is_self_hosted);
        let chosen = self
            .models
            .request_json(Role::Executor, prompt, |response| {
                find_choice(&response["element"], &labels, !is_self_hosted)
            })
            .await?;
        Ok(chosen.map(|index| elements.swap_remove(index)))
    }

    /// Chooses from `candidates`, or from snapshots if it is empty. Each larger snapshot offers only new elements.
    pub async fn choose_element(
        &self,
        intent: &str,
        requirement: ElementRequirement,
        mut candidates: Vec<Element>,
    ) -> Result<Option<Element>> {
        if !candidates.is_empty() {
            candidates.truncate(self.snapshot_limits.max);
            return self.request_choice(intent, candidates).await;
        }
        let mut offered = HashSet::new();
        for limit in self.snapshot_limits.iter_limits() {
            let snapshot = self.page.call_typed(Snapshot { limit: Some(limit), ..Snapshot::default() }).await?.data;
            let mut elements = snapshot.elements;
            elements.retain(|element| requirement.is_met_by(element) && offered.insert(element.id));
            if let Some(chosen) = self.request_choice(intent, elements).await? {
                return Ok(Some(chosen));
            } else if snapshot.omitted == 0 {
                break;
            }
        }
        Ok(None)
    }

    /// Returns the step's action with its element resolved. Fails with `not_found` if no element matches.
    pub async fn locate_element(&self, step: &Step) -> Result<(Action, Option<ChosenBy>)> {
        let mut action = step.to_action();
        if step.action == "navigate" && step.value.starts_with('/') {
            let absolute_url = url::Url::parse(&self.page.get_url().await?).and_then(|base| base.join(&step.value));
            action.params["url"] = absolute_url.map_err(|_| Error::invalid("the URL must be whole"))?.as_str().into();
        }
        if !step.needs_element() {
            return Ok((action, None));
        }
        let requirement = ElementRequirement::for_method(action.method);
        // An invalid query is still useful to the model as a description.
        let mut matches = match self.page.query(&step.target).await {
            Err(error) if error.kind == ErrorKind::InvalidParams => Vec::new(),
            matches => matches?,
        };
        if matches.len() > 1 || requirement != ElementRequirement::Control {
            matches.retain(|element| requirement.is_met_by(element));
        }
        let (element, chosen_by) = match <[Element; 1]>::try_from(matches) {
            Ok([only]) => (only, ChosenBy::Query),
            Err(matches) => {
                let intent = format!("{} ({} {})", step.intent, step.action, step.target);
                (
                    self.choose_element(&intent, requirement, matches)
                        .await?
                        .ok_or_else(|| build_not_found_error(step))?,
                    ChosenBy::Executor,
                )
            }
        };
        action.params["element"] = element.id.into();
        Ok((action, Some(chosen_by)))
    }

    /// Screenshots are not masked, so none may be sent while the page displays a secret.
    async fn shows_secret(&self) -> Result<bool> {
        let text = self.page.read_text().await?;
        let fields = self.page.query("css='input:not([type=password]),textarea'").await?;
        Ok(text.contains(MASK)
            || fields.iter().any(|field| field.states.value.as_ref().is_some_and(|value| value.contains(MASK))))
    }

    pub async fn locate_by_vision(&self, step: &Step, remaining_calls: u32) -> Result<Action> {
        if self.shows_secret().await? {
            return Err(build_not_found_error(step).and("; no picture was sent, since the page shows a secret"));
        }
        let params = Screenshot {
            annotate: Some(true),
            format: Some(ImageFormat::Jpeg),
            max_side: Some(1280),
            ..Screenshot::default()
        };
        let screenshot = self.page.call_typed(params).await?.data;
        let annotated_elements = self.page.query("clickable=true in_viewport=true is_occluded=false").await?;
        let action = step.to_action();
        let parse_response = |response: Value| {
            let mut action = action.clone();
            let get_coordinate = |name: &str, size: u32| {
                response[name].as_f64().filter(|coordinate| (0.0..f64::from(size)).contains(coordinate))
            };
            let scale = screenshot.scale;
            let point = get_coordinate("x", screenshot.width).zip(get_coordinate("y", screenshot.height));
            match (response["id"].as_u64(), point) {
                (Some(id), _) if annotated_elements.iter().any(|element| element.id == id) => {
                    action.params["element"] = id.into()
                }
                (Some(_), _) => return Err("`id` must be a number that is marked in the picture".into()),
                (None, Some((x, y))) => match find_control_at_point(&annotated_elements, x / scale, y / scale) {
                    Some(element) => action.params["element"] = element.id.into(),
                    None if action.method == "click" => action.params = json!({"x": x / scale, "y": y / scale}),
                    None => return Ok(None),
                },
                (None, None) if response["x"].is_number() => {
                    return Err("`x` and `y` must be inside the picture".into());
                }
                (None, _) => return Ok(None),
            }
            Ok(Some(action))
        };
        self.models
            .request_json_with_attempts(
                remaining_calls,
                Role::Vision,
                prompt::build_vision_prompt(&step.intent, &screenshot),
                parse_response,
            )
            .await?
            .ok_or_else(|| build_not_found_error(step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snapshot_limits_increase_to_the_maximum() {
        assert_eq!(SnapshotLimits::DEFAULT.iter_limits().collect::<Vec<_>>(), [60, 90, 120, 150, 180, 200]);
        assert_eq!(SnapshotLimits { step: 100, max: 40 }.iter_limits().collect::<Vec<_>>(), [40]);
    }
}
