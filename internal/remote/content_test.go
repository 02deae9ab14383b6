package remote

import (
	"bytes"
	"strings"
	"testing"

	"beckon/internal/control"
	"beckon/internal/session"
)

// carry sends frames down a link, and returns the reports that its listener hears.
func carry(t *testing.T, frames ...control.Frame) (heard []session.Report) {
	var wire bytes.Buffer
	for _, frame := range frames {
		if err := writeLine(&wire, frame); err != nil {
			t.Fatal(err)
		}
	}
	link := &Link{listener: Listener{Heard: func(frame control.Frame) { heard = append(heard, *frame.Report) }}}
	readLines(&wire, link.take)
	return heard
}

func reportOf(markdown string) control.Frame {
	report := session.Report{Key: "k", State: session.Done}
	if markdown != "" {
		report.Content = &session.Content{Markdown: markdown}
	}
	return control.Frame{Report: &report}
}

func TestAReplyLongerThanALineArrivesWholeAndWithItsOwnReportOnly(t *testing.T) {
	reply := strings.Repeat("Größe\x1b\n", 10_000)
	heard := carry(t, append(inPieces(reportOf(reply)), reportOf(""))...)
	if len(heard) != 2 || heard[0].Content.Markdown != reply || heard[1].Content != nil {
		t.Errorf("heard %d reports, or their contents are wrong", len(heard))
	}
}

func TestAContentPastTheLimitIsMarkedAndItsReportStillArrives(t *testing.T) {
	heard := carry(t, inPieces(reportOf(strings.Repeat("<", session.MaxContent)))...)
	if len(heard) != 1 || !heard[0].Content.TooLarge {
		t.Errorf("heard %+v", heard)
	}
}

func TestADamagedContentIsDroppedAndItsReportStillArrives(t *testing.T) {
	frames := inPieces(reportOf(strings.Repeat("x", 3*pieceSize)))
	heard := carry(t, frames[1:]...)
	if len(heard) != 1 || heard[0].Content != nil {
		t.Errorf("heard %+v", heard)
	}
}
