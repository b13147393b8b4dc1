//! Console sessions, each of which stands for an API key.

use crate::keys::{Caller, Role, hash, new_secret};
use crate::{Code, Result, Service};

const SESSION_HOURS: i32 = 12;

impl Service {
    /// Returns the session's token. The session has the key's role, and ends if the key is revoked.
    pub async fn sign_in(&self, key: &str, roles: &[Role]) -> Result<String> {
        self.authenticate(Some(key)).await?.require(roles)?;
        let token = new_secret("");
        self.database.connect().await?.add_session(&hash(&token), &hash(key), SESSION_HOURS).await?;
        Ok(token)
    }

    /// A token for a sign-in link. Unlike a key, it is harmless in a browser's history once it has been used.
    pub async fn ticket(&self, key: &str) -> Result<String> {
        let ticket = new_secret("");
        self.database
            .connect()
            .await?
            .add_session(&hash(&format!("ticket {ticket}")), &hash(key), SESSION_HOURS)
            .await?;
        Ok(ticket)
    }

    /// Swaps a ticket for a session's token.
    pub async fn redeem(&self, ticket: &str) -> Result<String> {
        let (connection, token) = (self.database.connect().await?, new_secret(""));
        let key_hash = connection.end_session(&hash(&format!("ticket {ticket}"))).await?;
        let key_hash = key_hash.ok_or_else(|| Code::Unauthorized.because("the link has been used, or has expired"))?;
        connection.add_session(&hash(&token), &key_hash, SESSION_HOURS).await?;
        Ok(token)
    }

    pub async fn session(&self, token: &str) -> Result<Caller> {
        let key_hash = self.database.connect().await?.session(&hash(token)).await?;
        self.caller(key_hash).await
    }

    pub async fn sign_out(&self, token: &str) -> Result<()> {
        Ok(self.database.connect().await?.end_session(&hash(token)).await.map(drop)?)
    }
}
