; The Windows installer: for one user, so that a consultant needs no administrator.
; release_installer.py defines VERSION, BUILT, PICTURES, NOTICE, SUMMARY, OUT and TARGET.
; It never touches projects, the signing key or settings, which are kept elsewhere.

Target ${TARGET}
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define TITLE "Qualification Workbench"
!define WINDOW "$INSTDIR\${TITLE}.exe"
!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\qualification-workbench"
!define REFUSED 2

Name "${TITLE}"
OutFile "${OUT}"
BrandingText "${TITLE} ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\${TITLE}"
InstallDirRegKey HKCU "${APPS_ENTRY}" InstallLocation
AllowSkipFiles off
SetCompressor zlib

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${TITLE}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "${TITLE} Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See ${NOTICE}"

!define MUI_ICON "${PICTURES}/workbench.ico"
!define MUI_UNICON "${PICTURES}/workbench.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURES}/installer.bmp"

!define MUI_WELCOMEPAGE_TITLE "Install ${TITLE} ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "Decide, with signed evidence, whether an automated workflow may go \
    into production.$\n$\nIt is installed for you alone, and needs no administrator.$\n$\nAn \
    earlier version is replaced. Your projects, signing key and settings stay as they are."
!insertmacro MUI_PAGE_WELCOME

!define MUI_PAGE_HEADER_TEXT "Third-party licences"
!define MUI_PAGE_HEADER_SUBTEXT "The workbench carries the work of others."
!define MUI_LICENSEPAGE_TEXT_TOP " "
!define MUI_LICENSEPAGE_TEXT_BOTTOM "The full texts are installed with it, and its Help menu opens them."
!define MUI_LICENSEPAGE_BUTTON "&Install"
!insertmacro MUI_PAGE_LICENSE "${SUMMARY}"

!insertmacro MUI_PAGE_INSTFILES

!define MUI_FINISHPAGE_TITLE "${TITLE} is installed"
!define MUI_FINISHPAGE_TEXT "It is in the Start menu. To see what it does, open one of the \
    samples on its first page."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_FINISHPAGE_RUN_TEXT "Open ${TITLE}"
!insertmacro MUI_PAGE_FINISH

!define MUI_UNCONFIRMPAGE_TEXT_TOP "The program will be removed. Your projects, signing key and \
    settings stay where they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse REASON
    SetErrorLevel ${REFUSED}
    Abort "${REASON}"
!macroend

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${TITLE} is still running. \
            Close its windows, let its commands end, and choose Retry." /SD IDCANCEL IDCANCEL`
            !insertmacro Refuse "${TITLE} is still running. Nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

; Each part by name, since /D can choose a folder that holds other things.
!macro RemoveProgram
    !insertmacro WaitUntilClosed "${WINDOW}"
    !insertmacro WaitUntilClosed "$INSTDIR\workbench.exe"
    ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    ${AndIf} ${FileExists} "$INSTDIR\_internal\*"
        RMDir /r "$INSTDIR\_internal"
        ${If} ${FileExists} "$INSTDIR\_internal\*"
            !insertmacro Refuse "Another program holds a file. Restart Windows, and try again."
        ${EndIf}
    ${EndIf}
    Delete "${WINDOW}"
    Delete "$INSTDIR\workbench.exe"
    Delete "$INSTDIR\command-line.cmd"
    Delete "$INSTDIR\${NOTICE}"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
    ${OrIfNot} ${RunningX64}
        MessageBox MB_ICONSTOP "${TITLE} needs 64-bit Windows 10 or later." /SD IDOK
        !insertmacro Refuse ""
    ${EndIf}
FunctionEnd

Section
    !insertmacro RemoveProgram ; An earlier version's libraries must not mix with these.
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe" ; First, so that half an installation can be removed.
    File /r "${BUILT}/*"

    FileOpen $0 "$INSTDIR\command-line.cmd" w
    FileWrite $0 '@set "PATH=%~dp0;%PATH%"$\r$\n'
    FileWrite $0 '@echo Type workbench --help to see the commands.$\r$\n'
    FileWrite $0 '@"%ComSpec%" /k$\r$\n'
    FileClose $0

    SetOutPath "$PROFILE" ; The folder in which the shortcuts start.
    CreateShortcut "$SMPROGRAMS\${TITLE}.lnk" "${WINDOW}"
    CreateShortcut "$SMPROGRAMS\${TITLE} command line.lnk" "$INSTDIR\command-line.cmd"

    WriteRegStr HKCU "${APPS_ENTRY}" DisplayName "${TITLE}"
    WriteRegStr HKCU "${APPS_ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${APPS_ENTRY}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${APPS_ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${APPS_ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${APPS_ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${APPS_ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${APPS_ENTRY}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${APPS_ENTRY}" EstimatedSize $0
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$SMPROGRAMS\${TITLE}.lnk"
    Delete "$SMPROGRAMS\${TITLE} command line.lnk"
    DeleteRegKey HKCU "${APPS_ENTRY}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
SectionEnd
