// Package traywindow finds the hidden window that fyne.io/systray makes on Windows and does not expose,
// and takes the two messages that systray gets wrong: a cancelled shutdown, and a click on a balloon.
// It can also keep the menu closed. It draws nothing.
package traywindow
