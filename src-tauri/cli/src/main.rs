//! The `chatsift` command.

use std::process::ExitCode;

/// What one thread allocates, another frees. The systems' own allocators are slow at that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // The shells of Windows leave `*.json` for the program to expand.
    ExitCode::from(chatsift::main(wild::args_os()))
}
