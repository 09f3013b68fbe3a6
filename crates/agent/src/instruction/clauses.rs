//! Splits an instruction into clauses, one per command.

use super::grammar::{
    Command, LOCATION_PREPOSITIONS, TARGET_PREPOSITIONS, TYPE_VERBS, parse_commands, starts_with_verb,
};
use super::tokens::{Token, TokenSlice, join_words, tokenize};

const CONJUNCTIONS: &str = "and|then|after that|afterwards|finally|lastly|also|&|and next|followed by";
const LEADING_FILLERS: &str = "please|pls|kindly|can you|could you|would you|will you|can u|now|just|first|ok|okay|alright|hey|\
    go ahead and|go and|i want to|i want you to|i'd like to|i'd like you to|i would like to|i would like you to|i need to|\
    i need you to|let's|lets|try to|quickly|simply|make sure to|be sure to|you should|so";
const TRAILING_FILLERS: &str =
    "please|pls|for me|thanks|thank you|will you|would you|if you can|again|instead|too|as well";
/// Verbs that rarely occur in field names, so a location may precede them without a comma.
const UNAMBIGUOUS_VERBS: &str = "type|enter|click|choose|select|pick|put|write|tick|press|hit";

#[derive(Debug, PartialEq)]
pub struct Clause {
    /// The source text.
    pub text: String,
    /// The possible commands, most likely first.
    pub interpretations: Vec<Command>,
    /// The combined name, if this clause and the next may be one control's name, as in "click Save and close".
    pub name_with_next: Option<String>,
}

/// Rewrites "In the search box, type lamp" to "type lamp in the search box".
fn move_verb_to_front(tokens: &[Token]) -> Option<Vec<Token>> {
    if starts_with_verb(tokens) {
        return Some(tokens.into());
    }
    tokens.strip_prefix_phrase(LOCATION_PREPOSITIONS)?;
    let is_verb = |index: &usize| {
        let rest = tokens[*index..].trim_start_phrases(LEADING_FILLERS);
        rest.strip_prefix_phrase(UNAMBIGUOUS_VERBS).is_some()
            || (tokens[index - 1].punctuation == "," && starts_with_verb(rest))
    };
    let (location, command) = tokens.split_at((2..tokens.len()).find(is_verb)?);
    Some([command.trim_start_phrases(LEADING_FILLERS), location].concat())
}

/// Prepends the verb of `before` to a clause without one, as in "… and 'b' into the second field".
fn inherit_verb(before: &[Token], tokens: &[Token]) -> Option<Vec<Token>> {
    let shares_preposition = |preposition: &str| {
        !before.split_at_phrases(preposition).is_empty() && !tokens.split_at_phrases(preposition).is_empty()
    };
    let patterns = [
        (TYPE_VERBS, TARGET_PREPOSITIONS),
        ("set|change", "to"),
        ("fill in|fill out|fill", "with"),
        ("select|choose|pick", "from|in|for"),
    ];
    let verb = patterns
        .into_iter()
        .find_map(|(verbs, preposition)| before.strip_prefix_phrase(verbs).filter(|_| shares_preposition(preposition)));
    let ends_with_value = |tokens: &[Token]| {
        tokens.len() > 1
            && tokens.last().is_some_and(|last| last.is_quoted)
            && !tokens.contains_phrase(TARGET_PREPOSITIONS)
    };
    let verb = verb
        .or(before.strip_prefix_phrase(TYPE_VERBS).filter(|rest| ends_with_value(rest) && ends_with_value(tokens)))?;
    Some([&before[..before.len() - verb.len()], tokens].concat())
}

/// Returns the tokens after the clause separator at `index`, if there is one.
fn strip_separator(tokens: &[Token], index: usize) -> Option<&[Token]> {
    let is_separator = tokens[index..].strip_prefix_phrase(CONJUNCTIONS).is_some()
        || tokens[index - 1].punctuation.contains([',', ';', '.', '!', '?']);
    is_separator.then(|| tokens[index..].trim_start_phrases(&format!("{CONJUNCTIONS}|{LEADING_FILLERS}")))
}

