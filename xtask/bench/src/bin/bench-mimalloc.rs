//! The benchmarks, with pyast and its peers on mimalloc.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    xtask_bench::main(xtask_bench::Allocator::Mimalloc)
}
