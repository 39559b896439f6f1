"""Installing under Wine as a user whose name is not ASCII, and using what was installed."""

import filecmp
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from release_installer import NOTICE
from release_trial import Trial
from release_window import TITLE, Window, expect, expect_soon, running

from windows.pango import imported_libraries
from windows.runtime import Runtime
from windows.stages import run
from windows.wine import Wine, new_wine, windows_path
from workbench import __version__

# The first word is within the code page of a western Windows, and the second is outside it.
_USER = "Zoë 請求"
_APPS_ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\qualification-workbench"
_WINDOW_CLASS = f"{TITLE}.exe"
_ADDED_BY_THE_INSTALLER = {"uninstall.exe", "command-line.cmd"}
_REFUSED = 2
_NOTICED = ("pango1.0", "harfbuzz", "fribidi", "glib2.0", "fontconfig", "libfreetype6")


def try_installer(installer: Path, built: Path, runtime: Runtime) -> None:
    print(f"\nTrying the installer under Wine, as {_USER}.", flush=True)
    with new_wine(runtime.shims, _USER) as wine, tempfile.TemporaryDirectory() as linux_home:
        linux = Trial(runtime.tools.program("workbench"), Path(linux_home))
        trial = WindowsTrial(wine, installer, built)
        trial.first_install()
        trial.contents(runtime.shims)
        trial.doctor()
        trial.demo()
        trial.samples()
        trial.large_import()
        trial.reconcile()
        reports = [trial.report(temp) for temp in (wine.profile / "Temp", wine.drive / "Zoë")]
        trial.signing()
        trial.exchange_packs(linux)
        trial.window("--sample", "support-assistant")
        trial.upgrade()
        trial.uninstall()

        print("\nAgain, in a chosen folder whose name is ASCII.", flush=True)
        plain = WindowsTrial(wine, installer, built, chosen=wine.drive / "Plain" / "Workbench")
        plain.install_silently()
        fonts, text = plain.report(wine.drive / "Temp")
        is_own = fonts and all(font.startswith("Report-") for font in fonts)
        expect(is_own and "Manifest SHA-256" in text, "the report is in its own fonts")
        expect(reports == [(fonts, text)] * 2, "accents in the folders gave the same PDF")
        plain.shortcuts()  # Wine cannot follow a shortcut to a name outside its code page.


