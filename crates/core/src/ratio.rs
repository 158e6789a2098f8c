use crate::chance::FAINTEST;
use crate::dice::Weights;
use crate::{Dice, Error};
use alloc::format;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::ops::{Add, Mul, Neg, Sub};
use core::str::FromStr;
use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// The widest common denominator of one table's amounts, in bits.
const MAX_BITS: usize = 8192;
/// The most digits, and the largest exponent, in a typed number.
const MAX_DIGITS: usize = 400;

/// An exact number: a weight or a chance.
///
/// ```
/// use fairdraw::Ratio;
///
/// assert_eq!("0.6%".parse(), Ok(Ratio::new(6, 1000)));
/// assert_eq!("1/52".parse(), Ok(Ratio::new(1, 52)));
/// assert_eq!("2.5e3".parse(), Ok(Ratio::from(2500)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ratio(RBig);

impl Ratio {
    /// Never.
    pub const ZERO: Self = Self(RBig::ZERO);
    /// Always.
    pub const ONE: Self = Self(RBig::ONE);

    /// `numerator / denominator`. Panics if the denominator is 0, as integer division does.
    pub fn new(numerator: i64, denominator: u64) -> Self {
        Self(RBig::from_parts(numerator.into(), denominator.into()))
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The simplest fraction within a relative `tolerance` of a positive, finite `value`.
    #[doc(hidden)]
    pub fn simplest_near(value: f64, tolerance: f64) -> Option<Self> {
        let bound = |factor: f64| RBig::try_from(value * factor).ok();
        Some(Self(RBig::simplest_in(bound(1.0 - tolerance)?, bound(1.0 + tolerance)?)))
    }

    /// The value, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.denominator().is_one().then(|| self.0.numerator().try_into().ok())?
    }

    /// Rounded down.
    #[must_use]
    pub fn floor(&self) -> Self {
        Self(self.0.floor().into())
    }

    /// The quotient, unless the divisor is 0.
    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        (!divisor.0.is_zero()).then(|| Self(&self.0 / &divisor.0))
    }

    /// The sum, unless its denominator is past what a table can hold.
    #[doc(hidden)]
    pub fn checked_add(&self, other: &Self) -> Result<Self, Error> {
        let sum = self + other;
        check_width(sum.0.denominator()).map(|()| sum)
    }

    pub(crate) fn whole(number: UBig) -> Self {
        Self(number.into())
    }

    /// Refuses what cannot be a chance.
    pub(crate) fn check_chance(&self) -> Result<(), Error> {
        if (Self::ZERO..=Self::ONE).contains(self) {
            return Ok(());
        }
        Err(Error::new(format!("a chance of {} is outside 0% to 100%", self.percent())))
    }

    /// As a percentage, for messages.
    #[doc(hidden)]
    pub fn percent(&self) -> impl Display + use<> {
        format!("{}%", (self * &Self::from(100)).to_f64() as f32)
    }

    /// A position, in proportion to `weights`. `None` if they are all 0, or too finely divided.
    #[doc(hidden)]
    pub fn pick(weights: &[Self], dice: &mut impl Dice) -> Option<usize> {
        let whole = Self::lowest_terms(weights).ok()?;
        let small = |weight: &UBig| u64::try_from(weight).ok();
        match small(&whole.iter().sum()) {
            Some(0) => None,
            Some(total) => Some(dice.pick(total, whole.iter().filter_map(small))),
            None => Some(dice.choose(&Weights::from_whole(whole))),
        }
    }

    /// The smallest whole numbers in the same proportions as the sizes of `ratios`.
    pub(crate) fn lowest_terms(ratios: &[Self]) -> Result<Vec<UBig>, Error> {
        let mut common = UBig::ONE;
        for denominator in ratios.iter().map(|ratio| ratio.0.denominator()) {
            common *= denominator / (&common).gcd(denominator);
            check_width(&common)?;
        }
        let scale = |r: &Self| r.0.numerator().unsigned_abs() * (&common / r.0.denominator());
        Ok(without_common_factor(ratios.iter().map(scale).collect()))
    }
}

