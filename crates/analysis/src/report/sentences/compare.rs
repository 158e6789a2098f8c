//! What has changed, the biggest first.

use super::{Worded, level};
use crate::report::words::{
    about, and_list, grouped, named, number, percent, significant, spans, unit_name,
};
use crate::{
    Answer, Comparison, Difference, InputChange, Measure, Per, Picture, SavesCheck, Standing,
};
use fairdraw::{MAIN, Setting};
use fairdraw_spec::describe;
use fairdraw_spec::flags::flag;

/// The most changes that get a sentence.
const MAX_SENTENCES: usize = 5;
/// A change of this share of a figure always does.
const NOTABLE: f32 = 0.05;

impl Worded for Comparison {
    fn worded(mut self) -> Self {
        self.pictures = self.pictures.into_iter().map(Worded::worded).collect();
        self.saves = self.saves.into_iter().map(Worded::worded).collect();
        self.drops = self.drops.into_iter().map(|(name, drop)| (name, drop.worded())).collect();
        Self { summary: self.sentences(), ..self }
    }
}

impl Comparison {
    fn sentences(&self) -> Vec<String> {
        let told = Vec::from_iter(self.headlines().map(|change| self.change(change)));
        let mut sentences = told.clone();
        sentences.extend(self.rest(told.len()));
        let is_of_a_wait =
            |change: &Difference| matches!(change.measure, Measure::WorstWait | Measure::LongWait);
        if self.skips_settings {
            sentences.push(format!(
                "There may be changes that are not shown, as {} can be set in too many ways to try. \
                 Fix some with {}.",
                and_list(&self.varied), flag("--with")
            ));
        } else if self.changes.iter().all(is_of_a_wait) {
            sentences.push(self.likeness());
        } else if !self.is_complete {
            sentences.push("There may be more: some figures are simulated or unknown.".into());
        }
        sentences.extend(
            self.saves
                .iter()
                .zip(&self.names[1..])
                .flat_map(|(saves, name)| self.lost(saves, name)),
        );
        sentences.extend(self.inputs.iter().map(input_change));
        sentences.extend(self.feel());
        sentences.extend(self.rewritten());
        sentences
    }

    /// The biggest changes, but for those that are slight beside the first.
    fn headlines(&self) -> impl Iterator<Item = &Difference> {
        let biggest = self.changes.first().map_or(0.0, Difference::share);
        let is_notable = move |change: &&Difference| change.share() >= NOTABLE.min(biggest / 10.0);
        self.changes.iter().take(MAX_SENTENCES).take_while(is_notable)
    }

    fn rest(&self, told: usize) -> Option<String> {
        let listed = match self.changes.len() - told {
            0 => return None,
            1 => "One smaller change is listed below.".into(),
            more => format!("There are {} smaller changes.", number(more as f64)),
        };
        let changed = self.drops.values().filter(|drop| !drop.changes.is_empty()).count();
        Some(match [changed, self.drops.len()] {
            [_, ..=1] => listed,
            counts => {
                let [changed, all] = counts.map(|count| number(count as f64));
                format!("{listed} In all, {changed} of {all} drops differ.")
            }
        })
    }

    /// For when no figure differs.
    fn likeness(&self) -> String {
        if self.is_same {
            return "They are the same: every table and drop that was compared is defined alike."
                .into();
        }
        if !self.is_complete || self.items.iter().any(|item| !item.is_exact) {
            return "No rate clearly differs, but some are simulated or unknown.".into();
        }
        let quantity =
            if self.has_quantities { ", and in the same quantity on average" } else { "" };
        let inputs = match self.varied.is_empty() {
            true => String::new(),
            false => format!(", at each value of {} that they share", and_list(&self.varied)),
        };
        format!("Every item comes at the same rate in the long run{quantity}{inputs}.")
    }

    /// Drops whose rules differ, though none of the figures do.
    fn rewritten(&self) -> Option<String> {
        let drops = self.drops.iter().filter(|(_, drop)| !drop.is_same && drop.changes.is_empty());
        let names = Vec::from_iter(drops.map(|(name, _)| name));
        (!names.is_empty()).then(|| {
            format!(
                "The rules of {} differ, so the order or the spread of what comes may too.",
                and_list(names)
            )
        })
    }

