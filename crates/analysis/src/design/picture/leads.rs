//! What a report opens with, and what it shows in detail.

use super::ALL_SHOWN;
use crate::{Error, Model};
use fairdraw::Table;
use fairdraw::reduce::Prize;
use fairdraw_spec::question::{Question, Set};
use indexmap::IndexSet;
use serde::Serialize;

/// The items that are shown in detail, where there are too many to show all.
const PICKED: usize = 8;
const MAX_FOCUS: usize = 30;
/// The most leads that are chosen, rather than named.
const MAX_CHOSEN: usize = 4;
/// Players wait for what comes less often than this.
const RARE: f64 = 0.1;
/// Draws have rare items only if something else is this much commoner.
const SKEW: f64 = 10.0;

/// Something that players wait for.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Lead {
    /// The name of its detail.
    pub item: String,
    /// The tier of pity that it stands for, where it is that tier or any better one.
    pub tier: Option<String>,
}

impl Model {
    /// Those that are `named`, or else the spec's `focus`, the prizes of pity, or the rarest things.
    pub(crate) fn leads(&self, named: &[String]) -> Result<Vec<(Set, Lead)>, Error> {
        let mut sets = self.sets_named(named)?;
        if sets.is_empty() {
            let focus = self.names.catalog().focus.iter();
            sets.extend(focus.filter_map(|name| self.names.set(name).ok()).take(PICKED));
        }
        if sets.is_empty() && !self.prizes.is_empty() {
            return Ok(self.prize_leads());
        }
        if sets.is_empty() {
            sets.extend(self.rarest().into_iter().map(Set::from));
        }
        Ok(sets.into_iter().map(|set| self.lead(set, None)).collect())
    }

    /// The sets that are named, or else all items, or else a spread from the commonest to the rarest.
    pub(crate) fn focus(&self, named: &[String]) -> Result<Vec<Set>, Error> {
        if !named.is_empty() {
            return Ok(self.sets_named(named)?.into_iter().collect());
        }
        let mut items: Vec<usize> = (0..self.item_count()).collect();
        if items.len() > ALL_SHOWN {
            let rate = |item: usize| self.likely_rates().map_or(1.0, |rates| rates[item]);
            items.retain(|&item| rate(item) > 0.0);
            items.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));
            let last = items.len().saturating_sub(1);
            let picks = (0..PICKED).filter_map(|pick| items.get(pick * last / (PICKED - 1)));
            let leads = self.leads(&[])?.into_iter().filter_map(|(set, _)| set.single());
            items = picks.copied().chain(leads.filter(|&name| name < self.item_count())).collect();
            items.sort_unstable();
            items.dedup();
        }
        Ok(items.into_iter().map(Set::from).collect())
    }

    /// Whether its draws are pulls, from a table with tiers of pity.
    pub(crate) fn has_tiers(&self) -> bool {
        self.drop.is_none() && self.prizes.iter().any(|prize| prize.better.is_some())
    }

    /// Whether it has those, or rules of its own for something rare. Their rates are then the design.
    pub(super) fn has_pity(&self) -> bool {
        let nodes = self.player.iter().flat_map(|player| player.rule().nodes());
        let has_rules = || nodes.clone().any(|node| matches!(node.table, Table::Rules(_)));
        self.has_tiers() || (has_rules() && !self.rarest().is_empty())
    }

    fn sets_named(&self, named: &[String]) -> Result<IndexSet<Set>, Error> {
        if named.len() > MAX_FOCUS {
            return Err(Error::new(format!("at most {MAX_FOCUS} items can be shown in detail")));
        }
        named.iter().map(|text| self.names.set(text)).collect()
    }

    fn lead(&self, set: Set, tier: Option<usize>) -> (Set, Lead) {
        let item = self.names.joined(&set);
        (set, Lead { item, tier: tier.map(|tier| self.names.all()[tier].clone()) })
    }

    /// The rarest come first. A lower tier is sure to come only together with those above it.
    fn prize_leads(&self) -> Vec<(Set, Lead)> {
        let lead = |prize: &Prize| match prize.better.as_deref() {
            Some(better @ [_, ..]) => {
                self.lead(Set::any_of([better, &[prize.name]].concat()), Some(prize.name))
            }
            _ => self.lead(prize.name.into(), None),
        };
        let prizes = self.prizes.iter().filter(|prize| Some(prize.name) != self.names.blank());
        let mut rated = Vec::new();
        for (set, lead) in prizes.take(MAX_FOCUS).map(lead) {
            let rate = self.solve(&Question::Rate(set.clone(), Vec::new())).ok().flatten();
            if rate != Some(0.0) && rated.iter().all(|(_, known, _)| *known != set) {
                rated.push((rate.unwrap_or(1.0), set, lead));
            }
        }
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        rated.into_iter().take(MAX_CHOSEN).map(|(_, set, lead)| (set, lead)).collect()
    }

    /// The rare items, or for a drop with none, the least common. Pieces and cards have none.
    fn rarest(&self) -> Vec<usize> {
        let Some(rates) = self.likely_rates().filter(|_| self.level.is_none()) else {
            return Vec::new();
        };
        let is_chancy = |&item: &usize| {
            rates[item] > 0.0 && rates[item] < 1.0 && Some(item) != self.names.blank()
        };
        let mut items = Vec::from_iter((0..self.item_count()).filter(is_chancy));
        // Single precision makes equal rates tie.
        items.sort_by_key(|&item| (rates[item] as f32).to_bits());
        let commonest = rates.iter().copied().fold(0.0, f64::max);
        let is_of_drops = self.drop.is_some();
        let is_rare = |&&item: &&usize| {
            rates[item] <= RARE && (is_of_drops || rates[item] * SKEW <= commonest)
        };
        let rare = items.iter().take_while(is_rare).count();
        items.truncate(rare.clamp(usize::from(is_of_drops), MAX_CHOSEN));
        items
    }

    fn likely_rates(&self) -> Option<&Vec<f64>> {
        self.rates().ok().map(|rates| &rates.rates).or(self.hints.shares.as_ref())
    }
}
