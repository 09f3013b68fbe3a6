//! The one parser of `${name}` in text, which tasks and the daemon share. `$${` is a literal `${`.

pub const SECRET_PREFIX: &str = "secret.";

#[derive(Debug, PartialEq)]
pub enum Segment<'a> {
    Text(&'a str),
    /// A task's param, a saved result or a path into one.
    Variable(&'a str),
    /// The name in `${secret.NAME}`.
    Secret(&'a str),
}

/// Which references a text may have.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// In a method's params, where any other `${` is text.
    Secrets,
    /// In a task file.
    SecretsAndVariables,
}

pub fn parse_template(mut text: &str, syntax: Syntax) -> Result<Vec<Segment<'_>>, &'static str> {
    let mut segments = Vec::new();
    while let Some((before, after)) = text.split_once("${") {
        let is_escaped = before.ends_with('$');
        segments.push(Segment::Text(before.strip_suffix('$').unwrap_or(before)));
        text = after;
        if is_escaped || (syntax == Syntax::Secrets && !after.starts_with(SECRET_PREFIX)) {
            segments.push(Segment::Text("${"));
            continue;
        }
        let (name, rest) = after.split_once('}').ok_or("`${` is never closed; write $${ for a literal one")?;
        segments.push(match name.trim().strip_prefix(SECRET_PREFIX) {
            Some(name) if !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
                Segment::Secret(name)
            }
            Some(_) => return Err("a secret is written ${secret.NAME}; write $${ for a literal ${"),
            None => Segment::Variable(name.trim()),
        });
        text = rest;
    }
    segments.push(Segment::Text(text));
    segments.retain(|segment| *segment != Segment::Text(""));
    Ok(segments)
}

/// Text as a template that stands for itself.
pub fn escape_template(text: &str) -> String {
    text.replace("${", "$${")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn escaping_any_text_makes_it_literal(text in r"(\$|\{|\}|secret\.|A|\$\{){0,7}") {
            let escaped = escape_template(&text);
            for syntax in [Syntax::Secrets, Syntax::SecretsAndVariables] {
                let to_text = |segment| if let Segment::Text(text) = segment { text } else { panic!("{escaped}") };
                prop_assert_eq!(&parse_template(&escaped, syntax).unwrap().into_iter().map(to_text).collect::<String>(), &text);
            }
        }
    }

    #[test]
    fn a_variable_is_text_to_the_daemon() {
        assert_eq!(
            parse_template("${a}${secret.B}", Syntax::SecretsAndVariables),
            Ok(vec![Segment::Variable("a"), Segment::Secret("B")])
        );
        assert_eq!(parse_template("${a}", Syntax::Secrets), Ok(vec![Segment::Text("${"), Segment::Text("a}")]));
    }
}
