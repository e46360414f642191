; The Windows installer. It installs for one user, and so needs no administrator.
; packages.py defines VERSION, FOLDER, ICON, LICENCES and OUT.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 64

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define WINDOW "$INSTDIR\mlchalk-window.exe"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\MLChalk"

Name "MLChalk"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\MLChalk"
BrandingText "MLChalk ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs MLChalk ${VERSION} for you alone. It needs no Python.$\n$\n\
  MLChalk will be in the Start menu, and will open .chalk files."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${ExitDo}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Close MLChalk first." /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer wrote is removed. The user's work is kept elsewhere.
!macro RemovePrograms
  !insertmacro WaitUntilClosed "${WINDOW}"
  !insertmacro WaitUntilClosed "$INSTDIR\mlchalk.exe"
  ${If} ${FileExists} "${WINDOW}"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "${WINDOW}"
  Delete "$INSTDIR\mlchalk.exe"
  Delete "$INSTDIR\LICENCES.txt"
!macroend

Section
  !insertmacro RemovePrograms  ; an earlier version's libraries must not mix with these
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  File "${LICENCES}"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS"  ; where the shortcuts start
  CreateShortcut "$SMPROGRAMS\MLChalk.lnk" "${WINDOW}"
  CreateShortcut "$SMPROGRAMS\MLChalk command line.lnk" "$SYSDIR\cmd.exe" \
    '/k set "PATH=$INSTDIR;%PATH%" && mlchalk --help'

  WriteRegStr HKCU "${CLASSES}\.chalk" "" "MLChalk.File"
  WriteRegStr HKCU "${CLASSES}\MLChalk.File" "" "MLChalk file"
  WriteRegStr HKCU "${CLASSES}\MLChalk.File\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\MLChalk.File\shell\open\command" "" '"${WINDOW}" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "MLChalk"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
  ${GetSize} "$INSTDIR" "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${UNINSTALL}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemovePrograms
  Delete "$SMPROGRAMS\MLChalk.lnk"
  Delete "$SMPROGRAMS\MLChalk command line.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.chalk" ""
  ${If} $0 == "MLChalk.File"
    DeleteRegKey HKCU "${CLASSES}\.chalk"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\MLChalk.File"
  DeleteRegKey HKCU "${UNINSTALL}"
  ${RefreshShellIcons}
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
