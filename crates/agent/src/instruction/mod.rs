//! Natural-language instructions: tokenizes, splits into clauses, parses commands and resolves elements.

mod clauses;
mod grammar;
mod keys;
mod matching;
mod phrase;
mod resolve;
mod target;
mod tokens;

pub use clauses::{Clause, parse_clauses};
pub use resolve::{Resolution, Unresolved, resolve_commands, resolve_exact_name};
pub use target::ElementRequirement;

/// Counts the tokens in `instruction`. Quoted text is one token.
pub fn count_words(instruction: &str) -> usize {
    tokens::tokenize(instruction).len()
}
