package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/internal/dev/rig"
)

// BenchmarkCost measures once, whatever b.N is, and fails if a figure is past what must hold.
func BenchmarkCost(b *testing.B) {
	rig.Need(b, "jq", "notify-send")
	bin := rig.Programs(b)
	rig.Must(b, goBuild(filepath.Join(bin, "empty"), "./testdata/empty"))

	var r report
	b.Run("Hook", func(b *testing.B) { measureHook(startApp(b, bin), &r) })
	b.Run("Dialog", func(b *testing.B) { measureDialog(startApp(b, bin), &r) })
	b.Run("Rest", func(b *testing.B) { measureRest(startApp(b, bin), &r) })
	for _, each := range []int{1, 10} {
		b.Run(fmt.Sprint("Elsewhere", each), func(b *testing.B) { measureWatching(startApp(b, bin), &r, each, false) })
		b.Run(fmt.Sprint("Away", each), func(b *testing.B) { measureWatching(startApp(b, bin), &r, each, true) })
	}
	for _, sessions := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint("Sessions", sessions), func(b *testing.B) { measureLoad(startApp(b, bin), &r, sessions, 0) })
	}
	b.Run("Transcripts", func(b *testing.B) { measureLoad(startApp(b, bin), &r, 20, 1<<30) })
	b.Run("Million", func(b *testing.B) { measureMillion(b, &r) })

	printTable("| | Measured | Figure | Must hold |", r.promises)
	printTable("| Load | CPU time per event | Resident memory | Of which private |", r.loads)
	printTable("| After | Time per event | Live heap |", r.ages)
}

// A report holds the rows of three Markdown tables.
type report struct{ promises, loads, ages []string }

// atMost adds a figure that must not be above its bound.
func (r *report) atMost(b *testing.B, name, measured string, figure, bound float64, unit string) {
	r.addPromise(name, measured, figure, bound, unit)
	if figure > bound {
		b.Errorf("%s: %.3g%s is above %g%[3]s", name, figure, unit, bound)
	}
}

// atLeast adds a figure that must not be below its bound.
func (r *report) atLeast(b *testing.B, name, measured string, figure, bound float64, unit string) {
	r.addPromise(name, measured, figure, bound, unit)
	if figure < bound {
		b.Errorf("%s: %.3g%s is below %g%[3]s", name, figure, unit, bound)
	}
}

func (r *report) addPromise(name, measured string, figure, bound float64, unit string) {
	row := fmt.Sprintf("| %s | %s | **%.3g%s** | %g%[4]s |", name, measured, figure, unit, bound)
	r.promises = append(r.promises, row)
}

func printTable(head string, rows []string) {
	if len(rows) > 0 {
		fmt.Printf("\n%s\n|%s\n%s\n", head, strings.Repeat("---|", strings.Count(head, "|")-1),
			strings.Join(rows, "\n"))
	}
}

// median is in milliseconds.
func median(samples []time.Duration) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)/2].Seconds() * 1000
}
