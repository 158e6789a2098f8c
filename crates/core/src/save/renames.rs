use crate::Error;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// For each name, some others.
pub type NameLists = BTreeMap<String, Vec<String>>;

/// What has become of the names that older saves hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Renames {
    /// The former names of items, tables, counters and inputs, the latest first.
    pub was: BTreeMap<String, Vec<String>>,
    /// Names whose progress may stop counting.
    pub retired: BTreeSet<String>,
}

impl Renames {
    pub(crate) const NONE: &Self = &Self { was: BTreeMap::new(), retired: BTreeSet::new() };

    pub(crate) fn former(&self, name: &str) -> &[String] {
        self.was.get(name).map_or(&[], Vec::as_slice)
    }

    /// Refuses a former name that two of `names`, which a save lists side by side, could claim.
    pub(crate) fn check_among(&self, names: &BTreeSet<String>) -> Result<(), Error> {
        let mut owners: BTreeMap<&String, &String> = names.iter().zip(names).collect();
        for name in names {
            for former in self.former(name) {
                let owner = *owners.entry(former).or_insert(name);
                if owner != name {
                    let problem = format!(
                        "a save's {former:?} could be {name:?} or {owner:?}; give it to just one"
                    );
                    return Err(Error::at("was", problem).under(name).under("catalog"));
                }
            }
        }
        Ok(())
    }
}

/// The other names under which a save may hold something.
pub(super) struct Aliases<'a> {
    pub renames: &'a Renames,
    /// The renames that the save has been through, which a spec that is rolled back knows nothing of.
    pub followed: NameLists,
}

impl Aliases<'_> {
    pub fn of(&self, name: &str) -> Vec<String> {
        let later = self.followed.iter().filter(|(_, former)| former.iter().any(|f| f == name));
        self.renames.former(name).iter().chain(later.map(|(later, _)| later)).cloned().collect()
    }

    pub fn follow(&mut self, from: &str, to: &str) {
        let mut former = self.followed.get(from).cloned().unwrap_or_default();
        former.extend(self.followed.remove(to).unwrap_or_default());
        former.push(from.into());
        former.retain(|name| name != to);
        former.sort_unstable();
        former.dedup();
        self.followed.insert(to.into(), former);
    }

    /// Pairs of a name that only the save has, and the one among `current` that it stands for.
    /// What was in play comes before what was only carried.
    pub fn pairs(
        &mut self,
        is_live: impl Fn(&str) -> bool,
        is_carried: impl Fn(&str) -> bool,
        current: impl FnOnce() -> BTreeSet<String>,
    ) -> Pairs {
        let mut pairs = BTreeMap::new();
        if self.renames.was.is_empty() && self.followed.is_empty() {
            return Pairs(pairs);
        }
        let current = current();
        for name in current.iter().filter(|name| !is_live(name)) {
            let mut aliases = self.of(name);
            aliases.retain(|alias| !current.contains(alias));
            let live = aliases.iter().find(|alias| is_live(alias));
            let carried = aliases.iter().find(|alias| is_carried(alias) && !is_carried(name));
            if let Some(alias) = live.or(carried) {
                pairs.entry(alias.clone()).or_insert_with(|| name.clone());
            }
        }
        for (from, to) in &pairs {
            self.follow(from, to);
        }
        Pairs(pairs)
    }
}

/// The new name for each old one.
pub(super) struct Pairs(pub BTreeMap<String, String>);

impl Pairs {
    /// Exchanges the names of each pair, so that what was carried under a new name is kept too.
    pub fn exchanger(&self) -> impl Fn(&String) -> String {
        let both_ways: BTreeMap<&String, &String> =
            self.0.iter().flat_map(|(old, new)| [(old, new), (new, old)]).collect();
        move |name| both_ways.get(name).copied().unwrap_or(name).clone()
    }
}
