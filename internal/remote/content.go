package remote

import (
	"encoding/base64"
	"encoding/json"
	"slices"

	"beckon/internal/control"
	"beckon/internal/session"
)

const (
	// pieceSize keeps a piece within maxLine once it is in base64.
	pieceSize = 18 << 10
	// maxEncoded is the most that a Content may take as JSON, which can be more than the agent's JSON did.
	maxEncoded = 2 * session.MaxContent
)

// inPieces sends a report's Content ahead of it, in frames that each fit a line.
// An older app skips a line that is too long, and ignores the pieces.
func inPieces(frame control.Frame) (frames []control.Frame) {
	if frame.Report == nil || frame.Report.Content == nil {
		return []control.Frame{frame}
	}
	report := *frame.Report
	encoded, _ := json.Marshal(report.Content) // it holds only strings and lists of them
	if len(encoded) > maxEncoded {
		encoded, _ = json.Marshal(session.Content{Tool: report.Content.Tool, TooLarge: true})
	}
	for piece := range slices.Chunk(encoded, pieceSize) {
		frames = append(frames, control.Frame{Piece: base64.StdEncoding.EncodeToString(piece)})
	}
	report.Content = nil
	return append(frames, control.Frame{Report: &report})
}

// pieces gathers the Content of the next report.
type pieces []byte

func (p *pieces) add(piece string) {
	if len(*p) <= maxEncoded {
		*p, _ = base64.StdEncoding.AppendDecode(*p, []byte(piece)) // a damaged piece spoils the JSON
	}
}

// take returns the Content, or nil if there is none or it is damaged, and starts anew.
func (p *pieces) take() (content *session.Content) {
	encoded := *p
	*p = nil
	if len(encoded) > maxEncoded || json.Unmarshal(encoded, &content) != nil {
		return nil
	}
	return content
}
