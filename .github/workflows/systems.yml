# NOT YET RUN. This recipe has been checked with actionlint only. Expect to mend its first run.
name: Build and try on three systems

on: workflow_dispatch

permissions:
  contents: read

jobs:
  test-and-build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install Pango on macOS
        if: runner.os == 'macOS'
        run: brew install pango
      - name: Install Pango on Windows
        if: runner.os == 'Windows'
        run: |
          C:\msys64\usr\bin\bash -lc 'pacman -Sy --noconfirm mingw-w64-ucrt-x86_64-pango'
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"
      - name: Fetch the licence texts that Qt's wheels lack
        if: runner.os != 'Linux'
        shell: bash
        run: |
          mkdir -p build
          curl -fsS -o build/LGPL-3.txt https://www.gnu.org/licenses/lgpl-3.0.txt
          curl -fsS -o build/GPL-3.txt https://www.gnu.org/licenses/gpl-3.0.txt

      - name: Test
        run: python packaging/bootstrap.py test
      - name: Build the application and try it
        if: ${{ !cancelled() }}
        run: python packaging/bootstrap.py app
      - uses: actions/upload-artifact@v4
        with:
          name: application-${{ matrix.os }}
          path: |
            dist/*.tar.gz
            dist/*.dmg
            dist/*.exe
            dist/*.zip

  build-installer:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git python3 python3-venv
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - name: Build the Windows installer, and try it under Wine
        run: python3 packaging/bootstrap.py windows
      - uses: actions/upload-artifact@v4
        with:
          name: installer
          path: |
            dist/*-setup.exe
            dist/*-sources.zip
          if-no-files-found: error

  try-installer:
    name: Try the installer on real Windows
    needs: build-installer
    runs-on: windows-2022
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: installer
      - name: Install, export a sample and verify it
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $folder = "$env:RUNNER_TEMP\Zoë 請求\Workbench"
          Start-Process (Get-Item *.exe) -ArgumentList "/S /D=$folder" -Wait
          & "$folder\workbench.exe" doctor
          & "$folder\workbench.exe" demo --out demo
          & "$folder\workbench.exe" verify demo --require go
