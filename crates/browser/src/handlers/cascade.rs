//! The CSS cascade: which declaration sets each property of an element.

use std::collections::HashSet;

use tabd_cdp::types::{CssProperty, CssRule, CssStyle, MatchedStyles};
use tabd_protocol::methods::StyleRule;

const INHERITED_PREFIXES: [&str; 10] = [
    "color",
    "font",
    "line-height",
    "letter-spacing",
    "text-align",
    "text-transform",
    "visibility",
    "cursor",
    "white-space",
    "pointer-events",
];

/// The declarations of a rule or, with no `source`, of a style attribute.
struct DeclarationBlock<'a> {
    source: Option<&'a CssRule>,
    style: &'a CssStyle,
    output: StyleRule,
}

/// The blocks of one element, in descending priority.
fn list_blocks(styles: &MatchedStyles, inherited: bool) -> Vec<DeclarationBlock<'_>> {
    let mut blocks = Vec::new();
    if let Some(style) = &styles.inline_style {
        let output = StyleRule { selector: "style attribute".into(), inherited, ..StyleRule::default() };
        blocks.push(DeclarationBlock { source: None, style, output });
    }
    for matched in styles.matched_rules.iter().rev() {
        let rule = &matched.rule;
        let output = StyleRule { selector: rule.selector_list.text.clone(), inherited, ..StyleRule::default() };
        blocks.push(DeclarationBlock { source: Some(rule), style: &rule.style, output });
    }
    blocks
}

fn is_custom_property(name: &str) -> bool {
    name.starts_with("--")
}

fn is_inheritable(name: &str) -> bool {
    is_custom_property(name) || INHERITED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn list_longhands(property: &CssProperty) -> Vec<&str> {
    if property.longhand_properties.is_empty() {
        return vec![property.name.as_str()];
    }
    property.longhand_properties.iter().map(|longhand| longhand.name.as_str()).collect()
}

/// Adds the block's declarations of one importance to its output, and the longhands that they set to `resolved`.
fn apply_block<'a>(
    block: &mut DeclarationBlock<'a>,
    is_important: bool,
    requested: &[String],
    resolved: &mut HashSet<&'a str>,
) {
    let is_user_agent = block.source.is_some_and(|rule| rule.origin == "user-agent");
    let style: &'a CssStyle = block.style;
    for property in style.css_properties.iter().rev() {
        let name = property.name.as_str();
        let is_active =
            (property.range.is_some() || is_user_agent) && property.parsed_ok != Some(false) && !property.disabled;
        if !is_active || property.important != is_important || (block.output.inherited && !is_inheritable(name)) {
            continue;
        }
        let longhands = list_longhands(property);
        let is_reported = if requested.is_empty() {
            !is_user_agent && !is_custom_property(name)
        } else {
            requested
                .iter()
                .any(|prefix| prefix == name || longhands.iter().any(|longhand| longhand.starts_with(prefix.as_str())))
        };
        let mut takes_effect = false;
        for longhand in longhands {
            takes_effect |= resolved.insert(longhand);
        }
        if is_reported && takes_effect {
            block.output.declarations.insert(name.into(), property.value.clone());
        } else if is_reported && !block.output.inherited && !is_user_agent {
            block.output.overridden.push(name.into());
        }
    }
}

/// Returns the rules with an effective or overridden declaration, in descending priority, each with its source.
pub(super) fn resolve_cascade<'a>(
    matched: &'a MatchedStyles,
    requested: &[String],
) -> Vec<(StyleRule, Option<&'a CssRule>)> {
    let mut rules = Vec::new();
    let mut resolved = HashSet::new();
    for (depth, styles) in std::iter::once(matched).chain(&matched.inherited).enumerate() {
        let mut blocks = list_blocks(styles, depth > 0);
        for is_important in [true, false] {
            for block in &mut blocks {
                apply_block(block, is_important, requested, &mut resolved);
            }
        }
        blocks.retain(|block| !block.output.declarations.is_empty() || !block.output.overridden.is_empty());
        rules.extend(blocks.into_iter().map(|block| (block.output, block.source)));
    }
    rules
}
