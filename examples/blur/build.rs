fn main() {
    hlsl_build::compile();
}
