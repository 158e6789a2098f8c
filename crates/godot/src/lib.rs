//! fairdraw for Godot. The comments on classes and their members are the editor's help.

mod convert;
mod randomizer;
mod spawner;
mod spec;

use godot::prelude::*;

struct Fairdraw;

#[gdextension]
unsafe impl ExtensionLibrary for Fairdraw {}
