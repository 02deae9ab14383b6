package query

var changes = make(chan struct{}, 1)

// Changed says that another window, tab or pane may have the keyboard now, so that earlier answers are out of date.
// It never blocks, and calls that come close together count as one.
func Changed() {
	select {
	case changes <- struct{}{}:
	default:
	}
}

// Changes receives a value after a call of Changed. It is for one reader.
func Changes() <-chan struct{} { return changes }
