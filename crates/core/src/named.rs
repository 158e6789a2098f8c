use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{Debug, Display};

/// An item with a name, by which saves and questions know it.
///
/// Whatever has `Display` is named by that. Any other type takes one line, and is named by its `Debug`:
///
/// ```
/// use fairdraw::{Bag, MAIN, Named, Randomizer};
///
/// #[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
/// enum Enemy { Grunt, Mage }
/// impl Named for Enemy {}
///
/// let enemies = Randomizer::new(Bag::new([(Enemy::Grunt, 5), (Enemy::Mage, 2)])?, 42);
/// assert_eq!(enemies.counter(MAIN, "Mage"), Some(0));
/// # Ok::<(), fairdraw::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    note = "to name it by its `Debug`, add `impl fairdraw::Named for {Self} {{}}`"
)]
pub trait Named: Debug {
    /// Its name, which no other item of the same rule may have.
    fn name(&self) -> String {
        format!("{self:?}")
    }
}

impl<T: Display + Debug + ?Sized> Named for T {
    fn name(&self) -> String {
        self.to_string()
    }
}
