//! The drops of a picture: a row for each, and then each in full.

use super::words::{number, percent, with};
use super::{Cell, Document, Table, row};
use crate::{Answer, Picture};
use fairdraw_spec::flags::flag;

const DROP_ROWS: usize = 30;
/// Of more drops than this, the text leaves out even the summaries.
const FEW_DROPS: usize = 3;

impl Picture {
    pub(super) fn add_drops(&self, document: &mut Document) {
        let others = self.drops.iter().filter(|&(name, _)| self.drop.as_ref() != Some(name));
        let others = Vec::from_iter(others);
        if others.is_empty() {
            return;
        }
        let columns =
            ["drop", "gives anything", "mean worth", "rarest", "chance", "half of players by"];
        let mut rows =
            Vec::from_iter(others.iter().map(|(name, drop)| row(*name, drop.overview())));
        rows.sort_by(|a, b| b[2].value.unwrap_or(0.0).total_cmp(&a[2].value.unwrap_or(0.0)));
        let overview = Table::new("drops", "Every drop", columns).rows(rows).limit(DROP_ROWS);
        let are_many = others.len() > FEW_DROPS;
        if are_many {
            document.table(overview.clone().without_blank_columns(&["-"]).for_people());
            document.note(format!("{} shows one in detail.", flag("--drop NAME")));
        }
        document.data_table(overview);

        let section = |(name, drop): &(&String, &Picture)| {
            let mut part = drop.own_part();
            let tables = part.blocks.split_off(usize::from(!drop.summary.is_empty()));
            part.extra_if(true, "each drop's tables", |part| part.blocks.extend(tables));
            (format!("{name}{}", with(&drop.setting)), part)
        };
        let sections = others.iter().map(|named| {
            let (heading, part) = section(named);
            (named.0.as_str(), heading, part)
        });
        document.extra_if(are_many, "each drop's tables", |document| document.sections(sections));
    }

    fn overview(&self) -> [Cell; 5] {
        let none = Answer::exact(None);
        let rarest = self.leads.first().and_then(|lead| self.detail(&lead.item));
        [
            Cell::answer(self.anything.unwrap_or(none), percent),
            Cell::answer(self.worth.map_or(none, |worth| worth.mean), number),
            Cell::text(rarest.map_or("-", |detail| &detail.item)),
            Cell::answer(rarest.map_or(none, |detail| detail.rate.answer), percent),
            Cell::answer(rarest.map_or(none, |detail| detail.wait.median), number),
        ]
    }
}
