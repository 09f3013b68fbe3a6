//! Reports a page's Web Vitals.

use tabd_protocol::Reply;
use tabd_protocol::methods::*;

use crate::call_context::Response;
use crate::injected::calls::ReadVitals;
use crate::locator::list_frame_views;
use crate::session::Call;

/// The thresholds are those of web.dev.
struct Metric {
    name: &'static str,
    unit: &'static str,
    max_good: f64,
    max_acceptable: f64,
}

const METRICS: [Metric; 4] = [
    Metric { name: "LCP", unit: " ms", max_good: 2500.0, max_acceptable: 4000.0 },
    Metric { name: "CLS", unit: "", max_good: 0.1, max_acceptable: 0.25 },
    Metric { name: "INP", unit: " ms", max_good: 200.0, max_acceptable: 500.0 },
    Metric { name: "TTFB", unit: " ms", max_good: 800.0, max_acceptable: 1800.0 },
];

impl Metric {
    fn get_rating(&self, value: f64) -> &'static str {
        if value <= self.max_good {
            "good"
        } else if value <= self.max_acceptable {
            "needs improvement"
        } else {
            "poor"
        }
    }

    fn format_line(&self, vital: Option<&Vital>) -> String {
        let Self { name, unit, .. } = self;
        let Some(Vital { value, rating, element }) = vital else {
            let reason = if *name == "INP" { ": it needs a click or a key" } else { "" };
            return format!("{name} not measured{reason}");
        };
        let attribution = element.as_ref().map(|element| format!(": {}", element.label())).unwrap_or_default();
        format!("{name} {value}{unit} {rating}{attribution}")
    }
}

pub async fn vitals(call: &Call, _: Vitals) -> Response<WebVitals> {
    let tab = call.get_tab().await?;
    let top = list_frame_views(call, &tab).await?.remove(0);
    let mut measurements = tab.call_page(call, &top.document, ReadVitals {}).await?;
    let scope = tab.get_scope()?;
    let results = METRICS.map(|metric| {
        let (value, info) = measurements.remove(metric.name)?;
        let element = info.map(|info| scope.get_registry(call).register_checking_row(&top.resolve_element(info)));
        Some(Vital { value, rating: metric.get_rating(value).into(), element })
    });
    let lines: Vec<String> =
        METRICS.iter().zip(&results).map(|(metric, vital)| metric.format_line(vital.as_ref())).collect();
    let [lcp, cls, inp, ttfb] = results;
    Ok(Reply::new(lines.join("\n"), WebVitals { lcp, cls, inp, ttfb }))
}
