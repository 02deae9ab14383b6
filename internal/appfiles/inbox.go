package appfiles

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// Inbox is the one program that Beckon can be installed without.
const Inbox = "beckon-inbox"

// InboxBeside returns the path of the inbox that belongs to the program beckon at that path, which may be a link.
func InboxBeside(beckon string) (string, error) {
	beckon, err := filepath.EvalSymlinks(beckon)
	if err != nil {
		return "", err
	}
	folder := filepath.Dir(beckon)
	program, err := exec.LookPath(filepath.Join(folder, Inbox))
	if err != nil {
		return "", fmt.Errorf("there is no program %s in %s", Inbox, folder)
	}
	return program, nil
}
