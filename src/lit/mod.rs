//! RUN lines and failure logs, as lit writes them.
