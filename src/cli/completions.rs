//! `helmloupe completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Status, console};

#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  helmloupe completions bash > ~/.local/share/bash-completion/completions/helmloupe
  helmloupe completions zsh > \"${fpath[1]}/_helmloupe\"
  helmloupe completions fish > ~/.config/fish/completions/helmloupe.fish")]
pub struct Arguments {
    /// The shell to complete in
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    // clap_complete panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut super::Arguments::command(),
        "helmloupe",
        &mut script,
    );
    console::print(script)?;
    Ok(Status::Success)
}
