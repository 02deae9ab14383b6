package remote

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach keeps the command from opening a console window.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
