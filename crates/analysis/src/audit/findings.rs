//! From evidence to tests.

use super::cells::{Cell, overall, poisson_tail, worst};
use super::classes::Classes;
use super::evidence::{Evidence, SPANS, UNLIKELY, WAIT_BUCKETS, bucket_start};
use super::score::Score;
use super::{Drawn, Event, FALSE_ALARMS, Finding, Observed, Test};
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

/// A test's p-value, and what led to it.
type Tested = Option<(f64, Finding)>;

fn observed(event: Event, cell: &Cell) -> Observed {
    let Cell { trials, observed, expected, variance } = *cell;
    let sd = variance.max(0.0).sqrt();
    Observed { label: String::new(), trials, observed, expected, sd, event }
}

/// Tests each of `cells` by itself.
fn test_each(cells: &[Cell], event: impl Fn(usize) -> Event) -> Tested {
    let (p_value, place) = worst(cells.iter().enumerate())?;
    Some((p_value, Finding::Count { count: observed(event(place), &cells[place]), tail: None }))
}

impl Reader<'_> {
    fn label(&self, label: usize) -> Drawn {
        match (self.score.only, label) {
            (None, class) | (Some(class), 1) => Drawn::Item(self.classes.name(class).into()),
            _ => Drawn::Another,
        }
    }

    fn size(&self) -> usize {
        self.score.groups.labels.len()
    }

    fn group(&self, group: usize) -> Drawn {
        let label = self.score.groups.labels[group % self.size()];
        label.map_or(Drawn::Rarer, |label| self.label(label as usize))
    }

    fn draw(&self, label: usize) -> Event {
        Event::Draw { item: self.label(label), after: Vec::new() }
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
    fn test_rows(&self, cells: &[Cell], width: usize, event: impl Fn(usize) -> Event) -> Tested {
        let rates = &self.evidence.rates;
        let shown = match self.score.only {
            Some(_) => 1,
            None => usize::from(rates[0].expected > rates[width - 1].expected),
        };
        let tested = cells.iter().enumerate().filter(|(place, _)| width != 2 || place % 2 == shown);
        let (p_value, place) = worst(tested)?;
        let p_value = overall(cells, width).map_or(p_value, |overall| 2.0 * overall.min(p_value));
        Some((p_value, Finding::Count { count: observed(event(place), &cells[place]), tail: None }))
    }

    fn test_rates(&self) -> Tested {
        let rates = &self.evidence.rates;
        let (p_value, mut finding) =
            self.test_rows(rates, rates.len(), |label| self.draw(label))?;
        if let (Finding::Count { tail, .. }, [a, b]) = (&mut finding, &rates[..]) {
            let rarer = if b.expected < a.expected { b } else { a };
            *tail = Some(rarer.tail());
        }
        Some((p_value, finding))
    }

    fn test_evenness(&self) -> Tested {
        let spans =
            self.evidence.leaning.iter().zip(SPANS).filter(|((_, variance), _)| *variance > 1.0);
        // A bet moves the sum by 2 at most.
        let tails: Vec<_> = spans
            .map(|(&(sum, variance), span)| {
                (poisson_tail(sum.abs() / 2.0, variance / 4.0), sum / variance.sqrt(), span)
            })
            .collect();
        let &(tail, deviations, span) = tails.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((2.0 * tail * tails.len() as f64, Finding::Leaning { span, deviations }))
    }

    /// Where one class is followed, the rate of all the others is left out.
    fn rates(&self) -> impl Iterator<Item = Observed> {
        let cells = self.evidence.rates.iter().enumerate().skip(self.score.only.is_some().into());
        cells.map(|(label, cell)| observed(self.draw(label), cell))
    }

    fn rarest_group(&self) -> usize {
        let expected = |group: usize| {
            let label = self.score.groups.labels[group];
            label.map_or(0.0, |label| self.evidence.rates[label as usize].expected)
        };
        let coming = (0..self.size()).filter(|&group| expected(group) > 0.0);
        coming.min_by(|&a, &b| expected(a).total_cmp(&expected(b))).unwrap_or(0)
    }

    /// In the order of `TESTS`.
    fn tests(&self) -> [Tested; 7] {
        let Evidence { pairs, triples, waits, repeats, unlikely, .. } = self.evidence;
        [
            self.test_rates(),
            self.test_rows(pairs, self.size(), |place| self.sequence(place, 1)),
            self.test_rows(triples, self.size(), |place| self.sequence(place, 2)),
            test_each(waits, |place| self.wait(place)),
            test_each(repeats, |between| Event::Repeat { between })
                .filter(|_| self.score.only.is_none()),
            self.test_evenness(),
            test_each(std::slice::from_ref(unlikely), |_| Event::Unlikely { under: UNLIKELY }),
        ]
    }
}

