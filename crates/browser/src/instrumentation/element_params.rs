//! Resolves the elements that a call's params name, before the call runs.

use serde_json::{Map, Value};
use tabd_protocol::element::{Rect, Target};
use tabd_protocol::{LogError, decode};
use tokio::time::Instant;

use crate::call_context::CallContext;
use crate::injected::Point;
use crate::injected::calls::{DescribeAtPoint, DescribeFocused};
use crate::locator::{SearchOptions, list_frame_views, resolve_id, resolve_query};
use crate::snapshot::ResolvedElement;
use crate::tab::Tab;

/// On elements with these roles, the position of the input matters.
const POSITIONAL_ROLES: [&str; 3] = ["iframe", "canvas", "slider"];

/// The element that `value` names now, if it can be resolved without running the action.
pub async fn resolve_element_param(
    call: &CallContext,
    tab: &Tab,
    value: &Value,
    is_field: bool,
    deadline: Instant,
) -> Option<ResolvedElement> {
    let target = decode::<Target>(value.clone()).log_error()?;
    match target {
        Target::Id(id) => Some(resolve_id(call, tab, id).await.log_error()?.1),
        Target::Query(query) => {
            let options = SearchOptions { fields: is_field, ..SearchOptions::default() };
            resolve_query(call, tab, &query, options, deadline).await.log_error()
        }
    }
}

fn parse_click_point(params: &Map<String, Value>) -> Option<Point> {
    if let Some(rect) = params.get("rect").and_then(|rect| decode::<Rect>(rect.clone()).log_error()) {
        let (x, y) = rect.centre();
        return Some(Point { x, y });
    }
    Some(Point { x: params.get("x")?.as_f64()?, y: params.get("y")?.as_f64()? })
}

/// Rewrites the `params` of a click at a point, or of typing at the caret, to name the element that receives the input.
pub async fn add_implicit_element(
    call: &CallContext,
    tab: &Tab,
    method: &str,
    params: &mut Map<String, Value>,
) -> Option<()> {
    if params.contains_key("element") || !["click", "type"].contains(&method) {
        return None;
    }
    let view = list_frame_views(call, tab).await.log_error()?.remove(0);
    let is_click = method == "click";
    let info = if is_click {
        let point = parse_click_point(params)?;
        tab.call_page(call, &view.document, DescribeAtPoint { point }).await.log_error()??
    } else {
        tab.call_page(call, &view.document, DescribeFocused {}).await.log_error()??.info
    };
    if POSITIONAL_ROLES.contains(&info.role.as_str()) || (is_click && !info.clickable) {
        return None;
    }
    params.retain(|name, _| !["x", "y", "rect"].contains(&name.as_str()));
    let element = tab.find_scope()?.get_registry(call).register_checking_row(&view.resolve_element(info));
    params.shift_insert(0, "element".into(), element.id.into());
    Some(())
}
