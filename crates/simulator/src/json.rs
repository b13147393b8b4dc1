//! Editing JSON objects.

use serde_json::{Map, Value};

/// Sets a field of an object; null removes it, because the stores leave out what they do not know.
pub(crate) fn set(object: &mut Value, field: &str, value: impl Into<Value>) {
    let Some(fields) = object.as_object_mut() else { return };
    match value.into() {
        Value::Null => fields.remove(field),
        value => fields.insert(field.to_owned(), value),
    };
}

/// `object` after `overrides`, without its null fields.
pub(crate) fn overridden(mut object: Value, overrides: &Map<String, Value>) -> Value {
    for (field, value) in overrides {
        set(&mut object, field, value.clone());
    }
    without_nulls(object)
}

pub(crate) fn without_nulls(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(|field| *field = without_nulls(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = without_nulls(item.take())),
        _ => {}
    }
    value
}
