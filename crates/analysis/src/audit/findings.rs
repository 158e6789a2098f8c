//! From evidence to tests.

use super::cells::{Cell, overall, poisson_tail, worst};
use super::classes::Classes;
use super::contexts::{RunCount, position_start};
use super::evidence::{Evidence, SPANS, UNLIKELY, WAIT_BUCKETS, bucket_start};
use super::score::Tested;
use super::view::{Focus, Outcomes};
use super::{Drawn, Event, Finding, Observed, Test};
use crate::audit::log::{Form, Log};

/// The tests, each with its weight in sharing out the false alarms.
const TESTS: [(&str, f64); 10] = [
    ("rates", 50.0),
    ("pairs", 12.0),
    ("triples", 6.0),
    ("waits", 14.0),
    ("repeats", 6.0),
    ("evenness", 8.0),
    ("unlikely draws", 4.0),
    ("positions", 6.0),
    ("runs", 8.0),
    ("inputs", 6.0),
];

#[derive(Default)]
pub struct Findings {
    pub tests: Vec<Test>,
    pub rates: Vec<Observed>,
    pub repeats: Vec<Observed>,
    pub waits: Vec<Observed>,
    pub pairs: Vec<Observed>,
}

/// One view's evidence, with names for its numbers.
pub struct Reader<'a> {
    pub outcomes: Outcomes,
    pub tested: Tested,
    pub log: &'a Log,
}

/// A test's p-value, and what led to it.
type Trial = Option<(f64, Finding)>;

pub fn observed(event: Event, cell: &Cell) -> Observed {
    let Cell { trials, observed, expected, variance } = *cell;
    let sd = variance.max(0.0).sqrt();
    Observed { label: String::new(), trials, observed, expected, sd, event }
}

fn count(event: Event, cell: &Cell) -> Finding {
    Finding::Count { count: observed(event, cell), tail: None }
}

/// Tests each of `cells` by itself.
fn test_each(cells: &[Cell], event: impl Fn(usize) -> Event) -> Trial {
    let (p_value, place) = worst(cells.iter().enumerate())?;
    Some((p_value, count(event(place), &cells[place])))
}

