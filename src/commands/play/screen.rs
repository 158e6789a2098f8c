use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, event, execute, queue, style};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The terminal, taken over until this is dropped: on quitting, an error, a panic or a signal.
pub struct Screen {
    shown: Vec<String>,
    interrupted: Arc<AtomicBool>,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        let screen = Self { shown: Vec::new(), interrupted: Arc::default() };
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, screen.interrupted.clone())?;
        }
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            DisableLineWrap,
            cursor::Hide,
            event::EnableMouseCapture
        )?;
        Ok(screen)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Makes the next frame be drawn even if it is the same.
    pub fn forget(&mut self) {
        self.shown.clear();
    }

    pub fn show(&mut self, lines: Vec<String>) -> io::Result<()> {
        if lines == self.shown {
            return Ok(());
        }
        let mut frame = Vec::new();
        for (line, row) in lines.iter().zip(0..) {
            queue!(
                frame,
                cursor::MoveTo(0, row),
                style::Print(line),
                Clear(ClearType::UntilNewLine)
            )?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        self.shown = lines;
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        _ = execute!(
            io::stdout(),
            event::DisableMouseCapture,
            cursor::Show,
            EnableLineWrap,
            LeaveAlternateScreen
        );
        _ = terminal::disable_raw_mode();
    }
}
