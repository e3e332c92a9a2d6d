//! `helmloupe completions`.

use std::collections::BTreeSet;
use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command};
use clap_complete::Shell;

use super::status::Status;
use super::{console, explain};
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

fn rules_and_families() -> Vec<&'static str> {
    let pages = rules::pages();
    Vec::from_iter(BTreeSet::from_iter(pages.iter().flat_map(|page| [page.family(), page.name])))
}

fn offering_rules(explain: Command) -> Command {
    let offer = |rule: Arg| rule.value_parser(PossibleValuesParser::new(rules_and_families()));
    explain::Arguments::augment_args(explain).mut_arg("rule", offer)
}

pub fn run(arguments: &Arguments, program: Command) -> anyhow::Result<Status> {
    let mut command = program.mut_subcommand("explain", |explain| explain.defer(offering_rules));
    // clap_complete panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "helmloupe", &mut script);
    if arguments.shell == Shell::Fish {
        // For fish, it completes flags only.
        let condition = "__fish_seen_subcommand_from explain";
        let names = rules_and_families().join(" ");
        writeln!(script, "complete -c helmloupe -n '{condition}' -f -a '{names}'")?;
    }
    console::print(script)?;
    Ok(Status::Success)
}
