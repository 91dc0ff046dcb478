//! The page as one HTML file that holds the work, and needs no server and no network.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use phiscope::api;

use crate::files;

const ABSENT: &str = "this phiscope was built without the page. Install it with `make install`, or set PHISCOPE_PAGE to \
    the folder that `make dist` writes";

/// The script and the wasm module.
pub struct Page([Cow<'static, [u8]>; 2]);

#[cfg(feature = "carried-page")]
const CARRIED: Option<[&[u8]; 2]> =
    Some([include_bytes!("../../dist/phiscope.js"), include_bytes!("../../dist/phiscope.wasm.lzma")]);
#[cfg(not(feature = "carried-page"))]
const CARRIED: Option<[&[u8]; 2]> = None;

impl Page {
    pub fn find() -> io::Result<Option<Page>> {
        let Some(folder) = std::env::var_os("PHISCOPE_PAGE").filter(|folder| !folder.is_empty()) else {
            return Ok(CARRIED.map(|files| Page(files.map(Cow::Borrowed))));
        };
        let read = |name| files::read(&Path::new(&folder).join(name)).map(Cow::Owned);
        Ok(Some(Page([read("phiscope.js")?, read("phiscope.wasm.lzma")?])))
    }

    pub fn required() -> io::Result<Page> {
        Page::find()?.ok_or_else(|| io::Error::other(ABSENT))
    }

    /// `fragment` is a link with no address. It has only the letters of Base64 and of its own name.
    pub fn html(&self, fragment: &str) -> String {
        let [script, wasm] = self.0.each_ref().map(|bytes| STANDARD.encode(bytes));
        format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Phiscope</title>\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
             <body><phi-scope page=\"{fragment}\"></phi-scope>\
             <script src=\"data:text/javascript;charset=utf-8;base64,{script}\" \
             data-wasm=\"data:application/x-lzma;base64,{wasm}\" data-page=\"\"></script></html>\n"
        )
    }

    /// Writes the page with a recording or a log open.
    pub fn write_report(&self, path: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
        let fragment = api::link("", (name, bytes), None, &[]).map_err(io::Error::other)?;
        std::fs::write(path, self.html(&fragment))
            .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }
}
