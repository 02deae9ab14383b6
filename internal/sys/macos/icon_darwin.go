package macos

import (
	"context"

	"github.com/ebitengine/purego/objc"
)

// FindIcon says where this app's icon is. It waits for the main run loop, because only that thread may ask AppKit.
func FindIcon(ctx context.Context) (IconPlace, error) {
	if _, err := LoadFramework("AppKit"); err != nil {
		return IconShown, err
	}
	found := make(chan IconPlace, 1)
	block := BlockOfNothing.New(func(_, _ objc.ID) { found <- iconPlace() })
	drain := AutoreleasePool()
	Send(Send(Class("NSOperationQueue"), "mainQueue"), "addOperationWithBlock:", block)
	drain()
	block.Release() // the queue has its own reference
	select {
	case place := <-found:
		return place, nil
	case <-ctx.Done():
		return IconShown, ctx.Err()
	}
}

// iconPlace looks at the icon's window on each screen. One that can be seen is enough.
func iconPlace() IconPlace {
	defer AutoreleasePool()()
	place := IconShown
	for _, window := range Elements(Send(Send(Class("NSApplication"), "sharedApplication"), "windows")) {
		if String(Send(window, "className")) != "NSStatusBarWindow" {
			continue
		}
		var rightOfNotch rect
		if screen := Send(window, "screen"); screen != 0 {
			rightOfNotch = objc.Send[rect](screen, objc.RegisterName("auxiliaryTopRightArea"))
		}
		place = placeOf(objc.Send[rect](window, objc.RegisterName("frame")), rightOfNotch)
		if place == IconShown {
			break
		}
	}
	return place
}
