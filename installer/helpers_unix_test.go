//go:build unix

package installer

import "testing"

// isolateSystem has nothing to do: all that an install with HooksOnly writes is in the home folder.
func isolateSystem(*testing.T) {}
