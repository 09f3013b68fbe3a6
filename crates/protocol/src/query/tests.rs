use super::*;

fn shape(query: &str) -> String {
    let stage = |stage: &Stage| {
        let term = |term: &Term| format!("{}{}{}", term.field, term.operator, serde_json::json!(term.operand));
        stage
            .terms
            .iter()
            .map(term)
            .chain(stage.name.iter().map(|name| format!("<{name}>")))
            .collect::<Vec<_>>()
            .join(" ")
    };
    parse(query).unwrap().iter().map(stage).collect::<Vec<_>>().join(" >> ")
}

#[test]
fn parses_terms_names_and_selectors() {
    for (query, expected) in [
        ("role=button text='Sign in'", r#"role=["button"] text=["Sign in"]"#),
        ("role=button|link text~=\"more\"", r#"role=["button","link"] text~["more"]"#),
        ("bbox.x<=100 importance > 800 visible=true", "bbox.x<=100.0 importance>800.0 visible=true"),
        ("role=row text~Sofa>>role=button nth=-1", r#"role=["row"] text~["Sofa"] >> role=["button"] nth=-1.0"#),
        ("Don't  save", "<Don't save>"),
        ("Next > page", "<Next > page>"),
        ("Cart >> Remove", "<Cart> >> <Remove>"),
        ("role=link Sign in", r#"role=["link"] <Sign in>"#),
        ("#a > .b[title='x >> y'] nth=0 >> Go", r##"css=["#a > .b[title='x >> y']"] nth=0.0 >> <Go>"##),
        ("css=input[name='a b'] value=''", r#"css=["input[name='a b']"] value=[""]"#),
    ] {
        assert_eq!(shape(query), expected);
    }
}

#[test]
fn mistakes_name_their_column() {
    for (query, column, what) in [
        ("", 1, "expected a term"),
        ("role=button text='Sign", 18, "never closed"),
        ("é rol=button", 3, "unknown field `rol`"),
        ("importance>high", 12, "expected a number"),
        ("text>3", 5, "cannot be compared"),
        ("role= text=a", 7, "expected a value"),
        ("a >>", 5, "expected a term"),
    ] {
        let error = parse(query).unwrap_err();
        assert_eq!(error.details["column"], column, "{query}");
        assert!(error.message.contains(what), "{}", error.message);
    }
}

proptest::proptest! {
    #[test]
    fn any_input_parses_or_points_inside_itself_and_any_literal_stays_a_value(text in r#"(role|text|css|nth|>>|[=~> '"\\|\[)#é1\n]){0,9}"#) {
        if let Err(error) = parse(&text) {
            assert!(error.details["column"].as_u64().unwrap() as usize <= text.chars().count() + 1);
        }
        let stages = parse(&format!("text={}", literal(&text))).unwrap();
        assert_eq!((stages.len(), &stages[0].terms[0].operand), (1, &Operand::Words(vec![text])));
    }
}
