use super::positions;
use crate::digest::Digest;
use crate::reduce::{Hints, Labels, Limits, Lump, Lumped, Memory, Prize, Target};
use crate::save::{Change, ChangeKind, Persist, SavedTable, Sort};
use crate::{Dice, Error, Named, Ratio, Step, Table, TableState};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

const MAX_TIERS: usize = 1000;

/// Prizes whose chance grows with the tries since they last came. In order, each tier gets its
/// chance or what is left of 100%, and the remainder goes to the `otherwise` item.
///
/// ```
/// use fairdraw::{Pity, Randomizer, Ratio, Tier};
///
/// let prize = Tier { certain: Some(10), ..Tier::new("prize", Ratio::new(1, 100)) };
/// let mut banner = Randomizer::new(Pity::new([prize], "nothing")?, 7);
/// assert!(banner.by_ref().take(10).any(|draw| draw == "prize"));
/// # Ok::<(), fairdraw::Error>(())
/// ```
///
/// The top tier always comes by try `certain`. A lower one can be pushed back by those above it.
/// A draw takes time in proportion to the number of tiers.
#[derive(Clone, Debug)]
pub struct Pity<T> {
    /// The tiers' items, and then `otherwise`.
    items: Vec<T>,
    curves: Vec<Curve>,
    /// The common denominator of all the chances.
    whole: u64,
}

/// One prize of a [`Pity`] table.
#[derive(Clone, Debug)]
pub struct Tier<T> {
    /// What comes.
    pub item: T,
    /// The chance before any ramp.
    pub chance: Ratio,
    /// Soft pity.
    pub ramp: Option<Ramp>,
    /// Hard pity: the try from which the chance is 100%.
    pub certain: Option<u64>,
    /// Other items that restart this tier's count.
    pub reset_by: Vec<T>,
}

/// From try `from` on, each try adds `step` to the chance.
#[derive(Clone, Debug)]
pub struct Ramp {
    /// The first try with a raised chance.
    pub from: u64,
    /// The rise on each try.
    pub step: Ratio,
}

impl<T> Tier<T> {
    /// A tier with a fixed chance.
    pub fn new(item: T, chance: Ratio) -> Self {
        Self { item, chance, ramp: None, certain: None, reset_by: Vec::new() }
    }
}

/// A tier's chances, as parts of `whole`. Tries are counted by the misses before them.
#[derive(Clone, Debug)]
struct Curve {
    base: u64,
    step: u64,
    flat_misses: u64,
    sure_misses: u64,
    /// The entries that restart the count, its own among them.
    resets: Vec<u32>,
}

impl Curve {
    #[inline(always)]
    fn chance(&self, misses: u64, whole: u64) -> u64 {
        let rise = self.step.saturating_mul((misses + 1).saturating_sub(self.flat_misses));
        if misses >= self.sure_misses { whole } else { self.base.saturating_add(rise) }
    }

    /// The misses from which the chance no longer changes.
    fn plateau(&self, whole: u64) -> u64 {
        let by_ramp = match self.step {
            _ if self.base == whole => return 0,
            0 if self.sure_misses == u64::MAX => return 0,
            0 => u64::MAX,
            step => self.flat_misses.saturating_add((whole - self.base).div_ceil(step) - 1),
        };
        by_ramp.min(self.sure_misses)
    }
}

