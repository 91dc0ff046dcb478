//! No file's name or text reaches a terminal as a control character or a mark of direction.

mod support;

use support::phiscope;

const ODD: &str = "\u{1b}[2J\u{202e}\u{9b}";

#[test]
#[cfg(unix)]
fn every_command_spells_them_out() {
    let (name, gone, flag) = (format!("a{ODD}.ll"), format!("gone{ODD}"), format!("--{ODD}"));
    let text = format!(
        "; CHECK: ret {ODD} 1\n; CHECK-NOT udiv {ODD}\ndefine void @\"f{ODD}\"() {{\n  br label %\"b{ODD}\"\n}}\n"
    );
    let (output, log) = (format!("ret {ODD} 2\n"), format!("FAIL: Suite :: {name} (1 of 1)\n"));
    let files = [(&*name, text.as_bytes()), ("out", output.as_bytes()), ("log", log.as_bytes())];
    let calls: [&[&str]; 9] = [
        &["check", &name, "--input-file=out"],
        &["explain", &name, "--input-file=out"],
        &["lint", &name],
        &["cfg", &name],
        &["search", "ret", &name],
        &["log", "log"],
        &["lint", &gone],
        &["cfg", &gone],
        &["lint", &flag],
    ];
    for call in calls {
        for format in [&[][..], &["--json"]] {
            let run = phiscope(&[call, format].concat(), &files);
            let printed = run.stdout + &run.stderr;
            assert!(!printed.contains(['\u{1b}', '\u{202e}', '\u{9b}']), "{call:?} {format:?}: {printed:?}");
            assert!(!format.is_empty() || printed.to_uppercase().contains("202E"), "{call:?}: {printed:?}");
        }
    }
    assert_eq!(phiscope(&["lint", &name, "--json"], &files).json()["findings"][0]["file"], name);
}
