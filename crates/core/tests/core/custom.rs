use fairdraw::*;

/// A hit is certain after so many misses.
#[derive(Clone)]
struct Capped(i64);

impl Step for Capped {
    type Item = &'static str;
    type State = i64;

    fn items(&self) -> &[&'static str] {
        &["hit", "miss"]
    }

    fn start(&self) -> i64 {
        0
    }

    fn step(&self, misses: &mut i64, dice: &mut impl Dice) -> usize {
        let is_hit = *misses == self.0 || dice.chance(1, 50);
        *misses = if is_hit { 0 } else { *misses + 1 };
        usize::from(!is_hit)
    }
}

impl Counted for Capped {
    fn counters(&self, &misses: &i64) -> Vec<(String, i64)> {
        vec![("misses".into(), misses)]
    }

    fn state(&self, counters: &[i64]) -> Option<i64> {
        (self.0 > 0).then(|| counters[0].clamp(0, self.0))
    }
}

fn nested(name: &'static str, cap: i64) -> Randomizer<Tree<&'static str>> {
    let tree = Tree::new(Weighted::of([name]).unwrap(), [(name, Capped(cap).into())]);
    Randomizer::new(tree.unwrap(), 1)
}

#[test]
fn an_own_step_draws_and_saves_alike_alone_and_as_a_table() {
    let mut alone = Randomizer::new(Capped(9), 1);
    let mut table = Randomizer::new(Table::from(Capped(9)), 1);
    for _ in 0..100 {
        assert_eq!((alone.save(), alone.odds()), (table.save(), table.odds()));
        assert_eq!(table.load(&alone.save()), Ok(vec![]));
        assert_eq!(alone.draw(), table.draw());
    }
    let allocated = allocation_counter::measure(|| table.fill_indices(&mut [0; 100]));
    assert_eq!(allocated.count_total, 0);
}

#[test]
fn an_edit_of_its_code_is_reported_and_can_be_rolled_back() {
    let mut old = nested("chest", 9);
    old.set_counter("chest", "misses", 8).unwrap();
    assert!(old.set_counter("chest", "misses", 10).is_err());

    let mut new = nested("chest", 5);
    let changes = new.load(&old.save()).unwrap();
    assert!(changes.iter().any(|change| change.kind == ChangeKind::Moved && change.lost == 3));
    assert_eq!(new.counter("chest", "misses"), Some(5));
    old.load(&new.save()).unwrap();
    assert_eq!(old.counter("chest", "misses"), Some(8));

    assert!(nested("chest", 0).load(&old.save()).is_err());
    assert!(nested("crate", 9).load(&old.save()).is_err());
    let doubts = new.rule().losses_from(old.rule()).unwrap();
    assert_eq!(doubts[0].kind, ChangeKind::Edited);
}