impl<T: Ord + Clone + Debug> Pity<T> {
    /// From the tiers, best first, and what comes when none does.
    pub fn new(tiers: impl IntoIterator<Item = Tier<T>>, otherwise: T) -> Result<Self, Error> {
        let tiers: Vec<Tier<T>> = tiers.into_iter().collect();
        if !(1..=MAX_TIERS).contains(&tiers.len()) {
            return Err(Error::at("tiers", format!("list from 1 to {MAX_TIERS} tiers")));
        }
        let mut seen = BTreeSet::from([&otherwise]);
        let mut ratios = vec![Ratio::ONE];
        let in_tier = |number: usize| move |error: Error| error.under(number).under("tiers");
        for (number, tier) in tiers.iter().enumerate() {
            check(tier, seen.insert(&tier.item)).map_err(in_tier(number))?;
            let step = tier.ramp.as_ref().map_or(Ratio::ZERO, |ramp| ramp.step.clone());
            ratios.extend([tier.chance.clone(), step]);
        }
        let parts = Ratio::lowest_terms(&ratios).ok().and_then(|parts| {
            parts.iter().map(|part| u64::try_from(part).ok()).collect::<Option<Vec<u64>>>()
        });
        let too_fine = || Error::at("tiers", "these chances need over 19 digits; round them");
        let parts = parts.ok_or_else(too_fine)?;

        let items: Vec<T> = tiers.iter().map(|t| t.item.clone()).chain([otherwise]).collect();
        let curve = |(number, tier): (usize, &Tier<T>)| {
            let mut resets =
                positions(&items, &tier.reset_by, "reset_by").map_err(in_tier(number))?;
            resets.push(number as u32);
            resets.sort_unstable();
            Ok(Curve {
                base: parts[2 * number + 1],
                step: parts[2 * number + 2],
                flat_misses: tier.ramp.as_ref().map_or(0, |ramp| ramp.from - 1),
                sure_misses: tier.certain.map_or(u64::MAX, |certain| certain - 1),
                resets,
            })
        };
        let curves = tiers.iter().enumerate().map(curve).collect::<Result<_, Error>>()?;
        Ok(Self { items, curves, whole: parts[0] })
    }
}

fn check<T: Debug>(tier: &Tier<T>, is_new: bool) -> Result<(), Error> {
    const TRIES: &str = "tries are counted from 1";
    if !is_new {
        let problem = format!("{:?} is already a tier, or the otherwise item", tier.item);
        return Err(Error::at("item", problem));
    }
    tier.chance.check_chance().map_err(|error| error.under("chance"))?;
    if let Some(Ramp { from, step }) = &tier.ramp {
        step.check_chance().map_err(|error| error.under("step").under("ramp"))?;
        if *from == 0 {
            return Err(Error::at("from", TRIES).under("ramp"));
        }
    }
    if tier.certain == Some(0) { Err(Error::at("certain", TRIES)) } else { Ok(()) }
}

impl<T> Pity<T> {
    /// The misses after which a tier is certain, unless it never is or a higher tier can put it off.
    fn most_misses(&self, tier: usize) -> Option<u64> {
        let curve = &self.curves[tier];
        let plateau = curve.plateau(self.whole);
        let can_be_put_off = (0..tier as u32).any(|higher| !curve.resets.contains(&higher));
        (curve.chance(plateau, self.whole) >= self.whole && !can_be_put_off).then_some(plateau)
    }

    /// `None` for a tier whose chance never changes.
    fn prize(&self, tier: usize) -> Option<Prize> {
        let curve = &self.curves[tier];
        let share = |part: u64| part as f64 / self.whole as f64;
        let plateau = curve.plateau(self.whole);
        let has_ramp = curve.step > 0 && curve.flat_misses < plateau;
        (plateau > 0).then(|| Prize {
            name: tier,
            better: Some((0..tier).collect()),
            base: share(curve.base),
            ramp: has_ramp.then(|| (curve.flat_misses + 1, share(curve.step))),
            certain: plateau.checked_add(1),
        })
    }

    /// Another item that restarts a tier's count could keep it away for ever.
    fn limits(&self, entry: usize) -> Limits {
        let has_own_count = self.curves.get(entry).is_some_and(|curve| curve.resets.len() == 1);
        Limits { least: 0, most: has_own_count.then(|| self.most_misses(entry)).flatten() }
    }
}

impl<T> Step for Pity<T> {
    type Item = T;
    /// For each tier, the misses since it last came.
    type State = Box<[u64]>;

    fn items(&self) -> &[T] {
        &self.items
    }

    fn start(&self) -> Box<[u64]> {
        vec![0; self.curves.len()].into()
    }

    #[inline(always)]
    fn step(&self, misses: &mut Box<[u64]>, dice: &mut impl Dice) -> usize {
        let chances = self.curves.iter().zip(&*misses).map(|(c, &n)| c.chance(n, self.whole));
        let entry = dice.pick(self.whole, chances);
        for (curve, misses) in self.curves.iter().zip(misses) {
            *misses = if curve.resets.contains(&(entry as u32)) { 0 } else { *misses + 1 };
        }
        entry
    }

    fn canonical(&self, misses: &mut Box<[u64]>) {
        for (curve, misses) in self.curves.iter().zip(misses) {
            *misses = curve.plateau(self.whole).min(*misses);
        }
    }

