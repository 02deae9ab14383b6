package text

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxMarkdown bounds the parser's work. Only the start of a reply is ever shown.
const maxMarkdown = 4 << 10

var markdown = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser()
})

// Prose is Line for Markdown: the words, without the marks.
func Prose(md string, limit int) string {
	src := []byte(md[:min(len(md), maxMarkdown)])
	var words bytes.Buffer
	_ = ast.Walk(markdown().Parse(source.NewReader(src)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if node.Type() == ast.TypeBlock {
			words.WriteByte(' ')
		}
		if entering {
			words.Write(ownWords(node, src))
		}
		return ast.WalkContinue, nil
	})
	return Line(words.String(), limit)
}

func ownWords(node ast.Node, src []byte) []byte {
	switch n := node.(type) {
	case *ast.Text:
		words := bytes.Clone(n.Value(src))
		if !n.IsRaw() {
			words = util.UnescapePunctuations(words)
		}
		if n.SoftLineBreak() || n.HardLineBreak() {
			words = append(words, ' ')
		}
		return words
	case *ast.AutoLink:
		return n.Label(src)
	case *ast.RawHTML: // in a reply about code, <T> is text
		return n.Segments.Value(src)
	case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.HTMLBlock:
		return n.Lines().Value(src)
	}
	return nil
}
