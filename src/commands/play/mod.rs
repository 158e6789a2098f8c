mod screen;
mod view;

use crate::Ending;
use crate::arguments::{SeedArgs, SettingArgs};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers, MouseEventKind};
use fairdraw::Tree;
use fairdraw::spawner::{Spawner, Status};
use screen::Screen;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use view::View;

type Game = Spawner<Tree<String>>;

const FRAME: Duration = Duration::from_millis(25);

/// Play a whack-a-mole level in the terminal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairdraw play whack.toml

Hit a slot with its key or a click. Space starts and pauses, Enter restarts, Esc quits.")]
pub struct Play {
    /// A spec with a [spawner]
    spec: PathBuf,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    setting: SettingArgs,
}

impl Play {
    pub fn run(self) -> Ending {
        self.setting.refuse_drop()?;
        let spec = self.setting.read.load(&self.spec)?;
        let level = spec.level(&spec.tree_for(&self.setting.setting()?)?)?;
        if !std::io::stdout().is_terminal() {
            return Err("play needs a terminal; `fairdraw spawn` prints a level instead".into());
        }
        let mut game = Spawner::new(level, self.seed.seed()?);
        play(&mut game, &mut Screen::open()?)?;
        crate::output::print(&format!("Score: {}\n", game.score()))?;
        Ok(true)
    }
}

fn play(game: &mut Game, screen: &mut Screen) -> std::io::Result<()> {
    let mut clock = Instant::now();
    let mut last_hit = None;
    while !screen.is_interrupted() {
        let view = View::new(game, crossterm::terminal::size()?);
        if !view.fits() {
            game.pause();
        }
        screen.show(view.lines(game, last_hit))?;
        let input = event::poll(FRAME)?.then(event::read).transpose()?;
        let now = Instant::now();
        game.advance(now - std::mem::replace(&mut clock, now), |_| ());

        let slot = match input {
            Some(Event::Mouse(mouse)) if matches!(mouse.kind, MouseEventKind::Down(_)) => {
                view.slot_at(mouse.column, mouse.row)
            }
            Some(Event::Key(key @ KeyEvent { code, modifiers, .. })) if key.is_press() => {
                let slot = code.as_char().and_then(|key| view.slot_for(key));
                match (code, slot) {
                    (KeyCode::Char('c'), _) if modifiers.contains(KeyModifiers::CONTROL) => break,
                    (KeyCode::Esc, _) | (KeyCode::Char('q'), None) => break,
                    (KeyCode::Char(' '), _) | (KeyCode::Char('p'), None)
                        if game.status() == Status::Playing =>
                    {
                        game.pause()
                    }
                    (KeyCode::Char(' '), _) | (KeyCode::Char('p'), None) => game.start(),
                    (KeyCode::Enter, _) | (KeyCode::Char('r'), None) => {
                        game.restart();
                        game.start();
                        last_hit = None;
                    }
                    _ => {}
                }
                slot
            }
            Some(Event::Resize(..)) => {
                screen.forget();
                None
            }
            _ => None,
        };
        last_hit = slot.and_then(|slot| game.hit(slot, |_| ())).or(last_hit);
    }
    Ok(())
}
