package traywindow

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// IconID is the number under which the window owns its tray icon.
const IconID = 100

var (
	user32       = windows.NewLazySystemDLL("user32.dll")
	findWindowEx = user32.NewProc("FindWindowExW")
)

// Find returns this process's window, or zero. Other programs use the same class.
func Find() (window uintptr) {
	class := windows.StringToUTF16Ptr("SystrayClass")
	for {
		window, _, _ = findWindowEx.Call(0, window, uintptr(unsafe.Pointer(class)), 0)
		if window == 0 {
			return 0
		}
		var pid uint32
		_, err := windows.GetWindowThreadProcessId(windows.HWND(window), &pid)
		if err == nil && pid == windows.GetCurrentProcessId() {
			return window
		}
	}
}
