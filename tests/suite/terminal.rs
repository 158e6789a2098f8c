//! `play`, in a real terminal.

use crate::*;
use std::time::{Duration, Instant};

const LEVEL: &str = "kind = 'bag'\nitems = { mole = 3 }\n[spawner]\nslots = 1\ntick_ms = 50\nlifetime = 100000\nscores = { mole = 100 }";

/// A tmux server of its own.
struct Tmux<F: Fn(&str) -> Ran>(F);

impl<F: Fn(&str) -> Ran> Tmux<F> {
    fn run(&self, command: &str) -> String {
        let ran = self.0(&format!("tmux -S socket -f /dev/null {command}"));
        assert_eq!(ran.status, 0, "{}", ran.err);
        ran.out
    }

    fn wait_for(&self, parts: &[&str]) {
        let start = Instant::now();
        while !parts.iter().all(|part| self.run("capture-pane -p").contains(part)) {
            assert!(
                start.elapsed() < Duration::from_secs(30),
                "{parts:?} is not in:\n{}",
                self.run("capture-pane -p")
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn press(&self, keys: &str, parts: &[&str]) {
        self.run(&format!("send-keys {keys}"));
        self.wait_for(parts);
    }
}

impl<F: Fn(&str) -> Ran> Drop for Tmux<F> {
    fn drop(&mut self) {
        self.0("tmux -S socket kill-server");
    }
}

#[test]
fn a_level_is_played_to_its_end_and_restarted() {
    let script = "for round in 1 2; do before=$(stty -g); sh -c 'echo $$ > pid; exec fairdraw play level.toml --seed 1'
        [ \"$before\" = \"$(stty -g)\" ] && echo restored $round; read; done";
    let tmux = Tmux(folder(&[("level.toml", LEVEL), ("script", script)]));
    tmux.run("new-session -d -x 80 -y 24 bash script");
    tmux.wait_for(&["Ready"]);
    tmux.press("Space", &["mole"]);
    tmux.press("1", &["Score 100", "mole"]);
    tmux.press("Space 1", &["Paused", "Score 100"]);
    tmux.run("resize-window -x 20 -y 4");
    tmux.wait_for(&["too small"]);
    tmux.run("resize-window -x 60 -y 20");
    tmux.wait_for(&["Space resumes"]);
    tmux.press("Space", &["Space pauses"]);
    tmux.press("-l $'\\e[<0;4;4M'", &["Score 200", "mole"]);
    tmux.press("1", &["Score 300", "Game over"]);
    tmux.press("Enter", &["Score 0", "mole"]);
    tmux.press("q", &["Score: 0", "restored 1"]);

    tmux.press("Enter", &["Ready"]);
    tmux.0("kill $(cat pid)");
    tmux.wait_for(&["restored 2"]);
    assert_eq!(
        tmux.run("display -p '#{alternate_on}#{mouse_any_flag}#{cursor_flag}#{wrap_flag}'").trim(),
        "0011"
    );
}
