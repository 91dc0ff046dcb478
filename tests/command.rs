//! What is common to the subcommands: help and completions. And `phiscope view`, as far as it needs no browser.

mod support;

use support::phiscope;

const SUBCOMMANDS: [&str; 17] = [
    "view",
    "fix",
    "compare",
    "passes",
    "run",
    "triage",
    "check",
    "explain",
    "strength",
    "tighten",
    "draft",
    "log",
    "calls",
    "lint",
    "cfg",
    "search",
    "completions",
];
const TEST: (&str, &[u8]) = ("t.ll", b"; CHECK: ret\n");

#[test]
fn each_help_has_examples_and_fits_a_terminal() {
    for subcommand in SUBCOMMANDS {
        let help = phiscope(&[subcommand, "--help"], &[]);
        let examples = help.stdout.split_once("Examples:").unwrap().1;
        assert!(help.status == 0 && examples.contains(&format!("phiscope {subcommand}")), "{subcommand}");
        assert_eq!(help.stdout.lines().find(|line| line.len() > 120), None);
    }
}

#[test]
fn completions_know_each_subcommand() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = phiscope(&["completions", shell], &[]).stdout;
        assert!(SUBCOMMANDS.into_iter().chain(["base-url"]).all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn view_prints_the_link_alone_and_says_how_to_change_its_address() {
    let run = phiscope(&["view", "./t.ll"], &[TEST]);
    let link = phiscope::api::link("http://127.0.0.1:8642/", TEST, None, &[]).unwrap();
    assert_eq!((run.status, run.stdout), (0, link + "\n"));
    assert!(run.stderr.contains("make serve") && run.stderr.contains("PHISCOPE_URL"));

    let elsewhere = phiscope(&["view", "t.ll", "--base-url", "https://example.org/p/#old"], &[TEST]);
    assert!(elsewhere.stdout.starts_with("https://example.org/p/#work=") && elsewhere.stderr.is_empty());
}

#[test]
fn view_refuses_what_cannot_be_used() {
    let mut state = 1_u32;
    let mut letter = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        b'0' + (state >> 26) as u8
    };
    let noise: Vec<u8> = (0..1_200_000).map(|_| letter()).collect();
    let files = [TEST, ("t.bc", b"BC\xc0\xde5\x14\0\0"), ("noise", &noise)];
    let cases: [(&[&str], &str); 6] = [
        (&["missing.ll"], "missing.ll"),
        (&["t.bc"], "llvm-dis"),
        (&["-", "-"], "standard input"),
        (&["t.ll", "--", "--frob"], "`--frob`"),
        (&["t.ll", "--base-url", "example.org"], "must start with"),
        (&["t.ll", "noise"], "too long for a browser"),
    ];
    for (arguments, expected) in cases {
        let run = phiscope(&[&["view"], arguments].concat(), &files);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(expected), "{}", run.stderr);
    }
}
