//! What a player will notice, in a few sentences.

use super::rates::{Rates, rates};
use super::{SKIPS_PITY, Worded, leads, level, pattern};
use crate::report::words::{and_list, named, number, percent, plural, significant};
use crate::{Answer, Dependence, Detail, Figure, ItemRate, Loop, Per, Picture, Tail};

/// Long waits are eased if they are this many times rarer than by plain luck.
const EASED: f64 = 10.0;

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
    sentences.extend(pattern::turns(picture));
    sentences.extend(leads::waits(picture));
    sentences.extend(leads::in_drops(picture));
    match picture.unit {
        Per::Drop => {
            sentences.extend(pattern::sure_pair(picture));
            sentences.extend(leads::usual_loot(picture));
        }
        Per::Draw if picture.level.is_some() => {
            sentences.extend(level::other_levels(&picture.setting));
            sentences.extend(pattern::bagful(picture));
            let draws = picture.pattern.level_draws.map_or(f64::INFINITY, |draws| draws as f64);
            sentences.extend(picture.rarest().and_then(|detail| level_drought(detail, draws)));
        }
        Per::Draw if picture.has_tiers && !picture.has_bias => {}
        Per::Draw if !picture.has_bias => sentences.extend(eased(picture)),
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
    let rests = pattern::rests(picture);
    let all_rest = picture.pattern.rests.len() == picture.items.len();
    let Rates { mix, bias } = rates(picture);
    let bagful = pattern::bagful(picture);
    // Where weights are meant to be bent, what comes of them matters more than how far they are.
    let (bias, bending) = if mix.is_some() { (None, bias) } else { (bias, None) };
    let rarest = picture.rarest().filter(|_| !is_told);
    let sentences = [
        rests,
        glaring.filter(|_| !all_rest),
        bagful.or(mix).or(bias),
        eased(picture).filter(|_| picture.has_typed_shares),
        rarest
            .filter(|detail| !is_eased(detail) || !picture.has_typed_shares)
            .and_then(|detail| drought(detail, picture.unit)),
        bending,
        guaranteed(picture).and_then(|detail| drought(detail, picture.unit)),
        slight,
        (!loops.is_empty()).then(|| loops.join(" ")),
        memory(picture.memory, picture.starts_up),
    ];
    sentences.into_iter().flatten()
}

/// Whether its longest waits, though they have no limit, are far shorter than plain luck's.
fn is_eased(Detail { drought, .. }: &Detail) -> bool {
    let is_slight =
        |tail: &Tail| tail.chance.value().is_some_and(|own| own * EASED < tail.independent);
    drought.max.answer.value == Some(f64::INFINITY) && drought.tail.get(1).is_some_and(is_slight)
}

/// For the rarest of those.
fn eased(picture: &Picture) -> Option<String> {
    let is_item = |detail: &&Detail| picture.items.iter().any(|own| own.item == detail.item);
    let is_scarce = |detail: &&Detail| {
        detail.rate.value() < Some(0.5) && Some(&detail.item) != picture.blank.as_ref()
    };
    let eased =
        picture.details.iter().filter(is_item).filter(is_scarce).filter(|detail| is_eased(detail));
    let Detail { item, drought, rate, .. } = eased.min_by_key(|detail| detail.rate.rank())?;
    let by_luck = (0.01f64.ln() / (-rate.value()?).ln_1p()).ceil();
    Some(format!(
        "{} is seldom long away: 99 times in 100 it is back within {}, where plain luck takes {}.",
        named(item),
        plural(drought.p99.value()? + 1.0, picture.unit),
        number(by_luck)
    ))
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
    bounded.min_by_key(|detail| detail.rate.rank())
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

/// A limit that is longer than the level is none to a player.
fn level_drought(detail: &Detail, draws: f64) -> Option<String> {
    if !detail.drought.max.answer.value.is_some_and(|max| max.is_finite() && max > draws) {
        return drought(detail, Per::Draw);
    }
    let (item, latest) = (named(&detail.item), detail.wait.max.value?);
    Some(match latest > draws {
        true => format!("A level may have no {item} at all."),
        false => format!(
            "The first {item} can come as late as draw {} of {}.",
            number(latest),
            number(draws)
        ),
    })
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
    if picture.items.len() == 2 {
        return back_to_back(picture.rarest()?).map(|words| (words, false));
    }
    let repeat = picture.repeat?.value()?;
    let plain: f64 =
        picture.items.iter().filter_map(|item| item.rate.value()).map(|rate| rate * rate).sum();
    let verdict = match repeat / plain {
        0.0 if picture.repeat?.answer.is_exact() => {
            return Some(("Once a game is under way, no item comes twice in a row.".into(), true));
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
        "{verdict}: {own} of draws match the one before, against {usual} by plain luck.{limit}"
    );
    Some((words, !(0.5..1.25).contains(&(repeat / plain))))
}

/// Of a hit and a miss, players watch only the rarer.
fn back_to_back(Detail { item, rate, streak, .. }: &Detail) -> Option<String> {
    let again = 1.0 - streak.mean.value()?.recip();
    let plain = rate.value()?;
    let item = named(item);
    if streak.max.answer == Answer::exact(1.0) {
        return Some(format!("{item} never comes twice in a row."));
    }
    let [own, usual] = [again, plain].map(percent);
    let words = format!(
        "After one {item}, the next draw is another {own} of the time, against {usual} by plain luck."
    );
    (own != usual).then_some(words)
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
        _ => format!(" None comes over {} times in a row.", number(most)),
    })
}

fn favoured(Loop { items, between, is_ring }: &Loop) -> String {
    let when = if *between == 0 { "on the next draw" } else { "two draws later" };
    if *is_ring {
        format!(
            "In the loop {} > {}, each makes the next likelier {when}.",
            items.join(" > "),
            items[0]
        )
    } else {
        format!("{} make each other likelier {when}.", and_list(items))
    }
}

fn memory(memory: Dependence, starts_up: bool) -> Option<String> {
    Some(match memory {
        Dependence::Draws(0) if starts_up => {
            "Once a game is under way, each draw is independent.".into()
        }
        Dependence::Draws(0) => "The odds never change: each draw is independent.".into(),
        Dependence::Draws(1) => {
            "The odds depend on the last draw, and on nothing before it.".into()
        }
        Dependence::Draws(n) => format!(
            "The odds depend on the last {} draws, and on nothing before them.",
            number(n as f64)
        ),
        Dependence::Long => "The odds depend on more than the last few draws.".into(),
        Dependence::Unknown => return None,
    })
}
