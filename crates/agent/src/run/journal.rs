//! The history of a run, used for the result, the planner prompt and the task file.

use serde_json::{Value, json};
use tabd_protocol::host::RecordedStep;
use tabd_protocol::methods::{AgentStep, ChosenBy, Fingerprint};
use tabd_protocol::text::{escape_truncated, truncate};

use crate::page::get_first_line;
use crate::plan::Step;

/// The maximum length of a result in the planner's history.
const HISTORY_BYTES: usize = 300;

/// An action whose input was dispatched to the page.
pub struct ExecutedAction<'a> {
    pub step: &'a Step,
    pub method: &'static str,
    pub params: Value,
    pub elements: Vec<Fingerprint>,
    pub chosen_by: Option<ChosenBy>,
    pub url_before: &'a str,
    pub result_text: String,
}

#[derive(Default)]
pub struct Journal {
    pub steps: Vec<AgentStep>,
    pub observed: Vec<RecordedStep>,
    /// The number of planned steps attempted.
    pub attempts: u32,
    lines: Vec<String>,
    /// The step number of the last entry in `lines`.
    last_line_step: Option<usize>,
    /// The indexes in `steps` and `observed` of the action awaiting verification.
    pending: Option<(usize, usize)>,
    /// The popup nesting depth.
    pub tab: usize,
}

fn to_object(params: &Value) -> serde_json::Map<String, Value> {
    params.as_object().cloned().unwrap_or_default()
}

pub fn format_step_summary(step: &AgentStep, number: usize) -> String {
    let status_prefix = match step {
        AgentStep { ok: false, .. } => "failed: ",
        AgentStep { verified: false, .. } => "unproven: ",
        _ => "",
    };
    let intent = Some(&step.intent).filter(|intent| !intent.is_empty()).unwrap_or(&step.method);
    format!("{number}. {}: {status_prefix}{}", escape_truncated(intent, 80), truncate(get_first_line(&step.text), 200))
}

impl Journal {
    pub fn get_history(&self, max_lines: usize) -> &[String] {
        &self.lines[self.lines.len().saturating_sub(max_lines)..]
    }

    pub fn has_just_verified_input(&self) -> bool {
        self.steps.last().is_some_and(|step| step.verified && ["click", "press_key"].contains(&step.method.as_str()))
            && self.last_line_step == Some(self.steps.len())
    }

    pub fn add_note(&mut self, text: &str) {
        self.lines.push(truncate(text, HISTORY_BYTES).into());
        self.last_line_step = None;
    }

    /// Renders the last step's history line, replacing any previous line for that step.
    fn render_last_step(&mut self) -> String {
        let (number, Some(step)) = (self.steps.len(), self.steps.last()) else { return String::new() };
        let line = format_step_summary(step, number);
        // Omit element lines, whose ids become stale after navigation.
        let lines = step.text.lines().skip(1).filter(|line| !line.trim_start().starts_with('['));
        let effects = lines.collect::<Vec<_>>().join("; ");
        if self.last_line_step.replace(number) == Some(number) {
            self.lines.pop();
        }
        self.lines.push(format!("{line} {}", truncate(&effects, HISTORY_BYTES)).trim_end().into());
        line
    }

    fn record_call(&mut self, method: &str, params: &Value) {
        self.observed.push(RecordedStep {
            method: method.into(),
            params: to_object(params),
            tab: self.tab + 1,
            ..RecordedStep::default()
        });
    }

    fn add_step(&mut self, intent: &str, method: &str, params: &Value, text: &str, verified: bool) -> String {
        self.record_call(method, params);
        let intent = intent.into();
        let method = method.into();
        self.steps.push(AgentStep {
            intent,
            method,
            params: to_object(params),
            ok: true,
            verified,
            text: text.into(),
            ..AgentStep::default()
        });
        self.render_last_step()
    }

    pub fn record_navigation(&mut self, intent: &str, url: &str, result_text: &str) -> String {
        self.add_step(intent, "navigate", &json!({"url": url}), result_text, true)
    }

    pub fn record_dismissal(&mut self, phrases: Option<&[String]>, result_text: &str) -> String {
        let params = phrases.map_or(json!({}), |phrases| json!({"phrases": phrases}));
        self.add_step("clear the way", "dismiss_overlays", &params, result_text, true)
    }

    pub fn record_alert_accepted(&mut self) {
        self.record_call("handle_dialog", &json!({"action": "accept"}));
        if let Some((_, observed)) = &mut self.pending {
            *observed = self.observed.len() - 1;
        }
    }

    pub fn record_wait(&mut self, step: &Step, is_verification: bool) -> String {
        if let Some((earlier, _)) = self.pending.take_if(|_| is_verification) {
            self.steps[earlier].ok = true;
            self.steps[earlier].verified = true;
        }
        self.add_step(&step.intent, "expect", &step.to_action().params, "it holds", is_verification)
    }

    pub fn record_action(
        &mut self,
        ExecutedAction { step, method, params, elements, chosen_by, url_before, result_text }: ExecutedAction,
    ) {
        // Accepting a dialog continues the action that opened it.
        let first_index = self
            .pending
            .filter(|_| step.action == "accept_dialog")
            .map_or(self.steps.len(), |(first_index, _)| first_index);
        self.pending = Some((first_index, self.observed.len()));
        self.add_step(&step.intent, method, &params, &result_text, false);
        if let Some(last) = self.steps.last_mut() {
            last.chosen_by = chosen_by;
        }
        if let Some(last) = self.observed.last_mut() {
            last.elements =
                elements.into_iter().filter_map(|element| Some((element.query.clone()?, element))).collect();
            (last.url_before, last.url_after) = (url_before.into(), url_before.into());
        }
    }

    pub fn record_verification(&mut self, postconditions: &[Value], url: &str) -> String {
        let Some((first_index, observed)) = self.pending.take() else { return String::new() };
        for step in &mut self.steps[first_index..] {
            step.verified = true;
        }
        if self.observed[observed].tab == self.tab + 1 {
            self.observed[observed].proof = postconditions.into();
            self.observed[observed].url_after = url.into();
        } else if !postconditions.is_empty() {
            self.record_call("expect", &json!({"predicate": "all_of", "args": postconditions}));
        }
        self.render_last_step()
    }

    /// `previous_step_count` is the length of `steps` before `step` was attempted.
    pub fn record_failure(&mut self, step: &Step, previous_step_count: usize, reason: &str) -> String {
        let was_dispatched = self
            .pending
            .is_some_and(|(_, observed)| self.steps.len() > previous_step_count && observed + 1 >= self.observed.len());
        match self.steps.last_mut().filter(|_| was_dispatched) {
            Some(last) if last.text == reason => last.ok = false,
            Some(last) => {
                last.ok = false;
                last.text = format!("it was done, but {reason}\n{}", last.text);
            }
            None => {
                let intent = step.intent.clone();
                let method = step.to_action().method.into();
                self.steps.push(AgentStep { intent, method, text: reason.into(), ..AgentStep::default() });
            }
        }
        self.render_last_step()
    }
}
