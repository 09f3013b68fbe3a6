//! What the page's script reports by itself, through a binding that only the isolated world has.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabd_protocol::methods::Fingerprint;

use super::calls::PageMessage;

/// What became of a press or a release, as the hit-target interceptor saw it.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum HitTargetResult {
    Hit,
    /// It would have reached another element, and was blocked.
    Missed,
    Released,
    Clicked,
    /// The page changed the element under the press, so Chrome sent no click.
    NoClick,
    /// The element moved between the press and the release, and has not done its work.
    TargetMoved,
    /// The release would have activated another control, after a press that did its work.
    ReleasedElsewhere,
    /// The element moved away between the clicks of a double click.
    Interrupted,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Signal {
    HitTarget {
        result: HitTargetResult,
    },
    /// The mutation that `wakeOnChange` asked for.
    Changed,
    /// tabd's own script is what keeps the page busy.
    Working,
    /// A download is about to start.
    Download,
    Message {
        message: PageMessage,
    },
    /// A person typed this into a password field.
    Password {
        text: String,
    },
    /// A person took a step while the session was being recorded.
    Step {
        method: String,
        element: Option<Box<Fingerprint>>,
        params: Option<Map<String, Value>>,
        text_before: Option<String>,
    },
    /// With no key, the person pressed Escape.
    Picked {
        key: Option<u64>,
    },
}
