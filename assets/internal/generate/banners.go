package main

// bannerIcons are the tray's icons, and more of their kind for what a session waits for.
// Amber means that the agent is held up, and green that its turn is over.
func bannerIcons() map[string]trayIcon {
	tray := states()
	loop := append(arc(point{8, 4.5}, 1.9, 1.9, 180, 360), point{9.9, 6}, point{6.1, 6}, point{6.1, 4.5})
	shackle := stroke(1.2, loop...)
	padlock := union(shackle, box(point{4.7, 5.4}, point{11.3, 10.8}, 1.1)).without(dot(point{8, 8.1}, 0.9))
	var steps []shape
	for _, y := range []float64{3.6, 6.5, 9.4} {
		steps = append(steps, dot(point{4.1, y}, 0.85), stroke(1.4, point{6.8, y}, point{12, y}))
	}
	return map[string]trayIcon{
		"permission": {bubble, padlock, amber, ink},
		"question":   tray["waiting"],
		"plan":       {bubble, union(steps...), amber, ink},
		"done":       tray["done"],
		"asks":       {bubble, tray["waiting"].glyph, green, white},
		"failed":     tray["failed"],
	}
}
