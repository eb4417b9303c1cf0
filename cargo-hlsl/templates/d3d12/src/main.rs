//! A compute shader fills a texture, and a triangle shows it.
//!
//! `cargo run` opens a window. With `cargo hlsl watch` running beside it, the window follows your
//! edits to `shaders/`. `cargo test` draws one frame off screen and checks its pixels.

#[cfg(windows)]
mod gpu;
#[cfg(windows)]
mod renderer;
#[cfg(all(windows, test))]
mod tests;
#[cfg(windows)]
mod window;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/hlsl.rs"));
}

#[cfg(windows)]
fn main() -> windows::core::Result<()> {
    let gpu = gpu::Gpu::new()?;
    let mut renderer = renderer::Renderer::new(&gpu)?;
    let window = window::Window::open(&gpu)?;
    let start = std::time::Instant::now();
    while window.is_open() {
        renderer.reload(&gpu);
        renderer.draw(&gpu, &window.back_buffer()?, start.elapsed().as_secs_f32() / 2.0)?;
        window.present()?;
    }
    Ok(())
}

#[cfg(not(windows))]
fn main() {
    eprintln!("The shaders are built, but Direct3D 12 needs Windows to run them.");
    std::process::exit(1);
}
