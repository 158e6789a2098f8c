//! A hash of a million draws for every kind, layout and width of dice. corpus/README.md has the format.

use fairdraw_spec::Spec;

/// FNV-1a, a whole number at a time.
struct Hash(u32);

impl Hash {
    fn add(&mut self, value: u32) {
        self.0 = (self.0 ^ value).wrapping_mul(16_777_619);
    }
}

fn replay(spec: &Spec, seed: u64, steps: &str, in_bulk: bool) -> u32 {
    let mut player = spec.randomizer(seed);
    let mut hash = Hash(2_166_136_261);
    for step in steps.split(';') {
        match step.split(' ').collect::<Vec<_>>()[..] {
            ["draw", count] => {
                let mut items = vec![0; count.parse().unwrap()];
                if in_bulk {
                    player.fill_indices(&mut items);
                } else {
                    items.fill_with(|| player.draw_index() as u32);
                }
                for item in items {
                    hash.add(item);
                }
            }
            ["roll", drop, count] => {
                for _ in 0..count.parse().unwrap() {
                    let mut things = Vec::new();
                    if in_bulk {
                        assert!(player.roll_into(drop, &mut things));
                    } else {
                        things.extend(player.roll_indices(drop).unwrap());
                    }
                    for (item, quantity) in things {
                        hash.add(item as u32);
                        hash.add(quantity as u32);
                    }
                }
            }
            ["set", input, value] => {
                spec.set_input(&mut player, input, value.parse().unwrap()).unwrap()
            }
            ["exclude", item] => spec.set_excluded(&mut player, item, true).unwrap(),
            ["allow", item] => spec.set_excluded(&mut player, item, false).unwrap(),
            ["reload"] => {
                let json = serde_json::to_string(&player.save()).unwrap();
                player = spec.resume(&serde_json::from_str(&json).unwrap()).unwrap().0;
            }
            _ => panic!("{step}"),
        }
    }
    hash.0
}

#[test]
fn a_million_draws_are_as_pinned_singly_and_in_bulk() {
    for line in include_str!("../../../corpus/pinned-long.tsv").lines().skip(1) {
        let [covers, spec, seed, steps, hash] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let spec = Spec::parse(spec).unwrap();
        for in_bulk in [false, true] {
            let found = replay(&spec, seed.parse().unwrap(), steps, in_bulk);
            assert_eq!(found.to_string(), hash, "{covers}, seed {seed}");
        }
    }
}
