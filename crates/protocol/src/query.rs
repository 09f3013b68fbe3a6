//! The query grammar: `role=row text~'Sofa' >> role=button`.

use serde::Serialize;
use serde::de::value::{Error as NameError, StrDeserializer};
use winnow::Parser;
use winnow::ascii::multispace0;
use winnow::combinator::{alt, delimited};
use winnow::error::EmptyError;
use winnow::token::take_while;

use crate::text::escape_truncated;
use crate::{Error, Result};

const MAX_BYTES: usize = 4096;

choices! {
    Field {
        Role = "role", Text = "text", Clickable = "clickable", Visible = "visible", Importance = "importance",
        X = "bbox.x", Y = "bbox.y", Width = "bbox.width", Height = "bbox.height", ZIndex = "z_index",
        InViewport = "in_viewport", IsOccluded = "is_occluded", Value = "value", Checked = "checked",
        Disabled = "disabled", Href = "href", Placeholder = "placeholder", Testid = "testid", Css = "css", Nth = "nth",
    }

    Operator {
        Equal = "=", NotEqual = "!=", Contains = "~", StartsWith = "^=", EndsWith = "$=",
        Greater = ">", AtLeast = ">=", Less = "<", AtMost = "<=",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum Operand {
    /// Alternatives, of which one must fit.
    Words(Vec<String>),
    Number(f64),
    Flag(bool),
}

#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Term {
    pub field: Field,
    pub operator: Operator,
    pub operand: Operand,
}

/// The part of a query between two `>>`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Stage {
    pub terms: Vec<Term>,
    /// Bare words, which match a name, exact first.
    pub name: Option<String>,
}

impl Operator {
    pub fn compares(self, left: f64, right: f64) -> bool {
        match self {
            Self::NotEqual => left != right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            _ => left == right,
        }
    }
}

/// A mistake, and how many bytes of the query follow its start.
struct SyntaxError(usize, String);

type Parsed<T> = std::result::Result<T, SyntaxError>;

pub fn parse(query: &str) -> Result<Vec<Stage>> {
    if query.len() > MAX_BYTES {
        return Err(Error::invalid(format!("a query may have at most {MAX_BYTES} bytes")));
    }
    stages(&mut &*query).map_err(|SyntaxError(rest, what)| {
        let before = &query[..query.len() - rest];
        let column = before.chars().count() + 1;
        let indent = " ".repeat(escape_truncated(before, MAX_BYTES).chars().count());
        Error::invalid(format!(
            "bad query at column {column}: {what}\n  {}\n  {indent}^",
            escape_truncated(query, MAX_BYTES)
        ))
        .hint("a query is terms such as role=button text='Sign in', or a name; quote a name that has = ~ < or >")
        .with("column", column)
    })
}

/// Writes `text` as a value in a query.
pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}

fn stages(input: &mut &str) -> Parsed<Vec<Stage>> {
    let mut stages = vec![stage(input)?];
    while let Some(rest) = input.strip_prefix(">>") {
        *input = rest;
        stages.push(stage(input)?);
    }
    Ok(stages)
}

fn stage(input: &mut &str) -> Parsed<Stage> {
    let mut stage = Stage::default();
    let mut words = Vec::new();
    loop {
        *input = input.trim_start();
        if input.is_empty() || input.starts_with(">>") {
            break;
        } else if stage.terms.is_empty() && words.is_empty() && input.starts_with(['.', '#', '[']) {
            let operand = Operand::Words(vec![selector(input, false)]);
            stage.terms.push(Term { field: Field::Css, operator: Operator::Equal, operand });
        } else if let Some(term) = term(input)? {
            stage.terms.push(term);
        } else {
            words.push(word(input, |_| false)?);
        }
    }
    if stage.terms.is_empty() && words.iter().all(|word| word.trim().is_empty()) {
        return Err(SyntaxError(input.len(), "expected a term or a name".into()));
    }
    stage.name = (!words.is_empty()).then(|| words.join(" "));
    Ok(stage)
}

fn field_and_operator<'a>(input: &mut &'a str) -> std::result::Result<(&'a str, &'a str, Operator), EmptyError> {
    let name = take_while(1.., |c: char| c.is_ascii_alphabetic() || c == '_' || c == '.');
    let equality = alt(("!=".value(Operator::NotEqual), "==".value(Operator::Equal), "=".value(Operator::Equal)));
    let substring = alt((
        alt(("~=", "~")).value(Operator::Contains),
        "^=".value(Operator::StartsWith),
        "$=".value(Operator::EndsWith),
    ));
    let order = alt((
        ">=".value(Operator::AtLeast),
        "<=".value(Operator::AtMost),
        (">", winnow::combinator::not(">")).value(Operator::Greater),
        "<".value(Operator::Less),
    ));
    let operator = delimited(multispace0, alt((equality, substring, order)), multispace0).with_taken();
    (name, operator).map(|(name, (operator, taken))| (name, taken, operator)).parse_next(input)
}

