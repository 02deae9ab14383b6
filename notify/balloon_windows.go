package notify

import (
	"context"
	"errors"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	shellNotifyIcon = windows.NewLazySystemDLL("shell32.dll").NewProc("Shell_NotifyIconW")
	findWindowEx    = windows.NewLazySystemDLL("user32.dll").NewProc("FindWindowExW")
)

// A balloon hangs from the icon that fyne.io/systray made, under these names.
const (
	trayWindowClass = "SystrayClass"
	trayIconID      = 100
)

// notifyIconData is NOTIFYICONDATAW.
type notifyIconData struct {
	size         uint32
	window       uintptr
	id, flags, _ uint32
	_            uintptr
	_            [128]uint16
	_, _         uint32
	info         [256]uint16
	_            uint32
	infoTitle    [64]uint16
	infoFlags    uint32
	_            windows.GUID
	_            uintptr
}

// showBalloon waits a little for the icon, since the first banner may come before it.
func showBalloon(ctx context.Context, b Banner) error {
	if b.Body == "" { // an empty text would remove the balloon
		b.Title, b.Body = "Beckon", b.Title
	}
	for range 30 {
		if setBalloon(b) {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
	return errors.New("there is no tray icon to show a balloon")
}

func setBalloon(b Banner) bool {
	const nimModify, nifInfo, niifNoSound, niifRespectQuietTime = 1, 0x10, 0x10, 0x80
	data := notifyIconData{window: trayWindow(), id: trayIconID, flags: nifInfo, infoFlags: niifRespectQuietTime}
	data.size = uint32(unsafe.Sizeof(data))
	if b.Sound == Silent {
		data.infoFlags |= niifNoSound
	}
	copy(data.infoTitle[:len(data.infoTitle)-1], utf16.Encode([]rune(b.Title)))
	copy(data.info[:len(data.info)-1], utf16.Encode([]rune(b.Body)))
	ok, _, _ := shellNotifyIcon.Call(nimModify, uintptr(unsafe.Pointer(&data)))
	return ok != 0
}

// trayWindow is 0 if there is none. Other programs use the same class.
func trayWindow() (window uintptr) {
	class := windows.StringToUTF16Ptr(trayWindowClass)
	for {
		if window, _, _ = findWindowEx.Call(0, window, uintptr(unsafe.Pointer(class)), 0); window == 0 {
			return 0
		}
		var pid uint32
		if _, err := windows.GetWindowThreadProcessId(windows.HWND(window), &pid); err == nil && pid == windows.GetCurrentProcessId() {
			return window
		}
	}
}
