//! The top table, or one drop, in each of the specs.

use super::differences::{self, Difference};
use super::figures::{Figure, Measurer, Row};
use super::side::Side;
use super::{Comparison, ItemChange, Measure, Units};
use crate::design::picture::analyze;
use crate::{Answer, Balance, Budget, Detail, Error, Picture, PictureOptions, Skill};
use fairdraw::Setting;
use fairdraw_spec::{Part, Spec};
use indexmap::IndexMap;
use rayon::prelude::*;
use std::collections::HashSet;

pub struct Comparer<'a> {
    pub specs: &'a [&'a Spec],
    /// The inputs that are not to be varied, and the exclusions.
    pub fixed: &'a Setting,
    pub options: &'a PictureOptions,
    pub budget: &'a Budget,
}

/// The rate of each item in each spec, under the same.
type Rates<'a> = IndexMap<&'a str, Vec<Figure>>;

impl Comparer<'_> {
    pub fn empty(&self) -> Comparison {
        Comparison {
            names: self.specs.iter().map(|spec| spec.name().into()).collect(),
            is_same: true,
            is_complete: true,
            became_impossible: vec![Vec::new(); self.specs.len()],
            became_possible: vec![Vec::new(); self.specs.len()],
            is_full: self.options.full,
            ..Comparison::default()
        }
    }

    pub fn compare(&self, units: &Units, is_main: bool) -> Result<Comparison, Error> {
        let mut sides = Vec::new();
        for (spec, unit) in self.specs.iter().zip(units) {
            sides.push(
                unit.map(|drop| Side::new(spec.part(drop), self.fixed, self.budget)).transpose()?,
            );
        }
        let present = Vec::from_iter(sides.iter().flatten());
        let is_everywhere = present.len() == sides.len();
        let is_alike = |side: &&Side| side.part.is_written_as(&present[0].part);
        let is_same = is_everywhere && present.iter().all(is_alike);
        let has_memory = present.iter().any(|side| side.model.yields().is_none());
        let needs_pictures = is_everywhere && (is_main || (has_memory && !is_same));
        let pictures = if needs_pictures { self.pictures(&present)? } else { Vec::new() };
        let rates = rates(&sides, &pictures);

        let mut comparison = Comparison {
            is_same,
            has_quantities: present.iter().any(|side| side.part.drop.is_some()),
            ..self.empty()
        };
        for place in 1..sides.len() {
            let changes = match (&sides[0], &sides[place]) {
                (Some(first), Some(other)) if !first.part.is_written_as(&other.part) => {
                    let mut found = differences::between([first, other], self.fixed, self.budget);
                    add_simulated(&mut found.differences, &other.part, &rates, place);
                    if let Some((was, now)) = pictures.first().zip(pictures.get(place)) {
                        found.differences.extend(waits(&other.part, was, now));
                    }
                    comparison.is_complete &= found.is_exact && found.is_every;
                    comparison.skips_settings |= !found.is_every;
                    comparison.varied.extend(found.varied);
                    found.differences
                }
                (Some(only), None) => vec![self.lone(only, place, false)],
                (None, Some(only)) => vec![self.lone(only, place, true)],
                _ => Vec::new(),
            };
            comparison.became_impossible[place] = turned(&changes, false);
            comparison.became_possible[place] = turned(&changes, true);
            comparison.changes.extend(changes);
        }
        comparison.changes.sort_by(Difference::by_size);
        comparison.items = item_changes(&rates, &comparison);
        Ok(Comparison { pictures, ..comparison })
    }

    /// The others show the same items as the first, if they have them.
    fn pictures(&self, sides: &[&Side]) -> Result<Vec<Picture>, Error> {
        // Choosing those items takes the first one's rates, which the others need not wait for.
        sides.par_iter().for_each(|side| _ = side.model.rates());
        let asked = sides[0].known_names(&self.options.items);
        let shown = sides[0].model.detail_names(&asked)?;
        let paint = |(place, side): (usize, &&Side)| {
            let items = if place == 0 { asked.clone() } else { side.known_names(&shown) };
            let mut picture = analyze(&side.model, &PictureOptions { items, ..*self.options })?;
            if let Some(level) = &side.model.level {
                picture.level = Some(Balance::of(level, &[Skill::ORDINARY], self.budget)?);
            }
            Ok(picture)
        };
        sides.par_iter().enumerate().map(paint).collect::<Vec<_>>().into_iter().collect()
    }

    /// A unit that only the first spec has, or that it lacks.
    fn lone(&self, side: &Side, place: usize, is_new: bool) -> Difference {
        let row = Row { item: None, measure: Measure::Exists };
        let [was, now] = [!is_new, is_new].map(|exists| Answer::exact(f64::from(exists)));
        Difference {
            spec: self.specs[place].name().into(),
            can_come_now: Some(is_new),
            ..Difference::new(&side.part, row, was, now)
        }
    }
}