    fn change(&self, change: &Difference) -> String {
        let drop = change.drop.as_deref().filter(|&drop| drop != MAIN);
        let spec = if self.names.len() > 2 || drop.is_none() || change.measure == Measure::Exists {
            format!("In {}, ", change.spec)
        } else {
            String::new()
        };
        let has_tiers =
            drop.is_none() && self.pictures.first().is_some_and(|first| first.has_tiers);
        let unit = unit_name(if change.drop.is_some() { Per::Drop } else { Per::Draw }, has_tiers);
        let words = match (change.measure, drop) {
            (Measure::Exists, _) => {
                let what = drop.map_or("the top table".into(), |drop| format!("the drop {drop}"));
                format!(
                    "{what} is {}",
                    if change.can_come_now == Some(true) { "new" } else { "gone" }
                )
            }
            (_, Some(drop)) => format!("{drop}: {}", change.words(&unit)),
            (_, None) => change.words(&unit),
        };
        let only = match spans(&change.only_with) {
            span if span.is_empty() || change.can_come_now.is_some() => String::new(),
            span => format!(" It differs only with {span}."),
        };
        format!("{spec}{words}.{only}")
    }

    fn lost(&self, saves: &SavesCheck, name: &str) -> Vec<String> {
        let from = &saves.from;
        let reason = saves.reason.as_deref().unwrap_or_default();
        let loss = |loss| format!("A save from {from} can lose progress in {name}: {loss}.");
        match saves.status {
            Standing::Proved if self.is_same => Vec::new(),
            Standing::Proved => vec![format!("Saves from {from} lose no progress in {name}.")],
            Standing::NotProved => {
                vec![format!("Saves from {from} may lose progress in {name}, since {reason}.")]
            }
            Standing::Broken if saves.losses.is_empty() => {
                vec![format!("A save from {from} can be refused by {name}: {reason}.")]
            }
            Standing::Broken => saves.losses.iter().take(MAX_SENTENCES).map(loss).collect(),
        }
    }

    /// How the main unit feels, where that differs: its scores and its droughts.
    fn feel(&self) -> Vec<String> {
        let inputs = if self.varied.is_empty() { "" } else { ", at the default inputs" };
        let perfect = self.differing(|picture| level::range(&picture.level.as_ref()?.points));
        let score =
            |picture: &Picture| about(picture.level.as_ref()?.players.first()?.mean, number);
        let has_scores = self.pictures.iter().all(|picture| picture.level.is_some());
        let scores = self.each(score).filter(|_| has_scores && !self.is_same);
        let has_order =
            self.pictures.iter().all(|picture| picture.unit == Per::Draw && !picture.has_tiers);
        let droughts = self.rarest().filter(|_| has_order).and_then(|item| {
            let each = self.differing(|picture| drought(picture, item))?;
            Some(format!("99% of the droughts of {} end within {each}{inputs}.", named(item)))
        });
        let perfect = perfect.map(|each| format!("A perfect score is {each}{inputs}."));
        let scores = scores.map(|each| format!("An ordinary player scores {each}{inputs}."));
        [perfect, scores, droughts].into_iter().flatten().collect()
    }

