package app

import (
	"fmt"

	"beckon/internal/action"
	"beckon/internal/alert"
	"beckon/internal/menu"
	"beckon/notify"
)

// soundProblem is the id of the banner about a sound file, and so also what a click on it does.
var soundProblem = action.New(action.EditSettings, "sound")

// playOwnSound plays the sound that config.toml has for an alert, if any, and returns what its banner is to play.
// Beckon plays the file itself, because Windows' banners take none, and no system's banners report a bad one.
func (u *ui) playOwnSound(a alert.Alert) alert.Sound {
	own := u.config.SoundFor(a.State)
	switch {
	case a.Sound == alert.Silent, own.None:
		return alert.Silent
	case own.File == "":
		return a.Sound
	}
	u.player.Play(own.File, func(err error) {
		if err != nil {
			u.post(func() { u.showSoundProblem(own.File, err) })
		}
	})
	return alert.Silent
}

// showSoundProblem tells of a file once. The row stays until config.toml is saved again.
func (u *ui) showSoundProblem(file string, cause error) {
	const title = "Cannot play your sound"
	err := fmt.Errorf("%s: %w", file, cause)
	banner := notify.Banner{ID: soundProblem, Title: title, Body: err.Error()}
	u.showProblem(banner, menu.Problem{Label: title, Action: soundProblem})
	u.writeError(title, err)
}
