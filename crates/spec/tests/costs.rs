use allocation_counter::measure;
use fairdraw_spec::Spec;

#[test]
fn rolling_a_drop_into_a_buffer_never_allocates() {
    for (file, drop) in [
        ("wolf", "wolf"),
        ("card-offer", "offer"),
        ("crate", "main"),
        ("hand", "hand"),
        ("ten-pull", "ten"),
    ] {
        let mut player = Spec::load(format!("../../specs/{file}.toml")).unwrap().randomizer(1);
        let mut loot = Vec::with_capacity(64);
        let allocated = measure(|| {
            for _ in 0..10_000 {
                loot.clear();
                player.roll_into(drop, &mut loot);
                loot.extend(player.roll_indices(drop).unwrap());
            }
        });
        assert_eq!(allocated.count_total, 0, "{file}");
    }
}
