//! Formats task results as text and as JUnit XML.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::time::Duration;
use tabd_protocol::methods::{StepNotice, TaskResult};
use tabd_protocol::text::{count, escape_truncated, truncate};

const OUTPUT_BYTES: usize = 1000;

pub(super) fn format_status_line(result: &TaskResult) -> String {
    format!(
        "{} {} ({} ms)",
        if result.ok { "passed" } else { "FAILED" },
        escape_truncated(&result.name, 100),
        result.duration_ms
    )
}

fn list_notices(result: &TaskResult) -> Vec<String> {
    let skipped = result.skipped.iter().map(|notice| ("skipped the optional step", notice));
    let errors = result.page_errors.iter().map(|notice| ("expected page error", notice));
    let describe = |(label, StepNotice { path, line, message }): (&str, &StepNotice)| {
        let location = if *path == result.path { format!("line {line}") } else { format!("{path}:{line}") };
        format!("{label} at {location}: {}", escape_truncated(message, 300))
    };
    skipped.chain(errors).map(describe).collect()
}

pub(super) fn format_report(result: &TaskResult, is_updated: bool) -> String {
    let mut lines = vec![format_status_line(result)];
    let update_status = if is_updated && result.ok { "written back" } else { "--update writes it back" };
    lines.extend(result.repairs.iter().map(|repair| {
        format!(
            "  repaired line {}: `{}` is now `{}` ({update_status})",
            repair.line,
            escape_truncated(&repair.from, 200),
            escape_truncated(&repair.to, 200)
        )
    }));
    lines.extend(result.outputs.iter().map(|(name, value)| {
        let value = value.to_string();
        let rest = if value.len() > OUTPUT_BYTES { " (`outputs` in the JSON has it all)" } else { "" };
        format!("  {} = {}{rest}", escape_truncated(name, 60), escape_truncated(&value, OUTPUT_BYTES))
    }));
    lines.extend(list_notices(result).into_iter().map(|notice| format!("  {notice}")));
    lines.extend(result.pinned.map(|pinned| format!("  pinned {}", count(pinned, "act step"))));
    lines.extend(result.unpinned.filter(|unpinned_count| *unpinned_count > 0).map(|unpinned_count| {
        format!("  {unpinned_count} left in words: only a line `- act: WORDS` whose result is unused can be pinned")
    }));
    if let Some(failure) = &result.failure {
        lines.push(format!("  step {} at {}:{}: {}", failure.step, failure.path, failure.line, failure.reason));
        lines.extend(failure.screenshot.iter().map(|path| format!("  screenshot {path}")));
        lines.extend(result.trace.iter().map(|path| format!("  tabd trace show {path}")));
        lines.extend(failure.snapshot.iter().map(|snapshot| truncate(snapshot, 5000).into()));
    }
    lines.join("\n")
}

/// Creates the placeholder written at the start of a run, so that an aborted run leaves no stale report.
pub(super) fn create_unfinished_junit(reason: &str) -> String {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(reason);
    let mut suite = TestSuite::new("tabd");
    suite.add_test_case(TestCase::new("tabd run", status));
    Report::new("tabd").add_test_suite(suite).to_string().unwrap_or_default()
}

pub(super) fn render_junit(results: &[TaskResult]) -> String {
    let mut suite = TestSuite::new("tabd");
    for result in results {
        let mut status =
            if result.ok { TestCaseStatus::success() } else { TestCaseStatus::non_success(NonSuccessKind::Failure) };
        if let Some(failure) = &result.failure {
            status
                .set_message(format!("step {} at line {}: {}", failure.step, failure.line, failure.reason))
                .set_description(format_report(result, false));
        }
        let mut case = TestCase::new(&result.name, status);
        case.set_classname(&result.path).set_time(Duration::from_millis(result.duration_ms));
        let notices = list_notices(result);
        if !notices.is_empty() {
            case.set_system_out(notices.join("\n"));
        }
        suite.add_test_case(case);
    }
    Report::new("tabd").add_test_suite(suite).to_string().unwrap_or_default()
}
