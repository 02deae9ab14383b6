//go:build !darwin

package app

// Only macOS has bundles.
func enterBundle() {}
