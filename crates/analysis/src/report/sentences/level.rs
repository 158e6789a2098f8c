//! How a level plays.

use crate::report::words::{about, number, percent, precise_number};
use crate::{Balance, PlayerScore, Range};

pub fn sentences(level: &Balance) -> Vec<String> {
    let mut sentences =
        Vec::from_iter(range(&level.points).map(|points| format!("A perfect score is {points}.")));
    let middle = level.players.get(level.players.len() / 2);
    sentences.extend(middle.and_then(|player| score(player, level)));
    if let (Some(seconds), Some(objects)) =
        (about(level.seconds.mean, number), range(&level.objects))
    {
        let board = level.mean_occupied.value.zip(level.most_occupied).map(|(mean, most)| {
            let [mean, most, slots] = [mean, most, level.slots as f64].map(number);
            format!(
                " Left alone, {mean} of its {slots} slots are in use on average, and up to {most}."
            )
        });
        let board = board.unwrap_or_default();
        let objects = objects.trim_start_matches("always ");
        sentences
            .push(format!("The level lasts {seconds} seconds, and has {objects} objects.{board}"));
    }
    let waits = level.waits.value.filter(|&share| share > 0.0).map(percent);
    sentences.extend(waits.map(|share| {
        format!("Left alone, an object has to wait for a slot in {share} of levels.")
    }));
    sentences
}

/// "always 45", or "45 give or take 3".
pub fn range(range: &Range) -> Option<String> {
    Some(match (about(range.mean, precise_number)?, range.sd.value?) {
        (mean, 0.0) if range.sd.is_exact() => format!("always {mean}"),
        (_, sd) => format!("{} give or take {}", about(range.mean, number)?, number(sd)),
    })
}

fn score(player: &PlayerScore, level: &Balance) -> Option<String> {
    let mean = player.mean.value?;
    let share = match level.points.mean.value {
        Some(perfect) if perfect > 0.0 && mean >= 0.0 => {
            format!(", or {:.0}% of that", 100.0 * mean / perfect)
        }
        _ => String::new(),
    };
    Some(format!(
        "A player who takes {} ms a try, and lands {} of them, scores about {}{share}.",
        player.skill.reaction_ms,
        percent(player.skill.accuracy),
        number(mean),
    ))
}
