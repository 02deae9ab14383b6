// Package gsettings reads and writes GNOME's settings, through the program of that name.
package gsettings
