//! Installs what the tests need, or names what it cannot install.

use std::process::Command;

use crate::{Result, run};

/// Debian's names for what builds dxil-spirv's C++ and loads a Vulkan driver.
const PACKAGES: [&str; 5] = ["cmake", "make", "g++", "libclang-dev", "libvulkan1"];

/// Tries every step, so that one run names all that is missing.
pub fn setup() -> Result {
    let steps = [validator, lavapipe, runner];
    let faults: Vec<_> = steps.iter().filter_map(|step| Some(step().err()?.to_string())).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n\nerror: ").into()) }
}

fn validator() -> Result {
    let path = dxc_harness::load()?;
    let newest = dxc_harness::newest_model();
    eprintln!("validator: {}, for shader models up to 6.{newest}", path.display());
    if newest < 8 {
        eprintln!("note: to test 6.7 and 6.8 too, set DXC_LIB to the library of a current DXC");
    }
    Ok(())
}

/// Debian 12's lavapipe is too old for quad operations, 64-bit atomics and unbounded arrays.
fn lavapipe() -> Result {
    let prefix = dxc_harness::cache_dir().join("lavapipe");
    if std::env::var_os("VK_DRIVER_FILES").is_some() || prefix.join("share/vulkan").is_dir() {
        return Ok(());
    }
    eprintln!("installing lavapipe into {}", prefix.display());
    let create = ["create", "-qy", "-c", "conda-forge", "mesa-lavapipe>=26", "-p"];
    run(Command::new("micromamba").args(create).arg(prefix)).map_err(|error| {
        let cure = "install micromamba, or set VK_DRIVER_FILES to lavapipe of Mesa 26 or later";
        format!("{error}\nthe execution tests need a Vulkan driver: {cure}").into()
    })
}

fn runner() -> Result {
    system_packages()?;
    gpu_harness::runner_path()?;
    Ok(())
}

/// Elsewhere than on Debian and its kin, the runner's build names what it misses.
fn system_packages() -> Result {
    let is_missing = |package: &&str| {
        let query = Command::new("dpkg-query").args(["-Wf", "${Status}\n", package]).output();
        query.is_ok_and(|output| !String::from_utf8_lossy(&output.stdout).contains("ok installed"))
    };
    let missing: Vec<_> = PACKAGES.into_iter().filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let apt = || Command::new("apt-get");
    run(apt().args(["update", "-q"]))
        .and_then(|()| run(apt().args(["install", "-qy"]).args(&missing)))
        .map_err(|error| {
            format!("{error}\nplease run: sudo apt-get install {}", missing.join(" ")).into()
        })
}
