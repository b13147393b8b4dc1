//! What a service says about a release's database. The recording and the check ask the same questions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{Result, Till};

/// What is kept beside a release's database.
#[derive(Serialize, Deserialize)]
pub struct Kept {
    pub questions: Questions,
    pub answers: BTreeMap<String, Value>,
    /// What `tillbook verify` printed.
    pub digest: String,
    pub api_key: String,
    pub revoked_key: String,
    /// A gift that was made under `IDEMPOTENCY_KEY`.
    pub gift: Gift,
    /// The id of the notification that announced `pack`.
    pub delivery_id: String,
    /// The transaction that paid for the gift.
    pub pack: Value,
    /// The rows that were imported, as JSON Lines.
    pub import: String,
}

pub const IDEMPOTENCY_KEY: &str = "before-the-upgrade";

#[derive(Serialize, Deserialize)]
pub struct Gift {
    pub path: String,
    pub request: Value,
    pub response: Value,
}

#[derive(Serialize, Deserialize)]
pub struct Questions {
    /// Paths below `/v1/`. Each names its own time, so that the answer does not depend on the day.
    pub paths: Vec<String>,
    pub closed_through: String,
}

impl Questions {
    pub async fn ask(&self, till: &Till) -> Result<BTreeMap<String, Value>> {
        let mut answers = BTreeMap::new();
        for path in &self.paths {
            answers.insert(path.clone(), till.get(path).await?);
        }
        let export = ["export", "journal", "--format", "csv", "--to", &self.closed_through];
        let journal = till.run(&export).await?.exits(0)?;
        answers.insert("the closed journal".into(), json!(Vec::from_iter(journal.lines())));
        Ok(answers)
    }
}

/// `new`, less the fields that `old` lacks: a later release may add fields.
pub fn with_fields_of(old: &Value, new: &Value) -> Value {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let shared = old.iter().filter_map(|(name, old)| Some((name.clone(), with_fields_of(old, new.get(name)?))));
            Value::Object(shared.collect())
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).map(|(old, new)| with_fields_of(old, new)).collect()
        }
        _ => new.clone(),
    }
}
