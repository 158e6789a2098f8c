//! The pictures of a whole spec: its top table, its level and every drop.

use super::{Picture, PictureOptions, analyze, sketch};
use crate::design::units::{Covered, Unit, check_asked, cover};
use crate::{Balance, Budget, Error, Model, Per, Skill};
use fairdraw::Step;
use fairdraw_spec::{Player, Spec, describe};

/// Of more drops than this, each gets details only of its leads.
const FEW_DROPS: usize = 12;

/// Of one `drop`, or else of all that the spec has. `skills` are those to try a level with.
pub fn analyze_spec(
    spec: &Spec,
    player: &Player,
    drop: Option<&str>,
    options: &PictureOptions,
    skills: Option<&[Skill]>,
    budget: &Budget,
) -> Result<Picture, Error> {
    check_asked(spec, player, &options.items, skills)?;
    let is_resumed = *player.state() != player.rule().start();
    let paint = |unit: Unit| {
        let Some((part, items)) = unit.part_with(spec, &options.items) else { return Ok(None) };
        let options = PictureOptions { items, ..*options };
        let model = Model::of_part(&part, &part.resumed(player)?, budget)?;
        let is_brief = !unit.is_main && player.rule().drops().len() > FEW_DROPS;
        let mut picture =
            if is_brief { sketch(&model, &options) } else { analyze(&model, &options) }?;
        picture.setting = describe(&part.own(player.rule().setting()));
        picture.is_resumed = is_resumed;
        if let Some(level) = &model.level {
            picture.level = Some(Balance::of(level, skills.unwrap_or(&Skill::TYPICAL), budget)?);
        }
        Ok(Some(picture))
    };
    let Covered { main, drops } = cover(player, drop, paint)?;
    let of_all = || Picture {
        setting: describe(player.rule().setting()),
        ..Picture::empty(spec.name(), Per::Drop, options)
    };
    Ok(Picture { drops, ..main.unwrap_or_else(of_all) })
}
