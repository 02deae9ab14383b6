//go:build !linux

package watch

// The unit of a status file's start time is known for Linux only.
const startIsComparable = false
