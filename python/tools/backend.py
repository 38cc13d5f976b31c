"""The build backend (PEP 517) for pip. It runs `make python` in a copy of the source, and packs
the result. CC, CFLAGS, CPPFLAGS, LDFLAGS and the options in MAY_CONFIGURE go to configure.
"""

import base64
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = "COPYING NEWS README pyproject.toml quickstart bench doc include python src tests"
AUTOTOOLS = "configure.ac Makefile.am aclocal.m4 build-aux m4 configure Makefile.in"
# What a build within the source has left there.
BUILT = shutil.ignore_patterns(".*", "*.o", "*.lo", "*.la", "*.test", "*.bench", "lib", "*.pyc")

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r"AC_INIT\(\[\w+\], \[(.*?)\]", (ROOT / "configure.ac").read_text())[0]
STEM = f"{PROJECT['name']}-{VERSION}"
TAG = "cp311-abi3-" + re.sub(r"\W", "_", sysconfig.get_platform())


def _metadata() -> bytes:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {PROJECT['name']}",
        f"Version: {VERSION}",
        f"Summary: {PROJECT['description']}",
        f"License: {PROJECT['license']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        "Description-Content-Type: text/markdown",
    ]
    for extra, packages in PROJECT["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {package}; extra == "{extra}"' for package in packages]
    return "\n".join([*lines, "", ""]).encode() + (ROOT / str(PROJECT["readme"])).read_bytes()


def _run(folder: Path, *command: str) -> None:
    if shutil.which(command[0]) is None:
        sys.exit(f"{command[0]} is missing; doc/python.md lists what the build needs")
    if subprocess.run(command, cwd=folder, check=False).returncode != 0:
        sys.exit(f"{shlex.join(command)} failed")


def _copy_source(scratch: str) -> Path:
    """So a build writes nothing into the source, which may be configured already."""
    copy = Path(scratch, STEM)
    copy.mkdir()
    for name in f"{SOURCES} {AUTOTOOLS}".split():
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, ignore=BUILT)
        elif (ROOT / name).exists():
            shutil.copy2(ROOT / name, copy / name)
    if not (copy / "configure").exists():
        _run(copy, "autoreconf", "-i")
        shutil.rmtree(copy / "autom4te.cache")
    return copy


def _build_package(scratch: str) -> dict[str, bytes]:
    build = _copy_source(scratch) / "_build"
    build.mkdir()
    options = ["--without-libedit", f"CFLAGS={os.environ.get('CFLAGS', '-O2')}"]
    options += shlex.split(os.environ.get("MAY_CONFIGURE", ""))
    _run(build, "sh", "../configure", *options)
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    _run(build, "make", jobs, "python", f"PYTHON={shlex.quote(sys.executable)}")
    paths = sorted(build.glob("python/lib/may/*.*"))
    return {f"may/{path.name}": path.read_bytes() for path in paths}


def _record(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        files = _build_package(scratch)
    info = f"{STEM}.dist-info"
    files[f"{info}/COPYING"] = (ROOT / "COPYING").read_bytes()
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: libmay\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    )
    records = "".join(_record(name, data) for name, data in files.items())
    files[f"{info}/RECORD"] = f"{records}{info}/RECORD,,\n".encode()
    path = Path(wheel_directory, f"{STEM}-{TAG}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    path = Path(sdist_directory, f"{STEM}.tar.gz")
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(path, "w:gz") as archive:
        source = _copy_source(scratch)
        (source / "PKG-INFO").write_bytes(_metadata())
        archive.add(source, STEM)
    return path.name
