//! The process that runs a private cluster's server.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::unistd::{Pid, Uid, User};

use super::{POLL, USER, lock_file, ready_socket};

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
    // Not in the data folder: a socket's path is limited to about a hundred bytes.
    let socket = tempfile::Builder::new().prefix("tillbook-socket-").tempdir_in("/tmp")?;
    runner.make_private(socket.path())?;
    let (path, _handle) = runner.reach(&data)?;
    let mut postgres = runner.command("postgres");
    postgres.arg("-D").arg(path).arg("-k").arg(socket.path()).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));

    let (mut server, mut has_served) = (postgres.spawn().context("cannot run postgres")?, false);
    while users.try_lock().is_err() {
        has_served = has_served || ready_socket(folder).is_some();
        if let Some(status) = server.try_wait()? {
            ensure!(has_served, "postgres ended with {status}");
            std::thread::sleep(Duration::from_millis(200));
            server = postgres.spawn()?;
        }
        std::thread::sleep(POLL);
    }
    // A fast shutdown writes a checkpoint; data that is about to be deleted needs none.
    kill(Pid::from_raw(server.id() as i32), if is_throwaway { Signal::SIGQUIT } else { Signal::SIGINT })?;
    server.wait()?;
    drop(socket);
    discard(folder, is_throwaway);
    Ok(())
}
