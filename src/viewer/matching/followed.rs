//! The test's functions, with the edges of Expected following what the chosen call's captures matched.

use std::ops::Deref;
use std::rc::Rc;

use crate::ir::{self, Function, FunctionId, Module};
use crate::viewer::Viewer;
use crate::viewer::document::Document;
use crate::viewer::graphs::Address;
use crate::work::Pane;

pub struct SharedModule {
    document: Rc<Document>,
    followed: Option<Rc<Module>>,
}

pub struct SharedFunction(SharedModule, FunctionId);

impl Deref for SharedModule {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.followed.as_deref().unwrap_or_else(|| self.document.module())
    }
}

impl Deref for SharedFunction {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.0.functions[self.1]
    }
}

impl Viewer {
    /// The ids of blocks and edges are those of this module, and not of the document's own.
    pub(in crate::viewer) fn module(&self, pane: Pane) -> SharedModule {
        let document = self.document(pane).clone();
        let followed = self.results().filter(|_| pane == Pane::Test).and_then(|results| {
            let bindings = results.outcome.directives.iter().flat_map(|directive| &directive.bindings);
            let follow = || ir::follow_captures(&document.source, document.directives(), document.module(), bindings);
            results.followed.get_or_init(|| follow().map(Rc::new)).clone()
        });
        SharedModule { document, followed }
    }

    pub(in crate::viewer) fn function(&self, (pane, function): Address) -> SharedFunction {
        SharedFunction(self.module(pane), function)
    }
}
