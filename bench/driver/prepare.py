"""Installs the peers and builds the programs, writing only to standard error."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LLVM = Path("/usr/lib/x86_64-linux-gnu/libLLVM.so.19.1")

NO_MICROMAMBA = """\
Embree and OSPRay come from conda-forge, and there is no micromamba, mamba or conda on the PATH to fetch them.
micromamba is one file: get it as the Mamba project's installation guide says, and put it on the PATH.
Or give --peers a prefix that holds Embree 4, OSPRay 3 and Open Image Denoise 2."""


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr, stdin=subprocess.DEVNULL)


def has_libraries(prefix: Path) -> bool:
    return all((prefix / "include" / name).is_dir() for name in ("embree4", "ospray", "OpenImageDenoise"))


def install_libraries(prefix: Path) -> None:
    if has_libraries(prefix):
        return
    installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if installer is None:
        sys.exit(NO_MICROMAMBA)
    verb = "install" if (prefix / "conda-meta").is_dir() else "create"
    packages = ("embree=4", "ospray=3", "openimagedenoise=2")
    call(installer, verb, "--yes", "--prefix", prefix, "--channel", "conda-forge", *packages)


def install_package(name: str, otherwise: str) -> None:
    if not shutil.which("apt-get"):
        sys.exit(otherwise)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    call(*as_root, "sh", "-c", f"apt-get update -qq; apt-get install -qq --no-install-recommends {name}")


def install_with_pip(folder: Path, *packages: str) -> None:
    """In a virtual environment. Each release of bpy is for one version of Python."""
    if not (folder / "bin/pip").exists():
        call("python3.11", "-m", "venv", folder)
    call(folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *packages)


def install_renderers(folder: Path) -> None:
    install_with_pip(folder, "mitsuba==3.9.1", "bpy==5.0.1")
    # LLVM 16 and older cannot compile Mitsuba's path tracer.
    if os.environ.setdefault("DRJIT_LIBLLVM_PATH", str(LLVM)) == str(LLVM) and not LLVM.exists():
        install_package("libllvm19", "Mitsuba needs LLVM 19: name its library in DRJIT_LIBLLVM_PATH.")


def install_blender() -> None:
    if not shutil.which("blender"):
        install_package("blender", "Cycles comes with Blender: put blender on the PATH.")


def build(folder: Path, peers: Path) -> None:
    call("bash", "-c", 'source "$0" && install_packages build', ROOT / "tools/setup.sh")
    fresh = [] if (folder / "CMakeCache.txt").exists() else ["-S", str(ROOT), "-G", "Ninja", "-B"]
    options = ["-DVOXLUME_BENCH=ON", f"-DVOXLUME_PEERS={peers if has_libraries(peers) else ''}"]
    call("cmake", *fresh, folder, "--log-level=WARNING", *options)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
    call("cmake", "--build", folder, "--parallel", jobs, "--target", "bench")
