package rig

import "golang.org/x/sys/windows"

// UnderWine reports whether Wine stands in for Windows.
func UnderWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}
