//! From questions to figures: the chain, its shortcuts, and exact and simulated answers.
//! Nothing here reads a file or words a result.

pub mod chain;
pub mod effort;
pub mod exact;
pub mod model;
pub mod sampled;
pub mod source;

mod answer;
mod approach;
mod progress;
mod witness;

pub use answer::{Answer, Asked, Method};
pub use approach::{Approach, Shortcut};
pub use model::{Model, chosen_drop};
pub use progress::Progress;
