//! Finds the unique element that matches a description.

use std::collections::HashMap;

use tabd_protocol::Result;
use tabd_protocol::element::{Element, Target};
use tabd_protocol::methods::Identify;
use tabd_protocol::query::literal;

use super::matching::{MatchScore, extract_terms, filter_minimum, has_terms, match_element, match_label, trim_label};
use super::phrase::{FIELDS, Location, MIDDLE, Phrase, TOGGLES, parse_phrases};
use super::tokens::Token;
use crate::page::Page;

/// The minimum importance of a control in the topmost dialog.
const MIN_DIALOG_IMPORTANCE: u16 = 930;
const CONTAINER_QUERY: &str = "css='details,fieldset,section,article,form,nav,table,li,dialog,[role]'";
const DATA_ROW_QUERY: &str = "css='tr:has(> td),[role=row]:has([role$=cell])'";
const STEM_CHARS: usize = 3;

/// The type of element that an action requires.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ElementRequirement {
    Control,
    /// An element that accepts a value.
    Field,
    Toggle,
    /// A control or a heading.
    Anything,
}

fn has_any_role(roles: &str, element: &Element) -> bool {
    roles.split('|').any(|role| role == element.role)
}

impl ElementRequirement {
    pub fn for_method(method: &str) -> Self {
        match method {
            "check" => Self::Toggle,
            "fill" | "select" | "type" => Self::Field,
            "scroll" | "hover" | "drag" => Self::Anything,
            _ => Self::Control,
        }
    }

    fn get_roles(self) -> Option<String> {
        match self {
            Self::Field => Some(format!("{FIELDS}|listbox|slider|checkbox|switch")),
            Self::Toggle => Some(TOGGLES.into()),
            Self::Control | Self::Anything => None,
        }
    }

    pub fn is_met_by(self, element: &Element) -> bool {
        match self.get_roles() {
            Some(roles) => has_any_role(&roles, element) || (self == Self::Field && element.states.value.is_some()),
            None => element.visual_cues.is_clickable || self == Self::Anything,
        }
    }
}

pub enum SearchResult {
    Unique(Box<Element>, MatchScore),
    Multiple(Vec<Element>),
    NoMatch,
}

/// Finds elements, caching the result of each query.
pub struct ElementFinder<'a> {
    page: &'a Page,
    query_cache: HashMap<String, Vec<Element>>,
}

/// The breadth of a search, in increasing order of cost.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum SearchScope {
    WholeWords,
    /// Also includes alternative spellings and unnamed controls.
    Controls,
    /// Also includes clickable elements without a role.
    Everything,
}

/// Builds the queries that return the candidates for `phrase`.
fn build_queries(
    phrase: &Phrase,
    requirement: ElementRequirement,
    keywords: &[String],
    search_scope: SearchScope,
) -> Vec<String> {
    if let Some(roles) =
        requirement.get_roles().or(phrase.kind.filter(|_| phrase.name.is_empty()).map(|kind| kind.roles.into()))
    {
        return vec![format!("role={roles}")];
    }
    let any_of =
        |tokens: &mut dyn Iterator<Item = String>| tokens.map(|token| literal(&token)).collect::<Vec<_>>().join("|");
    let whole = any_of(&mut keywords.iter().cloned());
    let mut queries = vec![format!("clickable=true text~{whole}")];
    if requirement == ElementRequirement::Anything || phrase.kind.is_some_and(|kind| kind.roles.contains("heading")) {
        queries.push(format!("role=heading|image|columnheader text~{whole}"));
    }
    if search_scope >= SearchScope::Controls {
        let mut tokens = extract_terms(&phrase.name);
        if let Some(first) = tokens.first_mut() {
            *first = first.chars().take(STEM_CHARS).collect();
        }
        queries.push(match search_scope {
            SearchScope::Everything => "clickable=true role!=link".into(),
            _ => format!("role=button|menuitem|tab|option|treeitem|listbox|slider|{FIELDS}|{TOGGLES}"),
        });
        queries.extend((!tokens.is_empty()).then(|| format!("role=link text~{}", any_of(&mut tokens.into_iter()))));
    }
    queries
}

