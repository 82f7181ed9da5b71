"""Installs each package outside the checkout, and makes it index and search.

These take minutes, so pytest does not collect them by itself: scripts/test-packages runs them.
"""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from harness import PROJECT, Motifind, make_picture

BUILD = PROJECT / "build/release"
JOBS = str(len(os.sched_getaffinity(0)))
AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]

SEARCH = """
import sys, motifind
collection = motifind.Collection(sys.argv[1])
assert collection.index(sys.argv[2]).failed == []
print(collection.search(sys.argv[3])[0].path)
"""
LIST_LIBRARIES = """
print(*{line.split()[-1] for line in open("/proc/self/maps") if ".so" in line})
"""
# What every manylinux system has.
SYSTEM_LIBRARIES = ("ld-linux", "libc.", "libm.", "libdl.", "librt.", "libpthread.", "libresolv.")
SYSTEM_LIBRARIES += ("libstdc++.", "libgcc_s.", "libz.")


def run(*command, cwd=None, **environment):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout.strip()


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def query(tmp_path_factory):
    """One picture in a folder that needs every library that is loaded lazily."""
    folder = tmp_path_factory.mktemp("pictures")
    for seed, suffix in enumerate(["jpg", "png", "tif", "gif", "jp2", "avif", "webp"]):
        path = make_picture(folder / f"{seed}.{suffix}", seed)
    return path


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=PROJECT).split("\0")
    for name in filter(lambda name: (PROJECT / name).is_file(), names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / name, folder / name)
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test", cwd=folder)
    return folder.as_uri()


def check_program(program, query):
    motifind = Motifind(program, Path("program.index"))
    assert motifind.index(query.parent) == {"added": 7, "decoded": 7}
    assert motifind.found(query)[0] == query


def pip_install(requirement, query, **environment):
    """Returns the libraries that the module has loaded after its search."""
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", requirement, **environment)
    script = SEARCH + LIST_LIBRARIES
    found, loaded = run("venv/bin/python", "-Ic", script, "db", query.parent, query).splitlines()
    assert found == str(query)
    check_program(Path("venv/bin/motifind").absolute(), query)
    (package,) = Path("venv").glob("lib/*/site-packages/motifind")
    assert (package / "py.typed").exists()
    assert (package / "_core.pyi").exists()
    return [Path(library) for library in loaded.split()]


def test_the_wheel_carries_its_libraries_and_their_licences(query):
    wheel = run(PROJECT / "scripts/build-wheel").splitlines()[-1]
    loaded = pip_install(PROJECT / wheel, query)
    bare = run("venv/bin/python", "-Ic", "import json, numpy" + LIST_LIBRARIES).split()
    outside = [one for one in loaded if Path.cwd() not in one.parents and str(one) not in bare]
    names = [one.name for one in outside if one.parent.name != "lib-dynload"]  # Python's own.
    assert [name for name in names if not name.startswith(SYSTEM_LIBRARIES)] == []

    with zipfile.ZipFile(PROJECT / wheel) as archive:
        files = {Path(name).name: name for name in archive.namelist()}
        listing = [
            line.split() for line in archive.read(files["packages.txt"]).decode().splitlines()
        ]
    carried = {name for name, path in files.items() if path.startswith("motifind.libs/lib")}
    assert {library for library, _, _ in listing} == carried > set()
    assert all(f"{package}.copyright" in files for _, package, _ in listing)


def test_pip_installs_from_a_git_url(query, git_url):
    pip_install(
        f"git+{git_url}",
        query,
        CMAKE_BUILD_PARALLEL_LEVEL=JOBS,
        # With these, the compiler's cache knows the files that the presets have built.
        CXX="c++",
        SKBUILD_BUILD_DIR="build/pip",
        CCACHE_BASEDIR=str(Path.cwd()),
        TMPDIR=str(Path.cwd()),
    )


def configure_consumer(build, *options):
    shutil.copytree(PROJECT / "tests/consumer", "consumer", dirs_exist_ok=True)
    run("cmake", "-S", "consumer", "-B", build, "-GNinja", "-DCMAKE_BUILD_TYPE=Release", *options)


def check_consumer(build, query):
    run("cmake", "--build", build, "--parallel", JOBS, CCACHE_BASEDIR=str(Path.cwd()))
    assert run(Path(build, "consumer"), "db", query.parent, query) == str(query)


def test_find_package_finds_an_installation_that_has_moved(query):
    run("cmake", "--install", BUILD, "--prefix", Path("first").absolute())
    prefix = Path("first").rename("moved").absolute()
    check_program(prefix / "bin/motifind", query)
    configure_consumer("build", f"-DCMAKE_PREFIX_PATH={prefix}")
    check_consumer("build", query)


def test_fetch_content_builds_the_library(query, git_url):
    configure_consumer("first", f"-DMOTIFIND_URL={git_url}")
    # The clone is built from where a preset would build it, so that the compiler's cache serves.
    clone = Path("first/_deps/motifind-src").absolute()
    build = clone / "build/consumer"
    configure_consumer(
        build, f"-DMOTIFIND_URL={git_url}", f"-DFETCHCONTENT_SOURCE_DIR_MOTIFIND={clone}"
    )
    check_consumer(build, query)


def test_the_debian_package(query):
    if subprocess.run(["dpkg", "--status", "motifind"], capture_output=True).returncode == 0:
        pytest.skip("motifind is installed already, and this test would remove it")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd())
    (package,) = Path().glob("motifind_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    for library in ("libvips42", "libheif1", "libsqlite3-0", "libjxl", "libhwy1", "libc6"):
        assert library in depends
    assert "-dev" not in depends
    files = run("dpkg-deb", "--contents", package)
    for place in ("man1/motifind.1.gz", "bash-completion/completions/motifind", "/copyright"):
        assert place in files
    assert "vendor-completions/_motifind" in files
    assert "vendor_completions.d/motifind.fish" in files
    try:
        run(*AS_ROOT, "dpkg", "--install", package)
        check_program(Path("/usr/bin/motifind"), query)
    finally:
        run(*AS_ROOT, "dpkg", "--purge", "motifind")
