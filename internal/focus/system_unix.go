//go:build unix

package focus

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

func hideConsole(*exec.Cmd) {}

// justTyped reports whether a program has lately read input from the tty.
// Linux keeps that time in steps of 8 seconds, to hide the rhythm of typing.
func justTyped(tty string) bool {
	var stat unix.Stat_t
	if unix.Stat(tty, &stat) != nil || stat.Atim.Nano() <= stat.Ctim.Nano() { // never read since it was made
		return false
	}
	return time.Since(time.Unix(stat.Atim.Unix())) < 10*time.Second
}

// launch starts a program that may stay to show a window, and reports an early failure.
func launch(ctx context.Context, vars []string, program string, args ...string) error {
	cmd := command(context.WithoutCancel(ctx), vars, program, args...)
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(program), err)
		}
	case <-ctx.Done():
	case <-time.After(settleLimit):
	}
	return nil
}

// aliasOf writes a window's number as WINDOWID does. Zero is no window.
func aliasOf(number int64) string {
	if number == 0 {
		return ""
	}
	return strconv.FormatInt(number, 10)
}
