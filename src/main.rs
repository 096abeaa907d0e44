fn main() -> std::process::ExitCode {
    sdkdrift::run(std::env::args_os())
}
