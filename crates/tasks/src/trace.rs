//! Renders a trace as one offline HTML page.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufRead, BufReader};

use html_escape::encode_safe as escape;
use serde_json::Value;
use tabd_protocol::host::{Host, MAX_TRACE_BYTES, TRACE_VERSION};
use tabd_protocol::methods::{SavedFile, TraceShow};
use tabd_protocol::text::{count, truncate};
use tabd_protocol::{Error, ErrorKind, Reply, Result};

fn text(value: &Value) -> String {
    escape(value.as_str().unwrap_or_default()).into()
}

fn render_screenshot(screenshot: &Value) -> String {
    let Some(data) =
        screenshot["data"].as_str().filter(|data| data.chars().all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c)))
    else {
        return String::new();
    };
    let to_percent = |name: &str, dimension: &str| {
        screenshot["target"][name].as_f64().unwrap_or_default() * 100.0 / screenshot[dimension].as_f64().unwrap_or(1.0)
    };
    let left = to_percent("x", "width");
    let top = to_percent("y", "height");
    let width = to_percent("width", "width");
    let height = to_percent("height", "height");
    let has_highlight = screenshot["target"].is_object();
    let highlight = if has_highlight {
        format!("<i style=\"left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%\"></i>")
    } else {
        String::new()
    };
    let caption = if has_highlight { "Before the step, with its target marked" } else { "After the step" };
    format!(
        "<figure><div><img alt=\"{caption}\" loading=lazy src=\"data:image/jpeg;base64,{data}\">{highlight}</div><figcaption>{caption}</figcaption></figure>"
    )
}

fn render_section(number: usize, title: &str, step: &Value) -> String {
    let render_block = |name: &str, lines: Vec<String>| {
        if lines.is_empty() { String::new() } else { format!("<h3>{name}</h3><pre>{}</pre>", lines.join("\n")) }
    };
    let list = |name: &str| step[name].as_array().into_iter().flatten();
    let request = |entry: &Value| {
        let outcome = entry["failure"].as_str().map_or_else(
            || entry["status"].as_u64().map_or("pending".into(), |status| status.to_string()),
            |failure| escape(failure).into(),
        );
        let time = entry["durationMs"].as_f64().map(|duration| format!(" {duration:.0} ms")).unwrap_or_default();
        format!(
            "{outcome} {} {}{time}",
            text(&entry["method"]),
            escape(&truncate(entry["url"].as_str().unwrap_or_default(), 160))
        )
    };
    let response = render_block(if step["ok"] == true { "Answer" } else { "Error" }, vec![text(&step["text"])]);
    let logs = render_block("Prompt", Vec::from_iter(step["prompt"].is_string().then(|| text(&step["prompt"]))))
        + &render_block("Console", list("console").map(text).collect())
        + &render_block("Network", list("network").map(request).collect());
    format!(
        "<section id=step{number} class={}><h2>{number}. {title}</h2><p>{} ms{}</p><div class=body>{}<div>{response}{logs}</div></div></section>",
        if step["ok"] == true { "passed" } else { "failed" },
        step["durationMs"].as_u64().unwrap_or_default(),
        step["url"].as_str().map(|url| format!(" · {}", escape(url))).unwrap_or_default(),
        render_screenshot(&step["screenshot"]),
    )
}

fn render_page(header: &Value, steps: &[Value]) -> String {
    let number = |step: &Value, name: &str| step[name].as_f64().unwrap_or_default();
    let start = steps.first().map_or(0.0, |first| number(first, "startedMs"));
    let total =
        steps.iter().map(|step| number(step, "startedMs") + number(step, "durationMs") - start).fold(1.0, f64::max);
    let mut timeline = String::new();
    let mut sections = String::new();
    for (step, index) in steps.iter().zip(1..) {
        // An action's result names its element, whereas its params have only the id.
        let summary = step["text"]
            .as_str()
            .and_then(|text| text.lines().next())
            .filter(|_| step["params"]["element"].is_number());
        let params = step["params"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_null() && !value.is_boolean());
        let title_parts: Vec<String> = match summary {
            Some(summary) => vec![summary.into()],
            None => params.map(|(_, value)| value.as_str().map_or_else(|| value.to_string(), String::from)).collect(),
        };
        let title = format!(
            "<b>{}</b> {}",
            text(&step["method"]).trim_start_matches("browser_"),
            escape(&truncate(&title_parts.join(" "), 200))
        );
        let left = (number(step, "startedMs") - start) * 100.0 / total;
        let width = number(step, "durationMs") * 100.0 / total;
        let class = if step["ok"] == true { "passed" } else { "failed" };
        _ = write!(
            timeline,
            "<a href=#step{index} class={class}><span>{index}. {title}</span><i style=\"margin-left:{left:.2}%;width:{width:.2}%\"></i></a>"
        );
        sections += &render_section(index, &title, step);
    }
    let failed = steps.iter().filter(|step| step["ok"] != true).count();
    format!(
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\
         <meta http-equiv=content-security-policy content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\
         <title>Trace of {session}</title><style>{}</style><nav aria-label=Timeline><h1>{session}</h1><p>{}, {failed} failed, {total:.0} ms</p>{timeline}</nav><main>{sections}</main>",
        include_str!("trace.css"),
        count(steps.len(), "step"),
        session = text(&header["session"]),
    )
}

pub fn show(host: &dyn Host, TraceShow { trace, to }: TraceShow) -> Result<Reply<SavedFile>> {
    let find_latest = || {
        host.find_latest_trace()
            .ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no trace yet").hint("run a task, or trace start"))
    };
    let path = host.path(&trace.map_or_else(find_latest, |trace| Ok(trace.0))?)?;
    let file = File::open(&path).map_err(|error| Error::io("read", &path, error))?;
    // The last line may be truncated after a crash.
    let lines =
        BufReader::new(std::io::Read::take(file, MAX_TRACE_BYTES * 2)).split(b'\n').map_while(std::result::Result::ok);
    let mut entries = lines.filter_map(|line| serde_json::from_slice::<Value>(&line).ok());
    let header = entries
        .next()
        .filter(|header| header["format"] == "tabd-trace" && header["version"].as_u64() <= Some(TRACE_VERSION));
    let header = header.ok_or_else(|| {
        Error::new(
            ErrorKind::BadFile,
            format!("{} is not a trace of version {TRACE_VERSION} or earlier", path.display()),
        )
    })?;
    let steps: Vec<Value> = entries.collect();
    let to = host.path(&to.map_or_else(|| path.with_extension("html"), |to| to.0))?;
    crate::save_file(host, &to, &render_page(&header, &steps), &count(steps.len(), "step"))
}