fn rates<'a>(sides: &'a [Option<Side>], pictures: &[Picture]) -> Rates<'a> {
    let mut rates = Rates::new();
    for (place, side) in sides.iter().enumerate() {
        let Some(Side { model, .. }) = side else { continue };
        let measurer = Measurer::new(model, false);
        for (item, name) in model.names.items().iter().enumerate() {
            let estimate = pictures.get(place).map(|picture| picture.items[item].rate.answer);
            let row = rates.entry(name).or_insert_with(|| vec![Figure::absent(); sides.len()]);
            row[place] = measurer.rate(item, estimate);
        }
    }
    rates
}

/// Rates that are too big to work out are simulated, and only at the given inputs.
fn add_simulated(changes: &mut Vec<Difference>, part: &Part, rates: &Rates, place: usize) {
    for (&item, row) in rates {
        let (was, now) = (row[0], row[place]);
        let is_this = |change: &Difference| {
            change.measure == Measure::Rate && change.item.as_deref() == Some(item)
        };
        let is_simulated = !was.answer.is_exact() || !now.answer.is_exact();
        if is_simulated && was.differs_from(now) && !changes.iter().any(is_this) {
            let row = Row { item: Some(item), measure: Measure::Rate };
            changes.push(Difference::new(part, row, was.answer, now.answer));
        }
    }
}

/// Guarantees and long waits, which rates do not show. With no pity, the rarest item stands for all.
fn waits(part: &Part, was: &Picture, now: &Picture) -> Vec<Difference> {
    let has_pity = was.has_prizes || now.has_prizes;
    let is_lead = |item: &str| was.leads.iter().any(|lead| lead.item == item);
    let is_reward = |detail: &&Detail| {
        let is_item = was.items.iter().any(|own| own.item == detail.item);
        (is_item || is_lead(&detail.item)) && Some(&detail.item) != was.blank.as_ref()
    };
    let compared = match has_pity {
        true => Vec::from_iter(was.details.iter().filter(is_reward)),
        false => Vec::from_iter(was.rarest()),
    };
    let mut changes = Vec::new();
    for before in compared {
        let Some(after) = now.detail(&before.item) else { continue };
        let worst = Some((Measure::WorstWait, before.wait.max, after.wait.max));
        let long = (has_pity && is_lead(&before.item)).then_some((
            Measure::LongWait,
            before.wait.p99,
            after.wait.p99,
        ));
        let keeps_coming = [before, after].iter().all(|detail| detail.rate.value() > Some(0.0));
        for (measure, was, now) in worst.into_iter().chain(long).filter(|_| keeps_coming) {
            if Figure::of(was).differs_from(Figure::of(now)) {
                let row = Row { item: Some(&before.item), measure };
                changes.push(Difference::new(part, row, was, now));
            }
        }
    }
    changes
}

/// The items that can come in just one of two specs, by name.
fn turned(changes: &[Difference], can_come_now: bool) -> Vec<String> {
    let turned = changes.iter().filter(|change| change.can_come_now == Some(can_come_now));
    let mut items = Vec::from_iter(turned.filter_map(|change| change.item.clone()));
    items.sort_unstable();
    items
}

fn item_changes(rates: &Rates, comparison: &Comparison) -> Vec<ItemChange> {
    let moved = comparison.changes.iter().filter(|change| change.measure == Measure::Rate);
    let moved: HashSet<&str> = moved.filter_map(|change| change.item.as_deref()).collect();
    let change = |(&item, row): (&&str, &Vec<Figure>)| ItemChange {
        item: item.into(),
        rates: row.iter().map(|figure| figure.answer.value).collect(),
        is_exact: comparison.is_complete
            && row.iter().all(|figure| figure.answer.is_exact() && figure.can_come.is_some()),
        changed: moved.contains(item) || row.iter().any(|figure| figure.differs_from(row[0])),
    };
    rates.iter().map(change).collect()
}
