//! What is sure to happen: whole bagfuls, turns and rests.

use crate::Picture;
use crate::design::picture::Bagful;
use crate::report::words::{and_list, named, number, plural};
use indexmap::IndexMap;

pub fn bagful(picture: &Picture) -> Option<String> {
    let Bagful { counts, is_even } = picture.pattern.bagful.as_ref()?;
    let draws = plural(counts.iter().map(|&(_, count)| count as f64).sum(), "draw");
    let (&(_, most), &(_, least)) = counts.first().zip(counts.last())?;
    let all = number(counts.len() as f64);
    let contents = match most {
        _ if counts.len() == 1 => return None,
        1 => format!("each of the {all} items exactly once"),
        _ if most == least => {
            format!("each of the {all} items exactly {} times", number(most as f64))
        }
        _ => {
            let counts = counts.iter().map(|(item, count)| format!("{count} × {}", named(item)));
            format!("exactly {}", and_list(counts))
        }
    };
    let spread = if *is_even { ", evenly spread through it" } else { "" };
    Some(format!("Each round of {draws} has {contents}{spread}."))
}

pub fn turns(picture: &Picture) -> Option<String> {
    let turns = &picture.pattern.turns;
    let names = and_list(turns.iter().map(|name| named(name)));
    let unit = picture.unit;
    let its = if picture.pattern.has_opening { "After its opening, its" } else { "Its" };
    (turns.len() > 1).then(|| format!("{its} {unit}s go round in a fixed order: {names}."))
}

pub fn sure_pair(picture: &Picture) -> Option<String> {
    let [one, other] = picture.pattern.sure_pair.as_ref()?;
    Some(format!("Every drop holds {} or {}.", named(one), named(other)))
}

pub fn rests(picture: &Picture) -> Option<String> {
    let rests = &picture.pattern.rests;
    let mut alike = IndexMap::<u64, Vec<String>>::new();
    for (item, draws) in rests {
        alike.entry(*draws).or_default().push(named(item));
    }
    let others = |draws: u64| plural(draws as f64, "other draw");
    let (&least, _) = alike.first()?;
    if alike.len() == 1 && rests.len() == picture.items.len() {
        return Some(match least {
            1 => "No item ever comes twice in a row.".into(),
            _ => format!("No item ever comes back until {} have passed.", others(least)),
        });
    }
    let each =
        alike.iter().map(|(&draws, items)| format!("{} for {}", and_list(items), others(draws)));
    Some(format!("After it comes, an item has to rest: {}.", each.collect::<Vec<_>>().join("; ")))
}
