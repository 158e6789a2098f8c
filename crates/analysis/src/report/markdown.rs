use super::{Block, Document};
use fairdraw_spec::text::printable;
use std::fmt::Write;

fn escaped(text: &str) -> String {
    let special = |c: char| "\\`*_[]<>|&~#$".contains(c);
    printable(text)
        .chars()
        .flat_map(|c| special(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

impl Document {
    /// Every row of every table, without the drawings.
    pub fn markdown(&self) -> String {
        let mut out = format!("# {}\n", escaped(&self.title));
        for block in &self.blocks {
            match block {
                Block::Summary(sentences, _) => {
                    out.push('\n');
                    sentences
                        .iter()
                        .for_each(|sentence| _ = writeln!(out, "- {}", escaped(sentence)));
                }
                Block::Note(note) => _ = writeln!(out, "\n{}", escaped(note)),
                Block::Table(table) => {
                    let line = |cell: &dyn Fn(usize) -> String| {
                        let columns =
                            (0..table.columns.len()).filter(|&column| !table.is_drawn(column));
                        format!("| {} |\n", columns.map(cell).collect::<Vec<_>>().join(" | "))
                    };
                    _ = write!(
                        out,
                        "\n## {}\n\n{}",
                        escaped(&table.title),
                        line(&|column| escaped(&table.columns[column]))
                    );
                    out += &line(&|column| {
                        if table.is_numeric(column) { "--:" } else { "---" }.into()
                    });
                    out.extend(
                        table.rows.iter().map(|row| line(&|column| escaped(&row[column].text))),
                    );
                }
                Block::Chart(_) | Block::Strip(_) => {}
            }
        }
        out
    }
}
