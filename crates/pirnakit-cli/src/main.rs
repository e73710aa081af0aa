fn main() -> std::process::ExitCode {
    pirnakit_cli::main(std::env::args_os()).into()
}
