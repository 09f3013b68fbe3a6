//! A tab's console: its messages, their values and their stacks. No I/O.

mod log;
mod preview;
mod source_maps;
mod stack;

pub use log::{ConsoleLog, parse_message};
pub use preview::{format_arguments, preview};
pub use source_maps::{SourceMap, SourceMapCache};
pub use stack::{format_location, format_summary_line, is_library, parse_stack, to_ordinal};
