use serde_json::Value;

use super::Headers;
use crate::{Done, FilePath, SecretKind};

choices! {
    ColorScheme { Light = "light", Dark = "dark" }
    NetworkSpeed { Full = "full", Fast4g = "fast-4g", Slow4g = "slow-4g", Slow3g = "3g" }
    Failure {
        Failed = "failed", Aborted = "aborted", TimedOut = "timedout", Refused = "refused", Reset = "reset",
        Unresolved = "unresolved", Offline = "offline",
    }
}

inputs! {
    #[derive(Copy, PartialEq)]
    Size {
        width: u32,
        height: u32,
    }

    #[derive(Copy, PartialEq)]
    Position {
        latitude: f64,
        longitude: f64,
    }
}

outputs! {
    RouteInfo {
        id: u64,
        pattern: String,
        /// What it does, in words.
        action: String,
        hits: u64,
    }

    Routes {
        routes: Vec<RouteInfo>,
    }
}

methods! { "Mocks and emulation";
    /// Mock, delay, fail or add headers to the session's requests that fit a pattern. The newest route wins.
    "browser_route" Route -> RouteInfo [args: &["pattern"], secret_params: &[("headers", SecretKind::Headers)]] {
        /// A part of the URL; or with `*`, the whole URL, or its path if it starts with `/`.
        pattern: String,
        /// Only requests of this method.
        method: Option<String>,
        /// Answer with this status. Default: 200, if there is a body.
        status: Option<u16>,
        /// Answer with this text, or with any other value as JSON.
        body: Option<Value>,
        /// Answer with this file.
        path: Option<FilePath>,
        /// Default: by the body or the file's name.
        content_type: Option<String>,
        /// Headers of the mocked response.
        response_headers: Option<Headers>,
        /// Headers to add to the request. Values may name secrets.
        headers: Option<Headers>,
        /// Hold the request back for this long.
        delay_ms: Option<u64>,
        /// Fail the request in this way.
        fail: Option<Failure>,
        /// Remove the route after this many requests.
        times: Option<u64>,
    }

    /// List the session's routes.
    "browser_list_routes" ListRoutes -> Routes [read_only: true] {}

    /// Remove a route, or all of them.
    "browser_unroute" Unroute -> Routes [args: &["id|pattern"]] {
        /// The route with this id.
        id: Option<u64>,
        /// The routes with this pattern.
        pattern: Option<String>,
    }

    /// Answer a site's HTTP authentication from now on.
    "browser_authenticate" Authenticate -> Done [
        args: &["origin", "username", "password"],
        secret_params: &[("username", SecretKind::Text), ("password", SecretKind::Password)]
    ] {
        /// The only origin that gets the answer. Default: that of the current page.
        origin: Option<String>,
        /// May name secrets.
        username: String,
        /// May name secrets.
        password: String,
    }

    /// Emulate a device, a locale or a network in the session's tabs, later ones too. What is not named stays.
    @derive(Default, PartialEq)
    "browser_emulate" Emulate -> Done [args: &["device"]] {
        /// Such as `iphone-15`, `pixel-8`, `ipad` or `desktop`: its viewport, scale, touch and user agent.
        device: Option<String>,
        /// In CSS pixels.
        viewport: Option<Size>,
        /// Device pixels for each CSS pixel.
        scale: Option<f64>,
        /// Have a touch screen, on which clicks are taps.
        touch: Option<bool>,
        /// The preferred colour scheme.
        color_scheme: Option<ColorScheme>,
        /// Prefer reduced motion.
        reduced_motion: Option<bool>,
        /// Such as `de-DE`.
        locale: Option<String>,
        /// Such as `Europe/Berlin`.
        timezone: Option<String>,
        /// Cut the network.
        offline: Option<bool>,
        /// Slow the network.
        network: Option<NetworkSpeed>,
        /// Slow the processor by this factor.
        cpu: Option<f64>,
        /// The `User-Agent`.
        user_agent: Option<String>,
        /// The position that pages get.
        geolocation: Option<Position>,
        /// Undo all emulation first.
        reset: Option<bool>,
    }

    /// Grant or deny permissions. What is not granted is denied, with no prompt.
    @derive(Default, PartialEq)
    "browser_permissions" Permissions -> Done [args: &["grant"]] {
        /// Such as `geolocation`, `notifications`, `clipboard-read`, `clipboard-write`, `camera` or `microphone`.
        grant: Option<Vec<String>>,
        /// The same names.
        deny: Option<Vec<String>>,
        /// Default: every origin in an isolated session, else that of the current page.
        origin: Option<String>,
    }
}
