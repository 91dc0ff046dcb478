//! The `lint` request.
