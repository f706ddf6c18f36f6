//! `jmlfuzz diff`, which is `run` with an old version before the sources.

use super::run;

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("old", |old| old.long(None).index(1).required(true).hide(false).help(
    "The old version: a folder of sources, a project, a jar, or a Git revision as REV or REV:PATH"
)))]
#[command(mut_arg("paths", |paths| {
    paths.required_unless_present(clap::builder::Resettable::Reset).required(true).index(2).num_args(1).action(clap::ArgAction::Set).value_name("NEW").help("The new version, given in the same ways")
}))]
#[command(mut_args(run::hiding_other_modes()))]
pub struct Arguments {
    #[command(flatten)]
    pub run: run::Arguments,
}
