//! Errors and values on their way across.

use fairdraw::{Change, Seed, Setting};
use fairdraw_spec::{Error, ErrorKind};
use godot::global::Error as Code;
use godot::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// GDScript has no exceptions, so a refusal goes to the error log.
pub fn reported<T>(result: Result<T, impl Into<Error>>) -> Option<T> {
    result.map_err(|error| godot_error!("{}", error.into())).ok()
}

/// The same, for a call that returns `OK` or an error's code.
pub fn code(result: Result<(), impl Into<Error>>) -> Code {
    reported(result).map_or(Code::ERR_INVALID_PARAMETER, |()| Code::OK)
}

/// Godot's JSON writes every number as a float, so whole ones are turned back.
pub fn read_save<T: DeserializeOwned>(text: &GString) -> Result<T, Error> {
    let save = serde_json::from_str(&text.to_string()).map(with_whole_numbers);
    save.and_then(serde_json::from_value).map_err(|error| {
        Error::new(format!("this is not a save that can be read: {error}")).of_kind(ErrorKind::Save)
    })
}

fn with_whole_numbers(value: Value) -> Value {
    match value {
        Value::Array(values) => values.into_iter().map(with_whole_numbers).collect(),
        Value::Object(keys) => {
            keys.into_iter().map(|(key, value)| (key, with_whole_numbers(value))).collect()
        }
        _ if value.is_f64() => value.as_f64().and_then(whole).map_or(value, Value::from),
        _ => value,
    }
}

/// Past 2^53, a float may have lost digits.
fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() <= 2f64.powi(53)).then_some(number as i64)
}

fn integer(value: &Variant) -> Option<i64> {
    value.try_to().ok().or_else(|| whole(value.try_to().ok()?))
}

/// Godot's integers have a sign, so a seed or a stream is their 64 bits.
pub fn seed_of(seed: i64, streams: &AnyArray) -> Result<Seed, Error> {
    let mut seed = Seed::from(seed as u64);
    for stream in streams.iter_shared() {
        seed = match integer(&stream) {
            Some(number) => seed.numbered(number as u64),
            None => seed.stream(&name_of(&stream)?),
        };
    }
    Ok(seed)
}

/// An empty name is no stream.
pub fn streams_named(stream: &GString) -> AnyArray {
    VarArray::from_iter((!stream.is_empty()).then(|| stream.to_variant())).upcast_any_array()
}

pub fn setting_of(inputs: &AnyDictionary, excluded: &AnyArray) -> Result<Setting, Error> {
    let mut setting = Setting::default();
    for (name, value) in inputs.iter_shared() {
        let name = name_of(&name)?;
        let not_whole = || Error::new(format!("the input {name:?} is an int, not {value:?}"));
        let value = integer(&value).ok_or_else(not_whole)?;
        setting.inputs.insert(name, value);
    }
    for name in excluded.iter_shared() {
        setting.excluded.insert(name_of(&name)?);
    }
    Ok(setting)
}

fn name_of(name: &Variant) -> Result<String, Error> {
    match name.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => Ok(name.to_string()),
        _ => Err(Error::new(format!("a name is a String, not {name:?}"))),
    }
}

pub fn change_list(changes: &[Change]) -> Array<VarDictionary> {
    let keys = |Change { kind, table, name, lost, text }: &Change| {
        vdict! {
            "kind" => kind.name(),
            "table" => table.as_deref().unwrap_or_default(),
            "name" => name.as_deref().unwrap_or_default(),
            "lost" => *lost as i64,
            "text" => text.as_str(),
        }
    };
    changes.iter().map(keys).collect()
}
