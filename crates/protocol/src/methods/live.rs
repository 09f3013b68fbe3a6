use super::{Button, Image, Inspection, Subscription};
use crate::element::Element;
use crate::{Done, FilePath};

choices! {
    InputKind {
        MouseMove = "mouse_move", MouseDown = "mouse_down", MouseUp = "mouse_up", Wheel = "wheel",
        Key = "key", Text = "text",
    }
    HandoffEnd { Resumed = "resumed", Cleared = "cleared" }
}

inputs! {
    /// One thing that a person did in a live view.
    InputEvent {
        r#type: InputKind,
        /// For the mouse, in CSS pixels of the viewport.
        x: Option<f64>,
        y: Option<f64>,
        /// The button that went down or up, or that is held during a move.
        button: Option<Button>,
        /// 2 for the second press of a double click. Default: 1.
        clicks: Option<u8>,
        delta_x: Option<f64>,
        delta_y: Option<f64>,
        /// A key to press and release, as `KeyboardEvent.key` names it.
        key: Option<String>,
        /// Text to insert, as from a paste or an input method.
        text: Option<String>,
        /// The keys that are held, added up: Alt 1, Ctrl 2, Meta 4, Shift 8.
        modifiers: Option<u8>,
    }
}

outputs! {
    Picked {
        element: Element,
        /// A query that finds it and nothing else, and that does not depend on ids.
        query: String,
        /// The element alone.
        screenshot: Option<Image>,
        inspection: Inspection,
    }

    /// What only a person may pass.
    Barrier {
        /// An unsolved CAPTCHA: `recaptcha`, `hcaptcha`, `turnstile` or `other`.
        captcha: Option<String>,
        /// A field for a password or a one-time code is shown.
        password: bool,
        /// The page offers little but a login form.
        login_wall: bool,
    }

    HandedBack {
        #[serde(deserialize_with = "crate::call::deserialize_or_default")]
        ended: HandoffEnd,
        url: String,
        duration_ms: u64,
    }
}

methods! { "Watching, and asking a person";
    /// Receive a tab's frames on this connection, as `browser_frame` notifications, until `browser_unsubscribe`.
    ///
    /// A subscriber that reads too slowly skips frames, and always gets the newest.
    "browser_screencast" Screencast -> Subscription [read_only: true, task_step: false] {
        /// Of the JPEG frames, from 0 to 100. Default: 70.
        quality: Option<u8>,
        /// The longest side of a frame, in pixels. Default: 1600.
        max_side: Option<u32>,
    }

    /// Pass on a person's mouse and keyboard from a live view. Nothing is checked, awaited or reported.
    "browser_input" Input -> Done [plumbing: true, privileged: true] {
        /// In order; at most 200.
        events: Vec<InputEvent>,
    }

    /// Ask a person to click an element, in the window or a live view, and describe it. The click does not reach the page.
    "browser_pick" Pick -> Picked [args: &["prompt"], read_only: true, timeout_ms: 120_000] {
        /// What to ask, such as "Which button do you mean?".
        prompt: Option<String>,
        /// The file for the element's picture. Without it the picture has `data`.
        path: Option<FilePath>,
    }

    /// Say whether a CAPTCHA or a login stands in the page.
    "browser_find_barrier" FindBarrier -> Barrier [read_only: true] {}

    /// Ask a person to do something in the page, such as log in, and wait until they have.
    ///
    /// It ends with `browser_resume`, or when the CAPTCHA or password field that the page had is gone.
    "browser_handoff" Handoff -> HandedBack [args: &["reason"], read_only: true, timeout_ms: 120_000] {
        /// What the person should do.
        reason: String,
    }

    /// End the session's hand-off, or if it has none, the only one that is waiting.
    "browser_resume" Resume -> Done [privileged: true, recorded: Some(false)] {}
}
