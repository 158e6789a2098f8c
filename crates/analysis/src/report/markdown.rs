use super::{Block, Document, Table};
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
        for block in self.every_block() {
            match block {
                Block::Summary(sentences, _) => {
                    out.push('\n');
                    for sentence in sentences.iter() {
                        _ = writeln!(out, "- {}", escaped(sentence));
                    }
                }
                Block::Note(note) => _ = writeln!(out, "\n{}", escaped(note)),
                Block::Heading(name) => _ = writeln!(out, "\n# {}", escaped(name)),
                Block::Table(table) => write_table(table, &mut out),
                Block::Extra(..) | Block::Chart(_) | Block::Strip(_) => {}
            }
        }
        out
    }
}

fn write_table(table: &Table, out: &mut String) {
    _ = writeln!(out, "\n## {}\n", escaped(&table.title));
    let columns = table.written_columns();
    let mut write_line = |cell: &dyn Fn(usize) -> String| {
        let cells: Vec<String> = columns.iter().map(|&column| cell(column)).collect();
        _ = writeln!(out, "| {} |", cells.join(" | "));
    };
    write_line(&|column| escaped(&table.columns[column]));
    write_line(&|column| if table.is_numeric(column) { "--:" } else { "---" }.into());
    for row in &table.rows {
        write_line(&|column| escaped(&row[column].text));
    }
}
