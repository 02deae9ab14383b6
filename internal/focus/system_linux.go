package focus

import (
	"context"
	"maps"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

var standardFolders = []string{
	"/usr/local/bin", "/usr/bin", "/bin", "/snap/bin", "/home/linuxbrew/.linuxbrew/bin", "/run/current-system/sw/bin",
	"$HOME/.local/bin", "$HOME/.cargo/bin", "$HOME/.nix-profile/bin",
}

// withOwnDesktop fills in the app's desktop for a session that names none.
func withOwnDesktop(env environment) environment {
	names := []string{"XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"}
	if env["DISPLAY"] == "" && env["WAYLAND_DISPLAY"] == "" {
		names = append(names, "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE")
	}
	full := environment{}
	for _, name := range names {
		full[name] = os.Getenv(name)
	}
	maps.Copy(full, env)
	return full
}

// sharesFiles reports whether the process sees the same files as the app. The
// program of one in a container or a sandbox must not be run outside it.
func sharesFiles(pid int) bool {
	own, _ := os.Readlink("/proc/self/ns/mnt")
	its, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/ns/mnt")
	return err == nil && its == own
}

func socketPeer(fd int) (int, error) {
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(peer.Pid), nil
}

func showFolder(ctx context.Context, dir string) error {
	if program, err := findInstalled("xdg-open"); err == nil {
		return launch(ctx, nil, program, dir)
	}
	program, err := findInstalled("gio")
	if err != nil {
		return err
	}
	return launch(ctx, nil, program, "open", dir)
}
