//! Barriers that require a human: CAPTCHAs and logins.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;
use tabd_protocol::methods::{Barrier, CaptchaPolicy, CurrentTab, Ending, FindBarrier, Fingerprint, Handoff};
use tabd_protocol::text::{MASK, escape_truncated};
use tabd_protocol::{Error, ErrorKind, Result};

use super::{Run, StepError, StepResult};
use crate::plan::{Secrets, Step};

const DEFAULT_HANDOFF_TIMEOUT_MS: u64 = 120_000;
const PASSWORD_WORDS: [&str; 8] =
    ["password", "passwords", "pass", "passcode", "passphrase", "pwd", "pin", "credentials"];

impl Run {
    async fn detect_barrier(&self) -> Barrier {
        self.page.call_typed(FindBarrier {}).await.map(|response| response.data).unwrap_or_default()
    }

    /// Returns the secrets that the goal references and those scoped to the current origin.
    pub(super) async fn collect_secrets(&self) -> Secrets {
        let mut names = Secrets::from_references(&self.params.goal).0;
        let url = url::Url::parse(&self.page.get_url().await.unwrap_or_default());
        let origin = url.map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        if !self.secrets_by_origin.lock().contains_key(&origin) {
            let origin_secrets = self.caller_page.0.list_secrets_for(&origin).await.unwrap_or_default();
            self.secrets_by_origin.lock().insert(origin.clone(), origin_secrets);
        }
        names.extend(self.secrets_by_origin.lock()[&origin].clone());
        names.sort();
        names.dedup();
        Secrets(names)
    }

    fn any_goal_matches(&self, test: impl Fn(&str) -> bool) -> bool {
        test(&self.params.goal) || self.params.context.iter().flatten().any(|turn| test(&turn.goal))
    }

    fn mentions_password(&self) -> bool {
        let is_word = |word: &str| PASSWORD_WORDS.contains(&word.to_lowercase().as_str());
        self.any_goal_matches(|goal| goal.split(|c: char| !c.is_alphabetic()).any(is_word))
    }

    /// Rejects a `file:` URL outside `base_directory_url`, because a local page can link to any file.
    pub(super) fn check_file_access(&self, url: &str) -> StepResult {
        let is_outside = url.starts_with("file:")
            && self.base_directory_url.as_ref().is_none_or(|base_directory_url| !url.starts_with(base_directory_url));
        if is_outside {
            Err(StepError::fatal(Ending::StepFailed, "the step led to a file outside the starting page's directory"))
        } else {
            Ok(())
        }
    }

    pub(super) async fn is_at_login_wall(&self) -> bool {
        let may_have_password = self.mentions_password() || !self.collect_secrets().await.0.is_empty();
        !may_have_password && self.detect_barrier().await.login_wall
    }

    pub(super) fn build_login_error(&self) -> StepError {
        let hint =
            "log in yourself and run it again, or set TABD_SECRET_NAME and name it in the goal as ${secret.NAME}";
        StepError::fatal(Ending::Login, format!("the site asks for a login, and no secret was provided: {hint}"))
    }

    /// Rejects invented passwords, and restricts secrets that the goal does not reference to password fields.
    pub(super) fn check_credentials(&self, step: &Step, field: Option<&Fingerprint>) -> StepResult {
        let referenced_secrets = Secrets::from_references(&step.value).0;
        let is_password = field.is_some_and(|field| field.secret == Some(true));
        let is_in_goal = |text: &str| !text.contains(MASK) && self.any_goal_matches(|goal| goal.contains(text));
        if step.action == "fill"
            && is_password
            && referenced_secrets.is_empty()
            && !(is_in_goal(&step.value) && self.mentions_password())
        {
            Err(self.build_login_error())
        } else if !is_password && referenced_secrets.iter().any(|name| !is_in_goal(&format!("${{secret.{name}}}"))) {
            Err(StepError::recoverable(
                Ending::StepFailed,
                "not tried: a secret that the goal does not name goes only into a password field",
            ))
        } else {
            Ok(())
        }
    }

    async fn run_handler(&self, command: &str, details: &serde_json::Value) -> Result<()> {
        let caller = self.caller_page.0.caller();
        let names = [
            ("TABD_SESSION", "session"),
            ("TABD_TARGET_ID", "targetId"),
            ("TABD_CAPTCHA_URL", "url"),
            ("TABD_CAPTCHA_KIND", "kind"),
        ];
        let mut shell = tokio::process::Command::new("sh");
        shell
            .args(["-c", command])
            .envs(&caller.env)
            .envs(names.map(|(variable, name)| (variable, details[name].as_str().unwrap_or_default())));
        if let Some(cwd) = &caller.cwd {
            shell.current_dir(cwd);
        }
        let output = shell.stdin(Stdio::null()).kill_on_drop(true).output().await;
        let output = output.map_err(|error| Error::io("run", "sh".as_ref(), error))?;
        let to_error = || {
            Error::new(
                ErrorKind::Rejected,
                format!("{}: {}", output.status, escape_truncated(String::from_utf8_lossy(&output.stderr).trim(), 300)),
            )
        };
        output.status.success().ok_or_else(to_error)
    }

    /// Returns whether a CAPTCHA was found and handled.
    pub(super) async fn handle_captcha(&mut self) -> StepResult<bool> {
        let Some(kind) = self.detect_barrier().await.captcha else { return Ok(false) };
        let tab = self.page.call_typed(CurrentTab {}).await?.data;
        let url = tab.url.as_str();
        // An image CAPTCHA's input remains on the page after it is solved.
        if self.solved_captcha_url.as_deref() == Some(url) {
            return Ok(false);
        }
        let description = format!("a CAPTCHA ({kind}) stands at {}", escape_truncated(url, 200));
        let timeout_ms = self.params.handoff_ms.unwrap_or(DEFAULT_HANDOFF_TIMEOUT_MS);
        let details = json!({"session": tab.session, "targetId": tab.target_id, "url": url, "kind": kind});
        let implied = self.params.captcha_command.as_ref().map(|_| CaptchaPolicy::Command);
        let policy = self.params.captcha.or(implied).unwrap_or_default();
        self.report_progress(description.clone());
        let handled = async {
            match policy {
                CaptchaPolicy::Abort => {
                    Err(Error::new(ErrorKind::Denied, "with the policy `handoff`, the run waits for a person"))
                }
                CaptchaPolicy::Handoff => self
                    .page
                    .call_with_timeout(Handoff { reason: "Solve the CAPTCHA".into() }, timeout_ms)
                    .await
                    .map(drop),
                CaptchaPolicy::Command => {
                    self.run_handler(self.params.captcha_command.as_deref().unwrap_or_default(), &details).await
                }
                CaptchaPolicy::Callback => {
                    self.caller_page.0.request_client("browser_captcha", details.clone()).await.map(drop)
                }
            }
        };
        let timeout_error = || Err(Error::new(ErrorKind::Timeout, format!("it was not dealt with in {timeout_ms} ms")));
        let handled =
            tokio::time::timeout(Duration::from_millis(timeout_ms), handled).await.unwrap_or_else(|_| timeout_error());
        handled.map_err(|error| StepError::fatal(Ending::Captcha, format!("{description}; {}", error.message)))?;
        match self.detect_barrier().await.captcha.as_deref() {
            None => {}
            Some("other") => self.solved_captcha_url = Some(url.into()),
            Some(_) => return Err(StepError::fatal(Ending::Captcha, format!("{description}, and is still unsolved"))),
        }
        self.checkpoint_url = self.page.get_url().await?;
        Ok(true)
    }
}
