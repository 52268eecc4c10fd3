; Lists Chatsift under "Open with". Tauri's own file associations would make it the default for every zip.
!define OPEN_WITH "Software\Classes\Applications\chatsift-desktop.exe"

!macro NSIS_HOOK_POSTINSTALL
  WriteRegStr SHCTX "${OPEN_WITH}" "FriendlyAppName" "Chatsift"
  WriteRegStr SHCTX "${OPEN_WITH}\shell\open\command" "" '"$INSTDIR\chatsift-desktop.exe" "%1"'
  WriteRegStr SHCTX "${OPEN_WITH}\SupportedTypes" ".zip" ""
  WriteRegStr SHCTX "${OPEN_WITH}\SupportedTypes" ".json" ""
  WriteRegStr SHCTX "${OPEN_WITH}\SupportedTypes" ".jsonl" ""
!macroend

!macro NSIS_HOOK_POSTUNINSTALL
  DeleteRegKey SHCTX "${OPEN_WITH}"
!macroend
