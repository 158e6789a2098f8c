use crate::convert::{change_list, code, read_save, reported, seed_of, setting_of, streams_named};
use crate::spec::FairdrawSpec;
use fairdraw::spawner::{Event, Spawner, Status};
use fairdraw::{Change, Step, Tree};
use fairdraw_spec::Error;
use godot::classes::notify::NodeNotification;
use godot::global::Error as Code;
use godot::prelude::*;
use std::collections::VecDeque;
use std::time::Duration;

type Game = Spawner<Tree<String>>;

/// Plays the whack-a-mole level of a spec that has a `[spawner]`.
///
/// It keeps the time and the score, and its signals say what to show. Slots count from 0 along the
/// rows. Its properties are read until a level starts, and again by `restart`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct FairdrawSpawner {
    /// The level.
    #[export]
    spec: Option<Gd<FairdrawSpec>>,
    /// The same seed and the same hits replay a game exactly. Set it to `randi()` for a new one.
    #[export]
    seed: i64,
    /// The name of a stream of the seed, if any.
    #[export]
    stream: GString,
    /// An int for any of the spec's inputs, such as `level`.
    #[export]
    #[var(set = set_inputs)]
    inputs: VarDictionary,
    /// Items that count as 0.
    #[export]
    excluded: PackedStringArray,
    /// Whether it starts when it is ready.
    #[export]
    autostart: bool,
    /// Whether time passes only when `advance` is called, rather than on each frame.
    #[export]
    is_manual: bool,
    game: Option<Game>,
    /// What the game was made from, to tell whether a restart is of the same level.
    origin: Vec<Variant>,
    /// A signal's handler may call back in, so events wait here for their turn.
    events: VecDeque<Event>,
    changes: Vec<Change>,
    base: Base<Node>,
}

#[godot_api]
impl INode for FairdrawSpawner {
    /// A script that extends this would replace `_ready` and `_process`, but not these.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::READY => {
                self.base_mut().set_process_internal(true);
                if self.autostart {
                    self.start();
                }
            }
            NodeNotification::INTERNAL_PROCESS if !self.is_manual => {
                self.advance(self.base().get_process_delta_time());
            }
            _ => {}
        }
    }
}

#[godot_api]
impl FairdrawSpawner {
    /// An object appeared.
    #[signal]
    fn spawned(slot: i64, item: GString);

    /// An object left without being hit.
    #[signal]
    fn expired(slot: i64, item: GString);

    /// An object was hit.
    #[signal]
    fn scored(slot: i64, item: GString, points: i64);

    /// The level is over.
    #[signal]
    fn finished(score: i64);

    /// Keeps a copy with no types, whatever it is given.
    #[func]
    fn set_inputs(&mut self, inputs: VarDictionary) {
        self.inputs = VarDictionary::new();
        for (name, value) in inputs.upcast_any_dictionary().iter_shared() {
            self.inputs.set(&name, &value);
        }
    }

    /// Starts or resumes. After a level is over, this restarts it.
    #[func]
    fn start(&mut self) {
        if self.is_over() {
            self.restart();
        }
        self.game().map(Game::start);
    }

    /// Stops the clock. Hits do not count until it starts again.
    #[func]
    fn pause(&mut self) {
        self.game().map(Game::pause);
    }

    /// Makes the level ready again, reshuffled; or if a property has changed, makes that level.
    #[func]
    fn restart(&mut self) {
        self.events.clear();
        match self.game.take().filter(|_| self.origin == self.properties()) {
            Some(game) => self.game.insert(game).restart(),
            None => _ = self.game(),
        }
    }

    /// Lets time pass, as it does itself on each frame unless `is_manual`.
    #[func]
    fn advance(&mut self, seconds: f64) {
        let wrong = |_| Error::new(format!("the time is 0 seconds or more, not {seconds}"));
        let mut left =
            reported(Duration::try_from_secs_f64(seconds).map_err(wrong)).unwrap_or_default();
        // It stops at each tick, so that handlers see the same board however long the frame is.
        while !left.is_zero() && self.is_playing() {
            self.play(|game, events| {
                let ticks = game.next_event_tick() - game.tick();
                let step =
                    Duration::from_millis(ticks.saturating_mul(game.level().tick_ms())).min(left);
                game.advance(step, |event| events.push(event));
                left -= step;
            });
        }
    }

    /// Hits a slot, and returns whether an object was there.
    #[func]
    fn hit(&mut self, slot: i64) -> bool {
        let Ok(slot) = usize::try_from(slot) else { return false };
        self.play(|game, events| game.hit(slot, |event| events.push(event))).flatten().is_some()
    }

