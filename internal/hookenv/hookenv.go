// Package hookenv lists the environment variables that say where a session
// lives. The hook forwards these and no others, so none may hold a secret. The
// package imports nothing, because the hook pays for every import.
package hookenv

// Names are the desktop, terminal and multiplexer variables of all systems.
var Names = []string{
	// Linux desktops.
	"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR",
	"DBUS_SESSION_BUS_ADDRESS", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE",

	// Terminals and editors.
	"WINDOWID", "TERM_PROGRAM", "TERMINAL_EMULATOR",
	"GNOME_TERMINAL_SERVICE", "GNOME_TERMINAL_SCREEN", "KONSOLE_DBUS_SERVICE", "KONSOLE_DBUS_SESSION",
	"KITTY_LISTEN_ON", "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET",
	"__CFBundleIdentifier", "ITERM_SESSION_ID", "WARP_FOCUS_URL", "WT_SESSION",

	// Multiplexers.
	"TMUX", "TMUX_TMPDIR", "ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID", "ZELLIJ_SOCKET_DIR",
}
