//! Style sheets and the rules that match an element.

protocol_structs! {
    StyleSheetHeader {
        style_sheet_id: String,
        #[serde(rename = "sourceURL")]
        source_url: String,
        #[serde(rename = "sourceMapURL")]
        source_map_url: Option<String>,
        owner_node: Option<i64>,
        is_inline: bool,
        is_mutable: bool,
        is_constructed: bool,
        start_line: f64,
        start_column: f64,
    }
    SourceRange { start_line: i64, start_column: i64 }
    Selector { range: Option<SourceRange> }
    SelectorList { selectors: Vec<Selector>, text: String }
    CssProperty {
        name: String,
        value: String,
        #[serde(default)]
        important: bool,
        #[serde(default)]
        disabled: bool,
        parsed_ok: Option<bool>,
        range: Option<SourceRange>,
        #[serde(default)]
        longhand_properties: Vec<CssProperty>,
    }
    CssStyle { css_properties: Vec<CssProperty> }
    CssRule { style_sheet_id: Option<String>, selector_list: SelectorList, origin: String, style: CssStyle }
    RuleMatch { rule: CssRule }
    MatchedStyles {
        inline_style: Option<CssStyle>,
        /// The weakest first.
        #[serde(default, rename = "matchedCSSRules")]
        matched_rules: Vec<RuleMatch>,
        /// Those of each ancestor, the nearest first.
        #[serde(default)]
        inherited: Vec<MatchedStyles>,
    }
}
