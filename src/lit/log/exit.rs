//! The status with which a command ended, as lit, a shell or compiletest writes it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(u32),
    Signal(u32),
    /// Windows's kind of signal.
    Exception(u32),
}

impl Exit {
    /// The end of a command whose reader has failed first.
    pub const BROKEN_PIPE: Exit = Exit::Signal(13);

    /// Python gives a signal as a negative number, a shell adds 128 to it, and Rust writes `signal: 11`.
    pub fn parse(status: &str) -> Exit {
        let number = status.rsplit(": ").next().and_then(|rest| rest.split(' ').next()).unwrap_or_default();
        let hexadecimal = number.strip_prefix("0x").and_then(|digits| i64::from_str_radix(digits, 16).ok());
        match hexadecimal.or(number.parse().ok()).unwrap_or(1) {
            signal @ 1.. if status.starts_with("signal") => Exit::Signal(signal as u32),
            signal @ -64..0 => Exit::Signal(-signal as u32),
            signal @ 129..160 => Exit::Signal(signal as u32 - 128),
            status @ 0..0x8000_0000 => Exit::Status(status as u32),
            exception => Exit::Exception(exception as u32),
        }
    }

    pub fn is_crash(self) -> bool {
        !matches!(self, Exit::Status(_) | Exit::BROKEN_PIPE)
    }

    pub fn words(self) -> String {
        match self {
            Exit::Status(status) => format!("exit status {status}"),
            Exit::Signal(6) => "SIGABRT".into(),
            Exit::Signal(11) => "SIGSEGV".into(),
            Exit::Signal(signal) => format!("signal {signal}"),
            Exit::Exception(code) => format!("exception {code:#x}"),
        }
    }
}