impl Findings {
    pub fn of(scores: &[Score], classes: &Classes) -> Self {
        let mut readers = Vec::new();
        for score in scores {
            if let Some(evidence) = &score.evidence {
                readers.push(Reader { score, evidence, classes });
            }
        }
        let mut findings = Self {
            tests: strongest_tests(&readers),
            rates: readers.iter().flat_map(Reader::rates).collect(),
            ..Self::default()
        };
        let Some(reader) = readers.last() else { return findings };
        let Evidence { pairs, waits, repeats, .. } = reader.evidence;
        let first = reader.rarest_group() * WAIT_BUCKETS;
        findings.waits =
            tried(&waits[first..][..WAIT_BUCKETS], |bucket| reader.wait(first + bucket));
        if reader.score.only.is_none() {
            findings.repeats = tried(repeats, |between| Event::Repeat { between });
            findings.pairs = tried(pairs, |place| reader.sequence(place, 1));
        }
        findings
    }
}

/// Each test at its strongest over all the chains that were followed, allowing for their number.
fn strongest_tests(readers: &[Reader]) -> Vec<Test> {
    let results: Vec<_> = readers.iter().map(Reader::tests).collect();
    let mut tests = Vec::new();
    for (place, (name, weight)) in TESTS.into_iter().enumerate() {
        let made = results.iter().filter_map(|tests| tests[place].clone());
        if let Some((p_value, strongest)) = made.min_by(|a, b| a.0.total_cmp(&b.0)) {
            let p_value = (p_value * readers.len() as f64 / weight).min(1.0);
            tests.push(Test { name, p_value, finding: String::new(), strongest });
        }
    }
    tests
}

/// The cells that had any trials.
fn tried(cells: &[Cell], event: impl Fn(usize) -> Event) -> Vec<Observed> {
    let tried = cells.iter().enumerate().filter(|(_, cell)| cell.trials > 0.0);
    tried.map(|(place, cell)| observed(event(place), cell)).collect()
}

/// What a log is long enough to catch, 9 times in 10.
#[derive(Clone, Debug)]
pub struct Power {
    pub typical: Detectable,
    pub rarest: Detectable,
}

/// A relative change in the rate of an event.
#[derive(Clone, Debug)]
pub struct Detectable {
    pub event: Event,
    pub bias: f64,
}

impl Power {
    /// A shift in one count is caught 9 times in 10 when it is 1.28 deviations past the test's line.
    pub(super) fn of(rates: &[Observed]) -> Option<Self> {
        let mut rates: Vec<&Observed> =
            rates.iter().filter(|rate| rate.expected > 0.0 && rate.sd > 0.0).collect();
        rates.sort_by(|a, b| a.expected.total_cmp(&b.expected));
        let rarest = *rates.first()?;
        let level = FALSE_ALARMS * TESTS[0].1 / 4.0 / rates.len() as f64;
        let line = Normal::standard().inverse_cdf(1.0 - level) + 1.28;
        // The second term allows for the skew of small counts.
        let detectable = |rate: &Observed| Detectable {
            event: rate.event.clone(),
            bias: (line * rate.sd + line * line / 4.0) / rate.expected,
        };
        Some(Self { typical: detectable(rates[(rates.len() - 1) / 2]), rarest: detectable(rarest) })
    }
}
