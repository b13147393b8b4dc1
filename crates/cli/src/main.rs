//! The `tillbook` binary.

mod arguments;
mod commands;
mod output;
mod settings;

use std::process::ExitCode;

use clap::Parser;

use self::arguments::{Arguments, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        Command::Supervise { folder, binaries, throwaway } => {
            tillbook::cluster::supervise(&folder, binaries, throwaway).map(|()| commands::Verdict::Clean)
        }
        _ => tokio::runtime::Runtime::new()
            .map_err(Into::into)
            .and_then(|runtime| runtime.block_on(commands::run(arguments))),
    };
    match result {
        Ok(commands::Verdict::Clean) => ExitCode::SUCCESS,
        Ok(commands::Verdict::Differences) => ExitCode::from(1),
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", output::causes(&error));
            ExitCode::from(2)
        }
    }
}
