//! From evidence to tests and sentences.

use super::cells::{Cell, overall, poisson_tail, worst};
use super::classes::Classes;
use super::evidence::{Evidence, SPANS, UNLIKELY, WAIT_BUCKETS, bucket_start};
use super::score::Score;
use super::{Audit, FALSE_ALARMS, Observed, Scope, Test, Verdict};
use crate::report::words::{and_list, number, one_in, percent, plural, precise_percent};
use statrs::distribution::{ContinuousCDF, Normal};

/// Each test's share of the false alarms. They total 1, so the rate holds for all of them together.
const TESTS: [(&str, f64); 7] = [
    ("rates", 0.5),
    ("pairs", 0.12),
    ("triples", 0.06),
    ("waits", 0.14),
    ("repeats", 0.06),
    ("evenness", 0.08),
    ("unlikely draws", 0.04),
];

#[derive(Default)]
pub struct Findings {
    pub tests: Vec<Test>,
    pub rates: Vec<Observed>,
    pub repeats: Vec<Observed>,
    pub waits: Vec<Observed>,
    pub pairs: Vec<Observed>,
}

/// One score's evidence, with names for its numbers.
struct Reader<'a> {
    score: &'a Score,
    evidence: &'a Evidence,
    classes: &'a Classes<'a>,
}

fn observed(label: String, cell: &Cell) -> Observed {
    let Cell { trials, observed, expected, variance } = *cell;
    Observed { label, trials, observed, expected, sd: variance.max(0.0).sqrt() }
}

fn times(cell: &Cell) -> String {
    let (seen, due) = (percent(cell.observed / cell.trials), percent(cell.expected / cell.trials));
    format!(
        "{} in {} ({seen}), where the spec expects {} ({due})",
        plural(cell.observed, "time"),
        number(cell.trials),
        number(cell.expected)
    )
}

impl Reader<'_> {
    fn mark(&self, mark: usize) -> &str {
        match (self.score.only, mark) {
            (None, class) | (Some(class), 1) => self.classes.name(class),
            _ => "another item",
        }
    }

    fn size(&self) -> usize {
        self.score.groups.marks.len()
    }

    fn group(&self, group: usize) -> &str {
        self.score.groups.marks[group % self.size()]
            .map_or("a rarer item", |mark| self.mark(mark as usize))
    }

    fn wait_label(&self, place: usize) -> String {
        let (first, last) =
            (bucket_start(place % WAIT_BUCKETS) + 1, bucket_start(place % WAIT_BUCKETS + 1));
        let tries =
            if first == last { format!("try {first}") } else { format!("tries {first} to {last}") };
        format!("{} on {tries} since the last", self.group(place / WAIT_BUCKETS))
    }

    fn repeat_label(&self, lag: usize) -> String {
        match lag {
            0 => "the same item twice running".into(),
            _ => format!("the same item again with {} between", plural(lag as f64, "other")),
        }
    }

    /// Of two outcomes, each count mirrors the other, so only the rarer is tested.
    fn rows(
        &self,
        cells: &[Cell],
        width: usize,
        label: impl Fn(usize) -> String,
    ) -> Option<(f64, String)> {
        let shown = self.score.only.map_or_else(
            || {
                usize::from(
                    self.evidence.rates[0].expected > self.evidence.rates[width - 1].expected,
                )
            },
            |_| 1,
        );
        let (p_value, place) =
            worst(cells.iter().enumerate().filter(|(place, _)| width != 2 || place % 2 == shown))?;
        let p_value = overall(cells, width).map_or(p_value, |overall| 2.0 * overall.min(p_value));
        Some((p_value, format!("{} {}.", label(place), times(&cells[place]))))
    }

    fn single(&self, cells: &[Cell], label: impl Fn(usize) -> String) -> Option<(f64, String)> {
        let (p_value, place) = worst(cells.iter().enumerate())?;
        Some((p_value, format!("The log has {} {}.", label(place), times(&cells[place]))))
    }

    fn evenness(&self) -> Option<(f64, String)> {
        let spans =
            self.evidence.leaning.iter().zip(SPANS).filter(|((_, variance), _)| *variance > 1.0);
        // A bet moves the sum by 2 at most.
        let tails: Vec<_> = spans
            .map(|(&(sum, variance), span)| {
                (poisson_tail(sum.abs() / 2.0, variance / 4.0), sum, variance, span)
            })
            .collect();
        let &(tail, sum, variance, span) = tails.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (how, likely) = if sum < 0.0 { ("more even", "less") } else { ("streakier", "more") };
        let finding = format!(
            "Over stretches of about {span} draws, the log is {how} than the spec: an item that has \
             lately been ahead comes {likely} often than it should, by {} times the usual noise.",
            number(sum.abs() / variance.sqrt())
        );
        Some((2.0 * tail * tails.len() as f64, finding))
    }

    /// In the order of `TESTS`.
    fn tests(&self) -> [Option<(f64, String)>; 7] {
        let (Evidence { rates, pairs, triples, waits, repeats, unlikely, .. }, size) =
            (self.evidence, self.size());
        let rate_test = self
            .rows(rates, rates.len(), |mark| format!("{} came", self.mark(mark)))
            .map(|(p_value, finding)| {
                let lone = rates
                    .iter()
                    .min_by(|a, b| a.expected.total_cmp(&b.expected))
                    .filter(|cell| rates.len() == 2 && cell.tail() > 1e-6);
                let side = |cell: &Cell| if cell.observed < cell.expected { "few" } else { "many" };
                let chance = lone.map(|cell| {
                    format!(" The chance of so {} is {}.", side(cell), precise_percent(cell.tail()))
                });
                (p_value, finding + &chance.unwrap_or_default())
            });
        [
            rate_test,
            self.rows(pairs, size, |n| {
                format!("After {}, {} came", self.group(n / size), self.group(n))
            }),
            self.rows(triples, size, |n| {
                format!(
                    "After {} then {}, {} came",
                    self.group(n / size / size),
                    self.group(n / size),
                    self.group(n)
                )
            }),
            self.single(waits, |place| self.wait_label(place)),
            self.single(repeats, |lag| self.repeat_label(lag))
                .filter(|_| self.score.only.is_none()),
            self.evenness(),
            self.single(std::slice::from_ref(unlikely), |_| {
                format!("a draw whose chance was under {}", percent(UNLIKELY))
            }),
        ]
    }
}

