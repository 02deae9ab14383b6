package notify

import "beckon/assets"

func (m media) sound(s Sound) string {
	switch s {
	case Attention:
		return m.path("attention.wav", assets.AttentionWAV)
	case Finished:
		return m.path("finished.wav", assets.FinishedWAV)
	default:
		return ""
	}
}
