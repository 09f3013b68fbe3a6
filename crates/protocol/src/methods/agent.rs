use serde_json::Value;

use super::Values;
use crate::FilePath;
use crate::PageUse;
use crate::predicate::PredicateSpec;

choices! {
    Category {
        Navigation = "navigation", Search = "search", Extraction = "extraction", Form = "form",
        Transaction = "transaction",
    }
    Planning { Upfront = "upfront", Stepwise = "stepwise" }
    CaptchaPolicy { Abort = "abort", Handoff = "handoff", Command = "command", Callback = "callback" }
    Ending {
        Done = "done", CriteriaUnmet = "criteria_unmet", GaveUp = "gave_up", StepFailed = "step_failed",
        Unconfirmed = "unconfirmed", Loop = "loop", StepLimit = "step_limit", TimeLimit = "time_limit",
        TokenLimit = "token_limit", Captcha = "captcha", Login = "login", ModelError = "model_error",
    }
    ChosenBy { Query = "query", Words = "words", Executor = "executor", Vision = "vision" }
}

inputs! {
    /// An earlier goal of a conversation, and how it ended.
    #[derive(Default)]
    Turn {
        goal: String,
        answer: String,
    }
}

outputs! {
    #[derive(Copy)]
    TokensUsed {
        input: u64,
        output: u64,
        total: u64,
    }

    /// One action that was made.
    AgentStep {
        /// The words that it carries out.
        intent: String,
        /// Without `browser_`.
        method: String,
        /// In a run, and with `durable`, a query stands in place of an id.
        params: Values,
        /// How its element was chosen.
        chosen_by: Option<ChosenBy>,
        ok: bool,
        /// A predicate that was false before it came true.
        verified: bool,
        /// What happened in the session before it.
        notices: Vec<String>,
        /// The page errors that it caused.
        errors: Vec<String>,
        /// Its answer, or why it failed.
        text: String,
    }

    Performed {
        steps: Vec<AgentStep>,
        /// The result of the last step, if that was an action.
        action: Option<Value>,
        model_calls: u32,
        tokens_used: TokensUsed,
    }

    AgentResult {
        id: String,
        /// The caller's criteria hold on the page; with none, the run ended with its own checks holding.
        success: bool,
        /// The caller gave criteria, and they hold.
        verified: bool,
        /// Why the run ended.
        ending: Ending,
        answer: String,
        /// What was extracted. It fits `schema`.
        data: Option<Value>,
        url: String,
        steps: Vec<AgentStep>,
        /// Upfront planning failed, and stepwise planning took over.
        fallback_used: bool,
        replans: u32,
        model_calls: u32,
        tokens_used: TokensUsed,
        duration_ms: u64,
        trace: Option<String>,
        /// The task file that was written.
        saved: Option<String>,
        /// The conversation so far. Give it to the next run to keep it.
        context: Vec<Turn>,
    }
}

methods! { "Plain language";
    /// Carry out a command in words, such as "type 'lamp' into the search field and press Enter".
    ///
    /// Ordinary commands need no model. What is unclear goes to the executor model, or is refused with the candidates.
    "browser_act" Act -> Performed [args: &["instruction"], timeout_ms: 120_000, page_use: PageUse::Acts, recorded: Some(false), traced: false] {
        /// One command, or several joined by "and" or "then". Quote the text to type.
        instruction: String,
        /// The executor model, or `none`. Default: `TABD_EXECUTOR`, `TABD_MODEL` or the config's.
        executor: Option<String>,
        /// Give each step's element as a durable query.
        durable: Option<bool>,
    }

    /// Reach a goal with a planner and an executor model, proving each step on the page.
    ///
    /// A run that does not succeed is a result with `success: false`.
    "browser_run_agent" RunAgent -> AgentResult [command: Some("do"), args: &["goal"], timeout_ms: 600_000, page_use: PageUse::Acts, recorded: Some(false), traced: false] {
        /// What to do, in words. It may name secrets, as `${secret.NAME}`.
        goal: String,
        /// A name for the run and its saved task.
        id: Option<String>,
        /// Where to start. Default: the current page.
        url: Option<String>,
        /// Steers the planner.
        category: Option<Category>,
        /// Predicates that must all hold at the end.
        success: Option<Vec<PredicateSpec>>,
        /// A JSON Schema for the data to extract.
        schema: Option<Values>,
        /// Default: upfront.
        planning: Option<Planning>,
        /// Go on stepwise when upfront planning fails. Default: true.
        fallback: Option<bool>,
        /// After a failed step, return to the last verified page. Default: true.
        recovery: Option<bool>,
        /// The model for every role, such as `openai:NAME`, `anthropic:NAME` or `NAME@http://localhost:8080/v1`.
        model: Option<String>,
        /// The model that plans.
        planner: Option<String>,
        /// The model that picks elements.
        executor: Option<String>,
        /// The model that reads screenshots, or `none`.
        vision: Option<String>,
        /// Default: 30.
        max_steps: Option<u32>,
        /// Default: 2.
        max_replans: Option<u32>,
        /// Default: 5.
        max_vision_calls: Option<u32>,
        /// For all model calls together. Default: 200000.
        max_tokens: Option<u64>,
        /// By how many elements a snapshot widens, from 60, when one is missing. Default: 30.
        snapshot_step: Option<usize>,
        /// The widest snapshot. Default: 200.
        snapshot_max: Option<usize>,
        /// How long one attempt to prove a step waits. Default: 2000.
        verify_timeout_ms: Option<u64>,
        /// Default: 2.
        verify_attempts: Option<u32>,
        /// Close overlays that block the page after a click. Default: true.
        dismiss_overlays: Option<bool>,
        /// More names of controls that close an overlay.
        dismiss_phrases: Option<Vec<String>>,
        /// What to do at a CAPTCHA. `callback` sends the client a `browser_captcha` request. Default: abort.
        captcha: Option<CaptchaPolicy>,
        /// The shell command of the `command` policy. Not for a caller under a policy.
        captcha_command: Option<String>,
        /// How long a person or a handler has for a CAPTCHA. Default: 120000.
        handoff_ms: Option<u64>,
        /// The `context` of an earlier result.
        context: Option<Vec<Turn>>,
        /// Save a run that succeeds as this task file.
        save: Option<FilePath>,
        /// Send no progress.
        quiet: Option<bool>,
    }
}
