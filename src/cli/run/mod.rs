//! `phiscope run`: runs the user's lit with a hook in it, and gathers what the hook writes into a recording.

pub mod call;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, iter};

use crate::recordings::Recordings;
use crate::table::Outputs;
use crate::{files, triage};

const MORE_HELP: &str = "\
Examples:
  phiscope run llvm/test/Transforms --lit build/bin/llvm-lit --out upgrade.run
  phiscope run test --out one.run -- --num-shards 4 --run-shard 1      lit's own arguments come after --
  phiscope run --failed-in upgrade.run --out again.run

Exit status: lit's, or 2 if lit cannot be started.";

const HOOK: [(&str, &str); 2] =
    [("sitecustomize.py", include_str!("sitecustomize.py")), ("phiscope_hook.py", include_str!("phiscope_hook.py"))];

/// Where lit is looked for, in this order. A bare name is looked for on `PATH`.
const USUAL_LITS: [&str; 4] = ["build/bin/llvm-lit", "bin/llvm-lit", "llvm-lit", "lit"];

/// Run tests with lit, record the failures, and list their causes
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// Tests, or folders of them
    #[arg(required_unless_present = "failed_in")]
    paths: Vec<PathBuf>,
    /// The lit to run [default: llvm-lit in build/bin, in bin or on PATH, or lit]
    #[arg(long, env = "LIT")]
    lit: Option<PathBuf>,
    /// Where to write the recording [default: a new file in the temporary folder]
    #[arg(long, value_name = "RECORDING")]
    out: Option<PathBuf>,
    /// Run the tests that failed in this recording
    #[arg(long, value_name = "RECORDING")]
    failed_in: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Print every test's result, and the causes, as JSON
    #[arg(long)]
    json: bool,
    /// Arguments for lit
    #[arg(last = true)]
    lit_arguments: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    arguments.outputs.check()?;
    let paths = arguments.all_paths()?;
    if paths.is_empty() {
        files::warn("phiscope: note: no test failed in that recording");
        return Ok(0);
    }
    let lit = arguments.lit.clone().or_else(find_lit).ok_or("no lit was found; name yours with `--lit PATH`")?;
    let folder =
        arguments.out.as_ref().and_then(|out| out.parent()).map_or(env::temp_dir(), |it| Path::new(".").join(it));
    // Made first, so that no run is wasted on a place that cannot be written.
    let file =
        tempfile::Builder::new().prefix("phiscope-").suffix(".run").make_in(&folder, |path| File::create_new(path));
    let file = file.map_err(|error| format!("{}: {error}", folder.display()))?;

    // Ctrl+C reaches lit too, which then ends by itself.
    let interrupted = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGINT, interrupted.clone())?;
    let hook = write_hook()?;
    let users = env::var_os("PYTHONPATH");
    let python_path = env::join_paths(iter::once(hook.path().into()).chain(users.iter().flat_map(env::split_paths)))?;
    let mut command = Command::new(&lit);
    command.arg("--succinct").args(&arguments.lit_arguments).args(paths).env("PYTHONPATH", python_path);
    let status = command.stdout(io::stderr()).status().map_err(|error| format!("{}: {error}", lit.display()))?;

    if gather(hook.path(), file.as_file(), interrupted.load(Ordering::Relaxed))? == 0 {
        files::warn("phiscope: note: lit ran no test that could be recorded, so nothing was written");
        return Ok(exit_status(status));
    }
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, Arc::new(true.into()))?;
    let out = match arguments.out {
        Some(out) => file.persist(&out).map(|_| out)?,
        None => file.keep()?.1,
    };
    let recordings = Recordings::read(&[out])?;
    triage::print(&recordings, &recordings.open()?.tests, &arguments.outputs, arguments.json)?;
    Ok(exit_status(status))
}

impl Arguments {
    fn all_paths(&self) -> Result<Vec<PathBuf>, Box<dyn std::error::Error>> {
        let mut paths = self.paths.clone();
        if let Some(earlier) = &self.failed_in {
            let recordings = Recordings::read(std::slice::from_ref(earlier))?;
            let tests = recordings.open()?.tests;
            // With a folder before it, no recorded path can pass for one of lit's flags.
            paths.extend(tests.iter().filter(|test| test.has_failed()).map(|test| Path::new(".").join(test.path())));
        }
        Ok(paths)
    }
}

fn find_lit() -> Option<PathBuf> {
    let on_path = |name: &str| env::split_paths(&env::var_os("PATH")?).map(|it| it.join(name)).find(|it| it.is_file());
    let here = |path: &str| Some(PathBuf::from(path)).filter(|path| path.is_file());
    USUAL_LITS.into_iter().find_map(|name| if name.contains('/') { here(name) } else { on_path(name) })
}

fn write_hook() -> io::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("phiscope-").tempdir()?;
    HOOK.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
    let (program, here) = (env::current_exe()?, env::current_dir()?);
    let settings = serde_json::json!({ "program": program.to_string_lossy(), "folder": here.to_string_lossy() });
    fs::write(folder.path().join("settings.json"), settings.to_string())?;
    Ok(folder)
}

/// Writes the recording, and gives the number of its tests.
fn gather(hook: &Path, file: &File, interrupted: bool) -> io::Result<usize> {
    let (mut out, mut count) = (BufWriter::new(file), 0);
    writeln!(out, r#"{{"phiscope_recording":1}}"#)?;
    for entry in fs::read_dir(hook)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "line") {
            out.write_all(&fs::read(path)?)?;
            count += 1;
        }
    }
    writeln!(out, r#"{{"interrupted":{interrupted}}}"#)?;
    out.flush().map(|()| count)
}

/// A signal counts as it does in a shell.
fn exit_status(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| code.try_into().ok()).unwrap_or(1)
}
