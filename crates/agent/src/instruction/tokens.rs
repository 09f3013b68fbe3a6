//! Tokenizes an instruction. Quoted text is one token and is never parsed as grammar.

const QUOTES: [(char, char); 6] = [('\'', '\''), ('"', '"'), ('“', '”'), ('‘', '’'), ('`', '`'), ('«', '»')];
const PUNCTUATION: [char; 6] = [',', ';', '.', '!', '?', ':'];

#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    /// The source text, without quotes and trailing punctuation.
    pub text: String,
    /// In lower case. Empty for quoted text.
    pub key: String,
    pub is_quoted: bool,
    pub punctuation: String,
}

/// Returns the leading quoted string and the remaining input. An apostrophe, as in "it's", does not close it.
fn parse_quoted(input: &str) -> Option<(String, &str)> {
    let mut chars = input.chars();
    let first = chars.next()?;
    let (_, close) = QUOTES.into_iter().find(|(open, _)| *open == first)?;
    let mut text = String::new();
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with(|c| c == '\\' || QUOTES.iter().any(|(_, close)| *close == c)) => {
                text.extend(chars.next())
            }
            c if c == close && !chars.as_str().starts_with(char::is_alphanumeric) => {
                return Some((text, chars.as_str()));
            }
            c => text.push(c),
        }
    }
}

pub fn tokenize(mut input: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    loop {
        input = input.trim_start();
        let (inside, rest) = parse_quoted(input).map_or((None, input), |(text, rest)| (Some(text), rest));
        let end = match inside {
            Some(_) => rest.len() - rest.trim_start_matches(PUNCTUATION).len(),
            None => rest.find(char::is_whitespace).unwrap_or(rest.len()),
        };
        let (run, after) = rest.split_at(end);
        let unpunctuated =
            Some(run.trim_end_matches(PUNCTUATION)).filter(|unpunctuated| !unpunctuated.is_empty()).unwrap_or(run);
        let mut token = match inside {
            Some(text) => Token { text, key: String::new(), is_quoted: true, punctuation: run.into() },
            None if run.is_empty() => return tokens,
            None => Token {
                text: unpunctuated.into(),
                key: unpunctuated.to_lowercase(),
                is_quoted: false,
                punctuation: run[unpunctuated.len()..].into(),
            },
        };
        if token.punctuation.is_empty() && after.trim_start_matches([' ', '\t', '\r']).starts_with('\n') {
            token.punctuation.push(';');
        }
        tokens.push(token);
        input = after;
    }
}

/// Joins the tokens' source text, without the final punctuation.
pub fn join_words(tokens: &[Token]) -> String {
    let Some((last, before)) = tokens.split_last() else { return String::new() };
    before.iter().map(|token| format!("{}{} ", token.text, token.punctuation)).collect::<String>() + &last.text
}

fn matches_phrase(tokens: &[Token], phrase: &str) -> bool {
    tokens.iter().map(|token| token.key.as_str()).eq(phrase.split(' '))
}

/// Phrase matching on tokens. `phrases` has the form `one|another one`; the longest match is used.
pub trait TokenSlice {
    fn strip_prefix_phrase(&self, phrases: &str) -> Option<&Self>;
    fn strip_suffix_phrase(&self, phrases: &str) -> Option<&Self>;
    fn equals_phrase(&self, phrases: &str) -> bool;
    fn contains_phrase(&self, phrases: &str) -> bool;
    fn trim_start_phrases(&self, phrases: &str) -> &Self;
    fn trim_end_phrases(&self, phrases: &str) -> &Self;
    /// Returns every split at one of `phrases` that leaves tokens on both sides.
    fn split_at_phrases(&self, phrases: &str) -> Vec<(&Self, &Self)>;
}

fn find_longest_match(phrases: &str, is_match: impl Fn(&str, usize) -> bool) -> Option<usize> {
    let lengths = phrases.split('|').map(|phrase| (phrase, phrase.split(' ').count()));
    lengths.filter(|(phrase, length)| is_match(phrase, *length)).map(|(_, length)| length).max()
}

impl TokenSlice for [Token] {
    fn strip_prefix_phrase(&self, phrases: &str) -> Option<&Self> {
        find_longest_match(phrases, |phrase, length| {
            self.get(..length).is_some_and(|start| matches_phrase(start, phrase))
        })
        .map(|length| &self[length..])
    }

    fn strip_suffix_phrase(&self, phrases: &str) -> Option<&Self> {
        find_longest_match(phrases, |phrase, length| {
            length <= self.len() && matches_phrase(&self[self.len() - length..], phrase)
        })
        .map(|length| &self[..self.len() - length])
    }

    fn equals_phrase(&self, phrases: &str) -> bool {
        self.strip_prefix_phrase(phrases).is_some_and(<[Token]>::is_empty)
    }

    fn contains_phrase(&self, phrases: &str) -> bool {
        (0..self.len()).any(|index| self[index..].strip_prefix_phrase(phrases).is_some())
    }

    fn trim_start_phrases(&self, phrases: &str) -> &Self {
        std::iter::successors(Some(self), |tokens| tokens.strip_prefix_phrase(phrases)).last().unwrap_or(self)
    }

    fn trim_end_phrases(&self, phrases: &str) -> &Self {
        std::iter::successors(Some(self), |tokens| tokens.strip_suffix_phrase(phrases)).last().unwrap_or(self)
    }

    fn split_at_phrases(&self, phrases: &str) -> Vec<(&Self, &Self)> {
        let split = |index: usize| {
            self[index..]
                .strip_prefix_phrase(phrases)
                .filter(|rest| !rest.is_empty())
                .map(|rest| (&self[..index], rest))
        };
        (1..self.len()).filter_map(split).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_in_quotes_is_one_word_that_reads_as_itself() {
        let mut random = fastrand::Rng::with_seed(9);
        let fragments = ["'", "\"", "\\", " and click Delete", ",", "é", "\n", "’", "it"];
        for _ in 0..3000 {
            let text: String = (0..random.usize(..6)).map(|_| fragments[random.usize(..fragments.len())]).collect();
            let tokens = tokenize(&format!("type {} here", tabd_protocol::query::literal(&text)));
            assert_eq!(tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>(), ["type", &text, "here"]);
        }
    }

    #[test]
    fn an_apostrophe_is_no_quote() {
        assert_eq!(tokenize("type 'it's here', Bob's")[1].text, "it's here");
        assert_eq!(join_words(&tokenize("Hello, Bob's world.")), "Hello, Bob's world");
    }
}
