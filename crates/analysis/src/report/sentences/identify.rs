use super::findings::finding;
use super::{Worded, reading};
use crate::audit::{CLEAR, Family};
use crate::report::words::{and_list, number, percent, plural};
use crate::{Candidate, Fit, Identification, Verdict};

impl Worded for Identification {
    fn worded(mut self) -> Self {
        for candidate in self.candidates.iter_mut().chain(&mut self.unranked) {
            match candidate.family {
                Some(Family::Equal) => candidate.name = name(Family::Equal),
                Some(family) => candidate.name = format!("fitted {}", name(family)),
                None => {}
            }
        }
        self.summary = self.fairness().into_iter().chain(self.sentences()).collect();
        self.notes = reading::sentences(self.reading.as_deref());
        self
    }
}

impl Worded for Fit {
    fn worded(mut self) -> Self {
        if let Some(family) = self.family {
            self.model = name(family);
            self.spec = format!("# Fitted to {} draws: {}.\n{}", self.draws, self.model, self.spec);
        }
        self
    }
}

fn name(family: Family) -> String {
    match family {
        Family::Equal => "equal chances".into(),
        Family::Weights => "weights".into(),
        Family::Markov { order } => format!("Markov chain of order {order}"),
        Family::Bag { size } => format!("bag of {size}"),
    }
}

fn with_chance(candidate: &Candidate) -> String {
    match candidate.probability.unwrap_or(0.0) {
        0.999.. => format!("{} (over 99.9%)", candidate.name),
        probability => format!("{} ({})", candidate.name, percent(probability)),
    }
}

fn how_many_more(draws: Option<f64>) -> String {
    let Some(draws) = draws else {
        return "They are so alike that more draws may not help.".into();
    };
    let second_digit = 10f64.powf(draws.log10().floor() - 1.0).max(1.0);
    format!("About {} more draws should.", number((draws / second_digit).ceil() * second_digit))
}

impl Identification {
    fn fairness(&self) -> Option<String> {
        let (audit, is_outdone) = self.fairness.as_ref()?;
        let draws = format!("plain fair draws of {}", plural(self.seen.len() as f64, "item"));
        Some(match audit.failed().first() {
            Some(test) => format!(
                "This does not look like {draws}. {}",
                finding(&test.strongest, "a fair draw")
            ),
            None if *is_outdone => {
                format!("This passes as {draws}, but other rules explain it better.")
            }
            None => format!(
                "This looks like {draws}. It holds only {}. If anything else should have come, \
                 audit it against that, as with d6.",
                and_list(&self.seen)
            ),
        })
    }

    fn sentences(&self) -> Vec<String> {
        let passes = |candidate: &&Candidate| candidate.verdict == Some(Verdict::Consistent);
        let passing: Vec<_> =
            self.unranked.iter().filter(passes).map(|candidate| &candidate.name).collect();
        let mut sentences = match &self.candidates[..] {
            [] => vec!["No candidate could be ranked.".into()],
            [best, ..] if best.verdict.is_none() && self.has_order => {
                vec![
                    "The log is too short to tell: most of its values came only once or twice."
                        .into(),
                ]
            }
            [best, ..] if best.verdict.is_none() => {
                vec![
                    "A tally has no order, so any weights fitted to it would only restate it."
                        .into(),
                ]
            }
            [best, ..] if !self.fits => {
                let scope =
                    if passing.is_empty() { "Nothing fits" } else { "No ranked candidate fits" };
                vec![format!("{scope}: even the best, {}, fails its audit.", best.name)]
            }
            [best, second, ..] if best.probability < Some(CLEAR) => {
                let [best, second] = [best, second].map(with_chance);
                let verdict = format!("This log cannot separate {best} from {second}.");
                [verdict]
                    .into_iter()
                    .chain(self.has_order.then(|| how_many_more(self.more_draws)))
                    .collect()
            }
            [best, ..] => {
                let best = with_chance(best);
                vec![format!("The log most probably comes from {best}, which passes its audit.")]
            }
        };
        if !passing.is_empty() {
            let names = and_list(passing);
            sentences
                .push(format!("{names} could not be ranked, but could have made this log too."));
        }
        sentences
    }
}
