//! FileCheck: directives, what matched where, and the verdict.
