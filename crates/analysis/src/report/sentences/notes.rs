//! How a log was read.

use crate::audit::log::Note;
use fairdraw_spec::text::{and_list, or_list};

pub fn sentence(note: &Note) -> String {
    match note {
        Note::Column { number, header, sheet } => {
            let column = header.as_ref().map_or(number.to_string(), |header| format!("{header:?}"));
            let sheet = sheet.as_ref().map_or(String::new(), |sheet| format!(" of {sheet:?}"));
            format!("The draws were read from column {column}{sheet}.")
        }
        Note::Runs(headers) => {
            let headers = and_list(headers.iter().map(|header| format!("{header:?}")));
            format!("Runs were told apart by {headers}. To read the log as one, use --by none.")
        }
        Note::NewestFirst => {
            "The dates run backwards, so the rows were read from the bottom up.".into()
        }
        Note::OtherSheets(sheets) => {
            let sheets = or_list(sheets.iter().map(|sheet| format!("{sheet:?}")));
            format!("To read {sheets} instead, use --sheet.")
        }
    }
}
