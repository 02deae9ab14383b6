package app

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// unmapProgram takes the program's own code and constants out of the resident set. Linux maps nearly all of them,
// used or not. They stay in its cache of files for as long as it has room, and each comes back when it is next used.
func unmapProgram() {
	program, err := os.Executable()
	if err != nil {
		return
	}
	smaps, _ := os.ReadFile("/proc/self/smaps") // without it, nothing is unmapped
	for _, m := range unchangedMappings(string(smaps), program) {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, m.start, m.end-m.start, unix.MADV_DONTNEED)
	}
}

type mapping struct{ start, end uintptr }

// unchangedMappings lists the read-only mappings of a file that the file can fill again.
// The loader writes to some before it makes them read-only, and those changes would be lost.
func unchangedMappings(smaps, file string) (unchanged []mapping) {
	lines := strings.Split(smaps, "\n")
	for i, heading := range lines {
		if !strings.HasSuffix(heading, " "+file) {
			continue
		}
		var (
			m      mapping
			access string
		)
		_, err := fmt.Sscanf(heading, "%x-%x %s", &m.start, &m.end, &access)
		readOnly := access == "r--p" || access == "r-xp"
		if err == nil && readOnly && isZero("Anonymous:", lines[i:]) && isZero("Swap:", lines[i:]) {
			unchanged = append(unchanged, m)
		}
	}
	return unchanged
}

// isZero reports whether the first line with that label gives a size of 0.
func isZero(label string, lines []string) bool {
	for _, line := range lines {
		if size, found := strings.CutPrefix(line, label); found {
			return strings.TrimSpace(size) == "0 kB"
		}
	}
	return false
}