fn check_width(denominator: &UBig) -> Result<(), Error> {
    if denominator.bit_len() <= MAX_BITS {
        return Ok(());
    }
    Err(Error::new(format!(
        "these fractions need a common denominator of over {MAX_BITS} bits; write them as decimals"
    )))
}

pub(crate) fn without_common_factor(mut numbers: Vec<UBig>) -> Vec<UBig> {
    let factor = numbers.iter().filter(|n| !n.is_zero()).fold(UBig::ZERO, |all, n| all.gcd(n));
    if factor > UBig::ONE {
        for number in &mut numbers {
            *number /= &factor;
        }
    }
    numbers
}

/// `part / whole` as a float, however large the two are. It is 0 only if `part` is.
pub(crate) fn share(part: &UBig, whole: &UBig) -> f64 {
    let leading = |number: &UBig| {
        let excess = number.bit_len().saturating_sub(128);
        ((number >> excess).to_f64().value(), excess as i32)
    };
    let (top, top_shift) = leading(part);
    let (bottom, bottom_shift) = leading(whole);
    if top == 0.0 {
        0.0
    } else {
        libm::scalbn(top / bottom, top_shift - bottom_shift).max(FAINTEST)
    }
}

fn parse_decimal(text: &str) -> Option<RBig> {
    let text = text.trim();
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i16>().ok()?;
    let small = text.len() <= MAX_DIGITS && usize::from(exponent.unsigned_abs()) <= MAX_DIGITS;
    if !small || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits = format!("{whole}{fraction}");
    if !digits.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits = IBig::from_str(&digits).ok()?;
    let shift = isize::from(exponent) - fraction.len() as isize;
    let power = UBig::from(10u8).pow(shift.unsigned_abs());
    Some(if shift < 0 { RBig::from_parts(digits, power) } else { (digits * power).into() })
}

impl FromStr for Ratio {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let (top, bottom) = match text.strip_suffix('%') {
            Some(percent) => (percent, "100"),
            None => text.split_once('/').unwrap_or((text, "1")),
        };
        let parts = parse_decimal(top).zip(parse_decimal(bottom));
        parts.and_then(|(top, bottom)| Self(top).checked_div(&Self(bottom))).ok_or_else(|| {
            Error::new(format!("{text:?} is not a number; write it like 25%, 1/52 or 3.5"))
        })
    }
}

macro_rules! from_floats {
    ($($float:ty),*) => {$(
        /// The decimal that it prints as, so that 0.1 is 1/10, as it is in a spec.
        impl TryFrom<$float> for Ratio {
            type Error = Error;

            fn try_from(float: $float) -> Result<Self, Error> {
                let finite = parse_decimal(&format!("{float:e}")).map(Self);
                finite.ok_or_else(|| Error::new(format!("{float} is not a finite number")))
            }
        }
    )*};
}
from_floats!(f32, f64);

/// Pairs of an item and its amount, whatever type of number that was given as.
pub(crate) fn exact_amounts<T>(
    items: impl IntoIterator<Item = (T, impl TryInto<Ratio, Error: Display>)>,
) -> Result<Vec<(T, Ratio)>, Error> {
    let mut pairs = Vec::new();
    for (place, (item, amount)) in items.into_iter().enumerate() {
        let amount = amount.try_into().map_err(|error| Error::at(place, error).under("items"))?;
        pairs.push((item, amount));
    }
    Ok(pairs)
}

impl Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Spelled out here because saves are fingerprinted by this text.
        write!(f, "{}", self.0.numerator())?;
        if self.0.denominator().is_one() { Ok(()) } else { write!(f, "/{}", self.0.denominator()) }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Ratio {
            fn from(whole: $integer) -> Self {
                Self(whole.into())
            }
        }
    )*};
}
from_integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for &Ratio {
            type Output = Ratio;

            fn $method(self, other: Self) -> Ratio {
                Ratio((&self.0).$method(&other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);

impl Neg for Ratio {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<'a> core::iter::Sum<&'a Ratio> for Ratio {
    fn sum<I: Iterator<Item = &'a Self>>(ratios: I) -> Self {
        ratios.fold(Self::ZERO, |sum, ratio| &sum + ratio)
    }
}
