use crate::file::{BagSpec, HistorySpec, Items, Name, PresetSpec, TableSpec, WeightedSpec};
use crate::text::advice;
use fairdraw::Error;
use fairdraw::presets::{Piece, Preset, Recipe};

pub fn find(name: &str) -> Result<Preset, Error> {
    Preset::named(name).ok_or_else(|| {
        let advice = advice(name, Preset::ALL.iter().map(|preset| preset.name));
        Error::at("preset", format!("there is no preset {name:?}; {advice}"))
    })
}

/// Spells a preset out as an ordinary table where it is one, so that exclusions work on it.
pub fn expand(spec: PresetSpec) -> Result<TableSpec, Error> {
    let names = |pieces: &[Piece]| pieces.iter().map(|&piece| Name::Text(piece.into())).collect();
    let (items, fallback) = (Items::List(names(&Piece::ALL)), None);
    Ok(match find(&spec.preset)?.recipe {
        Recipe::Uniform => TableSpec::Weighted(WeightedSpec { items, fallback }),
        Recipe::Bag(copies) => {
            let copies = Some(copies);
            TableSpec::Bag(BagSpec { items, copies, refill_at: 0, gap: 0, first: None, fallback })
        }
        Recipe::History(rolls, start) => {
            let (rolls, start, first) =
                (Some(rolls), names(&start), Some(names(&Piece::TGM_OPENERS)));
            TableSpec::History(HistorySpec { items, window: 4, rolls, start, first, fallback })
        }
        Recipe::Console(_) => TableSpec::Preset(spec),
    })
}

/// A preset as a spec to start from.
#[cfg(feature = "toml")]
pub fn preset_toml(name: &str) -> Result<String, crate::Error> {
    use crate::text::toml_list;
    let preset = find(name).map_err(|error| crate::Error::new(error.message))?;
    let items = toml_list(Piece::ALL);
    let body = match preset.recipe {
        Recipe::Uniform => format!("kind = \"weighted\"\nitems = {items}"),
        Recipe::Bag(copies) => format!("kind = \"bag\"\nitems = {items}\ncopies = {copies}"),
        Recipe::History(rolls, start) => format!(
            "kind = \"history\"\nitems = {items}\nwindow = 4\nrolls = {rolls}\nstart = {}\nfirst = {}",
            toml_list(start),
            toml_list(Piece::TGM_OPENERS)
        ),
        Recipe::Console(_) => {
            format!("# Its rule is a program, so it has no keys to change.\npreset = \"{name}\"")
        }
    };
    Ok(format!("# {}\n{body}\n", preset.about))
}
