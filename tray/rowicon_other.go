//go:build linux || (darwin && cgo)

package tray

import "beckon/assets"

// drawLabel gives a row the label and the icon of an item, where they differ from what it has.
func (r *row) drawLabel(item Item) {
	// The icon goes first. Each change sends it again, and GNOME may finish loading an old one last.
	if item.HasIcon && (!r.item.HasIcon || r.item.Icon != item.Icon) {
		r.native.SetIcon(assets.TrayPNG(iconStates[item.Icon], 0))
	}
	if r.item.Label != item.Label {
		r.native.SetTitle(label(item.Label))
	}
}
