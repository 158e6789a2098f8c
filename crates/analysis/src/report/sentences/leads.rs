//! What players wait for, and what a drop is worth.

use crate::report::words::{about, and_list, named, number, one_in, percent, plural, unit_name};
use crate::{Answer, Detail, ItemRate, Lead, Per, Picture};
use fairdraw_spec::text::or_list;
use indexmap::IndexMap;

pub fn worth(picture: &Picture) -> Option<String> {
    let worth = picture.worth?;
    let unit = picture.unit;
    let opening = format!("A {unit} is worth {} on average", about(worth.mean, number)?);
    let [min, median, max] =
        [worth.min, worth.median, worth.max].map(|figure| figure.value.map(number));
    Some(match (min, median, max) {
        (Some(min), _, Some(max)) if min == max => format!("A {unit} is always worth {min}."),
        (Some(min), Some(median), Some(max)) => {
            format!(
                "{opening}: anything from {min} to {max}, and half of the time {median} or less."
            )
        }
        _ => format!("{opening}."),
    })
}

/// A sentence for each lead, or for all those that are alike.
pub fn waits(picture: &Picture) -> Vec<String> {
    let unit = unit_name(picture.unit, picture.has_tiers);
    let mut alike = IndexMap::<String, Vec<String>>::new();
    for lead in &picture.leads {
        if let Some(words) = picture.detail(&lead.item).and_then(|detail| wait(detail, &unit)) {
            alike.entry(words).or_default().push(name(lead));
        }
    }
    let sentence = |(words, names): (String, Vec<String>)| match &names[..] {
        [name] => format!("{name}: {words}"),
        _ => format!("Each of {}: {words}", and_list(names)),
    };
    alike.into_iter().map(sentence).collect()
}

fn name(lead: &Lead) -> String {
    lead.tier.as_ref().map_or_else(|| named(&lead.item), |tier| format!("{tier} or better"))
}

fn wait(Detail { wait, rate, drought, .. }: &Detail, unit: &str) -> Option<String> {
    let by =
        |answer: Answer| answer.value.filter(|wait| wait.is_finite()).and(about(answer, number));
    let rate = rate.value()?;
    let mut long_run = match rate {
        0.0 => String::new(),
        _ => format!(" ({} of {unit}s)", percent(rate)),
    };
    let later = drought.max.answer.value.map(|others| others + 1.0);
    if let Some(later) = later.filter(|&later| wait.max.value.is_some_and(|first| later > first)) {
        long_run += &match later {
            f64::INFINITY => ". The next one has no guarantee".into(),
            _ => format!(". The next one can take up to {}", number(later)),
        };
    }
    if wait.max.value == Some(1.0) && rate == 1.0 {
        return Some(format!("in every {unit}."));
    }
    if let [first, between @ .., _] = &wait.steps[..]
        && *first > 0.0
    {
        let between =
            (2..).zip(between).map(|(tries, &by)| format!(", {} by {tries}", percent(by)));
        return Some(format!(
            "{} of players have it after 1 {unit}{}, everyone by {}{long_run}.",
            percent(*first),
            between.collect::<String>(),
            wait.steps.len()
        ));
    }
    let Some(median) = by(wait.median) else {
        return (rate > 0.0).then(|| format!("{} of {unit}s ({}).", percent(rate), one_in(rate)));
    };
    let units = if median == "1" { unit.into() } else { format!("{unit}s") };
    let most = by(wait.p99).filter(|_| wait.p99.value != wait.max.value);
    let most = most.map_or(String::new(), |wait| format!(", 99% by {wait}"));
    let all = match wait.max.value {
        Some(f64::INFINITY) => ", with no guarantee".into(),
        Some(max) => format!(", everyone by {}", number(max)),
        None => String::new(),
    };
    Some(format!("half of players have it by {median} {units}{most}{all}{long_run}."))
}

/// What comes every time, and how often nothing does.
pub fn usual_loot(picture: &Picture) -> Option<String> {
    let is_sure = |item: &&ItemRate| {
        item.rate.answer == Answer::exact(1.0) && Some(&item.item) != picture.blank.as_ref()
    };
    let with_amount = |item: &ItemRate| match item.per_drop.and_then(|mean| mean.value) {
        Some(mean) if number(mean) != "1" => {
            format!("{} ({} on average)", named(&item.item), number(mean))
        }
        _ => named(&item.item),
    };
    let sure = Vec::from_iter(picture.items.iter().filter(is_sure).map(with_amount));
    if !sure.is_empty() {
        return Some(format!("Every drop gives {}.", and_list(sure)));
    }
    let anything = picture.anything?;
    Some(match anything.value? {
        0.0 if anything.is_exact() => "In the long run, it gives nothing.".into(),
        1.0 if anything.is_exact() => contents(picture),
        _ => {
            format!("{} of drops give something, and the rest nothing.", about(anything, percent)?)
        }
    })
}

