//! An audit's verdict, and what it rests on.

use super::findings::{THE_SPEC, counted, finding, in_words};
use super::{Worded, reading};
use crate::audit::{Doubt, Finding, Power, Shares};
use crate::report::words::{and_list, named, number, one_in, percent, plural};
use crate::{Audit, FALSE_ALARMS, Observed, Per, Scope, Test, Verdict};
use fairdraw_spec::flags::flag;
use fairdraw_spec::text::or_list;
use indexmap::IndexSet;

/// The most findings in a summary.
const FINDINGS: usize = 3;
/// In standard deviations.
const FAR_OUT: f64 = 4.0;

impl Worded for Audit {
    fn worded(mut self) -> Self {
        for test in &mut self.tests {
            test.finding = finding(&test.strongest, THE_SPEC);
        }
        for counts in [&mut self.rates, &mut self.repeats, &mut self.waits, &mut self.pairs] {
            for count in counts.iter_mut() {
                count.label = in_words(&count.event);
            }
        }
        self.summary = match self.one_count() {
            Some((count, tail)) => vec![self.luck(count, tail)],
            None if self.verdict == Verdict::Consistent => self.good_news(),
            None => self.bad_news(),
        };
        self.notes = reading::sentences(self.reading.as_ref());
        self.notes.extend(self.has_memory.then(|| starts(self.starts)));
        self.notes.extend(self.how());
        self
    }
}

impl Audit {
    /// Where the log is only "k of n": that count, and the chance of one so far out.
    pub(crate) fn one_count(&self) -> Option<(&Observed, f64)> {
        match &self.tests[..] {
            [Test { strongest: Finding::Count { count, tail }, .. }]
                if self.reading.is_none() && !self.has_order =>
            {
                Some((count, (*tail)?))
            }
            _ => None,
        }
    }

    /// The tests that failed, the clearest first.
    pub(super) fn failed(&self) -> Vec<&Test> {
        let mut failed =
            Vec::from_iter(self.tests.iter().filter(|test| test.p_value <= FALSE_ALARMS));
        failed.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        failed
    }

    fn luck(&self, count: &Observed, tail: f64) -> String {
        let is_short = count.observed < count.expected;
        let (luck, side) = if is_short { ("unlucky", "few") } else { ("lucky", "many") };
        let item = named(&in_words(&count.event));
        let seen = format!("{} in {} for {item}", number(count.observed), number(count.trials));
        let usual = format!("where {} gives {} on average", self.spec, number(count.expected));
        let up_to = if self.has_memory { "up to " } else { "" };
        let players = match tail {
            ..1e-9 => "under 1 player in a billion gets".into(),
            ..0.01 => format!("{up_to}{} players gets", one_in(tail)),
            _ => format!("{up_to}{} of players get", percent(tail)),
        };
        let judgement = match tail {
            ..1e-6 => format!("Inconsistent: {seen} is too {side} to put down to luck"),
            _ if self.verdict == Verdict::Inconsistent => format!(
                "Inconsistent: {seen} is {luck} enough to doubt the rate, unless that is why you looked"
            ),
            0.3.. => return format!("Consistent: {seen} is about as expected, {usual}."),
            0.05.. => format!("Consistent: {seen} is {luck}, but nothing strange"),
            _ => format!("Consistent: {seen} is very {luck}, but it does happen"),
        };
        format!("{judgement}: {players} so {side}, {usual}.")
    }

    fn data(&self) -> String {
        let draws = plural(self.draws as f64, self.per);
        if self.runs > 1 {
            format!("{draws} in {}", plural(self.runs as f64, "run"))
        } else {
            draws
        }
    }

    /// Whether the rule is a fair die, or like one.
    fn is_even(&self) -> bool {
        let is_as_first =
            |rate: &Observed| (rate.expected - self.rates[0].expected).abs() < 1e-9 * rate.expected;
        !self.has_memory
            && !self.is_partial
            && self.rates.len() > 1
            && self.rates.iter().all(is_as_first)
    }

    fn good_news(&self) -> Vec<String> {
        let spec = &self.spec;
        let data = self.data();
        let mut sentences = vec![match self.draws_tested < self.draws {
            true => format!(
                "Consistent in part: of these {data}, {} were tested, and {spec} could have produced those.",
                number(self.draws_tested as f64)
            ),
            false if self.is_even() => {
                format!("Consistent: {spec} could have produced these {data}, so they look fair.")
            }
            false => format!("Consistent: {spec} could have produced these {data}."),
        }];
        // With a memory, what is expected depends on the log itself, which takes explaining.
        if self.is_partial && self.rates.len() <= FINDINGS && !(self.has_memory && self.has_order) {
            sentences.extend(self.rates.iter().map(|rate| counted(rate, THE_SPEC)));
        }
        if !self.has_order {
            sentences.push("A tally has no order, so only its amounts were tested.".into());
        }
        if !self.items_untested.is_empty() {
            sentences.push(format!("Nothing was tested of {}.", or_list(&self.items_untested)));
        }
        sentences.extend(self.power.as_ref().map(not_proof));
        sentences
    }

