package mac

import (
	"path/filepath"
	"testing"

	"beckon/internal/dev/rig"
)

func TestABlockIsWholeThoughTheStackMoves(t *testing.T) {
	Need(t)
	t.Parallel()
	b, err := builder()
	if err != nil {
		t.Fatal(err)
	}
	programs, err := b.build(true, "./internal/dev/rig/mac/testdata/blocks")
	if err != nil {
		t.Fatal(err)
	}
	if got := rig.NewAccount(t).Run(filepath.Join(programs, "blocks")); got != "50000" {
		t.Errorf("%s of 50000 calls arrived", got)
	}
}
