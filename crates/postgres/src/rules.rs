//! The state of the projections as a whole: which rules made them, and whether they have been emptied.

use tillbook_ledger::fold::RULES;
use uuid::Uuid;

use crate::columns::column;
use crate::{Connection, Error, MAX_LOCKS, Result, Tx};

/// Triggers notice a table that is emptied, but not one that a restore never filled.
pub(crate) const NOTE_RESTORE_WITHOUT_PROJECTIONS: &str = "UPDATE rules SET emptied = 1
    WHERE emptied = 0 AND NOT EXISTS (SELECT FROM streams) AND EXISTS (
        SELECT FROM events e WHERE stream <> '00000000-0000-0000-0000-000000000000'
            AND NOT EXISTS (SELECT FROM dirty d WHERE (d.stream, d.n) = (e.stream, e.n))
    )";

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The version that may fold.
    pub version: i32,
    /// Whether every stream has been refolded under it.
    pub is_upgraded: bool,
    /// How often a projection has been emptied since the last rebuild.
    pub emptied: i32,
}

impl Connection {
    pub async fn rules(&self) -> Result<Rules> {
        let row = self.one("SELECT version, upgraded, emptied FROM rules", &[]).await?;
        Ok(Rules { version: row.get("version"), is_upgraded: row.get("upgraded"), emptied: row.get("emptied") })
    }

    pub async fn require_whole(&self) -> Result<()> {
        if self.rules().await?.emptied == 0 { Ok(()) } else { Err(Error::Emptied) }
    }

    pub async fn if_whole(self) -> Result<Self> {
        self.require_whole().await.map(|()| self)
    }

    /// Ends a rebuild that began with `rules`. Returns false if something was emptied again meanwhile.
    pub async fn mark_whole(&self, rules: Rules) -> Result<bool> {
        Ok(self.execute("UPDATE rules SET emptied = 0 WHERE emptied IN (0, $1)", &[&rules.emptied]).await? > 0)
    }

    /// The next streams after `after` that an earlier release folded.
    pub async fn outdated_streams(&self, after: Uuid) -> Result<Vec<Uuid>> {
        let sql = "SELECT stream FROM streams WHERE stream > $1 AND rules <> $2 ORDER BY stream LIMIT $3";
        Ok(column(&self.query(sql, &[&after, &RULES, &(MAX_LOCKS as i64)]).await?, |row| row.get(0)))
    }

    pub async fn finish_upgrade(&self) -> Result<()> {
        self.execute("UPDATE rules SET upgraded = true WHERE version = $1", &[&RULES]).await.map(drop)
    }
}

impl Tx {
    /// Under the exclusive gate: makes this release's rules the ones that fold, unless they or newer ones do.
    /// Returns the version that they replace.
    pub async fn adopt_rules(&mut self) -> Result<Option<i32>> {
        if self.rules >= RULES {
            return Ok(None);
        }
        self.execute("UPDATE rules SET version = $1, upgraded = false", &[&RULES]).await?;
        Ok(Some(std::mem::replace(&mut self.rules, RULES)))
    }

    pub(crate) fn require_own_rules(&self) -> Result<()> {
        if self.rules == RULES { Ok(()) } else { Err(Error::OtherRules(self.rules)) }
    }
}
