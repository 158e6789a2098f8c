use crate::boundary::{Failure, FdStatus, guard, owned, require, room, text, unreadable_save};
use crate::setup::FdSetup;
use crate::spec::FdSpec;
use fairdraw::Tree;
use fairdraw::spawner::{Event, Spawner, Status};
use fairdraw_spec::Error;
use std::collections::VecDeque;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::time::Duration;

/// A whack-a-mole level being played.
pub struct FdSpawner {
    game: Spawner<Tree<String>>,
    events: VecDeque<Event>,
}

#[repr(C)]
pub enum FdEventKind {
    /// There are no more events.
    None,
    Spawn,
    Expire,
    Hit,
    Over,
}

/// Something that the game should show.
#[repr(C)]
pub struct FdEvent {
    tick: u64,
    /// What the object is worth.
    score: i64,
    kind: FdEventKind,
    slot: u32,
    item: u32,
}

#[repr(C)]
pub enum FdLevelStatus {
    Ready,
    Playing,
    Paused,
    Over,
}

/// Where a level stands.
#[repr(C)]
pub struct FdLevel {
    score: i64,
    tick: u64,
    /// The entries still to come.
    remaining: u64,
    status: FdLevelStatus,
    rows: u32,
    columns: u32,
}

impl FdSpawner {
    fn create(FdSpec { spec, .. }: &FdSpec, setup: &FdSetup) -> Result<*mut Self, Failure> {
        let game = Spawner::new(spec.level(&spec.tree_for(&setup.setting)?)?, setup.seed);
        Ok(Box::into_raw(Box::new(Self { game, events: VecDeque::with_capacity(64) })))
    }
}

fn with_game(spawner: Option<&mut FdSpawner>, act: impl FnOnce(&mut FdSpawner)) -> FdStatus {
    guard(|| {
        require!(spawner);
        act(spawner);
        Ok(())
    })
}

/// The level of a spec with a [spawner], ready to start. `stream` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_spawner_new(
    spec: Option<&FdSpec>,
    seed: u64,
    stream: *const c_char,
    out: Option<&mut MaybeUninit<*mut FdSpawner>>,
) -> FdStatus {
    guard(|| {
        require!(spec, out);
        out.write(FdSpawner::create(spec, &unsafe { FdSetup::plain(seed, stream) }?)?);
        Ok(())
    })
}

/// The same, with any streams, inputs and exclusions. They hold for the whole level.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_from(
    spec: Option<&FdSpec>,
    setup: Option<&FdSetup>,
    out: Option<&mut MaybeUninit<*mut FdSpawner>>,
) -> FdStatus {
    guard(|| {
        require!(spec, setup, out);
        out.write(FdSpawner::create(spec, setup)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_free(spawner: Option<Box<FdSpawner>>) {
    drop(spawner);
}

/// Starts or resumes.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_start(spawner: Option<&mut FdSpawner>) -> FdStatus {
    with_game(spawner, |spawner| spawner.game.start())
}

#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_pause(spawner: Option<&mut FdSpawner>) -> FdStatus {
    with_game(spawner, |spawner| spawner.game.pause())
}

/// Makes the level ready again, reshuffled.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_restart(spawner: Option<&mut FdSpawner>) -> FdStatus {
    with_game(spawner, |spawner| {
        spawner.game.restart();
        spawner.events.clear();
    })
}

/// Lets time pass. Read what happened with `fd_spawner_next_event`.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_advance(
    spawner: Option<&mut FdSpawner>,
    nanoseconds: u64,
) -> FdStatus {
    with_game(spawner, |FdSpawner { game, events }| {
        game.advance(Duration::from_nanos(nanoseconds), |e| events.push_back(e))
    })
}

/// Hits a slot. If it scores, there is an event.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_hit(spawner: Option<&mut FdSpawner>, slot: u32) -> FdStatus {
    with_game(spawner, |FdSpawner { game, events }| {
        _ = game.hit(slot as usize, |event| events.push_back(event))
    })
}

/// Takes the oldest event not yet read.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_next_event(
    spawner: Option<&mut FdSpawner>,
    out: Option<&mut MaybeUninit<FdEvent>>,
) -> FdStatus {
    guard(|| {
        require!(spawner, out);
        let event = spawner.events.pop_front();
        let kind = match event {
            None => FdEventKind::None,
            Some(Event::Spawn { .. }) => FdEventKind::Spawn,
            Some(Event::Expire { .. }) => FdEventKind::Expire,
            Some(Event::Hit { .. }) => FdEventKind::Hit,
            Some(Event::Over { .. }) => FdEventKind::Over,
        };
        let (_, tick, object) = event.map(Event::parts).unwrap_or_default();
        let score = object.map_or(0, |(_, item)| spawner.game.level().scores()[item]);
        let (slot, item) = object.unwrap_or_default();
        out.write(FdEvent { tick, score, kind, slot: slot as u32, item: item as u32 });
        Ok(())
    })
}

/// Where the level stands.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_level(
    spawner: Option<&FdSpawner>,
    out: Option<&mut MaybeUninit<FdLevel>>,
) -> FdStatus {
    guard(|| {
        require!(spawner, out);
        let game = &spawner.game;
        let [rows, columns] = spawner.game.level().grid().map(|side| side as u32);
        let status = match game.status() {
            Status::Ready => FdLevelStatus::Ready,
            Status::Playing => FdLevelStatus::Playing,
            Status::Paused => FdLevelStatus::Paused,
            Status::Over => FdLevelStatus::Over,
        };
        out.write(FdLevel {
            score: game.score(),
            tick: game.tick(),
            remaining: game.remaining(),
            status,
            rows,
            columns,
        });
        Ok(())
    })
}

/// The item in each slot, or -1. `capacity` is at least rows times columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_spawner_slots(
    spawner: Option<&FdSpawner>,
    out: *mut i32,
    capacity: usize,
) -> FdStatus {
    guard(|| {
        require!(spawner);
        let places = unsafe { room(out, capacity, spawner.game.slots().len()) }?;
        for (place, slot) in places.iter_mut().zip(spawner.game.slots()) {
            place.write(slot.map_or(-1, |object| object.item as i32));
        }
        Ok(())
    })
}

/// As `fd_save`.
#[unsafe(no_mangle)]
pub extern "C" fn fd_spawner_save(
    spawner: Option<&FdSpawner>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(spawner, out);
        out.write(owned(serde_json::to_string(&spawner.game.save()).map_err(Error::new)?));
        Ok(())
    })
}

/// As `fd_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_spawner_load(
    spawner: Option<&mut FdSpawner>,
    save: *const c_char,
    changes: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(spawner);
        let made = spawner.game.load(
            &serde_json::from_str(unsafe { text(save, "save") }?).map_err(unreadable_save)?,
        )?;
        spawner.events.clear();
        crate::changes::report(made, changes);
        Ok(())
    })
}
