use fairdraw_spec::Spec;

/// Any bytes load or are refused. What loads can be drawn from, saved and resumed.
pub fn load_and_play(name: &str, bytes: &[u8]) {
    let Ok(spec) = Spec::from_bytes(name, bytes).map_err(|error| error.to_string()) else {
        return;
    };
    let mut player = spec.randomizer(1);
    for drop in spec.tree().drops() {
        assert!(player.roll(&drop.name).is_some());
    }
    if spec.check_drawable().is_err() {
        return;
    }
    player.fill_indices(&mut [0; 50]);
    _ = spec.set_excluded(&mut player, &spec.names().items()[0], true);
    for (input, range) in spec.inputs() {
        _ = spec.set_input(&mut player, input, range.max);
    }
    assert!(player.odds()[player.draw_index()] >= 0.0);
    assert!(spec.resume(&player.save()).unwrap().0.take(20).eq(player.take(20)));
    spec.knobs();
}