fn find_field_by_name(name: &str) -> std::result::Result<Field, NameError> {
    serde::Deserialize::deserialize(StrDeserializer::new(name))
}

fn term(input: &mut &str) -> Parsed<Option<Term>> {
    let start = *input;
    let mut rest = start;
    let Ok((name, spelled, operator)) = field_and_operator(&mut rest) else { return Ok(None) };
    let field = match find_field_by_name(name) {
        Ok(field) => field,
        // "Next >" is a name, not a comparison.
        Err(_) if spelled.starts_with(char::is_whitespace) => return Ok(None),
        Err(error) => return Err(SyntaxError(start.len(), error.to_string().replace("variant", "field"))),
    };
    let value_at = rest.len();
    if rest.is_empty() || rest.starts_with(">>") || (spelled.ends_with(char::is_whitespace) && starts_term(rest)) {
        return Err(SyntaxError(value_at, format!("expected a value for {field}")));
    }
    let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
    let is_order = matches!(operator, Operator::Greater | Operator::AtLeast | Operator::Less | Operator::AtMost);
    let (operand, operator_fits) = match field {
        Field::Clickable
        | Field::Visible
        | Field::InViewport
        | Field::IsOccluded
        | Field::Checked
        | Field::Disabled => {
            let flag = word(&mut rest, |_| false)?.to_lowercase().parse();
            (Operand::Flag(flag.map_err(|_| SyntaxError(value_at, "expected true or false".into()))?), is_equality)
        }
        Field::Importance | Field::X | Field::Y | Field::Width | Field::Height | Field::ZIndex | Field::Nth => {
            let is_valid = |number: &f64| number.is_finite() && (field != Field::Nth || number.fract() == 0.0);
            let number = word(&mut rest, |_| false)?.parse().ok().filter(is_valid);
            (Operand::Number(number.ok_or(SyntaxError(value_at, "expected a number".into()))?), is_equality || is_order)
        }
        Field::Css if !rest.starts_with(['\'', '"']) => (Operand::Words(vec![selector(&mut rest, true)]), is_equality),
        Field::Css => (Operand::Words(alternatives(&mut rest)?), is_equality),
        _ => (Operand::Words(alternatives(&mut rest)?), !is_order),
    };
    if !operator_fits {
        return Err(SyntaxError(start.len() - name.len(), format!("{field} cannot be compared with {operator}")));
    }
    *input = rest;
    Ok(Some(Term { field, operator, operand }))
}

fn starts_term(mut input: &str) -> bool {
    field_and_operator(&mut input)
        .is_ok_and(|(name, spelled, _)| find_field_by_name(name).is_ok() && spelled.trim() == spelled)
}

fn alternatives(input: &mut &str) -> Parsed<Vec<String>> {
    let mut all = vec![word(input, |c| c == '|')?];
    while let Some(rest) = input.strip_prefix('|') {
        *input = rest;
        all.push(word(input, |c| c == '|')?);
    }
    Ok(all)
}

/// A quoted string, or the characters up to a space, a `>>` or a `stop`.
fn word(input: &mut &str, stop: fn(char) -> bool) -> Parsed<String> {
    let start = *input;
    let Some(quote) = start.chars().next().filter(|c| matches!(c, '\'' | '"')) else {
        let ends = |(at, c): &(usize, char)| c.is_whitespace() || stop(*c) || start[*at..].starts_with(">>");
        let end = start.char_indices().find(ends).map_or(start.len(), |(at, _)| at);
        *input = &start[end..];
        return if end == 0 {
            Err(SyntaxError(start.len(), "expected a value".into()))
        } else {
            Ok(start[..end].into())
        };
    };
    let mut text = String::new();
    let mut chars = start[1..].chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' if chars.as_str().starts_with(['\\', '\'', '"']) => text.extend(chars.next()),
            c if c == quote => {
                *input = chars.as_str();
                return Ok(text);
            }
            c => text.push(c),
        }
    }
    Err(SyntaxError(start.len(), "this quote is never closed".into()))
}

/// A CSS selector: up to `>>` or the next term, or with `one_word` the next space, outside its own brackets.
fn selector(input: &mut &str, one_word: bool) -> String {
    let (mut depth, mut quote, mut escaped) = (0, None, false);
    let start = *input;
    let ends = |&(at, c): &(usize, char)| {
        match (c, quote) {
            _ if std::mem::take(&mut escaped) => return false,
            ('\\', _) => escaped = true,
            (c, Some(open)) if c == open => quote = None,
            (_, Some(_)) => {}
            ('\'' | '"', None) => quote = Some(c),
            ('[' | '(', None) => depth += 1,
            (']' | ')', None) => depth -= 1,
            _ => {}
        }
        let rest = &start[at..];
        let at_gap = c.is_whitespace() && (one_word || starts_term(rest.trim_start()));
        depth <= 0 && quote.is_none() && (at_gap || rest.starts_with(">>"))
    };
    let end = start.char_indices().find(ends).map_or(start.len(), |(at, _)| at);
    *input = &start[end..];
    start[..end].trim().into()
}

#[cfg(test)]
mod tests;