/// Selects a small set of keywords that covers every phrase's name, so that one query suffices.
fn select_keywords(phrases: &[Phrase]) -> Vec<String> {
    let get_terms = |phrase: &Phrase| {
        Some(extract_terms(&phrase.name)).filter(|terms| !terms.is_empty()).unwrap_or(vec![phrase.name.clone()])
    };
    let mut names: Vec<Vec<String>> = phrases.iter().filter(|phrase| !phrase.name.is_empty()).map(get_terms).collect();
    names.sort_by_key(Vec::len);
    names.into_iter().fold(Vec::new(), |mut chosen, name| {
        if !name.iter().any(|token| chosen.contains(token)) {
            chosen.extend(name.into_iter().max_by_key(String::len));
        }
        chosen
    })
}

/// `position` is zero-based; negative values count from the end.
fn get_at_position<T>(items: &[T], position: i64) -> Option<&T> {
    items.get(usize::try_from(if position < 0 { items.len() as i64 + position } else { position }).ok()?)
}

fn is_inside(element: &Element, container: &Element) -> bool {
    element
        .bbox
        .intersection(&container.bbox)
        .is_some_and(|shared| shared.width * shared.height * 2.0 > element.bbox.width * element.bbox.height)
}

/// Retains the candidates that pass `test`, unless none does.
fn retain_if_any(candidates: &mut Vec<Element>, test: impl Fn(&Element) -> bool) {
    if candidates.iter().any(&test) {
        candidates.retain(test);
    }
}

/// Removes candidates that are clearly less likely than others, or equivalent to them.
fn apply_tie_breakers(phrase: &Phrase, requirement: ElementRequirement, url: &str, candidates: &mut Vec<Element>) {
    retain_if_any(candidates, |element| {
        element.importance >= MIN_DIALOG_IMPORTANCE && element.visual_cues.is_clickable
    });
    retain_if_any(candidates, |element| !element.is_occluded);
    if requirement == ElementRequirement::Control && phrase.kind.is_none() {
        retain_if_any(candidates, |element| !has_any_role(FIELDS, element));
    }
    // Uppercase is assumed intentional; lowercase disambiguates only between elements of the same role.
    if phrase.name.contains(char::is_uppercase) || candidates.iter().all(|element| element.role == candidates[0].role) {
        retain_if_any(candidates, |element| trim_label(&element.text) == trim_label(&phrase.name));
    }
    // A page may repeat the same search field at the top and the bottom.
    if candidates.iter().all(|element| {
        has_any_role(FIELDS, element)
            && element.text == candidates[0].text
            && match_element("search", element).is_some()
    }) {
        retain_if_any(candidates, |element| element.in_viewport);
    }
    retain_if_any(candidates, |element| element.role != "generic");
    let href = candidates
        .first()
        .and_then(|first| first.states.href.clone())
        .filter(|href| href.contains("://") && !href.ends_with('#') && href.trim_end_matches('?') != url);
    // Links with the same `href` are equivalent, unless it is the current URL.
    if href.is_some() && candidates.iter().all(|element| element.states.href == href) {
        retain_if_any(candidates, |element| element.in_viewport);
        candidates.truncate(1);
    }
}

