package page

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"beckon/internal/inbox/styled"
)

const contextLines = 3

// setting says what a diff compares.
type setting int

const (
	inFile   setting = iota // whole files: lines have numbers, and those far from a change are left out
	byItself                // an edit's old and new text: every line is shown
)

func (b *builder) diff(before, after string, where setting) {
	context := contextLines
	if where == byItself {
		context = strings.Count(before, "\n")
	}
	// It fails only for edits that overlap or lie outside the text, and Lines makes none.
	diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), context)
	for i, hunk := range diff.Hunks {
		if i == 0 {
			b.skip()
		} else {
			b.add(styled.Text("···", styled.Dim), nil)
		}
		b.hunk(hunk, where)
	}
}

func (b *builder) hunk(hunk *udiff.Hunk, where setting) {
	oldNumber := hunk.FromLine
	newNumber := hunk.ToLine
	partners := pairUp(hunk.Lines)
	for i, line := range hunk.Lines {
		number := strconv.Itoa(newNumber)
		var sign styled.Line
		var style styled.Style
		switch line.Kind {
		case udiff.Delete:
			number = strconv.Itoa(oldNumber)
			sign = styled.Text(" -", styled.Red|styled.Bold)
			style = styled.Removed
			oldNumber++
		case udiff.Insert:
			sign = styled.Text(" +", styled.Green|styled.Bold)
			style = styled.Added
			newNumber++
		case udiff.Equal:
			sign = styled.Gap(2)
			oldNumber++
			newNumber++
		}
		if where == byItself {
			number = ""
		}

		text, ended := strings.CutSuffix(line.Content, "\n")
		painted := paintChange(text, partners[i], style)
		if !ended {
			painted = styled.Join(painted, styled.Text("‹no line end›", style|styled.Spelled))
		}
		label := styled.Join(styled.Text(number, styled.Dim), sign)
		for _, row := range painted.WrapExactly(b.room()) {
			b.add(label, styled.Join(row, styled.Gap(b.room()-row.Width()).With(style)))
			label = styled.Join(styled.Text("↳", styled.Dim), sign)
		}
	}
}

// pairUp finds the lines that replace as many others, and returns for each the text of its counterpart.
func pairUp(lines []udiff.Line) map[int]string {
	runOf := func(kind udiff.OpKind, start int) (count int) {
		for start+count < len(lines) && lines[start+count].Kind == kind {
			count++
		}
		return count
	}
	partners := map[int]string{}
	for i := 0; i < len(lines); {
		removed := runOf(udiff.Delete, i)
		added := runOf(udiff.Insert, i+removed)
		for n := i; removed == added && n < i+removed; n++ {
			partners[n] = strings.TrimSuffix(lines[n+removed].Content, "\n")
			partners[n+removed] = strings.TrimSuffix(lines[n].Content, "\n")
		}
		i += max(removed+added, 1)
	}
	return partners
}

// paintChange stresses the part of a line between the start and the end that it shares with its counterpart.
func paintChange(text, partner string, style styled.Style) styled.Line {
	shorter := min(len(text), len(partner))
	head := 0
	for head < shorter && text[head] == partner[head] {
		head++
	}
	tail := 0
	for head+tail < shorter && text[len(text)-1-tail] == partner[len(partner)-1-tail] {
		tail++
	}
	return styled.Paint(text, func(offset int) styled.Style {
		if head+tail > 0 && offset >= head && offset < len(text)-tail {
			return style | styled.Changed
		}
		return style
	})
}
