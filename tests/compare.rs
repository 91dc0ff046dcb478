//! `phiscope compare` and `phiscope passes`.

mod support;

use std::path::Path;
use std::process::Command;

use support::phiscope;

const DUMP: &[u8] = include_bytes!("../www/examples/sum.dump");
const OLD: &str = include_str!("../www/examples/fill.ll");

fn changed() -> String {
    OLD.replace("mul i32 [[BASE]], 2", "shl i32 [[BASE]], 1").replace("STEP", "NEXT1")
}

#[test]
fn the_status_is_that_of_diff() {
    let (changed, renamed) = (changed(), OLD.replace("%step", "%next"));
    let files = [("a", OLD.as_bytes()), ("b", changed.as_bytes()), ("c", renamed.as_bytes())];
    let status = |new| phiscope(&["compare", "a", new], &files).status;
    assert_eq!(["b", "c", "missing"].map(status), [1, 0, 2]);
    let report = phiscope(&["compare", "a", "b", "--json"], &files).json();
    let change = &report["changes"][0];
    assert_eq!((change["function"].as_str(), change["new"].as_u64()), (Some("fill"), Some(9)));
    assert_eq!(report["changes"].as_array().unwrap().len(), 1);
}

/// Standard output of a command line of the shell, with the built command on its path.
fn shell(folder: &Path, line: &str) -> String {
    let built = Path::new(env!("CARGO_BIN_EXE_phiscope")).parent().unwrap();
    let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap());
    let output = Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(folder).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg(unix)]
fn each_way_from_git_gives_the_change() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a test.ll"), OLD).unwrap();
    shell(folder.path(), "git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm t");
    std::fs::write(folder.path().join("a test.ll"), changed()).unwrap();
    let manual = include_str!("../docs/review.md");
    let recipe = manual.lines().find(|line| line.starts_with("git difftool")).unwrap();
    for line in ["phiscope compare --git HEAD", "git diff | phiscope compare -", recipe] {
        let printed = shell(folder.path(), line);
        assert!(
            printed.contains("`mul` became `shl`: 1 line") && printed.contains("3 lines only renamed"),
            "{printed}"
        );
    }
    assert_eq!(shell(folder.path(), "phiscope compare --git HEAD nosuch; echo $?"), "2\n");
}

#[test]
fn passes_are_listed_and_a_value_is_followed() {
    let listed = phiscope(&["passes", "d"], &[("d", DUMP)]).stdout;
    assert!(listed.contains("the graph     LoopRotatePass") && !listed.contains("SCCPPass"), "{listed}");
    let followed = phiscope(&["passes", "d", "--follow", "%twice"], &[("d", DUMP)]).stdout;
    assert!(followed.contains("Changed by InstCombinePass") && followed.contains("Moved by LICMPass"), "{followed}");
}

#[test]
fn a_failing_directive_is_traced_to_its_pass() {
    let test = b"; CHECK-LABEL: @sum(\n; CHECK: mul i32 %scale, 2\n";
    let printed = phiscope(&["passes", "d", "--test", "t.ll"], &[("d", DUMP), ("t.ll", test)]).stdout;
    assert!(printed.lines().any(|line| line.contains("stopped matching after InstCombinePass")), "{printed}");
}
