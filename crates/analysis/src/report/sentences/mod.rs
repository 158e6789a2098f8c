//! The sentences that results carry in their own fields, such as `summary`.

mod audit;
mod compare;
mod identify;
mod odds;
mod picture;

/// A result whose sentences the layer below has left empty.
pub trait Worded {
    fn worded(self) -> Self;
}