impl Reader<'_> {
    fn evidence(&self) -> &Evidence {
        &self.tested.gathered.evidence
    }

    fn size(&self) -> usize {
        self.tested.groups.len()
    }

    fn group(&self, group: usize) -> Drawn {
        let outcome = self.tested.groups.outcomes[group % self.size()];
        outcome.map_or(Drawn::Rarer, |outcome| self.outcomes.names[outcome].clone())
    }

    fn draw(&self, outcome: usize) -> Event {
        Event::Draw { item: self.outcomes.names[outcome].clone(), after: Vec::new() }
    }

    /// The cell at `place`, among those for a draw and the `past` ones before it.
    fn sequence(&self, place: usize, past: u32) -> Event {
        let earlier = |back: u32| self.group(place / self.size().pow(back));
        Event::Draw { item: self.group(place), after: (1..=past).rev().map(earlier).collect() }
    }

    fn wait(&self, place: usize) -> Event {
        let bucket = place % WAIT_BUCKETS;
        Event::Wait {
            item: self.group(place / WAIT_BUCKETS),
            first_try: bucket_start(bucket) + 1,
            last_try: bucket_start(bucket + 1),
        }
    }

    /// Tests rows of `width` outcomes. Of two, each count mirrors the other, so only one is tested.
    fn test_rows(&self, cells: &[Cell], width: usize, event: impl Fn(usize) -> Event) -> Trial {
        let rates = &self.evidence().rates;
        let shown = match self.outcomes.focus {
            Focus::All => usize::from(rates[0].expected > rates[width - 1].expected),
            _ => 1,
        };
        let tested = cells.iter().enumerate().filter(|(place, _)| width != 2 || place % 2 == shown);
        let (p_value, place) = worst(tested)?;
        let p_value = overall(cells, width).map_or(p_value, |overall| 2.0 * overall.min(p_value));
        Some((p_value, count(event(place), &cells[place])))
    }

    fn test_rates(&self) -> Trial {
        let rates = &self.evidence().rates;
        let (p_value, mut finding) =
            self.test_rows(rates, rates.len(), |label| self.draw(label))?;
        if let (Finding::Count { tail, .. }, [a, b]) = (&mut finding, &rates[..]) {
            let rarer = if b.expected < a.expected { b } else { a };
            *tail = Some(rarer.tail());
        }
        Some((p_value, finding))
    }

    fn test_evenness(&self) -> Trial {
        let spans =
            self.evidence().leaning.iter().zip(SPANS).filter(|((_, variance), _)| *variance > 1.0);
        // A bet moves the sum by 2 at most.
        let tails: Vec<_> = spans
            .map(|(&(sum, variance), span)| {
                (poisson_tail(sum.abs() / 2.0, variance / 4.0), sum / variance.sqrt(), span)
            })
            .collect();
        let &(tail, deviations, span) = tails.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((2.0 * tail * tails.len() as f64, Finding::Leaning { span, deviations }))
    }

    fn test_positions(&self) -> Trial {
        self.test_rows(&self.tested.gathered.contexts.positions, self.size(), |place| {
            Event::AtPlaces {
                item: self.group(place),
                first: position_start(place / self.size()) + 1,
                last: position_start(place / self.size() + 1),
            }
        })
    }

    fn test_inputs(&self) -> Trial {
        self.test_rows(&self.tested.gathered.contexts.settings, self.size(), |place| {
            Event::AtInputs {
                item: self.group(place),
                inputs: self.log.settings().nth(place / self.size()).unwrap_or_default(),
            }
        })
    }

    /// Looks for one run that is far out, and for runs that differ more than luck would make them.
    fn test_runs(&self) -> Trial {
        let contexts = &self.tested.gathered.contexts;
        let RunCount { run, group, cell, tail } = contexts.worst_run?;
        let of_worst = 2.0 * tail * contexts.run_counts as f64;
        // Runs are independent and each excess has mean 0, so their own squares measure the noise.
        let excesses =
            contexts.excess.iter().enumerate().filter(|(_, (_, squares))| *squares > 0.0);
        let deviations =
            excesses.map(|(group, (sum, squares))| (group, (sum / squares.sqrt()).max(0.0)));
        let groups = deviations.clone().count() as f64;
        match deviations.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((group, deviations)) if groups * (-deviations.powi(2) / 2.0).exp() < of_worst => {
                let p_value = 2.0 * groups * (-deviations.powi(2) / 2.0).exp();
                Some((p_value, Finding::UnevenRuns { item: self.group(group), deviations }))
            }
            _ => {
                let event =
                    Event::InRun { item: self.group(group), run: self.log.run_name(run).into() };
                Some((2.0 * of_worst, count(event, &cell)))
            }
        }
    }

    /// The counts of a log of draws, or the total of one class in a log of drops.
    fn rates(&self, classes: &Classes, totals: &[f64]) -> Vec<Observed> {
        let cells = &self.evidence().rates;
        let counts =
            cells.iter().enumerate().map(|(outcome, cell)| observed(self.draw(outcome), cell));
        match &self.outcomes.focus {
            Focus::All if self.log.form == Form::Draws => counts.collect(),
            Focus::Class => counts.skip(1).collect(),
            Focus::All | Focus::Presence { .. } => Vec::new(),
            Focus::Amount { class, means } => {
                let moment = |power: i32| {
                    cells
                        .iter()
                        .zip(means)
                        .map(|(cell, mean)| cell.expected * mean.powi(power))
                        .sum::<f64>()
                };
                let trials = cells[0].trials;
                let variance = moment(2) - moment(1).powi(2) / trials;
                let total =
                    Cell { trials, observed: totals[*class], expected: moment(1), variance };
                vec![observed(classes.total(*class), &total)]
            }
        }
    }

    fn rarest_group(&self) -> usize {
        let expected = |group: usize| {
            let outcome = self.tested.groups.outcomes[group];
            outcome.map_or(0.0, |outcome| self.evidence().rates[outcome].expected)
        };
        let coming = (0..self.size()).filter(|&group| expected(group) > 0.0);
        coming.min_by(|&a, &b| expected(a).total_cmp(&expected(b))).unwrap_or(0)
    }

    /// In the order of `TESTS`.
    fn tests(&self) -> [Trial; TESTS.len()] {
        let Evidence { pairs, triples, waits, repeats, unlikely, .. } = self.evidence();
        [
            self.test_rates(),
            self.test_rows(pairs, self.size(), |place| self.sequence(place, 1)),
            self.test_rows(triples, self.size(), |place| self.sequence(place, 2)),
            test_each(waits, |place| self.wait(place)),
            test_each(repeats, |between| Event::Repeat { between })
                .filter(|_| matches!(self.outcomes.focus, Focus::All)),
            self.test_evenness(),
            test_each(std::slice::from_ref(unlikely), |_| Event::Unlikely { under: UNLIKELY }),
            self.test_positions(),
            self.test_runs(),
            self.test_inputs(),
        ]
    }
}

