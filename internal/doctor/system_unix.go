//go:build unix

package doctor

import "os/exec"

func hideConsole(*exec.Cmd) {}
