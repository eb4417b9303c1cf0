use std::time::Duration;

use shaders::fade;
use shaders::hlsl::{Live, Reload};

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/hlsl.rs"));
}

fn main() {
    let image = fade::bindings::IMAGE;
    let params = fade::ParamsInit {
        color: [0.0, 0.0, 0.0],
        amount: 0.5,
    }
    .build();

    println!("{} bytes of signed DXIL", fade::CS_MAIN.dxil().len());
    println!("{} bytes of constants", params.as_bytes().len());
    println!("image is at u{}, space{}", image.register, image.space);
    println!("dispatch {:?}", fade::CS_MAIN.groups([1920, 1080, 1]));

    if std::env::args().any(|argument| argument == "--live") {
        follow_edits();
    }
}

/// Run `cargo hlsl watch` and `cargo run -- --live`, then edit shaders/fade.hlsl.
fn follow_edits() {
    let mut shader = Live::new(fade::CS_MAIN);
    loop {
        match shader.poll() {
            Reload::Changed => println!("reloaded {} bytes", shader.dxil().len()),
            Reload::NeedsRebuild => println!("the shader's interface changed: rebuild"),
            Reload::Unchanged => std::thread::sleep(Duration::from_millis(16)),
        }
    }
}
