//! How one unit differs between two specs, over every setting of its inputs.

use super::figures::{Figure, Measurer, Row};
use super::side::Side;
use crate::{Answer, Budget};
use fairdraw::Setting;
use fairdraw_spec::question::{Question, Set};
use fairdraw_spec::{Case, Cases, Dependence, Part};
use indexmap::IndexSet;
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// How many times the budget all the settings of one unit may take.
const BUDGETS: usize = 10;
/// The steps that building a unit under a setting takes, for each of its names.
const NAME_COST: usize = 2000;

/// One figure that differs from the first spec's.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Difference {
    /// The spec in which it differs.
    pub spec: String,
    /// The drop that it is of.
    pub drop: Option<String>,
    /// The item that it is of.
    pub item: Option<String>,
    /// What it is.
    pub measure: Measure,
    /// In the first spec.
    pub was: Answer,
    /// In the other.
    pub now: Answer,
    /// The inputs at which it has those values, and differs most. There are none if they make no
    /// difference to it.
    pub inputs: BTreeMap<String, i64>,
    /// The least and the most of each input beyond which it is known not to differ.
    pub only_with: BTreeMap<String, [i64; 2]>,
    /// Whether the item can come now, if that is so in just one spec, whatever the inputs.
    pub can_come_now: Option<bool>,
}

/// What is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// 1 where the spec has the drop or the top table, and otherwise 0.
    Exists,
    /// An item's long-run rate.
    Rate,
    /// How many of an item come on average, in a drop that has any.
    Quantity,
    /// The most that can.
    Most,
    /// The mean worth.
    Worth,
    /// The longest possible wait for an item.
    WorstWait,
    /// The wait within which 99 players in 100 have it.
    LongWait,
    /// A level's perfect score, on average.
    PerfectScore,
    /// An ordinary player's mean score.
    Score,
}

impl Difference {
    pub(super) fn new(part: &Part, row: Row, was: Answer, now: Answer) -> Self {
        Self {
            spec: part.spec.name().into(),
            drop: part.drop.clone(),
            item: row.item.map(Into::into),
            measure: row.measure,
            was,
            now,
            inputs: BTreeMap::new(),
            only_with: BTreeMap::new(),
            can_come_now: None,
        }
    }

    /// The gap as a share of the larger figure.
    pub(crate) fn share(&self) -> f32 {
        size(self.was, self.now).0
    }

    /// The bigger first. What is gone or new comes before all else.
    pub(super) fn by_size(&self, other: &Self) -> Ordering {
        let size = |change: &Self| match change.can_come_now {
            Some(false) => (3.0, 0.0),
            Some(true) => (2.0, 0.0),
            None => size(change.was, change.now),
        };
        let by_size = size(other).partial_cmp(&size(self)).unwrap_or(Ordering::Equal);
        by_size.then(self.measure.cmp(&other.measure))
    }
}

/// The gap as a share of the larger figure, and then in itself. Single precision makes equals tie.
fn size(was: Answer, now: Answer) -> (f32, f32) {
    let [was, now] = [was, now].map(|answer| answer.value.unwrap_or(0.0));
    let gap = (now - was).abs();
    let share =
        if gap.is_finite() { gap / was.abs().max(now.abs()).max(f64::MIN_POSITIVE) } else { 1.0 };
    (share.min(1.0) as f32, gap as f32)
}

/// What the settings so far have shown of one row.
#[derive(Clone, Default)]
struct Track<'a> {
    /// Where it differs most.
    widest: Option<([Answer; 2], &'a Case)>,
    /// Of the settings at which it differs.
    spans: BTreeMap<&'a str, [i64; 2]>,
    /// For each spec, whether it is not ruled out that the item comes at some setting.
    may_come: [bool; 2],
    is_in_doubt: bool,
    /// At the first setting, and whether another has other figures.
    first: Option<[Figure; 2]>,
    varies: bool,
}

impl<'a> Track<'a> {
    fn add(&mut self, [was, now]: [Figure; 2], case: &'a Case, measure: Measure) {
        for (may_come, figure) in self.may_come.iter_mut().zip([was, now]) {
            *may_come |= figure.can_come != Some(false);
            self.is_in_doubt |= !figure.answer.is_exact();
            self.is_in_doubt |= measure == Measure::Rate && figure.can_come.is_none();
        }
        let first = *self.first.get_or_insert([was, now]);
        self.varies |= first[0].differs_from(was) || first[1].differs_from(now);
        self.varies |= first[0].answer.value.is_some() != was.answer.value.is_some();
        if !was.differs_from(now) {
            return;
        }
        if self.widest.is_none_or(|([a, b], _)| size(was.answer, now.answer).1 > size(a, b).1) {
            self.widest = Some(([was.answer, now.answer], case));
        }
        for (name, &[least, most]) in &case.spans {
            let span = self.spans.entry(name).or_insert([least, most]);
            *span = [span[0].min(least), span[1].max(most)];
        }
    }
}

/// All that was found between two parts.
pub struct Findings {
    pub differences: Vec<Difference>,
    /// Whether every figure was exact, and whether every setting was tried.
    pub is_exact: bool,
    pub is_every: bool,
    pub varied: Vec<String>,
}

