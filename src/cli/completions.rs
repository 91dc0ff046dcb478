//! `phiscope completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::files;

const MORE_HELP: &str = "\
Examples:
  source <(phiscope completions bash)           In ~/.bashrc
  source <(phiscope completions zsh)            In ~/.zshrc, after compinit
  phiscope completions fish | source            In ~/.config/fish/config.fish";

/// Print a script with which a shell completes phiscope's arguments
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// The shell that will run it
    shell: Shell,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut crate::Arguments::command(), "phiscope", &mut script);
    files::print(|out| out.write_all(&script))?;
    Ok(0)
}
