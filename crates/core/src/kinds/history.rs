use super::recent::{MAX_WINDOW, Recent, laps_to_reorder, push};
use super::{may_be_first, nothing_comes_first, positions};
use crate::dice::{NONE, Rerolls, Weights};
use crate::digest::Digest;
use crate::reduce::{Hints, Labels, Limits, Lump, Lumped, Memory, Symmetry, Target, classes};
use crate::save::{Change, Persist, SavedTable};
use crate::{Dice, Error, Named, Ratio, Step, Table, TableState};
use alloc::format;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{Debug, Display};

/// Draws by weight, and rolls again when the result is among the last `window` draws.
/// Roll number `rolls` stands whatever it is.
///
/// ```
/// use fairdraw::{History, HistoryOptions, Randomizer};
///
/// let songs = History::new([("a", 1), ("b", 1), ("c", 1)], HistoryOptions::window(1))?;
/// let draws: Vec<&str> = Randomizer::new(songs, 7).take(100).collect();
/// assert!(draws.windows(2).all(|pair| pair[0] != pair[1]));
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// With no `rolls`, at least `window` other draws lie between two of the same. The true rates are
/// then flatter than the weights. A draw takes time in proportion to `window`.
#[derive(Clone, Debug)]
pub struct History<T> {
    items: Vec<T>,
    rerolls: Arc<Rerolls>,
    first: Option<Arc<Weights>>,
    /// Set only where the window can hold every entry that has a weight.
    fallback: Option<usize>,
    start: Recent,
    symmetry: Option<Symmetry>,
}

/// The keys of a [`History`] besides its items.
#[derive(Clone, Debug)]
pub struct HistoryOptions<T> {
    /// How many past draws are avoided.
    pub window: usize,
    /// The most rolls for one draw. With `None`, a recent item never comes.
    pub rolls: Option<u32>,
    /// The imagined past, oldest first.
    pub start: Vec<T>,
    /// If not empty, the very first draw is one of these, whatever the past.
    pub first: Vec<T>,
    /// The item, usually of weight 0, that comes when the window rules out all the others.
    pub fallback: Option<T>,
}

impl<T> HistoryOptions<T> {
    /// Never one of the last `window` draws.
    pub fn window(window: usize) -> Self {
        Self { window, rolls: None, start: Vec::new(), first: Vec::new(), fallback: None }
    }
}

impl<T: Ord + Debug> History<T> {
    /// From pairs of an item and its weight.
    pub fn new(
        items: impl IntoIterator<Item = (T, impl TryInto<Ratio, Error: Display>)>,
        options: HistoryOptions<T>,
    ) -> Result<Self, Error> {
        let HistoryOptions { window, rolls, start, first, fallback } = options;
        let (items, weights) = Weights::split(items)?;
        let possible = weights.possible().count();
        let fallback = positions(&items, fallback.as_slice(), "fallback")?.pop();
        let fallback = fallback.filter(|_| rolls.is_none() && window >= possible);
        check_window(window, rolls.is_some() || fallback.is_some(), possible)?;
        if start.len() > window {
            let problem =
                format!("start lists {} draws, but the window holds {window}", start.len());
            return Err(Error::at("start", problem));
        }
        let start = Recent::new(window, &positions(&items, &start, "start")?, !first.is_empty());
        let allowed = may_be_first(&items, &first)?;
        let limited = || weights.only(|entry| allowed[entry]).ok_or_else(nothing_comes_first);
        let first = start.fresh.then(limited).transpose()?.map(Arc::new);
        let rerolls = Arc::new(Rerolls::new(weights, rolls)?);
        Ok(Self {
            items,
            rerolls,
            first,
            fallback: fallback.map(|e| e as usize),
            start,
            symmetry: None,
        })
    }
}

fn check_window(window: usize, has_way_out: bool, possible: usize) -> Result<(), Error> {
    let problem = if !(1..=MAX_WINDOW).contains(&window) {
        format!("window = {window} is outside 1 to {MAX_WINDOW}")
    } else if !has_way_out && possible == 1 {
        format!("window = {window} rules out the only item; add another or set rolls")
    } else if !has_way_out && window >= possible {
        let most = possible - 1;
        format!(
            "window = {window} rules out all {possible} items; use window = {most} or set rolls"
        )
    } else {
        return Ok(());
    };
    Err(Error::at("window", problem))
}

impl<T> History<T> {
    /// Any draw but the very first, or the fallback.
    #[inline(always)]
    fn plain_step(&self, window: &mut [u32], dice: &mut impl Dice) -> usize {
        let entry = dice.choose_avoiding(&self.rerolls, window);
        push(window, entry);
        entry
    }

    /// A window of a known size stays in registers.
    #[inline(never)]
    fn fill_short<const N: usize, O>(
        &self,
        window: &mut [u32],
        dice: &mut impl Dice,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        let mut held: [u32; N] = core::array::from_fn(|place| window[place]);
        for place in out.iter_mut() {
            *place = convert(self.plain_step(&mut held, dice));
        }
        window.copy_from_slice(&held);
    }

    #[cold]
    fn rules_out_all(&self, recent: &Recent) -> bool {
        self.rerolls.weights.possible().all(|entry| recent.entries.contains(&(entry as u32)))
    }
}

impl<T> Step for History<T> {
    type Item = T;
    type State = Recent;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> Recent {
        self.start.clone()
    }

    #[inline(always)]
    fn step(&self, recent: &mut Recent, dice: &mut impl Dice) -> usize {
        let entry = if let (true, Some(first)) = (recent.fresh, &self.first) {
            let entry = dice.choose(first);
            recent.forget(entry);
            recent.fresh = false;
            entry
        } else if let Some(fallback) = self.fallback.filter(|_| self.rules_out_all(recent)) {
            recent.forget(fallback);
            fallback
        } else {
            return self.plain_step(&mut recent.entries, dice);
        };
        recent.push(entry);
        entry
    }

