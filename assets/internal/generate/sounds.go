package main

import "math"

const sampleRate = 22050

// A note is struck at start, in seconds, and rings for length.
type note struct{ hertz, start, length float64 }

// A call rises and is quick; an ending falls and settles. They differ by more than pitch.
var (
	attention = []note{{880, 0, 0.2}, {880, 0.11, 0.2}, {1318.5, 0.22, 0.35}}
	finished  = []note{{784, 0, 0.35}, {523.25, 0.15, 0.5}}
)

// play renders the notes as a soft mallet would strike them.
func play(notes []note) []int16 {
	last := notes[len(notes)-1]
	samples := make([]int16, int((last.start+last.length)*sampleRate))
	for i := range samples {
		var level float64
		for _, n := range notes {
			t := float64(i)/sampleRate - n.start
			if t < 0 || t > n.length {
				continue
			}
			phase := 2 * math.Pi * n.hertz * t
			// The envelope starts and ends at zero, or the speaker clicks.
			envelope := clamp(t/0.004) * math.Exp(-3*t/n.length) * (1 - t/n.length)
			level += envelope * (math.Sin(phase) + 0.2*math.Exp(-25*t)*math.Sin(4*phase))
		}
		samples[i] = int16(level * 0.35 * math.MaxInt16)
	}
	return samples
}
