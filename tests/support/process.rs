//! The `tillbook` binary as a process.

use std::fs::File;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::process::{Child, Command};

use super::wait_until;

pub const TILLBOOK: &str = env!("CARGO_BIN_EXE_tillbook");
pub const API_KEY: &str = "a-key-for-tests-0123456789";

/// Below the ports of outgoing connections, one of which could take it while its server restarts.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || (10_000 + (std::process::id() * 500 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 20_000) as u16;
    std::iter::repeat_with(next).find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).expect("a port is free")
}

/// A command that has ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub async fn from(command: &mut Command) -> Result<Self> {
        let output = command.output().await?;
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Ok(Self { code: output.status.code(), stdout, stderr })
    }

    /// Checks the exit status, and returns the results or, for status 2, the error.
    pub fn exits(self, code: i32) -> Result<String> {
        ensure!(self.code == Some(code), "expected exit status {code}: {self:#?}");
        Ok(if code == 2 { self.stderr } else { self.stdout })
    }
}

/// One `tillbook serve`, which is killed when this is dropped.
pub struct Instance {
    pub database: String,
    folder: PathBuf,
    port: u16,
    child: Mutex<Option<Child>>,
}

impl Instance {
    pub fn new(folder: &Path, database: &str) -> Self {
        Self { database: database.into(), folder: folder.into(), port: free_port(), child: Mutex::default() }
    }

    /// Another process with the same settings and database, not yet started.
    pub fn sibling(&self) -> Self {
        Self::new(&self.folder, &self.database)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(TILLBOOK, arguments)
    }

    fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder).stdin(Stdio::null()).kill_on_drop(true);
        command.env("DATABASE_URL", &self.database).env("TILLBOOK_API_KEY", API_KEY);
        // The fake store has no quota unless a test scripts one.
        command
            .env("TILLBOOK_LISTEN", format!("127.0.0.1:{}", self.port))
            .env("TILLBOOK_GOOGLE__QUERIES_PER_MINUTE", "6000000");
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Result<Ran> {
        Ran::from(&mut self.command(arguments)).await
    }

    fn log_file(&self) -> PathBuf {
        self.folder.join(format!("serve-{}.log", self.port))
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log_file()).unwrap_or_default()
    }

    /// Returns once it is ready.
    pub async fn start(&self) -> Result<()> {
        self.start_as(self.command(&["serve"])).await
    }

    /// With a limit that it cannot raise.
    pub async fn start_with_open_files(&self, limit: u32) -> Result<()> {
        let script = format!("ulimit -n {limit} && exec \"$0\" serve");
        self.start_as(self.program("sh", &["-c", &script, TILLBOOK])).await
    }

    async fn start_as(&self, mut command: Command) -> Result<()> {
        let log = File::options().create(true).append(true).open(self.log_file())?;
        *self.child.lock().unwrap() = Some(command.stderr(log).spawn()?);
        let http = super::http();
        wait_until("/readyz", async || {
            let ended = self.child.lock().unwrap().as_mut().and_then(|child| child.try_wait().ok()?);
            ensure!(ended.is_none(), "serve ended: {}", self.log());
            Ok(http.get(format!("{}/readyz", self.url())).send().await.is_ok_and(|it| it.status().is_success()))
        })
        .await
    }

    pub fn pid(&self) -> Option<u32> {
        self.child.lock().unwrap().as_ref()?.id()
    }

    /// Sends a signal, and waits for the process to end.
    pub async fn stop(&self, signal: Signal) -> Result<ExitStatus> {
        kill(Pid::from_raw(self.pid().context("it is not running")? as i32), signal)?;
        let mut child = self.child.lock().unwrap().take().context("it is not running")?;
        Ok(child.wait().await?)
    }
}
