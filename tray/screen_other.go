//go:build !linux

package tray

import "context"

func screenRows(context.Context) int { return 0 }
