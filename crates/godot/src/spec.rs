use crate::convert::{reported, seed_of, setting_of};
use crate::randomizer::FairdrawRandomizer;
use fairdraw_spec::{Error, Spec};
use godot::prelude::*;
use std::cell::OnceCell;
use std::rc::Rc;

/// A checked spec, and its items' names as Godot holds them, so that a draw copies no text.
pub struct Loaded {
    pub spec: Spec,
    pub items: Vec<GString>,
}

/// The definition of a randomizer: a bag, a pity timer, a loot table or a level.
///
/// With the fairdraw plugin enabled, each `.toml` file and loot workbook imports as one of these.
///
/// ```
/// var loot = preload("res://loot.toml").randomizer(randi())
/// print(loot.draw())
/// ```
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct FairdrawSpec {
    /// TOML, JSON, a preset's name, dice such as `2d6+1`, or a chance such as `5%`.
    #[export(multiline)]
    #[var(set = set_text)]
    text: GString,
    loaded: OnceCell<Result<Rc<Loaded>, Error>>,
    base: Base<Resource>,
}

#[godot_api]
impl FairdrawSpec {
    /// A spec with this `text`. See `get_error` for whether it is sound.
    #[func]
    fn parse(text: GString) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { text, loaded: OnceCell::new(), base })
    }

    /// Reads a spec or a sheet from the disk, with the files that it includes, as the importer does.
    /// `path` is the system's own, from `ProjectSettings.globalize_path`. For `res://`, use `load`.
    #[func]
    fn read_file(path: GString) -> Gd<Self> {
        let spec = Spec::load(path.to_string());
        let text = spec.as_ref().map_or(GString::new(), |spec| spec.whole_text().as_str().into());
        Gd::from_init_fn(|base| Self { text, loaded: spec.map(Loaded::new).into(), base })
    }

    #[func]
    fn set_text(&mut self, text: GString) {
        self.text = text;
        self.loaded = OnceCell::new();
    }

    /// What is wrong with it, and where; or an empty string.
    #[func]
    fn get_error(&self) -> GString {
        self.loaded().err().map_or(GString::new(), |error| error.to_string().as_str().into())
    }

    /// The line of that error, from 1; or 0.
    #[func]
    fn get_error_line(&self) -> i64 {
        self.loaded().err().and_then(|error| error.place).map_or(0, |place| place.line as i64)
    }

    /// The files that `read_file` included.
    #[func]
    fn get_included_files(&self) -> PackedStringArray {
        let Ok(loaded) = self.loaded() else { return PackedStringArray::new() };
        loaded.spec.included_files().map(GString::from).collect()
    }

    /// The items' names, as the spec lists them.
    #[func]
    fn get_items(&self) -> PackedStringArray {
        reported(self.loaded()).iter().flat_map(|loaded| loaded.items.iter().cloned()).collect()
    }

    /// The catalog's label for an item or a table, or else its name.
    #[func]
    fn label(&self, name: GString) -> GString {
        let label = |loaded: Rc<Loaded>| loaded.spec.label(&name.to_string()).map(GString::from);
        reported(self.loaded().and_then(label)).unwrap_or_default()
    }

    /// One enemy's or player's draws, or `null` after an error. The same spec, seed and stream give
    /// the same draws everywhere.
    #[func]
    fn randomizer(
        &self,
        seed: i64,
        #[opt(default = "")] stream: GString,
    ) -> Option<Gd<FairdrawRandomizer>> {
        let streams = VarArray::from_iter((!stream.is_empty()).then(|| stream.to_variant()));
        let inputs = VarDictionary::new().upcast_any_dictionary();
        self.randomizer_with(
            seed,
            streams.upcast_any_array(),
            inputs,
            VarArray::new().upcast_any_array(),
        )
    }

    /// The same, with more to start from. `streams` are names and numbers, each within the one before,
    /// such as `["players", 42]`. `inputs` has an int for each name, and `excluded` items count as 0.
    #[func]
    fn randomizer_with(
        &self,
        seed: i64,
        streams: AnyArray,
        inputs: AnyDictionary,
        excluded: AnyArray,
    ) -> Option<Gd<FairdrawRandomizer>> {
        reported(self.loaded().and_then(|loaded| {
            let player =
                loaded.spec.player(&setting_of(&inputs, &excluded)?, seed_of(seed, &streams)?)?;
            Ok(FairdrawRandomizer::of(loaded, player))
        }))
    }

    pub fn loaded(&self) -> Result<Rc<Loaded>, Error> {
        self.loaded.get_or_init(|| Spec::parse(&self.text.to_string()).map(Loaded::new)).clone()
    }
}

impl Loaded {
    fn new(spec: Spec) -> Rc<Self> {
        let items = spec.names().items().iter().map(GString::from).collect();
        Rc::new(Self { spec, items })
    }
}
