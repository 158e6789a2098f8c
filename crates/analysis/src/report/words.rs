//! Numbers and lists as a person would write them.

pub use fairdraw_spec::text::{and_list, grouped};

/// Smaller chances mean nothing to a reader, and are only said to be so.
const SLIGHTEST: (f64, &str) = (1e-9, "under 0.0000001%");
const SLIGHTEST_PRECISE: (f64, &str) = (1e-15, "under 0.0000000000001%");

/// To so many significant digits, with no needless zeros. Whole parts are never rounded away.
pub fn significant(value: f64, digits: usize) -> String {
    if value != 0.0 && !(1e-7..1e15).contains(&value.abs()) {
        let text = format!("{value:.*e}", digits - 1);
        let Some((mantissa, exponent)) = text.split_once('e') else { return text };
        return format!("{}e{exponent}", trimmed(mantissa));
    }
    let whole_digits = if value == 0.0 { 1 } else { value.abs().log10().floor() as i32 + 1 };
    trimmed(&format!("{:.*}", (digits as i32 - whole_digits).max(0) as usize, value + 0.0)).into()
}

fn trimmed(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

pub fn number(value: f64) -> String {
    if value == f64::INFINITY { "no limit".into() } else { grouped(&significant(value, 3)) }
}

/// To two decimals.
pub fn precise_number(value: f64) -> String {
    grouped(trimmed(&format!("{value:.2}")))
}

fn percent_to(chance: f64, digits: usize) -> String {
    let (least, words) = if digits > 3 { SLIGHTEST_PRECISE } else { SLIGHTEST };
    if chance > 0.0 && chance < least {
        return words.into();
    }
    if chance > 0.0 && chance < 1e-8 {
        let decimals = digits as i32 - 1 - (chance * 100.0).log10().floor() as i32;
        return format!("{}%", trimmed(&format!("{:.*}", decimals as usize, chance * 100.0)));
    }
    // A chance just short of certain is not rounded up to it.
    if (1.0 - 1e-10..1.0).contains(&chance) {
        return "over 99.99999999%".into();
    }
    let nines =
        if (0.5..1.0).contains(&chance) { -(1.0 - chance).log10().ceil() as usize + 1 } else { 0 };
    format!("{}%", grouped(&significant(chance * 100.0, digits.max(nines.min(10)))))
}

pub fn percent(chance: f64) -> String {
    percent_to(chance, 3)
}

pub fn precise_percent(chance: f64) -> String {
    percent_to(chance, 4)
}

/// A relative change, with its sign.
pub fn change(bias: f64) -> String {
    if bias == 0.0 { "0".into() } else { format!("{:+.1}%", bias * 100.0) }
}

pub fn one_in(chance: f64) -> String {
    if chance == 0.0 {
        "none".into()
    } else if chance < 1e-12 {
        "under 1 in a trillion".into()
    } else {
        format!("1 in {}", number(format!("{:.2e}", chance.recip()).parse().unwrap_or(0.0)))
    }
}

pub fn plural(count: f64, noun: impl std::fmt::Display) -> String {
    let count = number(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A name for a sentence, quoted where it would pass for a number.
pub fn named(name: &str) -> String {
    if name.parse::<i64>().is_ok() { format!("\"{name}\"") } else { name.into() }
}

/// What a picture's or a disclosure's units are called.
pub(super) fn unit_name(unit: crate::Per, has_tiers: bool) -> String {
    if has_tiers { "pull".into() } else { unit.to_string() }
}

/// ", with luck = 3", or nothing.
pub(super) fn with(setting: &str) -> String {
    if setting.is_empty() { String::new() } else { format!(", with {setting}") }
}

/// A figure for a sentence, which says so if it is simulated.
pub(super) fn about(answer: crate::Answer, write: fn(f64) -> String) -> Option<String> {
    let text = write(answer.value?);
    Some(if answer.is_exact() { text } else { format!("about {text}") })
}

/// "level 30 to 60 and luck = 0".
pub(super) fn spans(inputs: &std::collections::BTreeMap<String, [i64; 2]>) -> String {
    let words = |(name, &[least, most]): (&String, &[i64; 2])| match least == most {
        true => format!("{name} = {least}"),
        false => format!("{name} {least} to {most}"),
    };
    and_list(inputs.iter().map(words))
}
