//! Which parts of a drop bear on a question.

use super::{Link, Tree};
use crate::drops::LinkedRoll;
use crate::reduce::Labels;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

/// The links whose gifts a question can see, or that change what it sees.
#[derive(Default)]
pub(super) struct Scope {
    /// Those that are labelled, those of a roll whose own rule counts, and all below them.
    pub watched: BTreeSet<Link>,
    /// Those below a unique roll, whose items must be told apart.
    pub apart: BTreeSet<Link>,
    /// The guarantees that count.
    pub guarantees: u64,
}

impl Scope {
    /// `below` is the drop and its tables, from the top down.
    pub fn new<T>(tree: &Tree<T>, below: &[Link], labels: &Labels) -> Self {
        let mut scope = Self::default();
        let is_labelled = |&link: &Link| !labels.lump || tree.label(link, labels) != 0;
        let links = below.iter().flat_map(|&link| tree.children(link));
        scope.watched.extend(links.filter(is_labelled));
        let rolls: Vec<&LinkedRoll> = below
            .iter()
            .filter_map(
                |&link| if let Link::Drop(drop) = link { Some(tree.drop(drop)) } else { None },
            )
            .flat_map(|drop| &drop.rolls)
            .filter(|roll| !roll.is_plain())
            .collect();

        // A roll's rule counts once it can step something that is watched. That watches all of the
        // roll, which may share a table with the next.
        loop {
            spread_down(tree, below, &mut scope.watched);
            let touching = spread_up(tree, below, scope.watched.clone());
            let known = scope.watched.len();
            for roll in &rolls {
                let starts = || roll.targets().map(|target| target.next);
                if starts().any(|link| touching.contains(&link)) {
                    scope.watched.extend(starts());
                    scope.apart.extend(starts().filter(|_| roll.unique.is_some()));
                    scope.guarantees |= roll.guarantee.map_or(0, |guarantee| guarantee.bit);
                }
            }
            if scope.watched.len() == known {
                break;
            }
        }
        spread_down(tree, below, &mut scope.apart);
        scope
    }
}

fn spread_down<T>(tree: &Tree<T>, below: &[Link], links: &mut BTreeSet<Link>) {
    for &link in below {
        if links.contains(&link) {
            links.extend(tree.children(link));
        }
    }
}

fn spread_up<T>(tree: &Tree<T>, below: &[Link], mut links: BTreeSet<Link>) -> BTreeSet<Link> {
    for &link in below.iter().rev() {
        if tree.children(link).iter().any(|child| links.contains(child)) {
            links.insert(link);
        }
    }
    links
}
