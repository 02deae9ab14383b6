package tray

// glyphs stand for the icons of rows. systray makes a bitmap for each icon that a row is given
// and never frees it, and Windows allows a program only so many.
var glyphs = [...]string{Idle: "○", Working: "►", Done: "✓", Failed: "▲", Waiting: "●"}

// drawLabel gives a row the label and the icon of an item, where they differ from what it has.
func (r *row) drawLabel(item Item) {
	if title(r.item) != title(item) {
		r.native.SetTitle(label(title(item)))
	}
}

func title(item Item) string {
	if !item.HasIcon {
		return item.Label
	}
	return glyphs[item.Icon] + " " + item.Label
}
