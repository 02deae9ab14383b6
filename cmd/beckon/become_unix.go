//go:build !windows

package main

import (
	"os"
	"syscall"
)

// become runs a program in place of this one.
func become(program string) error { return syscall.Exec(program, []string{program}, os.Environ()) }
