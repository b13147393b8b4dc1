//! The process that runs a private cluster's server.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::unistd::{Pid, Uid, User};

use super::{POLL, USER, is_listening, live_server, lock_file};

const SETTINGS: [&str; 6] =
    ["listen_addresses=", "port=5432", "fsync=on", "max_connections=300", "shared_buffers=256MB", "max_wal_size=4GB"];

/// Runs PostgreSQL's programs. They refuse to run as root, so for root they run as another user.
struct Runner {
    binaries: PathBuf,
    user: Option<User>,
}

impl Runner {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.binaries.join(program));
        command
            .current_dir("/")
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"PG")));
        if let Some(user) = &self.user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command
    }

    fn make_private(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
        Ok(self.user.iter().try_for_each(|user| chown(folder, Some(user.uid.as_raw()), Some(user.gid.as_raw())))?)
    }

    /// A path to `folder` for the server, and the handle that keeps it valid. The other user may not be allowed
    /// through root's folders above it, so the server inherits the open folder instead.
    fn reach(&self, folder: &Path) -> Result<(PathBuf, File)> {
        self.make_private(folder)?;
        let handle = File::open(folder)?;
        if self.user.is_none() || !cfg!(target_os = "linux") {
            return Ok((folder.into(), handle));
        }
        fcntl(&handle, FcntlArg::F_SETFD(FdFlag::empty()))?;
        Ok((format!("/proc/self/fd/{}/.", handle.as_raw_fd()).into(), handle))
    }

    /// The folder that `record` names, so that a new supervisor's server is where its users look for it. It is
    /// not in the data folder, because a socket's path is limited to about a hundred bytes.
    fn socket_folder(&self, record: &Path) -> Result<PathBuf> {
        let owner = self.user.as_ref().map_or(Uid::effective(), |user| user.uid);
        let is_private = |it: fs::Metadata| it.is_dir() && it.uid() == owner.as_raw() && it.mode() & 0o077 == 0;
        // One whose socket answers belongs to the cluster that this one was copied from.
        if let Ok(earlier) = fs::read_to_string(record)
            && fs::symlink_metadata(&earlier).is_ok_and(is_private)
            && !is_listening(&earlier)
        {
            return Ok(earlier.into());
        }
        let made = tempfile::Builder::new().prefix("tillbook-socket-").tempdir_in("/tmp")?.keep();
        self.make_private(&made)?;
        fs::write(record, made.as_os_str().as_encoded_bytes())?;
        Ok(made)
    }

    /// Made under another name first, so that an interruption leaves no half-made cluster.
    fn create(&self, data: &Path, is_throwaway: bool) -> Result<()> {
        let unfinished = data.with_extension("new");
        drop(fs::remove_dir_all(&unfinished));
        let (path, _handle) = self.reach(&unfinished)?;
        let mut initdb = self.command("initdb");
        initdb
            .arg("-D")
            .arg(path)
            .args(["-U", USER, "-A", "trust", "-E", "UTF8", "--locale=C"])
            .args(is_throwaway.then_some("--no-sync"));
        ensure!(initdb.status().context("cannot run initdb")?.success(), "initdb failed");
        Ok(fs::rename(unfinished, data)?)
    }
}

pub(super) fn discard(folder: &Path, is_throwaway: bool) {
    if let Some(temporary) = folder.parent().filter(|_| is_throwaway) {
        drop(fs::remove_dir_all(temporary));
    }
}

/// The server, with a watchdog that stops it if this process is killed.
struct Watched {
    server: Child,
    watchdog: Child,
}

impl Watched {
    fn start(postgres: &mut Command) -> Result<Self> {
        let server = postgres.spawn().context("cannot run postgres")?;
        // Its input ends when this process does, however that happens.
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", r#"read -r _; kill -INT "$0""#, &server.id().to_string()]).stdin(Stdio::piped());
        Ok(Self { server, watchdog: watchdog.spawn().context("cannot run sh")? })
    }
}

impl Drop for Watched {
    /// The watchdog must not signal a process id that may have been given to another.
    fn drop(&mut self) {
        _ = self.watchdog.kill();
        _ = self.watchdog.wait();
    }
}

/// Waits for a server whose supervisor has gone to stop, since two cannot share a data folder.
pub(super) fn stop_orphan(folder: &Path) -> Result<()> {
    while let Some(server) = live_server(folder) {
        if server.is_ready {
            kill(Pid::from_raw(server.pid), Signal::SIGINT)?;
        }
        std::thread::sleep(10 * POLL);
    }
    Ok(())
}

/// Runs the server until nobody uses it, and starts it again if it dies.
pub fn supervise(folder: &Path, binaries: PathBuf, is_throwaway: bool) -> Result<()> {
    let (running, users) = (lock_file(folder, "running")?, lock_file(folder, "users")?);
    running.lock()?;
    // Being told to stop along with the users must not leave the server without a supervisor.
    SigSet::from_iter([Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP]).thread_block()?;
    let unprivileged = || User::from_name("postgres").ok().flatten().or(User::from_name("nobody").ok()?);
    let user = Uid::effective()
        .is_root()
        .then(|| unprivileged().context("there is no `postgres` or `nobody` user"))
        .transpose()?;
    let (runner, data) = (Runner { binaries, user }, folder.join("postgres"));
    if !data.exists() {
        runner.create(&data, is_throwaway)?;
    }
    let socket_folder = runner.socket_folder(&folder.join("socket-folder"))?;
    let (path, _handle) = runner.reach(&data)?;
    let mut postgres = runner.command("postgres");
    postgres
        .arg("-D")
        .arg(path)
        .arg("-k")
        .arg(&socket_folder)
        .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));

    let mut watched = Watched::start(&mut postgres)?;
    let mut has_served = false;
    while users.try_lock().is_err() {
        has_served = has_served || live_server(folder).is_some_and(|server| server.is_ready);
        if let Some(status) = watched.server.try_wait()? {
            ensure!(has_served, "postgres ended with {status}");
            drop(watched);
            std::thread::sleep(Duration::from_millis(200));
            watched = Watched::start(&mut postgres)?;
        }
        std::thread::sleep(POLL);
    }
    // A fast shutdown writes a checkpoint; data that is about to be deleted needs none.
    kill(Pid::from_raw(watched.server.id() as i32), if is_throwaway { Signal::SIGQUIT } else { Signal::SIGINT })?;
    watched.server.wait()?;
    _ = fs::remove_dir_all(socket_folder);
    discard(folder, is_throwaway);
    Ok(())
}
