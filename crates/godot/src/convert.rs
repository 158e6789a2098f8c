//! Errors and values on their way across.

use fairdraw::{Change, Seed, Setting};
use fairdraw_spec::{Error, ErrorKind};
use godot::global::Error as Code;
use godot::prelude::*;

/// GDScript has no exceptions, so a refusal goes to the error log.
pub fn reported<T>(result: Result<T, impl Into<Error>>) -> Option<T> {
    result.map_err(|error| godot_error!("{}", error.into())).ok()
}

/// The same, for a call that returns `OK` or an error's code.
pub fn code(result: Result<(), impl Into<Error>>) -> Code {
    reported(result).map_or(Code::ERR_INVALID_PARAMETER, |()| Code::OK)
}

pub fn unreadable_save(error: serde_json::Error) -> Error {
    Error::new(format!("this is not a save that can be read: {error}")).of_kind(ErrorKind::Save)
}

/// Godot's integers have a sign, so a seed or a stream is their 64 bits.
pub fn seed_of(seed: i64, streams: &AnyArray) -> Result<Seed, Error> {
    let mut seed = Seed::from(seed as u64);
    for stream in streams.iter_shared() {
        seed = match stream.try_to::<i64>() {
            Ok(number) => seed.numbered(number as u64),
            Err(_) => seed.stream(&name_of(&stream)?),
        };
    }
    Ok(seed)
}

pub fn setting_of(inputs: &AnyDictionary, excluded: &AnyArray) -> Result<Setting, Error> {
    let mut setting = Setting::default();
    for (name, value) in inputs.iter_shared() {
        let name = name_of(&name)?;
        let not_whole = |_| Error::new(format!("the input {name:?} is an int, not {value:?}"));
        let value = value.try_to().map_err(not_whole)?;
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
