//! What comes how often.

use crate::report::words::{and_list, named, number, percent, significant};
use crate::{ItemRate, Picture};

/// A rate this far from its share, relatively, is worth a sentence.
const NOTICEABLE: f64 = 0.01;
/// A player cannot tell a rate that is nearer than this.
const SLIGHT: f64 = 0.05;
/// The most rates that one sentence gives.
const MAX_MIXED: usize = 5;

/// The rates themselves, and how they differ from a fair share.
#[derive(Default)]
pub struct Rates {
    pub mix: Option<String>,
    pub bias: Option<String>,
}

pub fn rates(picture: &Picture) -> Rates {
    let items = &picture.items[..];
    let Some(first) = items[0].share else { return Rates::default() };
    let is_first =
        |item: &ItemRate| item.share.is_some_and(|share| (share - first).abs() <= 1e-12 * first);
    let are_equal = items.iter().all(is_first);
    // Nobody expects a hit and a miss to be equally likely.
    if items.len() == 2 && !picture.has_typed_shares {
        return Rates { mix: mix(items).map(|mix| mix + "."), bias: None };
    }
    let fair = if are_equal { "an equal share" } else { "the weights say" };
    let biased =
        Vec::from_iter([-1.0, 1.0].into_iter().filter_map(|sign| most_biased(items, sign, fair)));
    let bias = (!biased.is_empty()).then(|| biased.join(" "));
    let is_fair = |item: &ItemRate| item.bias == Some(0.0) || item.rate.value() == item.share;
    let is_exact = items.iter().all(|item| item.rate.answer.is_exact());
    if !are_equal {
        let is_as_typed = picture.pattern.is_one_table && is_exact && items.iter().all(is_fair);
        let ending = if is_as_typed { ", just as typed." } else { "." };
        return Rates { mix: mix(items).map(|mix| mix + ending), bias };
    }
    let bias = bias.unwrap_or_else(|| match items {
        [only] => format!("{} comes every time.", only.item),
        _ if !is_exact && !items.iter().any(is_clearly_biased) => {
            "No item's rate clearly differs from an equal share.".into()
        }
        _ if items.iter().all(is_fair) => {
            format!("All {} items come equally often.", number(items.len() as f64))
        }
        _ => "No item's rate is far enough from an equal share for a player to notice.".into(),
    });
    Rates { mix: None, bias: Some(bias) }
}

/// Every item's rate, or of many, the two ends.
fn mix(items: &[ItemRate]) -> Option<String> {
    let rates = items.iter().map(|item| Some((item.rate.value()?, named(&item.item))));
    let mut rates = Option::<Vec<_>>::from_iter(rates)?;
    rates.retain(|&(rate, _)| rate > 0.0);
    rates.sort_by(|one, other| other.0.total_cmp(&one.0));
    let is_exact = items.iter().all(|item| item.rate.answer.is_exact());
    let about = if is_exact { "" } else { "about " };
    let tied = |end: f64| {
        let names =
            rates.iter().filter(|(rate, _)| *rate as f32 == end as f32).map(|(_, item)| item);
        format!("{} ({about}{})", and_list(names), percent(end))
    };
    Some(match &rates[..] {
        [(most, _), .., (least, _)] if rates.len() > MAX_MIXED => {
            format!("Draws range from {} down to {}", tied(*most), tied(*least))
        }
        _ => {
            let words =
                rates.iter().map(|(rate, item)| format!("{item} ({about}{})", percent(*rate)));
            format!("The draws are {}", and_list(words))
        }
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
    if worst < SLIGHT {
        return None;
    }
    let tied: Vec<&ItemRate> =
        items.iter().filter(|item| size(item) >= worst * (1.0 - 1e-6)).collect();
    let names = and_list(tied.iter().map(|item| named(&item.item)));
    let come = if tied.len() == 1 { "comes" } else { "come" };
    let more = if sign > 0.0 { "more" } else { "less" };
    let how = match worst {
        ..0.5 => format!("{} {more} often than {fair}", percent(worst)),
        _ if sign < 0.0 => format!("{} less often than {fair}", percent(worst)),
        _ => format!("{} times as often as {fair}", significant(1.0 + worst, 2)),
    };
    let [rate, share] =
        [tied[0].rate.value()?, tied[0].share?].map(|rate| significant(100.0 * rate, 3));
    Some(format!("{names} {come} {how}: {rate} of every 100 draws, against {share}."))
}
