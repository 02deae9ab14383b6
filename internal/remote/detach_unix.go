//go:build unix

package remote

import (
	"os/exec"
	"syscall"
)

// detach gives the command a session with no terminal to prompt on, and ends its children with it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
