//! The device, locale and network that a session's tabs emulate. No I/O.

use tabd_cdp::AnyCommand;
use tabd_cdp::domains::{emulation, network};
use tabd_cdp::types::Version;
use tabd_protocol::methods::{Emulate, NetworkSpeed, Size};
use tabd_protocol::text::quote_truncated;
use tabd_protocol::{Error, Result};

pub const DEFAULT_VIEWPORT: Size = Size { width: 1280, height: 800 };
const IPHONE: &str = "iPhone; CPU iPhone OS 18_0 like Mac OS X";
const IPAD: &str = "iPad; CPU OS 18_0 like Mac OS X";
const ANDROID: &str = "Linux; Android 10; K";

/// Name, width, height, scale, and the system in its user agent. Those with a system are mobile.
const DEVICES: [(&str, u32, u32, f64, &str); 11] = [
    ("iphone-se", 375, 667, 2.0, IPHONE),
    ("iphone-14", 390, 844, 3.0, IPHONE),
    ("iphone-15", 393, 852, 3.0, IPHONE),
    ("iphone-15-pro-max", 430, 932, 3.0, IPHONE),
    ("pixel-7", 412, 915, 2.625, ANDROID),
    ("pixel-8", 412, 915, 2.625, ANDROID),
    ("galaxy-s24", 360, 780, 3.0, ANDROID),
    ("ipad", 820, 1180, 2.0, IPAD),
    ("ipad-mini", 768, 1024, 2.0, IPAD),
    ("laptop", 1440, 900, 2.0, ""),
    ("desktop", 1920, 1080, 1.0, ""),
];

/// The settings in force. A device has been replaced by its parts.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Emulation {
    pub settings: Emulate,
    system: &'static str,
}

impl Emulation {
    pub fn has_touch(&self) -> bool {
        self.settings.touch == Some(true)
    }

    /// These settings, changed by what is named.
    pub fn merge(&self, change: &Emulate) -> Result<Self> {
        let Self { mut settings, mut system } = if change.reset == Some(true) { Self::default() } else { self.clone() };
        if let Some(name) = &change.device {
            let key = name.trim().to_lowercase().replace([' ', '_'], "-");
            let unknown = || {
                Error::invalid(format!("{} is not a known device", quote_truncated(name, 60)))
                    .hint(format!("there are {}", DEVICES.map(|device| device.0).join(", ")))
            };
            let (name, width, height, scale, its_system) =
                *DEVICES.iter().find(|device| device.0 == key).ok_or_else(unknown)?;
            system = its_system;
            settings = Emulate {
                device: Some(name.into()),
                viewport: Some(Size { width, height }),
                scale: Some(scale),
                touch: Some(!system.is_empty()),
                user_agent: None,
                ..settings
            };
        }
        macro_rules! overlay {
            ($($field:ident),*) => { $(settings.$field = change.$field.clone().or(settings.$field);)* };
        }
        overlay!(
            viewport,
            scale,
            touch,
            color_scheme,
            reduced_motion,
            locale,
            timezone,
            offline,
            network,
            cpu,
            user_agent,
            geolocation
        );
        let checks = [
            (
                settings
                    .viewport
                    .is_none_or(|size| [size.width, size.height].iter().all(|side| (1..=10_000).contains(side))),
                "the sides of `viewport` are from 1 to 10000",
            ),
            (settings.scale.is_none_or(|scale| (0.1..=5.0).contains(&scale)), "`scale` is from 0.1 to 5"),
            (settings.cpu.is_none_or(|factor| (1.0..=50.0).contains(&factor)), "`cpu` is from 1 to 50"),
            (
                settings.geolocation.is_none_or(|at| at.latitude.abs() <= 90.0 && at.longitude.abs() <= 180.0),
                "`geolocation` is outside the globe",
            ),
            (
                settings
                    .locale
                    .iter()
                    .flat_map(|locale| locale.split('-'))
                    .all(|part| (2..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric())),
                "`locale` must be like de-DE",
            ),
        ];
        checks
            .iter()
            .find(|(holds, _)| !holds)
            .map_or(Ok(Self { settings, system }), |(_, rule)| Err(Error::invalid(*rule)))
    }

