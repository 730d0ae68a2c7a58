@echo off
rem Sets ClaimScan up if need be, and starts it: what "make run" does elsewhere.
setlocal
cd /d "%~dp0"
fc /b requirements.txt .venv\installed.txt >nul 2>&1 && goto start
py -3 -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>nul || (
  echo ClaimScan needs Python 3.11 or later. Install it from python.org.
  goto failed
)
py -3 -m venv .venv || goto failed
.venv\Scripts\python -m pip install -r requirements.txt -e ".[ocr]" || goto failed
copy /y requirements.txt .venv\installed.txt >nul
:start
.venv\Scripts\claimscan %* || goto failed
exit /b 0
:failed
pause
exit /b 1