pub fn between(sides: [&Side; 2], fixed: &Setting, budget: &Budget) -> Findings {
    let parts = sides.map(|side| &side.part);
    let rows = rows(parts);
    let cases = Cases::of(&parts.map(Part::dependence), fixed);
    let varied = cases.ranges.keys().cloned().collect();
    let groups =
        if cases.is_every { vec![(cases, rows)] } else { by_dependence(parts, rows, fixed) };
    let mut all = Findings { differences: Vec::new(), is_exact: true, is_every: true, varied };
    for (cases, rows) in &groups {
        add_differences(
            &mut all,
            sides,
            rows,
            cases,
            &budget.part(1.0 / groups.len() as f64),
            budget,
        );
    }
    all
}

/// Where the whole unit has too many cases, each item may have far fewer.
fn by_dependence<'a>(
    parts: [&Part; 2],
    rows: Vec<Row<'a>>,
    fixed: &Setting,
) -> Vec<(Cases, Vec<Row<'a>>)> {
    let mut groups: Vec<([Dependence; 2], Vec<Row>)> = Vec::new();
    for row in rows {
        let dependences = parts.map(|part| match row.item {
            Some(item) => {
                let set = Set::any_of(part.spec.names().get(item));
                part.dependence_of(&Question::Rate(set, Vec::new()))
            }
            None => part.dependence(),
        });
        match groups.iter_mut().find(|(known, _)| *known == dependences) {
            Some((_, rows)) => rows.push(row),
            None => groups.push((dependences, vec![row])),
        }
    }
    groups.into_iter().map(|(dependences, rows)| (Cases::of(&dependences, fixed), rows)).collect()
}

/// `share` is the part of the `budget` that these rows get, over all their cases.
fn add_differences(
    all: &mut Findings,
    sides: [&Side; 2],
    rows: &[Row],
    cases: &Cases,
    share: &Budget,
    budget: &Budget,
) {
    let has_scores = rows.iter().any(|row| row.measure == Measure::Score);
    let mut tracks = vec![Track::default(); rows.len()];
    let mut is_every = cases.is_every;
    let mut spent = 0;
    for (number, case) in cases.list.iter().enumerate() {
        if number > 0 && spent > BUDGETS * share.steps() {
            is_every = false;
            break;
        }
        let models = sides.map(|side| side.model_at(&case.setting, budget));
        if models.iter().all(Option::is_none) {
            continue;
        }
        let steps = || models.iter().flatten().map(|model| model.budget.spent()).sum::<usize>();
        let before = steps();
        let measurers = models.each_ref().map(|m| m.as_ref().map(|m| Measurer::new(m, has_scores)));
        for (&row, track) in rows.iter().zip(&mut tracks) {
            let figure = |side: &Option<Measurer>| {
                side.as_ref().map_or(Figure::UNKNOWN, |side| side.figure(row))
            };
            track.add(measurers.each_ref().map(figure), case, row.measure);
        }
        let names: usize = models.iter().flatten().map(|model| model.names.all().len()).sum();
        spent += steps() - before + NAME_COST * names;
    }

    let differences = &mut all.differences;
    for (&row, track) in rows.iter().zip(&tracks) {
        let Some(([was, now], case)) = track.widest else { continue };
        let is_told = |last: &Difference| {
            last.measure == Measure::Quantity && last.item.as_deref() == row.item
        };
        if row.measure == Measure::Most && differences.last().is_some_and(is_told) {
            continue;
        }
        let mut difference = Difference::new(&sides[1].part, row, was, now);
        let inputs = cases.ranges.keys().map(|name| (name.clone(), case.setting.inputs[name]));
        difference.inputs = inputs.filter(|_| track.varies || !is_every).collect();
        if is_every && !track.is_in_doubt {
            let narrower = track.spans.iter().filter(|&(&name, span)| cases.ranges[name] != *span);
            difference.only_with = narrower.map(|(&name, &span)| (name.into(), span)).collect();
        }
        if let (true, [could, can]) = (is_every, track.may_come) {
            difference.can_come_now = (could != can).then_some(can);
        }
        differences.push(difference);
    }
    let is_sure =
        |(row, track): (&Row, &Track)| !track.is_in_doubt || row.measure == Measure::Score;
    all.is_exact &= rows.iter().zip(&tracks).all(is_sure);
    all.is_every &= is_every;
}

/// In a drop, the blank's rate follows from the others.
fn rows(parts: [&Part; 2]) -> Vec<Row<'_>> {
    let mut items = IndexSet::<&str>::new();
    for part in parts {
        let names = part.spec.names();
        let is_given =
            |&(place, _): &(usize, _)| part.drop.is_none() || Some(place) != names.blank();
        items.extend(names.items().iter().enumerate().filter(is_given).map(|(_, name)| &name[..]));
    }
    let measures = match parts.iter().any(|part| part.drop.is_some()) {
        true => &[Measure::Rate, Measure::Quantity, Measure::Most][..],
        false => &[Measure::Rate],
    };
    let mut rows = Vec::new();
    for item in items {
        rows.extend(measures.iter().map(|&measure| Row { item: Some(item), measure }));
    }
    if parts.iter().any(|part| part.spec.catalog().has_values()) {
        rows.push(Row { item: None, measure: Measure::Worth });
    }
    if parts.iter().all(|part| part.drop.is_none() && part.spec.has_spawner()) {
        rows.extend(
            [Measure::PerfectScore, Measure::Score].map(|measure| Row { item: None, measure }),
        );
    }
    rows
}
