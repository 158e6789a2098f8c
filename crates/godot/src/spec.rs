use crate::convert::{reported, seed_of, setting_of, streams_named};
use crate::randomizer::FairdrawRandomizer;
use fairdraw_spec::{Error, Spec};
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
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
    /// Why its file could not be read, if it could not.
    #[export(storage)]
    file_error: GString,
    loaded: OnceCell<Result<Rc<Loaded>, Error>>,
    base: Base<Resource>,
}

#[godot_api]
impl FairdrawSpec {
    /// A spec with this `text`. See `get_error` for whether it is sound.
    #[func]
    fn parse(text: GString) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            text,
            file_error: GString::new(),
            loaded: OnceCell::new(),
            base,
        })
    }

    /// Reads a spec or a sheet from the disk, with the files that it includes, as the importer does.
    /// An exported game has no such files under `res://`, so use `load` for those.
    #[func]
    fn read_file(path: GString) -> Gd<Self> {
        let real =
            FileAccess::open(&path, ModeFlags::READ).map_or(path, |file| file.get_path_absolute());
        let spec = Spec::load(real.to_string()).map_err(Error::settled_by_including);
        let [text, file_error] = match &spec {
            Ok(spec) => [spec.whole_text(), String::new()],
            Err(error) => [String::new(), error.to_string()],
        }
        .map(|text| GString::from(&text));
        Gd::from_init_fn(|base| Self {
            text,
            file_error,
            loaded: spec.map(Loaded::new).into(),
            base,
        })
    }

    #[func]
    fn set_text(&mut self, text: GString) {
        self.text = text;
        self.file_error = GString::new();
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

    /// The names of its drops.
    #[func]
    fn get_drops(&self) -> PackedStringArray {
        let Some(loaded) = reported(self.loaded()) else { return PackedStringArray::new() };
        loaded.spec.tree().drops().iter().map(|drop| GString::from(&drop.name)).collect()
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
        let inputs = VarDictionary::new().upcast_any_dictionary();
        self.randomizer_with(
            seed,
            streams_named(&stream),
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
        let load = || match self.file_error.to_string().lines().next() {
            Some(error) => Err(Error::new(error)),
            None => Spec::parse(&self.text.to_string()).map(Loaded::new),
        };
        self.loaded.get_or_init(load).clone()
    }
}

impl Loaded {
    fn new(spec: Spec) -> Rc<Self> {
        let items = spec.names().items().iter().map(GString::from).collect();
        Rc::new(Self { spec, items })
    }
}
