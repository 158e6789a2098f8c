//! A spec as forms and grids, and the edits that those make to its text.
//!
//! Both work on any text that parses, so a design can be mended while it does not load.

mod cells;
mod edit;
mod renames;
mod rows;
mod sync;

pub use edit::{Edit, edited};

use crate::Error;
use crate::document::Node;
use crate::labels::{label, number_label};
use cells::{get, shown};
use rows::Layout;
use serde::Serialize;
use serde_json::Value;

/// One table, one drop, or one of the lists that a spec has.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Section {
    /// Its keys in the spec. The top table has none.
    pub path: Vec<String>,
    /// Its heading.
    pub title: String,
    /// The `kind` of a table, and `drop` for a drop. Otherwise the key that it is under.
    pub kind: String,
    /// What it has besides its rows.
    pub fields: Vec<Field>,
    /// It has no grid if there are none. The first holds each row's name.
    pub columns: Vec<Column>,
    /// Each has a cell for each column.
    pub rows: Vec<Vec<String>>,
    /// Whether it has keys that only the text shows.
    pub has_more: bool,
}

/// One key of a section.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Field {
    /// Which it is.
    #[serde(flatten)]
    pub column: Column,
    /// Empty if it is left out.
    pub text: String,
}

/// One key of each row.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Column {
    /// What an [`Edit`] calls it.
    pub key: &'static str,
    /// What a designer does.
    pub label: &'static str,
    /// Whether it is only true or left out.
    pub is_flag: bool,
}

impl Column {
    fn new(key: &'static str) -> Self {
        Self { key, label: label(key), is_flag: cells::is_flag(key) }
    }
}

/// The tables and drops in the file's order, and then the spawner, inputs, catalog and promises.
pub fn sections(text: &str) -> Result<Vec<Section>, Error> {
    let root = Node::parse(text)?.value();
    let mut paths = Vec::new();
    if root.get("kind").or(root.get("preset")).is_some() {
        paths.push(Vec::new());
    }
    for list in ["drops", "tables"] {
        let names = root[list].as_object().into_iter().flat_map(|named| named.keys());
        paths.extend(names.map(|name| vec![list.into(), name.clone()]));
    }
    paths.extend(root.get("spawner").map(|_| vec!["spawner".into()]));
    paths.extend(["inputs", "catalog", "promises"].map(|list| vec![list.into()]));
    Ok(paths.into_iter().map(|path| Section::at(&root, path)).collect())
}

/// What the forms call the place of an error, such as "sword in gear: weight".
pub fn place_label(text: &str, line: usize, column: usize) -> Option<String> {
    let root = Node::parse(text).ok()?;
    let line_start: usize =
        text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let (lead, _) = text[line_start..].char_indices().nth(column.checked_sub(1)?)?;
    let path = path_to(&root, line_start + lead).filter(|path| !path.is_empty())?;
    Some(number_label(&root.value(), &path, ""))
}

/// To the innermost value that begins at this byte, or whose key does.
fn path_to(node: &Node, at: usize) -> Option<Vec<String>> {
    let through = |(key, child)| Some([vec![key], path_to(child, at)?].concat());
    let inner = node.children().into_iter().find_map(through);
    inner.or_else(|| [node.span.start, node.key_span.start].contains(&at).then(Vec::new))
}

impl Section {
    fn at(root: &Value, path: Vec<String>) -> Self {
        let keys = path.iter().fold(root, |value, key| &value[key]);
        let kind = kind_at(&path, keys);
        let layout = Layout::of(&kind);
        let field =
            |&key: &&'static str| Field { column: Column::new(key), text: shown(get(keys, key)) };
        let rows = layout.rows(keys);
        let cells = |row: &rows::Row| layout.columns.iter().map(|key| row.cell(key)).collect();
        Self {
            title: match &path[..] {
                [] => "The main table".into(),
                [list, name] => {
                    format!("The {} {name}", if list == "drops" { "drop" } else { "table" })
                }
                _ => layout.title.into(),
            },
            fields: layout.fields.iter().map(field).collect(),
            columns: layout.columns.iter().map(|&key| layout.column(key)).collect(),
            has_more: layout.hides_some_of(keys, &rows),
            rows: rows.iter().map(cells).collect(),
            path,
            kind,
        }
    }
}

fn kind_at(path: &[String], keys: &Value) -> String {
    match path {
        [list] => list.clone(),
        [list, _] if list == "drops" => "drop".into(),
        _ => keys["kind"].as_str().unwrap_or("preset").into(),
    }
}