    #[inline]
    fn fill<O>(
        &self,
        recent: &mut Recent,
        dice: &mut impl Dice,
        out: &mut [O],
        convert: impl Fn(usize) -> O,
    ) {
        let is_short = recent.entries.len() <= 4 && self.fallback.is_none();
        let (singly, rest) = out.split_at_mut(if is_short { out.len().min(1) } else { out.len() });
        singly.fill_with(|| convert(self.step(recent, dice)));
        match recent.entries.len() {
            1 => self.fill_short::<1, O>(&mut recent.entries, dice, rest, convert),
            2 => self.fill_short::<2, O>(&mut recent.entries, dice, rest, convert),
            3 => self.fill_short::<3, O>(&mut recent.entries, dice, rest, convert),
            4 => self.fill_short::<4, O>(&mut recent.entries, dice, rest, convert),
            _ => {}
        }
    }

    /// Symmetric entries take their names in the order in which they stand in the window.
    fn canonical(&self, recent: &mut Recent) {
        if self.rerolls.rolls.is_some() {
            recent.forget_repeats();
        }
        let (Some(symmetry), false) = (&self.symmetry, recent.fresh) else { return };
        let mut used = vec![0; symmetry.sets.len()];
        for entry in recent.entries.iter_mut().filter(|entry| **entry != NONE) {
            let set = symmetry.set_of[*entry as usize] as usize;
            *entry = symmetry.sets[set][used[set]];
            used[set] += 1;
        }
    }

    fn lumped(&self, state: &Recent, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, recent: &Recent) -> Hints {
        let Rerolls { weights, rolls, .. } = &*self.rerolls;
        let window = recent.entries.len();
        let cooldowns = recent.cooldowns(self.items.len());
        let head_start = |entry: usize| {
            let first = self.first.as_ref().is_some_and(|first| first.exact[entry].is_zero());
            (cooldowns[entry], first, self.fallback == Some(entry))
        };
        let symmetry = classes(weights.exact.iter().zip((0..).map(head_start))).0;
        let possible = weights.possible().count();
        let sets =
            self.symmetry.as_ref().map_or(possible, |symmetry| symmetry.sets.len().min(possible));
        let singles = self.symmetry.as_ref().map_or(possible, |_| sets.saturating_sub(1));
        let shares = weights.shares();
        let comes = |(entry, &share): (usize, &f64)| share > 0.0 || self.fallback == Some(entry);
        // A roll that stands whatever it is breaks the order, as often as all the rolls are avoided.
        let mut heaviest = shares.clone();
        heaviest.sort_by(|a, b| b.total_cmp(a));
        let avoided: f64 = heaviest.iter().take(window).sum();
        let until_broken =
            rolls.map_or(f64::INFINITY, |rolls| libm::pow(avoided, -f64::from(rolls)));
        let laps = laps_to_reorder(&shares, window).min(until_broken);
        let never_within = (rolls.is_none() && self.fallback.is_none()).then_some(window);
        let limits = |window| vec![Limits { least: window as u64, most: None }; self.items.len()];
        Hints {
            limits: never_within.map(limits),
            comes: Some(shares.iter().enumerate().map(comes).collect()),
            settling: Some(10.0 * laps * (window + 1) as f64),
            shares: Some(weights.shares()),
            never_within,
            rerolls_within: rolls.map(|rolls| (window, rolls)),
            symmetry: Some(symmetry),
            memory: Some(Memory::Draws(if *rolls == Some(1) {
                recent.fresh.into()
            } else {
                window
            })),
            // Each place in the window can hold an entry of any set not yet used.
            states: (0..window.min(singles / 2)).map(|used| (singles - used) as f64).product(),
            ..Hints::default()
        }
    }
}

impl<T> Lump for History<T> {
    fn lump(&self, recent: &Recent, targets: &[Target]) -> (Table<Target>, TableState) {
        let lumped = History {
            items: targets.to_vec(),
            rerolls: self.rerolls.clone(),
            first: self.first.clone(),
            fallback: self.fallback,
            start: self.start.clone(),
            symmetry: Some(Symmetry::new(
                (targets.iter().zip(&self.rerolls.weights.exact))
                    .zip((0..).map(|entry| self.fallback == Some(entry))),
            )),
        };
        (lumped.into(), TableState::History(recent.clone()))
    }
}

impl<T: Named> Persist for History<T> {
    fn kind(&self) -> &'static str {
        "history"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        self.rerolls.weights.fingerprint(digest);
        digest.number(self.rerolls.rolls.unwrap_or(0).into());
        digest.number(self.fallback.map_or(u64::MAX, |entry| entry as u64));
        digest.numbers(self.start.entries.iter().map(|&entry| entry.into()));
        if let Some(first) = &self.first {
            first.fingerprint(digest);
        }
    }

    fn state_shape(&self, digest: &mut Digest) {
        digest.number(self.start.entries.len() as u64).number(self.first.is_some().into());
        digest.number(self.rerolls.rolls.is_some().into());
    }

    fn save(&self, recent: &Recent, saved: &mut SavedTable) {
        recent.save(&self.items, saved);
    }

    fn load(&self, saved: &SavedTable, changes: &mut Vec<Change>) -> Result<Recent, Error> {
        let mut recent = Recent::load(self.start.entries.len(), &self.items, saved, changes);
        recent.fresh &= self.first.is_some();
        Ok(recent)
    }
}
