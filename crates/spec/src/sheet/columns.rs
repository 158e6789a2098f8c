//! Gives each column a role, or asks.

use super::amounts::looks_like_amount;
use super::headers::{Header, Role};
use crate::grid::{Cell, Row};
use crate::text::advice;
use crate::{Choice, Error, ReadOptions};
use std::ops::Range;

/// The roles that decide how often a row comes.
const DECIDING: [Role; 4] = [Role::Weight, Role::Chance, Role::Die, Role::Cumulative];
/// The roles that only one column can have, with the key that names it.
const SINGLE: [(Role, &str); 12] = [
    (Role::Item, "item"),
    (Role::Weight, "weight"),
    (Role::Chance, "chance"),
    (Role::Table, "table"),
    (Role::Owner, "table"),
    (Role::Quantity, "quantity"),
    (Role::Min, "min"),
    (Role::Max, "max"),
    (Role::Rolls, "rolls"),
    (Role::Die, "ignore"),
    (Role::Cumulative, "ignore"),
    (Role::NoDrop, "ignore"),
];

#[derive(Clone)]
pub struct Column {
    /// Among the sheet's columns, from 0.
    pub place: usize,
    pub header: Header,
    pub role: Option<Role>,
    /// Whether the user gave it its role, or said to ignore it.
    pub is_given: bool,
    /// How well its header fits the role: the lower the better.
    misfit: usize,
}

impl Column {
    /// Its name in a message.
    pub fn name(&self) -> String {
        match self.header.title.as_str() {
            "" => format!("column {}", self.place + 1),
            title => format!("{title:?}"),
        }
    }

    /// The option that gives it a role.
    pub fn option(&self, key: &'static str) -> Choice {
        let title = &self.header.title;
        let is_nameless = title.is_empty() || title.contains(['\'', '=']);
        let value = if is_nameless { (self.place + 1).to_string() } else { title.clone() };
        let name = self.name();
        let label = match key {
            "ignore" => format!("Ignore {name}"),
            "table" => format!("{name} tells tables apart"),
            "weight" => format!("{name} holds weights"),
            "chance" => format!("{name} holds the chances"),
            "quantity" => format!("{name} says how many come"),
            _ => format!("Use {name}"),
        };
        Choice { key, value, label }
    }

    fn is_named(&self, name: &str) -> bool {
        self.header.is_named(name) || name.parse() == Ok(self.place + 1)
    }
}

/// How a row's cells make entries.
#[derive(Clone)]
pub enum Shape {
    /// A row is an entry.
    Long,
    /// A row is a table, with pairs of columns for an item and its amount. These index the columns.
    Pairs(Vec<(usize, usize)>),
    /// A row is a table, and each of these columns is an item.
    Matrix(Vec<usize>),
}

#[derive(Clone)]
pub struct Columns {
    pub all: Vec<Column>,
    pub shape: Shape,
}

/// The columns that the user has named, each with its role. To be ignored is to have none.
fn given(options: &ReadOptions) -> Vec<(&str, Option<Role>)> {
    let single = [
        (&options.item, Role::Item),
        (&options.weight, Role::Weight),
        (&options.chance, Role::Chance),
        (&options.table, Role::Table),
        (&options.quantity, Role::Quantity),
        (&options.min, Role::Min),
        (&options.max, Role::Max),
        (&options.rolls, Role::Rolls),
    ];
    let several = [
        (&options.when, Some(Role::Gate)),
        (&options.tags, Some(Role::Tags)),
        (&options.ignore, None),
    ];
    let mut given = Vec::new();
    for (name, role) in single {
        given.extend(name.as_deref().map(|name| (name, Some(role))));
    }
    for (names, role) in several {
        given.extend(names.iter().map(|name| (name.as_str(), role)));
    }
    given
}

/// Refuses an option that names none of the columns.
pub fn check_named<'a>(
    options: &ReadOptions,
    found: impl Iterator<Item = &'a Columns>,
) -> Result<(), Error> {
    let all: Vec<&Column> = found.flat_map(|columns| &columns.all).collect();
    for (name, _) in given(options) {
        if !all.iter().any(|column| column.is_named(name)) {
            let titles =
                all.iter().map(|column| &column.header.title).filter(|title| !title.is_empty());
            return Err(Error::new(format!(
                "there is no column {name:?}; {}",
                advice(name, titles)
            )));
        }
    }
    Ok(())
}

