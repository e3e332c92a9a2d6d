//! `helmloupe completions`.

use std::collections::BTreeSet;
use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command};
use clap_complete::Shell;

use super::console;
use super::status::Status;
use helmloupe_lint::rules;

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

pub fn run(arguments: &Arguments, program: Command) -> anyhow::Result<Status> {
    let pages = rules::pages();
    let names = pages.iter().flat_map(|page| [page.family(), page.name]);
    let names = Vec::from_iter(BTreeSet::from_iter(names));
    let offer = |rule: Arg| rule.value_parser(PossibleValuesParser::new(&names));
    let mut command = program.mut_subcommand("explain", |explain| explain.mut_arg("rule", offer));
    // clap_complete panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "helmloupe", &mut script);
    if arguments.shell == Shell::Fish {
        // For fish, it completes flags only.
        let condition = "__fish_seen_subcommand_from explain";
        writeln!(script, "complete -c helmloupe -n '{condition}' -f -a '{}'", names.join(" "))?;
    }
    console::print(script)?;
    Ok(Status::Success)
}
