package focus

import (
	"context"
	"errors"

	"golang.org/x/sys/unix"
)

var standardFolders = []string{
	"/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "/usr/bin", "/bin",
	"$HOME/.local/bin", "$HOME/.cargo/bin", "$HOME/.nix-profile/bin",
}

func withOwnDesktop(env environment) environment { return env }

func sharesFiles(int) bool { return true }

func socketPeer(fd int) (int, error) {
	return unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
}

func connected(int, int) (bool, error) { return false, errors.ErrUnsupported }

// showFolder reveals the folder, because opening one that is a bundle would run it.
func showFolder(ctx context.Context, dir string) error {
	return launch(ctx, nil, "/usr/bin/open", "-R", dir)
}
