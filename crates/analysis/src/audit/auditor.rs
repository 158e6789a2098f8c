//! Picks the methods that a log and a budget allow, and comes to one verdict.

use super::classes::Classes;
use super::findings::{Findings, Reader};
use super::power::Power;
use super::score::Scorer;
use super::starts::{Shares, Starting};
use super::tallies::Tallies;
use super::view::{Focus, View};
use super::{Audit, AuditOptions, FALSE_ALARMS, Impossible, MAX_LISTED, Scope, Verdict};
use super::{by_simulation, simulated_amounts};
use crate::audit::log::{Form, Log, Shape, listed};
use crate::solver::chain::Exact;
use crate::{Error, Model, Per, Progress};
use fairdraw::reduce::Memory;
use fairdraw_spec::flags::flag;
use std::collections::BTreeSet;

/// The most items that are followed one at a time, and the most draws over all of them.
const MAX_FOLLOWED: usize = 1000;
const MAX_FOLLOWED_DRAWS: usize = 60_000_000;
/// The share of the false alarms for amounts that are simulated, beside all that is followed.
const SIMULATED_SHARE: f64 = 0.25;

pub fn verdict(
    model: &Model,
    log: &Log,
    options: AuditOptions,
    progress: &Progress,
) -> Result<Audit, Error> {
    let slips = options.slips()?;
    if slips > 0.0 && log.form == Form::Tallies {
        return Err(Error::new(format!(
            "a tally has no single draws to have slipped; leave out {}",
            flag("--slips")
        )));
    }
    let auditor = Auditor { classes: Classes::new(model, log)?, log, slips, progress };
    let usual = auditor.audit(if options.fresh { Starting::Fresh } else { Starting::Anywhere })?;
    // The exact test of a tally allows for any start by itself.
    let is_settled =
        options.fresh || (log.form == Form::Tallies && usual.method != Scope::Simulated);
    // With no start-up, what is impossible from every moment of a long game is so from any start.
    let is_hopeless = usual.impossible_count > 0 && !usual.has_start_up;
    if usual.verdict == Verdict::Consistent || !usual.has_memory || is_settled || is_hopeless {
        return Ok(usual);
    }
    // The unknown moment may be the very start, and for many runs it often is.
    let other = auditor.audit(Starting::Likeliest)?;
    let is_better = other.p_value > usual.p_value && other.method == usual.method;
    Ok(if is_better { Audit { log_likelihood: usual.log_likelihood, ..other } } else { usual })
}

struct Auditor<'a> {
    classes: Classes<'a>,
    log: &'a Log,
    slips: f64,
    progress: &'a Progress,
}

/// What one method has found.
struct Examined<'a> {
    findings: Findings,
    method: Scope,
    /// The views that were run along the log. The first is the whole one, if that could be.
    readers: Vec<Reader<'a>>,
    starts: Shares,
    has_memory: bool,
    has_start_up: bool,
    draws_tested: usize,
    /// The classes that nothing was tested of.
    passed_over: Vec<usize>,
}

impl<'a> Auditor<'a> {
    fn audit(&self, starting: Starting) -> Result<Audit, Error> {
        self.progress.begin(self.log.draws() as u64);
        let examined = match self.log.form {
            Form::Draws => self.examine_draws(starting),
            Form::Hauls => self.examine_hauls(starting),
            Form::Tallies => self.examine_tallies(starting),
        };
        self.progress.advance(0)?;
        Ok(self.concluded(examined?))
    }