    /// The user agent and client hints: the emulated ones, or those of the same browser with a window.
    fn create_user_agent_command(&self, version: &Version) -> network::SetUserAgentOverrideParams {
        let own = version.user_agent.replace("HeadlessChrome", "Chrome");
        let (product, full) = version.product.split_once('/').unwrap_or_default();
        let major = full.split('.').next().unwrap_or_default();
        let agent = match self.system {
            "" => own,
            ANDROID => format!(
                "Mozilla/5.0 ({ANDROID}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{major}.0.0.0 Mobile Safari/537.36"
            ),
            apple => format!(
                "Mozilla/5.0 ({apple}) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
            ),
        };
        let platform = match self.system {
            ANDROID => "Android",
            _ if cfg!(target_os = "macos") => "macOS",
            _ => "Linux",
        };
        // Only the headless shell also names itself among the brands.
        let list_brands = |own: &str, other: &str| {
            let brands = [("Not:A-Brand", other), ("Chromium", own)];
            (product == "HeadlessChrome")
                .then(|| brands.map(|(brand, version)| emulation::UserAgentBrandVersion::new(brand, version)).into())
        };
        let has_hints = self.settings.user_agent.is_none() && ["", ANDROID].contains(&self.system);
        let to_languages = |locale: &String| {
            locale.split_once('-').map_or(locale.clone(), |(language, _)| format!("{locale},{language}"))
        };
        network::SetUserAgentOverrideParams {
            user_agent: self.settings.user_agent.clone().unwrap_or(agent),
            accept_language: self.settings.locale.as_ref().map(to_languages),
            platform: None,
            user_agent_metadata: has_hints.then(|| emulation::UserAgentMetadata {
                brands: list_brands(major, "8"),
                full_version_list: list_brands(full, "8.0.0.0"),
                platform: platform.into(),
                platform_version: String::new(),
                architecture: if cfg!(target_arch = "aarch64") { "arm" } else { "x86" }.into(),
                model: String::new(),
                mobile: self.system == ANDROID,
                bitness: None,
                wow64: None,
                form_factors: None,
            }),
        }
    }

    /// Every command that applies these settings. Comparing two lists gives what a change needs.
    #[expect(deprecated, reason = "its successor needs a newer Chrome than tabd supports")]
    pub fn to_commands(&self, version: &Version, base_viewport: Option<Size>) -> Vec<AnyCommand> {
        let settings = &self.settings;
        let Size { width, height } = settings.viewport.or(base_viewport).unwrap_or(Size { width: 0, height: 0 });
        let scale = settings.scale.unwrap_or(base_viewport.map_or(0.0, |_| 1.0));
        let (latency, kilobits_down, kilobits_up) = match settings.network.unwrap_or_default() {
            NetworkSpeed::Full => (0, -8.0, -8.0),
            NetworkSpeed::Fast4g => (165, 8100e3, 1350e3),
            NetworkSpeed::Slow4g => (562, 1440e3, 675e3),
            NetworkSpeed::Slow3g => (2000, 400e3, 400e3),
        };
        let motion =
            settings.reduced_motion.map_or("", |is_reduced| if is_reduced { "reduce" } else { "no-preference" });
        let features = vec![
            emulation::MediaFeature::new(
                "prefers-color-scheme",
                settings.color_scheme.map_or("", |scheme| scheme.as_str()),
            ),
            emulation::MediaFeature::new("prefers-reduced-motion", motion),
        ];
        let geolocation = match settings.geolocation {
            Some(position) => AnyCommand::new(emulation::SetGeolocationOverrideParams {
                latitude: Some(position.latitude),
                longitude: Some(position.longitude),
                accuracy: Some(10.0),
                ..Default::default()
            }),
            None => AnyCommand::new(emulation::ClearGeolocationOverrideParams::default()),
        };
        vec![
            AnyCommand::new(emulation::SetDeviceMetricsOverrideParams::new(
                width,
                height,
                scale,
                !self.system.is_empty(),
            )),
            AnyCommand::new(emulation::SetTouchEmulationEnabledParams {
                enabled: self.has_touch(),
                max_touch_points: Some(5),
            }),
            AnyCommand::new(emulation::SetEmulatedMediaParams { media: None, features: Some(features) }),
            AnyCommand::new(emulation::SetLocaleOverrideParams { locale: settings.locale.clone() }),
            AnyCommand::new(emulation::SetTimezoneOverrideParams::new(settings.timezone.clone().unwrap_or_default())),
            AnyCommand::new(emulation::SetCpuThrottlingRateParams::new(settings.cpu.unwrap_or(1.0))),
            geolocation,
            AnyCommand::new(self.create_user_agent_command(version)),
            AnyCommand::new(network::EmulateNetworkConditionsParams::new(
                settings.offline == Some(true),
                latency,
                kilobits_down / 8.0,
                kilobits_up / 8.0,
            )),
        ]
    }

    pub fn describe(&self) -> String {
        let settings = &self.settings;
        let flag = |is_on: Option<bool>, word: &str| is_on.filter(|is_on| *is_on).map(|_| word.to_owned());
        let parts = [
            settings.device.clone(),
            settings.viewport.map(|size| format!("{}x{}", size.width, size.height)),
            settings.scale.map(|scale| format!("scale {scale}")),
            flag(settings.touch, "touch"),
            settings.color_scheme.map(|scheme| scheme.to_string()),
            flag(settings.reduced_motion, "reduced motion"),
            settings.locale.clone(),
            settings.timezone.as_ref().map(|zone| quote_truncated(zone, 60)),
            flag(settings.offline, "offline"),
            settings.network.filter(|speed| *speed != NetworkSpeed::Full).map(|speed| format!("network {speed}")),
            settings.cpu.filter(|factor| *factor > 1.0).map(|factor| format!("cpu {factor}x slower")),
            settings.user_agent.as_ref().map(|agent| format!("user agent {}", quote_truncated(agent, 100))),
            settings.geolocation.map(|at| format!("at {},{}", at.latitude, at.longitude)),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "nothing".into() } else { parts.join(", ") }
    }
}
