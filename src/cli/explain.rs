//! `phiscope explain`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> crate::Outcome {
    Err("`explain` is not built yet".into())
}
