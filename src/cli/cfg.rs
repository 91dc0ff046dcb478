//! `phiscope cfg`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments) -> crate::Outcome {
    Err("`cfg` is not built yet".into())
}
