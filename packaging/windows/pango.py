"""Pango and the libraries under it for Windows, cross-compiled by their own Meson builds.

Whatever is under the LGPL is built here, so that its exact source can be handed on. Fontconfig is
too, since conda-forge's needs gettext and libiconv. The rest is conda-forge's. All use the
Universal C Runtime, as Python does, and so share one heap and one set of environment variables.
"""

import re
import shutil
from pathlib import Path

from windows.debian_sources import unpack
from windows.stages import run
from workbench.base.errors import Refusal

TOOLS = "x86_64-w64-mingw32-"
NO_TRANSLATIONS = Path(__file__).with_name("libintl.h")

# By source package, in the order of building: Meson's options, and the libraries to make.
BUILT = {
    "glib2.0": (
        ["-Dtests=false"],
        [f"{part}/lib{part}-2.0-0.dll" for part in ("glib", "gobject", "gmodule", "gio")],
    ),
    "fontconfig": ([], ["src/libfontconfig-1.dll"]),
    "fribidi": (["-Ddocs=false"], ["lib/libfribidi-0.dll"]),
    "harfbuzz": (
        # Compiled as one file, it is done much sooner.
        ["-Dfreetype=enabled", "-Dtests=disabled", "-Dunity=on", "-Dunity_size=1000"],
        ["src/libharfbuzz-0.dll", "src/libharfbuzz-subset-0.dll"],
    ),
    "pango1.0": (
        ["-Dfontconfig=enabled", "-Dfreetype=enabled", "-Dcairo=disabled"],
        ["pango/libpango-1.0-0.dll", "pango/libpangoft2-1.0-0.dll"],
    ),
}
# conda-forge's package of it lacks headers. The library keeps its interface stable.
FOR_HEADERS = ["freetype"]

_CROSS_FILE = """\
[constants]
runtime = ['-D_UCRT', '-D__MSVCRT_VERSION__=0xE00']
linking = ['-specs={work}/ucrt.specs', '-static-libgcc', '-static-libstdc++']

[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'

[binaries]
c = '{tools}gcc'
cpp = '{tools}g++'
ar = '{tools}ar'
strip = '{tools}strip'
windres = '{tools}windres'
pkgconfig = 'pkg-config'

[properties]
needs_exe_wrapper = true
pkg_config_libdir = {described}

[built-in options]
c_args = runtime
cpp_args = runtime + ['-Wa,-mbig-obj']
c_link_args = linking
cpp_link_args = linking
"""


def build_pango(folder: Path, sources: dict[str, Path], runtime: Path) -> None:
    """The libraries go into `folder`/bin. `runtime` holds conda-forge's."""
    for name, description in sources.items():
        unpack(description, folder / name)
    _write_toolchain(folder)
    _describe_conda_libraries(folder, runtime / "Library")
    _leave_out_translations(folder / "glib2.0")
    (folder / "bin").mkdir()
    for name, (options, libraries) in BUILT.items():
        print(f"  {sources[name].stem}", flush=True)
        built = _meson(folder / name, options, libraries)
        for library in map(Path, libraries):
            run(f"{TOOLS}strip", "-o", folder / "bin" / library.name, built / library)
    for library in (folder / "bin").iterdir():
        if "msvcrt.dll" in imported_libraries(library):
            raise Refusal(f"{library} was linked with msvcrt, which is a second C runtime.")


def imported_libraries(program: Path) -> set[str]:
    headers = run(f"{TOOLS}objdump", "--private-headers", program)
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}


def _write_toolchain(folder: Path) -> None:
    # Debian 12's compiler has no option that chooses the C runtime.
    specs = run(f"{TOOLS}gcc", "-dumpspecs").replace("-lmsvcrt", "-lucrt")
    (folder / "ucrt.specs").write_text(specs, "utf-8")
    described = ["pkgconfig", *(f"{name}/build/meson-uninstalled" for name in BUILT)]
    paths = [str(folder / each) for each in described]
    cross_file = _CROSS_FILE.format(work=folder, tools=TOOLS, described=paths)
    (folder / "cross.ini").write_text(cross_file, "utf-8")


def _meson(source: Path, options: list[str], targets: list[str]) -> Path:
    common = ("--buildtype=release", "-Doptimization=2", "--auto-features=disabled")
    cross = ("--cross-file", source.with_name("cross.ini"), "--wrap-mode=nodownload")
    run("meson", "setup", *common, *cross, *options, source / "build", source)
    run("ninja", "-C", source / "build", *targets)
    return source / "build"


def _describe_conda_libraries(folder: Path, conda: Path) -> None:
    """Tell pkg-config where their headers and DLLs are."""
    (folder / "pkgconfig").mkdir()

    def describe(name: str, version: str, headers: list[Path], library: str) -> None:
        flags = " ".join(f'-I"{each}"' for each in headers)
        (folder / "pkgconfig" / f"{name}.pc").write_text(
            f"Name: {name}\nDescription: From conda-forge\nVersion: {version}\n"
            f'Cflags: {flags}\nLibs: "{conda / "bin" / library}"\n',
            "utf-8",
        )

    # Each version is one that the library is at least, which is all that the builds ask.
    describe("freetype2", "24", [folder / "freetype" / "include"], "freetype.dll")
    describe("expat", "2.5", [conda / "include"], "libexpat.dll")
    describe("libpcre2-8", "10.42", [conda / "include"], "pcre2-8.dll")
    describe("libffi", "3.4", [conda / "include"], "ffi-8.dll")
    describe("zlib", "1.2", [conda / "include"], "zlib.dll")


def _leave_out_translations(glib: Path) -> None:
    """GLib's build would download a stand-in for gettext into this folder."""
    folder = glib / "subprojects" / "proxy-libintl"
    folder.mkdir()
    shutil.copy(NO_TRANSLATIONS, folder)
    project = "project('proxy-libintl')\nintl_dep = declare_dependency(include_directories: '.')\n"
    (folder / "meson.build").write_text(project, "ascii")