    fn bad_news(&self) -> Vec<String> {
        let spec = &self.spec;
        let data = self.data();
        let failed = self.failed();
        let is_simulated = |test: &&Test| matches!(test.strongest, Finding::SimulatedCount { .. });
        let rarity = match self.p_value {
            ..1e-9 => "under 1 in a billion".into(),
            p_value if failed.first().is_some_and(is_simulated) => {
                format!("{} at most", one_in(p_value))
            }
            p_value => format!("about {}", one_in(p_value)),
        };
        let first = self.impossible.iter().take(5).map(|draw| match &*draw.item {
            "" => format!("a try that gave nothing by row {}", draw.row),
            item => format!("{item} in row {}", draw.row),
        });
        let mut sentences = vec![match self.impossible_count {
            0 if self.is_even() => format!(
                "Inconsistent: these {data} do not look fair, as the chance that {spec} gives anything so far out is {rarity}."
            ),
            0 => format!(
                "Inconsistent: the chance that {spec} gives anything as far out as these {data} is {rarity}."
            ),
            count => format!(
                "Inconsistent: of these {data}, {spec} cannot have made {}, starting with {}.",
                number(count as f64),
                and_list(IndexSet::<String>::from_iter(first))
            ),
        }];
        sentences.extend(self.doubts.iter().map(doubt));
        let total = self.oddest_total().map(|total| counted(total, THE_SPEC));
        let findings = failed.iter().map(|test| test.finding.clone());
        let findings = IndexSet::<String>::from_iter(total.clone().into_iter().chain(findings));
        // Where a total is far out, much else follows from that.
        sentences.extend(findings.into_iter().take(if total.is_some() { 1 } else { FINDINGS }));
        sentences
    }

    /// Of a log of drops: the item whose total is furthest out, if that is beyond doubt.
    fn oddest_total(&self) -> Option<&Observed> {
        let deviations = |rate: &Observed| (rate.observed - rate.expected).abs() / rate.sd.max(1.0);
        let oddest = self.rates.iter().max_by(|a, b| deviations(a).total_cmp(&deviations(b)))?;
        (self.per == Per::Drop && self.has_order && deviations(oddest) > FAR_OUT).then_some(oddest)
    }

    /// What was too big to follow, and what was done instead.
    fn how(&self) -> Vec<String> {
        let simulated = self.tests.iter().find_map(|test| match test.strongest {
            Finding::SimulatedCount { logs, .. } => Some(logs),
            _ => None,
        });
        let part = match self.method {
            Scope::Simulated if self.draws_tested < self.draws => {
                format!(
                    "{} {}s, from runs all through the log, were",
                    number(self.draws_tested as f64),
                    self.per
                )
            }
            Scope::Simulated => "the log was".into(),
            Scope::Whole | Scope::Reduced => "some totals were".into(),
        };
        let reduced = "The chain is too big to follow whole, so each item was followed by itself.";
        let mut notes = Vec::from_iter((self.method == Scope::Reduced).then(|| reduced.into()));
        notes.extend(simulated.map(|logs| {
            format!(
                "The chain is too big to follow, so {part} compared with {logs} simulated logs. \
                 Single impossible draws go unnoticed there."
            )
        }));
        notes
    }
}

fn doubt(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Backwards => format!(
            "Read from its other end, the log is consistent. If the file's order is the cause, say \
             which end is newest with {} or {}.",
            flag("--reverse"),
            flag("--no-reverse")
        ),
        Doubt::NoQuantities => format!(
            "The log gives no quantities, and is consistent in what each drop held. Name their \
             column with {}, or if they were not written down, add {}.",
            flag("--count"),
            flag("--count none")
        ),
        Doubt::NoMisses(miss) => format!(
            "The log has no {miss:?} at all. If only successes were written down, add a column that \
             counts the tries, or use {}.",
            flag("--seen")
        ),
        Doubt::LateStart => "If the count began before the log did, add a first row that says \
             \"start\" beside the count at which you began to watch."
            .into(),
        Doubt::SplitDrops => format!(
            "If several rows make one drop, name the column that numbers the drops with {}.",
            flag("--tries")
        ),
        Doubt::SeveralRuns(columns) => format!(
            "If the log holds several games, tell them apart with {}.",
            flag(&columns.first().map_or("--by".into(), |column| format!("--by {column}")))
        ),
        Doubt::Slips => format!(
            "If a few draws may have been written down wrongly, say how many with {}.",
            flag("--slips")
        ),
    }
}

fn not_proof(Power { typical, rarest }: &Power) -> String {
    if typical.bias > 1.0 {
        return "That is not proof: this is so little data that even a doubled rate could go unnoticed.".into();
    }
    let rarer = if rarest.bias > 1.0 {
        format!(", or a doubled one for {}", named(&in_words(&rarest.event)))
    } else if rarest.bias > 1.2 * typical.bias {
        format!(", or {} for {}", percent(rarest.bias), named(&in_words(&rarest.event)))
    } else {
        String::new()
    };
    format!(
        "That is not proof: this much data could miss a rate that is off by up to {} of itself \
         for {}{rarer}.",
        percent(typical.bias),
        named(&in_words(&typical.event)),
    )
}

fn starts(Shares { fresh, in_start_up }: Shares) -> String {
    let kinds = [
        (fresh, "look like fresh starts"),
        (in_start_up, "seem to begin during the spec's start-up"),
    ];
    let found = kinds.iter().filter(|(share, _)| *share >= 0.005);
    let found = Vec::from_iter(found.map(|(share, kind)| format!("{} {kind}", percent(*share))));
    match fresh {
        0.995.. => "The tests take each run to start where the spec does.".into(),
        _ if found.is_empty() => {
            "Each run was taken to start at an unknown moment of a long game.".into()
        }
        _ => format!("Of the runs, about {}. The tests allow for that.", and_list(found)),
    }
}
