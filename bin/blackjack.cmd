@echo off
setlocal
set "UPCARD_PYTHON=py -3"
%UPCARD_PYTHON% --version >nul 2>nul
if errorlevel 1 set "UPCARD_PYTHON=python"
%UPCARD_PYTHON% "%~dp0blackjack" %*
exit /b %errorlevel%