impl<'a> ElementFinder<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self { page, query_cache: HashMap::new() }
    }

    pub async fn query(&mut self, query: &str) -> Result<&[Element]> {
        if !self.query_cache.contains_key(query) {
            self.query_cache.insert(query.into(), self.page.query(query).await?);
        }
        Ok(&self.query_cache[query])
    }

    async fn collect_candidates(&mut self, scope: &str, queries: &[String]) -> Result<Vec<Element>> {
        let mut all = Vec::<Element>::new();
        for query in queries {
            let known: std::collections::HashSet<u64> = all.iter().map(|element| element.id).collect();
            all.extend(
                self.query(&format!("{scope}{query}")).await?.iter().filter(|item| !known.contains(&item.id)).cloned(),
            );
        }
        Ok(all)
    }

    /// Returns the candidates inside the row, card or section called `name`.
    async fn filter_by_container_name(
        &mut self,
        name: &str,
        queries: &[String],
        candidates: Vec<Element>,
    ) -> Result<Vec<Element>> {
        let expected = extract_terms(name);
        let mut known = HashMap::new();
        for query in queries {
            let params = Identify { element: Target::Query(query.clone()), all: Some(true) };
            let all = self.page.call_typed(params).await?.data.elements;
            known.extend(all.into_iter().map(|item| (item.id, item)));
        }
        let rank_proximity = |element: &Element| {
            let fingerprint = known.get(&Some(element.id))?;
            let is_titled = |title: &Option<String>| {
                title
                    .as_deref()
                    .and_then(|title| match_label(name, title))
                    .is_some_and(|score| score <= MatchScore::Alias)
            };
            let has_words = |text: &Option<String>| text.as_deref().is_some_and(|text| has_terms(text, &expected));
            let tests = [
                is_titled(&fingerprint.row),
                has_terms(&element.text, &expected),
                has_words(&fingerprint.context),
                is_titled(&fingerprint.heading),
                has_words(&fingerprint.heading),
            ];
            tests.iter().position(|holds| *holds)
        };
        let (nearest, _) = filter_minimum(candidates.clone(), rank_proximity);
        if !nearest.is_empty() {
            return Ok(nearest);
        }
        // Fall back to containers whose text starts with `name`.
        let starts_with_name = |container: &&Element| {
            extract_terms(&container.text).starts_with(&expected)
                && candidates.iter().any(|element| is_inside(element, container))
        };
        let containers = self.query(&format!("{CONTAINER_QUERY} text~{}", literal(name))).await?;
        let containers: Vec<&Element> = containers.iter().filter(starts_with_name).collect();
        Ok(candidates
            .iter()
            .filter(|element| containers.iter().any(|container| is_inside(element, container)))
            .cloned()
            .collect())
    }

    async fn filter_by_location(
        &mut self,
        location: &Location,
        queries: &[String],
        mut candidates: Vec<Element>,
    ) -> Result<Vec<Element>> {
        match location {
            Location::Named(name) => return self.filter_by_container_name(name, queries, candidates).await,
            Location::Row(position) => {
                let mut rows = self.query(DATA_ROW_QUERY).await?.to_vec();
                // Ignore the rows of other tables.
                let table_bounds = rows
                    .iter()
                    .find(|row| candidates.iter().any(|element| is_inside(element, row)))
                    .map(|row| (row.bbox.x, row.bbox.width));
                rows.retain(|row| Some((row.bbox.x, row.bbox.width)) == table_bounds);
                candidates
                    .retain(|element| get_at_position(&rows, *position).is_some_and(|row| is_inside(element, row)));
            }
            // Many pages lack landmarks, so a region is only a tie-breaker.
            Location::Area { roles, is_top } if candidates.len() > 1 => {
                if let Some(roles) = roles {
                    let inside = self.collect_candidates(&format!("role={roles} >> "), queries).await?;
                    retain_if_any(&mut candidates, |element| inside.iter().any(|item| item.id == element.id));
                }
                if let Some(is_top) = *is_top {
                    candidates = filter_minimum(candidates, |element| {
                        Some(if is_top { element.bbox.y } else { -element.bbox.y } as i64)
                    })
                    .0;
                }
            }
            Location::Area { .. } => {}
        }
        Ok(candidates)
    }

    /// Returns the best matches for `phrase` and their score.
    async fn find_best_matches(
        &mut self,
        phrase: &Phrase,
        requirement: ElementRequirement,
        queries: &[String],
    ) -> Result<(Vec<Element>, Option<MatchScore>)> {
        let rank = |element: &Element| {
            let is_related_role = match phrase.kind {
                Some(kind) if !has_any_role(kind.roles, element) => {
                    has_any_role(kind.related_roles, element).then_some(true)?
                }
                _ => false,
            };
            let score = if phrase.name.is_empty() {
                (!is_related_role).then_some(MatchScore::Alias)
            } else {
                match_element(&phrase.name, element)
            };
            // The role takes priority over spelling differences, but not over a better name match.
            score
                .filter(|score| *score <= MatchScore::Alias || !(phrase.requires_full_match || is_related_role))
                .map(|score| (score.max(MatchScore::Alias), is_related_role, score))
        };
        let mut candidates = self.collect_candidates("", queries).await?;
        candidates.retain(|element| requirement.is_met_by(element) && rank(element).is_some());
        if let Some(location) = phrase.location.as_ref().filter(|_| !candidates.is_empty()) {
            candidates = self.filter_by_location(location, queries, candidates).await?;
        }
        let (best, rank) = filter_minimum(candidates, rank);
        Ok((best, rank.map(|(.., score)| score)))
    }

    /// Widens the search scope only if the cheaper scope finds no close match with the expected role.
    pub async fn find(&mut self, tokens: &[Token], requirement: ElementRequirement) -> Result<SearchResult> {
        let phrases = parse_phrases(tokens);
        let is_of_kind = |element: &Element| {
            phrases.iter().find_map(|phrase| phrase.kind).is_none_or(|kind| has_any_role(kind.roles, element))
        };
        match self.search(&phrases, requirement, SearchScope::WholeWords).await? {
            SearchResult::Unique(element, score) if score <= MatchScore::Normalized && is_of_kind(&element) => {
                return Ok(SearchResult::Unique(element, score));
            }
            _ => {}
        }
        match self.search(&phrases, requirement, SearchScope::Controls).await? {
            SearchResult::Unique(element, score) if score <= MatchScore::Alias => {
                Ok(SearchResult::Unique(element, score))
            }
            _ => self.search(&phrases, requirement, SearchScope::Everything).await,
        }
    }

    async fn search(
        &mut self,
        phrases: &[Phrase],
        requirement: ElementRequirement,
        search_scope: SearchScope,
    ) -> Result<SearchResult> {
        let mut best = None::<(MatchScore, Vec<Element>)>;
        let keywords = select_keywords(phrases);
        for phrase in phrases {
            let queries = build_queries(phrase, requirement, &keywords, search_scope);
            let (mut candidates, Some(score)) = self.find_best_matches(phrase, requirement, &queries).await? else {
                continue;
            };
            match phrase.position {
                // In "the last user", the noun is a kind of thing and not the name of the Users link.
                Some(_)
                    if !phrase.name.is_empty()
                        && (candidates.len() < 2 || (score > MatchScore::Normalized && phrase.kind.is_none())) =>
                {
                    continue;
                }
                Some(MIDDLE) if candidates.len() % 2 == 1 => {
                    candidates = vec![candidates.swap_remove(candidates.len() / 2)]
                }
                Some(position) => candidates = get_at_position(&candidates, position).cloned().into_iter().collect(),
                None if candidates.len() > 1 => {
                    retain_if_any(&mut candidates, |element| {
                        requirement == ElementRequirement::Anything
                            && phrase.kind.is_none()
                            && element.role == "heading"
                    });
                    apply_tie_breakers(phrase, requirement, &self.page.get_url().await?, &mut candidates);
                }
                None => {}
            }
            if !candidates.is_empty()
                && best.as_ref().is_none_or(|(known, _)| score.max(MatchScore::Normalized) < *known)
            {
                best = Some((score, candidates));
            }
            if best.as_ref().is_some_and(|(score, _)| *score <= MatchScore::Normalized) {
                break;
            }
        }
        Ok(match best {
            Some((score, mut only)) if only.len() == 1 => SearchResult::Unique(only.remove(0).into(), score),
            Some((_, several)) => SearchResult::Multiple(several),
            None => SearchResult::NoMatch,
        })
    }
}
