//go:build linux || (darwin && cgo)

package tray

import "beckon/assets"

// drawLabel gives a row the label and the icon of an item, where they differ from what it has.
func (r *row) drawLabel(item Item) {
	if r.item.Label != item.Label {
		r.native.SetTitle(label(item.Label))
	}
	if item.HasIcon && (!r.item.HasIcon || r.item.Icon != item.Icon) {
		r.native.SetIcon(assets.TrayPNG(iconStates[item.Icon], 0))
	}
}
