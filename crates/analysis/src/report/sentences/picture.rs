//! What a player will notice, in a few sentences.

use super::{SKIPS_PITY, Worded, leads, level};
use crate::report::words::{and_list, named, number, percent, plural, significant};
use crate::{Dependence, Detail, Figure, ItemRate, Loop, Per, Picture};

/// A rate this far from its share, relatively, is worth a sentence.
const NOTICEABLE: f64 = 0.01;
/// A player cannot tell a rate that is nearer than this.
const SLIGHT: f64 = 0.05;

impl Worded for Picture {
    fn worded(mut self) -> Self {
        self.drops = self.drops.into_iter().map(|(name, drop)| (name, drop.worded())).collect();
        let summary = if self.items.is_empty() { leads::of_game(&self) } else { sentences(&self) };
        Self { summary, ..self }
    }
}

/// It opens with what this kind of design is asked.
fn sentences(picture: &Picture) -> Vec<String> {
    let mut sentences = Vec::from_iter(agreement(picture));
    sentences.extend(picture.level.iter().flat_map(level::opening));
    sentences.extend(leads::worth(picture));
    sentences.extend(leads::script(picture));
    sentences.extend(leads::waits(picture));
    sentences.extend(leads::in_drops(picture));
    match picture.unit {
        Per::Drop => sentences.extend(leads::usual_loot(picture)),
        Per::Draw if picture.level.is_some() => {
            sentences.extend(picture.rarest().and_then(|detail| drought(detail, picture.unit)));
        }
        Per::Draw if !picture.has_bias => {}
        Per::Draw => sentences.extend(order(picture)),
    }
    sentences.extend(picture.level.iter().flat_map(level::board));
    sentences.extend(picture.details.iter().find_map(stops));
    sentences.extend(leads::never(picture));
    sentences.extend(picture.skips_pity.then(|| SKIPS_PITY.into()));
    sentences
}

/// Bias, droughts, and what follows what.
fn order(picture: &Picture) -> impl Iterator<Item = String> {
    let loops: Vec<String> = picture.loops.iter().take(3).map(favoured).collect();
    let is_told = !picture.leads.is_empty() && picture.memory == Dependence::Draws(0);
    let (glaring, slight) = match repeats(picture) {
        Some((words, true)) => (Some(words), None),
        other => (None, other.map(|(words, _)| words)),
    };
    let sentences = [
        glaring,
        rates(&picture.items, picture.has_typed_shares),
        picture.rarest().filter(|_| !is_told).and_then(|detail| drought(detail, picture.unit)),
        guaranteed(picture).and_then(|detail| drought(detail, picture.unit)),
        slight,
        (!loops.is_empty()).then(|| loops.join(" ")),
        memory(picture.memory, picture.starts_up),
    ];
    sentences.into_iter().flatten()
}

/// The rarest item whose droughts have a limit, unless the rarest of all has one.
fn guaranteed(picture: &Picture) -> Option<&Detail> {
    let is_bounded = |detail: &Detail| {
        detail.drought.max.answer.value.is_some_and(|max| max > 0.0 && max.is_finite())
    };
    if picture.rarest().is_some_and(is_bounded) {
        return None;
    }
    let bounded = picture
        .details
        .iter()
        .filter(|detail| is_bounded(detail) && Some(&detail.item) != picture.blank.as_ref());
    bounded.min_by_key(|detail| detail.rate.value().map(f64::to_bits))
}

fn stops(detail: &Detail) -> Option<String> {
    if detail.wait.median.value == Some(f64::INFINITY) {
        return None;
    }
    let share = percent(detail.stops?);
    Some(format!("{} can stop coming for ever, as it does in {share} of games.", detail.item))
}

