# The application, for all three systems. `python3 packaging/bootstrap.py app` runs this where
# the wheel is installed, and `windows` runs it under Wine. The macOS branch has never been run.

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

here = Path(SPECPATH)
sys.path.append(str(here))
sys.path.append(str(here.parent))

from icons import write_icon, write_installer_picture
from licence_notice import write_notice
from workbench import __version__
from workbench.base.paths import LICENCE_NOTICE, shipped
from workbench.base.system_packages import mac_links

TITLE = "Qualification Workbench"
# Every Linux desktop has the first two, and its graphics drivers need its own, newer ones.
# Windows 10 has its own C runtime, and would ignore ours. The window uses no OpenGL.
LEFT_OUT = ("libstdc++.so.6", "libgcc_s.so.1", "ucrtbase.dll", "api-ms-win-", "opengl32sw.dll")

found = Analysis(
    [str(here / "launcher.py")],
    # Pages and commands are loaded by name, and so are matplotlib's writers.
    hiddenimports=[
        *collect_submodules("workbench", lambda name: name != "workbench.__main__", "raise"),
        *collect_submodules("tzdata"),
    ],
    datas=[*collect_data_files("workbench"), (str(here / "fonts.conf"), ".")],
    hookspath=[str(here / "hooks")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    runtime_hooks=[str(here / "first.py")],
    # The first three link GPL libraries. The rest are imported only by code that never runs.
    excludes=["readline", "_gdbm", "_dbm", "tkinter", "curses", "setuptools", "pkg_resources"],
    module_collection_mode={
        # Plain files, so that a user can replace them, as their licence requires.
        "stdnum": "py",
        "pyphen": "py",
        "docx": "pyz+py",  # It reaches its templates through its modules' folders.
    },
)
found.binaries = [each for each in found.binaries if not Path(each[0]).name.startswith(LEFT_OUT)]
found.datas = [entry for entry in found.datas if not entry[0].endswith(".qm")]  # Qt's translations
if sys.platform == "darwin":
    found.binaries += [(link, library, "SYMLINK") for link, library in mac_links().items()]

notice = Path(workpath, LICENCE_NOTICE)
write_notice(notice, [name for name, *_ in found.pure], found.binaries)
found.datas.append((LICENCE_NOTICE, str(notice), "DATA"))

icon = None
if ending := {"win32": ".ico", "darwin": ".icns"}.get(sys.platform):
    drawing = shipped("resources", "icons", "workbench.svg")
    icon = str(write_icon(drawing, Path(workpath, "workbench" + ending)))

details = None
if sys.platform == "win32":
    from version_resource import version_resource

    write_installer_picture(drawing, Path(workpath, "installer.bmp"))
    details = version_resource(TITLE, __version__)

modules = PYZ(found.pure)


def program(name, *, console):
    looks = {"icon": icon, "version": details, "console": console}
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, **looks)


# Windows and macOS need one program for the terminal, and another that opens none.
programs = [program(TITLE, console=False)] if icon else []
programs.append(program("workbench", console=True))
folder = COLLECT(*programs, found.binaries, found.datas, name="qualification-workbench")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=icon,
        version=__version__,
        bundle_identifier="local.qualification-workbench",
        info_plist={
            "CFBundleExecutable": TITLE,
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "14.0",
            "NSHighResolutionCapable": True,
        },
    )
