//! The names that a question is about.

use super::{Collection, Names, Quantity, Question, Set};
use std::collections::BTreeSet;

impl Question {
    /// `None` if it is about everything, as `repeat()` and `worth()` are.
    pub fn names(&self) -> Option<BTreeSet<usize>> {
        let mut names = BTreeSet::new();
        let are_all = self.clone().visit_sets(&mut |set| set.add_names(&mut names));
        are_all.then_some(names)
    }

    /// The same question, put to other names. Those that are missing there never come.
    #[must_use]
    pub fn restated(&self, from: &Names, to: &Names) -> Self {
        let mut restated = self.clone();
        restated.visit_sets(&mut |set| *set = set.restated(from, to));
        restated
    }

    /// Returns whether those sets are all that it is about.
    fn visit_sets(&mut self, visit: &mut impl FnMut(&mut Set)) -> bool {
        match self {
            Self::Rate(set, after) => {
                visit(set);
                after.iter_mut().flatten().for_each(visit);
                true
            }
            Self::Repeat => false,
            Self::Of(_, quantity) => quantity.visit_sets(visit),
            Self::Number(_) => true,
            Self::Arithmetic(_, terms) => terms[0].visit_sets(visit) & terms[1].visit_sets(visit),
        }
    }
}

impl Quantity {
    fn visit_sets(&mut self, visit: &mut impl FnMut(&mut Set)) -> bool {
        match self {
            Self::Drought(set)
            | Self::Streak(set)
            | Self::Amount(set)
            | Self::Wait(set, _)
            | Self::Count(set, _)
            | Self::LongestDrought(set, _)
            | Self::LongestStreak(Some(set), _) => {
                visit(set);
                true
            }
            Self::Worth(_) | Self::LongestStreak(None, _) | Self::Score(..) => false,
            Self::Collect(collection) => collection.visit_sets(visit),
            Self::Plan(stretches) => {
                let mut are_all = true;
                for stretch in stretches {
                    are_all &= stretch.until.visit_sets(visit);
                }
                are_all
            }
        }
    }
}

impl Collection {
    fn visit_sets(&mut self, visit: &mut impl FnMut(&mut Set)) -> bool {
        self.members.iter_mut().flatten().for_each(|(set, _)| visit(set));
        self.members.is_some()
    }
}

impl Set {
    fn add_names(&self, names: &mut BTreeSet<usize>) {
        names.extend(&self.names);
        self.joints.iter().flatten().for_each(|set| set.add_names(names));
    }

    /// The same set among other names, without those that are missing there.
    #[must_use]
    pub fn restated(&self, from: &Names, to: &Names) -> Self {
        let joint =
            |sets: &Vec<Self>| Vec::from_iter(sets.iter().map(|set| set.restated(from, to)));
        let can_hold = |sets: &Vec<Self>| sets.iter().all(|set| set.parts() > 0);
        Self {
            joints: self.joints.iter().map(joint).filter(can_hold).collect(),
            ..Self::any_of(self.names.iter().filter_map(|&name| to.get(&from.all()[name])))
        }
    }
}
