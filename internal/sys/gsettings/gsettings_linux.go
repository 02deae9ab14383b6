package gsettings

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/godbus/dbus/v5"
)

// Get reads a setting.
func Get[T any](ctx context.Context, schema, key string) (value T, err error) {
	out, err := run(ctx, "get", schema, key)
	if err != nil {
		return value, err
	}
	parsed, err := dbus.ParseVariant(out, dbus.SignatureOf(value))
	if err != nil {
		return value, fmt.Errorf("cannot read the setting %s: %w", key, err)
	}
	err = parsed.Store(&value)
	return value, err
}

// Set writes a setting.
func Set(ctx context.Context, schema, key string, value any) error {
	_, err := run(ctx, "set", schema, key, dbus.MakeVariant(value).String())
	return err
}

func run(ctx context.Context, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, program(), args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("gsettings: %w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	return string(bytes.TrimSpace(out)), err
}

// program prefers the system's: the one that conda or Homebrew puts
// first in PATH cannot read dconf, and answers with the defaults.
func program() string {
	if path, err := exec.LookPath("/usr/bin/gsettings"); err == nil {
		return path
	}
	return "gsettings"
}
