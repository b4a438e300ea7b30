@echo off
where py >nul 2>nul
if errorlevel 1 (python "%~dp0blackjack" %*) else (py -3 "%~dp0blackjack" %*)
exit /b %errorlevel%
