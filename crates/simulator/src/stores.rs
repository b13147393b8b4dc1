//! Everything that Tillbook calls, on one loopback port.

use std::net::{Ipv4Addr, TcpListener};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use actix_web::dev::ServerHandle;
use anyhow::{Context, Result};
use serde_json::json;

use crate::APP;
use crate::apple::{self, AppStore, Chain, ChainOptions, Ocsp, Signer};
use crate::google::{self, Identity, Play};
use crate::keys::{self, Keys};
use crate::receiver::Receiver;
use crate::server::serve;

#[derive(Clone, Debug)]
pub struct Setup {
    /// 0 takes a free port.
    pub port: u16,
    pub bundle_id: String,
    pub package_name: String,
    /// Whether the settings tell the service to ask the fake OCSP responder.
    pub revocation_checks: bool,
    /// Where keys are kept from one start to the next, so that a running service goes on trusting them.
    pub key_folder: Option<PathBuf>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { port: 0, bundle_id: APP.into(), package_name: APP.into(), revocation_checks: false, key_folder: None }
    }
}

/// The running fakes. They have their own threads, and stop when this is dropped.
pub struct Stores {
    fakes: Arc<Fakes>,
    server: ServerHandle,
    setup: Setup,
    keys: Keys,
    url: String,
}

pub struct Fakes {
    pub apple: AppStore,
    pub ocsp: Ocsp,
    pub play: Play,
    pub receiver: Receiver,
}

impl Deref for Stores {
    type Target = Fakes;

    fn deref(&self) -> &Fakes {
        &self.fakes
    }
}

impl Stores {
    pub fn start() -> Result<Self> {
        Self::start_with(Setup::default())
    }

    pub fn start_with(setup: Setup) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, setup.port))
            .with_context(|| format!("the fake stores cannot listen on port {}", setup.port))?;
        let url = format!("http://{}", listener.local_addr()?);
        let options = ChainOptions { ocsp_url: Some(format!("{url}/ocsp")), ..ChainOptions::default() };
        let (keys, chain) = match &setup.key_folder {
            Some(folder) => kept_keys(folder, &options)?,
            None => (shared_keys()?, Chain::generate(&options)?),
        };
        let fakes = Arc::new(Fakes {
            apple: AppStore::new(Signer::new(&chain)?, keys.apple_api_verifier()?, &setup.bundle_id),
            ocsp: Ocsp::new(chain, format!("{url}/ocsp")),
            play: Play::new(Identity::new(&keys, format!("{url}/token"))?, &setup.package_name),
            receiver: Receiver::new(format!("{url}/hooks")),
        });
        Ok(Self { server: serve(listener, fakes.clone())?, fakes, setup, keys, url })
    }

    /// Apple's production API and Google's. Below it are `/sandbox`, `/jwks`, `/token`, `/ocsp` and `/hooks`.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// A signer on another intermediate and leaf under the trusted root, known to the OCSP responder.
    pub fn signer_with(&self, options: ChainOptions) -> Result<Signer> {
        Signer::new(&self.ocsp.add_chain(options)?)
    }

    /// Writes `root.der`, `key.p8` and `play.json` into `folder`, and returns the `[apple]` and `[google]`
    /// text of a settings file that points at these stores. The text ends inside `[[google.apps]]`.
    pub fn write_settings(&self, folder: &Path) -> Result<String> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let folder = std::path::absolute(folder)?;
        let write = |name: &str, contents: &[u8]| {
            let path = folder.join(name);
            // A JSON string is also a TOML string.
            keys::write_private(&path, contents).map(|()| json!(path.to_string_lossy()))
        };
        let Self { url, setup, keys, .. } = self;
        let account = json!({
            "type": "service_account",
            "project_id": "example",
            "private_key_id": keys.service_account.id,
            "private_key": keys.service_account.pem,
            "client_email": google::SERVICE_ACCOUNT,
            "token_uri": format!("{url}/token"),
        });
        Ok(format!(
            r#"[apple]
root_certificates = [{root}]
revocation_checks = {revocation_checks}
api_url = "{url}"
sandbox_api_url = "{url}/sandbox"

[[apple.apps]]
bundle_id = {bundle_id}
app_apple_id = {app_apple_id}
issuer_id = "{issuer_id}"
key_id = "{key_id}"
private_key_file = {private_key}

[google]
push_audience = "{audience}"
push_service_account = "{push_account}"
service_account_file = {account}
jwks_url = "{url}/jwks"
api_url = "{url}"

[[google.apps]]
package_name = {package_name}
"#,
            root = write("root.der", self.apple.signer().root_der())?,
            revocation_checks = setup.revocation_checks,
            bundle_id = json!(setup.bundle_id),
            app_apple_id = apple::APP_APPLE_ID,
            issuer_id = apple::ISSUER_ID,
            key_id = apple::KEY_ID,
            private_key = write("key.p8", keys.apple_api.as_bytes())?,
            audience = google::PUSH_AUDIENCE,
            push_account = google::PUSH_ACCOUNT,
            account = write("play.json", account.to_string().as_bytes())?,
            package_name = json!(setup.package_name),
        ))
    }
}

impl Drop for Stores {
    fn drop(&mut self) {
        // The command is sent at once; the future only waits for the end.
        drop(self.server.stop(false));
    }
}

/// RSA keys are slow to make, so a process makes them once.
fn shared_keys() -> Result<Keys> {
    static KEYS: OnceLock<Result<Keys, String>> = OnceLock::new();
    KEYS.get_or_init(|| Keys::generate().map_err(|error| error.to_string())).clone().map_err(anyhow::Error::msg)
}

fn kept_keys(folder: &Path, options: &ChainOptions) -> Result<(Keys, Chain)> {
    let path = folder.join("simulator-keys.json");
    if !path.exists() {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        keys::save(&path, &(Keys::generate()?, Chain::generate(options)?))?;
    }
    keys::load(&path)
}
