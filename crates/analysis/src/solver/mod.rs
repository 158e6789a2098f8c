//! From questions to figures: the chain, its shortcuts, and exact and simulated answers.
//! Nothing here reads a file or words a result.

pub mod chain;
pub mod exact;
pub mod model;
pub mod sampled;
pub mod source;
pub mod switching;
pub mod tally;
pub mod walk;
pub mod worth;

mod answer;
mod arithmetic;
mod asked;
mod budget;
mod cache;
mod plan;
mod progress;
mod shortcut;
mod situation;
mod witness;

pub use answer::{Answer, Method};
pub use arithmetic::Rounded;
pub use asked::{Asked, Chances, Outcome};
pub use budget::{Allowance, Budget, Work};
pub use cache::Cache;
pub use model::Model;
pub use progress::Progress;
pub use sampled::level::Skill;
pub use shortcut::Shortcut;
pub use situation::{ClaimModels, Per, Situation, chosen_drop};
