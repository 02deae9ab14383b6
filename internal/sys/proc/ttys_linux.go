package proc

import (
	"os"
	"strings"
)

// OpenTTYs lists the terminals that the process has open. It fails where the system cannot say.
func OpenTTYs(pid int) ([]string, error) {
	dir := file(pid, "fd/")
	descriptors, err := os.ReadDir(dir)
	var ttys []string
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(dir + descriptor.Name())
		if strings.HasPrefix(target, "/dev/pts/") || strings.HasPrefix(target, "/dev/tty") {
			ttys = append(ttys, target)
		}
	}
	return ttys, err
}
