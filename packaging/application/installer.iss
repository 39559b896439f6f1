; The Windows installer, for Inno Setup 6.3 or later. It has never been run.
; `python packaging\bootstrap.py app` compiles it, and defines Version and Built.

#define Title "Qualification Workbench"

[Setup]
AppId=qualification-workbench
AppName={#Title}
AppVersion={#Version}
; For one user, so that a consultant needs no administrator.
PrivilegesRequired=lowest
DefaultDirName={autopf}\{#Title}
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
UninstallDisplayIcon={app}\{#Title}.exe
SolidCompression=yes

[InstallDelete]
; An earlier version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Built}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\{#Title}"; Filename: "{app}\{#Title}.exe"

[Run]
Filename: "{app}\{#Title}.exe"; Description: "Open {#Title}"; Flags: postinstall nowait skipifsilent
