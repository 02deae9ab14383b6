@echo off
rem Wine has no go. This knows the two commands that the README leads to, whose programs are built in advance.
if "%*"=="run ./internal/start" goto run
if "%*"=="build -tags nethttpomithttp2 -o bin/ ./cmd/..." goto build
echo go.bat does not know: %*
exit 1

:build
mkdir bin
copy C:\built\beckon.exe bin >nul
copy C:\built\beckon-hook.exe bin >nul
copy C:\built\beckon-inbox.exe bin >nul
exit 0

:run
C:\built\start.exe