/// How many things a drop has, and the commonest of them.
fn contents(picture: &Picture) -> String {
    let Some([least, median, most]) = picture.pattern.things.map(|ends| ends.map(number)) else {
        return "A drop is never empty.".into();
    };
    let things = picture.items.iter().filter(|item| Some(&item.item) != picture.blank.as_ref());
    let means = things.filter_map(|item| Some((item.per_drop?.value?, item)));
    let commonest = means.rev().max_by_key(|&(mean, _)| (mean as f32).to_bits());
    let commonest = commonest.and_then(|(mean, ItemRate { item, rate, .. })| {
        let how_common = match mean {
            ..1.0 => format!("in {} of drops", percent(rate.value()?)),
            _ => format!("with {} on average", number(mean)),
        };
        Some(format!(" The commonest is {}, {how_common}.", named(item)))
    });
    let size = match least == most {
        true => format!("Every drop has {most} thing{}.", if most == "1" { "" } else { "s" }),
        false => {
            format!("A drop has {least} to {most} things, and half of the time {median} or fewer.")
        }
    };
    size + &commonest.unwrap_or_default()
}

/// What first comes at the same moment in every game.
pub fn script(picture: &Picture) -> Option<String> {
    let moment = |Detail { item, wait, .. }: &Detail| {
        let latest = wait
            .max
            .value
            .filter(|&latest| latest.is_finite() && wait.mean == Answer::exact(latest))?;
        picture.items.iter().any(|own| own.item == *item).then(|| (latest as u64, named(item)))
    };
    let mut moments = Vec::from_iter(picture.details.iter().filter_map(moment));
    moments.sort();
    let firsts = moments.iter().map(|(draw, item)| format!("{item} on draw {draw}"));
    let is_told = picture.starts_up && picture.unit == Per::Draw && !picture.is_resumed;
    (is_told && !moments.is_empty())
        .then(|| format!("A new game has its first {}.", and_list(firsts)))
}

/// For a spec with drops beside its single draws, what players wait for in the first of those.
pub fn in_drops(picture: &Picture) -> Vec<String> {
    let is_beside = picture.drop.is_none() && !picture.leads.is_empty();
    let Some((name, drop)) = picture.drops.first_key_value().filter(|_| is_beside) else {
        return Vec::new();
    };
    let Some(wait) = waits(drop).into_iter().next() else { return Vec::new() };
    let opening = format!("That is one draw at a time. Players can also open the drop {name}.");
    let sure = super::pattern::sure_pair(drop).map_or(String::new(), |sure| format!(" {sure}"));
    vec![opening + &sure, format!("From that drop, {wait}")]
}

/// What the inputs or exclusions keep away.
pub fn never(picture: &Picture) -> Option<String> {
    let is_absent = |item: &&ItemRate| {
        item.rate.answer == Answer::exact(0.0) && Some(&item.item) != picture.blank.as_ref()
    };
    let absent = Vec::from_iter(picture.items.iter().filter(is_absent).map(|item| &item.item));
    if absent.is_empty() || picture.setting.is_empty() {
        return None;
    }
    let is_never = absent.iter().all(|item| picture.never_gives(item));
    let ever = if is_never { "" } else { " once a game is under way" };
    let items = or_list(absent.into_iter().map(|item| named(item)));
    let pity = match &picture.pattern.idle[..] {
        _ if !picture.has_tiers => String::new(),
        [] => " Pity carries over when that changes.".into(),
        idle => {
            format!(
                " Pity is kept apart for {}, so these pulls do not count there.",
                and_list(idle)
            )
        }
    };
    Some(format!("With {}, nobody gets {items}{ever}.{pity}", picture.setting))
}

/// For a spec that is only drops.
pub fn of_game(game: &Picture) -> Vec<String> {
    let mut sentences = Vec::new();
    let drops = plural(game.drops.len() as f64, Per::Drop);
    let worths = game.drops.iter().filter_map(|(name, drop)| Some((name, drop.worth?.mean.value?)));
    let by_worth = |a: &(&String, f64), b: &(&String, f64)| a.1.total_cmp(&b.1);
    if let Some(((richest, most), (poorest, least))) =
        worths.clone().max_by(by_worth).zip(worths.min_by(by_worth)).filter(|(a, b)| a.1 > b.1)
    {
        let [most, least] = [most, least].map(number);
        sentences.push(format!(
            "Of {drops}, {richest} is worth the most, at {most} on average, and {poorest} the least, at {least}."
        ));
    }

    let mut rares = Vec::new();
    for (name, drop) in &game.drops {
        let rarest = drop.leads.first().and_then(|lead| Some((lead, drop.detail(&lead.item)?)));
        rares.extend(rarest.map(|(lead, detail)| (name, lead, detail)));
    }
    rares.retain(|(_, _, detail)| detail.rate.value() > Some(0.0));
    rares.sort_by_key(|(_, _, detail)| detail.rate.value().map(f64::to_bits));
    for (place, (drop, lead, detail)) in rares.into_iter().take(2).enumerate() {
        let opening = if place == 0 { "The longest odds are for" } else { "Next is" };
        let words = wait(detail, "drop");
        sentences
            .extend(words.map(|words| format!("{opening} {} from {drop}: {words}", name(lead))));
    }
    sentences
}
