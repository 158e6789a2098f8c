//! The designer's tools: the whole picture, promises, tuning, odds, comparisons and a level's balance.
//! Each returns data, which `report` words.

pub mod balance;
pub mod check;
pub mod compare;
pub mod entries;
pub mod odds;
pub mod patch;
pub mod picture;
pub mod sweep;
pub mod timeline;
pub mod tune;
pub mod units;
