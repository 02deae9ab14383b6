package styled

import (
	"slices"
	"strings"
	"testing"
)

func TestTextSpellsOutWhatCannotBeSeen(t *testing.T) {
	for raw, want := range map[string]string{
		"a\x1b[0m\r\n\x00\x7f":              "a‹ESC›[0m‹CR›‹LF›‹NUL›‹DEL›",
		"a\tb":                              "a→   b",
		"\u009b\x9b":                        "‹U+009B›‹0x9B›",
		"a\u202eb\u2066\u061c":              "a‹U+202E›b‹U+2066›‹U+061C›",
		"\ufeff\u200b\u00ad\U000e0041":      "‹U+FEFF›‹U+200B›‹U+00AD›‹U+E0041›",
		"a\u00a0b\u3000\u2800\u3164":        "a‹U+00A0›b‹U+3000›‹U+2800›‹U+3164›",
		"é\ufe0f\u034f":                     "é‹U+FE0F›‹U+034F›",
		"rm\u0301":                          "rm‹U+0301›",
		"é\u0301\u0301\u0301\u0301":         "é\u0301\u0301\u0301‹U+0301›",
		"\u0d4e;":                           "‹U+0D4E›;",
		"a" + strings.Repeat(" ", 99) + "b": "a‹99 spaces›b",
	} {
		if got := Text(raw, Plain).String(); got != want {
			t.Errorf("Text(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestTextLeavesLanguagesAlone(t *testing.T) {
	for _, raw := range []string{"données", "日本語", "한국어", "हिन्दी", "ภาษาไทยที่น้ำ", "שלום", "🎉 ✅"} {
		if got := Text(raw, Plain).String(); got != raw {
			t.Errorf("Text(%q) = %q", raw, got)
		}
	}
}

func TestASpelledCharacterLooksUnlikeItsSpelling(t *testing.T) {
	for _, theme := range []Theme{Unknown, Dark, Light, Basic, Colourless} {
		for _, raw := range []string{"\x1b", "\t"} {
			spelled := Text(raw, Plain)
			if theme.Render(spelled) == theme.Render(Text(spelled.String(), Plain)) {
				t.Errorf("in theme %d, text can pose as %q", theme, raw)
			}
		}
	}
}

func TestWrapKeepsEveryCharacter(t *testing.T) {
	for _, c := range []struct {
		got  []Line
		want []string
	}{
		{Text("one two three ", Plain).Wrap(9), []string{"one two ", "three·"}},
		{Text("rm /tmp/ x", Plain).WrapExactly(9), []string{"rm /tmp/·", "x"}},
		{Text("rm /tmp/xyz", Plain).WrapExactly(8), []string{"rm /tmp/", "xyz"}},
		{Text("日本語", Plain).Wrap(5), []string{"日本", "語"}},
		{Text("㉈㉈a", Plain).Wrap(4), []string{"㉈㉈", "a"}},
		{Text("a\t", Plain).Wrap(9), []string{"a→   "}},
		{Text("", Plain).Wrap(9), []string{""}},
	} {
		var got []string
		for _, row := range c.got {
			got = append(got, row.String())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("the rows are %q, want %q", got, c.want)
		}
	}
}