fn agreement(picture: &Picture) -> Option<String> {
    let draws = plural(picture.draws? as f64, picture.unit);
    let droughts =
        picture.details.iter().flat_map(|d| [&d.drought.mean, &d.drought.sd, &d.streak.mean]);
    let cells = picture.transitions.iter().flat_map(|table| &table.rows).flat_map(|row| &row.next);
    let figures = picture.items.iter().map(|item| &item.rate).chain(droughts).chain(cells);
    let inside = |figure: &Figure| {
        let [low, high] = figure.counted?.interval?;
        let exact = figure.answer.value?;
        Some(low - 1e-9 <= exact && exact <= high + 1e-9)
    };
    let verdicts: Vec<bool> = figures.filter_map(inside).collect();
    let hits = verdicts.iter().filter(|&&inside| inside).count();
    let is_early =
        |item: &ItemRate| item.rate.counted.is_some_and(|count| count.interval.is_none());
    Some(match verdicts.len() {
        _ if picture.items.iter().any(is_early) => format!(
            "Counted from {draws}. Games take too long to reach their long run, or reach it in too \
             many ways, so a count with no margin may be far from the long-run figure."
        ),
        0 => format!(
            "These figures are counted from {draws}; the rule is too big to work out exactly."
        ),
        all => format!(
            "Counted from {draws}, {hits} of {all} figures have the exact value within their 95% \
             interval; 19 in 20 or more should."
        ),
    })
}

fn rates(items: &[ItemRate], typed: bool) -> Option<String> {
    // Nobody expects a hit and a miss to be equally likely.
    if let ([one, other], false) = (items, typed) {
        let rate = percent(one.rate.value()?);
        return Some(format!(
            "{} comes in {rate} of draws, and {} in the rest.",
            named(&one.item),
            named(&other.item)
        ));
    }
    let first = items[0].share?;
    let equal = items
        .iter()
        .all(|item| item.share.is_some_and(|share| (share - first).abs() <= 1e-12 * first));
    let fair = if equal || !typed { "an equal share" } else { "its weight alone would give" };
    let sides = [most_biased(items, -1.0, fair), most_biased(items, 1.0, fair)];
    let biased: Vec<String> = sides.into_iter().flatten().collect();
    let is_exact = items.iter().all(|item| item.rate.answer.is_exact());
    let is_fair = |item: &ItemRate| item.bias == Some(0.0) || item.rate.value() == item.share;
    let fair = if equal || !typed { "an equal share" } else { "what was typed" };
    Some(if !biased.is_empty() {
        biased.join(" ")
    } else if items.len() == 1 {
        format!("{} comes every time.", items[0].item)
    } else if !is_exact {
        format!("No item's rate clearly differs from {fair}.")
    } else if !items.iter().all(is_fair) {
        format!("In the long run, every item's rate is close to {fair}.")
    } else if equal {
        format!("All {} items come equally often in the long run.", number(items.len() as f64))
    } else {
        "In the long run, every item comes at the rate that was typed.".into()
    })
}

/// Whether its bias is big enough to mention, and more than sampling could explain.
fn is_clearly_biased(item: &ItemRate) -> bool {
    let noise = item.rate.interval().map_or(0.0, |[low, high]| high - low);
    let gap = item.rate.value().zip(item.share).map(|(rate, share)| (rate - share).abs());
    item.bias.is_some_and(|bias| bias.abs() >= NOTICEABLE) && gap > Some(noise)
}

/// The items that are furthest from their share, on the side that `sign` gives.
fn most_biased(items: &[ItemRate], sign: f64, fair: &str) -> Option<String> {
    let size = |item: &ItemRate| item.bias.unwrap_or(0.0) * sign;
    let worst = items.iter().filter(|item| is_clearly_biased(item)).map(size).fold(0.0, f64::max);
    if worst == 0.0 {
        return None;
    }
    let tied: Vec<&ItemRate> =
        items.iter().filter(|item| size(item) >= worst * (1.0 - 1e-6)).collect();
    let names = and_list(tied.iter().map(|item| named(&item.item)));
    let come = if tied.len() == 1 { "comes" } else { "come" };
    let more = if sign > 0.0 { "more" } else { "less" };
    let how = match worst {
        ..SLIGHT => format!("a shade {more} often than {fair}, too little to notice"),
        ..1.0 => format!("{} {more} often than {fair}", percent(worst)),
        _ if sign < 0.0 => format!("{} less often than {fair}", percent(worst)),
        _ => format!("{} times as often as {fair}", significant(1.0 + worst, 2)),
    };
    let [rate, share] =
        [tied[0].rate.value()?, tied[0].share?].map(|rate| significant(100.0 * rate, 3));
    Some(format!("{names} {come} {how}: {rate} of every 100 draws, against {share}."))
}

