//! Pages that need no network and run no script. The workbench shows the same markup.

use super::{Block, Cell, Document, Look, Table};
use fairdraw_spec::text::printable;
use std::fmt::Write;

/// The style sheet of [`Document::html_fragment`].
pub const STYLE: &str = include_str!("report.css");
/// A page can scroll, so it shows more rows than a terminal.
const MIN_ROWS: usize = 240;

pub(super) fn escaped(text: &str) -> String {
    html_escape::encode_safe(&printable(text)).into()
}

impl Document {
    /// A whole page.
    pub fn html(&self) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
             <title>{title}</title><style>{STYLE}</style></head>\
             <body class=\"page\"><header><span class=\"brand\">fairdraw</span><h1>{title}</h1></header>{}</body></html>\n",
            self.html_fragment(),
            title = escaped(&self.title),
        )
    }

    /// The report without its title, to go inside a page that has [`STYLE`].
    pub fn html_fragment(&self) -> String {
        let mut out = String::from("<div class=\"report\">");
        // A note belongs in the card above it.
        for blocks in self.every_block().chunk_by(|_, next| matches!(next, Block::Note(_))) {
            let class = match blocks[0] {
                Block::Summary(_, good) => {
                    good.map_or("summary", |good| if good { "summary good" } else { "summary bad" })
                }
                Block::Table(table) if table.columns.len() > 4 => "wide",
                Block::Strip(_) | Block::Heading(_) => "wide",
                _ => "",
            };
            _ = write!(out, "<section class=\"card {class}\">");
            for block in blocks.iter() {
                write_block(block, &mut out);
            }
            out += "</section>";
        }
        out + "</div>"
    }
}

fn write_block(block: &Block, out: &mut String) {
    match block {
        Block::Summary(sentences, _) => {
            _ = write!(
                out,
                "<ul>{}</ul>",
                sentences.iter().map(|s| format!("<li>{}</li>", escaped(s))).collect::<String>()
            );
        }
        Block::Note(note) => _ = write!(out, "<p class=\"note\">{}</p>", escaped(note)),
        Block::Heading(name) => _ = write!(out, "<h1>{}</h1>", escaped(name)),
        Block::Table(table) => write_table(table, out),
        Block::Extra(..) => {}
        Block::Chart(chart) => chart.write(out),
        Block::Strip(draws) => {
            let mut colours = indexmap::IndexSet::new();
            *out += "<h2>What it feels like: draws in a row</h2><p class=\"strip\">";
            for draw in draws {
                let colour = colours.insert_full(draw).0 % 8;
                let name = escaped(draw);
                _ = write!(out, "<span class=\"c{colour}\" title=\"{name}\">{name}</span>");
            }
            *out += "</p>";
        }
    }
}

fn write_table(table: &Table, out: &mut String) {
    let table = &Table { limit: table.limit.max(MIN_ROWS), ..table.clone() };
    let title = escaped(&table.title);
    _ = write!(
        out,
        "<h2>{title}</h2><div class=\"scroll\" tabindex=\"0\" role=\"group\" aria-label=\"{title}\">"
    );
    _ = write!(out, "<table data-table=\"{}\"><thead><tr>", table.id);
    for (column, name) in table.columns.iter().enumerate() {
        _ = write!(
            out,
            "<th{}>{}</th>",
            if table.is_numeric(column) { " class=\"n\"" } else { "" },
            escaped(name)
        );
    }
    *out += "</tr></thead><tbody>";
    for row in table.shown() {
        _ = match row {
            Some(row) => write!(out, "<tr>{}</tr>", row.iter().map(cell).collect::<String>()),
            None => write!(
                out,
                "<tr><td colspan=\"{}\">{}</td></tr>",
                table.columns.len(),
                escaped(&table.left_out())
            ),
        };
    }
    *out += "</tbody></table></div>";
}

fn cell(cell: &Cell) -> String {
    let text = escaped(&cell.text);
    match cell.look {
        Look::Plain if cell.is_number => format!("<td class=\"n\">{text}</td>"),
        Look::Plain => format!("<td><p>{text}</p></td>"),
        Look::Heat(heat) => {
            let tone = if heat > 0.0 { "more" } else { "less" };
            format!(
                "<td class=\"n heat {tone}\" style=\"--heat:{:.0}%\">{text}</td>",
                heat.abs() * 75.0
            )
        }
        Look::Bar(length, line) => {
            let line = line.map_or(String::new(), |line| {
                format!("<b style=\"left:{:.1}%\"></b>", line * 100.0)
            });
            format!(
                "<td class=\"drawn\"><span class=\"bar\"><i style=\"width:{:.1}%\"></i>{line}</span></td>",
                length * 100.0
            )
        }
        Look::Gauge(deviations) => {
            let far = if deviations.abs() > 3.0 { " far" } else { "" };
            let left = 50.0 + deviations.clamp(-4.0, 4.0) * 12.0;
            format!(
                "<td class=\"drawn\"><span class=\"gauge{far}\"><b style=\"left:{left:.1}%\"></b></span></td>"
            )
        }
    }
}
