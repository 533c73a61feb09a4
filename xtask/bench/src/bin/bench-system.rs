//! The benchmarks, with pyast and its peers on the system's allocator.

fn main() -> std::process::ExitCode {
    xtask_bench::main(xtask_bench::Allocator::System)
}
