use super::Game;
use crossterm::style::{Color, Stylize};
use fairdraw::Step;
use fairdraw::spawner::Status;
use fairdraw_spec::text::printable;
use unicode_truncate::{Alignment, UnicodeTruncateStr};

/// The slots' keys lie as they do on the keyboard.
const KEYS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl;", "zxcvbnm,./"];
const COLOURS: [Color; 5] = [Color::Green, Color::Cyan, Color::Yellow, Color::Magenta, Color::Blue];
/// The lines above the board, and below it.
const MARGIN: usize = 2;

/// How the board is laid out in a terminal of some size.
pub struct View {
    slots: usize,
    columns: usize,
    /// Of one slot, in characters.
    width: usize,
    height: usize,
}

impl View {
    pub fn new(game: &Game, (width, height): (u16, u16)) -> Self {
        let slots = game.level().slots();
        let [rows, columns] = game.level().grid();
        let columns = if rows == 1 { columns.min(KEYS[0].len()) } else { columns };
        let room = usize::from(height).saturating_sub(2 * MARGIN) / slots.div_ceil(columns);
        Self {
            slots,
            columns,
            width: (usize::from(width) / columns).min(13),
            height: if room >= 4 { 4 } else { room.min(1) },
        }
    }

    pub fn fits(&self) -> bool {
        self.width >= 4 && self.height > 0
    }

    fn slot(&self, row: usize, column: usize) -> Option<usize> {
        Some(row * self.columns + column).filter(|&slot| column < self.columns && slot < self.slots)
    }

    pub fn slot_at(&self, x: u16, y: u16) -> Option<usize> {
        self.slot(
            usize::from(y).checked_sub(MARGIN)?.checked_div(self.height)?,
            usize::from(x).checked_div(self.width)?,
        )
    }

    pub fn slot_for(&self, key: char) -> Option<usize> {
        KEYS.iter()
            .enumerate()
            .find_map(|(row, keys)| self.slot(row, keys.find(key.to_ascii_lowercase())?))
    }

    /// One line of one slot.
    fn cell(&self, game: &Game, slot: usize, line: usize) -> String {
        let inner = self.width - 2;
        let level = game.level();
        let item = game.slots()[slot].map(|object| object.item);
        let key =
            KEYS.get(slot / self.columns).and_then(|keys| keys.chars().nth(slot % self.columns));
        let name =
            item.map_or(String::new(), |item| printable(&level.table().items()[item]).into());
        let points = item.map_or(String::new(), |item| format!("{:+}", level.scores()[item]));
        let padded = |text: &str| text.unicode_pad(inner, Alignment::Center, true).into_owned();
        let text = match (self.height, line) {
            (1, _) => format!("{}{} ", key.unwrap_or('·'), padded(&name)),
            (_, 0) => format!("┌{:─^inner$}┐", key.unwrap_or('─')),
            (_, 1) => format!("│{}│", padded(&name)),
            (_, 2) => format!("│{}│", padded(&points)),
            _ => format!("└{}┘", "─".repeat(inner)),
        };
        match item {
            Some(item) if level.scores()[item] < 0 => text.red().bold().to_string(),
            Some(item) => text.with(COLOURS[item % COLOURS.len()]).bold().to_string(),
            None => text.dim().to_string(),
        }
    }

    pub fn lines(&self, game: &Game, last_hit: Option<i64>) -> Vec<String> {
        if !self.fits() {
            return vec![
                "Paused: too small.".into(),
                "Enlarge the window,".into(),
                "or Esc to quit.".into(),
            ];
        }
        let hit = last_hit.map_or(String::new(), |points| format!(" ({points:+})"));
        let mut lines = vec![
            format!("Score {}{hit}   To come {}", game.score(), game.remaining())
                .bold()
                .to_string(),
            String::new(),
        ];
        for (row, line) in (0..self.slots.div_ceil(self.columns))
            .flat_map(|row| (0..self.height).map(move |line| (row, line)))
        {
            lines.push(
                (0..self.columns)
                    .filter_map(|column| self.slot(row, column))
                    .map(|slot| self.cell(game, slot, line))
                    .collect(),
            );
        }
        let prompt = match game.status() {
            Status::Ready => "Ready. Space starts, Esc quits. Hit a slot with its key or a click.",
            Status::Playing => "Space pauses, Enter restarts, Esc quits.",
            Status::Paused => "Paused. Space resumes, Enter restarts, Esc quits.",
            Status::Over => "Game over. Enter restarts, Esc quits.",
        };
        lines.extend([String::new(), prompt.into()]);
        lines
    }
}
