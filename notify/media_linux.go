package notify

import (
	"context"
	"os/exec"
	"slices"
	"sync/atomic"
	"time"

	"beckon/assets"
	"beckon/internal/presence"
)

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

// players are tried in order, because one may be installed without its sound server.
var players = [][]string{{"pw-play"}, {"paplay"}, {"canberra-gtk-play", "-f"}, {"aplay", "-q"}}

func installedPlayers() [][]string {
	return slices.DeleteFunc(slices.Clone(players), func(command []string) bool {
		_, err := exec.LookPath(command[0])
		return err != nil
	})
}

const playTimeout = 5 * time.Second

// A player plays one sound at a time. Others that come meanwhile are dropped.
type player struct{ busy atomic.Bool }

func (p *player) play(file string) {
	if !p.busy.CompareAndSwap(false, true) {
		return
	}
	go func() {
		defer p.busy.Store(false)
		ctx, cancel := context.WithTimeout(context.Background(), playTimeout)
		defer cancel()
		if presence.Read(ctx).DoNotDisturb {
			return
		}
		for _, command := range installedPlayers() {
			if exec.CommandContext(ctx, command[0], slices.Concat(command[1:], []string{file})...).Run() == nil {
				return
			}
		}
	}()
}
