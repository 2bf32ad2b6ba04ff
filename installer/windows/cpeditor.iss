; UNTESTED: this has never been compiled or run. packages.py defines Version and Work.

[Setup]
AppId=cpeditor
AppName=cpeditor
AppVersion={#Version}
AppPublisher=The cpeditor contributors
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
DefaultDirName={autopf}\cpeditor
DisableProgramGroupPage=yes
LicenseFile=..\..\LICENSE
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
SetupIconFile={#Work}\cpeditor.ico
SolidCompression=yes
UninstallDisplayIcon={app}\cpeditorw.exe
WizardStyle=modern

[InstallDelete]
; An earlier version's libraries would otherwise stay among the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Work}\frozen\cpeditor\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\cpeditor"; Filename: "{app}\cpeditorw.exe"; WorkingDir: "{autodocs}"

[Run]
Filename: "{app}\cpeditorw.exe"; Description: "Start cpeditor"; Flags: postinstall nowait skipifsilent
