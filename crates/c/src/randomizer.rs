use crate::boundary::{
    Failure, FdStatus, guard, owned, places, require, room, text, unreadable_save,
};
use crate::counters::Listing;
use crate::setup::FdSetup;
use crate::spec::FdSpec;
use fairdraw_spec::{Error, Player, Spec, drop_size};
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

/// One enemy's or player's state, and its generator.
pub struct FdRandomizer {
    spec: Arc<Spec>,
    pub(crate) player: Player,
    pub(crate) listing: Listing,
}

/// One roll of a drop.
#[repr(C)]
pub struct FdRoll {
    quantity: u64,
    item: u32,
}

impl FdRandomizer {
    fn create(FdSpec { spec, .. }: &FdSpec, setup: &FdSetup) -> Result<*mut Self, Failure> {
        let player = spec.player(&setup.setting, setup.seed)?;
        Ok(Box::into_raw(Box::new(Self {
            spec: spec.clone(),
            player,
            listing: Listing::default(),
        })))
    }

    #[inline(always)]
    fn drawable(&mut self) -> Result<&mut Player, Failure> {
        self.spec.check_drawable()?;
        Ok(&mut self.player)
    }
}

fn written(item: usize) -> MaybeUninit<u32> {
    MaybeUninit::new(item as u32)
}

/// The same spec, seed and stream give the same draws everywhere. `stream` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_randomizer_new(
    spec: Option<&FdSpec>,
    seed: u64,
    stream: *const c_char,
    out: Option<&mut MaybeUninit<*mut FdRandomizer>>,
) -> FdStatus {
    guard(|| {
        require!(spec, out);
        out.write(FdRandomizer::create(spec, &unsafe { FdSetup::plain(seed, stream) }?)?);
        Ok(())
    })
}

/// The same, with any streams, inputs and exclusions.
#[unsafe(no_mangle)]
pub extern "C" fn fd_randomizer_from(
    spec: Option<&FdSpec>,
    setup: Option<&FdSetup>,
    out: Option<&mut MaybeUninit<*mut FdRandomizer>>,
) -> FdStatus {
    guard(|| {
        require!(spec, setup, out);
        out.write(FdRandomizer::create(spec, setup)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fd_randomizer_free(randomizer: Option<Box<FdRandomizer>>) {
    drop(randomizer);
}

/// The next item.
#[unsafe(no_mangle)]
pub extern "C" fn fd_draw(
    randomizer: Option<&mut FdRandomizer>,
    out: Option<&mut MaybeUninit<u32>>,
) -> FdStatus {
    guard(|| {
        require!(randomizer, out);
        out.write(randomizer.drawable()?.draw_index() as u32);
        Ok(())
    })
}

/// The next `count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_fill(
    randomizer: Option<&mut FdRandomizer>,
    out: *mut u32,
    count: usize,
) -> FdStatus {
    guard(|| {
        require!(randomizer);
        randomizer.drawable()?.fill_with(unsafe { places(out, count) }?, written);
        Ok(())
    })
}

/// The next `count` items, without drawing them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_peek(
    randomizer: Option<&mut FdRandomizer>,
    out: *mut u32,
    count: usize,
) -> FdStatus {
    guard(|| {
        require!(randomizer);
        randomizer.drawable()?.clone().fill_with(unsafe { places(out, count) }?, written);
        Ok(())
    })
}

/// Each item's exact chance on the next draw. `capacity` is at least the number of items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_odds(
    randomizer: Option<&mut FdRandomizer>,
    out: *mut f64,
    capacity: usize,
) -> FdStatus {
    guard(|| {
        require!(randomizer);
        let odds = randomizer.drawable()?.odds();
        unsafe { room(out, capacity, odds.len()) }?.write_copy_of_slice(&odds);
        Ok(())
    })
}

/// The most things that a drop can give, under the present inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_drop_size(
    randomizer: Option<&FdRandomizer>,
    drop: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> FdStatus {
    guard(|| {
        require!(randomizer, out);
        out.write(drop_size(randomizer.player.rule(), unsafe { text(drop, "drop") }?)?);
        Ok(())
    })
}

/// Rolls a drop, and writes how many things it gave to `count`. `capacity` is at least its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_roll(
    randomizer: Option<&mut FdRandomizer>,
    drop: *const c_char,
    out: *mut FdRoll,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> FdStatus {
    guard(|| {
        require!(randomizer, count);
        let drop = unsafe { text(drop, "drop") }?;
        let places = unsafe { room(out, capacity, drop_size(randomizer.player.rule(), drop)?) }?;
        let rolls = randomizer.player.roll_indices(drop).into_iter().flatten();
        let count = count.write(0);
        for (place, (item, quantity)) in places.iter_mut().zip(rolls) {
            place.write(FdRoll { quantity, item: item as u32 });
            *count += 1;
        }
        Ok(())
    })
}

/// Goes back to a full bag and no history. The generator rolls on.
#[unsafe(no_mangle)]
pub extern "C" fn fd_reset(randomizer: Option<&mut FdRandomizer>) -> FdStatus {
    guard(|| {
        require!(randomizer);
        randomizer.player.reset();
        Ok(())
    })
}

/// Sets an input. Counts carry over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_set_input(
    randomizer: Option<&mut FdRandomizer>,
    name: *const c_char,
    value: i64,
) -> FdStatus {
    guard(|| {
        require!(randomizer);
        let name = unsafe { text(name, "name") }?;
        Ok(randomizer.spec.set_input(&mut randomizer.player, name, value)?)
    })
}

/// Makes an item count as 0, or count again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_set_excluded(
    randomizer: Option<&mut FdRandomizer>,
    name: *const c_char,
    excluded: bool,
) -> FdStatus {
    guard(|| {
        require!(randomizer);
        let name = unsafe { text(name, "name") }?;
        Ok(randomizer.spec.set_excluded(&mut randomizer.player, name, excluded)?)
    })
}

/// The whole state, as JSON. Free it with `fd_string_free`.
#[unsafe(no_mangle)]
pub extern "C" fn fd_save(
    randomizer: Option<&FdRandomizer>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(randomizer, out);
        out.write(owned(serde_json::to_string(&randomizer.player.save()).map_err(Error::new)?));
        Ok(())
    })
}

/// Goes on from a save. Unless `changes` is NULL, it gets how an edit of the spec changed the
/// player, one line each. Free it with `fd_string_free`. `fd_change` has the same as data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fd_load(
    randomizer: Option<&mut FdRandomizer>,
    save: *const c_char,
    changes: Option<&mut MaybeUninit<*mut c_char>>,
) -> FdStatus {
    guard(|| {
        require!(randomizer);
        let save = serde_json::from_str(unsafe { text(save, "save") }?).map_err(unreadable_save)?;
        crate::changes::report(randomizer.player.load(&save)?, changes);
        Ok(())
    })
}