    fn each(&self, figure: impl Fn(&Picture) -> Option<String>) -> Option<String> {
        let part = |picture: &Picture| Some(format!("{} in {}", figure(picture)?, picture.name));
        let parts = Vec::from_iter(self.pictures.iter().filter_map(part));
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    fn differing(&self, figure: impl Fn(&Picture) -> Option<String>) -> Option<String> {
        let differs = self.pictures.iter().any(|other| figure(other) != figure(&self.pictures[0]));
        self.each(figure).filter(|_| differs)
    }
}

/// How long nearly all of an item's droughts last, and the longest.
fn drought(picture: &Picture, item: &str) -> Option<String> {
    let drought = &picture.detail(item)?.drought;
    let worst = match drought.max.answer.value {
        None => String::new(),
        Some(f64::INFINITY) => " (with no limit)".into(),
        Some(max) => format!(" (at worst {})", number(max)),
    };
    Some(format!("{}{worst}", number(drought.p99.value()?)))
}

fn input_change(InputChange { spec, input, was, now }: &InputChange) -> String {
    let words = |input: &fairdraw_spec::Input| {
        format!("{} to {} with a default of {}", input.min, input.max, input.default)
    };
    let shared = if (was.min, was.max) == (now.min, now.max) {
        ""
    } else {
        " Only the values that both allow were compared."
    };
    format!("In {spec}, {input} goes from {}, instead of {}.{shared}", words(now), words(was))
}

impl Difference {
    /// The old figure and the new, with as many digits as it takes to tell them apart.
    pub(crate) fn texts(&self) -> [String; 2] {
        let write = |answer: Answer, digits: usize| match (answer.value, self.measure) {
            (None, _) => "?".into(),
            (Some(value), Measure::Exists) => if value > 0.0 { "yes" } else { "no" }.into(),
            (Some(value), Measure::Rate) if digits == 3 || value < 1e-8 => percent(value),
            (Some(value), Measure::Rate) => format!("{}%", significant(100.0 * value, digits)),
            (Some(value), _) if digits == 3 => number(value),
            (Some(value), _) => grouped(&significant(value, digits)),
        };
        let both = |digits| [self.was, self.now].map(|answer| write(answer, digits));
        (3..10).map(both).find(|[was, now]| was != now).unwrap_or_else(|| both(3))
    }

    pub(crate) fn setting(&self) -> String {
        describe(&Setting { inputs: self.inputs.clone(), ..Setting::default() })
    }

    fn words(&self, unit: &str) -> String {
        let item = self.item.as_deref().map(named).unwrap_or_default();
        let [mut was, mut now] = self.texts();
        for (text, answer) in [(&mut was, self.was), (&mut now, self.now)] {
            if !answer.is_exact() {
                text.insert_str(0, "about ");
            }
        }
        let at =
            if self.inputs.is_empty() { String::new() } else { format!(" at {}", self.setting()) };
        let comma = if at.is_empty() { "" } else { "," };
        let has_risen = self.now.value > self.was.value;
        let from = format!("{} from {was}{comma}{at}", if has_risen { "up" } else { "down" });
        let up_to = if at.is_empty() { "" } else { "up to " };
        let has_rate = self.was.value != self.now.value;
        match (self.measure, self.can_come_now) {
            (Measure::Rate, Some(false)) if has_rate => {
                format!("{item} can no longer come. It was in {up_to}{was} of {unit}s{comma}{at}")
            }
            (Measure::Rate, Some(true)) if has_rate => {
                format!("{item} can now come, in {up_to}{now} of {unit}s{comma}{at}")
            }
            (Measure::Rate, Some(false)) => format!("{item} can no longer come"),
            (Measure::Rate, Some(true)) => format!("{item} can now come"),
            (Measure::Rate, None) if !has_rate => {
                format!("only one of the two can give {item} as a game starts{at}")
            }
            (Measure::Rate, None) if self.now == Answer::exact(0.0) => {
                format!("{item} stops coming{at}. It was in {was} of {unit}s")
            }
            (Measure::Rate, None) => format!("{item} comes in {now} of {unit}s, {from}"),
            (Measure::Quantity, _) => {
                format!("a {unit} with any {item} has {now} on average, {from}")
            }
            (Measure::Most, _) => format!("a {unit} has {now} {item} at most, {from}"),
            (Measure::Worth, _) => format!("a {unit} is worth {now} on average, {from}"),
            (Measure::WorstWait, _) if self.now.value == Some(f64::INFINITY) => {
                format!("{item} is no longer guaranteed. Everyone had it by {was} {unit}s")
            }
            (Measure::WorstWait, _) if self.was.value == Some(f64::INFINITY) => {
                format!("{item} is now guaranteed: everyone has it by {now} {unit}s")
            }
            (Measure::WorstWait, _) => format!("everyone has {item} by {now} {unit}s, {from}"),
            (Measure::LongWait, _) => {
                format!("99% of players have {item} by {now} {unit}s, {from}")
            }
            (Measure::PerfectScore, _) => format!("a perfect score is {now}, {from}"),
            (Measure::Score, _) => format!("an ordinary player scores {now}, {from}"),
            (Measure::Exists, _) => String::new(),
        }
    }
}
