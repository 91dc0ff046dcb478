//! The `link` request.

use super::{Error, Suite};
use crate::lit;
use crate::test_file::TestFile;
use crate::viewer::Viewer;
use crate::work::{self, File, Work};

/// Makes a link that opens a test, or a log, in the page at the address `page`. The link holds the
/// files themselves, each given as its name and its bytes.
///
/// The output goes to the FileCheck call that has the prefixes in `flags`, which replace the call's
/// own. With no `flags`, it goes to the call that it suits best.
///
/// ```
/// let link = phiscope::api::link("https://example.org/phiscope/", ("a.ll", b"; CHECK: ret"), None, &[])?;
/// assert!(link.starts_with("https://example.org/phiscope/#work="));
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn link(page: &str, test: (&str, &[u8]), output: Option<(&str, &[u8])>, flags: &[String]) -> Result<String, Error> {
    link_in(&Suite::default(), page, test, output, flags)
}

/// As [`link`], with the flags that the test's suite adds to its calls.
pub fn link_in(
    suite: &Suite,
    page: &str,
    test: (&str, &[u8]),
    output: Option<(&str, &[u8])>,
    flags: &[String],
) -> Result<String, Error> {
    // Decodes as a browser does, so that the work is what opening the same files in the page gives.
    let file = |(name, bytes)| File::new(name, encoding_rs::UTF_8.decode(bytes).0.into_owned(), Some(bytes.to_vec()));
    let name = suite.shared_name(test.0);
    let mut work = Viewer::work_of(file((&name, test.1)), output.map(file), flags).map_err(Error::new)?;
    add_flags(&mut work, &suite.shared_files());
    let fragment = work::to_fragment(&work).map_err(|why| Error::new(format!("no link can be made: it {why}")))?;
    let address = page.split_once('#').map_or(page, |(address, _)| address);
    Ok(format!("{address}#{fragment}"))
}

/// A link has no place for settings, so it holds their flags as if the user had typed them.
fn add_flags(work: &mut Work, settings: &[(String, String)]) {
    let Some(file) = work.files.first().filter(|_| work.log.is_none()) else { return };
    let suite = lit::Suite::read(settings.iter().map(|(path, text)| (&**path, &**text)), &file.name);
    let test = TestFile::new(&file.name, &file.text).in_suite(suite);
    for (run, call) in work.settings.runs.iter_mut().zip(&test.script().calls) {
        let groups = call.flag_groups.iter().filter(|group| group.origin.is_suite());
        let added: Vec<String> = groups.flat_map(|group| group.flags.clone()).collect();
        if !added.is_empty() {
            let typed = run.flags.as_ref().map(|typed| format!("{} {typed}", lit::join_words(&added)));
            run.flags = typed.or_else(|| Some(lit::join_words(&call.flags)));
        }
    }
}
