package server

import "golang.org/x/sys/windows"

func peerOf(handle uintptr) int {
	var pid uint32
	_ = windows.GetNamedPipeClientProcessId(windows.Handle(handle), &pid) // 0 on failure
	return int(pid)
}