fn drought(Detail { item, drought, .. }: &Detail, unit: Per) -> Option<String> {
    let mean = plural(drought.mean.value()?, format!("other {unit}"));
    let opening = format!("Between one {} and the next lie {mean} on average", named(item));
    if let Some(max) = drought.max.answer.value.filter(|max| max.is_finite()) {
        return Some(format!("{opening}, and never more than {}.", number(max)));
    }
    let limit = if drought.max.answer.is_exact() { ", with no limit" } else { "" };
    let tail = drought
        .tail
        .get(1)
        .and_then(|tail| Some((tail, tail.chance.value().filter(|&chance| chance > 0.0)?)));
    let Some((tail, chance)) = tail else { return Some(format!("{opening}{limit}.")) };
    let verdict = match chance / tail.independent {
        0.8..1.25 => "about as common as".into(),
        ..1e-3 => "far rarer than".into(),
        ratio @ ..1.0 => format!("{} times rarer than", significant(ratio.recip(), 2)),
        ratio => format!("{} times as common as", significant(ratio.min(1e9), 2)),
    };
    Some(format!(
        "Long waits for {} are {verdict} by plain luck: 1 wait in {} is longer than {}. The average \
         is {mean}{limit}.",
        named(item),
        number(chance.recip().round()),
        plural(tail.over, unit)
    ))
}

/// Also whether that is the first thing a player would notice.
fn repeats(picture: &Picture) -> Option<(String, bool)> {
    let repeat = picture.repeat?.value()?;
    let plain: f64 =
        picture.items.iter().filter_map(|item| item.rate.value()).map(|rate| rate * rate).sum();
    let verdict = match repeat / plain {
        0.0 if picture.repeat?.answer.is_exact() => {
            return Some((
                "In the long run, the same item never comes twice running.".into(),
                true,
            ));
        }
        0.9..1.1 if picture.memory == Dependence::Draws(0) => return None,
        0.9..1.1 => "Repeats feel like plain luck",
        ..0.5 => "Repeats are rare",
        ..1.0 => "Repeats are fewer",
        _ => "Things linger",
    };
    let [own, usual] = [repeat, plain].map(percent);
    let limit = longest_streak(picture).unwrap_or_default();
    let words = format!(
        "{verdict}: the same item comes twice running {own} of the time, against {usual} by plain luck.{limit}"
    );
    Some((words, !(0.5..1.25).contains(&(repeat / plain))))
}

/// Of any item, if it is known and has a limit.
fn longest_streak(picture: &Picture) -> Option<String> {
    let longest = |item: &ItemRate| {
        let max = picture.detail(&item.item)?.streak.max.answer;
        Some((max.value.filter(|most| max.is_exact() && most.is_finite())?, named(&item.item)))
    };
    let mut streaks = Option::<Vec<_>>::from_iter(picture.items.iter().map(longest))?;
    let most = streaks.iter().map(|&(own, _)| own).fold(0.0, f64::max);
    streaks.retain(|&(own, _)| own == most);
    Some(match &streaks[..] {
        [(_, item)] => format!(" {item} has the longest streaks, of up to {}.", number(most)),
        _ => format!(" None comes over {} times running.", number(most)),
    })
}

fn favoured(Loop { items, between, is_ring }: &Loop) -> String {
    let gap = if *between == 0 { "" } else { " with one draw between" };
    if *is_ring {
        format!("The loop {} > {} is favoured{gap}.", items.join(" > "), items[0])
    } else {
        format!("{} favour each other{gap}.", and_list(items))
    }
}

fn memory(memory: Dependence, starts_up: bool) -> Option<String> {
    Some(match memory {
        Dependence::Draws(0) if starts_up => "In the long run, each draw is independent.".into(),
        Dependence::Draws(0) => "The odds never change: each draw is independent.".into(),
        Dependence::Draws(1) => {
            "The odds depend on the last draw, and on nothing before it.".into()
        }
        Dependence::Draws(n) => format!(
            "The odds depend on the last {} draws, and on nothing before them.",
            number(n as f64)
        ),
        Dependence::Long => "No short history is enough to tell the odds of the next draw.".into(),
        Dependence::Unknown => return None,
    })
}
