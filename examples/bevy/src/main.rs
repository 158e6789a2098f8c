//! Each monster has its own luck as a component, which is saved and loaded with the world.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::world_serialization::serde::WorldDeserializer;
use fairdraw::{Save, Seed};
use fairdraw_spec::{Player, Spec};
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

static LOOT: LazyLock<Spec> = LazyLock::new(|| {
    Spec::parse("kind = 'bag'\nitems = { coin = 6, potion = 3, gem = 1 }").expect("it is sound")
});

#[derive(Component, Clone, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Serialize, Deserialize)]
#[serde(into = "Save", try_from = "Save")]
struct Luck(Player);

impl From<Luck> for Save {
    fn from(luck: Luck) -> Self {
        luck.0.save()
    }
}

/// A save made before the spec was edited loads too.
impl TryFrom<Save> for Luck {
    type Error = fairdraw_spec::Error;

    fn try_from(save: Save) -> Result<Self, Self::Error> {
        LOOT.resume(&save).map(|(player, _changes)| Self(player))
    }
}

#[derive(Resource, Default)]
struct Dropped(Vec<String>);

fn drop_loot(mut monsters: Query<&mut Luck>, mut dropped: ResMut<Dropped>) {
    for mut luck in &mut monsters {
        dropped.0.push(luck.0.draw_cloned());
    }
}

fn game() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()));
    app.register_type::<Luck>().init_resource::<Dropped>().add_systems(Update, drop_loot);
    app
}

fn play(app: &mut App, frames: usize) -> Vec<String> {
    (0..frames).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Dropped>().0)
}

fn save(world: &World) -> Result<String> {
    let types = world.resource::<AppTypeRegistry>().read();
    Ok(DynamicWorld::from_world(world).serialize(&types)?)
}

fn load(world: &mut World, text: &str) -> Result {
    let types = world.resource::<AppTypeRegistry>().clone();
    let load_from_path = &mut world.resource::<AssetServer>().clone();
    let reader = WorldDeserializer { type_registry: &types.read(), load_from_path };
    let saved = reader.deserialize(&mut ron::Deserializer::from_str(text)?)?;
    Ok(saved.write_to_world(world, &mut EntityHashMap::default())?)
}

fn main() -> Result {
    let mut first = game();
    first.world_mut().spawn(Luck(LOOT.randomizer(Seed::from(42).stream("wolf"))));
    play(&mut first, 4);

    let mut second = game();
    load(second.world_mut(), &save(first.world())?)?;
    let next = play(&mut second, 16);
    assert_eq!((next.len(), &next), (16, &play(&mut first, 16)));
    println!("After the load: {}", next.join(", "));
    Ok(())
}

#[test]
fn a_loaded_world_goes_on_with_the_same_luck() -> Result {
    main()
}