fn starts_clause(before: &[Token], rest: &[Token]) -> bool {
    let clause_tokens = &rest[..(1..rest.len())
        .find(|index| rest[*index..].strip_prefix_phrase("and|then").is_some())
        .unwrap_or(rest.len())];
    // In "type open and close into the box", the second verb is part of the text.
    let is_text = before
        .strip_prefix_phrase(TYPE_VERBS)
        .is_some_and(|text| !text.iter().any(|token| token.is_quoted) && !text.contains_phrase(TARGET_PREPOSITIONS))
        && clause_tokens.contains_phrase(TARGET_PREPOSITIONS)
        && clause_tokens.strip_prefix_phrase(UNAMBIGUOUS_VERBS).is_none();
    !is_text && (move_verb_to_front(clause_tokens).is_some() || inherit_verb(before, clause_tokens).is_some())
}

pub fn parse_clauses(instruction: &str) -> Vec<Clause> {
    let all = tokenize(instruction);
    let mut rest = all.trim_start_phrases(&format!("{LEADING_FILLERS}|then|next"));
    let mut clauses = Vec::new();
    let mut previous = Vec::new();
    while !rest.is_empty() {
        let complete = |tokens: &[Token]| move_verb_to_front(tokens).or_else(|| inherit_verb(&previous, tokens));
        let end = (1..rest.len()).find_map(|index| {
            let next = strip_separator(rest, index)?;
            let clause_tokens = &rest[..index];
            let clause_tokens = complete(clause_tokens).or_else(|| {
                clause_tokens.strip_prefix_phrase(LOCATION_PREPOSITIONS).is_none().then(|| clause_tokens.into())
            })?;
            starts_clause(&clause_tokens, next).then_some((index, next))
        });
        let (end, next) = end.unwrap_or((rest.len(), &[]));
        let clause_tokens = rest[..end].trim_end_phrases(TRAILING_FILLERS);
        let completed_tokens = complete(clause_tokens).unwrap_or(clause_tokens.into());
        let name = clause_tokens
            .strip_prefix_phrase("click|click on|click the|click on the|press|press the|hit|hit the|tap|choose|select");
        let name =
            name.filter(|_| rest[end..].strip_prefix_phrase("and|&").is_some_and(|after| after.len() == next.len()));
        let name_end =
            (end + 2..rest.len()).find(|index| strip_separator(rest, *index).is_some()).unwrap_or(rest.len());
        let name_with_next = name
            .map(|name| join_words(rest[clause_tokens.len() - name.len()..name_end].trim_end_phrases("button|link")));
        clauses.push(Clause {
            text: join_words(clause_tokens),
            interpretations: parse_commands(&completed_tokens),
            name_with_next,
        });
        rest = next;
        previous = completed_tokens;
    }
    clauses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_ends_only_where_a_command_follows() {
        for (instruction, expected) in [
            ("Click Save and add another, then press Enter.", &["Click Save and add another", "press Enter"][..]),
            ("type 'a and click b' into Search and hit enter", &["type a and click b into Search", "hit enter"]),
            ("type open and close into the box", &["type open and close into the box"]),
            ("Please put Ada in Name and 7 in Age, thanks", &["put Ada in Name", "7 in Age"]),
            ("In the search box, type lamp; go back", &["In the search box, type lamp", "go back"]),
        ] {
            let parsed = parse_clauses(instruction);
            assert_eq!(parsed.iter().map(|clause| clause.text.as_str()).collect::<Vec<_>>(), expected);
            assert!(parsed.iter().all(|clause| !clause.interpretations.is_empty()), "{instruction}");
        }
        assert_eq!(
            parse_clauses("click the Save and close button")[0].name_with_next.as_deref(),
            Some("Save and close")
        );
    }

    #[test]
    fn no_sequence_of_words_panics() {
        let mut random = fastrand::Rng::with_seed(3);
        let fragments: Vec<&str> =
            "click type in into and then the , . ' \" 2nd button field press set to with scroll 300 for of please é go"
                .split(' ')
                .collect();
        for _ in 0..3000 {
            let text = (0..random.usize(..9))
                .map(|_| fragments[random.usize(..fragments.len())])
                .collect::<Vec<_>>()
                .join(" ");
            assert!(parse_clauses(&text).len() <= tokenize(&text).len(), "{text}");
        }
    }
}
