use super::{Worded, notes};
use crate::audit::{Drawn, Event, Finding, Power, SIMULATED_LOGS};
use crate::report::words::{and_list, number, one_in, percent, plural, precise_percent};
use crate::{Audit, FALSE_ALARMS, Observed, Scope, Test, Verdict};

impl Worded for Audit {
    fn worded(mut self) -> Self {
        for test in &mut self.tests {
            test.finding = finding(&test.strongest);
        }
        for counts in [&mut self.rates, &mut self.repeats, &mut self.waits, &mut self.pairs] {
            for count in counts.iter_mut() {
                count.label = in_words(&count.event);
            }
        }
        let mut failed: Vec<&Test> =
            self.tests.iter().filter(|test| test.p_value <= FALSE_ALARMS).collect();
        failed.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));

        self.summary = verdict(&self);
        self.summary.extend(failed.iter().take(3).map(|test| test.finding.clone()));
        if self.verdict == Verdict::Consistent {
            self.summary.extend(self.power.as_ref().map(not_proof));
        }
        self.notes = self.reading.iter().map(notes::sentence).collect();
        self.notes.push(starts(self.fresh));
        self.notes.extend(method(&self));
        self
    }
}

fn verdict(audit: &Audit) -> Vec<String> {
    let spec = &audit.spec;
    let data =
        format!("{} in {}", plural(audit.draws as f64, "draw"), plural(audit.runs as f64, "run"));
    if audit.verdict == Verdict::Consistent && audit.draws_tested < audit.draws {
        let tested = number(audit.draws_tested as f64);
        return vec![format!(
            "Consistent in part: of these {data}, {tested} were tested, and {spec} could have produced those."
        )];
    }
    if audit.verdict == Verdict::Consistent {
        return vec![format!("Consistent: {spec} could have produced these {data}.")];
    }
    if audit.impossible.is_empty() {
        let rarity = match audit.p_value {
            ..1e-9 => "under 1 in a billion".into(),
            p_value => format!("about {}", one_in(p_value)),
        };
        return vec![format!(
            "Inconsistent: the chance that {spec} gives anything as far out as these {data} is \
             {rarity}."
        )];
    }
    let first = audit.impossible.iter().take(5);
    let first = and_list(first.map(|draw| format!("{} in row {}", draw.item, draw.row)));
    let count = number(audit.impossible_count as f64);
    let several = match audit.runs {
        1 => "If the log holds several games, tell them apart with --by. ",
        _ => "",
    };
    vec![
        format!(
            "Inconsistent: of these {data}, {spec} cannot have made {count}, starting with {first}."
        ),
        format!(
            "{several}If the newest draw comes first, add --reverse. If a few draws may have been \
             written down wrongly, say how many with --slips."
        ),
    ]
}

fn not_proof(Power { typical, rarest }: &Power) -> String {
    let rarer = if rarest.bias > 1.2 * typical.bias {
        format!(", or {} for {}", percent(rarest.bias), in_words(&rarest.event))
    } else {
        String::new()
    };
    format!(
        "That is not proof: this much data could miss a rate that is off by up to {} of itself \
         for {}{rarer}.",
        percent(typical.bias),
        in_words(&typical.event),
    )
}

fn starts(fresh: f64) -> String {
    match fresh {
        0.0 => "Each run was taken to start at an unknown moment of a long game.".into(),
        1.0 => "The tests take each run to start where the spec does.".into(),
        _ => format!(
            "About {} of the runs look like fresh starts, and the tests allow for that.",
            percent(fresh)
        ),
    }
}

fn method(audit: &Audit) -> Option<String> {
    let part = if audit.draws_tested < audit.draws {
        format!(
            "{} draws, from the starts of runs all through the log, were",
            number(audit.draws_tested as f64)
        )
    } else {
        "the log was".into()
    };
    match audit.method {
        Scope::Whole => None,
        Scope::Reduced => Some(format!(
            "The chain is too big to follow whole, so {} items were each followed against all the \
             others.",
            audit.followed
        )),
        Scope::Simulated => Some(format!(
            "The chain is too big to follow, so {part} compared with {SIMULATED_LOGS} simulated \
             logs. Single impossible draws go unnoticed."
        )),
    }
}

fn finding(finding: &Finding) -> String {
    match finding {
        Finding::Count { count, tail } => {
            let mut text = format!("{} {}.", opening(&count.event), times(count));
            // A smaller tail would only repeat the verdict.
            if let Some(tail) = tail.filter(|&tail| tail > 1e-6) {
                let side = if count.observed < count.expected { "few" } else { "many" };
                text += &format!(" The chance of so {side} is {}.", precise_percent(tail));
            }
            text
        }
        Finding::SimulatedCount(count) => format!(
            "The log has {} cases of {}, where the spec expects {}.",
            number(count.observed),
            in_words(&count.event),
            number(count.expected)
        ),
        Finding::Leaning { span, deviations } => {
            let (how, often) =
                if *deviations < 0.0 { ("more even", "less") } else { ("streakier", "more") };
            format!(
                "Over stretches of about {span} draws, the log is {how} than the spec: an item that \
                 has lately been ahead comes {often} often than it should, by {} times the usual \
                 noise.",
                number(deviations.abs())
            )
        }
    }
}

fn opening(event: &Event) -> String {
    match event {
        Event::Draw { item, after } if after.is_empty() => format!("{} came", name(item)),
        Event::Draw { item, after } => format!("After {}, {} came", in_turn(after), name(item)),
        _ => format!("The log has {}", in_words(event)),
    }
}

fn times(count: &Observed) -> String {
    format!(
        "{} in {} ({}), where the spec expects {} ({})",
        plural(count.observed, "time"),
        number(count.trials),
        percent(count.observed / count.trials),
        number(count.expected),
        percent(count.expected / count.trials),
    )
}

fn in_words(event: &Event) -> String {
    match event {
        Event::Draw { item, after } if after.is_empty() => name(item).into(),
        Event::Draw { item, after } => format!("{} after {}", name(item), in_turn(after)),
        Event::Wait { item, first_try, last_try } if first_try == last_try => {
            format!("{} on try {first_try} since the last", name(item))
        }
        Event::Wait { item, first_try, last_try } => {
            format!("{} on tries {first_try} to {last_try} since the last", name(item))
        }
        Event::Repeat { between: 0 } => "the same item twice running".into(),
        Event::Repeat { between } => {
            format!("the same item again with {} between", plural(*between as f64, "other"))
        }
        Event::Unlikely { under } => format!("a draw whose chance was under {}", percent(*under)),
        Event::Drought { length } => format!("droughts of {length}"),
        Event::DroughtFrom { length } => format!("droughts from {length}"),
        Event::PairInBlock { size } => format!("two of a kind within a block of {size}"),
    }
}

fn in_turn(draws: &[Drawn]) -> String {
    draws.iter().map(name).collect::<Vec<_>>().join(" then ")
}

fn name(drawn: &Drawn) -> &str {
    match drawn {
        Drawn::Item(name) => name,
        Drawn::Another => "another item",
        Drawn::Rarer => "a rarer item",
    }
}