impl Findings {
    pub fn of(scores: &[Score], classes: &Classes) -> Self {
        let readers: Vec<_> = scores
            .iter()
            .filter_map(|score| Some(Reader { score, evidence: score.evidence.as_ref()?, classes }))
            .collect();
        let results: Vec<_> = readers.iter().map(Reader::tests).collect();
        let test = |(place, (name, weight)): (usize, (&'static str, f64))| {
            let (p_value, finding) = results
                .iter()
                .filter_map(|r| r[place].clone())
                .min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(Test {
                name,
                p_value: (p_value * readers.len() as f64 / weight).min(1.0),
                finding,
            })
        };
        let mut findings = Self {
            tests: TESTS.into_iter().enumerate().filter_map(test).collect(),
            ..Self::default()
        };
        for reader in &readers {
            let rates =
                reader.evidence.rates.iter().enumerate().skip(reader.score.only.is_some().into());
            findings
                .rates
                .extend(rates.map(|(mark, cell)| observed(reader.mark(mark).into(), cell)));
        }
        let Some(reader) = readers.last() else { return findings };
        let (Evidence { rates, pairs, waits, repeats, .. }, size) =
            (reader.evidence, reader.size());
        let listed = |cells: &[Cell], first: usize, label: &dyn Fn(usize) -> String| {
            cells
                .iter()
                .zip(first..)
                .filter(|(cell, _)| cell.trials > 0.0)
                .map(|(cell, n)| observed(label(n), cell))
                .collect()
        };
        let expected = |group: usize| {
            reader.score.groups.marks[group].map_or(0.0, |mark| rates[mark as usize].expected)
        };
        let rarest = (0..size)
            .filter(|&group| expected(group) > 0.0)
            .min_by(|&a, &b| expected(a).total_cmp(&expected(b)));
        let first = rarest.unwrap_or(0) * WAIT_BUCKETS;
        findings.waits =
            listed(&waits[first..][..WAIT_BUCKETS], first, &|place| reader.wait_label(place));
        if reader.score.only.is_none() {
            findings.repeats = listed(repeats, 0, &|lag| reader.repeat_label(lag));
            findings.pairs = listed(pairs, 0, &|n| {
                format!("{} after {}", reader.group(n), reader.group(n / size))
            });
        }
        findings
    }
}

impl Audit {
    /// Writes the sentences. `followed` is how many chains were run.
    pub(super) fn explain(&mut self, fresh: f64, followed: usize) {
        let data =
            format!("{} in {}", plural(self.draws as f64, "draw"), plural(self.runs as f64, "run"));
        let mut failed: Vec<&Test> =
            self.tests.iter().filter(|test| test.p_value <= FALSE_ALARMS).collect();
        failed.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        self.summary = match self.verdict {
            Verdict::Consistent => {
                vec![format!("Consistent: {} could have produced these {data}.", self.spec)]
            }
            Verdict::Inconsistent if self.impossible.is_empty() => {
                let rarity = if self.p_value < 1e-9 {
                    "under 1 in a billion".into()
                } else {
                    format!("about {}", one_in(self.p_value))
                };
                vec![format!(
                    "Inconsistent: the chance that {} gives anything as far out as these {data} is {rarity}.",
                    self.spec
                )]
            }
            Verdict::Inconsistent => {
                let first = self
                    .impossible
                    .iter()
                    .take(5)
                    .map(|draw| format!("{} in row {}", draw.item, draw.row));
                let count = number(self.impossible_count as f64);
                let single = if self.runs == 1 {
                    "If the log holds several games, tell them apart with --by. "
                } else {
                    ""
                };
                vec![
                    format!(
                        "Inconsistent: of these {data}, {} cannot have made {count}, starting with {}.",
                        self.spec,
                        and_list(first)
                    ),
                    format!(
                        "{single}If the newest draw comes first, add --reverse. If a few draws may have been written down wrongly, say how many with --slips."
                    ),
                ]
            }
        };
        self.summary.extend(failed.iter().take(3).map(|test| test.finding.clone()));
        self.explain_power();
        self.notes.push(match fresh {
            0.0 => "Each run was taken to start at an unknown moment of a long game.".into(),
            1.0 => "The tests take each run to start where the spec does.".into(),
            _ => format!(
                "About {} of the runs look like fresh starts, and the tests allow for that.",
                percent(fresh)
            ),
        });
        self.notes.extend(match self.method {
            Scope::Whole => None,
            Scope::Reduced => Some(format!("The chain is too big to follow whole, so {followed} items were each followed against all the others.")),
            Scope::Simulated => Some(super::by_simulation::note(self.draws)),
        });
    }

