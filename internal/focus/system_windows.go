package focus

import (
	"context"
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

var standardFolders = []string{`${ProgramFiles}\WezTerm`, `${LOCALAPPDATA}\Programs\Microsoft VS Code\bin`}

func withOwnDesktop(env environment) environment { return env }

func sharesFiles(int) bool { return true }

func justTyped(string) bool { return false }

func connected(int, int) (bool, error) { return false, errors.ErrUnsupported }

func hideConsole(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// showFolder uses the verb "explore", which only folders have.
func showFolder(_ context.Context, dir string) error {
	path, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return err
	}
	return windows.ShellExecute(0, windows.StringToUTF16Ptr("explore"), path, nil, nil, windows.SW_SHOWNORMAL)
}
