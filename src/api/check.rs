//! The `check` request.