    /// A shift in one count is caught 9 times in 10 when it is 1.28 deviations past the test's line.
    fn explain_power(&mut self) {
        let mut rates: Vec<&Observed> =
            self.rates.iter().filter(|rate| rate.expected > 0.0 && rate.sd > 0.0).collect();
        rates.sort_by(|a, b| a.expected.total_cmp(&b.expected));
        let (Some(&rarest), Some(&typical)) =
            (rates.first(), rates.get(rates.len().saturating_sub(1) / 2))
        else {
            return;
        };
        let line = Normal::standard()
            .inverse_cdf(1.0 - FALSE_ALARMS * TESTS[0].1 / 4.0 / rates.len() as f64)
            + 1.28;
        // The second term allows for the skew of small counts.
        let bias = |rate: &Observed| (line * rate.sd + line * line / 4.0) / rate.expected;
        let detectable = bias(typical);
        let rarer = (bias(rarest) > 1.2 * detectable)
            .then(|| format!(", or {} for {}", percent(bias(rarest)), rarest.label));
        if self.verdict == Verdict::Consistent {
            self.summary.push(format!(
                "That is not proof: this much data could miss a rate that is off by up to {} of itself for {}{}.",
                percent(detectable),
                typical.label,
                rarer.unwrap_or_default()
            ));
        }
        self.detectable_bias = Some(detectable);
    }
}
