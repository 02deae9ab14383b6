//go:build !linux

package proc

import "errors"

// OpenTTYs lists the terminals that the process has open. Only Linux can say.
func OpenTTYs(int) ([]string, error) { return nil, errors.ErrUnsupported }
