@echo off
rem Sets ClaimScan up if need be, and starts it: what "make run" does elsewhere.
setlocal
cd /d "%~dp0"
fc /b requirements.txt .venv\installed.txt >nul 2>&1 && goto start
for %%v in (3.14 3.13 3.12 3.11) do py -%%v -m venv .venv 2>nul && goto install
echo ClaimScan needs Python 3.11 to 3.14. Install it from python.org.
goto failed
:install
.venv\Scripts\python -m pip install -r requirements.txt -e ".[ocr,speech]" || goto failed
copy /y requirements.txt .venv\installed.txt >nul
:start
.venv\Scripts\claimscan %* || goto failed
exit /b 0
:failed
pause
exit /b 1
