//! Explanations of failures, and warnings about tests.