impl Columns {
    /// Each column with the role that its title or the user gives it, before they are compared.
    pub fn titled<'a>(
        span: &Range<usize>,
        title: impl Fn(usize) -> &'a str,
        options: &ReadOptions,
    ) -> Self {
        let given = given(options);
        let column = |place: usize| {
            let header = Header::new(title(place));
            let (role, misfit) = header.role().unzip();
            let mut column =
                Column { place, header, role, is_given: false, misfit: misfit.unwrap_or(0) };
            if let Some(&(_, role)) = given.iter().find(|(name, _)| column.is_named(name)) {
                let stays_owner = role == Some(Role::Table) && column.role == Some(Role::Owner);
                column.role = if stays_owner { column.role } else { role };
                column.is_given = true;
            }
            column
        };
        Self { all: span.clone().map(column).collect(), shape: Shape::Long }
    }

    /// `None` if the row is no header. `next` is the row under it.
    pub fn of_header(
        row: &Row,
        next: &Row,
        span: &Range<usize>,
        options: &ReadOptions,
    ) -> Option<Result<Self, Error>> {
        let cells =
            || row.cells.iter().take(span.end).skip(span.start).filter(|cell| !cell.is_empty());
        let is_data =
            |cell: &Cell| looks_like_amount(&cell.text) || super::counts::totals(cell).is_ok();
        if cells().count() < 2 || cells().any(is_data) {
            return None;
        }
        let titled = Self::titled(span, |place| &row.cell(place).text, options);
        if let Some(pairs) = titled.clone().into_pairs() {
            return Some(Ok(pairs));
        }
        let mut long = titled.clone();
        if long.find_amounts() && long.find_items() {
            return Some(long.keep_best().map(|()| long));
        }
        titled.into_matrix(next).map(Ok)
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = &Column> {
        self.all.iter().filter(move |column| column.role == Some(role))
    }

    pub fn get(&self, role: Role) -> Option<&Column> {
        self.with(role).next()
    }

    /// The column of tables or monsters.
    pub fn tables(&self) -> Option<&Column> {
        self.get(Role::Table).or(self.get(Role::Owner))
    }

    /// The column that decides how often a row comes.
    pub fn amounts(&self) -> Option<&Column> {
        DECIDING.into_iter().find_map(|role| self.get(role))
    }

    /// Those that have no role, though the user has not said so.
    pub fn passed_over(&self) -> impl Iterator<Item = &Column> {
        self.all.iter().filter(|column| column.role.is_none() && !column.is_given)
    }

    /// Gives `role` to the columns that `fit`, and tells whether there were any.
    fn assign(&mut self, role: Role, fits: impl Fn(&Column) -> bool) -> bool {
        for column in self.all.iter_mut().filter(|column| !column.is_given && fits(column)) {
            column.role = Some(role);
        }
        self.get(role).is_some()
    }

    /// Where no header says weight or chance, "count", "amount" and "rarity" do.
    fn find_amounts(&mut self) -> bool {
        self.amounts().is_some()
            || self.assign(Role::Weight, |column| {
                column.role.is_some() && column.header.has("count amount")
            })
            || self.assign(Role::Chance, |column| column.header.is_named("rarity"))
    }

    /// Where no header says item, they are the monsters, or else the only column that is left.
    fn find_items(&mut self) -> bool {
        let is_left = |column: &Column| {
            !column.is_given
                && !column.header.title.is_empty()
                && matches!(column.role, None | Some(Role::Tags))
        };
        let one_is_left = self.all.iter().filter(|column| is_left(column)).count() == 1;
        self.assign(Role::Item, |_| false)
            || self.assign(Role::Item, |column| column.role == Some(Role::Owner))
            || (one_is_left && self.assign(Role::Item, is_left))
    }

    /// Leaves one column in each role that takes one.
    pub fn keep_best(&mut self) -> Result<(), Error> {
        for rivals in
            [&DECIDING[..], &[Role::Table, Role::Owner], &[Role::Quantity, Role::Min, Role::Count]]
        {
            let is_rival = |column: &Column| column.role.is_some_and(|role| rivals.contains(&role));
            if self.all.iter().any(|column| column.is_given && is_rival(column)) {
                self.take_roles(|column| !column.is_given && is_rival(column));
            }
        }
        // These follow from weights or chances, where a sheet has those too.
        if self.get(Role::Weight).or(self.get(Role::Chance)).is_some() {
            self.take_roles(|column| matches!(column.role, Some(Role::Die | Role::Cumulative)));
        }
        if self.get(Role::Min).is_some() {
            self.take_roles(|column| column.role == Some(Role::Quantity));
        } else if self.get(Role::Quantity).is_some() {
            self.take_roles(|column| column.role == Some(Role::Max));
        }
        for (role, key) in SINGLE {
            let fit = |column: &Column| (!column.is_given, column.misfit);
            let Some(best) = self.with(role).map(fit).min() else { continue };
            self.take_roles(|column| column.role == Some(role) && fit(column) != best);
            if let [first, second, ..] = self.with(role).collect::<Vec<_>>()[..] {
                let problem = format!(
                    "both {} and {} could be the column meant",
                    first.name(),
                    second.name()
                );
                let choices = [first, second].map(|column| column.option(key));
                return Err(
                    Error::new(problem).advising(format!("name one with {}", choices[0]), choices)
                );
            }
        }
        self.refuse_unclear()
    }

    fn take_roles(&mut self, loses: impl Fn(&Column) -> bool) {
        for column in self.all.iter_mut().filter(|column| loses(column)) {
            column.role = None;
        }
    }

    fn refuse_unclear(&self) -> Result<(), Error> {
        if let Some(count) = self.get(Role::Count) {
            let [quantity, ignore] = ["quantity", "ignore"].map(|key| count.option(key));
            let problem = format!("{} may be how many of the item come", count.name());
            let advice = format!("add {quantity} if so, and {ignore} if not");
            return Err(Error::new(problem).advising(advice, [quantity, ignore]));
        }
        if let (Some(only), None) | (None, Some(only)) = (self.get(Role::Min), self.get(Role::Max))
        {
            let [quantity, ignore] = ["quantity", "ignore"].map(|key| only.option(key));
            let problem =
                format!("{} is one end of a quantity, and no column is the other", only.name());
            let advice = format!("add {quantity} or {ignore}");
            return Err(Error::new(problem).advising(advice, [quantity, ignore]));
        }
        Ok(())
    }

    /// For headers such as "Item 1, Weight 1, Item 2, Weight 2".
    fn into_pairs(mut self) -> Option<Self> {
        let numbered = |roles: &'static [Role]| {
            let has_role =
                move |column: &Column| column.role.is_some_and(|role| roles.contains(&role));
            let columns = self.all.iter().enumerate().filter(move |(_, column)| has_role(column));
            columns.filter_map(|(index, column)| Some((column.header.number()?, index)))
        };
        let pair = |(number, item): (u32, usize)| {
            let (_, amount) =
                numbered(&[Role::Weight, Role::Chance]).find(|&(other, _)| other == number)?;
            Some((item, amount))
        };
        let pairs: Vec<(usize, usize)> =
            numbered(&[Role::Item]).map(pair).collect::<Option<_>>()?;
        if pairs.len() < 2 {
            return None;
        }
        let is_whole_row =
            |role| matches!(role, Role::Table | Role::Owner | Role::Rolls | Role::NoDrop);
        self.take_roles(|column| {
            column.header.number().is_none() && !column.role.is_some_and(is_whole_row)
        });
        if self.tables().is_none() && self.all[0].role.is_none() {
            self.all[0].role = Some(Role::Table);
        }
        Some(Self { shape: Shape::Pairs(pairs), ..self })
    }

    /// For a column of tables, and a column of numbers for each item.
    fn into_matrix(mut self, next: &Row) -> Option<Self> {
        let tables = self.tables()?.place;
        let is_item = |column: &Column| {
            let is_said = column.header.title.is_empty() || column.header.has("total sum");
            column.place != tables
                && !column.is_given
                && !is_said
                && column.role != Some(Role::Rolls)
        };
        let items: Vec<usize> =
            (0..self.all.len()).filter(|&index| is_item(&self.all[index])).collect();
        let cells = || items.iter().map(|&index| next.cell(self.all[index].place));
        let holds_amounts = cells().all(|cell| cell.is_empty() || looks_like_amount(&cell.text));
        if items.len() < 2 || !holds_amounts || cells().all(|cell| cell.is_empty()) {
            return None;
        }
        for &index in &items {
            self.all[index].role = Some(Role::Item);
        }
        Some(Self { shape: Shape::Matrix(items), ..self })
    }
}