    /// Whether time is passing.
    #[func]
    fn is_playing(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.status() == Status::Playing)
    }

    /// Whether the level has been played to its end.
    #[func]
    fn is_over(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.status() == Status::Over)
    }

    /// The points so far.
    #[func]
    fn get_score(&self) -> i64 {
        self.game.as_ref().map_or(0, Game::score)
    }

    /// The level's entries still to come, blanks included.
    #[func]
    fn get_remaining(&mut self) -> i64 {
        self.game().map_or(0, |game| game.remaining() as i64)
    }

    /// The board's columns, as `x`, and rows, as `y`.
    #[func]
    fn get_grid(&mut self) -> Vector2i {
        let [rows, columns] = self.game().map_or([0, 0], |game| game.level().grid());
        Vector2i::new(columns as i32, rows as i32)
    }

    /// The item in each slot, or an empty string.
    #[func]
    fn get_slots(&mut self) -> PackedStringArray {
        let Some(game) = self.game() else { return PackedStringArray::new() };
        let names = game.slots().iter().map(|slot| slot.map(|object| name(game, object.item)));
        names.map(Option::unwrap_or_default).collect()
    }

    /// The whole state, as JSON.
    #[func]
    fn save_state(&mut self) -> GString {
        let save = self.game().map(|game| serde_json::to_string(&game.save()).map_err(Error::new));
        save.and_then(reported).unwrap_or_default().as_str().into()
    }

    /// Goes on from a save. No signal is sent, so redraw the board from `get_slots`.
    #[func]
    fn load_state(&mut self, save: GString) -> Code {
        let Some(game) = self.game() else { return Code::ERR_UNCONFIGURED };
        let save = read_save(&save);
        let changes = save.and_then(|save| Ok(game.load(&save)?));
        code(changes.map(|changes| {
            self.events.clear();
            self.changes = changes;
        }))
    }

    /// How the latest save did not fit the spec, as `FairdrawRandomizer.get_changes` has it.
    #[func]
    fn get_changes(&self) -> Array<VarDictionary> {
        change_list(&self.changes)
    }
}

impl FairdrawSpawner {
    fn game(&mut self) -> Option<&mut Game> {
        let is_outdated =
            |game: &Game| game.status() == Status::Ready && self.origin != self.properties();
        if self.game.as_ref().is_none_or(is_outdated) {
            self.game = reported(self.new_game());
            self.origin = self.properties();
        }
        self.game.as_mut()
    }

    fn new_game(&self) -> Result<Game, Error> {
        let spec = self.spec.as_ref().ok_or_else(|| Error::new("this spawner has no spec"))?;
        let spec = &spec.bind().loaded()?.spec;
        let tree = spec.tree_for(&setting_of(&self.inputs, &self.excluded.to_var_array())?)?;
        Ok(Spawner::new(spec.level(&tree)?, seed_of(self.seed, &streams_named(&self.stream))?))
    }

    /// Copies, so that a change made in place is seen.
    fn properties(&self) -> Vec<Variant> {
        vec![
            self.spec.as_ref().map_or(Variant::nil(), |spec| spec.get("text")),
            self.seed.to_variant(),
            self.stream.to_variant(),
            self.inputs.duplicate_shallow().to_variant(),
            self.excluded.to_var_array().to_variant(),
        ]
    }

    /// Makes a move, and sends a signal for each thing that happens.
    fn play<T>(&mut self, act: impl FnOnce(&mut Game, &mut Vec<Event>) -> T) -> Option<T> {
        let mut events = Vec::new();
        let result = act(self.game()?, &mut events);
        self.events.extend(events);
        while let Some(event) = self.events.pop_front() {
            self.send(event);
        }
        Some(result)
    }

    fn send(&mut self, event: Event) {
        let Some(game) = &self.game else { return };
        let (slot, item) = event.parts().2.unwrap_or_default();
        let (slot, points, score) = (slot as i64, game.level().scores()[item], game.score());
        let item = &name(game, item);
        match event {
            Event::Spawn { .. } => self.signals().spawned().emit(slot, item),
            Event::Expire { .. } => self.signals().expired().emit(slot, item),
            Event::Hit { .. } => self.signals().scored().emit(slot, item, points),
            Event::Over { .. } => self.signals().finished().emit(score),
        }
    }
}

fn name(game: &Game, item: usize) -> GString {
    GString::from(&game.level().table().items()[item])
}