impl Findings {
    pub fn of(readers: &[Reader], classes: &Classes) -> Self {
        let log = classes.log;
        let totals = if log.form == Form::Hauls { classes.totals() } else { Vec::new() };
        let mut findings = Self {
            tests: strongest_tests(readers, log),
            rates: readers.iter().flat_map(|reader| reader.rates(classes, &totals)).collect(),
            ..Self::default()
        };
        let has_one_rarest = log.form == Form::Draws || classes.len() == 1;
        let Some(reader) = readers.last().filter(|_| has_one_rarest) else { return findings };
        let Evidence { pairs, waits, repeats, .. } = reader.evidence();
        let first = reader.rarest_group() * WAIT_BUCKETS;
        findings.waits =
            tried(&waits[first..][..WAIT_BUCKETS], |bucket| reader.wait(first + bucket));
        if matches!(reader.outcomes.focus, Focus::All) {
            findings.repeats = tried(repeats, |between| Event::Repeat { between });
            findings.pairs = tried(pairs, |place| reader.sequence(place, 1));
        }
        findings
    }

    /// Leaves these tests only a share of the false alarms.
    pub fn with_share(mut self, share: f64) -> Self {
        for test in &mut self.tests {
            test.p_value = (test.p_value / share).min(1.0);
        }
        self
    }
}

/// Each test at its strongest over all the views that were followed, allowing for their number.
fn strongest_tests(readers: &[Reader], log: &Log) -> Vec<Test> {
    let results: Vec<_> = readers.iter().map(Reader::tests).collect();
    let applies = [[true; 8].as_slice(), &[log.runs() > 1, log.settings().len() > 1]].concat();
    let applying = || TESTS.into_iter().enumerate().filter(|&(place, _)| applies[place]);
    let total: f64 = applying().map(|(_, (_, weight))| weight).sum();
    let mut tests = Vec::new();
    for (place, (name, weight)) in applying() {
        let made = results.iter().filter_map(|tests| tests[place].clone());
        if let Some((p_value, strongest)) = made.min_by(|a, b| a.0.total_cmp(&b.0)) {
            tests.push(Test::new(name, p_value * readers.len() as f64 * total / weight, strongest));
        }
    }
    tests
}

/// The cells that had any trials.
fn tried(cells: &[Cell], event: impl Fn(usize) -> Event) -> Vec<Observed> {
    let tried = cells.iter().enumerate().filter(|(_, cell)| cell.trials > 0.0);
    tried.map(|(place, cell)| observed(event(place), cell)).collect()
}
