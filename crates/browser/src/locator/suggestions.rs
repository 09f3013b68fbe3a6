//! The errors for a query with no match, and the similar elements that they suggest.

use tabd_protocol::query::{self, Field, Operand, Stage};
use tabd_protocol::text::escape_truncated;
use tabd_protocol::{Error, ErrorKind, LogError, Result};

use super::{call_frame, list_frame_views};
use crate::call_context::CallContext;
use crate::injected::calls::{DescribeElement, ListNames};
use crate::snapshot::ResolvedElement;
use crate::tab::Tab;

const MAX_SUGGESTIONS: usize = 5;
const SUBSTRING_BONUS: f64 = 0.3;
const SAME_ROLE_BONUS: f64 = 0.15;
/// A shorter name is a substring of too many queries.
const MIN_SUBSTRING_BYTES: usize = 3;

pub fn create_not_found_error(query: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("nothing matches `{}`", escape_truncated(query, 200)))
}

/// Like [`create_not_found_error`], with the elements whose names are most similar to `query`.
pub async fn create_no_match_error(call: &CallContext, tab: &Tab, query: &str) -> Error {
    let error = create_not_found_error(query);
    let similar = list_similar_elements(call, tab, query).await.log_error().unwrap_or_default();
    let Some(scope) = tab.find_scope().filter(|_| !similar.is_empty()) else {
        return error.hint("snapshot shows what is on the page");
    };
    let elements: Vec<_> =
        similar.iter().map(|resolved| scope.get_registry(call).register_checking_row(resolved)).collect();
    let labels: Vec<String> = elements.iter().map(|element| element.label()).collect();
    error.hint(format!("nearest: {}", labels.join(", "))).with("candidates", elements)
}

fn find_text_operand(stage: &Stage, field: Field) -> Option<String> {
    stage.terms.iter().find_map(|term| match &term.operand {
        Operand::Words(values) if term.field == field => values.first().cloned(),
        _ => None,
    })
}

/// Both names are in lower case.
fn compute_similarity(expected: &str, name: &str) -> f64 {
    let similarity = strsim::normalized_damerau_levenshtein(expected, name).max(strsim::sorensen_dice(expected, name));
    let is_substring = !expected.is_empty()
        && (name.contains(expected) || (name.len() >= MIN_SUBSTRING_BYTES && expected.contains(name)));
    similarity + f64::from(is_substring) * SUBSTRING_BONUS
}

async fn list_similar_elements(call: &CallContext, tab: &Tab, query: &str) -> Result<Vec<ResolvedElement>> {
    let stages = query::parse(query)?;
    let expected_name =
        stages.iter().rev().find_map(|stage| stage.name.clone().or_else(|| find_text_operand(stage, Field::Text)));
    let expected_name = expected_name.unwrap_or_default().to_lowercase();
    let expected_role = stages.last().and_then(|stage| find_text_operand(stage, Field::Role));
    let views = list_frame_views(call, tab).await?;
    let mut candidates = Vec::new();
    for view in &views {
        for (key, role, name) in call_frame(call, tab, view, ListNames {}).await?.unwrap_or_default() {
            let role_bonus = f64::from(expected_role.as_ref() == Some(&role)) * SAME_ROLE_BONUS;
            let score: f64 = compute_similarity(&expected_name, &name.to_lowercase()) + role_bonus;
            candidates.push((score, view, key));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut similar = Vec::new();
    for (_, view, key) in candidates.into_iter().take(MAX_SUGGESTIONS) {
        if let Some(current) = tab.call_page(call, &view.document, DescribeElement { key }).await? {
            similar.push(view.resolve_element(current.info));
        }
    }
    Ok(similar)
}
