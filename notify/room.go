package notify

import "slices"

// room is how many of one app's banners a daemon takes. The zero room has no limits.
//
// GNOME drops the oldest banner when its list is full, and never pops up one that comes while its queue is full.
// That could lose a sticky banner, so the Notifier makes room itself, and takes away the others first.
type room struct {
	listed int // in the daemon's list
	queued int // on the screen, or waiting for their turn there
}

// systemRoom is the room of the system as it was last seen. It never blocks.
func (n *Notifier) systemRoom() room {
	if s, ok := n.system.(interface{ room() room }); ok {
		return s.room()
	}
	return room{}
}

// nextToShow picks the entry to give to the system, or returns nil. It may first need others to be withdrawn,
// which it puts in n.stale.
func (n *Notifier) nextToShow() *entry {
	limits := n.systemRoom()
	for _, e := range n.entries {
		if e.state == due && n.makeRoom(e, limits) {
			return e
		}
	}
	if limits.listed > 0 && len(n.withSystem()) >= limits.listed {
		return nil
	}
	if e := n.find(func(e *entry) bool { return e.state == crowdedOut && e.banner.Sticky }); e != nil {
		return e
	}
	return n.find(func(e *entry) bool { return e.state == crowdedOut })
}

// makeRoom crowds out the banners that stand in the way of e. If e is the one to give way, it reports false.
func (n *Notifier) makeRoom(e *entry, limits room) bool {
	if limits == (room{}) || e.handle != (handle{}) {
		return true
	}
	if e.banner.Sticky {
		// The daemon does not say which banners have popped up already, so count each as if it were still queued.
		queue := slices.DeleteFunc(n.withSystem(), (*entry).isOnlyListed)
		excess := len(queue) + 1 - limits.queued
		for _, other := range queue {
			if excess > 0 && !other.banner.Sticky {
				n.crowdOut(other)
				excess--
			}
		}
	}

	listed := n.withSystem()
	if len(listed) < limits.listed {
		return true
	}
	oldestTransient := slices.IndexFunc(listed, func(other *entry) bool { return !other.banner.Sticky })
	switch {
	case oldestTransient >= 0:
		n.crowdOut(listed[oldestTransient])
	case e.banner.Sticky:
		n.crowdOut(listed[0])
	default:
		e.state = crowdedOut
		return false
	}
	return true
}

// withSystem lists the entries whose banners the system holds, oldest first.
func (n *Notifier) withSystem() []*entry {
	return slices.DeleteFunc(slices.Clone(n.entries), func(e *entry) bool { return e.handle == (handle{}) })
}

// crowdOut takes a banner from the system until there is room for it again.
func (n *Notifier) crowdOut(e *entry) {
	n.discard(e.handle, e.banner)
	e.handle = handle{}
	e.token = ""
	if e.state == shown {
		e.state = crowdedOut
		e.returning = true
		e.banner.Sound = Silent
	}
}

// isOnlyListed reports whether the banner goes to the daemon's list without popping up. It may have popped up before.
func (e *entry) isOnlyListed() bool { return e.returning && !e.banner.Sticky }