    /// An examination that has found nothing yet.
    fn blank(&self, method: Scope, starting: Starting) -> Examined<'a> {
        let is_fresh = starting != Starting::Anywhere;
        Examined {
            findings: Findings::default(),
            method,
            readers: Vec::new(),
            starts: Shares { fresh: is_fresh.into(), in_start_up: 0.0 },
            has_memory: self.classes.model().hints.memory != Some(Memory::Draws(0)),
            has_start_up: true,
            draws_tested: self.log.draws(),
            passed_over: Vec::new(),
        }
    }

    /// Runs one more view along the log.
    fn follow(&self, view: View, starting: Starting, examined: &mut Examined<'a>) -> Exact<()> {
        let Self { log, slips, progress, .. } = *self;
        let start = view.start(starting, log, slips, progress)?;
        let tested = Scorer::new(&view, &start, slips)?.test(log, progress)?;
        if examined.readers.is_empty() {
            examined.has_memory = false;
            examined.has_start_up = false;
        }
        examined.has_start_up |= view.chain.long_run()?.shares[0] == 0.0;
        if !examined.has_memory {
            examined.starts = start.shares;
            examined.has_memory = view.states() > 1;
        }
        examined.readers.push(Reader { outcomes: view.outcomes, tested, log });
        Ok(())
    }

    /// Follows as many classes, one at a time, as the budget allows. Returns those that were too big.
    fn follow_each(
        &self,
        view: impl Fn(usize) -> Exact<View>,
        starting: Starting,
        examined: &mut Examined<'a>,
    ) -> Vec<usize> {
        let budget = &self.classes.model().budget;
        let most = (budget.stretched(MAX_FOLLOWED_DRAWS) / self.log.draws()).clamp(8, MAX_FOLLOWED);
        self.progress.begin((self.log.draws() * most.min(self.classes.len())) as u64);
        let allowance = budget.allowance();
        let mut too_big = Vec::new();
        for (place, class) in self.classes.commonest().into_iter().enumerate() {
            if place >= most || !allowance.is_left() {
                examined.passed_over.push(class);
            } else if view(class).and_then(|view| self.follow(view, starting, examined)).is_err() {
                too_big.push(class);
                if self.log.form == Form::Draws {
                    break;
                }
            }
        }
        too_big
    }

    fn examine_draws(&self, starting: Starting) -> Result<Examined<'a>, Error> {
        let classes = &self.classes;
        let mut examined = self.blank(Scope::Whole, starting);
        if classes
            .view_of_draws()
            .and_then(|view| self.follow(view, starting, &mut examined))
            .is_err()
        {
            examined.method = Scope::Reduced;
            if !self
                .follow_each(|class| classes.view_of_class(class), starting, &mut examined)
                .is_empty()
            {
                self.check_one_setting()?;
                let findings =
                    by_simulation::findings(classes, starting != Starting::Anywhere, self.slips)?;
                let draws_tested = findings.rates[0].trials as usize;
                return Ok(Examined {
                    findings,
                    draws_tested,
                    ..self.blank(Scope::Simulated, starting)
                });
            }
        }
        Ok(Examined { findings: Findings::of(&examined.readers, classes), ..examined })
    }

    /// Whole drops show what cannot come together, and each item's amounts are tested more sharply alone.
    fn examine_hauls(&self, starting: Starting) -> Result<Examined<'a>, Error> {
        let classes = &self.classes;
        let mut examined = self.blank(Scope::Whole, starting);
        let is_one_outcome = classes.len() == 1 && !self.log.counts_things;
        if !is_one_outcome
            && classes
                .view_of_hauls()
                .and_then(|view| self.follow(view, starting, &mut examined))
                .is_err()
        {
            examined.method = Scope::Reduced;
        }
        let mut simulated =
            self.follow_each(|class| classes.view_of_amounts(class), starting, &mut examined);
        simulated.extend(examined.readers.iter().filter_map(
            |reader| match reader.outcomes.focus {
                Focus::Presence { class } => Some(class),
                _ => None,
            },
        ));
        examined.findings = Findings::of(&examined.readers, classes);
        if classes.settings() == 1 {
            let room = MAX_FOLLOWED.saturating_sub(simulated.len()).min(examined.passed_over.len());
            simulated.extend(examined.passed_over.drain(..room));
        }
        if simulated.is_empty() {
            return Ok(examined);
        }

        self.check_one_setting()?;
        let (amounts, draws_tested) =
            simulated_amounts::findings(classes, &simulated, starting != Starting::Anywhere)?;
        if examined.readers.is_empty() {
            return Ok(Examined {
                findings: amounts,
                draws_tested,
                method: Scope::Simulated,
                ..examined
            });
        }
        let amounts = amounts.with_share(SIMULATED_SHARE);
        let mut findings = examined.findings.with_share(1.0 - SIMULATED_SHARE);
        findings.tests.extend(amounts.tests);
        findings.rates.extend(amounts.rates);
        Ok(Examined { findings, has_memory: true, ..examined })
    }

    fn examine_tallies(&self, starting: Starting) -> Result<Examined<'a>, Error> {
        let fresh = starting != Starting::Anywhere;
        if let Ok(findings) = Tallies::new(&self.classes).findings(fresh) {
            return Ok(Examined { findings, ..self.blank(Scope::Whole, starting) });
        }
        let mut followed = self.classes.commonest();
        let passed_over = followed.split_off(MAX_FOLLOWED.min(followed.len()));
        let (findings, draws_tested) =
            simulated_amounts::findings(&self.classes, &followed, fresh)?;
        Ok(Examined {
            findings,
            draws_tested,
            passed_over,
            ..self.blank(Scope::Simulated, starting)
        })
    }

    fn check_one_setting(&self) -> Result<(), Error> {
        if self.classes.settings() > 1 {
            return Err(Error::new(format!(
                "this spec is too big to follow while its inputs change; raise {}, or keep \
                 one setting with {}",
                flag("--effort"),
                flag("--where")
            )));
        }
        Ok(())
    }

    fn concluded(&self, examined: Examined) -> Audit {
        let Self { classes, log, .. } = self;
        let Examined {
            findings,
            method,
            readers,
            starts,
            has_memory,
            has_start_up,
            draws_tested,
            passed_over,
        } = examined;
        let unlisted = classes.unlisted();
        let Findings { tests, rates, repeats, waits, pairs } =
            findings.with_share(self.share_named(unlisted.len()));
        let (impossible, impossible_count) = self.impossible(&readers);
        let least_p_value = tests.iter().map(|test| test.p_value).fold(1.0, f64::min);
        let p_value = if impossible.is_empty() { least_p_value } else { 0.0 };
        let log_likelihood = match readers.first() {
            _ if method != Scope::Whole || !impossible.is_empty() => None,
            Some(whole) => Some(whole.tested.score.log_likelihood()),
            None => Tallies::new(classes).log_likelihood().ok().filter(|nats| nats.is_finite()),
        };
        let power = Power::of(&rates);
        let passed_over =
            passed_over.iter().filter(|_| method != Scope::Whole).map(|&class| classes.name(class));
        Audit {
            spec: classes.model().name().into(),
            log: log.name().into(),
            verdict: if p_value <= FALSE_ALARMS {
                Verdict::Inconsistent
            } else {
                Verdict::Consistent
            },
            p_value,
            log_likelihood,
            draws: log.draws(),
            per: if log.form == Form::Draws { Per::Draw } else { classes.model().unit() },
            draws_tested,
            items_untested: unlisted.into_iter().chain(passed_over).map(Into::into).collect(),
            runs: log.runs(),
            has_order: log.form != Form::Tallies,
            impossible,
            impossible_count,
            method,
            summary: Vec::new(),
            detectable_bias: power.as_ref().map(|power| power.typical.bias),
            tests,
            rates,
            repeats,
            waits,
            pairs,
            notes: Vec::new(),
            reading: log.reading.clone(),
            is_partial: log.is_partial,
            has_memory,
            has_start_up,
            starts,
            doubts: Vec::new(),
            power,
        }
    }

    /// A log of successes names the items that happened to come, so the others that could have
    /// take their share of the false alarms.
    fn share_named(&self, unlisted: usize) -> f64 {
        let shape = self.log.reading.as_ref().map(|reading| reading.shape);
        match shape {
            Some(Shape::Successes { .. }) => {
                self.classes.len() as f64 / (self.classes.len() + unlisted) as f64
            }
            _ => 1.0,
        }
    }

    /// The first few impossible draws by row, and how many there are at least.
    fn impossible(&self, readers: &[Reader]) -> (Vec<Impossible>, usize) {
        let scores = readers.iter().map(|reader| &reader.tested.score);
        let places: BTreeSet<_> = scores.clone().flat_map(|score| &score.impossible).collect();
        let count = scores.map(|score| score.impossible_count).fold(places.len(), usize::max);
        let mut impossible = Vec::new();
        for &(run, draw) in places.into_iter().take(MAX_LISTED) {
            let (row, things) = self.log.locate(run, draw);
            impossible.push(Impossible {
                run: self.log.run_name(run).into(),
                row,
                item: listed(&things),
            });
        }
        impossible.sort_by_key(|draw| draw.row);
        (impossible, count)
    }
}
