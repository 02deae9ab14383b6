package focus

import (
	"context"
	"encoding/binary"
	"sync"
)

// runScript passes values as arguments: none becomes part of the script.
func runScript(ctx context.Context, args ...string) ([]byte, error) {
	return run(ctx, nil, "/usr/bin/osascript", append([]string{"-l", "JavaScript", "-e", terminalScript}, args...)...)
}

// eventDescriptor has room for an AEDesc, which only the system reads.
type eventDescriptor [2]uint64

type appleEvents struct {
	create     func(kind uint32, data string, size int, result *eventDescriptor) int16
	dispose    func(descriptor *eventDescriptor) int16
	permission func(target *eventDescriptor, class, id uint32, ask bool) int32
}

var loadAppleEvents = sync.OnceValues(func() (*appleEvents, error) {
	ae := new(appleEvents)
	return ae, bindFramework("CoreServices", map[string]any{
		"AECreateDesc":                          &ae.create,
		"AEDisposeDesc":                         &ae.dispose,
		"AEDeterminePermissionToAutomateTarget": &ae.permission,
	})
})

// consentTurn lets one question be open at a time. It blocks its thread for as
// long as the prompt shows, and has been known never to return.
var consentTurn = make(chan struct{}, 1)

func askConsent(ctx context.Context, bundleID string, ask bool) consent {
	select {
	case consentTurn <- struct{}{}:
	case <-ctx.Done():
		return consentUnknown
	}
	status := make(chan int32, 1)
	go func() {
		status <- automationStatus(bundleID, ask)
		<-consentTurn
	}()
	const notPermitted, wouldRequireConsent = -1743, -1744
	select {
	case code := <-status:
		return map[int32]consent{0: consentGiven, notPermitted: consentRefused, wouldRequireConsent: consentPending}[code]
	case <-ctx.Done():
		return consentUnknown
	}
}

// automationStatus returns an OSStatus.
func automationStatus(bundleID string, ask bool) int32 {
	const unimplemented = -4
	ae, err := loadAppleEvents()
	if err != nil {
		return unimplemented
	}
	code := func(letters string) uint32 { return binary.BigEndian.Uint32([]byte(letters)) }
	target := new(eventDescriptor)
	if status := ae.create(code("bund"), bundleID, len(bundleID), target); status != 0 {
		return int32(status)
	}
	defer ae.dispose(target)
	return ae.permission(target, code("core"), code("getd"), ask)
}
