// Resolves the package as a project's own code does. The element must not mind being imported without a DOM.

import "phiscope/element";

export * from "phiscope";
