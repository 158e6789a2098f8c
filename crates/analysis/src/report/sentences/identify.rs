use super::Worded;
use crate::audit::CLEAR;
use crate::report::words::{and_list, number, percent};
use crate::{Candidate, Identification, Verdict};

impl Worded for Identification {
    fn worded(self) -> Self {
        Self { summary: self.sentences(), ..self }
    }
}

impl Identification {
    fn sentences(&self) -> Vec<String> {
        let chance = |candidate: &Candidate| match candidate.probability.unwrap_or(0.0) {
            0.999.. => format!("{} (over 99.9%)", candidate.name),
            probability => format!("{} ({})", candidate.name, percent(probability)),
        };
        let passing: Vec<_> = self
            .unranked
            .iter()
            .filter(|c| c.verdict == Some(Verdict::Consistent))
            .map(|c| &c.name)
            .collect();
        let mut sentences = match &self.candidates[..] {
            [] => vec!["No candidate could be ranked.".into()],
            [best, ..] if !self.fits => {
                let scope =
                    if passing.is_empty() { "Nothing fits" } else { "No ranked candidate fits" };
                vec![format!("{scope}: even the best, {}, fails its audit.", best.name)]
            }
            [best, second, ..] if best.probability < Some(CLEAR) => vec![
                format!("This log cannot separate {} from {}.", chance(best), chance(second)),
                self.more_draws.map_or(
                    "They are so alike that more draws may not help.".into(),
                    |draws| {
                        let unit = 10f64.powf(draws.log10().floor() - 1.0).max(1.0);
                        format!("About {} more draws should.", number((draws / unit).ceil() * unit))
                    },
                ),
            ],
            [best, ..] => vec![format!(
                "The log most probably comes from {}, which passes its audit.",
                chance(best)
            )],
        };
        sentences.extend((!passing.is_empty()).then(|| {
            format!("{} could not be ranked, but could have made this log too.", and_list(passing))
        }));
        sentences
    }
}
