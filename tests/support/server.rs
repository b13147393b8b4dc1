//! A PostgreSQL server for what the private cluster does not do: replication, TLS, and staying dead.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::Context;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, Uid, User};
use tempfile::TempDir;
use tillbook::cluster::binaries;

use super::{Ran, Result, connect, free_port, wait_until};

/// The path of one of PostgreSQL's programs.
pub async fn program(name: &str) -> Result<PathBuf> {
    Ok(binaries::locate(None).await?.join(name))
}

/// A private folder and the user to run a server in it: servers refuse to run as root.
pub struct Home {
    folder: TempDir,
    user: User,
}

impl Home {
    pub fn new() -> Result<Self> {
        let user = match Uid::effective() {
            uid if uid.is_root() => User::from_name("postgres")?.or(User::from_name("nobody")?),
            uid => User::from_uid(uid)?,
        };
        // A socket's path is limited to about a hundred bytes.
        let home = Self { folder: TempDir::new_in("/tmp")?, user: user.context("there is no user to run as")? };
        home.hand_over(home.path(), 0o700)?;
        Ok(home)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    fn hand_over(&self, path: &Path, mode: u32) -> Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(mode))?;
        Ok(chown(path, Some(self.user.uid.as_raw()), None)?)
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<String> {
        let path = self.path().join(name);
        fs::write(&path, contents)?;
        self.hand_over(&path, 0o600)?;
        Ok(path.display().to_string())
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path()).stdin(Stdio::null());
        if Uid::effective().is_root() {
            command.uid(self.user.uid.as_raw()).gid(self.user.gid.as_raw());
        }
        command
    }

    pub async fn run(&self, name: &str, arguments: &[&str]) -> Result<()> {
        let mut command = tokio::process::Command::from(self.command(program(name).await?));
        Ran::from(command.args(arguments)).await?.exits(0).map(drop)
    }

    /// Starts a server, and waits until it lets `url` in.
    pub async fn serve(&self, command: &mut Command, url: &str) -> Result<Daemon> {
        let log = self.path().join("server.log");
        let daemon = Daemon(command.stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?);
        let started = wait_until("a server", async || Ok(connect(url).await.is_ok())).await;
        started.with_context(|| fs::read_to_string(log).unwrap_or_default()).map(|()| daemon)
    }
}

/// Stopped at once when this is dropped.
pub struct Daemon(Child);

impl Daemon {
    /// Without a checkpoint, and without a word to a standby.
    pub fn crash(&self) -> Result<()> {
        Ok(kill(Pid::from_raw(self.0.id() as i32), Signal::SIGQUIT)?)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // PgBouncer has no handler for SIGQUIT, which a shell's background job ignores.
        let terminate = || kill(Pid::from_raw(self.0.id() as i32), Signal::SIGTERM);
        drop((self.crash(), terminate(), self.0.wait()));
    }
}

pub struct Server {
    pub daemon: Daemon,
    pub home: Home,
    pub port: u16,
}

impl Server {
    /// Its socket trusts everyone who can reach it; TCP, if `settings` turn it on, needs a password.
    pub async fn create(home: Home, settings: &[&str]) -> Result<Self> {
        let access = ["-U", "tillbook", "--auth-local=trust", "--auth-host=scram-sha-256"];
        home.run("initdb", &[&["-D", "data", "-E", "UTF8", "--locale=C", "--no-sync"], &access[..]].concat()).await?;
        Self::start(home, settings).await
    }

    async fn start(home: Home, settings: &[&str]) -> Result<Self> {
        let (port, mut command) = (free_port(), home.command(program("postgres").await?));
        command.args(["-D", "data", "-p", &port.to_string(), "-c", "listen_addresses=", "-k"]).arg(home.path());
        command.args(settings.iter().flat_map(|setting| ["-c", setting]));
        let daemon = home.serve(&mut command, &url(&[(home.path(), port)])).await?;
        Ok(Self { daemon, home, port })
    }

    /// A standby that every later commit waits for.
    pub async fn synchronous_standby(&self) -> Result<Self> {
        let (home, sql) = (Home::new()?, connect(&self.url()).await?);
        home.run("pg_basebackup", &["-d", &self.url(), "-D", "data", "-R", "--checkpoint=fast", "--no-sync"]).await?;
        let standby = Self::start(home, &[]).await?;
        sql.batch_execute("ALTER SYSTEM SET synchronous_standby_names = '*'").await?;
        sql.batch_execute("SELECT pg_reload_conf()").await?;
        let synchronous = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'";
        wait_until("the standby", async || Ok(!sql.query(synchronous, &[]).await?.is_empty())).await?;
        Ok(standby)
    }

    pub fn address(&self) -> (&Path, u16) {
        (self.home.path(), self.port)
    }

    pub fn url(&self) -> String {
        url(&[self.address()])
    }
}

/// Names these sockets, in this order.
pub fn url(addresses: &[(&Path, u16)]) -> String {
    let host = |(folder, port): &(&Path, u16)| format!("{}:{port}", folder.display()).replace('/', "%2F");
    format!("postgres://tillbook@{}/postgres", Vec::from_iter(addresses.iter().map(host)).join(","))
}
