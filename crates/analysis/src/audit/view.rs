//! One way of looking at a log, with the chain that gives its odds.

use super::Drawn;
use crate::solver::chain::{Chain, Edge, Graph};
use std::sync::Arc;

pub struct View {
    /// Its step is one entry of the log. With several settings, a label is an outcome's number times
    /// the number of settings, plus a setting's.
    pub chain: Arc<Chain>,
    /// With several settings, a copy of the states for each, whose labels are the outcomes.
    by_setting: Option<Graph>,
    pub outcomes: Outcomes,
}

/// What a view tells apart.
pub struct Outcomes {
    /// The outcome of each of the log's values or hauls.
    pub of_entry: Vec<u32>,
    pub names: Vec<Drawn>,
    /// The chance that an entry written at random has each.
    pub guesses: Vec<f64>,
    /// Those that the rule gives most often first. Choosing by the log would bias the tests.
    pub commonest: Vec<usize>,
    pub focus: Focus,
}

pub enum Focus {
    /// All that the log shows.
    All,
    /// One class, which is outcome 1, against all the others.
    Class,
    /// How much there is of one class in a drop. `means` gives the amount in each outcome.
    Amount { class: usize, means: Vec<f64> },
    /// Whether a drop holds a class whose amounts are too many to follow.
    Presence { class: usize },
}

impl Outcomes {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Each is as likely to be written by mistake.
    pub fn even(
        of_entry: Vec<u32>,
        names: Vec<Drawn>,
        commonest: Vec<usize>,
        focus: Focus,
    ) -> Self {
        Self {
            guesses: vec![1.0 / names.len() as f64; names.len()],
            of_entry,
            names,
            commonest,
            focus,
        }
    }
}

impl View {
    pub fn new(chain: Arc<Chain>, settings: u32, outcomes: Outcomes) -> Self {
        let by_setting = (settings > 1).then(|| copied_by_setting(&chain.graph, settings));
        Self { chain, by_setting, outcomes }
    }

    /// The graph that is run along the log.
    pub fn graph(&self) -> &Graph {
        self.by_setting.as_ref().unwrap_or(&self.chain.graph)
    }

    /// The states under one setting.
    pub fn states(&self) -> u32 {
        self.chain.graph.len() as u32
    }
}

/// Each edge's chance is given its setting.
fn copied_by_setting(joint: &Graph, settings: u32) -> Graph {
    let states = joint.len() as u32;
    let mut rows = vec![Vec::new(); joint.len() * settings as usize];
    for (from, edge) in joint.edges() {
        let first = edge.label % settings * states;
        let chance = edge.chance * f64::from(settings);
        rows[(first + from) as usize].push(Edge {
            to: first + edge.to,
            label: edge.label / settings,
            chance,
        });
    }
    let mut graph = Graph::default();
    rows.into_iter().for_each(|row| graph.push_row(row));
    graph
}
