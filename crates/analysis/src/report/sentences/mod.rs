//! The sentences that results carry in their own fields, such as `summary`.

mod audit;
mod check;
mod compare;
mod findings;
mod identify;
mod leads;
mod level;
mod odds;
mod pattern;
mod picture;
mod rates;
pub mod reading;

/// A result whose sentences the layer below has left empty.
pub trait Worded {
    fn worded(self) -> Self;
}

pub(crate) const SKIPS_PITY: &str =
    "A roll that is replaced by its guarantee does not count towards the pity of its own table.";
