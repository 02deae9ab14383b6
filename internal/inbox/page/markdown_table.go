package page

import (
	"slices"
	"strings"

	"beckon/internal/inbox/styled"
)

const minColumn = 8 // a column is not made narrower than this

// table lays out a table in columns, whose cells wrap. It returns nil if the columns do not fit.
func (d *document) table(first, count, width int) (rows []styled.Line) {
	dashes := first + 1
	if first+count > len(d.lines) || strings.Trim(d.lines[dashes], "|-: ") != "" {
		return nil
	}
	var grid [][]styled.Line
	for i := first; i < first+count; i++ {
		if i != dashes {
			grid = append(grid, d.cells(i))
		}
	}
	widths := columnWidths(grid, width)
	if widths == nil {
		return nil
	}
	for i, cells := range grid {
		rows = append(rows, tableRow(cells, widths)...)
		if i == 0 {
			var parts []string
			for _, width := range widths {
				parts = append(parts, strings.Repeat("─", width))
			}
			rows = append(rows, styled.Text(strings.Join(parts, "─┼─"), styled.Dim))
		}
	}
	return rows
}

// cells splits a line at its pipes. Unlike the parser, it keeps the cells that have no heading.
func (d *document) cells(line int) (cells []styled.Line) {
	text := d.lines[line]
	for start := 0; start < len(text); {
		stop := start
		for stop < len(text) && !d.dividesCells(line, stop) {
			stop++
		}
		words := strings.Trim(text[start:stop], " ")
		if betweenPipes := start > 0 && stop < len(text); betweenPipes || words != "" {
			from := start + strings.Index(text[start:stop], words)
			cells = append(cells, d.paint(line, from, from+len(words)))
		}
		start = stop + 1
	}
	return cells
}

func (d *document) dividesCells(line, offset int) bool {
	text := d.lines[line]
	return text[offset] == '|' && !strings.HasSuffix(text[:offset], `\`)
}

// columnWidths gives each column what it needs, and narrows the widest until all fit.
func columnWidths(grid [][]styled.Line, width int) (widths []int) {
	for _, cells := range grid {
		for i, cell := range cells {
			if i == len(widths) {
				widths = append(widths, 1)
			}
			widths[i] = min(max(widths[i], cell.Width()), width)
		}
	}
	excess := bar().Width()*(len(widths)-1) - width
	for _, width := range widths {
		excess += width
	}
	for ; excess > 0; excess-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= minColumn {
			return nil
		}
		widths[widest]--
	}
	return widths
}

func tableRow(cells []styled.Line, widths []int) []styled.Line {
	wrapped := make([][]styled.Line, len(widths))
	height := 1
	for i, cell := range cells {
		wrapped[i] = cell.Wrap(widths[i])
		height = max(height, len(wrapped[i]))
	}
	rows := make([]styled.Line, height)
	for n := range rows {
		for i, width := range widths {
			var part styled.Line
			if n < len(wrapped[i]) {
				part = wrapped[i][n]
			}
			if i > 0 {
				rows[n] = append(rows[n], bar()...)
			}
			rows[n] = append(rows[n], part.Pad(width)...)
		}
	}
	return rows
}
