use crate::convert::{change_list, code, read_save, reported};
use crate::spec::Loaded;
use fairdraw::{Change, MAIN};
use fairdraw_spec::{Error, Player};
use godot::global::Error as Code;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The most items that one call gives.
const MAX_COUNT: i64 = 1 << 24;

/// One enemy's or player's draws, from `FairdrawSpec.randomizer`.
///
/// A call that is refused logs an error, changes nothing, and returns something empty or an `Error`.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct FairdrawRandomizer {
    loaded: Rc<Loaded>,
    player: Player,
    changes: Vec<Change>,
}

#[godot_api]
impl FairdrawRandomizer {
    /// The next item's name.
    #[func]
    fn draw(&mut self) -> GString {
        let item = self.drawable().map(Player::draw_index);
        item.map_or_else(GString::new, |item| self.loaded.items[item].clone())
    }

    /// The next item's position in the spec's `get_items`, or -1 after an error.
    #[func]
    fn draw_index(&mut self) -> i64 {
        self.drawable().map_or(-1, |player| player.draw_index() as i64)
    }

    /// The next `count` items.
    #[func]
    fn draw_many(&mut self, count: i64) -> PackedStringArray {
        let drawn = self.drawable().and_then(|player| reported(indices(player, count)));
        self.names(drawn.unwrap_or_default())
    }

    /// The same, as positions in the spec's `get_items`.
    #[func]
    fn draw_indices(&mut self, count: i64) -> PackedInt32Array {
        let drawn = self.drawable().and_then(|player| reported(indices(player, count)));
        let drawn = Vec::from_iter(drawn.into_iter().flatten().map(|item| item as i32));
        drawn.as_slice().into()
    }

    /// The next `count` items, without drawing them.
    #[func]
    fn peek(&mut self, count: i64) -> PackedStringArray {
        let drawn =
            self.drawable().and_then(|player| reported(indices(&mut player.clone(), count)));
        self.names(drawn.unwrap_or_default())
    }

    /// Each item's exact chance on the next draw, by its name.
    #[func]
    fn odds(&mut self) -> VarDictionary {
        let odds = self.drawable().map(|player| player.odds()).unwrap_or_default();
        let mut by_name = VarDictionary::new();
        for (item, chance) in self.loaded.items.iter().zip(odds) {
            by_name.set(item, chance);
        }
        by_name
    }

    /// Rolls a drop. Each thing that it gives has an `item` and a `quantity`.
    #[func]
    fn roll(&mut self, drop: GString) -> Array<VarDictionary> {
        let drop = drop.to_string();
        if reported(self.loaded.spec.drop_size(&drop)).is_none() {
            return Array::new();
        }
        let keys = |(item, quantity): (usize, u64)| {
            vdict! { "item" => &self.loaded.items[item], "quantity" => quantity as i64 }
        };
        self.player.roll_indices(&drop).into_iter().flatten().map(keys).collect()
    }

    /// Goes back to a full bag and no history. The generator rolls on.
    #[func]
    fn reset(&mut self) {
        self.player.reset();
    }

    /// Sets one of the spec's inputs, such as luck. Counts carry over.
    #[func]
    fn set_input(&mut self, name: GString, value: i64) -> Code {
        code(self.loaded.spec.set_input(&mut self.player, &name.to_string(), value))
    }

    /// The value of every input, by its name.
    #[func]
    fn get_inputs(&self) -> VarDictionary {
        by_name(&self.player.rule().setting().inputs)
    }

    /// The items that count as 0.
    #[func]
    fn get_excluded(&self) -> PackedStringArray {
        self.player.rule().setting().excluded.iter().map(GString::from).collect()
    }

    /// Makes an item count as 0, or count again.
    #[func]
    fn set_excluded(&mut self, name: GString, #[opt(default = true)] excluded: bool) -> Code {
        code(self.loaded.spec.set_excluded(&mut self.player, &name.to_string(), excluded))
    }

    /// A counter, such as a pity tier's misses.
    #[func]
    fn counter(&self, name: GString, #[opt(default = MAIN)] table: GString) -> i64 {
        reported(self.player.try_counter(&table.to_string(), &name.to_string())).unwrap_or(0)
    }

    /// Sets a counter. A value that it cannot have is refused.
    #[func]
    fn set_counter(
        &mut self,
        name: GString,
        value: i64,
        #[opt(default = MAIN)] table: GString,
    ) -> Code {
        code(self.player.set_counter(&table.to_string(), &name.to_string(), value))
    }

    /// Every counter, by table and then by name.
    #[func]
    fn counters(&self) -> VarDictionary {
        let mut tables = VarDictionary::new();
        for (table, counters) in self.player.counters() {
            tables.set(table.as_str(), &by_name(&counters));
        }
        tables
    }

    /// The whole state, as JSON, to keep with the game's save.
    #[func]
    fn save_state(&self) -> GString {
        let save = serde_json::to_string(&self.player.save()).map_err(Error::new);
        reported(save).unwrap_or_default().as_str().into()
    }

    /// Goes on from a save, even one made before the spec was edited.
    #[func]
    fn load_state(&mut self, save: GString) -> Code {
        let save = read_save(&save);
        let changes = save.and_then(|save| Ok(self.player.load(&save)?));
        code(changes.map(|changes| self.changes = changes))
    }

    /// How the latest save did not fit the spec. Each change has a `kind`, `table`, `name`, `lost` and `text`.
    #[func]
    fn get_changes(&self) -> Array<VarDictionary> {
        change_list(&self.changes)
    }
}

impl FairdrawRandomizer {
    pub fn of(loaded: Rc<Loaded>, player: Player) -> Gd<Self> {
        Gd::from_object(Self { loaded, player, changes: Vec::new() })
    }

    fn drawable(&mut self) -> Option<&mut Player> {
        reported(self.loaded.spec.check_drawable()).map(|()| &mut self.player)
    }

    fn names(&self, indices: Vec<u32>) -> PackedStringArray {
        indices.into_iter().map(|item| self.loaded.items[item as usize].clone()).collect()
    }
}

fn by_name(numbers: &BTreeMap<String, i64>) -> VarDictionary {
    let mut by_name = VarDictionary::new();
    for (name, &value) in numbers {
        by_name.set(name.as_str(), value);
    }
    by_name
}

fn indices(player: &mut Player, count: i64) -> Result<Vec<u32>, Error> {
    if !(0..=MAX_COUNT).contains(&count) {
        return Err(Error::new(format!("the count is from 0 to {MAX_COUNT}, not {count}")));
    }
    let mut indices = vec![0; count as usize];
    player.fill_indices(&mut indices);
    Ok(indices)
}
