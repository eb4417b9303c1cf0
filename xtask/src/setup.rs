//! Installs what the tests need, or names what it cannot install.

use std::process::Command;

use crate::{Result, run};

/// Debian's names for what builds dxil-spirv's C++ and loads a Vulkan driver.
const PACKAGES: [&str; 5] = ["cmake", "make", "g++", "libclang-dev", "libvulkan1"];

pub fn setup() -> Result {
    dxc_harness::library_path()?;
    system_packages()?;
    lavapipe()
}

/// Elsewhere than on Debian and its kin, the build names what it misses.
fn system_packages() -> Result {
    let installed = Command::new("dpkg").arg("-s").args(PACKAGES).output();
    if installed.is_ok_and(|output| !output.status.success()) {
        run(Command::new("apt-get").args(["update", "-q"]))
            .and_then(|()| run(Command::new("apt-get").args(["install", "-qy"]).args(PACKAGES)))
            .map_err(|error| format!("{error}\nplease install: {}", PACKAGES.join(" ")))?;
    }
    Ok(())
}

/// Debian 12's lavapipe is too old for quad operations, 64-bit atomics and unbounded arrays.
fn lavapipe() -> Result {
    let prefix = dxc_harness::cache_dir().join("lavapipe");
    if std::env::var_os("VK_DRIVER_FILES").is_some() || prefix.join("share/vulkan").is_dir() {
        return Ok(());
    }
    let create = ["create", "-qy", "-c", "conda-forge", "mesa-lavapipe>=26", "-p"];
    run(Command::new("micromamba").args(create).arg(prefix)).map_err(|error| {
        let cure = "install micromamba, or set VK_DRIVER_FILES to lavapipe of Mesa 26 or later";
        format!("{error}\nthe execution tests need a Vulkan driver: {cure}").into()
    })
}
