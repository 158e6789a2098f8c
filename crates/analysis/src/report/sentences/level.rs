//! How a level plays.

use crate::report::words::{about, number, percent, precise_number};
use crate::{Balance, PlayerScore, Range};
use fairdraw_spec::flags::flag;

/// A perfect score, the length, and a player's score.
pub fn opening(level: &Balance) -> Vec<String> {
    let length = about(level.seconds.mean, number);
    let length =
        length.map_or(String::new(), |seconds| format!(", and the level lasts {seconds} seconds"));
    let perfect =
        range(&level.points).map(|points| format!("A perfect score is {points}{length}."));
    let middle = level.players.get(level.players.len() / 2);
    perfect.into_iter().chain(middle.and_then(score)).collect()
}

/// For one of several levels that inputs make.
pub fn other_levels(setting: &str) -> Option<String> {
    let sweep = flag("--sweep");
    (!setting.is_empty())
        .then(|| format!("That is only with {setting}; {sweep} shows how the others play."))
}

/// How full it gets.
pub fn board(level: &Balance) -> Vec<String> {
    let mut sentences = Vec::new();
    if let (Some(objects), Some(mean), Some(most)) =
        (about(level.objects.mean, number), level.mean_occupied.value, level.most_occupied)
    {
        let [mean, most, slots] = [mean, most, level.slots as f64].map(number);
        sentences.push(format!(
            "An average level has {objects} objects. If nobody hits any, they fill {mean} of the \
             {slots} slots on average, and up to {most}."
        ));
    }
    if let Some(share) = level.waits.value.filter(|&share| share > 0.0).map(percent) {
        sentences.push(format!(
            "If nobody hits any, an object has to wait for a slot in {share} of levels."
        ));
    }
    sentences
}

/// "always 45", or "45 give or take 3".
pub fn range(range: &Range) -> Option<String> {
    Some(match (about(range.mean, precise_number)?, range.sd.value?) {
        (mean, 0.0) if range.sd.is_exact() => format!("always {mean}"),
        (_, sd) => format!("{} give or take {}", about(range.mean, number)?, number(sd)),
    })
}

/// "Usually" is nine games in ten.
fn score(player: &PlayerScore) -> Option<String> {
    let spread = match [player.p5, player.p95].map(|end| end.value.map(number)) {
        [Some(low), Some(high)] if low != high => format!(" (usually {low} to {high})"),
        _ => String::new(),
    };
    Some(format!(
        "A player who takes {} ms a try and lands {} scores about {}{spread}.",
        player.skill.reaction_ms,
        percent(player.skill.accuracy),
        number(player.mean.value?),
    ))
}
