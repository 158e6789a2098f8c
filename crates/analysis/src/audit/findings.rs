//! From evidence to tests.

use super::cells::{Cell, overall, poisson_tail, worst};
use super::classes::Classes;
use super::evidence::{Evidence, SPANS, UNLIKELY, WAIT_BUCKETS, bucket_start};
use super::score::Score;
use super::{Event, FALSE_ALARMS, Finding, Observed, Subject, Test};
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
    fn mark(&self, mark: usize) -> Subject {
        match (self.score.only, mark) {
            (None, class) | (Some(class), 1) => Subject::Item(self.classes.name(class).into()),
            _ => Subject::Another,
        }
    }

    fn size(&self) -> usize {
        self.score.groups.marks.len()
    }

    fn group(&self, group: usize) -> Subject {
        let mark = self.score.groups.marks[group % self.size()];
        mark.map_or(Subject::Rarer, |mark| self.mark(mark as usize))
    }

    fn draw(&self, mark: usize) -> Event {
        Event::Draw { item: self.mark(mark), after: Vec::new() }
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
        let (p_value, mut finding) = self.test_rows(rates, rates.len(), |mark| self.draw(mark))?;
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
        let readers: Vec<_> = scores
            .iter()
            .filter_map(|score| Some(Reader { score, evidence: score.evidence.as_ref()?, classes }))
            .collect();
        let results: Vec<_> = readers.iter().map(Reader::tests).collect();
        let test = |(place, (name, weight)): (usize, (&'static str, f64))| {
            let (p_value, strongest) = results
                .iter()
                .filter_map(|r| r[place].clone())
                .min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(Test {
                name,
                p_value: (p_value * readers.len() as f64 / weight).min(1.0),
                finding: String::new(),
                strongest,
            })
        };
        let mut findings = Self {
            tests: TESTS.into_iter().enumerate().filter_map(test).collect(),
            ..Self::default()
        };
        for reader in &readers {
            let rates =
                reader.evidence.rates.iter().enumerate().skip(reader.score.only.is_some().into());
            findings.rates.extend(rates.map(|(mark, cell)| observed(reader.draw(mark), cell)));
        }
        let Some(reader) = readers.last() else { return findings };
        let (Evidence { rates, pairs, waits, repeats, .. }, size) =
            (reader.evidence, reader.size());
        let listed = |cells: &[Cell], first: usize, event: &dyn Fn(usize) -> Event| {
            cells
                .iter()
                .zip(first..)
                .filter(|(cell, _)| cell.trials > 0.0)
                .map(|(cell, n)| observed(event(n), cell))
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
            listed(&waits[first..][..WAIT_BUCKETS], first, &|place| reader.wait(place));
        if reader.score.only.is_none() {
            findings.repeats = listed(repeats, 0, &|between| Event::Repeat { between });
            findings.pairs = listed(pairs, 0, &|place| reader.sequence(place, 1));
        }
        findings
    }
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
