//! The sentences that results carry in their own fields, such as `summary`.

mod audit;
mod check;
mod compare;
mod identify;
mod notes;
mod odds;
mod picture;

/// A result whose sentences the layer below has left empty.
pub trait Worded {
    fn worded(self) -> Self;
}
