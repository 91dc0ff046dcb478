//! The `link` request.

use super::{Error, Suite};
use crate::analysis::File;
use crate::{storage, viewer};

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
    let settings = suite.shared_files().into_iter().map(|(path, text)| File::new(&path, text, None)).collect();
    let work = viewer::work_of(file((&name, test.1)), output.map(file), settings, flags).map_err(Error::new)?;
    let fragment = storage::to_fragment(&work).map_err(|why| Error::new(format!("no link can be made: it {why}")))?;
    let address = page.split_once('#').map_or(page, |(address, _)| address);
    Ok(format!("{address}#{fragment}"))
}
