package desktop

import (
	"context"

	"golang.org/x/sys/windows"
)

// EditFile opens a text file in the program that the user has chosen for its kind, or else in Notepad.
func EditFile(_ context.Context, path string) error {
	file, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	open := windows.StringToUTF16Ptr("open")
	if windows.ShellExecute(0, open, file, nil, nil, windows.SW_SHOWNORMAL) == nil {
		return nil
	}
	argument := windows.StringToUTF16Ptr(windows.EscapeArg(path))
	return windows.ShellExecute(0, open, windows.StringToUTF16Ptr("notepad.exe"), argument, nil, windows.SW_SHOWNORMAL)
}