    fn lumped(&self, state: &Box<[u64]>, labels: &Labels) -> Option<Lumped> {
        Lumped::single(self, state, labels)
    }

    fn hints(&self, _: &Box<[u64]>) -> Hints {
        let bases = self.curves.iter().map(|curve| curve.base).chain([self.whole]);
        let shares = bases.scan(self.whole, |left, base| {
            let part = base.min(*left);
            *left -= part;
            Some(part as f64 / self.whole as f64)
        });
        let plateau = self.curves.iter().map(|curve| curve.plateau(self.whole)).max().unwrap_or(0);
        let memory = usize::try_from(plateau).map_or(Memory::Long, Memory::Draws);
        // A count forgets its start once its prize has come a few times.
        let cycle = |curve: &Curve| {
            (curve.plateau(self.whole) as f64).min(self.whole as f64 / curve.base as f64)
        };
        let settling = 10.0 * self.curves.iter().map(cycle).fold(0.0, f64::max);
        Hints {
            shares: Some(shares.collect()),
            memory: Some(memory),
            settling: Some(settling),
            limits: Some((0..self.items.len()).map(|entry| self.limits(entry)).collect()),
            prizes: (0..self.curves.len()).filter_map(|tier| self.prize(tier)).collect(),
            ..Hints::default()
        }
    }
}

impl<T> Lump for Pity<T> {
    /// Drops the lowest tiers where neither the question nor a higher tier can tell them from a miss.
    fn lump(&self, misses: &Box<[u64]>, targets: &[Target]) -> (Table<Target>, TableState) {
        let otherwise = self.curves.len();
        let matters = |tier: usize, kept: usize| {
            let tells = |curve: &Curve| {
                curve.resets.contains(&(tier as u32)) != curve.resets.contains(&(otherwise as u32))
            };
            targets[tier] != targets[otherwise] || self.curves[..kept].iter().any(tells)
        };
        let enough = |&kept: &usize| (kept..otherwise).all(|tier| !matters(tier, kept));
        let kept = (0..otherwise).find(enough).unwrap_or(otherwise);
        let mut curves = self.curves[..kept].to_vec();
        curves.iter_mut().flat_map(|c| &mut c.resets).for_each(|e| *e = (kept as u32).min(*e));
        let items = targets[..kept].iter().copied().chain([targets[otherwise]]).collect();
        (Pity { items, curves, whole: self.whole }.into(), TableState::Pity(misses[..kept].into()))
    }
}

impl<T: Named> Persist for Pity<T> {
    const PROGRESS: Option<Sort> = Some(Sort::Misses);

    fn kind(&self) -> &'static str {
        "pity"
    }

    fn fingerprint(&self, digest: &mut Digest) {
        digest.number(self.whole);
        for Curve { base, step, flat_misses, sure_misses, resets } in &self.curves {
            digest.number(*base).number(*step).number(*flat_misses).number(*sure_misses);
            digest.numbers(resets.iter().map(|&entry| entry.into()));
        }
    }

    fn state_shape(&self, _: &mut Digest) {}

    /// Each tier's counter is its misses so far.
    fn save(&self, misses: &Box<[u64]>, saved: &mut SavedTable) {
        let names = self.items.iter().map(Named::name);
        saved.counters.extend(names.zip(misses.iter().map(|misses| misses.cast_signed())));
    }

    fn load(&self, saved: &SavedTable, changes: &mut Vec<Change>) -> Result<Box<[u64]>, Error> {
        let misses = saved.counts(&self.items[..self.curves.len()]);
        for (tier, &misses) in misses.iter().enumerate() {
            if self.most_misses(tier).is_some_and(|most| misses > most) {
                let text = format!("has {misses} misses, past its cap, so it is due");
                changes.push(Change::of(self.items[tier].name(), ChangeKind::Due, text));
            }
        }
        Ok(misses.into())
    }

    fn progress(&self) -> BTreeMap<String, i64> {
        let tiers = self.items.iter().zip(&self.curves);
        let growing = tiers.filter(|(_, curve)| curve.plateau(self.whole) > 0);
        growing.map(|(item, _)| (item.name(), 0)).collect()
    }

    fn furthest(&self) -> BTreeMap<String, i64> {
        let misses = |curve: &Curve| curve.plateau(self.whole).clamp(1, 1 << 53).cast_signed();
        self.items.iter().map(Named::name).zip(self.curves.iter().map(misses)).collect()
    }
}
