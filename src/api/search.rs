//! The `search` request.