class WindowsTrial(Trial):
    def __init__(
        self, wine: Wine, installer: Path, built: Path, chosen: Path | None = None
    ) -> None:
        self._wine, self._installer, self._built = wine, installer, built
        self._options = [f"/D={self._on_drive_c(chosen)}"] if chosen else []
        self._folder = chosen or wine.profile / "AppData" / "Local" / "Programs" / TITLE
        self._menu = wine.profile / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
        super().__init__(self._folder / "workbench.exe", wine.profile / "Kunde Müller")
        self.home.mkdir(exist_ok=True)
        self.settings = wine.profile / "AppData" / "Local" / "qualification-workbench"
        self._variables = wine.variables

    def _command(self, *arguments: str) -> list[str | Path]:
        return ["wine", self._on_drive_c(self.program), *arguments]

    def _run_with_keyring(self, *arguments: str) -> str:
        return self.run(*arguments)

    def _on_drive_c(self, path: Path) -> str:
        return "C:\\" + str(path.relative_to(self._wine.drive)).replace("/", "\\")

    def _exit_code(self, *command: str) -> int:
        return subprocess.run(
            ["wine", *command], env=self._variables, capture_output=True
        ).returncode

    def _install(self) -> int:
        return self._exit_code(windows_path(self._installer), "/S", *self._options)

    def _is_as_built(self) -> bool:
        names = _files(self._built)
        _, *unlike = filecmp.cmpfiles(self._built, self._folder, names, shallow=False)
        return not any(unlike) and _files(self._folder) == names | _ADDED_BY_THE_INSTALLER

    def install_silently(self) -> None:
        expect(self._install() == 0 and self._is_as_built(), "it installs")

    def first_install(self) -> None:
        outside = self._outside_the_profile()
        self.install_silently()
        asks_for_nothing = b'level="asInvoker"' in self._installer.read_bytes()[:1_000_000]
        is_for_one_user = asks_for_nothing and self._outside_the_profile() == outside
        expect(is_for_one_user, "it asks for no administrator, and writes only the user's own")
        entry = self._wine.run("reg", "query", _APPS_ENTRY, "/v", "DisplayVersion")
        expect(__version__ in entry, "it is in the list of apps")

    def _outside_the_profile(self) -> tuple[set[str], str]:
        files = {name for name in _files(self._wine.drive) if _USER not in name}
        return files, self._wine.run("reg", "query", r"HKLM\Software", "/s")

    def contents(self, shims: Path) -> None:
        programs = [f for f in self._folder.rglob("*") if f.suffix in (".dll", ".pyd", ".exe")]
        shim_names = {shim.name for shim in shims.glob("*.dll")}
        of_wine = [
            program.name
            for program in programs
            if program.name.lower() in shim_names or _is_part_of_wine(program)
        ]
        expect(programs and not of_wine, f"it holds no shim and no part of Wine {of_wine or ''}")
        libraries = list(self._folder.glob("_internal/*.dll"))
        mixed = [each.name for each in libraries if "msvcrt.dll" in imported_libraries(each)]
        expect(libraries and not mixed, f"its libraries share one C runtime {mixed or ''}")
        notice = (self._folder / NOTICE).read_text("utf-8")
        expect(all(f"=\n{name} " in notice for name in _NOTICED), "the notice covers Pango's parts")

    def report(self, temp: Path) -> tuple[set[str], str]:
        """Its fonts, and its text as laid out, less what differs between two exports."""
        temp.mkdir(exist_ok=True)
        for name in ("TEMP", "TMP"):
            value = ("/v", name, "/d", self._on_drive_c(temp))
            self._wine.run("reg", "add", r"HKCU\Environment", *value, "/f")
        before, out = temp.stat().st_mtime_ns, self.home / "report"
        self.run("export", "invoice-posting", "--raw", "--one-time-key", "--out", out.name)
        expect(temp.stat().st_mtime_ns != before, f"it exports with %TEMP% in {value[-1]}")
        pdf = out / "report.pdf"
        fonts = set(re.findall(r"^[A-Z]{6}\+(\S+)", run("pdffonts", pdf), re.MULTILINE))
        text = run("pdftotext", "-layout", pdf, "-")
        shutil.rmtree(out)
        return fonts, re.sub(r"[0-9a-f]{64}|\d\d:\d\d", "", text)

    def exchange_packs(self, linux: Trial) -> None:
        shutil.copytree(self.home / "signed", linux.home / "from Windows")
        shutil.copy(self.settings / "signer.pem", linux.home)
        linux.verify("from Windows", "--trust", "signer.pem")
        shutil.copy(self.home / "annexes.zip", linux.home / "from Windows.zip")
        linux.verify("from Windows.zip")
        linux.run("demo", "--out", "from Linux")
        shutil.copytree(linux.home / "from Linux", self.home / "from Linux")
        self.verify("from Linux")

    def window(self, *arguments: str) -> None:
        program = self._on_drive_c(self._folder / f"{TITLE}.exe")
        with self._open(
            ["wine", program, "demo", *arguments], self._variables["DISPLAY"]
        ) as window:
            window.wait_for(f" {TITLE}", _WINDOW_CLASS)
            window.turn_the_pages()
            is_refused = self._install() == _REFUSED and self._is_as_built()
            expect(is_refused, "it is not installed over a running copy")
            window.close()
        self._expect_every_page_opened(window)

    def shortcuts(self) -> None:
        start = ["wine", "start", self._on_drive_c(self._menu / f"{TITLE}.lnk")]
        with running(start, self._variables, subprocess.STDOUT):  # It does not wait for the window.
            window = Window(None, self._variables["DISPLAY"])
            window.wait_for(TITLE, _WINDOW_CLASS)
            window.close()
        expect(not (self.settings / "errors.log").exists(), "the Start menu's entry works")
        typed = subprocess.run(
            ["wine", "cmd", "/c", "command-line.cmd"],
            cwd=self._folder,
            env=self._variables,
            input=b"cd \\ & workbench --version\r\n",
            capture_output=True,
        )
        expect(__version__.encode() in typed.stdout, "its command line knows `workbench`")

    def upgrade(self) -> None:
        """Over a copy with one file more and one file different, as an earlier version has."""
        (self._folder / "_internal" / "stale.dll").touch()
        (self._folder / "_internal" / "fonts.conf").write_text("of an earlier version", "ascii")
        own = self._own_files()
        expect(self._install() == 0 and self._is_as_built(), "an upgrade leaves no stale file")
        expect(self._own_files() == own, "it keeps the projects, the signer and the settings")
        self.export_signed("signed after the upgrade")

    def uninstall(self) -> None:
        own = self._own_files()
        # It hands over to a copy of itself, so that its folder can go.
        self._wine.run(self._on_drive_c(self._folder / "uninstall.exe"), "/S")
        expect_soon(lambda: not self._folder.exists(), "uninstalling removes the program")
        is_listed = self._exit_code("reg", "query", _APPS_ENTRY) == 0
        expect(not is_listed and not list(self._menu.glob(f"{TITLE}*")), "and its entries")
        expect(self._own_files() == own, "it keeps the projects, the signer and the settings")

    def _own_files(self) -> dict[Path, int]:
        files = (*self.home.rglob("*"), *self.settings.rglob("*"))
        return {file: file.stat().st_mtime_ns for file in files}


def _files(folder: Path) -> set[str]:
    return {str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()}


def _is_part_of_wine(program: Path) -> bool:
    with program.open("rb") as file:
        return re.search(rb"Wine (builtin|placeholder) DLL", file.read(128)) is not None
