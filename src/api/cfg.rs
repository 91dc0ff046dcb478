//! The `cfg` request.
