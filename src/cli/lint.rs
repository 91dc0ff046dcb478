//! `phiscope lint`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> crate::Outcome {
    Err("`lint` is not built yet".into())
}
